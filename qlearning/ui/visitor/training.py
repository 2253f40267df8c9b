"""Training for one visitor: at once where that is quick, otherwise on request and within a budget."""

import threading
import time
from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext
from dataclasses import replace
from typing import Any

from qlearning.experiment.spec import Experiment
from qlearning.machine import usable_cores
from qlearning.problems import InputError, Problem
from qlearning.ui.visitor import memory
lazy from qlearning import compiling
lazy from qlearning.experiment.result import Result
lazy from qlearning.experiment.trainer import Trainer, is_compiled

QUICK_SECONDS = 0.6
QUICK_MOVES = 100_000
QUICK_SLIPPERY_MOVES = 12_000
UNASKED_MOVES = 1_400_000  # without chance; a maze of 512×512 has a little over a million
UNASKED_SECONDS = 4
INTERPRETED_MOVES = 400
BUDGET_UPDATES = 5_000_000_000
BUDGET_EPISODES = 2_000_000
BUDGET_SECONDS = 600

# Long work leaves a core free for everyone else's edits.
LONG_WORK_CORES = max(usable_cores() - 1, 1)
_long_work = threading.Semaphore(LONG_WORK_CORES)


def is_small(problem: Problem) -> bool:
    return problem.size <= (QUICK_SLIPPERY_MOVES if problem.stochastic else QUICK_MOVES)


class Training:
    """A rerun may start while the last one is still in a chunk, so the run is touched only under a lock."""

    def __init__(self, experiment: Experiment) -> None:
        self.experiment = experiment
        self.wanted = False  # it is to go on once the page is drawn
        self.refusal = ""  # why it cannot
        self._allowed: float | None = None  # seconds, once it has been started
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

    def start(self, seconds: float = BUDGET_SECONDS) -> None:
        problem, self._allowed = self.experiment.problem, seconds
        try:
            memory.hold(self, problem.size * memory.PER_TRAINED_MOVE[problem.kind], Training._release)
        except InputError as error:
            self.refusal = str(error)
        else:
            self.wanted, self.refusal = True, ""

    def _release(self) -> bool:
        """A result can be trained again."""
        if self.wanted or not self._lock.acquire(blocking=False):
            return False
        self._run, self._derived = None, {}
        self._lock.release()
        return True

    def quickly(self, waiting: Callable[[], AbstractContextManager[Any]]) -> None:
        """Train a small problem for a moment. A tiny one need not even wait for the compiler."""

        with self._lock:
            problem = self.experiment.problem
            if self._allowed is None and not (is_small(problem) or problem.stochastic or problem.size > UNASKED_MOVES):
                self.start(UNASKED_SECONDS)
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

    def _advance_for(self, seconds: float) -> Trainer:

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

    def go_on(self, report: Callable[[Trainer], object]) -> None:
        """Train until done. `report` is where Streamlit interrupts, if the visitor does anything else."""
        while self.wanted and not (self.finished or self.spent):
            with _long_work, self._lock:
                run = self._advance_for(0.05)
            report(run)
            if run.seconds >= (self._allowed or 0):
                break
        self.wanted = False

    def result(self) -> Result | None:
        """The result so far, unless there is none or it is about to change."""
        with self._lock:
            if self._run is None or self.wanted:
                return None

            run = self._run
            return self.derived("result", lambda: Result(run))

    def derived[Derived](self, name: str, make: Callable[[], Derived]) -> Derived:
        """Something made from the result, kept until training goes on."""
        with self._lock:
            if name not in self._derived:
                self._derived[name] = make()
            return self._derived[name]
