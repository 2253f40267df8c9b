"""The one model that the learner, the solver and the results share."""

from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray
lazy from scipy.sparse import csgraph, csr_array

lazy from qlearning.problems.cycles import hops_from_starts, recurrent

Floats = NDArray[np.float64]
Indices = NDArray[np.uint32]
Counts = NDArray[np.int64]
Flags = NDArray[np.bool_]

FAINT = 1e-6  # a goal that is discounted to less than this share of its reward may be lost in rounding


@dataclass(frozen=True, eq=False)
class Model:
    """States, the actions open in each, and what may come of them.

    A move is a pair of a state and an action. Moves are numbered state by state, so Q is one flat vector
    and a missing edge has no entry; outcomes are numbered move by move in the same way.
    A state without moves ends the episode. Costs are held as negative rewards.
    """

    place: Indices  # per state: its node, or its cell counted row by row
    goal: Flags  # per state
    starts: Indices  # equally likely; routes are shown from the first
    state_of: Indices  # per move, ascending
    action: Indices  # per move: its column in the Q-table
    first_outcome: Indices  # move m owns the outcomes from first_outcome[m] up to first_outcome[m + 1]
    next_state: Indices  # per outcome; a move's first is the intended one
    reward: Floats  # per outcome, the mean
    chance: Floats  # per outcome, above 0
    costs: bool
    reward_sd: Floats = field(default_factory=lambda: np.zeros(0))  # per outcome; empty without noise
    penalty: float = 0.0  # our own, for ending anywhere but a goal: over twice the dearest route
    needs_goal: bool = False  # it asks for a route, so having no goal is having no answer
    ending_copies: int = 0  # the last states, which only stand for having ended at the place of another

    @property
    def states(self) -> int:
        return len(self.goal)

    @property
    def moves(self) -> int:
        return len(self.state_of)

    @property
    def start(self) -> int:
        return int(self.starts[0])

    @property
    def branches(self) -> bool:
        """Whether any move has several outcomes."""
        return len(self.next_state) > self.moves

    @property
    def stochastic(self) -> bool:
        return self.branches or len(self.reward_sd) > 0

    @cached_property
    def has_goals(self) -> bool:
        return self.needs_goal or bool(self.goal.any())

    @property
    def seeks_route(self) -> bool:
        """Whether the aim is the cheapest way to a goal. Then γ does not count, and idling is no answer."""
        return self.costs and self.has_goals

    @cached_property
    def first_move(self) -> Indices:
        """State s owns the moves from first_move[s] up to first_move[s + 1]."""
        return offsets(np.bincount(self.state_of, minlength=self.states))

    @cached_property
    def terminal(self) -> Flags:
        return self.first_move[:-1] == self.first_move[1:]

    def outcomes(self, move: int) -> slice:
        return slice(int(self.first_outcome[move]), int(self.first_outcome[move + 1]))

    @cached_property
    def move_of(self) -> Indices:
        """Per outcome."""
        return self.per_outcome(np.arange(self.moves, dtype=np.uint32))

    @property
    def intended(self) -> Indices:
        """Per move: its first outcome."""
        return self.first_outcome[:-1]

    def per_outcome(self, per_move: NDArray[Any]) -> NDArray[Any]:
        return np.repeat(per_move, np.diff(self.first_outcome)) if self.branches else per_move

    def per_move(self, combine: np.ufunc, per_outcome: NDArray[Any]) -> NDArray[Any]:
        return combine.reduceat(per_outcome, self.intended.astype(np.intp)) if self.branches else per_outcome

    def expectation(self, per_outcome: NDArray[Any]) -> Floats:
        """Per move: the mean over its outcomes."""
        return self.per_move(np.add, self.chance * per_outcome) if self.branches else np.asarray(per_outcome, float)

    def always_to(self, states: Flags) -> Flags:
        """The moves that are sure to lead to one of some states."""
        return self.per_move(np.logical_and, states[self.next_state])

    @cached_property
    def mean_reward(self) -> Floats:
        mean = self.expectation(self.reward)
        if self.branches:  # a fair bet pays 0, whatever rounding makes of it
            mean[np.abs(mean) < 1e-14 * self.expectation(np.abs(self.reward))] = 0
        return mean

    @cached_property
    def mixed_signs(self) -> bool:
        return bool((self.reward > 0).any() and (self.reward < 0).any())

    @cached_property
    def most_actions(self) -> int:
        return int(np.diff(self.first_move).max())

    @cached_property
    def idling(self) -> Flags:
        """The moves with which the agent can go on for ever at no reward."""
        return recurrent(self, self.mean_reward == 0)

    @cached_property
    def arrivals(self) -> tuple[Indices, Indices]:
        return arrivals_of(self.first_outcome, self.next_state, self.states)

    @cached_property
    def thresholds(self) -> Floats:
        """Per outcome: the chance of it or an earlier one. Empty unless it branches."""
        found, counts = np.ones(len(self.chance) * self.branches), np.diff(self.first_outcome)
        for count in np.flatnonzero(np.bincount(counts)) if self.branches else ():
            outcomes = self.intended[counts == count, None] + np.arange(count)
            sums = np.cumsum(self.chance[outcomes], axis=1)
            found[outcomes] = sums / sums[:, -1:]
        return found

    def charged(self, charge: float) -> Model:
        """With every reward lower by this much."""
        return replace(self, reward=self.reward - charge) if charge else self

    @cached_property
    def usual_reward(self) -> float:
        """The median size of the rewards that are not 0."""
        sizes = np.abs(self.reward[self.reward != 0])
        return float(np.median(sizes)) if len(sizes) else 1.0

    @cached_property
    def hops(self) -> Floats:
        """The fewest moves from a start to each state; infinite where there is no way."""
        return hops_from_starts(self)

    @cached_property
    def reachable(self) -> Flags:
        return np.isfinite(self.hops)

    @cached_property
    def depth(self) -> int:
        """How many moves away the farthest state is."""
        return int(self.hops[self.reachable].max())

    def hops_to_goal(self, moves: Flags | None = None) -> Floats:
        """The fewest of some moves that may lead from each state to a goal."""
        kept = slice(None) if moves is None else self.per_outcome(moves)
        sources, goals = self.per_outcome(self.state_of)[kept], np.flatnonzero(self.goal).astype(np.uint32)
        return hops_from(goals, self.next_state[kept], sources, self.states)

    def top(self, q: Floats) -> Floats:
        """Each state's greatest entry of a per-move vector, and 0 where the episode is over."""
        values = np.zeros(self.states)
        values[~self.terminal] = np.maximum.reduceat(q, self.first_move[:-1][~self.terminal].astype(np.intp))
        return values

    def backup(self, values: Floats, gamma: float) -> Floats:
        """Each move's value, if the states that it leads to have `values`."""
        if gamma == 0:
            return self.mean_reward.copy()
        return self.mean_reward + gamma * self.expectation(values[self.next_state])

    def shown(self, value: Any) -> Any:
        """Rewards or values in the person's own units: a cost of 16 is 16."""
        return 0.0 - value if self.costs else value


def offsets(counts: NDArray[Any]) -> Indices:
    """Where each of some runs begins when they are laid end to end, and where the last one ends."""
    found = np.zeros(len(counts) + 1, np.uint32)
    np.cumsum(counts, out=found[1:], dtype=np.uint32)
    return found


def one_outcome_each(moves: int) -> dict[str, Any]:
    """The fields of a model that leaves nothing to chance."""
    return {"first_outcome": np.arange(moves + 1, dtype=np.uint32), "chance": np.broadcast_to(1.0, moves)}


def arrivals_of(first_outcome: Indices, next_state: Indices, states: int) -> tuple[Indices, Indices]:
    """The moves that may lead to each state: where each state's begin, and all of them."""
    parts = (np.ones(len(next_state), bool), next_state.view(np.int32), first_outcome.view(np.int32))
    by_state = csr_array(parts, (len(first_outcome) - 1, states)).tocsc()
    return by_state.indptr.astype(np.uint32), by_state.indices.astype(np.uint32)


def hops_from(origins: Indices, sources: Indices, targets: Indices, states: int) -> Floats:
    """The fewest edges from any origin to each state."""
    if not len(origins):
        return np.full(states, np.inf)
    ends = (sources.astype(np.int32), targets.astype(np.int32))
    edges = csr_array((np.ones(len(sources)), ends), shape=(states, states))
    return csgraph.dijkstra(edges, indices=origins.astype(np.int32), unweighted=True, min_only=True)


def round_up(number: float) -> float:
    """The next number above that has one significant digit: 37 gives 40."""
    if number <= 0:
        return 1.0
    unit = 10.0 ** (exponent := int(f"{number:e}".split("e")[1]))
    return float(f"{int(number / unit + 1e-9) + 1}e{exponent}")
