"""Running a comparison for one visitor."""

from collections.abc import Callable

from qlearning.experiment.comparison import Comparison
from qlearning.experiment.comparison_setup import ComparisonSetup
from qlearning.experiment.spec import Experiment
from qlearning.problems import InputError, words
from qlearning.ui import jobs, training

MOST_RUNS = 5000


class Comparing(jobs.Job):
    def __init__(self, experiment: Experiment, setup: ComparisonSetup) -> None:
        super().__init__(training.is_small(experiment.problem))
        self.comparison = Comparison(experiment, setup)
        contenders = self.comparison.contenders
        if (runs := len(contenders) * setup.runs) > MOST_RUNS:
            raise InputError(f"That makes {runs:,} runs. The dashboard takes {MOST_RUNS:,}; Python takes more.")
        if max(each.experiment.settings.episodes or 0 for each in contenders) > training.BUDGET_EPISODES:
            raise InputError(f"The dashboard runs up to {training.BUDGET_EPISODES:,} episodes; Python runs more.")

    @property
    def progress(self) -> float:
        return self.comparison.progress

    @property
    def done_so_far(self) -> str:
        comparison = self.comparison
        return (
            f"{comparison.finished_runs:,} of {words.count(len(comparison.contenders) * comparison.setup.runs, 'run')}"
        )

    def work(self, watch: Callable[[object], None]) -> None:
        self.comparison.run(watch=watch)
