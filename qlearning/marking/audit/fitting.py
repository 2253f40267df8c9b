"""Finding the loop, and its α and γ, that reproduces the updates that were seen.

Any single update fits some α. But α is either constant or falls, with time or with visits, so neighbours in that order
share it. Two neighbours then give γ, each update gives its α, and a loop fits if those α line up.
"""

import itertools
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from qlearning.marking.audit.updates import Loop, Terms, Updates, likely_loops
from qlearning.problems.model import Flags, Floats, Indices

SHARP = 1e-3  # the relative error up to which a measured α or γ is used
NEIGHBOURS = 2  # on each side, whose median stands for an update's α
STRAYS = 0.01  # the share of updates that may stay unexplained by a loop that is named
EVIDENCE = 4  # updates that must show a mistake which every step could show


@dataclass(frozen=True)
class Fit:
    updates: Updates
    loop: Loop
    terms: Terms
    excused: Flags  # steps that rest on a guess about a missing entry
    clock: str
    gamma: float | None  # None while no update has looked ahead to a value
    settled: bool  # no other γ would fit as well
    alphas: Floats  # as measured, in the clock's order
    least_alpha: Floats  # for each step
    most_alpha: Floats

    def change_due(self, terms: Terms) -> tuple[Floats, Floats]:
        gammas = (0.0, 1.0) if self.gamma is None else (self.gamma,)
        errors = [terms.base + gamma * ahead for gamma in gammas for ahead in (terms.least, terms.most)]
        changes = [alpha * error for alpha in (self.least_alpha, self.most_alpha) for error in errors]
        return np.minimum.reduce(changes), np.maximum.reduce(changes)

    def _miss(self, terms: Terms) -> Floats:
        """How far each change lies from what a loop with these terms would have made."""
        least, most = self.change_due(terms)
        return np.where(terms.elsewhere, np.inf, np.abs(terms.change - np.clip(terms.change, least, most)))

    @cached_property
    def explained(self) -> Flags:
        return self._miss(self.terms) <= self.terms.rounding + SHARP * np.abs(self.terms.change)

    @cached_property
    def strays(self) -> Flags:
        return ~self.explained & self.updates.learns & ~self.excused

    def showing(self, other: Loop) -> Flags:
        """The steps that this loop explains, and another with the same α and γ does not."""
        moved = self.updates.misplaced(self.loop) & ~self.updates.misplaced(other) & (self.terms.change != 0)
        worse = self._miss(self.updates.terms(other)) > 10 * self._miss(self.terms) + 2 * self.terms.rounding
        return self.explained & (worse | moved)

    @property
    def decays(self) -> bool:
        return _varies(self.alphas)

    def sharpened(self) -> Fit:
        """With the very α that each step used, where α varies and the step's update gives it."""
        alphas = _implied_alphas(self.terms, self.gamma)
        given = self.decays & self.explained & (alphas > 0)
        least, most = (np.where(given, alphas, bound) for bound in (self.least_alpha, self.most_alpha))
        return replace(self, least_alpha=least, most_alpha=most)


def best_fit(updates: Updates) -> Fit | None:
    """The loop with the fewest mistakes that explains the updates, if any does."""
    nearest = None
    for fit in (_with_endings(fit) for loop in likely_loops() for fit in _fits(updates, loop)):
        if nearest is None or fit.strays.sum() < nearest.strays.sum():
            nearest = fit
        if not fit.strays.any():
            break
    return nearest


def first_stray(updates: Updates) -> int:
    """Where no loop fits: the first step that Q-learning cannot have made, with the first update's α and any γ."""
    terms = updates.terms(Loop())
    first = int((terms.change != 0).argmax())
    alphas = np.clip(np.nan_to_num([_implied_alphas(terms, gamma)[first] for gamma in (0, 1)]), SHARP, 1)
    least, most = (np.full(len(terms.old), alpha) for alpha in np.sort(alphas))
    fit = Fit(updates, Loop(), terms, terms.guessed, "", None, False, alphas, least, most)
    return next((int(steps.argmax()) for steps in (fit.strays, ~fit.explained) if steps.any()), first)


def _fits(updates: Updates, loop: Loop) -> Iterator[Fit]:
    """Missing entries are first taken for 0 and then left out. Endings are first left out and then taken for right."""
    terms = updates.terms(loop)
    if terms.elsewhere.any():
        return
    excuses = [np.zeros_like(terms.guessed), terms.guessed][: 1 + terms.guessed.any()]
    counts = [terms.plain, terms.plain | updates.terminated][: 1 + (updates.terminated & ~terms.plain).any()]
    for excused, counted, (clock, order) in itertools.product(excuses, counts, updates.clocks.items()):
        usable = counted & ~excused & (np.abs(terms.change) * SHARP > terms.rounding)
        chosen = order[(usable & ((terms.least == terms.most) | (loop.lookahead == "expected")))[order]]
        weights = _solve_neighbours(terms, chosen, loop.lookahead == "expected")
        for gamma, settled in _gammas(terms, chosen, weights):
            alphas = np.where((terms.least == terms.most)[chosen], _implied_alphas(terms, gamma)[chosen], weights[:, 0])
            measured = (alphas > 0) & (alphas <= 1 + SHARP)
            if measured.any():
                smooth = _running_median(alphas[measured])
                bounds = _bounds(smooth, chosen[measured], order)
                fit = Fit(updates, loop, terms, excused, clock, gamma, settled, smooth, *bounds)
                if _convincing(fit, counted & ~excused):
                    yield fit


def _convincing(fit: Fit, counted: Flags) -> bool:
    if (fit.strays & counted).sum() > STRAYS * (counted & (fit.terms.change != 0)).sum():
        return False
    loose = fit.decays and not fit.settled  # with that much freedom, wrong loops fit a few updates too
    needed = EVIDENCE if not loose else np.inf if fit.gamma is None else 25 * EVIDENCE
    telling = (fit.terms.change != 0) & ~fit.excused
    return all((fit.showing(other) & telling).sum() >= needed for other in fit.loop.corrections().values())


def _with_endings(fit: Fit) -> Fit:
    """Adds each mistake about endings that explains nearly all the endings at which it would make a difference."""
    stale = fit.updates.terms(Loop(stale="after-step"))
    never_written = not any(terms.change[fit.updates.terminated].any() for terms in (fit.terms, stale))
    for mistake in ["looks_past_end", "stops_at_cut", *["skips_end"] * never_written]:
        if not fit.strays.any():
            break
        loop = replace(fit.loop, **{mistake: True})  # type: ignore[arg-type]
        faulty = replace(fit, loop=loop, terms=fit.updates.terms(loop))
        telling = (faulty.terms.base != fit.terms.base) | (faulty.terms.most != fit.terms.most)
        shown = (faulty.explained & fit.strays).sum()
        if shown and (faulty.strays & telling).sum() <= STRAYS * shown:
            fit = faulty
    return fit


def _implied_alphas(terms: Terms, gamma: float | None) -> Floats:
    with np.errstate(all="ignore"):
        alphas = terms.change / (terms.base + (gamma or 0) * terms.most)
    return np.where((terms.least == terms.most) & np.isfinite(alphas), alphas, np.nan)


def _solve_neighbours(terms: Terms, chosen: Indices, with_epsilon: bool) -> Floats:
    """For each chosen update, α and αγ as it and the next ones give them, or NaN where they do not.

    Expected SARSA has a third unknown, ε, which weighs the mean against the best value and may fall between episodes.
    """
    columns = [terms.base, terms.most, *[terms.least - terms.most] * with_epsilon]
    weights = np.full((len(chosen), len(columns)), np.nan)
    if len(chosen) < len(columns):
        return weights
    groups = sliding_window_view(chosen, len(columns))
    systems = np.stack(columns, axis=1)[groups]
    with np.errstate(all="ignore"):
        solvable = np.flatnonzero(np.abs(np.linalg.det(systems)) > 1e-9 * np.abs(systems).max(axis=1).prod(axis=1))
        inverses, groups = np.linalg.inv(systems[solvable]), groups[solvable]
        solved = np.einsum("nij,nj->ni", inverses, terms.change[groups])
        errors = np.einsum("nij,nj->n", np.abs(inverses[:, :2]), terms.rounding[groups])
        sharp = errors < SHARP * np.abs(solved[:, 0])
        if with_epsilon:  # only a group that shared its α and ε gives a γ that others give too
            gammas = solved[:, 1] / solved[:, 0]
            sharp &= np.abs(gammas - (_mode(gammas[sharp]) or np.nan)) < SHARP / 10
    weights[solvable[sharp]] = solved[sharp]
    return weights


def _mode(gammas: Floats) -> float | None:
    """A value that so many groups give exactly that it is no chance."""
    values, counts = np.unique(gammas.round(5), return_counts=True)
    if counts.max(initial=0) < max(2, len(gammas) / 20):
        return None
    return round(float(values[counts.argmax()]), 4) + 0.0


def _gammas(terms: Terms, chosen: Indices, weights: Floats) -> Iterator[tuple[float | None, bool]]:
    """The values worth trying, each with whether the updates settle it."""
    if not (terms.most[chosen].any() or terms.least[chosen].any()):
        yield None, False
        return
    if not terms.base[chosen].any():  # only the product of α and γ shows
        yield 1.0, False
        return
    solved = weights[~np.isnan(weights[:, 0])]
    mode = _mode(solved[:, 1] / solved[:, 0])
    exact = [(mode, True)] if mode is not None and 0 <= mode <= 1 else []
    smooth = _smoothest(terms, chosen[(terms.least == terms.most)[chosen]])
    # A γ with many digits is more likely the trace of a falling α.
    yield from itertools.chain(smooth, exact) if mode and mode != round(mode, 3) else itertools.chain(exact, smooth)


def _smoothest(terms: Terms, chosen: Indices) -> Iterator[tuple[float, bool]]:
    """Where α falls from each update to the next, no two share it. The true γ then makes it fall most evenly."""
    if len(chosen) < 3:
        return
    triples = sliding_window_view(chosen, 3)
    triples = triples[terms.most[triples].any(axis=1)]
    if not len(triples := triples[:: len(triples) // 100 + 1]):
        return

    def roughness(gammas: Floats) -> Floats:
        with np.errstate(all="ignore"):
            alphas = terms.change[triples] / (terms.base[triples] + gammas[:, None, None] * terms.most[triples])
            bends = np.abs(alphas[..., 0] * alphas[..., 2] / alphas[..., 1] ** 2 - 1)
        return np.log(np.fmin(bends, 1) + 1e-12).mean(axis=1)

    coarse = np.arange(101) / 100
    fine = np.unique((coarse[roughness(coarse).argmin()] + np.arange(-10, 11) / 1000).clip(0, 1).round(3))
    best = float(fine[roughness(fine).argmin()])
    below, at, above = roughness(best + np.array([-0.002, 0, 0.002]))
    yield best, len(triples) > EVIDENCE and min(below, above) - at > 0.5


def _running_median(values: Floats) -> Floats:
    """Leaves a falling sequence as it is, and takes out lone strays."""
    windows = sliding_window_view(np.pad(values, NEIGHBOURS, mode="edge"), 2 * NEIGHBOURS + 1)
    return np.sort(windows, axis=1)[:, NEIGHBOURS]


def _varies(alphas: Floats) -> bool:
    return bool(np.ptp(alphas) > SHARP * alphas.max())


def _bounds(alphas: Floats, measured: Indices, order: Indices) -> tuple[Floats, Floats]:
    """For every step: α is no less than that of the next measured update, and no more than that of the last."""
    if not _varies(alphas):
        constant = np.full(len(order), np.median(alphas))
        return constant, constant
    rank = np.empty(len(order), int)
    rank[order] = np.arange(len(order))
    following = np.append(alphas, 0)[np.searchsorted(rank[measured], rank, side="right")]
    preceding = np.append(1, alphas)[np.searchsorted(rank[measured], rank, side="left")]
    rising = following > preceding * (1 + SHARP)
    return np.where(rising, np.nan, following), np.where(rising, np.nan, preceding)
