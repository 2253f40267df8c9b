"""Running a comparison for one visitor."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor

from qlearning.experiment.comparison import Comparison
from qlearning.experiment.comparison_setup import ComparisonSetup
from qlearning.experiment.spec import Experiment
from qlearning.problems import InputError, words
from qlearning.ui.visitor import jobs, memory

MOST_RUNS = 5000
BYTES_A_RUN, BYTES_AN_EPISODE = 2000, 150  # kept of each run, and held while one is measured


class Comparing(jobs.Job):
    def __init__(self, experiment: Experiment, setup: ComparisonSetup) -> None:
        super().__init__(jobs.UNASKED_SECONDS * jobs.is_small(experiment.problem))
        self.comparison = Comparison(experiment, setup)
        contenders = self.comparison.contenders
        if (runs := len(contenders) * setup.runs) > MOST_RUNS:
            raise InputError(f"That makes {runs:,} runs. The dashboard takes {MOST_RUNS:,}; Python takes more.")
        episodes = max(each.experiment.settings.episodes or 0 for each in contenders)
        if episodes > jobs.BUDGET_EPISODES:
            raise InputError(f"The dashboard runs up to {jobs.BUDGET_EPISODES:,} episodes; Python runs more.")
        working = memory.size_trained(experiment.problem) + episodes * BYTES_AN_EPISODE
        memory.hold(self, runs * BYTES_A_RUN + working * jobs.LONG_WORK_CORES)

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
        with ThreadPoolExecutor(jobs.LONG_WORK_CORES) as pool:
            self.comparison.run(pool, watch)
