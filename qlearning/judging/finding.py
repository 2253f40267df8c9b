"""What is said beside a verdict, and the words that findings share."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from qlearning.planning.policies import Route
from qlearning.problems import Problem, words


class Fix(NamedTuple):
    label: str
    changes: Mapping[str, Any]  # to the problem's fields or the settings


@dataclass(frozen=True)
class Finding:
    code: str
    message: str
    states: Sequence[int] = field(default=(), repr=False)  # the place to mark
    fix: Fix | None = None


def describe(problem: Problem, route: Route) -> str:
    """A route in a few words."""
    if route.loop_from is not None and not route.reaches_goal:
        cycle = route.states[route.loop_from :]
        return f"circling {loop(problem, cycle)}" if len(cycle) > 1 else f"staying at {problem.name(cycle[0])}"
    return problem.describe(route.states)


def loop(problem: Problem, cycle: Sequence[int]) -> str:
    return words.route([problem.name(state) for state in [*cycle, cycle[0]]], 7)


def arrives(chance: float) -> str:
    if chance in (0, 1):
        return f"{'always' if chance else 'never'} reaches the goal"
    return f"reaches the goal {words.percent(chance)} of the time"
