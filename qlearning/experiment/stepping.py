"""One step of a run, seen by running the real learner up to it from its seed."""

import inspect
import threading
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from qlearning.experiment.result import Result
from qlearning.learning import rules
from qlearning.learning.learner import Learner, Update
from qlearning.learning.loop import LOOPS
from qlearning.problems import InputError, words
from qlearning.problems.model import Floats

DIARY = 200
BOOKMARK_GAP = 1_000_000  # steps; a hundredth of a second to replay
LOOK_AHEAD = 200_000_000  # entries compared in search of a change


@dataclass(frozen=True, eq=False)
class Step:
    number: int  # counted from 1 over the whole run
    episode: int  # the one that it is part of, or scouts ahead of
    within: int  # counted from 1 in its episode; 0 for a scouting step
    move: int
    manner: str  # scouted, explored or exploited
    slipped: bool
    reward: float
    next_state: int
    ending: str  # "ended", "cut off" or nothing
    updates: list[Update]  # the first DIARY of them, in order
    before: Floats
    after: Floats


class Replay:
    """Moving forward carries on from where it is. Moving back starts again, from a bookmark if one is early enough."""

    def __init__(self, result: Result) -> None:
        self.result = result
        self._learner, self._lock = self._fresh(), threading.Lock()
        self._bookmark: Learner | None = None
        self._shown: Step | None = None

    def _fresh(self) -> Learner:
        return Learner(self.result.eras, self.result.resolved.seed)

    def _run_to(self, step: int, episode: int | None = None) -> None:
        learner, episode = self._learner, episode or self.result.episodes + 1
        while learner.steps < step and learner.episodes < episode:
            learner.run(np.array([episode]), step)

    def locate(self, episode: int, within: int = 1) -> int:
        """The number of a step of an episode, or of that episode's last if it was shorter."""
        episode = min(max(episode, 1), self.result.episodes)
        if episode < 1:
            return 1
        with self._lock:
            self._rewind_until(lambda moment: moment.episodes < episode)
            points = self.result.checkpoints
            self._seek(int(points.steps[points.episodes < episode].max(initial=self._learner.steps)))
            self._run_to(self.result.steps, episode)
            length = int(self.result.lengths[episode - 1])
            return self._learner.steps - length + min(max(within, 1), length)

    def next_change(self, number: int) -> int:
        """The next step that changes the table, looking a few thousand ahead."""
        with self._lock:
            self._seek(number)
            before, last = (self._learner.q.copy(), min(number + 1 + LOOK_AHEAD // len(self._learner.q), number + 5000))
            while self._learner.steps < min(last, self.result.steps) and np.array_equal(before, self._learner.q):
                self._run_to(self._learner.steps + 1)
            return self._learner.steps

    def _seek(self, steps: int) -> None:
        self._rewind_until(lambda moment: moment.steps <= steps)
        if steps - self._learner.steps > 2 * BOOKMARK_GAP:
            self._run_to(steps - BOOKMARK_GAP)
            self._bookmark = self._learner.copy()
        self._run_to(steps)

    def _rewind_until(self, early: Callable[[Learner], bool]) -> None:
        if early(self._learner):
            return
        if self._bookmark and early(self._bookmark):
            self._learner = self._bookmark.copy()
        else:
            self._learner, self._bookmark = self._fresh(), None

    def step(self, number: int) -> Step:
        with self._lock:
            if self._shown is None or self._shown.number != number:
                self._shown = self._take(number)
            return self._shown

    def _take(self, number: int) -> Step:
        if not 1 <= number <= self.result.steps:
            raise InputError(f"This run has {words.count(self.result.steps, 'step')}.")
        self._seek(number - 1)
        learner = self._learner
        with learner.recording(DIARY) as updates:
            before, episode = learner.q.copy(), learner.episodes + 1
            self._run_to(number)
        model, now = learner.model, learner.now
        move, scouting, next_state = (
            int(model.move_of[now.outcome]),
            bool(now.scouting),
            int(model.next_state[now.outcome]),
        )
        led = scouting and not (learner.algorithm.whole_episodes and now.length > 1)
        manner = "scouted" if led else "explored" if now.explored else "exploited"
        return Step(
            number=number,
            episode=episode,
            within=0 if scouting else int(now.length),
            move=move,
            manner=manner,
            slipped=bool(now.outcome != model.intended[move]),
            reward=float(now.reward),
            next_state=next_state,
            ending="ended" if model.terminal[next_state] else "" if now.steps_left or scouting else "cut off",
            updates=updates,
            before=before,
            after=learner.q.copy(),
        )


def entry(result: Result, move: int) -> str:
    """Q(C,F), or Q((0, 1),down)."""
    return f"Q({result.problem.name(result.model.state_of[move])},{result.problem.move_name(move)})"


def sampled_update(result: Result, step: Step) -> Update | None:
    """The update made straight from this step's reward, if the learner makes one."""
    delayed = result.resolved.algorithm in ("monte-carlo", "prioritized-sweeping", "n-step-sarsa")
    return None if delayed else step.updates[0]


def formula(result: Result, update: Update, reward: float | None = None) -> str:
    """An update with its numbers filled in. Given the reward, the target is spelled out too."""

    def show(value: float) -> str:
        return words.number(value, 5)

    gamma, target = result.resolved.gamma, show(update.target)
    if reward is not None and gamma:
        target = f"{show(reward)} + {show(gamma)} × {show((update.target - reward) / gamma)}"
    old = show(update.old)
    taken = f"({old})" if update.old < 0 else old
    return f"{entry(result, update.action)} ← {old} + {show(update.alpha)} × ({target} − {taken}) = {show(update.new)}"


def rule_source(algorithm: str) -> str:
    """The code that really runs."""
    rule, at_end, _ = LOOPS[algorithm]
    parts: list[Any] = [rule, at_end] if at_end is rules.learn_from_returns else [rule]
    return "\n".join(inspect.getsource(part).removeprefix("@inlined\n") for part in parts)
