"""Marking a Q-table."""

from collections.abc import Iterator, Sequence

import numpy as np

from qlearning.marking import causes
from qlearning.marking.causes import Account, Cause
from qlearning.marking.entries import Entries, in_frozen_lakes_order
from qlearning.marking.key import CLOSE, AnswerKey, rounding
from qlearning.marking.layouts import Layout
from qlearning.marking.marking import Marking
from qlearning.problems import words
from qlearning.problems.model import Flags, Floats, Indices

TO_THE_AUDIT = "To find out, watch your loop's updates: env = qlearning.audit(env, Q), and then print(env.report())."


class QMarking(Marking):
    standard = "Q*"

    def __init__(self, key: AnswerKey, layouts: list[Layout]) -> None:
        numbers, exact = layouts[0].cells, key.exact[key.counted]
        sign, rounded = key.sign(numbers[np.isfinite(numbers)], exact), rounding(numbers, exact)
        candidates = [Entries(key, layout, sign, rounded) for layout in layouts]
        account = causes.explain(candidates)
        self._entries = entries = account.entries
        super().__init__(key, entries.ranking)
        self.states, self.counted = self.model.state_of, key.counted
        self.wrong = self.counted & ~entries.equal(key.exact, key.noise)
        self.on_the_way = self.counted & self._taken & self._visited(self._taken)[self.states]
        self.causes = [*causes.of_layout(entries), *account.mistakes]
        blamed = any(cause.code == "zeros-win" for cause in self.causes)
        self._takes_missing_move = blamed and causes.beaten_by_zero(entries)[self.route.states].any()
        if self._takes_missing_move:
            self.verdict, self.value = "suboptimal", None
        if self.wrong.any():
            self.causes += self._rest(account)
            self.notes = [self._tally() + self._unvisited(), *self._in_frozen_lakes_order(candidates)]
        if account.gamma != key.gamma:
            self.notes.append(f"To check it on its own terms, set γ to {words.number(account.gamma)}.")
        if self.model.penalty and self.model.stochastic:
            self.notes.append(f"Ending anywhere but at a goal counts as a cost of {words.number(self.model.penalty)}.")

    @property
    def _subject(self) -> str:
        layout = self._entries.layout
        return "Read in its own order, your policy" if layout.transposed or layout.order else "Your policy"

    def _shortfall(self) -> str:
        return "it takes a move that does not exist" if self._takes_missing_move else super()._shortfall()

    def _rest(self, account: Account) -> Iterator[Cause]:
        """What there is to say of the entries that the mistakes, if any, do not account for."""
        entries, model = self._entries, self.model
        if not (left := account.differing & self.wrong).any():
            return
        settled = self.on_the_way.any() and not ((account.differing | entries.untouched) & self.on_the_way).any()
        if settled and self.route.reaches_goal and not model.stochastic and _on_course(account)[left].all():
            message = (
                "Your table is unfinished off the policy's way: the values along it have settled, and the others have "
                "not got there yet. That is usual, since a good policy seldom strays. Exploring more would settle them."
            )
            yield Cause("unfinished", message)
        elif not account.mistakes:
            last = left & model.always_to(model.terminal) & ~_on_course(account) & (not model.stochastic)
            message = "A right loop that stopped early leaves values off, and so do most mistakes. "
            if last.any():
                move = int(np.where(last, self._gaps(), -1).argmax())
                message = (
                    f"Your table holds {causes.shown(entries, entries.q[move])} for {causes.named(entries, move)}, "
                    f"which ends the episode and so has the target {causes.shown(entries, model.mean_reward[move])}. "
                    "Another reward, a look past the end or the table's first values could each leave that. "
                )
            yield Cause("unexplained", f"{message}The table alone does not show which it is. {TO_THE_AUDIT}")

    def _unvisited(self) -> str:
        idle = self.wrong & self._entries.untouched
        if not idle.any():
            return ""
        states = np.unique(self.states[idle])
        some = ", ".join(str(self.problem.name(state)) for state in states[:4])
        where = f"{words.count(len(states), self.problem.noun)}, such as {some}" if len(states) > 4 else some
        start = causes.shown(self._entries, self._entries.start or 0)
        return f" Blank or still at {start}, as if never visited: {int(idle.sum()):,} of those, in {where}."

    def _in_frozen_lakes_order(self, candidates: list[Entries]) -> Iterator[str]:
        """Chance can hide a table's order. The order that most such tables have is then worth a mention."""
        own, lake = candidates[0], in_frozen_lakes_order(candidates)
        if self.verdict == "optimal" or self._entries is not own or not lake or lake.lead_over(own) <= 0:
            return
        if lake.worth > own.worth:
            yield (
                f"Your columns were read as {', '.join(self.problem.actions)}. If they are left, down, right, up, as "
                f"in Gymnasium's FrozenLake, your policy comes to {words.number(self.model.shown(lake.worth), 3)}. "
                "Give the order of the moves to settle it."
            )

    def _gaps(self) -> Floats:
        return np.abs(self._entries.q - np.where(self.counted, self.key.exact, 0))

    def _columns(self, entries: Indices) -> dict[str, Sequence[object] | Floats]:
        sign = self._entries.sign
        moves = [self.problem.move_name(move) for move in entries.tolist()]
        return {
            "move": moves,
            "yours": sign * self._entries.q[entries] + 0.0,
            "exact": sign * self.key.exact[entries] + 0.0,
        }

    def _entry_notes(self) -> np.ndarray:
        return np.where(self._entries.untouched & ~self.on_the_way, "as at the start", super()._entry_notes())


def _on_course(account: Account) -> Flags:
    """The entries that lie between the table's first value and their last. Penalties may first pull one lower."""
    entries, model = account.entries, account.entries.model
    if entries.start is None:
        return np.zeros(model.moves, bool)
    slack = CLOSE * np.abs(entries.q) + entries.rounding
    sinks = (model.reward > 0).any() and (model.reward < 0).any()
    above = (entries.q >= np.minimum(entries.start, account.expected) - slack) | (
        sinks & ~model.always_to(model.terminal)
    )
    return entries.untouched | above & (entries.q <= np.maximum(entries.start, account.expected) + slack)
