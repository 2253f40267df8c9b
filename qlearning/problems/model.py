"""The one model that the learner, the solver and the results share."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Indices = NDArray[np.uint32]
Flags = NDArray[np.bool_]


@dataclass(frozen=True, eq=False)
class Model:
    """States, their legal moves, and each move's outcomes.

    Moves are numbered state by state, so Q is one flat vector and a missing edge has no entry.
    A state without moves ends the episode. Costs are held as negative rewards.
    """

    place: Indices  # per state: its node, or its cell counted row by row
    goal: Flags  # per state
    starts: Indices  # equally likely; routes are shown from the first
    state_of: Indices  # per move, ascending
    action: Indices  # per move: its column in the Q-table
    next_state: Indices  # per move and outcome
    reward: Floats  # per move and outcome
    chance: Floats  # per move and outcome; the first outcome is the intended one
    costs: bool
    penalty: float = 0.0  # our own, for ending anywhere but a goal: over twice the dearest route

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
    def stochastic(self) -> bool:
        return self.next_state.shape[1] > 1

    @cached_property
    def first_move(self) -> Indices:
        """State s owns the moves from first_move[s] up to first_move[s + 1]."""
        counts = np.bincount(self.state_of, minlength=self.states)
        return np.concatenate([[0], np.cumsum(counts)]).astype(np.uint32)

    @cached_property
    def terminal(self) -> Flags:
        return self.first_move[:-1] == self.first_move[1:]

    @cached_property
    def mean_reward(self) -> Floats:
        return (self.reward * self.chance).sum(axis=1) if self.stochastic else self.reward[:, 0]

    @cached_property
    def usual_reward(self) -> float:
        """The median size of the rewards that are not 0."""
        sizes = np.abs(self.reward[self.reward != 0])
        return float(np.median(sizes)) if len(sizes) else 1.0

    @cached_property
    def hops(self) -> Floats:
        """The fewest moves from a start to each state; infinite where there is no way."""
        width = self.next_state.shape[1]
        return hops_from(self.starts, np.repeat(self.state_of, width), self.next_state.ravel(), self.states)

    @cached_property
    def reachable(self) -> Flags:
        return np.isfinite(self.hops)

    @cached_property
    def depth(self) -> int:
        """How many moves away the farthest state is."""
        return int(self.hops[self.reachable].max())

    def hops_to_goal(self, moves: Flags | slice = slice(None)) -> Floats:
        """The fewest of some moves that may lead from each state to a goal."""
        targets = self.next_state[moves]
        sources = np.repeat(self.state_of[moves], targets.shape[1])
        return hops_from(np.flatnonzero(self.goal).astype(np.uint32), targets.ravel(), sources, self.states)

    def top(self, q: Floats) -> Floats:
        """Each state's greatest entry of a per-move vector, and 0 where the episode is over."""
        values = np.zeros(self.states)
        values[~self.terminal] = np.maximum.reduceat(q, self.first_move[:-1][~self.terminal].astype(np.intp))
        return values

    def backup(self, values: Floats, gamma: float) -> Floats:
        """What each move is worth if the states it leads to are worth `values`."""
        if gamma == 0:
            return self.mean_reward.copy()
        ahead = np.where(self.chance > 0, values[self.next_state], 0)
        return self.mean_reward + gamma * (self.chance * ahead).sum(axis=1)

    def shown(self, value: Any) -> Any:
        """Rewards or values in the person's own units: a cost of 16 is 16."""
        return 0.0 - value if self.costs else value


def hops_from(origins: Indices, sources: Indices, targets: Indices, states: int) -> Floats:
    """The fewest edges from any origin to each state."""
    from scipy.sparse import csgraph, csr_array  # slow to import, and not needed to draw an editor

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
