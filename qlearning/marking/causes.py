"""Why someone's Q-table differs from Q*.

Each candidate is the table that a learner with one or two mistakes converges to, worked out exactly.
Where none reproduces it, the table is held against its own targets.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from qlearning.judging.judge import Judge
from qlearning.marking.consistency import HUGE, Discounts, discord, lead, own_targets
from qlearning.marking.layouts import Layout, Submitted, layouts
from qlearning.planning.policies import Policies
from qlearning.planning.solver import optimum
from qlearning.problems import Graph, Problem, words
from qlearning.problems.model import Flags, Floats, Model, offsets

CLOSE = 0.005  # relative, on top of what the table's own rounding allows
CLOSE_WITH_SLIP = 0.05  # of the largest value: sampled values never settle exactly
MOSTLY = 0.7  # of the entries that were learned at all


@dataclass(frozen=True)
class Cause:
    code: str
    message: str


class Interpretation(NamedTuple):
    """One account of a table: how it lines up, what it should hold then, and what that says of it."""

    q: Floats  # the table's entries, per move, in the sign of rewards
    expected: Floats
    causes: list[Cause]
    cells: Floats
    gamma: float

    def blaming(self, causes: list[Cause], **changes: Any) -> "Interpretation":
        return self._replace(causes=self.causes + causes, **changes)


class Marker:
    """Looks for the reading that accounts for a table."""

    def __init__(self, problem: Problem, judge: Judge, table: Submitted) -> None:
        self.problem, self.judge, self.model = problem, judge, judge.model
        model, exact = self.model, judge.target.q
        self.layouts = list(layouts(problem, table))
        # A penalty for a dead end or a trap that was our own choice is not held against anyone.
        ours = bool(model.penalty) & ~model.always_to(np.isfinite(model.hops_to_goal()))
        self.counted: Flags = model.reachable[model.state_of] & np.isfinite(exact) & ~ours
        self.rounding = _rounding(table.numbers)
        # Costs may be kept as costs, to be minimised, or as negative rewards.
        finite = table.numbers[np.isfinite(table.numbers)]
        self._largest = np.abs(finite).max(initial=0)
        as_costs = model.costs and np.sign(finite).sum() * np.sign(exact[self.counted]).sum() < 0
        self.sign = -1.0 if as_costs else 1.0

    def _lined_up(self, layout: Layout) -> Interpretation:
        cells, causes = layout.cells if self.sign > 0 else -layout.cells, []
        if layout.transposed:
            message = (
                "Your table is transposed: its rows are moves and its columns are states. Q[state, "
                "move] is the other way round."
            )
            causes.append(Cause("transposed", message))
        if layout.order:
            message = (
                f"Your columns look like the moves {', '.join(layout.order)}; here they are "
                f"{', '.join(self.problem.actions)}. That is no mistake if your own code agrees with itself."
            )
            causes.append(Cause("move-order", message))
        q = cells[self.model.state_of, self.model.action]
        return Interpretation(q, self.judge.target.q, causes, cells, self.judge.gamma)

    def agrees(self, q: Floats, expected: Floats) -> Flags:
        known = np.where(self.counted & np.isfinite(expected), expected, np.nan)
        scale = np.nanmax(np.abs(known), initial=0) * (CLOSE_WITH_SLIP if self.model.stochastic else 1e-12)
        return np.abs(q - known) <= CLOSE * np.abs(known) + self.rounding + scale * (
            self.model.stochastic | (known == 0)
        )

    def _fit(self, reading: Interpretation) -> tuple[float, float]:
        """The share of all entries that a reading explains, and of those that have left their start."""
        agrees = self.agrees(reading.q, reading.expected)[self.counted]
        sizes = np.abs(np.nan_to_num([reading.q[self.counted], reading.expected[self.counted]]))
        telling = sizes[0] > self.rounding + 2 * CLOSE_WITH_SLIP * self.model.stochastic * sizes[1].max(initial=0)
        return float(agrees.mean()) if len(agrees) else 1.0, float(agrees[telling].mean()) if telling.sum() > 2 else 0.0

    def explain(self) -> Interpretation:
        lined_up = []
        for layout in self.layouts:
            lined_up.append(reading := self._lined_up(layout))
            if self._fit(reading)[0] == 1:
                return reading
        losses = [discord(self.model, self.judge.gamma, reading.q, self.counted) for reading in lined_up]
        likeliest, partly = self._likeliest(losses), []
        # Solving again is dear, so only the layouts that look most like a Q-table get a closer look.
        for at in dict.fromkeys([likeliest, 0, *np.argsort([loss.sum() for loss in losses], kind="stable")[:2]]):
            for reading in self._readings(lined_up[at]):
                whole, learned = self._fit(reading)
                if whole == 1:
                    return reading
                if at == likeliest and learned >= MOSTLY and whole > self._fit(lined_up[at])[0] + 0.25:
                    partly.append((learned - 0.1 * len(reading.causes), reading))
        nearest = max(partly, key=lambda found: found[0])[1] if partly else None
        if nearest and (found := self._unfinished(nearest)):
            return found
        for at in dict.fromkeys([likeliest, 0, self._likeliest(losses, doubt=0)]):
            if found := self._unfinished(self._with_own_gamma(lined_up[at])):
                return found
        message = "None of the usual mistakes explains this table. Check that its rewards and edges are this problem's."
        return nearest or lined_up[0].blaming([Cause("unexplained", message)])

    def _likeliest(self, losses: list[Floats], doubt: float = 1) -> int:
        """The layout in which entries best keep to their own targets. A rare one needs more evidence."""
        rare = [layout.rare for layout in self.layouts]
        better = [at for at, loss in enumerate(losses) if lead(loss, losses[0]) > doubt * (1.5 if rare[at] else 1)]
        if not better:
            return 0
        better.sort(key=lambda at: losses[at].sum())
        return next((at for at in better if not rare[at] and lead(losses[better[0]], losses[at]) < 1), better[0])

    def _with_own_gamma(self, reading: Interpretation) -> Interpretation:
        """Without slip, a few entries that have come to rest show γ, however far off the others are."""
        discounts = self._discounts(reading.q)
        for used in () if self.model.stochastic else self._other_gammas(reading.q):
            settled = discounts.settled_at(used)
            if settled >= 3 and settled > 2 * discounts.settled_at(self.judge.gamma) and not discounts.any_above(used):
                return self._at_gamma(reading, used)
        return reading

    def _readings(self, lined_up: Interpretation) -> list[Interpretation]:
        """The accounts with one mistake first, then those with two."""
        found = list(self._mistakes(lined_up))
        found += [scaled for reading in (lined_up, *found) for scaled in self._scaled(reading)]
        return sorted(found, key=lambda reading: len(reading.causes))

    def _scaled(self, reading: Interpretation) -> Iterator[Interpretation]:
        q, expected, top = reading.q, reading.expected, self._largest
        usable = self.counted & np.isfinite(q) & np.isfinite(expected)
        if not usable.any() or not np.abs(expected[usable]).max():
            return
        factor = np.abs(q[usable]).max() / np.abs(expected[usable]).max()
        if any(np.isclose(top, full, 1e-3) for full in (100, 1)) and factor and abs(factor - 1) > CLOSE:
            message = (
                f"Your table is scaled so that its largest value is {words.number(top, 3)}, "
                "as many tutorials print it. "
                f"Multiply it by {words.number(1 / factor, 4)} to compare; the policy is not affected."
            )
            yield reading.blaming([Cause("scaled", message)], expected=expected * factor)

    def _mistakes(self, reading: Interpretation) -> Iterator[Interpretation]:
        """The tables that faulty learners converge to."""
        model = self.model
        for used in (self.judge.gamma, *self._other_gammas(reading.q)):
            base = reading
            if used != reading.gamma:
                yield (base := self._at_gamma(reading, used))
            if zeros := self._zeros_win(reading):
                yield base.blaming(zeros, expected=_with_floor(model, self._lacks_moves, used))
            if (leak := self._leak(reading, used)) is not None:
                message = (
                    "Your update looks past the goal: entering it counts "
                    f"{words.number(self.sign * leak, 4)} more from "
                    "there on. When a step ends the episode, its target is the reward alone."
                )
                arrives = (model.goal & model.terminal)[model.next_state]
                leaking = Policies(replace(model, reward=model.reward + used * leak * arrives))
                yield base.blaming([Cause("bootstrapped-goal", message)], expected=optimum(leaking, used).q)

    def _discounts(self, q: Floats) -> Discounts:
        return Discounts(self.model, q, self.counted, self.rounding)

    def _other_gammas(self, q: Floats) -> list[float]:
        discounts, gamma = self._discounts(q), self.judge.gamma
        guesses = [guess for guess in dict.fromkeys(discounts.guesses()) if abs(guess - gamma) > 0.004]
        if self.model.stochastic and discounts.typical_if_not(gamma) is None:  # noise alone suggests other values
            return [guess for guess in guesses if discounts.settled_at(guess) > 2 * discounts.settled_at(gamma) + 3]
        return guesses

    def _at_gamma(self, reading: Interpretation, used: float) -> Interpretation:
        said = f"γ {'≈' if self.model.stochastic else '='} {words.number(used, 3)}"
        message = f"Your table was learned with {said}; this problem has γ = {words.number(self.judge.gamma)}."
        return reading.blaming(
            [Cause("other-gamma", message)], expected=optimum(self.judge.policies, used).q, gamma=used
        )

    def _leak(self, reading: Interpretation, gamma: float) -> float | None:
        """The value that the table takes a goal to have, where it should be 0."""
        model, q = self.model, reading.q
        chance = model.expectation((model.goal & model.terminal)[model.next_state])
        usable = self.counted & (chance > 0) & np.isfinite(q) & (q != 0)
        if not usable.any() or not gamma:
            return None
        leak = float(np.median((q - own_targets(model, q, gamma))[usable] / chance[usable] / gamma))
        # It has to come from somewhere: the goal's own row, or the start's if the world restarts itself.
        sources = np.append(reading.cells[model.goal], np.nanmax(reading.cells[model.start], initial=-np.inf))
        traced = (np.abs(sources - leak) <= 0.1 * abs(leak)).any() or np.isnan(reading.cells[model.goal]).all()
        # An unfinished entry falls short of its reward; a leak carries it further the same way.
        further = leak * np.median(model.mean_reward[usable]) >= 0
        return leak if traced and further and HUGE / 1e20 > abs(leak) > 2 * self.rounding + 1e-9 else None

    @cached_property
    def _lacks_moves(self) -> Flags:
        return (np.diff(self.model.first_move) < len(self.problem.actions)) & ~self.model.terminal

    def zero_beats(self, reading: Interpretation) -> Flags:
        """States where a 0 for a move that does not exist is greater than every real entry."""
        missing = np.ones(reading.cells.shape, bool)
        missing[self.model.state_of, self.model.action] = False
        top = self.model.top(np.nan_to_num(reading.q, nan=-np.inf))
        return (missing & (reading.cells == 0)).any(axis=1) & (top < 0) & self.model.reachable

    def _zeros_win(self, reading: Interpretation) -> list[Cause]:
        beaten = np.flatnonzero(self.zero_beats(reading))
        if not len(beaten):
            return []
        kind = "edges" if isinstance(self.problem, Graph) else "moves"
        message = (
            f"Your missing {kind} hold 0, which beats every real move in {words.count(len(beaten), 'state')}, such as "
            f"{self.problem.name(beaten[0])}. Look ahead over legal moves only, or fill the others with infinity."
        )
        return [Cause("zeros-win", message)]

    def _unfinished(self, reading: Interpretation) -> Interpretation | None:
        """The reading with one more cause, if its entries are on their way from a start at 0."""
        model, gamma = self.model, reading.gamma
        q, expected = np.nan_to_num(reading.q, posinf=HUGE, neginf=-HUGE), reading.expected
        mixed = (model.reward > 0).any() and (model.reward < 0).any()
        sound = all(cause.code in ("transposed", "move-order", "other-gamma") for cause in reading.causes)
        bounds = [np.zeros(model.moves), own_targets(model, q, gamma) if sound else expected]
        if mixed or model.stochastic:
            bounds += [model.mean_reward, np.nan_to_num(expected)]
        if model.stochastic:  # a large α leaves a value near its last outcome
            outcomes = model.reward + gamma * model.top(np.nan_to_num(expected))[model.next_state]
            bounds += [model.per_move(np.minimum, outcomes), model.per_move(np.maximum, outcomes)]
        if mixed:  # a value may first sink with the penalties alone, or rise with the rewards alone
            penalties = Policies(replace(model, reward=np.minimum(model.reward, 0)))
            bounds += [optimum(penalties, gamma).q, _with_floor(model, ~model.terminal, gamma)]
        slack = CLOSE * np.abs(q) + 2 * self.rounding
        slack += 0.25 * np.abs(np.nan_to_num(expected[self.counted])).max(initial=0) * model.stochastic
        within = (q >= np.fmin.reduce(bounds) - slack) & (q <= np.fmax.reduce(bounds) + slack)
        if within[self.counted].mean() < (0.95 if mixed or model.stochastic else 1):
            return None
        short = self.counted & ~self.agrees(reading.q, expected)
        untouched = int((short & (q == 0)).sum())
        message = f"Your table looks merely unfinished: {words.count(int(short.sum()), 'value')} still on the way to Q*"
        message += f", {untouched:,} of them still at 0" * bool(untouched)
        advice = "Train longer and let α fall." if model.stochastic else "Train longer, or explore more."
        if model.stochastic and (typical := self._discounts(reading.q).typical_if_not(gamma)):
            advice += f" If that changes nothing, check γ: the values fall off as with γ ≈ {words.number(typical)}."
        return reading.blaming([Cause("unfinished", f"{message}. {advice}")])


def _rounding(numbers: Floats) -> float:
    """Half of the last decimal that the table was printed with, or all of it if it has none."""
    finite = numbers[np.isfinite(numbers)]
    for decimals in range(9):
        if (np.round(finite, decimals) == finite).all():
            # Small whole numbers are more likely exact than rounded.
            coarse = np.abs(finite).max(initial=0) * 10**decimals < 50
            return 0.0 if coarse else 0.999 if decimals == 0 else 0.51 * 10.0**-decimals
    return 0.0


def _with_floor(model: Model, floored: Flags, gamma: float) -> Floats:
    """Q* as it comes out when some states are never valued below 0: there, stopping is one more move."""
    extra = np.flatnonzero(floored).astype(np.uint32)
    order = np.argsort(np.concatenate([model.state_of, extra]), kind="stable")

    def extended(per_move: np.ndarray, filler: object, order: np.ndarray = order) -> np.ndarray:
        more = np.broadcast_to(np.asarray(filler, per_move.dtype), (len(extra), *per_move.shape[1:]))
        return np.concatenate([per_move, more])[order]

    by_move = np.argsort(np.concatenate([model.per_outcome(model.state_of), extra]), kind="stable")
    stopping = replace(
        model,
        place=np.append(model.place, np.uint32(0)),
        goal=np.append(model.goal, True),
        state_of=extended(model.state_of, extra),
        action=extended(model.action, 0),
        first_outcome=offsets(extended(np.diff(model.first_outcome), 1)),
        next_state=extended(model.next_state, model.states, by_move),
        reward=extended(model.reward, 0, by_move),
        chance=extended(model.chance, 1, by_move),
    )
    return optimum(Policies(stopping), gamma).q[order < model.moves]
