"""What a comparison keeps of each seed's run: a few numbers, and its part in the sums behind the curves."""

import threading
from collections.abc import Sequence
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from qlearning.experiment.spec import Experiment
from qlearning.experiment.stretches import POINTS
from qlearning.experiment.trainer import Trainer
from qlearning.judging.judge import Judge
from qlearning.learning.automatic import Resolved
from qlearning.planning.policies import Route
from qlearning.problems.model import Counts, Floats

UPDATES_BETWEEN_CHECKS = 4_000_000
WIDENING = 150  # in a run of unknown length, a stretch is this many times shorter than all before it
MOST_EPISODES, MOST_STEPS = 2 * 10**7, 10**12


class Trial(NamedTuple):
    """One seed's run, in the person's own units."""

    seed: int
    verdict: str
    value: float | None
    episodes: int
    updates: int
    seconds: float
    optimal_from: tuple[int, int] | None  # episodes and updates
    total_reward: float
    distance: float  # from Q*, at the end
    late: dict[str, float]  # each measure's mean over the last fifth of the episodes
    overall: dict[str, float]  # and over all of them
    route: Route


class Batch(NamedTuple):
    trials: list[Trial]
    #: For each measure, at each point: how many seeds have a number there, their sum, and the sum of their squares.
    sums: dict[str, Floats]


@lru_cache(64)
def edges(length: int | None, most: int) -> Counts:
    """Where the stretches of a curve begin and end. They are the same for all seeds, however long each one runs."""
    if length:
        return np.linspace(0, length, min(length, POINTS) + 1).astype(np.int64)
    found = [0]
    while found[-1] < most:
        found.append(found[-1] + max(1, found[-1] // WIDENING))
    return np.array(found)


def episode_edges(settings: Resolved) -> Counts:
    return edges(settings.episodes, MOST_EPISODES)


def step_edges(settings: Resolved) -> Counts:
    return edges(None, MOST_STEPS)


def run_seeds(
    experiment: Experiment, seeds: Sequence[int], judge: Judge | None = None, stop: threading.Event | None = None
) -> Batch:
    """One task for an executor."""
    problem = experiment.problem
    first = Trainer(experiment, judge or Judge(problem.model, problem.discount), film=False)
    trials, curves = [], []
    for seed in seeds:
        run = first.with_seed(seed)
        while not run.finished and not (stop and stop.is_set()):
            run.advance(1 + UPDATES_BETWEEN_CHECKS // run.step_cost)
        if not run.finished:
            break
        trial, own_curves = _measured(run)
        trials.append(trial)
        curves.append(own_curves)
    return Batch(trials, {name: _sums([each[name] for each in curves]) for name in (curves[0] if curves else ())})


def _measured(run: Trainer) -> tuple[Trial, dict[str, Floats]]:
    learner, judge, points, shown = run.learner, run.judge, run.checkpoints(), run.model.shown
    returns, episodes = shown(learner.returns), learner.episodes
    series: dict[str, NDArray[Any]] = {"return": returns, "steps": learner.lengths}
    ends, late = episode_edges(run.settings), 4 * episodes // 5
    whole = ends[: ends.searchsorted(episodes, "right")]  # a stretch counts only if the run got through it
    curves = {name: _stretch_means(each, whole) for name, each in series.items()}
    last_check = points.episodes.searchsorted(ends[1:], "right") - 1  # a run that has ended keeps its last table
    curves |= {"value": shown(points.worth)[last_check], "distance": points.error[last_check]}
    steps, earned = learner.lengths.cumsum(dtype=np.int64), np.append(0, returns.cumsum())
    marks = step_edges(run.settings)
    curves["total"] = earned[steps.searchsorted(marks[1 : marks.searchsorted(steps[-1:].sum(), "right")], "right")]
    since = points.since(points.optimal)
    policies, tops, _ = judge.policies.read(learner.q[None], judge.gamma)
    trial = Trial(
        seed=run.settings.seed,
        verdict=judge.verdict(points.optimal[-1]),
        value=judge.shown(points.worth[-1]),
        episodes=episodes,
        updates=learner.updates,
        seconds=run.seconds,
        optimal_from=None if since is None else (int(points.episodes[since]), int(points.updates[since])),
        total_reward=float(earned[-1]),
        distance=float(points.error[-1]),
        late={name: _mean(each[late:]) for name, each in series.items()},
        overall={name: _mean(each) for name, each in series.items()},
        route=judge.policies.route(policies[0], tops[0]),
    )
    return trial, curves


def _mean(series: NDArray[Any]) -> float:
    return float(series.sum()) / len(series) if len(series) else np.nan


def _stretch_means(series: NDArray[Any], ends: Counts) -> Floats:
    if len(ends) == ends[-1] + 1:
        return series[: ends[-1]].astype(float)
    return np.add.reduceat(series[: ends[-1]], ends[:-1], dtype=float) / np.diff(ends)


def _sums(curves: list[Floats]) -> Floats:
    table = np.full((len(curves), max(map(len, curves))), np.nan)
    for row, curve in zip(table, curves, strict=True):
        row[: len(curve)] = curve
    counts = np.isfinite(table)
    table[~counts] = 0
    return np.array([counts.sum(axis=0), table.sum(axis=0), (table**2).sum(axis=0)])


def added(first: Floats, second: Floats) -> Floats:
    """Two batches' sums, which may reach differently far."""
    shorter, longer = sorted((first, second), key=lambda sums: sums.shape[1])
    return longer + np.pad(shorter, ((0, 0), (0, longer.shape[1] - shorter.shape[1])))
