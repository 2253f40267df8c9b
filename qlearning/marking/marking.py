"""Marking someone else's Q-table, state values or policy: is the policy optimal, and which entries are right?"""

from collections.abc import Sequence
from functools import cached_property
from hashlib import sha256
from html import escape
from typing import ClassVar

import numpy as np
lazy import pandas as pd

from qlearning.judging.answer import Answer
from qlearning.marking.causes import Cause
from qlearning.marking.key import AnswerKey, close, rounding
from qlearning.planning.mixed import always, any_of, exact_values
from qlearning.problems import words
from qlearning.problems.model import Flags, Floats, Indices, hops_from


class Marking(Answer):
    """`verdict` is about the policy. `causes` are what the entries prove, and `notes` what else they show."""

    entry: ClassVar[str] = "value"
    standard: ClassVar[str]
    has_values: ClassVar[bool] = True

    #: For each entry: its state, whether it is checked, whether it is wrong, and whether the policy comes by it.
    states: Indices
    counted: Flags
    wrong: Flags
    on_the_way: Flags

    def __init__(self, key: AnswerKey, q: Floats, worth: float | None = None) -> None:
        """The policy is the greedy one of `q`, unless its `worth` is given."""
        judge = key.judge
        if worth is None:
            scores = judge.score(q[None])[0]
            super().__init__(key.problem, judge, q, scores.worth[0], scores.optimal[0])
        else:
            super().__init__(key.problem, judge, q, worth, judge.matches(np.array([worth]), judge.truth)[0])
        self.key = key
        self.causes: list[Cause] = []
        self.notes: list[str] = []

    def _visited(self, taken: Flags) -> Flags:
        """The states that a policy which takes these moves may come to."""
        model, kept = self.model, self.model.per_outcome(taken)
        sources = model.per_outcome(model.state_of)[kept]
        return np.isfinite(hops_from(model.starts, sources, model.next_state[kept], model.states))

    @cached_property
    def _taken(self) -> Flags:
        return always(self.model, self.policy) > 0

    @property
    def share_right(self) -> float:
        return 1 - int(self.wrong.sum()) / max(int(self.counted.sum()), 1)

    @property
    def fingerprint(self) -> bytes:
        """Equal for two hand-ins that hold the same numbers, however they were saved."""
        return sha256((self.q + 0.0).tobytes()).digest()

    @property
    def _subject(self) -> str:
        return "Your policy"

    @property
    def headline(self) -> str:
        if self.verdict == "optimal":
            policy = f"{self._subject} is optimal" + " to within 1%" * self.model.stochastic
        else:
            policy = f"{self._subject} is not optimal: {self._shortfall()}"
        optimal = self.verdict == "optimal"
        if not self.wrong.any():
            return f"{policy}, {'and' if optimal else 'though'} every {self.entry} is {self._right}"
        way, wrong = int(self.on_the_way.sum()), int((self.wrong & self.on_the_way).sum())
        if wrong:
            off = f"{wrong:,} of {words.count(way, self.entry)} along its way {'is' if wrong == 1 else 'are'} off"
            return f"{policy}{', but' if optimal else ' ·'} {off}"
        return f"{policy}, and its {self.entry}s along the way are {self._right}" if way and optimal else policy

    @property
    def _right(self) -> str:
        return "close" if self.key.noise and self.has_values else "right"

    @property
    def remarks(self) -> list[str]:
        """All that there is to say under the headline."""
        return [cause.message for cause in self.causes] + self.notes

    def _tally(self) -> str:
        wrong, within = int(self.wrong.sum()), f" by more than {words.number(self.key.noise, 2)}"
        return (
            f"In all, {wrong:,} of {words.count(int(self.counted.sum()), self.entry)} "
            f"{'differs' if wrong == 1 else 'differ'} from {self.standard}{within * bool(self.key.noise)}."
        )

    def _columns(self, entries: Indices) -> dict[str, Sequence[object] | Floats]:
        raise NotImplementedError

    def _gaps(self) -> Floats:
        raise NotImplementedError

    @cached_property
    def differences(self) -> pd.DataFrame:
        """The entries that are wrong: those along the policy's way first, and then the worst first."""
        wrong = np.flatnonzero(self.wrong).astype(np.uint32)
        wrong = wrong[np.lexsort((-np.nan_to_num(self._gaps()[wrong]), ~self.on_the_way[wrong]))]
        states = [str(self.problem.name(state)) for state in self.states[wrong]]
        return pd.DataFrame({"state": states} | self._columns(wrong) | {"note": self._entry_notes()[wrong]})

    def _entry_notes(self) -> np.ndarray:
        return np.where(self.on_the_way, "on the way", "")

    def _repr_html_(self) -> str:
        notes = "".join(f"<p>{escape(remark)}</p>" for remark in self.remarks)
        table = self.differences.to_html(max_rows=20, index=False) if self.wrong.any() else ""
        return f"<p><b>{escape(self.headline)}</b></p>{notes}{table}"


class ValuesMarking(Marking):
    """State values. Their policy looks one step ahead with the problem's own rules."""

    standard = "V*"

    def __init__(self, key: AnswerKey, values: Floats) -> None:
        model, self._exact = key.model, key.judge.target.values
        self.states, self.counted = np.arange(model.states, dtype=np.uint32), key.counted_states
        values = np.where(np.isfinite(values), values, np.nan)
        self._sign = key.sign(values[self.counted], self._exact[self.counted])
        self._values = np.where(model.terminal, 0, self._sign * values)
        super().__init__(key, model.backup(np.nan_to_num(self._values), key.gamma))
        slack = rounding(values, self._exact[self.counted]) + key.noise
        self.wrong = self.counted & ~close(self._values, self._exact, slack)
        self.on_the_way = self.counted & self._visited(self._taken)
        self.notes = [self._tally()] * bool(self.wrong.any())

    @property
    def _subject(self) -> str:
        return "The policy of your state values"

    def _gaps(self) -> Floats:
        return np.abs(self._values - np.where(self.counted, self._exact, 0))

    def _columns(self, entries: Indices) -> dict[str, Sequence[object] | Floats]:
        return {"yours": self._sign * self._values[entries] + 0.0, "exact": self._sign * self._exact[entries] + 0.0}


class PolicyMarking(Marking):
    """A chance for each move. A state's choice is right if every move that it may take is a best one."""

    entry, has_values = "choice", False

    def __init__(self, key: AnswerKey, chances: Floats, remarks: Sequence[str] = ()) -> None:
        model, truth, self._chosen = key.model, key.judge.truth, chances > 0
        self.states, self.counted = np.arange(model.states, dtype=np.uint32), key.counted_states
        worth = float(exact_values(model, truth.gamma, chances)[model.starts].mean())
        super().__init__(key, chances, None if (chances[self._chosen] == 1).all() else worth)
        visited = self._visited(self._chosen)
        if model.penalty and not model.stochastic and (visited & model.terminal & ~model.goal).any():
            self.value = None  # it may end in a trap, whose cost is only our own
        self.wrong = self.counted & any_of(model, self._chosen & ~truth.tied)
        self.on_the_way = self.counted & visited
        self.notes = [self._tally()] * bool(self.wrong.any()) + list(remarks)

    def _shortfall(self) -> str:
        """Where it mixes its moves, the fate of its first choices is not its own."""
        if (self.q[self._chosen] == 1).all():
            return super()._shortfall()
        assert self.best is not None
        value, best = words.apart(np.nan if self.value is None else self.value, self.best)
        return f"{'it may never get there' if self.value is None else value}, the best is {best}"

    def _tally(self) -> str:
        where = words.count(int(self.counted.sum()), self.problem.noun)
        return f"In all, it takes a move that is not a best one in {int(self.wrong.sum()):,} of {where}."

    def _gaps(self) -> Floats:
        return np.zeros(self.model.states)

    def _columns(self, entries: Indices) -> dict[str, Sequence[object] | Floats]:
        first = self.model.first_move.tolist()

        def names(flags: Flags) -> list[str]:
            moves = (range(first[state], first[state + 1]) for state in entries.tolist())
            return [", ".join(self.problem.move_name(move) for move in each if flags[move]) for each in moves]

        return {"yours": names(self._chosen), "exact": names(self.judge.truth.tied)}
