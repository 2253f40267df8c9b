"""Training in chunks, with the learner's snapshots scored along the way.

Snapshots are due, and a run may end, only at episodes fixed beforehand. So the result does not
depend on how the work was cut up, or on how fast the machine is.
"""

import copy
import time
from collections.abc import Callable
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from qlearning import compiling
from qlearning.experiment.spec import Experiment
from qlearning.judging.judge import Judge
from qlearning.learning.automatic import episode_budget, resolve, step_budget, step_cost
from qlearning.learning.learner import Learner, Snapshots
from qlearning.problems.model import Flags, Floats, Indices

SNAPSHOT_ENTRIES = 500_000  # held at once
FRAME_ENTRIES = 400_000  # states kept for the timeline, over all frames
FEWEST_FRAMES = 12
CHEAP_STEPS = 3_000_000
CHUNK_SECONDS = 0.05


class Checkpoints(NamedTuple):
    """An entry for each snapshot that was scored."""

    episodes: NDArray[np.int64]
    steps: NDArray[np.int64]
    updates: NDArray[np.int64]
    worth: Floats
    optimal: Flags
    learned: Flags
    error: Floats

    def since(self, flags: Flags) -> int | None:
        """The first checkpoint from which a flag stayed true."""
        if not flags[-1]:
            return None
        return 0 if flags.all() else len(flags) - int(flags[::-1].argmin())


class Frame(NamedTuple):
    """A moment of training, for the timeline."""

    episode: int
    policy: Indices
    values: Floats


class Trainer:
    """Not safe to advance from two threads at once. A `judge` can be shared between runs.

    Without `film`, it keeps only what the verdict needs: no frames, and no curve of the distance from Q*.
    """

    def __init__(self, experiment: Experiment, judge: Judge | None = None, film: bool = True) -> None:
        problem = experiment.problem
        self.experiment, self.model = experiment, problem.model
        self.judge = judge or Judge(self.model, problem.discount)
        self.settings = resolve(experiment.settings, self.model, problem.discount)
        self.step_cost, self._film = step_cost(self.settings, self.model), film
        self._last_step = 2**62 if self.settings.episodes else step_budget(self.settings, self.model)
        hopeless = self.judge.obstacle is not None
        if hopeless and not self.settings.episodes:
            self._last_step = min(self._last_step, CHEAP_STEPS)
        self._stages = _stages(
            self.settings.episodes or (100 if hopeless else episode_budget(self.model)),
            0.2 if self.model.stochastic and self.model.states > 400 else 0.04,
            min(max(1, SNAPSHOT_ENTRIES // max(self.model.moves, 1)), 1000),
            may_stop=not self.settings.episodes,
        )
        self._begin(Learner(self.model, self.settings))

    def _begin(self, learner: Learner) -> None:
        self.learner, self.seconds = learner, 0.0
        self.finished = not len(learner.world.starts)  # the start is an ending
        self.frames: list[Frame] = []
        self._scored: list[Checkpoints] = []
        self._stage, self._chunk, self._frame_gap, self._filmed = 0, 1 + 1000 // self.step_cost, 1, 0

    def with_seed(self, seed: int) -> "Trainer":
        """A fresh run that shares all that does not depend on the seed."""
        run = copy.copy(self)
        run.settings = self.settings._replace(seed=seed)
        run._begin(Learner(self.model, run.settings, self.learner.world))
        return run

    @property
    def progress(self) -> float:
        """From 0 to 1. An open-ended run cannot know, and creeps toward 1 as its work grows."""
        if self.finished:
            return 1.0
        if self.settings.episodes:
            return self.learner.episodes / self.settings.episodes
        sweeps = 3 if self.settings.algorithm == "prioritized-sweeping" else 5 + self.model.depth / 6
        usual = self.model.moves * sweeps * (50 if self.model.stochastic else 1)
        return self.learner.steps / (self.learner.steps + usual)

    @property
    def updates(self) -> int:
        return self.learner.updates

    def advance(self, steps: int) -> None:
        """Take up to this many more steps."""
        began, learner = time.perf_counter() - compiling.seconds_waited(), self.learner
        last_step = min(learner.steps + steps, self._last_step)
        while not self.finished and learner.steps < last_step:
            stage = self._stages[self._stage]
            snapshots = learner.run(stage[stage > learner.episodes], last_step)
            if len(snapshots.q):
                self._scored.append(self._score(snapshots, self._film))
            if learner.episodes == stage[-1]:
                self._stage += 1
                self.finished = self._stage == len(self._stages) or self._settled()
        self.finished |= learner.steps >= self._last_step
        self.seconds += time.perf_counter() - compiling.seconds_waited() - began

    def advance_briefly(self) -> None:
        """Take about a twentieth of a second's worth of steps."""
        before = self.seconds
        self.advance(self._chunk)
        pace = CHUNK_SECONDS / max(self.seconds - before, 1e-6)
        self._chunk = max(1, int(self._chunk * min(pace, 30)))

    def finish(self, watch: Callable[["Trainer"], object] | None = None) -> "Trainer":
        """Train to the end, in chunks short enough for Ctrl-C and a progress bar."""
        while not self.finished:
            self.advance_briefly()
            if watch:
                watch(self)
        return self

    def checkpoints(self) -> Checkpoints:
        """Every score so far, ending with that of the table as it is now."""
        scored = self._scored
        if not scored or scored[-1].steps[-1] != self.learner.steps:
            scored = [*scored, self._score(self.learner.snapshot(), film=False)]
        return scored[0] if len(scored) == 1 else Checkpoints(*map(np.concatenate, zip(*scored, strict=True)))

    def _score(self, snapshots: Snapshots, film: bool) -> Checkpoints:
        scores, policies, values = self.judge.score(snapshots.q, film, self._film or not self.settings.episodes)
        for row in range(len(policies) if film else 0):
            if self._filmed % self._frame_gap == 0:
                self.frames.append(Frame(int(snapshots.episodes[row]), policies[row].copy(), values[row].copy()))
            self._filmed += 1
            if len(self.frames) > max(FEWEST_FRAMES, FRAME_ENTRIES // self.model.states):
                self.frames, self._frame_gap = self.frames[::2], 2 * self._frame_gap
        return Checkpoints(snapshots.episodes, snapshots.steps, snapshots.updates, *scores)

    def _settled(self) -> bool:
        """Whether an open-ended run has been right for long enough that its curves show a plateau."""
        if self.settings.episodes or not self._scored[-1].learned[-1]:
            return False
        points = self.checkpoints()
        self._scored = [points]
        since, steps = points.since(points.learned), points.steps[-1]
        if steps > CHEAP_STEPS:
            return bool(steps >= 1.2 * points.steps[since])
        if points.episodes[-1] < max(50, 2 * points.episodes[since]):
            return False
        # While it is cheap, scouting goes on until the values off the route are right as well.
        closeness = 0.02 if self.model.stochastic else 1e-10
        polished = points.error[-1] <= closeness * self.judge.q_scale or steps > CHEAP_STEPS // 3
        return bool(polished or not self.settings.scouting)


@lru_cache(64)
def _stages(episodes: int, growth: float, longest: int, may_stop: bool) -> tuple[NDArray[np.int64], ...]:
    """The episodes after which a snapshot is due, in groups that are run and scored together."""
    stages: list[list[int]] = [[]]
    episode = 0
    while episode < episodes:
        stage = stages[-1]
        if len(stage) == longest or (may_stop and stage and episode >= max(50, 1.3 * stage[0])):
            stages.append([])
        episode = min(episode + max(1, int(episode * growth)), episodes)
        stages[-1].append(episode)
    return tuple(np.array(stage, np.int64) for stage in stages)


def is_compiled(algorithm: str) -> bool:
    """Whether training with this learner can start without waiting for the compiler."""
    from qlearning.learning.kernel import LOOPS
    from qlearning.planning import kernel

    return all(each.ready for each in (LOOPS[algorithm], kernel.read, kernel.evaluate, kernel.improve))
