"""Scoring Q-tables against the exact answer."""

from functools import cached_property
from typing import Literal, NamedTuple

import numpy as np

from qlearning.planning.kernel import EVERY_STATE, ROUTE
from qlearning.planning.policies import NOTHING, Policies
from qlearning.planning.solver import Optimum, optimum
from qlearning.problems.model import FAINT, Flags, Floats, Indices, Model

Verdict = Literal["optimal", "suboptimal", "no-route", "unbounded"]
MARGIN = 0.01  # where anything is left to chance
SLIGHT_CHANCE = 1e-4  # a best policy that arrives less often does so by accident
DAWDLING = 50  # times the steps to the farthest state; an arrival that late counts for 1/e


class Scores(NamedTuple):
    """An entry for each Q-table."""

    worth: Floats  # its greedy policy's value from the start; −∞ where it has none
    optimal: Flags
    learned: Flags  # optimal, or as good as it can get at a γ that hides the best route
    error: Floats  # mean distance from Q*


class Judge:
    """Safe to share between threads."""

    def __init__(self, model: Model, gamma: float) -> None:
        self.model, self.gamma, policies = model, gamma, Policies(model)
        #: What a learner at this γ converges to.
        self.target = optimum(policies, gamma)
        #: What results are held to: the cost of a route is judged undiscounted, whatever γ is.
        self.truth = optimum(policies, 1.0) if model.seeks_route and gamma < 1 else self.target
        # Where the goal has faded, a table's ties say nothing, and breaking them would be solving it for the learner.
        self.policies = policies.but(untangles=not self.goal_fades)

    @cached_property
    def obstacle(self) -> Verdict | None:
        """The verdict, if it is the same for every Q-table."""
        if self.model.has_goals and not (self.model.goal & self.model.reachable).any():
            return "no-route"
        if self.truth.cycle is not None:
            return "unbounded"
        return None if np.isfinite(self.truth.best) else "no-route"

    @cached_property
    def goal_weight(self) -> float:
        """What the discount leaves of a goal's reward by the time that the best policy gets there."""
        if self.gamma == 1 or self.obstacle or not self.model.has_goals:
            return 1.0
        policies, policy = self.truth.policies, self.truth.policy[None]
        weight = float(policies.arrival(policy, self.gamma)[0])
        return weight / chance if (chance := self.truth.fate.goal) else 1.0

    @property
    def goal_fades(self) -> bool:
        return self.goal_weight < FAINT

    @cached_property
    def misleads(self) -> bool:
        """Whether the best policy at this γ is not the one that results are held to."""
        if self.truth is self.target or self.obstacle:
            return False
        return not self.judged(self.target.policy[None])[1][0]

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
        worth, optimal = self.judged(policies)
        learned = optimal
        if self.misleads or (self.gamma == 0 and self.goal_fades):
            learned = self.matches(self.policies.worth(policies, self.gamma), self.target)
        return (Scores(worth, optimal, learned, gaps / (entries or np.nan)), policies, tops)

    def judged(self, policies: Indices, margin: float = MARGIN) -> tuple[Floats, Flags]:
        """Each policy's exact value, and whether it is optimal.

        Far from a goal, wandering can come within any margin of the best. So a policy also has to arrive where
        the best one does, unless the two really tie.
        """
        model, best = self.model, self.truth.best
        worth = self.policies.worth(policies, self.truth.gamma)
        # Beating the best takes a policy that ends so seldom that its equations cannot be solved.
        worth[~(worth <= best + 1e-6 * self._scale(self.truth)) & np.isfinite(best)] = -np.inf
        optimal = self.matches(worth, self.truth, margin)
        if model.penalty and model.costs and not model.branches:
            worth[worth < -model.penalty / 2] = -np.inf  # it ends in a trap, so it is no route
        doubtful = optimal if self.goal_fades else optimal & ~self.matches(worth, self.truth, 0)
        if doubtful.any() and self._least_arrival:
            optimal[doubtful] = self.policies.arrival(policies[doubtful], self._haste) >= self._least_arrival
        return worth, optimal

    @property
    def _haste(self) -> float:
        return 1 - self.model.branches / (DAWDLING * (self.model.depth + 1))

    @cached_property
    def _least_arrival(self) -> float:
        """Half as often and as soon as the best policy; with one outcome to a move, from as many starts."""
        if not self.model.has_goals or (self.model.seeks_route and self.model.penalty):  # costs see to it
            return 0.0
        best = float(self.policies.arrival(self.truth.policy[None], self._haste)[0])
        return best * (0.5 * (best >= SLIGHT_CHANCE) if self.model.branches else 1 - 1e-9)

    def matches(self, worth: Floats, best: Optimum, margin: float = MARGIN) -> Flags:
        """Whether values are as good as the best: to rounding, and under chance to within the margin."""
        if self.obstacle:
            return np.zeros(len(worth), bool)
        rounding = (1e-9 if self.model.branches else 1e-12) * self._scale(best)
        return worth >= best.best - rounding - margin * abs(best.best) * self.model.stochastic

    def _scale(self, best: Optimum) -> float:
        return self._scales[best is self.target]

    @cached_property
    def _scales(self) -> list[float]:
        """How large the terms of the best sums are, which is more than the sums where signs are mixed."""
        if self.obstacle or not self.model.mixed_signs:
            return [abs(best.best) for best in (self.truth, self.target)]
        scales = []
        for best in (self.truth, self.target):
            if self.model.branches or len(self.model.starts) > 1:
                sizes = self.policies.paying(self.model.expectation(np.abs(self.model.reward)))
                terms = sizes.worth(best.found[None], min(best.gamma, 0.999))[0]
            else:
                states = best.route.states
                terms = (np.abs(best.values[states]) * best.gamma ** np.arange(len(states))).max()
            scales.append(max(abs(best.best), float(terms)))
        return scales

    def is_served_by(self, learning_gamma: float | None = None, step_charge: float = 0.0) -> bool:
        """Whether what is best at another γ, or with a charge for each step, is safely optimal as well."""
        altered = Policies(self.model.charged(step_charge)) if step_charge else self.truth.policies
        best = optimum(altered, self.gamma if learning_gamma is None else learning_gamma)
        return bool(np.isfinite(best.best) and self.judged(best.policy[None], MARGIN / 3)[1][0])

    def verdict(self, optimal: bool) -> Verdict:
        return self.obstacle or ("optimal" if optimal else "suboptimal")

    def shown(self, worth: float) -> float | None:
        """A value in the person's own units, or None where there is none."""
        if self.obstacle or not np.isfinite(worth):
            return None
        return float(self.model.shown(worth))
