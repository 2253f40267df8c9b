"""Running a comparison for one visitor, within a budget."""

import contextlib
import threading
import time
from collections.abc import Callable

from qlearning import compiling
from qlearning.experiment.comparison import Comparison
from qlearning.experiment.comparison_setup import ComparisonSetup
from qlearning.experiment.spec import Experiment
from qlearning.problems import InputError
from qlearning.ui import training

MOST_RUNS = 5000
QUICK_SECONDS = 1.5


class _Pause(Exception):
    pass


class Comparing:
    def __init__(self, experiment: Experiment, setup: ComparisonSetup) -> None:
        self.comparison = Comparison(experiment, setup)
        contenders = self.comparison.contenders
        if (runs := len(contenders) * setup.runs) > MOST_RUNS:
            raise InputError(f"That makes {runs:,} runs. The dashboard takes {MOST_RUNS:,}; Python takes more.")
        if max(each.experiment.settings.episodes or 0 for each in contenders) > training.BUDGET_EPISODES:
            raise InputError(f"The dashboard runs up to {training.BUDGET_EPISODES:,} episodes; Python runs more.")
        self.wanted, self.seconds = False, 0.0
        self._lock = threading.Lock()

    @property
    def spent(self) -> bool:
        return self.comparison.progress < 1 and self.seconds >= training.BUDGET_SECONDS

    def run(self, report: Callable[[Comparison], object], seconds: float = training.BUDGET_SECONDS) -> None:
        """`report` is where Streamlit interrupts, if the visitor does anything else."""
        with self._lock, contextlib.suppress(_Pause):
            last, before = time.perf_counter(), self.seconds

            def watch(comparison: Comparison) -> None:
                nonlocal last
                now = time.perf_counter()
                if not compiling.is_compiling():  # that wait is not the visitor's work
                    self.seconds += min(now - last, 0.2)
                last = now
                if self.spent or self.seconds - before > seconds:
                    raise _Pause
                report(comparison)

            self.comparison.run(watch=watch)
        self.wanted = False
