"""The story of one Q-table, told in snapshots by whoever fills it: a learner, a planner, a person or their code."""

import copy
from typing import NamedTuple

import numpy as np

from qlearning.judging.judge import Judge
from qlearning.learning.learner import Snapshots
from qlearning.problems import Problem
from qlearning.problems.model import Counts, Flags, Floats, Indices

FRAME_ENTRIES = 400_000  # states kept for the timeline, over all frames
FEWEST_FRAMES = 12


class Checkpoints(NamedTuple):
    """An entry for each snapshot that was scored."""

    episodes: Counts
    steps: Counts
    updates: Counts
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


class Run:
    """Scores snapshots as they come, and keeps a bounded number of them as frames unless `film` is off."""

    def __init__(self, problem: Problem, judge: Judge | None = None, film: bool = True) -> None:
        self._film, self._scored = film, list[Checkpoints]()
        self.move_to(problem, judge)

    def move_to(self, problem: Problem, judge: Judge | None = None) -> None:
        """Later snapshots are of a table for this problem. The scores so far stay, and the film starts again."""
        self.problem, self.judge = problem, judge or Judge(problem.model, problem.discount)
        self.frames: list[Frame] = []
        self._frame_gap, self._filmed, self._scored_here = 1, 0, False

    def take(self, snapshots: Snapshots) -> Checkpoints:
        """Tables have an entry for each move of the model, with costs as negative rewards."""
        scores, policies, values = self.judge.score(snapshots.q, self._film, errors=True)
        for row in range(len(policies) if self._film else 0):
            if self._filmed % self._frame_gap == 0:
                self.frames.append(Frame(int(snapshots.episodes[row]), policies[row].copy(), values[row].copy()))
            self._filmed += 1
            if len(self.frames) > max(FEWEST_FRAMES, FRAME_ENTRIES // self.judge.model.states):
                self.frames, self._frame_gap = self.frames[::2], 2 * self._frame_gap
        self._scored.append(Checkpoints(snapshots.episodes, snapshots.steps, snapshots.updates, *scores))
        self._scored_here = True
        return self._scored[-1]

    def copy(self) -> Run:
        twin = copy.copy(self)
        twin.frames, twin._scored = list(self.frames), list(self._scored)
        return twin

    def has_taken(self, steps: int) -> bool:
        """Whether the latest snapshot is of this problem, after this many steps."""
        return self._scored_here and self._scored[-1].steps[-1] == steps

    def checkpoints(self, latest: Snapshots | None = None) -> Checkpoints:
        """Every score so far, and then that of the latest table, which is not kept."""
        if len(self._scored) > 1:
            self._scored = [_joined(self._scored)]
        if latest is None or self.has_taken(latest.steps[-1]):
            return self._scored[0]
        return _joined(
            [
                *self._scored,
                Checkpoints(latest.episodes, latest.steps, latest.updates, *self.judge.score(latest.q, errors=True)[0]),
            ]
        )


def _joined(parts: list[Checkpoints]) -> Checkpoints:
    return Checkpoints(*map(np.concatenate, zip(*parts, strict=True)))
