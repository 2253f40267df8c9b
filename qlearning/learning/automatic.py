"""Choosing the settings that were left out, from a problem's shape and never from its solution."""

from typing import Any, NamedTuple

import numpy as np

from qlearning.learning.settings import ALGORITHMS, MOST_STEPS, Settings
from qlearning.problems.model import Flags, Model, round_up


class Resolved(NamedTuple):
    """Settings with nothing left open, but for the number of episodes."""

    algorithm: str
    alpha: float
    gamma: float
    epsilon: float
    episodes: int | None
    max_steps: int
    seed: int
    initial_q: float
    scouting: int
    exploration: str
    temperature: float
    alpha_decay: int
    epsilon_decay: int
    random_starts: bool
    trace_decay: float
    planning_steps: int


def resolve(settings: Settings, model: Model, gamma: float) -> Resolved:
    given, learner = settings.given(), ALGORITHMS[settings.algorithm]
    noisy_targets = learner.on_policy or learner.traces
    chosen: dict[str, Any] = {
        "alpha": 1.0,
        "gamma": gamma,
        "epsilon": 0.1,
        "episodes": None,
        "max_steps": min(max(100, 4 * model.states), MOST_STEPS),
        "seed": 0,
        "initial_q": 0.0,
        "scouting": 0,
        "exploration": "softmax" if "temperature" in given else "epsilon-greedy",
        "temperature": 0.1 * model.usual_reward,
        "alpha_decay": 0,
        "epsilon_decay": 0,
        "random_starts": False,
        "trace_decay": 0.5,
        "planning_steps": 5 if learner.plans else 0,
    }
    # Sweeping averages over its model's outcomes by itself; every other learner needs α to do that.
    if model.stochastic and "alpha" not in given and settings.algorithm != "prioritized-sweeping":
        chosen["alpha_decay"] = _patience(model, settings.algorithm)
    if given.keys() & {"alpha", "epsilon", "temperature"}:  # the plain textbook algorithm
        if noisy_targets and not model.stochastic:
            chosen["alpha"] = 0.1
    else:
        chosen["scouting"] = _scouting(model)
        if not model.stochastic:
            chosen["initial_q"] = model.shown(_floor(model, gamma))
            # Scouts do the exploring, so an episode that is lost on a large map need not wander on.
            chosen["max_steps"] = int(min(chosen["max_steps"], max(10_000, 5 * _longest_route(model))))
        if learner.on_policy:  # it learns the worth of its own behaviour, so that has to turn greedy
            chosen["epsilon_decay"] = 5
    if settings.algorithm == "double-q" and not model.stochastic:
        chosen["alpha"] = 0.5  # at 1, the two tables can pass a stale value round a free loop for ever
    resolved = Resolved(**chosen | given)
    return resolved if learner.plans else resolved._replace(planning_steps=0)


def step_cost(settings: Resolved, model: Model) -> int:
    """Roughly how many plain updates one real step is worth in time."""
    touched = 1 + settings.planning_steps
    if ALGORITHMS[settings.algorithm].traces:
        touched += min(model.moves, int(3 / (1.000001 - settings.gamma * settings.trace_decay)))
    return touched * (1 + int(np.diff(model.first_move).max()) // 64)


def step_budget(settings: Resolved, model: Model) -> int:
    """How many real steps a run may take in search of a settled result."""
    if not settings.scouting:
        updates = min(max(2_000_000, 50 * model.moves * (model.depth + 1)), 500_000_000)
    else:  # enough sweeps for a value to travel the longest possible route, many times over
        sweeps = 40 * (model.states + min(1 / (1.0001 - settings.gamma), 1000)) * (100 if model.stochastic else 1)
        updates = min(max(20_000_000, int(model.moves * sweeps)), 20_000_000_000)
        if ALGORITHMS[settings.algorithm].whole_episodes:
            updates = min(5 * updates, 1_000_000_000)
    return updates // (1 + settings.planning_steps)


def episode_budget(model: Model) -> int:
    """How many episodes it may take. Each one keeps twelve bytes for the curves."""
    return min(max(1_000_000, 200 * model.moves), 10_000_000)


def _scouting(model: Model) -> int:
    """Small problems learn over dozens of episodes, for people to watch. Large ones sweep once in each."""
    if model.stochastic:  # telling close moves apart takes many samples, and it is those on the route that count
        return int(round_up(min(model.moves, max(250, 5 * model.depth))))
    share = min(max(model.moves / 4000, 0.2), 1)
    return int(round_up(max(share * model.moves, 2)))


def _ordinary(model: Model) -> Flags:
    """The moves that a best route might take: none falls into a trap or returns to the start."""
    target = model.next_state[model.intended]
    return (model.goal[target] | ~model.terminal[target]) & (target != model.start)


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
    target, reward = model.next_state[model.intended], model.reward[model.intended]
    ordinary = _ordinary(model)
    worst = model.top(np.where(ordinary, np.abs(reward), 0))
    if not (reward[ordinary] < 0).any() and not model.costs:
        return 0.0
    onward = reward[~model.terminal[target]]
    if gamma == 1 and not model.costs and onward.max(initial=-1) == 0:
        return 0.0  # idling for ever is worth 0, which no update can teach
    total = worst.sum() * (2 if (reward > 0).any() else 1)
    return -round_up(total if gamma == 1 else worst.max() / (1 - gamma))


def _patience(model: Model, algorithm: str) -> int:
    """α has to stay large until values have travelled across the problem."""
    slip = 1 - model.per_move(np.maximum, model.chance).mean()
    return int(round_up((5 if algorithm == "double-q" else 1) * max(10, (0.3 + 0.8 * slip) * model.depth)))
