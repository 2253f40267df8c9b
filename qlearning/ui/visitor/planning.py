"""Planning for one visitor."""

from collections.abc import Callable
from typing import Any, NamedTuple

from qlearning.experiment.planner import Planner
from qlearning.experiment.solution import Plan
from qlearning.figures import plans
from qlearning.figures.drawings import Scene
from qlearning.files.policies import GivenPolicy
from qlearning.problems import Problem, words
from qlearning.ui.visitor import jobs, memory

BYTES_A_MOVE = 300  # at the peak, which is solving for a random policy's values


class Shown(NamedTuple):
    plan: Plan
    scene: Scene
    curve: Any


class Planning(jobs.Job):
    """`key` stands for all that it was made from."""

    def __init__(self, key: Any, problem: Problem, method: str, in_place: bool, given: GivenPolicy | None) -> None:
        super().__init__(jobs.UNASKED_SECONDS * jobs.is_small(problem))
        memory.hold(self, BYTES_A_MOVE * problem.size)
        self.key, self.given = key, given
        self._begin = lambda: Planner(problem, method, given.chances if given else None, in_place, film=True)
        self.planner: Planner | None = None
        self._shown: dict[tuple[int, str, bool], Shown] = {}

    @property
    def progress(self) -> float:
        return self.planner.progress if self.planner else 0.0

    @property
    def done_so_far(self) -> str:
        return words.count(self.planner.now.sweeps if self.planner else 0, "sweep")

    def work(self, watch: Callable[[object], None]) -> None:
        self.planner = self.planner or self._begin()
        self.planner.finish(watch)

    def shown(self, greedy_arrows: bool) -> Shown:
        """How it stands, worked out once."""
        with self.lock:
            planner = self.planner
            assert planner
            if (key := (planner.now.sweeps, planner.now.step.kind, greedy_arrows)) not in self._shown:
                plan = Plan(planner, self.given.remarks if self.given else ())
                marks = sorted({state for finding in plan.findings for state in finding.states})
                many = 2 * len(marks) > (~plan.model.terminal).sum()  # marking most of them would say nothing
                scene = plans.board(planner, [] if many else marks, greedy_arrows)
                self._shown = {key: Shown(plan, scene, plans.changes(planner))}
            return self._shown[key]
