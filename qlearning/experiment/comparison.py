"""Many experiments, many seeds."""

import threading
import warnings
from collections import Counter
from collections.abc import Callable, Iterator
from concurrent.futures import Executor, Future, ThreadPoolExecutor, wait
from functools import cached_property
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from qlearning.experiment.comparison_setup import ComparisonSetup, Contender
from qlearning.experiment.run import Run
from qlearning.experiment.spec import Experiment
from qlearning.experiment.stretches import POINTS, Stretches
from qlearning.judging.judge import Judge
from qlearning.machine import usable_cores
from qlearning.planning.policies import Route
from qlearning.problems.model import Floats

if TYPE_CHECKING:
    import pandas as pd

UPDATES_BETWEEN_CHECKS = 4_000_000


class Trial(NamedTuple):
    """What is kept of one seed's run."""

    seed: int
    verdict: str
    value: float | None
    episodes: int
    updates: int
    seconds: float
    optimal_from: tuple[int, int] | None  # episodes and updates
    late_return: float  # the mean over the last fifth of the episodes
    total_reward: float
    route: Route
    returns: tuple[Floats, Floats, Floats]  # episodes, and the mean return and steps around each
    worth: tuple[Floats, Floats]  # episodes, and the greedy policy's exact worth after each


class Band(NamedTuple):
    """A mean over seeds, and half the width of its 95% confidence interval."""

    episodes: Floats
    mean: Floats
    margin: Floats


def run_seeds(
    experiment: Experiment, seeds: range, judge: Judge | None = None, stop: threading.Event | None = None
) -> list[Trial]:
    """One task for an executor."""
    problem = experiment.problem
    judge = judge or Judge(problem.model, problem.discount)
    first, trials = Run(experiment, judge, film=False), []
    for seed in seeds:
        run = first.with_seed(seed)
        while not run.finished and not (stop and stop.is_set()):
            run.advance(1 + UPDATES_BETWEEN_CHECKS // run.step_cost)
        if not run.finished:
            break
        trials.append(_trial(run))
    return trials


def _trial(run: Run) -> Trial:
    learner, judge, points = run.learner, run.judge, run.checkpoints()
    since = points.since(points.optimal)
    policies, tops, _ = judge.policies.read(learner.q[None], judge.gamma)
    late = learner.returns[4 * learner.episodes // 5 :]
    return Trial(
        seed=run.settings.seed,
        verdict=judge.verdict(points.optimal[-1]),
        value=judge.shown(points.worth[-1]),
        episodes=learner.episodes,
        updates=learner.updates,
        seconds=run.seconds,
        optimal_from=None if since is None else (int(points.episodes[since]), int(points.updates[since])),
        late_return=run.model.shown(late.sum() / len(late)) if len(late) else np.nan,
        total_reward=run.model.shown(float(learner.returns.sum())),
        route=judge.policies.route(policies[0], tops[0]),
        returns=_thinned(learner.returns, learner.lengths),
        worth=(points.episodes.astype(float), points.worth),
    )


def _thinned(returns: Floats, lengths: Any) -> tuple[Floats, Floats, Floats]:
    if len(returns) <= POINTS:
        return np.arange(1.0, len(returns) + 1), returns.copy(), lengths.astype(float)
    stretches = Stretches(len(returns))
    return stretches.middles, stretches.means(returns), stretches.means(lengths)


class Comparison:
    """Seeds count up from the experiment's own, so the numbers do not depend on who runs which."""

    def __init__(self, base: Experiment, setup: ComparisonSetup) -> None:
        self.base, self.setup, self.contenders = base, setup, setup.contenders(base)
        self._done: dict[tuple[int, int], Trial] = {}
        self._judges: dict[float, Judge] = {}

    @property
    def progress(self) -> float:
        return len(self._done) / (len(self.contenders) * self.setup.runs)

    @property
    def updates(self) -> int:
        return sum(trial.updates for trial in self._done.values())

    def judge(self, contender: Contender) -> Judge:
        problem = contender.experiment.problem
        if problem.discount not in self._judges:
            self._judges[problem.discount] = Judge(problem.model, problem.discount)
        return self._judges[problem.discount]

    def run(self, executor: Executor | None = None, watch: Callable[["Comparison"], object] | None = None) -> None:
        """Run what is still missing. If `watch` raises, work stops and finished seeds are kept."""
        cores = usable_cores()
        pool, stop = executor or ThreadPoolExecutor(cores), threading.Event()
        pending: dict[Future[list[Trial]], int] = {}
        try:
            for number, seeds in self._tasks(8 * cores):
                contender = self.contenders[number]
                # Threads share the exact solution. Workers elsewhere make their own.
                shared = (self.judge(contender), stop) if isinstance(pool, ThreadPoolExecutor) else ()
                pending[pool.submit(run_seeds, contender.experiment, seeds, *shared)] = number
            while pending:
                for future in wait(pending, 0.1).done:
                    number = pending.pop(future)
                    self._done.update({(number, trial.seed): trial for trial in future.result()})
                if watch:
                    watch(self)
        finally:
            stop.set()
            for future in pending:
                future.cancel()
            if executor is None:
                pool.shutdown()
            self.__dict__.pop("trials", None)

    def _tasks(self, about: int) -> Iterator[tuple[int, range]]:
        first, runs = self.base.settings.seed or 0, self.setup.runs
        size = min(max(runs * len(self.contenders) // about, 1), 50)
        for start, number in ((s, n) for s in range(first, first + runs, size) for n in range(len(self.contenders))):
            seeds = range(start, min(start + size, first + runs))
            if (number, seeds[-1]) not in self._done:
                yield number, seeds

    @cached_property
    def trials(self) -> list[list[Trial]]:
        """Each contender's finished runs, by seed."""
        found: list[list[Trial]] = [[] for _ in self.contenders]
        for (number, _), trial in sorted(self._done.items()):
            found[number].append(trial)
        return found

    @property
    def runs(self) -> "pd.DataFrame":
        """A row for each run."""
        import pandas as pd

        return pd.DataFrame(
            {
                **contender.changes,
                **{name: getattr(trial, name) for name in ("seed", "verdict", "value", "late_return")},
                "episodes_to_optimal": trial.optimal_from and trial.optimal_from[0],
                "updates_to_optimal": trial.optimal_from and trial.optimal_from[1],
                **{name: getattr(trial, name) for name in ("episodes", "updates", "seconds")},
            }
            for contender, trials in zip(self.contenders, self.trials, strict=True)
            for trial in trials
        )

    def rows(self) -> list[dict[str, Any]]:
        """A summary for each contender. Medians "to optimal" are over the seeds that got there."""
        rows = []
        for contender, trials in zip(self.contenders, self.trials, strict=True):
            arrivals = [trial.optimal_from for trial in trials if trial.optimal_from]
            episodes, updates = np.median(arrivals, axis=0).tolist() if arrivals else (None, None)
            late = [trial.late_return for trial in trials if trial.episodes]
            judge = self.judge(contender)
            rows.append(
                {
                    "label": contender.label,
                    **contender.changes,
                    "runs": len(trials),
                    "optimal": len(arrivals) / len(trials) if trials else None,
                    "episodes_to_optimal": episodes,
                    "updates_to_optimal": updates,
                    "late_return": float(np.mean(late)) if late else None,
                    "total_reward": float(np.mean([trial.total_reward for trial in trials])) if trials else None,
                    "best": judge.shown(judge.truth.best),
                    "seconds": sum(trial.seconds for trial in trials),
                }
            )
        return rows

    @property
    def summary(self) -> "pd.DataFrame":
        import pandas as pd

        return pd.DataFrame(self.rows()).set_index("label")

    def band(self, number: int, what: str) -> Band:
        """One contender's "return", "steps" or greedy "worth" by episode, in the person's units.

        A run that ended early keeps its last worth. Where a policy has no finite worth it is left out,
        and the mean is shown only if most seeds have one.
        """
        trials = [trial for trial in self.trials[number] if trial.episodes]
        if not trials:
            return Band(*np.zeros((3, 0)))
        curves = [t.worth if what == "worth" else (t.returns[0], t.returns[1 + (what == "steps")]) for t in trials]
        episodes = max((x for x, _ in curves), key=lambda x: x[-1])
        table = np.array([y[np.minimum(np.searchsorted(x, episodes), len(x) - 1)] for x, y in curves])
        if what != "worth":
            table[episodes > np.array([[trial.episodes] for trial in trials])] = np.nan
        table[~np.isfinite(table)] = np.nan
        counts = np.isfinite(table).sum(axis=0)
        with warnings.catch_warnings(action="ignore", category=RuntimeWarning):
            mean = np.where(2 * counts > len(trials), np.nanmean(table, axis=0), np.nan)
            margin = np.nan_to_num(1.96 * np.nanstd(table, axis=0, ddof=1) / np.sqrt(counts))
        return Band(episodes, mean if what == "steps" else self.base.problem.model.shown(mean), margin)

    def typical_route(self, number: int) -> Route | None:
        """The commonest final route among those of the commonest length."""
        trials = self.trials[number]
        if not trials:
            return None
        usual = Counter(len(trial.route.states) * trial.route.reaches_goal for trial in trials).most_common(1)[0][0]
        routes = [t.route for t in trials if len(t.route.states) * t.route.reaches_goal == usual]
        states = Counter(tuple(route.states) for route in routes).most_common(1)[0][0]
        return next(route for route in routes if tuple(route.states) == states)

    def __repr__(self) -> str:
        return repr(self.summary)

    def _repr_html_(self) -> str:
        return self.summary.to_html()
