"""A graph of named nodes and weighted edges."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from itertools import chain
from operator import itemgetter
from typing import Annotated, Any, ClassVar, Literal, Self

import numpy as np
from pydantic import Field, StringConstraints, model_validator

from qlearning.problems import limits
from qlearning.problems.errors import InputError, quoted
from qlearning.problems.model import Floats, Indices, Model, hops_from, one_outcome_each, round_up
from qlearning.problems.problem import Amount, Problem, check_known, check_names

Node = Annotated[
    str,
    StringConstraints(strip_whitespace=True, min_length=1, max_length=limits.NAME_LENGTH),
    Field(coerce_numbers_to_str=True),
]
# An end has to be one of the nodes. Checking it as a name as well would copy it for each edge.
End = Annotated[str, Field(coerce_numbers_to_str=True)]
Share = Annotated[float, Field(ge=0, le=1)]


class Graph(Problem):
    """`Graph([("A", "B", 4), ("B", "C", 1)], start="A", goals=["C"])`.

    Nodes default to those of the edges in order of appearance, the start to the first node and the
    goal to the last. Of several edges between two nodes, the best one counts.
    """

    noun: ClassVar[str] = "node"
    content: ClassVar[str] = "edges"

    kind: Literal["graph"] = "graph"
    edges: tuple[tuple[End, End, Amount], ...] = Field(fail_fast=True)
    nodes: tuple[Node, ...] = Field(fail_fast=True)
    start: Node
    goals: tuple[Node, ...] = Field(fail_fast=True)
    undirected: bool = Field(False, title="Edges go both ways", description="Each edge can be taken back.")
    goal_ends: bool = Field(
        True,
        title="The goal ends the episode",
        description="Otherwise the agent may stay or move on, and go on collecting rewards.",
    )
    positions: tuple[tuple[End, Share, Share], ...] = ()  # of the nodes that were dragged: name, x and y

    def __init__(self, /, edges: Iterable[Sequence[Any]] = (), **fields: Any) -> None:
        try:
            edges = tuple(edges)
            if len(edges) > limits.EDGES:
                raise InputError(f"The graph has {len(edges):,} edges; the limit is {limits.EDGES:,}.")
            names = dict.fromkeys(map(str, chain.from_iterable(edge[:2] for edge in edges)))
            if any(name != name.strip() for name in names):
                edges = tuple((str(edge[0]).strip(), str(edge[1]).strip(), *edge[2:]) for edge in edges)
            if "nodes" not in fields:
                fields["nodes"] = dict.fromkeys(map(str.strip, names))
            nodes = fields["nodes"] = tuple(fields["nodes"])
        except TypeError, IndexError, KeyError:
            raise InputError("Each edge should be (from, to, weight).") from None
        if not 0 < len(nodes) <= limits.NODES:
            raise InputError(f"A graph has 1 to {limits.NODES:,} nodes, not {len(nodes):,}.")
        goals = fields.pop("goals", fields.pop("goal", nodes[-1]))
        fields["goals"] = [goals] if isinstance(goals, str | int) else goals
        super().__init__(**{"edges": edges, "start": nodes[0]} | fields)

    @model_validator(mode="after")
    def _names_agree(self) -> Self:
        if len(self.number) < len(self.nodes):
            raise InputError(f"Two nodes are called {quoted(Counter(self.nodes).most_common(1)[0][0])}.")
        check_names(self.nodes)
        ends = chain(self._column(0), self._column(1))
        placed = [position[0] for position in self.positions]
        roles = {"start": [self.start], "goal": self.goals, "edge's end": ends, "position of": placed}
        check_known(roles, self.number, self.noun)
        if self.numbers == "cost" and not self.goal_ends:
            raise InputError("With costs a route ends at the goal. Use rewards to go on past it.")
        return self

    def __repr__(self) -> str:
        return f"<Graph of {len(self.nodes):,} nodes and {len(self.edges):,} {self.numbers}s>"

    __str__ = __repr__

    @property
    def size(self) -> int:
        return len(self.edges) * (1 + self.undirected)

    @property
    def actions(self) -> Sequence[str]:
        return self.nodes

    def name(self, state: int) -> str:
        return self.nodes[state]

    @cached_property
    def number(self) -> dict[str, int]:
        """Each node's position, which is also its state."""
        return {node: position for position, node in enumerate(self.nodes)}

    def _column(self, column: int) -> Iterator[Any]:
        return map(itemgetter(column), self.edges)

    @cached_property
    def arcs(self) -> tuple[Indices, Indices, Floats]:
        """Source, target and weight of every one-way step, sorted, with the best of parallel edges."""
        number, count = self.number, len(self.edges)
        source, target = (np.fromiter(map(number.__getitem__, self._column(end)), np.uint32, count) for end in (0, 1))
        weight = np.fromiter(self._column(2), np.float64, count)
        if self.undirected:
            source, target = np.concatenate([source, target]), np.concatenate([target, source])
            weight = np.tile(weight, 2)
        pair = source.astype(np.int64) * len(self.nodes) + target
        order = np.argsort(pair)
        first = np.flatnonzero(np.diff(pair[order], prepend=-1))
        best = np.minimum if self.numbers == "cost" else np.maximum
        return source[order[first]], target[order[first]], best.reduceat(weight[order], first)

    def _build(self) -> Model:
        source, target, weight = self.arcs
        count, costs = len(self.nodes), self.numbers == "cost"
        goal = np.zeros(count, bool)
        goal[[self.number[name] for name in self.goals]] = True
        over = goal & self.goal_ends
        if costs and (weight < 0).any():
            # A negative cycle from which no goal can be reached is part of no route: it is a dead end.
            lost = np.isinf(hops_from(np.flatnonzero(goal).astype(np.uint32), target, source, count))
            over[source[(weight < 0) & lost[source]]] = True
        kept = ~over[source]
        source, target, weight = source[kept], target[kept], weight[kept]
        reward, penalty = 0.0 - weight if costs else weight, 0.0
        dead_end = ((np.bincount(source, minlength=count) == 0) & ~goal)[target]
        # Where steps cost, getting stuck is no way to save.
        if self.goals and dead_end.any() and (costs or (reward < 0).any()):
            dearest = np.zeros(count)
            np.maximum.at(dearest, source, np.abs(reward))
            penalty = round_up(2 * dearest.sum())
            reward = reward - dead_end * penalty
        return Model(
            place=np.arange(count, dtype=np.uint32),
            goal=goal,
            starts=np.array([self.number[self.start]], np.uint32),
            state_of=source,
            action=target,
            next_state=target,
            reward=reward,
            **one_outcome_each(len(source)),
            needs_goal=costs,
            costs=costs,
            penalty=penalty,
        )
