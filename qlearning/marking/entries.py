"""A Q-table in one layout, and what it says about itself."""

from functools import cached_property

import numpy as np

from qlearning.marking.key import AnswerKey, close
from qlearning.marking.layouts import FROZEN_LAKE_ORDER, Layout
from qlearning.problems.model import Flags, Floats

DECISIVE = 2.0  # standard errors by which another layout must beat the problem's own
RIVAL = 1.0  # and by which no third one may beat it
OVERSHOOTS = 3


class Entries:
    """`q` holds an entry for each move, in the sign of rewards, and NaN where the table has none."""

    def __init__(self, key: AnswerKey, layout: Layout, sign: float, rounding: float) -> None:
        self.key, self.model, self.layout, self.sign, self.rounding = key, key.model, layout, sign, rounding
        self.cells = np.where(np.isfinite(layout.cells), sign * layout.cells, np.nan)
        self.q = self.cells[self.model.state_of, self.model.action]

    def equal(self, expected: Floats, noise: float = 0) -> Flags:
        return close(self.q, expected, self.rounding + noise)

    @cached_property
    def start(self) -> float | None:
        """The value that the table began with, as the rows that nobody updates show it. None if it was random."""
        idle = self.cells[self.model.terminal | ~self.model.reachable]
        idle = idle[~np.isnan(idle)]
        if not len(idle) or (idle == 0).mean() >= 0.5:
            return 0.0
        return float(idle[0]) if (idle == idle[0]).all() else None

    @cached_property
    def untouched(self) -> Flags:
        return np.isnan(self.q) | (self.q == self.start)

    @cached_property
    def ranking(self) -> Floats:
        """The entries as a policy reads them: a blank never wins, and in a blank row all tie at 0."""
        q = np.nan_to_num(self.q, nan=-np.inf)
        return np.where(np.isinf(self.model.top(q))[self.model.state_of], 0, q)

    @cached_property
    def tops(self) -> Floats:
        return self.model.top(self.ranking)

    @cached_property
    def misplaced(self) -> int:
        """How many learned values stand where there is no move."""
        cells = self.cells[~self.key.offered & (self.model.reachable & ~self.model.terminal)[:, None]]
        return int((~np.isnan(cells) & (cells != (self.start or 0))).sum())

    @cached_property
    def worth(self) -> float:
        return float(self.key.judge.score(self.ranking[None])[0].worth[0])

    @cached_property
    def overshoots(self) -> Flags:
        """The entries that Q-learning cannot have written with any γ, if nothing is left to chance."""
        model = self.model
        bounds = [np.full(model.moves, self.start or 0), model.mean_reward, model.backup(self.tops, 1)]
        nearest = np.clip(self.q, np.minimum.reduce(bounds), np.maximum.reduce(bounds))
        return self.key.counted & ~self.untouched & ~close(self.q, nearest, 2 * self.rounding)

    @property
    def is_sound(self) -> bool:
        """Whether Q-learning is known to be able to write it."""
        return not (self.model.stochastic or self.start is None or self.misplaced or self.overshoots.any())

    @cached_property
    def discord(self) -> Floats:
        """For each state: how far its entries overshoot their own targets, and a little for ranking moves otherwise.

        Long before a table is near Q*, its entries follow those targets, but only in the layout that it was learned in.
        """
        model, start = self.model, self.start or 0

        def total(per_move: Floats) -> Floats:
            return np.bincount(model.state_of, per_move * self.key.counted, model.states).astype(float)

        q, target = np.nan_to_num(self.q - start), model.backup(self.tops, self.key.gamma) - start
        size = np.maximum(model.top(np.maximum(np.abs(q), np.abs(target))), 1e-300)[model.state_of]
        q, target = q / size, target / size
        overshoot = total(np.abs(q - np.clip(q, np.minimum(target, 0), np.maximum(target, 0))))
        moves = np.maximum(total(np.ones(model.moves)), 1)
        q, target = (each - (total(each) / moves)[model.state_of] for each in (q, target))
        return overshoot - 0.2 * total(q * target) / np.sqrt(total(q * q) * total(target * target) + 1e-20)

    def lead_over(self, rival: Entries) -> float:
        """By how many standard errors this layout is less discordant than another, state by state."""
        gains = rival.discord - self.discord
        return float(gains.sum() / np.sqrt(gains @ gains + 0.01))  # the floor keeps rounding from counting


def evident(candidates: list[Entries]) -> Entries:
    """The first layout, unless the table's blanks or its own targets leave no doubt that it is in another."""
    own = candidates[0]
    possible = [each for each in candidates if not each.misplaced] or candidates
    if len(possible) == 1:
        return possible[0]
    if own.start is None:
        return own
    if own.overshoots.sum() >= OVERSHOOTS and len(sound := [each for each in possible if each.is_sound]) == 1:
        return sound[0]
    lake = in_frozen_lakes_order(possible)
    if lake and lake.lead_over(own) > DECISIVE and all(rival.lead_over(lake) < RIVAL for rival in possible):
        return lake if lake.worth > own.worth else own
    return own


def in_frozen_lakes_order(candidates: list[Entries]) -> Entries | None:
    return next((each for each in candidates if tuple(each.layout.order or ()) == FROZEN_LAKE_ORDER), None)
