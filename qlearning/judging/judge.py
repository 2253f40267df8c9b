"""Scoring Q-tables against the exact answer."""

from functools import cached_property
from typing import Literal, NamedTuple

import numpy as np

from qlearning.planning.kernel import EVERY_STATE, ROUTE
from qlearning.planning.policies import NOTHING, Policies
from qlearning.planning.solver import Optimum, optimum
from qlearning.problems.model import Flags, Floats, Indices, Model

Verdict = Literal["optimal", "suboptimal", "no-route", "unbounded"]
SLIP_MARGIN = 0.01
ROUNDING = 1e-12


class Scores(NamedTuple):
    """An entry for each Q-table."""

    worth: Floats  # of its greedy policy, from the start; −∞ where it has none
    optimal: Flags
    learned: Flags  # best for the γ that it learned with, which for costs may not be the cheapest
    error: Floats  # mean distance from Q*


class Judge:
    """Safe to share between threads."""

    def __init__(self, model: Model, gamma: float) -> None:
        self.model, self.gamma, self.policies = model, gamma, Policies(model)
        #: What a learner at this γ converges to.
        self.target = optimum(self.policies, gamma)
        #: What results are held to: costs are judged undiscounted, whatever γ is.
        self.truth = optimum(self.policies, 1.0) if model.seeks_route and gamma < 1 else self.target

    @cached_property
    def obstacle(self) -> Verdict | None:
        """The verdict, if it is the same for every Q-table."""
        if self.model.has_goals and not (self.model.goal & self.model.reachable).any():
            return "no-route"
        if self.truth.cycle is not None:
            return "unbounded"
        return None if np.isfinite(self.truth.best) else "no-route"

    @cached_property
    def _learnable(self) -> tuple[Floats, int]:
        """Q* for the moves that a learner can get to and whose value is finite, and how many those are."""
        counts = self.model.reachable[self.model.state_of] & np.isfinite(self.target.q)
        return np.where(counts, self.target.q, np.nan), int(counts.sum())

    @cached_property
    def q_scale(self) -> float:
        """The mean size of Q*."""
        return float(np.nansum(np.abs(self._learnable[0]))) / max(self._learnable[1], 1)

    def score(self, tables: Floats, whole: bool = False, errors: bool = False) -> tuple[Scores, Indices, Floats]:
        """The scores of some tables, and their policies and state values: off the route too, if `whole`."""
        exact, entries = self._learnable if errors else (NOTHING, 0)
        policies, tops, gaps = self.policies.read(tables, self.gamma, exact, EVERY_STATE if whole else ROUTE)
        worth = self.policies.worth(policies, self.truth.gamma)
        optimal = learned = self.matches(worth, self.truth)
        if self.truth is not self.target:
            learned = self.matches(self.policies.worth(policies, self.gamma), self.target)
        if self.model.costs and self.model.penalty and not self.model.stochastic:
            worth[worth < -self.model.penalty / 2] = -np.inf  # it ends in a trap, so it is no route
        return (Scores(worth, optimal, learned, gaps / (entries or np.nan)), policies, tops)

    def matches(self, worth: Floats, best: Optimum) -> Flags:
        """Whether policies are as good as the best: to rounding, or with slip to within 1%."""
        if self.obstacle:
            return np.zeros(len(worth), bool)
        if self.model.stochastic:
            return worth >= best.best - SLIP_MARGIN * abs(best.best)
        return worth >= best.best - ROUNDING * self._route_scale(best)

    def _route_scale(self, best: Optimum) -> float:
        """How large the terms of the best sum are, which is more than the sum where signs are mixed."""
        if not self._mixed_signs:
            return abs(best.best)
        values = np.abs(best.values[best.route.states])
        return max(abs(best.best), float((values * best.gamma ** np.arange(len(values))).max()))

    @cached_property
    def _mixed_signs(self) -> bool:
        return bool((self.model.reward > 0).any() and (self.model.reward < 0).any())

    def verdict(self, optimal: bool) -> Verdict:
        return self.obstacle or ("optimal" if optimal else "suboptimal")

    def shown(self, worth: float) -> float | None:
        """A worth in the person's own units, or None where there is none."""
        if self.obstacle or not np.isfinite(worth):
            return None
        return float(self.model.shown(worth))
