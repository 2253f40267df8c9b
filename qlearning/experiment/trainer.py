"""Following a recipe: one attempt after another, until one has learned.

A score may end an attempt, or decide which one is shown. It never changes an update.
"""

import copy
import time
from collections.abc import Callable, Iterator

import numpy as np

from qlearning import compiling
from qlearning.experiment.attempt import Attempt, Setup
from qlearning.experiment.run import Checkpoints
from qlearning.experiment.spec import Experiment
from qlearning.judging.judge import Judge
from qlearning.learning import recipes
from qlearning.learning.algorithms import ALGORITHMS
from qlearning.learning.eras import FOR_EVER, Era
from qlearning.learning.learner import Learner
from qlearning.learning.loop import LOOPS
from qlearning.learning.settings import Resolved, Settings
from qlearning.planning import kernel
from qlearning.problems.model import Counts

CHUNK_SECONDS = 0.05
PATIENT_STEPS = 300_000_000  # past the second round, an attempt that may take more is not made
PATIENCE = (1, 10, 100, 1000, 10_000)  # under chance, each round lets α fall that much later than the first


class Trainer:
    """Not safe to advance from two threads at once. A `judge` can be shared between trainers.

    Without `film` it keeps no frames. `watched` is a move whose choices the learner is to count.
    """

    def __init__(
        self, experiment: Experiment, judge: Judge | None = None, film: bool = True, watched: int | None = None
    ) -> None:
        self.experiment, self.model, self._film, self._watched = experiment, experiment.problem.model, film, watched
        self.judge = judge or Judge(self.model, experiment.problem.discount)
        self._judges = [*(Judge(problem.model, problem.discount) for problem, _ in experiment.earlier), self.judge]
        self._untried, self._setups = _setups(experiment, self._judges), list[Setup]()
        self._begin(experiment.settings.seed or 0)

    def _begin(self, seed: int) -> None:
        self.seed, self.seconds, self.finished = seed, 0.0, False
        self.plain_failed: Experiment | None = None  # under textbook-first, what was tried before the assisted run
        self._tried, self._spent_updates = 0, 0
        self._best: tuple[float, Attempt] | None = None
        self._next_attempt()
        self.step_cost = recipes.step_cost(self.attempt.settings, self.model)
        self._chunk = 1 + 1000 // self.step_cost
        self.advance(0)

    def with_seed(self, seed: int) -> Trainer:
        """A fresh one that shares all that does not depend on the seed."""
        trainer = copy.copy(self)
        trainer._begin(seed)
        return trainer

    @property
    def learner(self) -> Learner:
        return self.attempt.learner

    @property
    def settings(self) -> Resolved:
        return self.attempt.settings._replace(seed=self.seed)

    @property
    def changes(self) -> list[int]:
        """The episodes after which the world changed."""
        return self.learner.changes

    @property
    def due(self) -> Counts:
        """The episodes after which snapshots fall, counted from the latest change of the world."""
        return np.concatenate(self.attempt.setup.schedules[-1])

    @property
    def progress(self) -> float:
        """From 0 to 1. An open-ended run cannot know, and creeps toward 1 as its work grows."""
        learner, settings = self.learner, self.attempt.settings
        if self.finished:
            return 1.0
        if settings.episodes or settings.steps:
            return min(
                max(learner.episodes / (settings.episodes or np.inf), learner.steps / (settings.steps or np.inf)), 1
            )
        return learner.steps / (learner.steps + self.model.moves * (4 + self.model.depth * self.model.stochastic))

    @property
    def updates(self) -> int:
        """Of all attempts."""
        return self._spent_updates + self.learner.updates * (not self.finished)

    def checkpoints(self) -> Checkpoints:
        return self.attempt.checkpoints()

    def advance(self, steps: int) -> None:
        """Take up to this many more steps."""
        began = time.perf_counter() - compiling.seconds_waited()
        while not self.finished:
            before = self.learner.steps
            self.attempt.advance(steps)
            steps -= self.learner.steps - before
            if not self.attempt.finished:
                break
            self._conclude()
        self.seconds += time.perf_counter() - compiling.seconds_waited() - began

    def advance_briefly(self) -> None:
        """Take about a twentieth of a second's worth of steps."""
        before = self.seconds
        self.advance(self._chunk)
        pace = CHUNK_SECONDS / max(self.seconds - before, 1e-6)
        self._chunk = max(1, int(self._chunk * min(pace, 30)))

    def finish(self, watch: Callable[[Trainer], object] | None = None) -> Trainer:
        """Train to the end, in chunks short enough for Ctrl-C and a progress bar."""
        while not self.finished:
            self.advance_briefly()
            if watch:
                watch(self)
        return self

    def _next_attempt(self) -> bool:
        if self._tried == len(self._setups):
            if (setup := next(self._untried, None)) is None:
                return False
            self._setups.append(setup)
        self.attempt = Attempt(self._setups[self._tried], self.seed, self._film, self._watched)
        self._tried += 1
        return True

    def _conclude(self) -> None:
        """Stop at an attempt that has learned. If none does, the one that came closest is shown."""
        attempt, points = self.attempt, self.attempt.checkpoints()
        self._spent_updates += attempt.learner.updates
        if self.judge.obstacle or points.learned[-1]:
            self.finished, self._best = True, None
            return
        if self.experiment.settings.recipe == "textbook-first" and self._tried == 1:
            steps = attempt.learner.steps if attempt.out_of_budget else attempt.settings.steps
            self.plain_failed = self.experiment.but(recipe="textbook", steps=steps)
        if self._best is None or points.worth[-1] > self._best[0]:
            self._best = points.worth[-1], attempt
        if not self._next_attempt():
            self.attempt, self.finished, self._best = self._best[1], True, None


def _setups(experiment: Experiment, judges: list[Judge]) -> Iterator[Setup]:
    settings, judge = experiment.settings, judges[-1]
    worlds = [*experiment.earlier, (experiment.problem, FOR_EVER)]

    def setup(settings: Settings, patience: int = 1, budget: int = FOR_EVER) -> Setup:
        resolved = (recipes.resolve(settings, world.model, world.discount, patience) for world, _ in worlds)
        return Setup.of(
            [Era(world, each, until) for (world, until), each in zip(worlds, resolved, strict=True)], judges, budget
        )

    open_ended = not (settings.episodes or settings.steps)
    if settings.recipe_in_force == "textbook":
        yield setup(settings)
        return
    if settings.recipe == "textbook-first":
        cost = recipes.step_cost(recipes.resolve(settings, judge.model, judge.gamma), judge.model)
        yield setup(settings, budget=recipes.PLAIN_UPDATES * (1 if open_ended else 10) // cost)
        settings = settings.but(recipe="assisted")
    falls = judge.model.stochastic and settings.alpha is None and settings.alpha_decay is None
    rounds = PATIENCE if falls and not ALGORITHMS[settings.algorithm].averages else PATIENCE[:1]
    for patience in rounds:
        for remedies in [[{}]] if judge.obstacle else recipes.remedies(settings, judge.model, judge.gamma):
            # An attempt that would not be optimal even when fully learned is ended before it begins.
            remedy = next((each for each in remedies if not each or judge.is_served_by(**each)), None)
            if remedy is not None:
                attempt = setup(settings.but(**remedy), patience)
                if patience > PATIENCE[1] and attempt.budget > PATIENT_STEPS:
                    return
                yield attempt
                if not open_ended:
                    return


def is_compiled(algorithm: str) -> bool:
    """Whether training with this learner can start without waiting for the compiler."""
    return all(each.ready for each in (LOOPS[algorithm].run, kernel.read, kernel.evaluate, kernel.improve))
