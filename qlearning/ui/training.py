"""Training for one visitor: at once where that is quick, otherwise on request and within a budget."""

import threading
import time
import weakref
from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext
from dataclasses import replace
from typing import TYPE_CHECKING, Any, TypeVar

from qlearning.experiment.spec import Experiment
from qlearning.machine import usable_cores
from qlearning.problems import Problem

if TYPE_CHECKING:
    from qlearning.experiment.result import Result
    from qlearning.experiment.trainer import Trainer

Derived = TypeVar("Derived")

QUICK_SECONDS = 0.6
QUICK_MOVES = 100_000
QUICK_SLIPPERY_MOVES = 12_000
INTERPRETED_MOVES = 400
BUDGET_UPDATES = 5_000_000_000
BUDGET_EPISODES = 2_000_000
BUDGET_SECONDS = 600
HELD_MOVES = 2_000_000  # in the large runs of all visitors together

# Long work leaves a core free for everyone else's edits.
LONG_WORK_CORES = max(usable_cores() - 1, 1)
_long_work = threading.Semaphore(LONG_WORK_CORES)
_large: list["weakref.ref[Training]"] = []
_large_lock = threading.Lock()


def is_small(problem: Problem) -> bool:
    return problem.size <= (QUICK_SLIPPERY_MOVES if problem.stochastic else QUICK_MOVES)


class Training:
    """A rerun may start while the last one is still in a chunk, so the run is touched only under a lock."""

    def __init__(self, experiment: Experiment) -> None:
        self.experiment = experiment
        self.wanted = False  # Train or Continue was pressed, and Stop was not
        self._lock = threading.RLock()
        self._run: Trainer | None = None
        self._derived: dict[str, Any] = {}

    @property
    def finished(self) -> bool:
        return self._run is not None and self._run.finished

    @property
    def took_long(self) -> bool:
        run = self._run
        return run is not None and (run.seconds > QUICK_SECONDS or not is_small(self.experiment.problem))

    @property
    def spent(self) -> bool:
        run = self._run
        if run is None or run.finished:
            return False
        return run.updates >= BUDGET_UPDATES or run.learner.episodes >= BUDGET_EPISODES or run.seconds >= BUDGET_SECONDS

    def quickly(self, waiting: Callable[[], AbstractContextManager[Any]]) -> None:
        """Train a small problem for a moment. A tiny one need not even wait for the compiler."""
        from qlearning import compiling
        from qlearning.experiment.trainer import is_compiled

        with self._lock:
            problem = self.experiment.problem
            if self._run is not None or not is_small(problem):
                return
            if problem.size <= INTERPRETED_MOVES and not problem.stochastic:
                with compiling.without_waiting():
                    self._advance_for(QUICK_SECONDS / 2)
                    if self.finished and (result := self.result()) and result.verdict == "optimal":
                        _ = result.findings, result.route
                        return
            with nullcontext() if is_compiled(self.experiment.settings.algorithm) else waiting():
                self._advance_for(QUICK_SECONDS)

    def _advance_for(self, seconds: float) -> "Trainer":
        from qlearning.experiment.trainer import Trainer

        if self._run is None:
            # A large model belongs to this run alone, so that dropping the run frees it.
            problem = self.experiment.problem
            self._run = Trainer(replace(self.experiment, problem=problem if is_small(problem) else problem.but()))
        run, deadline = self._run, None
        while not (run.finished or self.spent) and (deadline is None or time.perf_counter() < deadline):
            self._derived = {}
            run.advance_briefly()
            deadline = deadline or time.perf_counter() + seconds  # the first chunk may have had to compile
        return run

    def go_on(self, report: Callable[["Trainer"], object]) -> None:
        """Train until done. `report` is where Streamlit interrupts, if the visitor does anything else."""
        self._make_room()
        while self.wanted and not (self.finished or self.spent):
            with _long_work, self._lock:
                run = self._advance_for(0.05)
            report(run)
        self.wanted = False

    def _make_room(self) -> None:
        """Drop the oldest large results, which can be trained again, before memory runs out."""
        with _large_lock:
            held = [training for ref in _large if (training := ref()) and training is not self]
            held += [] if is_small(self.experiment.problem) else [self]
            for training in list(held):
                if sum(each.experiment.problem.size for each in held) > HELD_MOVES and not training.wanted:
                    with training._lock:
                        training._run, training._derived = None, {}
                    held.remove(training)
            _large[:] = map(weakref.ref, held)

    def result(self) -> "Result | None":
        """The result so far, unless there is none or it is about to change."""
        with self._lock:
            if self._run is None or self.wanted:
                return None
            from qlearning.experiment.result import Result

            run = self._run
            return self.derived("result", lambda: Result(run))

    def derived(self, name: str, make: Callable[[], Derived]) -> Derived:
        """Something made from the result, kept until training goes on."""
        with self._lock:
            if name not in self._derived:
                self._derived[name] = make()
            return self._derived[name]
