"""What a comparison keeps of each seed's run: a few numbers, and its part in the sums behind the curves."""

import threading
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from qlearning.experiment.spec import Experiment
from qlearning.experiment.stretches import POINTS
from qlearning.experiment.trainer import Trainer
from qlearning.judging.judge import Judge
from qlearning.learning.settings import Resolved
from qlearning.planning.policies import Route
from qlearning.problems.model import Counts, Floats, Indices

UPDATES_BETWEEN_CHECKS = 4_000_000
PER_EPISODE = ("return", "steps", "success", "action")
STRETCHES = 125  # of a run too long for a point to each episode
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
    changes: list[int]  # the episodes after which the world changed
    route: Route
    moves: Indices  # the greedy one in each of the route's states


class Batch(NamedTuple):
    trials: list[Trial]
    #: For each measure, at each point: how many seeds have a number there, their sum, and the sum of their squares.
    sums: dict[str, Floats]
    ran: set[Resolved]  # the settings that the recipe came to, but for the seed


@lru_cache(64)
def edges(length: int | None, most: int) -> Counts:
    """Where the stretches of a curve begin and end. They are the same for all seeds, however long each one runs."""
    if length:
        return np.linspace(0, length, (length if length <= POINTS else STRETCHES) + 1).astype(np.int64)
    found = [0]
    while found[-1] < most:
        found.append(found[-1] + max(1, found[-1] // WIDENING))
    return np.array(found)


def episode_edges(experiment: Experiment) -> Counts:
    return edges(None if experiment.earlier else experiment.settings.episodes, MOST_EPISODES)


def step_edges(experiment: Experiment) -> Counts:
    return edges(experiment.settings.steps, MOST_STEPS)


def run_seeds(
    experiment: Experiment,
    seeds: Sequence[int],
    watched: int | None,
    judge: Judge | None = None,
    stop: threading.Event | None = None,
) -> Batch:
    """One task for an executor. `watched` is the move whose share is measured."""
    first = Trainer(experiment, judge, film=False, watched=watched)
    trials, curves, ran = [], [], set()
    for seed in seeds:
        run = first.with_seed(seed)
        while not run.finished and not (stop and stop.is_set()):
            run.advance(1 + UPDATES_BETWEEN_CHECKS // run.step_cost)
        if not run.finished:
            break
        trial, own_curves = _measured(run)
        trials.append(trial)
        curves.append(own_curves)
        ran.add(run.attempt.settings)
    sums = {name: _sums([each[name] for each in curves]) for name in (curves[0] if curves else ())}
    return Batch(trials, sums, ran)


@np.errstate(invalid="ignore")  # no share is known of an action in a state that was not visited
def _measured(run: Trainer) -> tuple[Trial, dict[str, Floats]]:
    learner, judge, points, shown = run.learner, run.judge, run.checkpoints(), run.model.shown
    returns, episodes = shown(learner.returns), learner.episodes
    # Each measure of an episode is a ratio: an amount, and what it is a share of.
    amounts = np.array([returns, learner.lengths, learner.successes, learner.choices[:, 0]])
    wholes = np.ones_like(amounts)
    wholes[-1] = learner.choices[:, 1]
    ends, late = episode_edges(run.experiment), 4 * episodes // 5
    passed = ends[: ends.searchsorted(episodes, "right")]  # a stretch counts only if the run got through it
    curves = dict(zip(PER_EPISODE, _in_stretches(amounts, passed) / _in_stretches(wholes, passed), strict=True))
    last_check = points.episodes.searchsorted(ends[1:], "right") - 1  # a run that has ended keeps its last table
    curves |= {"value": shown(points.worth)[last_check], "distance": points.error[last_check]}
    steps = learner.lengths.cumsum(dtype=np.int64)
    steps = np.append(steps, steps[-1:].sum() if learner.plan.scouting else learner.steps)
    earned, marks = (
        np.concatenate([[0], returns, [shown(learner.unfinished_return)]]).cumsum(),
        step_edges(run.experiment),
    )
    curves["total"] = earned[steps.searchsorted(marks[1 : marks.searchsorted(steps[-1], "right")], "right")]
    since = points.since(points.optimal)
    policies = judge.policies.read(learner.q[None], judge.gamma).policies
    route = judge.policies.route(policies[0])
    trial = Trial(
        seed=run.seed,
        verdict=judge.verdict(points.optimal[-1]),
        value=judge.shown(points.worth[-1]),
        episodes=episodes,
        updates=learner.updates,
        seconds=run.seconds,
        optimal_from=None if since is None else (int(points.episodes[since]), int(points.updates[since])),
        total_reward=float(earned[-1]),
        distance=float(points.error[-1]),
        late=dict(zip(PER_EPISODE, (amounts[:, late:].sum(1) / wholes[:, late:].sum(1)).tolist(), strict=True)),
        overall=dict(zip(PER_EPISODE, (amounts.sum(1) / wholes.sum(1)).tolist(), strict=True)),
        changes=run.changes,
        route=route,
        moves=policies[0][route.states],
    )
    return trial, curves


def _in_stretches(series: Floats, ends: Counts) -> Floats:
    passed = series[:, : ends[-1]]
    return passed if len(ends) == ends[-1] + 1 else np.add.reduceat(passed, ends[:-1], axis=1)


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
    total = longer.copy()
    total[:, : shorter.shape[1]] += shorter
    return total
