"""The watched steps as arrays, and the targets that a loop with given mistakes would have had at them."""

import itertools
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal, NamedTuple, get_args

import numpy as np

from qlearning.marking.audit.watching import Step
from qlearning.problems.model import Flags, Floats

Lookahead = Literal["max", "legal-max", "taken", "expected", "argmax"]
Stale = Literal["never", "after-step", "after-reset"]  # when a loop fails to assign its state
RULES: dict[Lookahead, str] = {"taken": "sarsa", "expected": "expected-sarsa"}
LARGEST = 1e100  # steps at which a table has diverged beyond this say nothing more


@dataclass(frozen=True)
class Loop:
    """A way to write the update. The defaults are Q-learning without a mistake."""

    lookahead: Lookahead = "max"
    stale: Stale = "never"
    looks_from_state_left: bool = False
    keeps_old_value: bool = False
    looks_past_end: bool = False
    stops_at_cut: bool = False
    skips_end: bool = False

    @property
    def rule(self) -> str:
        return RULES.get(self.lookahead, "q-learning")

    def corrections(self) -> dict[str, Loop]:
        """For the code of each of its mistakes, the same loop without that one."""
        without = {
            "state-not-advanced": replace(self, stale="never"),
            "wrong-next-state": replace(self, looks_from_state_left=False),
            "argmax-for-max": replace(self, lookahead=self.corrected().lookahead),
            "old-value-kept": replace(self, keeps_old_value=False),
            "bootstraps-past-end": replace(self, looks_past_end=False),
            "stops-at-time-limit": replace(self, stops_at_cut=False),
            "last-step-skipped": replace(self, skips_end=False),
        }
        return {code: loop for code, loop in without.items() if loop != self}

    def corrected(self) -> Loop:
        return Loop("max" if self.lookahead == "argmax" else self.lookahead)


def likely_loops() -> list[Loop]:
    """Those with up to two mistakes, the fewest first. Mistakes about endings are looked for afterwards."""
    ways = itertools.product(get_args(Lookahead), get_args(Stale), (False, True), (False, True))
    loops = [loop for loop in itertools.starmap(Loop, ways) if len(loop.corrections()) <= 2]
    return sorted(loops, key=lambda loop: len(loop.corrections()))


class Terms(NamedTuple):
    """Of each step's update: change = α (base + γ ahead), where ahead is known to lie from `least` to `most`."""

    old: Floats
    change: Floats
    base: Floats
    least: Floats
    most: Floats
    rounding: Floats  # how far the table's arithmetic may have moved the change
    elsewhere: Flags  # the step's own entry changed, where this loop would have written another
    guessed: Flags  # an entry was missing and is taken for 0
    plain: Flags  # how endings are treated makes no difference here


class Updates:
    def __init__(self, steps: list[Step], number_type: np.dtype) -> None:
        self.steps = [step for step in steps if not _diverged(step)]
        self._precision = 0.0 if number_type.kind != "f" else 2 * float(np.finfo(number_type).eps)
        self._each = np.arange(len(self.steps))
        self.action, self.next_action = self.column("action", int), self.column("next_action", int)
        self.reward = self.column("reward")
        self.terminated, self.cut = self.column("terminated", bool), self.column("cut", bool)
        self.learns: Flags = np.array([step.episode.learns for step in self.steps], bool)
        #: The orders in which α may fall.
        self.clocks = {
            "over time": self._each,
            "with the visits to each entry": np.argsort(self.column("pair_visits", int), kind="stable"),
            "with the visits to each state": np.argsort(self.column("state_visits", int), kind="stable"),
        }
        self._rows = {name: self.column(name) for name in ("row", "next_row", "stale_row")}
        self._written = {name: self.column(name) for name in ("written", "stale_written")}
        self._opens = self.column("opens", bool)
        self._away = np.array([step.state != step.stale_state for step in self.steps], bool)

    def column(self, name: str, kind: type = float) -> np.ndarray:
        at = Step._fields.index(name)
        return np.array([step[at] for step in self.steps], kind)

    @cached_property
    def _legal(self) -> Flags:
        legal = ~np.isnan(self._rows["next_row"])
        for at, step in enumerate(self.steps):
            if np.shape(step.mask) == legal.shape[1:]:
                legal[at] &= np.asarray(step.mask, bool)
        return legal

    def misplaced(self, loop: Loop) -> Flags:
        """The steps at which this loop takes itself to be in another state."""
        return self._away & (loop.stale != "never") & (self._opens == (loop.stale == "after-reset"))

    def terms(self, loop: Loop) -> Terms:
        misplaced, own = self.misplaced(loop), self._rows["row"]
        row = np.where(misplaced[:, None], self._rows["stale_row"], own)
        old = row[self._each, self.action]
        written = np.where(misplaced, self._written["stale_written"], self._written["written"])
        seen = row if loop.looks_from_state_left else self._rows["next_row"]
        guessed = (np.isnan(old) | np.isnan(seen).any(axis=1) & ~self.terminated) & ~np.isnan(written)
        old, written = _filled(old), _filled(written)
        least, most = self._ahead(loop.lookahead, _filled(seen))
        plain = ~self.terminated & (~self.cut | (least == 0) & (most == 0)) | (least == 0) & (most == 0) & (
            written != old
        )
        looks = ~(self.terminated & (not loop.looks_past_end) | self.cut & loop.stops_at_cut)
        least, most = np.where(looks, least, 0), np.where(looks, most, 0)
        base = np.where(self.terminated & loop.skips_end, 0, self.reward - old * (not loop.keeps_old_value))
        rounding = self._precision * (np.abs(old) + np.abs(written) + np.abs(self.reward) + np.abs(most))
        elsewhere = misplaced & (_filled(own[self._each, self.action]) != _filled(self._written["written"]))
        return Terms(old, written - old, base, least, most, rounding, elsewhere, guessed, plain)

    def _ahead(self, lookahead: Lookahead, rows: Floats) -> tuple[Floats, Floats]:
        best = rows.max(axis=1)
        if lookahead == "taken":  # after an episode's last step, the action that SARSA chose is never seen
            taken, unseen = rows[self._each, self.next_action], self.next_action < 0
            return np.where(unseen, rows.min(axis=1), taken), np.where(unseen, best, taken)
        if lookahead == "expected":  # from ε = 1 to ε = 0
            return rows.mean(axis=1), best
        if lookahead == "legal-max":
            best = np.where(self._legal.any(axis=1), np.where(self._legal, rows, -np.inf).max(axis=1), 0)
        if lookahead == "argmax":
            best = rows.argmax(axis=1).astype(float)
        return best, best


def _filled(values: Floats) -> Floats:
    """A missing entry counts as 0, and the infinity that rules out an action as a number that can be added."""
    return np.nan_to_num(values, nan=0, posinf=LARGEST, neginf=-LARGEST)


def _diverged(step: Step) -> bool:
    return abs(step.written) > LARGEST or abs(step.stale_written) > LARGEST or max(step.next_row) > LARGEST
