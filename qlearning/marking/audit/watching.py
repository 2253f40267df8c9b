"""What the audit notes while a loop runs: each transition, and what then changed in the table.

Only a bounded sample of the steps is watched: the first ones at which there was anything to learn, stretches spread
over the rest, and the first endings at which looking ahead would make a difference.
"""

from array import array
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from qlearning.marking.audit.tables import LiveTable, Row

FIRST_STEPS = 4000
LATER_STEPS = 3000
STRETCH = 32  # steps in a row, since α is told from neighbours
ENDINGS = 150  # of each kind
COPIES, COPIED_ENTRIES = 100, 1_000_000
AFTER_AN_ENDING = 6  # steps that are watched too, for their α


@dataclass(slots=True)
class Episode:
    number: int
    learns: bool = False  # an episode in which nothing changes may be a test of the policy


class Step(NamedTuple):
    """A transition, with rows of the table from before the loop's update and entries from after it."""

    number: int
    episode: Episode
    opens: bool  # the first of its episode
    state: Any
    action: int
    reward: float
    next_state: Any
    next_action: int  # −1 if none was taken
    terminated: bool
    cut: bool  # by a time limit, the environment's or the loop's own
    mask: Any
    pair_visits: int
    state_visits: int
    row: Row
    next_row: Row
    written: float
    stale_state: Any  # where a loop that forgets to assign its state believes itself to be
    stale_row: Row
    stale_written: float


class Sample:
    def __init__(self) -> None:
        self._stride, self._ending_until = 1, 0
        self._first: list[Step] = []
        self._later: list[Step] = []
        self._endings: list[Step] = []
        self.room = {True: ENDINGS, False: ENDINGS}  # by whether the episode terminated

    def wants(self, number: int) -> bool:
        return self._in_stretch(number) or len(self._first) < FIRST_STEPS or number <= self._ending_until

    def _in_stretch(self, number: int) -> bool:
        return number // STRETCH % self._stride == 0

    def want_ending(self, number: int, terminated: bool) -> None:
        self.room[terminated] -= 1
        self._ending_until = number + AFTER_AN_ENDING

    def offer(self, step: Step) -> None:
        if len(self._first) < FIRST_STEPS:
            self._first.append(step)
        elif step.number <= self._ending_until:
            self._endings.append(step)
        elif self._in_stretch(step.number):
            self._later.append(step)
            if len(self._later) > LATER_STEPS:
                self._stride *= 2
                self._later = [kept for kept in self._later if self._in_stretch(kept.number)]

    def steps(self) -> list[Step]:
        return sorted([*self._first, *self._later, *self._endings], key=lambda step: step.number)


class Greed:
    """Counts the choices at which a loop could have been seen to explore, until it is."""

    def __init__(self) -> None:
        self.explored, self.choices, self.ties, self.breaks_ties = False, 0, 0, False

    def see(self, action: int, row: Row, earlier_row: Row) -> None:
        """SARSA chooses before its update, so a choice may rest on the row as it was earlier."""
        rows = [[0.0 if value != value else value for value in each] for each in (row, earlier_row)]
        self.explored = all(each[action] < max(each) for each in rows)
        self.breaks_ties |= all(action != each.index(max(each)) for each in rows)
        self.choices += 1
        self.ties += min(rows[0]) == max(rows[0])

    @property
    def chances_missed(self) -> int:
        return 0 if self.explored else self.choices - self.ties * self.breaks_ties


class Watcher:
    def __init__(self, table: LiveTable) -> None:
        self.table, self.sample, self.greed = table, Sample(), Greed()
        self.steps, self.changes = 0, 0
        self.returns, self.lengths = array("d"), array("q")
        self.initial: dict[Any, np.ndarray] = {}
        self.copies: list[tuple[int, int, np.ndarray]] = []  # at evenly spread episodes
        self._most_copies = min(COPIES, COPIED_ENTRIES // (table.states * table.actions)) if table.states else 0
        self._copy_gap = 1
        self._visits: dict[Any, list[int]] = {}
        self._episode = Episode(0)
        self._state = self._stale = self._start = None
        self._opens = True
        self._open: tuple[Any, ...] | None = None  # the last transition, whose update is still to be seen

    def copy(self) -> tuple[int, int, np.ndarray]:
        """The episodes and steps so far, and the table as states by actions."""
        return len(self.returns), self.steps, self.table.whole()

    def reset(self, state: Any) -> None:
        self._stale = self._state if self.steps else state
        self._state = self._start = state
        self._opens = True

    def step(self, action: int, next_state: Any, reward: float, terminated: bool, truncated: bool, mask: Any) -> None:
        state, stale, opens = self._state, self._stale, self._opens
        earlier_row = self.settle(action) if self._open else None
        if opens:
            self._begin_episode()
        visits = self._visits.get(state) or self._visits.setdefault(state, [0] * self.table.actions)
        visits[action] += 1
        self.steps += 1
        self.returns[-1] += reward
        self.lengths[-1] += 1
        self._state, self._stale, self._opens = next_state, self._start, False
        if (terminated or truncated) and self.sample.room[terminated] and _holds_any(*self.table.rows([next_state])):
            self.sample.want_ending(self.steps, terminated)
        if self.sample.wants(self.steps) or not self.greed.explored:
            row, stale_row = self.table.rows((state, stale))
            self._open = (opens, state, action, reward, next_state, terminated, truncated, mask, row, stale, stale_row)
            if not self.greed.explored:
                self.greed.see(action, row, row if opens else earlier_row or row)

    def _begin_episode(self) -> None:
        if not self.steps:
            self.initial = self.table.entries()
        elif self._most_copies and len(self.returns) % self._copy_gap == 0:
            self.copies.append(self.copy())
            if len(self.copies) > self._most_copies:
                self._copy_gap *= 2
                self.copies = [copy for copy in self.copies if copy[0] % self._copy_gap == 0]
        self._episode = Episode(self._episode.number + 1)
        self.returns.append(0)
        self.lengths.append(0)

    def settle(self, next_action: int = -1) -> Row | None:
        """Note the update of a transition that is being watched. Returns the next state's row as the update saw it."""
        if not self._open:
            return None
        opens, state, action, reward, next_state, terminated, truncated, mask, row, stale, stale_row = self._open
        self._open = None
        row_after, next_after, stale_after = self.table.rows((state, next_state, stale))
        written, stale_written = row_after[action], stale_after[action]
        next_row = row if next_state == state else stale_row if next_state == stale else next_after
        changed = _differs(row[action], written) or _differs(stale_row[action], stale_written)
        if changed:
            self._episode.learns = True
            self.changes += 1
        if changed or reward or _holds_any(row) or _holds_any(next_row):
            visits, cut = self._visits[state], not terminated and (truncated or self._opens)
            self.sample.offer(
                Step(
                    self.steps, self._episode, opens, state, action, reward, next_state,
                    -1 if self._opens else next_action, terminated, cut, mask, visits[action], sum(visits),
                    row, next_row, written, stale, stale_row, stale_written,
                )
            )  # fmt: skip
        return next_row

    def table_is_untouched(self) -> bool:
        """Entries that a dictionary has gained do not count while they all hold one value."""
        if self.changes:
            return False
        entries = self.table.entries()
        gained = [part.ravel() for key, part in entries.items() if key not in self.initial]
        kept = all(np.array_equal(part, entries.get(key, part)) for key, part in self.initial.items())
        return kept and (not gained or len(np.unique(np.concatenate(gained))) <= 1)


def _differs(before: float, after: float) -> bool:
    """An entry that is missing, and so NaN, counts as 0."""
    return before != after and after == after and (before == before or after != 0)


def _holds_any(row: Row) -> bool:
    return any(value and value == value for value in row)
