"""A planner at work: its steps, kept within bounds, and when to stop."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np

from qlearning.judging.judge import Judge
from qlearning.planning import iteration
from qlearning.planning.iteration import Step
from qlearning.problems import Problem
from qlearning.problems.model import Flags, Floats

MOST_SWEEPS = 100_000
HOPELESS_SWEEPS = 100  # enough to see values run away
SHOWN_SWEEPS = {"policy-evaluation": 100, "policy-iteration": 10}  # before the exact values of a policy
SETTLED, VISIBLE = 1e-14, 1e-4  # a change, as a share of the value
MOMENT_ENTRIES = 300_000  # states, over all the moments kept
FEWEST_MOMENTS, MOST_MOMENTS = 6, 150


class Moment(NamedTuple):
    step: Step
    before: Step
    round: int  # of policy iteration, from 1
    sweeps: int  # so far, in all rounds
    sweeps_in_round: int


class Planner:
    """Stops after `sweeps` sweeps if that is given. With `film`, it keeps moments on the way for a player."""

    def __init__(
        self,
        problem: Problem,
        method: str,
        policy: Floats | None,
        in_place: bool = False,
        sweeps: int | None = None,
        film: bool = False,
    ) -> None:
        self.problem, self.method, self.in_place, self.asked_sweeps = problem, method, in_place, sweeps
        self.model = model = problem.model
        self.judge = Judge(model, problem.discount)
        start = Step("start", np.zeros(model.states), policy)
        self.now = Moment(start, start, 1, 0, 0)
        self.changes: list[float] = []  # the largest in each sweep
        self.finished = sweeps == 0
        self._steps = self._planned(start, film)
        self._kept, self._gap, self._passed = [self.now], 1, 0
        self._room = min(max(MOMENT_ENTRIES // model.states, FEWEST_MOMENTS), MOST_MOMENTS) if film else 0
        self._reward_size = model.top(np.abs(model.mean_reward))
        # Where no policy ends, values run away for ever, so value iteration does not wait for those.
        self._awaited = np.isfinite(self.judge.target.values) & ~model.terminal

    def _planned(self, start: Step, film: bool) -> Iterator[Step]:
        given = (self.model, self.judge.gamma, self.in_place)
        if start.policy is None:
            return iteration.value_iteration(*given)
        sweeps = SHOWN_SWEEPS[self.method] if film or self.asked_sweeps else 0
        if self.method == "policy-iteration":
            return iteration.policy_iteration(*given, start.policy, sweeps)
        return iteration.policy_evaluation(*given, start.policy, start.values, self.asked_sweeps or sweeps)

    @property
    def moments(self) -> list[Moment]:
        """Some of the moments so far, from the first to the latest."""
        return self._kept + [self.now] * (self._kept[-1] is not self.now)

    @property
    def progress(self) -> float:
        """From 0 to 1. Without a number of sweeps it cannot know, and creeps toward 1."""
        if self.finished:
            return 1.0
        return self.now.sweeps / (self.asked_sweeps or self.now.sweeps + self.model.depth + 1)

    @property
    def updates(self) -> int:
        return self.now.sweeps * self.model.states

    def moved(self, share: float = SETTLED) -> Flags:
        """The states whose value the latest step changed by more than a share of it."""
        values, before = self.now.step.values, self.now.before.values
        return np.abs(values - before) > share * (np.abs(values) + self._reward_size)

    def advance(self) -> None:
        """Take one step."""
        if (step := next(self._steps, None)) is None:
            self.finished = True
            return
        last, _, round_, sweeps, in_round = self.now
        if last.kind == "improvement":
            round_, in_round = round_ + 1, 0
            last = last._replace(values=np.nan_to_num(last.values, neginf=0))
        swept = step.kind == "sweep"
        self.now = Moment(step, last, round_, sweeps + swept, in_round + swept)
        if swept:
            self.changes.append(float(np.abs(step.values - last.values).max()))
        self.finished = self._is_over()
        if self._room:
            self._keep()

    def finish(self, watch: Callable[[Planner], object] | None = None) -> Planner:
        while not self.finished:
            self.advance()
            if watch:
                watch(self)
        return self

    def _is_over(self) -> bool:
        if self.asked_sweeps or self.now.sweeps >= MOST_SWEEPS:
            return self.now.sweeps >= (self.asked_sweeps or MOST_SWEEPS)
        if self.method != "value-iteration":
            return False
        moved = self.moved()
        if self._awaited[self.model.starts].all():
            return not (moved & self._awaited).any()
        return not moved.any() or (self.now.sweeps >= HOPELESS_SWEEPS and not (moved & self._awaited).any())

    def _keep(self) -> None:
        """Keep what can be seen to change. When room runs out, thin all but the first moments."""
        now = self.now
        dull = now.step.kind == "sweep" and not self.moved(VISIBLE).any()
        if dull and now.sweeps < 2 * self._kept[-1].sweeps:
            return
        self._passed += 1
        if self._passed % self._gap == 0 or now.step.kind != "sweep":
            self._kept.append(now)
        if len(self._kept) > self._room:
            first = self._room // 3
            self._kept[first:], self._gap = _thinned(self._kept[first:]), 2 * self._gap


def _thinned(moments: list[Moment]) -> list[Moment]:
    """Without every second sweep, or if there are few of those, every second moment."""
    sweeps = [at for at, moment in enumerate(moments) if moment.step.kind == "sweep"]
    dropped = set(sweeps[1::2] if 2 * len(sweeps) > len(moments) else range(1, len(moments), 2))
    return [moment for at, moment in enumerate(moments) if at not in dropped]
