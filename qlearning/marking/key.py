"""The answer key: what a problem's tables are held against. One serves a whole class."""

from collections.abc import Callable
from dataclasses import replace
from functools import cached_property, lru_cache

import numpy as np

from qlearning.judging.judge import Judge
from qlearning.planning.mixed import any_of
from qlearning.planning.policies import Policies
from qlearning.planning.solver import optimum
from qlearning.problems import InputError, Problem
from qlearning.problems.model import Flags, Floats, Model, offsets

CLOSE = 0.005  # relative, on top of what the table's own rounding allows
CLOSE_WITH_CHANCE = 0.05  # of the largest value: sampled values never settle exactly
MOST_CELLS = 20_000_000


class AnswerKey:
    def __init__(self, problem: Problem) -> None:
        self.problem, self.model = problem, problem.model
        if self.model.states * len(problem.actions) > MOST_CELLS:
            raise InputError(f"This {problem.kind} is too large to check a table against.")
        self.judge = Judge(self.model, problem.discount)
        if self.judge.obstacle:
            raise InputError("This problem has no best policy, so there is nothing to check a table against.")
        if not self.model.reachable[self.model.state_of].any():
            raise InputError("This problem ends at its start, so there is nothing to check a table against.")
        self.gamma, self.exact = self.judge.gamma, self.judge.target.q
        self.q_at: Callable[[float], Floats] = lru_cache(8)(lambda gamma: optimum(self.judge.policies, gamma).q)

    @cached_property
    def counted(self) -> Flags:
        """The moves that a learner can get to. Our own penalty for a dead end is not held against anyone."""
        model = self.model
        counted = model.reachable[model.state_of] & np.isfinite(self.exact)
        return counted & ~model.always_to(np.isinf(model.hops_to_goal())) if model.penalty else counted

    @cached_property
    def counted_states(self) -> Flags:
        return any_of(self.model, self.counted)

    @cached_property
    def noise(self) -> float:
        """How far a sampled value may lie from the exact one."""
        return CLOSE_WITH_CHANCE * float(np.abs(self.exact[self.counted]).max(initial=0)) * self.model.stochastic

    @cached_property
    def offered(self) -> Flags:
        """States by actions: whether there is such a move."""
        offered = np.zeros((self.model.states, len(self.problem.actions)), bool)
        offered[self.model.state_of, self.model.action] = True
        return offered

    def sign(self, entries: Floats, exact: Floats) -> float:
        """−1 for a table that keeps costs as costs, to be minimised, and not as negative rewards."""
        return -1.0 if self.model.costs and np.nansum(np.sign(entries)) * np.sign(exact).sum() < 0 else 1.0

    def q_with_endings_worth(self, values: Floats, gamma: float) -> Floats:
        """Q* as it comes out when the states that end an episode are taken to have values."""
        model = self.model
        reward = model.reward + gamma * np.where(model.terminal, values, 0)[model.next_state]
        return optimum(Policies(replace(model, reward=reward)), gamma).q

    def q_with_floor(self, gamma: float) -> Floats:
        """Q* as it comes out when a 0 for each missing move takes part in the maximum."""
        return _with_stops(self.model, ~self.offered.all(axis=1) & ~self.model.terminal, gamma)


def close(entries: Floats, expected: Floats, slack: float, relative: float = CLOSE) -> Flags:
    expected = np.where(np.isfinite(expected), expected, np.nan)
    zero = 1e-9 * np.nanmax(np.abs(expected), initial=0) * (expected == 0)  # which is only ever approached
    return np.abs(entries - expected) <= relative * np.abs(expected) + slack + zero


def rounding(numbers: Floats, exact: Floats) -> float:
    """Half of the last decimal that a table was printed with. Large whole numbers may have been cut off."""
    finite = numbers[np.isfinite(numbers)]
    decimals = next((count for count in range(9) if np.allclose(finite.round(count), finite, 1e-7, 0)), None)
    if decimals == 0:
        return 0.999 if np.abs(finite).max(initial=0) >= 10 and (exact != exact.round()).any() else 0.0
    return 0.0 if decimals is None else 0.51 * 10.0**-decimals


def _with_stops(model: Model, stopping: Flags, gamma: float) -> Floats:
    """Q* when, in some states, ending the episode for 0 is one more move."""
    extra = np.flatnonzero(stopping).astype(np.uint32)
    moves = np.argsort(np.concatenate([model.state_of, extra]), kind="stable")
    outcomes = np.argsort(np.concatenate([model.per_outcome(model.state_of), extra]), kind="stable")

    def extended(numbers: np.ndarray, filler: object, order: np.ndarray) -> np.ndarray:
        return np.concatenate([numbers, np.full(len(extra), filler, numbers.dtype)])[order]

    larger = replace(
        model,
        place=np.append(model.place, np.uint32(0)),
        goal=np.append(model.goal, True),
        state_of=extended(model.state_of, extra, moves),
        action=extended(model.action, 0, moves),
        first_outcome=offsets(extended(np.diff(model.first_outcome), 1, moves)),
        next_state=extended(model.next_state, model.states, outcomes),
        reward=extended(model.reward, 0, outcomes),
        chance=extended(model.chance, 1, outcomes),
    )
    return optimum(Policies(larger), gamma).q[moves < model.moves]
