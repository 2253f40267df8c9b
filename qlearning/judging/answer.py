"""A Q-table and how its greedy policy measures up, in the person's own names and units."""

from functools import cached_property
from html import escape
from typing import TYPE_CHECKING

import numpy as np

from qlearning.judging import findings
from qlearning.judging.findings import Finding
from qlearning.judging.judge import Judge, Verdict
from qlearning.planning.policies import Route
from qlearning.problems import Maze, Problem, words
from qlearning.problems.model import Floats, Indices
from qlearning.problems.problem import Name

if TYPE_CHECKING:
    import pandas as pd


class Answer:
    def __init__(self, problem: Problem, judge: Judge, q: Floats, worth: float, optimal: bool) -> None:
        self.problem, self.model, self.judge, self.q = problem, judge.model, judge, q
        self.verdict: Verdict = judge.verdict(optimal)
        #: The exact worth from the start of this table's greedy policy, and of the best policy.
        self.value, self.best = judge.shown(worth), judge.shown(judge.truth.best)

    @cached_property
    def policy(self) -> Indices:
        return self.judge.policies.greedy(self.q, self.judge.gamma)

    @cached_property
    def tops(self) -> Floats:
        return self.model.top(self.q)

    @cached_property
    def route(self) -> Route:
        return self.judge.policies.route(self.policy, self.tops)

    @property
    def reaches_goal(self) -> bool:
        return self.route.reaches_goal

    @property
    def path(self) -> list[Name]:
        """The greedy route. One that goes round in circles ends on the state that it comes back to."""
        states, reaches_goal, loop_from = self.route
        again = [] if reaches_goal or loop_from is None else [states[loop_from]]
        return [self.problem.name(state) for state in states + again]

    @property
    def q_table(self) -> "pd.DataFrame":
        return self.problem.table(self.model.shown(self.q))

    @cached_property
    def findings(self) -> list[Finding]:
        return list(findings.of_problem(self.problem, self.judge))

    @property
    def headline(self) -> str:
        if self.verdict == "no-route":
            return "No route to a goal"
        if self.verdict == "unbounded":
            return "No best route: a cycle pays without end"
        assert self.best is not None
        value, best = words.apart(np.nan if self.value is None else self.value, self.best)
        route = findings.describe(self.problem, self.route)
        if self.verdict == "suboptimal":
            got = value if self.value is not None else "it never reaches the goal"
            lost = " and never reaching the goal" * (self.value is not None and not self.reaches_goal)
            return f"Not optimal{self._yet()}: {got}{lost}, the best is {best}"
        assert self.value is not None
        worth = f"{'cost' if self.model.costs else 'worth'} {words.number(self.value)}"
        if not self.reaches_goal and self.model.has_goals:
            return f"The best policy never reaches the goal · {worth}"
        if self.model.stochastic:
            return f"Optimal to within 1% · expected {worth}, the best is {words.number(self.best)}"
        if len(self.route.states) == 1 and self.model.terminal[self.model.start]:
            return "Optimal · the start is already a goal"
        plain = isinstance(self.problem, Maze) and self.model.costs and self.value == len(self.route.states) - 1
        return f"Optimal · {route}" + ("" if plain else f" · {worth}")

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
        return f"<p><b>{escape(self.headline)}</b></p>{notes}<pre>{self.drawing()}</pre>{table}"


class Solution(Answer):
    """The exact answer."""

    def __init__(self, problem: Problem) -> None:
        judge = Judge(problem.model, problem.discount)
        super().__init__(problem, judge, judge.truth.q, judge.truth.best, optimal=True)
        self.policy, self.tops = judge.truth.policy, judge.truth.values

    @property
    def values(self) -> "pd.Series":
        """Each state's exact worth."""
        return self.problem.per_state(self.model.shown(self.tops))
