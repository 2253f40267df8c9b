"""What a table says about itself. Long before it is near Q*, its entries follow their own targets."""

import numpy as np

from qlearning.problems.model import Flags, Floats, Model

SETTLED = 1e-3  # relative
HUGE = 1e150  # stands for infinity: beyond any entry, yet safe to add and divide


def own_targets(model: Model, q: Floats, gamma: float) -> Floats:
    """What each entry would be moved toward. An empty entry counts as a very poor one."""
    return model.backup(model.top(np.clip(np.nan_to_num(q, nan=-HUGE), -HUGE, HUGE)), gamma)


def discord(model: Model, gamma: float, q: Floats, counted: Flags) -> Floats:
    """For each state: how far its entries overshoot their targets, and a little for ranking moves otherwise."""

    def total(per_move: Floats) -> Floats:
        return np.bincount(model.state_of, per_move * counted, model.states).astype(float)

    q = np.nan_to_num(q, nan=0, posinf=0, neginf=0)
    target = own_targets(model, q, gamma)
    size = np.maximum(model.top(np.maximum(np.abs(q), np.abs(target))), 1e-300)[model.state_of]
    q, target = q / size, target / size
    overshoot = total(np.abs(q - np.clip(q, np.minimum(target, 0), np.maximum(target, 0))))
    moves = np.maximum(total(np.ones(model.moves)), 1)
    q, target = (each - (total(each) / moves)[model.state_of] for each in (q, target))
    return overshoot - 0.2 * total(q * target) / np.sqrt(total(q * q) * total(target * target) + 1e-20)


def lead(losses: Floats, rival: Floats) -> float:
    """By how many standard errors one set of losses is below another, state by state."""
    gains = rival - losses
    return float(gains.sum() / np.sqrt(gains @ gains + 0.01))  # the floor keeps rounding from counting


class Discounts:
    """The γ at which each entry that looks ahead would equal its own target."""

    def __init__(self, model: Model, q: Floats, counted: Flags, rounding: float) -> None:
        ahead = own_targets(model, q, 1.0) - model.mean_reward
        usable = counted & np.isfinite(q) & (q != 0) & (np.abs(ahead) > 2 * rounding) & (np.abs(ahead) < HUGE / 1e20)
        self._ahead = ahead[usable]
        self._each = (q - model.mean_reward)[usable] / self._ahead
        self._slack = SETTLED + 2 * rounding / np.abs(self._ahead)
        # A state's best move is the one that is made most, so it settles first.
        self._of_best = self._each[(q == model.top(np.nan_to_num(q, nan=-np.inf))[model.state_of])[usable]]

    def guesses(self) -> list[float]:
        """Values of γ that are worth trying, the roundest first."""
        if not len(self._each):
            return []
        best = self._of_best if len(self._of_best) else self._each
        weights = (self._ahead / np.abs(self._ahead).max()) ** 2
        rough = [np.median(best), np.median(self._each), np.average(self._each, weights=weights)]
        rough.append(best.max())  # on its way from 0, an entry shows too low a γ and never too high a one
        return [guess for digits in (2, 3) for each in rough if 0 <= (guess := round(float(each), digits)) <= 1]

    def settled_at(self, gamma: float) -> int:
        """How many entries, of different values, have come to rest on their targets."""
        return len(np.unique(self._ahead[np.abs(self._each - gamma) <= self._slack].round(9)))

    def any_above(self, gamma: float) -> bool:
        return bool((self._each > gamma + self._slack).any())

    def typical_if_not(self, gamma: float) -> float | None:
        """With slip: the γ that the best moves scatter around, if they clearly do not scatter around this one."""
        votes = np.sign(self._of_best - gamma)
        if abs(votes.sum()) < 2 * np.sqrt(max(len(votes), 4)):
            return None
        typical = round(float(np.median(self._of_best)), 2)
        return typical if 0.5 <= typical <= 1 and abs(typical - gamma) > 0.03 else None
