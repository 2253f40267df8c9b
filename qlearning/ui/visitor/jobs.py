"""Work that is tried for a moment unasked, and after that goes on only on request and within a budget."""

import contextlib
import threading
import time
from abc import ABC, abstractmethod
from collections.abc import Callable

from qlearning.machine import usable_cores
from qlearning.problems import Problem
lazy from qlearning import compiling

SMALL_MOVES, SMALL_SLIPPERY_MOVES = 100_000, 12_000
UNASKED_SECONDS = 1.5
BUDGET_SECONDS, BUDGET_EPISODES = 600, 2_000_000
LONG_WORK_CORES = max(usable_cores() - 1, 1)  # one is left free for everyone else's edits


def is_small(problem: Problem) -> bool:
    return problem.size <= (SMALL_SLIPPERY_MOVES if problem.stochastic else SMALL_MOVES)


class _Pause(Exception):
    pass


class Job(ABC):
    """A rerun may begin while the last one still works, so what is worked on is touched only under `lock`."""

    def __init__(self, unasked_seconds: float) -> None:
        self.seconds = 0.0
        self.allowed = unasked_seconds  # it runs until it has taken this long
        self.lock = threading.RLock()

    @property
    @abstractmethod
    def progress(self) -> float:
        """From 0 to 1."""

    @property
    @abstractmethod
    def done_so_far(self) -> str: ...

    @abstractmethod
    def work(self, watch: Callable[[object], None]) -> None:
        """Carry on to the end, calling `watch` often. If that raises, keep what is done."""

    @property
    def finished(self) -> bool:
        return self.progress >= 1

    @property
    def spent(self) -> bool:
        return self.seconds >= BUDGET_SECONDS

    @property
    def wanted(self) -> bool:
        return not (self.finished or self.spent) and self.seconds < self.allowed

    @property
    def requested(self) -> bool:
        return self.allowed == BUDGET_SECONDS

    def start(self) -> None:
        self.allowed = BUDGET_SECONDS

    def stop(self) -> None:
        self.allowed = 0.0

    def run(self, carry_on: Callable[[], bool] = lambda: True) -> None:
        """Its time counts from its first sign of life, and without any wait for the compiler."""
        last: float | None = None

        def watch(_: object) -> None:
            nonlocal last
            now = time.perf_counter() - compiling.seconds_waited()
            if last is not None and not compiling.is_compiling():
                self.seconds += max(now - last, 0)
            last = now
            if not self.finished and not (self.wanted and carry_on()):
                raise _Pause

        with self.lock, contextlib.suppress(_Pause):
            if self.wanted:
                self.work(watch)

    def run_silently(self, seconds: float) -> None:
        """Unasked work that is done this soon needs no word."""
        until = self.seconds + seconds
        if not self.requested:
            self.run(lambda: self.seconds < until)
