"""Marking someone else's Q-table: is its policy optimal, and where do its values differ from Q*?"""

from functools import cached_property
from html import escape
from typing import TYPE_CHECKING

import numpy as np

from qlearning.judging.answer import Answer
from qlearning.judging.judge import Judge
from qlearning.marking.causes import Marker
from qlearning.marking.layouts import Submitted
from qlearning.problems import InputError, Problem, words

if TYPE_CHECKING:
    import pandas as pd


class Marking(Answer):
    """`verdict` is about the table's policy, with its rows and columns lined up; `causes` about its values."""

    def __init__(self, problem: Problem, table: Submitted, judge: Judge | None = None) -> None:
        judge = judge or Judge(problem.model, problem.discount)
        if judge.obstacle:
            raise InputError("This problem has no best route, so there is nothing to check a table against.")
        if problem.model.states * len(problem.actions) > 20_000_000:
            raise InputError("This graph is too large to check a table against.")
        if not (np.abs(table.numbers[np.isfinite(table.numbers)]) < 1e100).all():
            raise InputError("The table holds numbers beyond 1e100: its values have diverged.")
        self._marker = Marker(problem, judge, table)
        reading = self._marker.explain()
        q = np.where(np.isnan(reading.q), -np.inf, reading.q)
        scores = judge.score(q[None])[0]
        super().__init__(problem, judge, q, scores.worth[0], scores.optimal[0])
        self.causes = reading.causes
        blamed = any(cause.code == "zeros-win" for cause in self.causes)
        if blamed and self._marker.zero_beats(reading)[self.route.states].any():  # it takes a missing edge
            self.verdict, self.value = "suboptimal", None
        #: The moves whose entries differ from Q*.
        self.wrong = self._marker.counted & ~self._marker.agrees(reading.q, judge.target.q)

    @property
    def headline(self) -> str:
        entries = f"{int(self.wrong.sum()):,} of {int(self._marker.counted.sum()):,} values differ from Q*"
        turned = any(cause.code in ("transposed", "move-order") for cause in self.causes)
        policy = "Read in its own order, your policy" if turned else "Your policy"
        if self.verdict == "optimal":
            return f"{policy} is optimal" + (f", but {entries}" if self.wrong.any() else ", and your table is Q*")
        assert self.best is not None
        got, best = words.apart(np.nan if self.value is None else self.value, self.best)
        outcome = "it never reaches the goal" if self.value is None else got
        return f"{policy} is not optimal: {outcome}, the best is {best} · {entries}"

    @cached_property
    def differences(self) -> "pd.DataFrame":
        """The entries that differ from Q*, the worst first."""
        import pandas as pd

        model, exact = self.model, self.judge.target.q
        moves = np.flatnonzero(self.wrong)
        moves = moves[np.argsort(-np.abs(self.q[moves] - exact[moves]), kind="stable")]
        sign = self._marker.sign
        return pd.DataFrame(
            {
                "state": [str(self.problem.name(state)) for state in model.state_of[moves]],
                "move": [self.problem.move_name(move) for move in moves.tolist()],
                "yours": sign * np.where(np.isinf(self.q[moves]), np.nan, self.q[moves]) + 0.0,
                "exact": sign * exact[moves] + 0.0,
            }
        )

    def _repr_html_(self) -> str:
        notes = "".join(f"<p>{escape(cause.message)}</p>" for cause in self.causes)
        return f"<p><b>{escape(self.headline)}</b></p>{notes}{self.differences.to_html(max_rows=20)}"
