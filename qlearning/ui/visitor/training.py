"""Training for one visitor."""

import threading
from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext
from dataclasses import replace
from typing import Any

from qlearning.experiment.spec import Experiment
from qlearning.problems import InputError, words
from qlearning.ui.visitor import jobs, memory
lazy from qlearning import compiling
lazy from qlearning.experiment.result import Result
lazy from qlearning.experiment.trainer import Trainer, is_compiled

QUICK_SECONDS = 0.6  # the page waits this long for its verdict
SURE_MOVES, SURE_SECONDS = 1_400_000, 4  # what trains unasked without chance; 512×512 has a little over a million
INTERPRETED_MOVES = 400
BUDGET_UPDATES = 5_000_000_000

_long_work = threading.Semaphore(jobs.LONG_WORK_CORES)


class Training(jobs.Job):
    def __init__(self, experiment: Experiment) -> None:
        problem = experiment.problem
        self.experiment, self._small = experiment, jobs.is_small(problem)
        sure = not problem.stochastic and problem.size <= SURE_MOVES
        super().__init__(QUICK_SECONDS if self._small else SURE_SECONDS * sure)
        self.refusal = ""  # why it cannot go on
        self._trainer: Trainer | None = None
        self._derived: dict[str, Any] = {}

    @property
    def progress(self) -> float:
        return self._trainer.progress if self._trainer else 0.0

    @property
    def done_so_far(self) -> str:
        if not (trainer := self._trainer):
            return "Solving exactly…"
        return f"{words.count(trainer.updates, 'update')}, episode {trainer.learner.episodes:,}"

    @property
    def finished(self) -> bool:
        return bool(self._trainer and self._trainer.finished)

    @property
    def spent(self) -> bool:
        updates, episodes = (each.updates, each.learner.episodes) if (each := self._trainer) else (0, 0)
        return super().spent or updates >= BUDGET_UPDATES or episodes >= jobs.BUDGET_EPISODES

    @property
    def took_long(self) -> bool:
        return self._trainer is not None and (self.seconds > QUICK_SECONDS or not self._small)

    def work(self, watch: Callable[[object], None]) -> None:
        problem = self.experiment.problem
        try:
            memory.hold(self, memory.size_trained(problem), Training._release)
        except InputError as error:
            self.refusal = str(error)
            self.stop()
            return
        self.refusal, self._derived = "", {}
        while not self.finished:
            with nullcontext() if self._small and not self.requested else _long_work:
                # A large model belongs to this run alone, so that dropping the run frees it.
                self._trainer = self._trainer or Trainer(
                    self.experiment if self._small else replace(self.experiment, problem=problem.but())
                )
                self._trainer.advance_briefly()
            watch(self)

    def _release(self) -> bool:
        """A result can be trained again."""
        if self.wanted or not self.lock.acquire(blocking=False):
            return False
        self._trainer, self._derived, self.seconds, self.allowed = None, {}, 0.0, QUICK_SECONDS * self._small
        self.lock.release()
        return True

    def quickly(self, waiting: Callable[[], AbstractContextManager[Any]]) -> None:
        """Train for a moment. A tiny problem need not even wait for the compiler."""
        problem = self.experiment.problem
        with self.lock:
            if self._trainer or not self.wanted or self.requested:
                return
            if problem.size <= INTERPRETED_MOVES and not problem.stochastic:
                with compiling.without_waiting():
                    self.run_silently(QUICK_SECONDS / 2)
                    if self.finished and (result := self.result()) and result.verdict == "optimal":
                        _ = result.findings, result.route
                        return
                self.seconds = 0.0
            with nullcontext() if is_compiled(self.experiment.settings.algorithm) else waiting():
                self.run_silently(QUICK_SECONDS)

    def result(self) -> Result | None:
        """The result so far, unless there is none or it is about to change."""
        if self.wanted:
            return None
        with self.lock:
            trainer = self._trainer
            return self.derived("result", lambda: Result(trainer)) if trainer else None

    def derived[Derived](self, name: str, make: Callable[[], Derived]) -> Derived:
        """Something made from the result, kept until training goes on."""
        with self.lock:
            if name not in self._derived:
                self._derived[name] = make()
            return self._derived[name]
