"""One learner with one choice of settings, from its first step until it has settled or used up its budget.

Snapshots are due, and an attempt may end, only at episodes and steps fixed beforehand. So the result does not
depend on how the work was cut up, or on how fast the machine is.
"""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from qlearning.experiment.run import Checkpoints, Run
from qlearning.judging.judge import Judge
from qlearning.learning.eras import FOR_EVER, Era
from qlearning.learning.learner import Learner
from qlearning.learning.recipes import episode_budget, step_budget
from qlearning.learning.settings import MOST_EPISODES
from qlearning.problems.model import Counts

SNAPSHOT_ENTRIES = 500_000  # held at once
CHEAP_STEPS = 3_000_000
SHOWN_EPISODES = 50  # a very cheap run has at least this many, for its curves


class Setup(NamedTuple):
    """All that does not depend on the seed."""

    eras: Sequence[Era]
    judges: Sequence[Judge]
    schedules: Sequence[tuple[Counts, ...]]  # per era: the episodes after which snapshots are due, in stages
    budget: int  # steps in the last era

    @classmethod
    def of(cls, eras: Sequence[Era], judges: Sequence[Judge], budget: int = FOR_EVER) -> Setup:
        settings, model = eras[-1].settings, eras[-1].model
        episodes, open_ended = settings.episodes or MOST_EPISODES, not (settings.episodes or settings.steps)
        if open_ended:
            hopeless = judges[-1].obstacle is not None
            episodes = 100 if hopeless else episode_budget(model)
            budget = min(budget, step_budget(settings, model), CHEAP_STEPS if hopeless else FOR_EVER)
        schedules = [_schedule(era, episodes if era is eras[-1] else MOST_EPISODES, open_ended) for era in eras]
        return cls(eras, judges, schedules, budget)


class Attempt:
    def __init__(self, setup: Setup, seed: int | None, film: bool, watched: int | None) -> None:
        self.setup, self.settings = setup, setup.eras[-1].settings
        self.learner, self.run = Learner(setup.eras, seed, watched), Run(setup.eras[0].problem, setup.judges[0], film)
        self.finished = self.out_of_budget = False
        self._began, self._stage = (0, 0), 0  # the episode and the step at which this era began
        self.advance(0)

    def advance(self, steps: int) -> None:
        """Take up to this many more steps."""
        learner, until = self.learner, self.learner.steps + steps
        while not self.finished:
            while learner.era_is_over:
                self._change_world()
            last_era = learner.era is self.setup.eras[-1]
            schedule, budget = self.setup.schedules[len(learner.changes)], self._began[1] + self.setup.budget
            limit = min(self.settings.steps or FOR_EVER, budget if last_era else FOR_EVER)
            if learner.steps >= limit or self._stage == len(schedule) or not len(learner.world.starts):
                self.finished, self.out_of_budget = True, learner.steps >= budget
            elif learner.steps < until:
                stage = schedule[self._stage] + self._began[0]
                snapshots = learner.run(stage[stage > learner.episodes], min(until, limit))
                if len(snapshots.q):
                    self.run.take(snapshots)
                if learner.episodes == stage[-1]:
                    self._stage += 1
                    self.finished = last_era and self._has_settled()
            else:
                return
        self.catch_up()

    def _change_world(self) -> None:
        learner = self.learner
        if learner.steps and not self.run.has_taken(learner.steps):
            self.run.take(learner.snapshot())
        learner.change_world()
        self.run.move_to(learner.era.problem, self.setup.judges[len(learner.changes)])
        self._began, self._stage = (learner.episodes, learner.steps), 0

    def catch_up(self) -> None:
        """Carry the table into the world as it is now, which is the one that it is judged in."""
        while self.learner.era is not self.setup.eras[-1]:
            self._change_world()

    def checkpoints(self) -> Checkpoints:
        """Every score so far, ending with that of the table as it is now."""
        return self.run.checkpoints(None if self.run.has_taken(self.learner.steps) else self.learner.snapshot())

    def _has_settled(self) -> bool:
        """Whether an open-ended run has been right for long enough that its curves show a plateau, or never will be."""
        if self.settings.episodes or self.settings.steps:
            return False
        points, judge = self.run.checkpoints(), self.run.judge
        episodes, steps = points.episodes - self._began[0], points.steps - self._began[1]
        cheap = steps[-1] <= CHEAP_STEPS
        if (since := points.since(points.learned & (episodes > 0))) is None:
            # Scouts have tried every move many times, and no value changes: what is left is beyond them.
            swept = steps[-1] - steps[len(steps) * 3 // 4] > 8 * judge.model.moves
            still = np.ptp(points.error[len(steps) * 3 // 4 :]) <= 1e-15 * judge.q_scale
            return bool(self.settings.scouting and swept and still and episodes[-1] > 1000)
        if not cheap:
            return bool(steps[-1] >= 1.1 * steps[since])
        if episodes[-1] < max(SHOWN_EPISODES * (steps[-1] <= CHEAP_STEPS // 8), 2 * episodes[since]):
            return False
        # While it is cheap, scouting goes on until the values off the route are right as well.
        closeness = 0.005 if judge.model.stochastic else 1e-10
        aimed_off = self.settings.learning_gamma is not None or self.settings.step_charge
        polished = points.error[-1] <= closeness * judge.q_scale or steps[-1] > CHEAP_STEPS // 2
        return bool(polished or aimed_off or not self.settings.scouting)


def _schedule(era: Era, episodes: int, may_stop: bool) -> tuple[Counts, ...]:
    model = era.model
    longest = min(max(1, SNAPSHOT_ENTRIES // max(model.moves, era.settings.scouting, 1)), 1000)
    return _stages(episodes, 0.2 if model.branches and model.states > 400 else 0.04, longest, may_stop)


@lru_cache(64)
def _stages(episodes: int, growth: float, longest: int, may_stop: bool) -> tuple[Counts, ...]:
    """The episodes after which a snapshot is due, in groups that are run and scored together."""
    stages: list[list[int]] = [[]]
    episode = 0
    while episode < episodes:
        stage = stages[-1]
        if len(stage) == longest or (may_stop and stage and episode >= max(SHOWN_EPISODES, 1.3 * stage[0])):
            stages.append([])
        episode = min(episode + max(1, int(episode * growth)), episodes)
        stages[-1].append(episode)
    return tuple(np.array(stage, np.int64) for stage in stages)
