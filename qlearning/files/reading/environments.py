"""Gymnasium environments that expose their transition table. Gymnasium is not imported to recognise them."""

import warnings
from collections.abc import Iterator
from typing import Any

import numpy as np

from qlearning.files.reading.given import Given
from qlearning.files.reading.placing import adjusted
from qlearning.problems import MDP, InputError, Problem, toy_text, words
lazy from qlearning.experiment.solution import Solution

# Gymnasium's wrappers that pass every step on as it is. A time limit is checked against the answer.
WATCHING = {"TimeLimit", "OrderEnforcing", "PassiveEnvChecker", "RecordEpisodeStatistics", "Monitor"}
WATCHING |= {"RecordVideo", "RenderCollection", "HumanRendering"}
LONGEST_WAIT = 100_000  # steps


def read(given: Given) -> Problem | None:
    if not hasattr(given.source, "unwrapped"):
        return None
    for wrapper in _wrappers(given.source):
        stepping = [kind for kind in type(wrapper).__mro__ if vars(kind).keys() & {"step", "reset"}]
        if stepping[0].__name__ not in {"Wrapper", *WATCHING} and not stepping[0].__module__.startswith("qlearning."):
            raise InputError(
                f"The wrapper {type(wrapper).__name__} may change rewards, actions or observations, and the "
                "transition table does not show that. To use the environment without it, pass env.unwrapped."
            )
    world = given.source.unwrapped
    ours = isinstance(getattr(world, "problem", None), Problem)
    return adjusted(world.problem if ours else _mdp(world), given.options)


def _wrappers(environment: Any) -> Iterator[Any]:
    while hasattr(environment, "env") and environment is not environment.unwrapped:
        yield environment
        environment = environment.env


def _mdp(world: Any) -> MDP:
    if not hasattr(world, "P"):
        raise InputError("This environment does not expose its transition table, P, so it has no exact answer.")
    if getattr(world, "fickle_passenger", False):
        raise InputError("A fickle passenger is not in Taxi's transition table, so there is no exact answer.")
    chances = getattr(world, "initial_state_distrib", None)
    starts = [world.reset(seed=0)[0]] if chances is None else np.flatnonzero(chances)
    if chances is not None and np.ptp(np.asarray(chances)[starts]) > 1e-12:
        raise InputError("This environment's starts are not equally likely, which is not supported.")
    cells = np.asarray(getattr(world, "desc", ()), "S1").ravel()
    is_lake = len(cells) == len(world.P) and set(cells.tolist()) <= {b"S", b"F", b"H", b"G"}
    return toy_text.from_table(world.P, starts, np.flatnonzero(cells == b"G").tolist() if is_lake else None)


def check_time_limit(environment: Any, problem: Problem) -> None:
    """The exact answer knows no time limit. Refuse one that rules the best route out, and warn of one that bites."""
    limits = [vars(wrapper).get("_max_episode_steps") for wrapper in _wrappers(environment)]
    if not (limit := min(filter(None, limits), default=0)):
        return

    model, best_moves = problem.model, Solution(problem).chosen
    arrived = (model.goal if model.has_goals else model.terminal).astype(float)
    in_time = ever = arrived
    for steps in range(1, LONGEST_WAIT):
        earlier, ever = ever, np.maximum(arrived, model.top(model.expectation(ever[model.next_state]) * best_moves))
        in_time = ever if steps <= limit else in_time
        if np.allclose(earlier, ever, rtol=1e-6, atol=0):
            break
    in_time, ever = in_time[model.starts], ever[model.starts]
    stated = f"The environment's time limit of {words.count(limit, 'step')}"
    if ever[in_time == 0].any():
        raise InputError(f"{stated} is too short for the best route. Raise max_episode_steps, or pass env.unwrapped.")
    if (limited := f"{in_time.mean():.0%}") != (unlimited := f"{ever.mean():.0%}"):
        warnings.warn(
            f"{stated} lowers the best policy's chance of arriving from {unlimited} to {limited}. "
            "These results are for the task without it, env.unwrapped.",
            stacklevel=5,
        )
