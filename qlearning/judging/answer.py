"""A Q-table and how its greedy policy measures up, in the person's own names and units."""

from functools import cached_property
from html import escape

import numpy as np
lazy import pandas as pd

from qlearning.judging import findings
from qlearning.judging.cures import shuns_goal
from qlearning.judging.finding import Finding, arrives, describe
from qlearning.judging.judge import Judge, Verdict
from qlearning.planning.kernel import TIE
from qlearning.planning.policies import Fate, Route
from qlearning.problems import Problem, words
from qlearning.problems.model import Flags, Floats, Indices
from qlearning.problems.problem import Name
lazy from qlearning.publishing import notebook


class Answer:
    def __init__(self, problem: Problem, judge: Judge, q: Floats, worth: float, optimal: bool) -> None:
        self.problem, self.model, self.judge, self.q = problem, judge.model, judge, q
        self.verdict: Verdict = judge.verdict(optimal)
        #: The exact value from the start of this table's greedy policy, and of the best policy.
        self.value, self.best = judge.shown(worth), judge.shown(judge.truth.best)

    @cached_property
    def policy(self) -> Indices:
        return self.judge.policies.greedy(self.q, self.judge.gamma)

    @cached_property
    def tops(self) -> Floats:
        return self.model.top(self.q)

    @cached_property
    def tied(self) -> Flags:
        """The moves that are as good as any in their state, by this table."""
        return self.judge.policies.ties(self.q, self.tops, TIE)

    @cached_property
    def route(self) -> Route:
        return self.judge.policies.route(self.policy)

    @cached_property
    def fate(self) -> Fate:
        return self.judge.policies.fate(self.policy)

    @property
    def goal_chance(self) -> float | None:
        """The exact chance that the greedy policy ever reaches a goal, if there are goals."""
        return self.fate.goal if self.model.has_goals else None

    @property
    def reaches_goal(self) -> bool | None:
        return self.fate.goal > 0 if self.model.has_goals else None

    @cached_property
    def good(self) -> bool:
        """Whether it is optimal, and the best policy is not one that shuns the goal."""
        return self.verdict == "optimal" and not shuns_goal(self.judge.truth)

    @property
    def path(self) -> list[Name]:
        """The greedy route. One that goes round in circles ends on the state that it comes back to."""
        states, reaches_goal, loop_from = self.route
        again = [] if reaches_goal or loop_from is None else [states[loop_from]]
        return [self.problem.name(state) for state in states + again]

    @property
    def q_table(self) -> pd.DataFrame:
        return self.problem.table(self.model.shown(self.q))

    @cached_property
    def findings(self) -> list[Finding]:
        return list(findings.of_problem(self.problem, self.judge))

    @property
    def headline(self) -> str:
        if self.verdict == "no-route":
            return "No route to a goal" if self.model.has_goals and not self._may_arrive else "No policy is sure to end"
        if self.verdict == "unbounded":
            return "No best route: a cycle pays without end"
        if self.verdict == "suboptimal":
            return f"Not optimal{self._yet()}: {self._shortfall()}"
        assert self.value is not None and self.best is not None
        exact = self.judge.matches(np.array([self.model.shown(self.value)]), self.judge.truth, 0)[0]
        value, best = words.brief(self.value), words.brief(self.best)
        if self.judge.truth.gamma == 1 and not self._by_chance:  # a sum that people check against their own numbers
            value = words.number(self.value)
        amount = f"{'expected ' * self._by_chance}{'cost' if self.model.costs else 'value'} {value}"
        amount += "" if exact or value == best else f", the best is {best}"
        if not self.good:
            return f"The best policy {arrives(self.judge.truth.fate.goal)} · {amount}"
        if len(self.route.states) == 1 and self.model.terminal[self.model.start] and not self._by_chance:
            return f"Optimal · the start is already {'a goal' if self.reaches_goal else 'an ending'}"
        course = self._course()
        counts_moves = self.model.costs and course == words.count(round(self.value), "move") and self.value % 1 == 0
        return " · ".join(
            filter(None, ["Optimal" if exact else "Optimal to within 1%", course, amount * (not counts_moves)])
        )

    @property
    def _may_arrive(self) -> bool:
        return bool((self.model.goal & self.model.reachable).any())

    @property
    def _by_chance(self) -> bool:
        return self.model.stochastic or len(self.model.starts) > 1

    def _course(self) -> str:
        """Where the policy goes: its one route, or else its chances."""
        if not (self.model.branches or len(self.model.starts) > 1):
            endless = self.route.loop_from is not None and not self.route.reaches_goal
            return describe(self.problem, self.route) + " for ever" * endless
        if self.model.has_goals:
            return arrives(self.fate.goal)
        return "never ends" if self.fate.endless == 1 else ""

    def _shortfall(self) -> str:
        assert self.best is not None
        chance, theirs = self.fate.goal, self.judge.truth.fate.goal
        lost = f"it {arrives(chance)}" if self.model.has_goals and chance < 1 else "it may never end"
        if self.value is None:
            return f"{lost}, the best is {words.brief(self.best)}"
        if self.judge.matches(np.array([self.model.shown(self.value)]), self.judge.truth)[0]:  # all but for arriving
            if chance > 0.5 * theirs and self.model.branches:
                return "it reaches the goal only by wandering"
            return f"{lost}, and the best policy {arrives(theirs)}"
        value, best = words.apart(self.value, self.best)
        return f"{value}{f' and {lost}' * (chance < 0.5 * theirs)}, the best is {best}"

    def _yet(self) -> str:
        return ""

    def __repr__(self) -> str:
        return f"<{type(self).__name__}: {self.headline}>"

    def drawing(self) -> str:
        """A small maze as text, with an arrow in each cell of the route."""
        moves = self.policy[self.route.states[1:]]
        return self.problem.sketch(moves[moves < self.model.moves])

    def _repr_html_(self) -> str:
        notes = "".join(f"<p>{escape(finding.message)}</p>" for finding in self.findings)
        table = self.q_table.to_html(max_rows=20, max_cols=20, na_rep="", float_format=words.number)
        return f"<p><b>{escape(self.headline)}</b></p>{notes}<div>{self._pictures()}</div>{table}"

    def _pictures(self) -> str:
        return notebook.board_of_table(self)


class Solution(Answer):
    """The exact answer."""

    def __init__(self, problem: Problem) -> None:
        judge = Judge(problem.model, problem.discount)
        super().__init__(problem, judge, judge.truth.q, judge.truth.best, optimal=True)
        self.policy, self.tops, self.tied = judge.truth.policy, judge.truth.values, judge.truth.tied

    @property
    def values(self) -> pd.Series:
        """Each state's exact value."""
        return self.problem.per_state(self.model.shown(self.tops))
