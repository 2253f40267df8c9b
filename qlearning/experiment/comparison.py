"""Many experiments, many seeds."""

import threading
from collections import Counter
from collections.abc import Callable, Iterator
from concurrent.futures import Executor, Future, ThreadPoolExecutor, wait
from functools import cached_property
from html import escape
from typing import Any, NamedTuple

import numpy as np
lazy import pandas as pd
lazy import plotly.graph_objects as go

from qlearning.experiment import differences
from qlearning.experiment.comparison_setup import SWEEPABLE, ComparisonSetup, Contender
from qlearning.experiment.spec import Experiment
from qlearning.experiment.trials import Batch, Trial, added, episode_edges, run_seeds, step_edges
from qlearning.judging import findings
from qlearning.judging.answer import Solution
from qlearning.judging.finding import Finding
from qlearning.judging.judge import Judge
from qlearning.learning.algorithms import ALGORITHMS
from qlearning.learning.settings import NOTES, Resolved
from qlearning.machine import usable_cores
from qlearning.problems import words
from qlearning.problems.errors import quoted
from qlearning.problems.model import Floats
lazy from qlearning.publishing import notebook
lazy from qlearning.publishing.results import comparison_page

MOST_SEEDS_A_TASK = 100
PHRASES = {"gamma": "γ {}", "episodes": "{} episodes", "steps": "{} steps"}  # beside those that settings declare


class Band(NamedTuple):
    """A mean over seeds, and half the width of its 95% confidence interval."""

    at: Floats  # episodes, or for the total reward, steps
    mean: Floats
    margin: Floats


class Comparison:
    """Seeds count up from the experiment's own, so the numbers do not depend on who runs which."""

    def __init__(self, base: Experiment, setup: ComparisonSetup) -> None:
        self.base, self.setup, self.contenders = base, setup, setup.contenders(base)
        self._done: list[dict[int, Trial]] = [{} for _ in self.contenders]  # by seed
        self._sums: list[dict[str, Floats]] = [{} for _ in self.contenders]
        self._ran: list[set[Resolved]] = [set() for _ in self.contenders]
        self.watched = setup.watched(base.problem)
        self._judges: dict[float, Judge] = {}

    @property
    def finished_runs(self) -> int:
        return sum(map(len, self._done))

    @property
    def progress(self) -> float:
        return self.finished_runs / (len(self.contenders) * self.setup.runs)

    @property
    def updates(self) -> int:
        return sum(trial.updates for done in self._done for trial in done.values())

    @property
    def watched_name(self) -> str:
        """The action whose share is measured, and its state."""
        if self.watched is None:
            return "an action"
        problem = self.base.problem
        return f"{quoted(problem.move_name(self.watched))} in {problem.name(problem.model.state_of[self.watched])}"

    @property
    def has_set_lengths(self) -> bool:
        """Otherwise each run goes on until it settles, and sums over whole runs cannot be compared."""
        return all(each.experiment.settings.episodes or each.experiment.settings.steps for each in self.contenders)

    def judge(self, contender: Contender) -> Judge:
        problem = contender.experiment.problem
        if problem.discount not in self._judges:
            self._judges[problem.discount] = Judge(problem.model, problem.discount)
        return self._judges[problem.discount]

    def run(self, executor: Executor | None = None, watch: Callable[[Comparison], object] | None = None) -> None:
        """Run what is still missing. If `watch` raises, work stops and finished seeds are kept."""
        cores = usable_cores()
        pool, stop = executor or ThreadPoolExecutor(cores), threading.Event()
        pending: dict[Future[Batch], int] = {}
        try:
            for number, seeds in self._tasks(4 * cores):
                contender = self.contenders[number]
                # Threads share the exact solution. Workers elsewhere make their own.
                shared = (self.judge(contender), stop) if isinstance(pool, ThreadPoolExecutor) else ()
                pending[pool.submit(run_seeds, contender.experiment, seeds, self.watched, *shared)] = number
            while pending:
                for future in wait(pending, 0.1).done:
                    self._take(pending.pop(future), future.result())
                if watch:
                    watch(self)
        finally:
            stop.set()
            begun = [future for future in pending if not future.cancel()]
            for future in begun if isinstance(pool, ThreadPoolExecutor) else ():
                if not future.exception():
                    self._take(pending[future], future.result())
            if executor is None:
                pool.shutdown()

    def _tasks(self, about: int) -> Iterator[tuple[int, list[int]]]:
        """Rows take turns, so that a comparison that is stopped has some seeds of each."""
        first, runs = self.base.settings.seed or 0, self.setup.runs
        missing = [[seed for seed in range(first, first + runs) if seed not in done] for done in self._done]
        most, start, size = min(max(runs * len(missing) // about, 1), MOST_SEEDS_A_TASK), 0, 1
        while start < runs:
            yield from (
                (number, seeds[start : start + size]) for number, seeds in enumerate(missing) if start < len(seeds)
            )
            start, size = start + size, min(4 * size, most)

    def _take(self, number: int, batch: Batch) -> None:
        self._done[number].update((trial.seed, trial) for trial in batch.trials)
        self._ran[number] |= batch.ran
        known = self._sums[number]
        known.update({name: added(known[name], sums) if name in known else sums for name, sums in batch.sums.items()})

    @property
    def trials(self) -> list[list[Trial]]:
        """Each contender's finished runs, by seed."""
        return [[done[seed] for seed in sorted(done)] for done in self._done]

    @property
    def runs(self) -> pd.DataFrame:
        """A row for each run."""
        return pd.DataFrame(
            {
                **contender.changes,
                **{name: getattr(trial, name) for name in ("seed", "verdict", "value")},
                "late_return": trial.late["return"],
                "total_reward": trial.total_reward,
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
            late = [trial.late["return"] for trial in trials if trial.episodes]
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
    def summary(self) -> pd.DataFrame:
        return pd.DataFrame(self.rows()).set_index("label")

    def band(self, number: int, measure: str) -> Band:
        """One contender's curve, in the person's units. It has a mean wherever most of its seeds have a number.

        A run that has ended keeps its last value and distance, and has no further part in the other measures.
        """
        trials, experiment = self._done[number].values(), self.contenders[number].experiment
        count, total, squares = self._sums[number].get(measure, np.zeros((3, 0)))
        taking_part = self._sums[number]["steps"][0] if measure == "action" and trials else count  # visiting or not
        ends = (step_edges if measure == "total" else episode_edges)(experiment)[: len(count) + 1]
        at_ends = measure in ("total", "value", "distance")
        at = ends[1:].astype(float) if at_ends else (ends[:-1] + 1 + ends[1:]) / 2
        with np.errstate(invalid="ignore", divide="ignore"):
            mean = np.where(2 * taking_part > len(trials), total / count, np.nan)
            margin = np.nan_to_num(1.96 * np.sqrt((squares / count - mean**2) / (count - 1)), posinf=0)
        reached = np.isfinite(mean)
        if measure != "total":
            reached &= ends[:-1] < max((trial.episodes for trial in trials), default=0)
        length = len(reached) - reached[::-1].argmax() if reached.any() else 0
        return Band(at[:length], mean[:length], margin[:length])

    @property
    def what_ran(self) -> str:
        """The recipe, and the settings that the rows' labels do not give."""
        parts = []
        for name in ("gamma", *NOTES):
            notes = NOTES.get(name, {})
            used: dict[Any, list[str]] = {}  # each value, and who had it
            for contender, ran in zip(self.contenders, self._ran, strict=True):
                for settings in ran if contender.experiment.settings.matters(name) else ():
                    used.setdefault(getattr(settings, name), []).append(ALGORITHMS[settings.algorithm].title)
            off = {None, notes.get("usual")} if notes.get("extra") else {None}
            phrase = PHRASES.get(name) or notes.get("phrase")
            if phrase and name not in {*self.setup.sweep, "seed"} and (values := sorted(used.keys() - off)):
                text = " or ".join(
                    (value if isinstance(value, str) else words.number(value))
                    + f" ({', '.join(dict.fromkeys(used[value]))})" * _learners_differ(used)
                    for value in values
                )
                parts.append(phrase.format(text))
        return f"{self.contenders[0].experiment.settings.recipe_in_force.title()} recipe: {', '.join(parts)}."

    @property
    def idle_settings(self) -> list[str]:
        """A sentence for each setting that was varied to no effect."""
        sentences, rows = [], [contender.experiment.settings for contender in self.contenders]
        for name in self.setup.sweep:
            idle = (settings.algorithm for settings in rows if not settings.matters(name))
            if titles := [ALGORITHMS[algorithm].title for algorithm in dict.fromkeys(idle)]:
                sentences.append(f"{SWEEPABLE[name].title} has no effect on {' or '.join(titles)} here.")
        return sentences

    @cached_property
    def findings(self) -> list[Finding]:
        """What is amiss in the problem itself, whoever learns it."""
        problems = {each.experiment.problem.discount: each for each in self.contenders}.values()
        found = [
            {finding.code: finding for finding in findings.of_problem(each.experiment.problem, self.judge(each))}
            for each in problems
        ]
        return [finding for code, finding in found[0].items() if all(code in others for others in found)]

    def _sentences(self) -> list[str]:
        obstacles = {self.judge(contender).obstacle for contender in self.contenders}
        if len(obstacles) == 1 and None not in obstacles:
            return [Solution(self.contenders[0].experiment.problem).headline]
        return list(differences.sentences(self, self.setup.measure))

    @property
    def headline(self) -> str:
        """What differs between the rows, in the set-up's measure if anything does."""
        return self._sentences()[0]

    @property
    def remarks(self) -> list[str]:
        return self._sentences()[1:] + self.idle_settings

    def typical_run(self, number: int) -> Trial | None:
        """One with the commonest final route among those of the commonest length."""
        trials = self.trials[number]
        for key in (lambda t: len(t.route.states) * t.route.reaches_goal, lambda t: t.moves.tobytes()):
            counts = Counter(map(key, trials))
            usual = max(counts, key=counts.__getitem__, default=None)
            trials = [trial for trial in trials if key(trial) == usual]
        return trials[0] if trials else None

    def __repr__(self) -> str:
        return repr(self.summary)

    def figure(self, measure: str | None = None) -> go.Figure:
        """The curves of one measure, by default the set-up's."""
        return notebook.comparison_figure(self, self.setup.but(measure=measure or self.setup.measure).measure)

    def to_html(self) -> str:
        """A web page of this comparison that needs no server."""
        return comparison_page(self)

    def _repr_html_(self) -> str:
        parts = notebook.chart(self.figure()), self.summary.to_html(), f"<p>{escape(self.what_ran)}</p>"
        return f"<p><b>{escape(self.headline)}</b></p>{''.join(parts)}"


def _learners_differ(used: dict[Any, list[str]]) -> bool:
    return len({frozenset(titles) for titles in used.values()}) > 1
