"""What every format of graph ends with: the meaning of its numbers, its start and its goals."""

from collections.abc import Sequence
from typing import Any

from qlearning.files.options import ReadOptions
from qlearning.files.reading.given import Given
from qlearning.files.reading.names import known_as
from qlearning.problems import Ambiguous, Graph

Edge = tuple[str, str, float]


def graph(given: Given, nodes: Sequence[str], edges: Sequence[Edge], **fields: Any) -> Graph:
    fields = {"nodes": nodes} | given.rules | fields
    named = fields["nodes"] if isinstance(fields["nodes"], list | tuple) else ()
    return Graph(**fields | places(named, given.options) | {"edges": edges})


def places(nodes: Sequence[str], options: ReadOptions) -> dict[str, Any]:
    """The start and goals that were asked for."""
    start = {"start": known_as(options.only_start, nodes)} if options.starts else {}
    return start | ({"goals": [known_as(goal, nodes) for goal in options.goals]} if options.goals else {})


def numbers(given: Given, edges: Sequence[Edge], said: str | None = None, name: str = "") -> str:
    """Whether the weights are costs or rewards. `name` is what the code calls them."""
    if known := given.options.numbers or said:
        return known
    weights = [edge[2] for edge in edges[:10_000]]
    rewarding = name.lower().startswith("r") or min(weights, default=1) < 0 or 2 * weights.count(0) > len(weights)
    choices = {"cost": "Costs: find the cheapest route", "reward": "Rewards: collect the most"}
    raise Ambiguous("Are the numbers costs or rewards?", "numbers", dict(sorted(choices.items(), reverse=rewarding)))
