"""Why someone's Q-table differs from Q*, where the table itself proves it.

Each account is the table that a learner with some mistakes converges to, worked out exactly. It is proved if it
reproduces the whole table, or a chain of settled values that reaches back from an ending.
"""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from qlearning.marking.entries import Entries, evident
from qlearning.marking.key import CLOSE, close
from qlearning.problems import words
from qlearning.problems.model import Flags, Floats

SETTLED = 1e-4  # relative
CHAIN = 4  # different values in a chain, which a table on its way does not hit by chance
LONGEST_CHAIN = 20


@dataclass(frozen=True)
class Cause:
    code: str
    message: str


class Account(NamedTuple):
    entries: Entries
    expected: Floats  # what the table would hold in the end
    gamma: float
    mistakes: tuple[Cause, ...] = ()

    def blaming(self, code: str, message: str, expected: Floats) -> Account:
        return self._replace(expected=expected, mistakes=(*self.mistakes, Cause(code, message)))

    @property
    def differing(self) -> Flags:
        key = self.entries.key
        sampled = not (self.mistakes or self.entries.layout.order or self.entries.layout.transposed)
        return key.counted & ~self.entries.equal(self.expected, key.noise * sampled)


def explain(candidates: list[Entries]) -> Account:
    """The simplest account that the table proves, or else the plain one, which blames nothing."""
    for entries in candidates:
        if not _plain(entries).differing.any():
            return _plain(entries)
    if candidates[0].is_sound:
        candidates = candidates[:1]
    chosen = evident(candidates)
    closest = min(candidates, key=lambda entries: (entries.misplaced, entries.discord.sum()))
    accounts = {entries: _accounts(entries) for entries in dict.fromkeys([chosen, candidates[0], closest])}
    whole = (account for each in accounts.values() for account in each if _is_reproduced(account))
    return next(whole, None) or next(filter(_has_chain, accounts[chosen]), None) or _plain(chosen)


def of_layout(entries: Entries) -> Iterator[Cause]:
    if entries.layout.transposed:
        message = "Your table is transposed: its rows are moves and its columns are states, unlike Q[state, move]."
        yield Cause("transposed", message)
    if entries.layout.order:
        message = (
            f"Your columns are the moves {', '.join(entries.layout.order)}; here they are "
            f"{', '.join(entries.key.problem.actions)}. That is no mistake if your own code agrees with itself."
        )
        yield Cause("move-order", message)


def _plain(entries: Entries) -> Account:
    return Account(entries, entries.key.exact, entries.key.gamma)


def _is_reproduced(account: Account) -> bool:
    """A table that is rounded coarsely must also differ from Q* by more than a slight lag would."""
    entries = account.entries
    lagging = close(entries.q, entries.key.exact, 3 * entries.rounding)[entries.key.counted].all()
    return not (account.differing.any() or lagging or entries.untouched[entries.key.counted].all())


def _has_chain(account: Account) -> bool:
    entries, model = account.entries, account.entries.model
    sharp = entries.rounding <= 10 * SETTLED * np.abs(entries.q)
    settled = close(entries.q, account.expected, entries.rounding, SETTLED) & sharp & ~entries.untouched
    anchored, chain = model.terminal.copy(), np.zeros(model.moves, bool)
    for _ in range(LONGEST_CHAIN):
        chain = settled & model.always_to(anchored)
        anchored[model.state_of[chain & (entries.q == entries.tops[model.state_of])]] = True
    telling = chain & ~entries.equal(entries.key.exact)
    return len(np.unique(account.expected[telling].round(9))) >= CHAIN + len(account.mistakes) - 2


def _accounts(entries: Entries) -> list[Account]:
    """Those with one mistake first."""
    key, plain = entries.key, _plain(entries)
    discounted = [plain]
    for gamma in _other_gammas(entries):
        message = (
            f"Your table was learned with γ = {words.number(gamma)}; this problem has γ = {words.number(key.gamma)}."
        )
        discounted.append(plain._replace(gamma=gamma).blaming("other-gamma", message, key.q_at(gamma)))
    found = discounted + [each for base in discounted for each in (*_zeros_win(base), *_past_the_end(base))]
    found += [scaled for account in found for scaled in _scaled(account)]
    return sorted(found[1:], key=lambda account: len(account.mistakes))


def _other_gammas(entries: Entries) -> list[float]:
    """The values of γ at which the most entries equal their own targets."""
    model, key = entries.model, entries.key
    ahead = model.expectation(entries.tops[model.next_state])
    usable = key.counted & ~entries.untouched & (np.abs(ahead) > 2 * entries.rounding + 1e-100)
    implied = (entries.q - model.mean_reward)[usable] / ahead[usable]
    if not len(implied):
        return []
    guesses = [round(float(np.average(implied, weights=np.abs(ahead[usable]))), 2)]
    for digits in (2, 3):
        rounded = implied.round(digits)
        exact = np.abs(implied - rounded) <= 10 * SETTLED + 2 * entries.rounding / np.abs(ahead[usable])
        guesses += [guess for guess, _ in Counter(rounded[exact & (rounded != key.gamma)].tolist()).most_common(2)]
    return [guess + 0.0 for guess in dict.fromkeys(guesses) if 0 < guess <= 1 and guess != key.gamma]


def _scaled(account: Account) -> Iterator[Account]:
    entries, counted = account.entries, account.entries.key.counted & np.isfinite(account.expected)
    top, due = np.nanmax(np.abs(entries.cells), initial=0), np.abs(account.expected[counted]).max(initial=0)
    if not due or not np.isclose(top, [1, 100], 1e-3).any():
        return
    factor = np.nanmax(np.abs(entries.q[counted]), initial=0) / due
    if factor and abs(factor - 1) > CLOSE:
        message = (
            f"Your table is scaled so that its largest value is {words.number(top, 3)}, as many tutorials print it. "
            f"Multiply it by {words.number(1 / factor, 4)} to compare; the policy is not affected."
        )
        yield account.blaming("scaled", message, account.expected * factor)


def _past_the_end(account: Account) -> Iterator[Account]:
    """An ending's value comes from its own row, or from the start's where the world restarts by itself."""
    entries, model = account.entries, account.entries.model
    last = entries.key.counted & model.always_to(model.terminal) & ~entries.untouched
    own_rows = np.nan_to_num(np.fmax.reduce(entries.cells, axis=1))
    for values in (own_rows, np.full(model.states, entries.tops[model.start])):
        seen = last & ~entries.equal(model.mean_reward) & entries.equal(model.backup(values, account.gamma))
        if seen.any():
            move = int(seen.argmax())
            message = (
                f"Your update looks past the end: {named(entries, move)} ends the episode, and holds "
                f"{shown(entries, entries.q[move])}. When a step ends the episode, its target is the reward alone, "
                f"here {shown(entries, model.mean_reward[move])}."
            )
            yield account.blaming("bootstrapped-goal", message, entries.key.q_with_endings_worth(values, account.gamma))


def beaten_by_zero(entries: Entries) -> Flags:
    """The states where a 0 for a move that does not exist is greater than every real entry."""
    return (~entries.key.offered & (entries.cells == 0)).any(axis=1) & (entries.tops < 0) & entries.model.reachable


def _zeros_win(account: Account) -> Iterator[Account]:
    key, beaten = account.entries.key, np.flatnonzero(beaten_by_zero(account.entries))
    if len(beaten):
        message = (
            f"Your missing moves hold 0, which beats every real move in {words.count(len(beaten), key.problem.noun)}, "
            f"such as {key.problem.name(beaten[0])}. Look ahead over legal moves only, or fill the rest with infinity."
        )
        yield account.blaming("zeros-win", message, key.q_with_floor(account.gamma))


def named(entries: Entries, move: int) -> str:
    problem = entries.key.problem
    return f"the move {problem.move_name(move)} from {problem.name(entries.model.state_of[move])}"


def shown(entries: Entries, value: float) -> str:
    return words.number(entries.sign * value, 4)
