"""Choosing the settings that were left out, from a problem's shape and its rewards but never from its solution."""

from typing import Any

import numpy as np

from qlearning.learning.algorithms import ALGORITHMS, Algorithm
from qlearning.learning.settings import MOST_STEPS, NOTES, Resolved, Settings
from qlearning.problems.model import FAINT, Flags, Model, round_up

DISCOUNTS = (0.9, 0.99, 0.999, 0.9999, 0.99999, 0.999999)
PLAIN_UPDATES = 500_000  # what textbook-first allows the plain algorithm
SCOUTED_ROUNDS = 3000  # of every move, shared out among a given number of episodes
SCOUTED_STEPS = 3_000_000  # between two episodes, where sweeps have to be repeated


def resolve(settings: Settings, model: Model, gamma: float, patience: int = 1) -> Resolved:
    """Textbook-first resolves as its first try does. `patience` makes an automatic α fall that much later."""
    given, learner = settings.given(), ALGORITHMS[settings.algorithm]
    assisted = settings.recipe_in_force == "assisted"
    chosen = {name: notes.get("usual") for name, notes in NOTES.items()}
    chosen["max_steps"] = min(max(100, 4 * model.states), MOST_STEPS)
    if settings.matters("temperature"):
        chosen |= {"exploration": "softmax", "temperature": 0.1 * model.usual_reward}
    if model.stochastic and "alpha" not in given and not learner.averages:
        chosen["alpha_decay"] = patience * _patience(model, learner, assisted and not learner.whole_episodes)
    if assisted:
        seen = model.charged(settings.step_charge or 0)
        chosen |= _assisted(seen, learner, given.get("learning_gamma", gamma), chosen["max_steps"], settings.episodes)
    else:
        chosen |= _textbook(model, learner, settings)
    if learner.two_tables and not model.stochastic:
        chosen["alpha"] = 0.5  # at 1, the two tables can pass a stale value round a free loop for ever
    return Resolved(**chosen | given | {"recipe": chosen["recipe"], "gamma": gamma})


def _textbook(model: Model, learner: Algorithm, settings: Settings) -> dict[str, Any]:
    chosen: dict[str, Any] = {"recipe": "textbook"}
    if learner.curious:
        chosen["kappa"] = 0.001 * model.usual_reward
    if learner.whole_episodes and settings.alpha is None:
        return chosen | {"alpha_decay": 1}  # the mean of its returns
    if (learner.on_policy or learner.traces) and not model.stochastic:  # its targets are noisy all the same
        return chosen | {"alpha": 0.1}
    return chosen | ({"alpha": 0.5} if settings.recipe else {})


def _assisted(model: Model, learner: Algorithm, gamma: float, max_steps: int, episodes: int | None) -> dict[str, Any]:
    """Small problems learn over a dozen episodes, for people to watch. Large ones sweep once in each."""
    if model.stochastic:  # many sweeps, so that the episodes' uneven luck counts for little
        rounds = min(150 if learner.plans and not learner.averages else 30, max(SCOUTED_STEPS / max(model.moves, 1), 4))
        scouting, initial = min(rounds, 1 + SCOUTED_ROUNDS / (episodes or 1)) * model.moves, _wandering(model, gamma)
    else:
        scouting, initial = min(max(model.moves / 4000, 0.2), 1) * model.moves, _floor(model, gamma)
        # Scouts do the exploring, so an episode that is lost on a large map need not wander on.
        max_steps = int(min(max_steps, max(10_000, 5 * _longest_route(model))))
    return {
        "recipe": "assisted",
        "scouting": int(scouting if scouting == model.moves else round_up(max(scouting, 2))),
        "initial_q": model.shown(initial),
        "max_steps": max_steps,
        # It learns the value of its own behaviour, so that has to turn greedy.
        "epsilon_decay": learner.on_policy * (5 if scouting < model.moves or learner.whole_episodes else 1),
    }


def remedies(settings: Settings, model: Model, gamma: float) -> list[list[dict[str, float]]]:
    """Changes of settings for an assisted run to try in turn. Of each list, one is enough: the boldest that is true
    to the problem.

    Undiscounted, circling for nothing ties with the best move, and no update can break the tie. And a discount can
    make a far goal vanish in rounding.
    """
    none: list[dict[str, float]] = [{}]
    if settings.learning_gamma is not None or settings.step_charge is not None:
        return [none]
    discounts = [{"learning_gamma": each} for each in DISCOUNTS if each**model.depth > FAINT]
    if gamma < 1:
        fades = gamma > 0 and gamma**model.depth < FAINT and model.has_goals and not model.seeks_route
        return [none, discounts] if fades else [none]
    charges = [{"step_charge": float(f"{model.usual_reward * 0.1**power:.0e}")} for power in range(-1, 10)]
    others = [charges] if model.seeks_route else [discounts, charges]
    misleads = (model.stochastic or (model.mixed_signs and not model.seeks_route)) and model.idling.any()
    return [*others, none] if misleads else [none, *others]


def step_cost(settings: Resolved, model: Model) -> int:
    """Roughly how many plain updates one real step is worth in time."""
    learner = ALGORITHMS[settings.algorithm]
    touched = 1 + settings.planning_steps * learner.plans + settings.n // 8 * learner.n_step
    if learner.traces:
        touched += min(model.moves, int(3 / (1.000001 - settings.gamma * settings.trace_decay)))
    return touched * (1 + model.most_actions // 64)


def step_budget(settings: Resolved, model: Model) -> int:
    """How many real steps one try may take in search of a settled result."""
    learner = ALGORITHMS[settings.algorithm]
    if not settings.scouting:
        updates = min(max(2_000_000, 50 * model.moves * (model.depth + 1)), 500_000_000)
        return updates // (1 + settings.planning_steps * learner.plans)
    if model.stochastic:  # by then α is too small to change much
        sweeps = 20 * max(settings.alpha_decay, 20) * (10 + model.depth)
    else:  # enough for a value to travel the longest possible route, many times over
        sweeps = int(40 * (model.states + min(1 / (1.0001 - settings.gamma), 1000)))
    if learner.whole_episodes:
        return min(max(100_000_000, 200 * model.moves * sweeps), 1_000_000_000)
    return min(max(2_000_000, model.moves * sweeps), 20_000_000_000)


def episode_budget(model: Model) -> int:
    """How many episodes it may take. Each one keeps thirteen bytes for the curves."""
    return min(max(1_000_000, 200 * model.moves), 10_000_000)


def _ordinary(model: Model) -> Flags:
    """The moves that a best route might take: none falls into a trap or returns to the start."""
    target = model.next_state[model.intended]
    return (model.goal[target] | ~model.terminal[target]) & (target != model.start) | (not model.has_goals)


def _longest_route(model: Model) -> float:
    """A bound on the cheapest route's moves: it costs no more than the one with the fewest."""
    costs = -model.mean_reward[_ordinary(model)]
    if not (model.costs and len(costs) and costs.min() > 0):
        return model.states
    return round_up(min(model.states, model.depth * float(costs.max()) / float(costs.min())))


def _floor(model: Model, gamma: float) -> float:
    """A value below that of any sensible route.

    Learning upward from it, a cheap loop never looks better than a dear route, and each value is
    right as soon as the one after it is.
    """
    reward, ordinary = model.mean_reward, _ordinary(model)
    if not (reward[ordinary] < 0).any() and not model.seeks_route:
        return 0.0
    if gamma == 1 and not model.seeks_route and model.idling.any():
        return 0.0  # idling for ever has the value 0, which no update can teach
    worst = model.top(np.where(ordinary, np.abs(reward), 0))
    total = worst.sum() * (2 if (reward > 0).any() else 1)
    return -round_up(total if gamma == 1 else worst.max() / (1 - gamma))


def _wandering(model: Model, gamma: float) -> float:
    """The value of taking ordinary steps for ever. Any lower, and each slip would drag values down to it.

    Undiscounted there is no such value. Then it errs low, since values rise to theirs by a share at a time
    but sink only by a step.
    """
    if gamma < 1:
        return float(f"{min(np.median(model.mean_reward) if model.moves else 0, 0) / (1 - gamma):.12g}")
    worst = float(model.mean_reward.min(initial=0))
    return worst and -round_up(-3 * worst * model.depth)


def _patience(model: Model, learner: Algorithm, scouted: bool) -> int:
    """α has to stay large until values have travelled across the problem, which scouts halve the time for."""
    slip = 1 - model.per_move(np.maximum, model.chance).mean()
    return int(round_up((5 if learner.two_tables else 1) * max(10, (0.3 + 0.8 * slip) * model.depth / (1 + scouted))))
