"""Going to any step by running the real learner up to it, whether it chooses its steps or is given them."""

import threading
from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from contextlib import nullcontext

import numpy as np

from qlearning import compiling
from qlearning.experiment.by_hand.episodes import Lesson, weighs_choices
from qlearning.experiment.result import Result
from qlearning.experiment.stepping.step import Manner, Step, Taken, chances_in, outcomes_of
from qlearning.learning.learner import Learner
from qlearning.problems import InputError, words
from qlearning.problems.model import Model

MOST_UPDATES = 200  # of one step, that are kept
LOOK_AHEAD = 200_000_000  # entries compared in search of a change
INTERPRETED_STEPS = 200  # fewer are not worth waiting for the compiler


class Stepper(ABC):
    """Moving forward carries on from where it is. Moving back starts again, from a bookmark if one is early enough."""

    steps: int
    lengths: Sequence[int]  # of the episodes whose length is known
    episodes: int
    bookmark_gap: int  # steps that take about a hundredth of a second

    def __init__(self) -> None:
        self._learner, self._lock = self._fresh(), threading.RLock()
        self._bookmark: Learner | None = None
        self._shown: Step | None = None

    @abstractmethod
    def _fresh(self) -> Learner: ...

    @abstractmethod
    def _run_to(self, step: int) -> None: ...

    @abstractmethod
    def _latest(self) -> Taken:
        """The step that the learner has just taken."""

    @abstractmethod
    def _span(self, episode: int) -> tuple[int, int]:
        """How many steps come before an episode, and how many it has."""

    def locate(self, episode: int, within: int = 1) -> int:
        """The number of a step of an episode, or of its last if it is shorter. Step 0 is the one just before it."""
        with self._lock:
            earlier, length = self._span(max(episode, 1)) if self.steps else (0, 0)
            return earlier + min(max(within, 0), length)

    def next_change(self, number: int) -> int:
        """The next step that changes the table, looking a few thousand ahead."""
        with self._lock:
            self._seek(number)
            before = self._learner.q.copy()
            last = min(number + 1 + LOOK_AHEAD // max(len(before), 1), number + 5000, self.steps)
            while self._learner.steps < last and np.array_equal(before, self._learner.q):
                self._run_to(self._learner.steps + 1)
            return self._learner.steps

    def step(self, number: int) -> Step:
        if not 0 <= number <= self.steps:
            raise InputError(f"This run has {words.count(self.steps, 'step')}.")
        with self._lock:
            if self._shown is None or self._shown.number != number:
                self._shown = self._take(number) if number else Step.facing(self._fresh())
            return self._shown

    def _seek(self, steps: int) -> None:
        self._rewind_until(lambda moment: moment.steps <= steps)
        if steps - self._learner.steps > 2 * self.bookmark_gap:
            self._run_to(steps - self.bookmark_gap)
            self._bookmark = self._learner.copy()
        self._run_to(steps)

    def _rewind_until(self, early: Callable[[Learner], bool]) -> None:
        if early(self._learner):
            return
        if self._bookmark and early(self._bookmark):
            self._learner = self._bookmark.copy()
        else:
            self._learner, self._bookmark = self._fresh(), None

    def _take(self, number: int) -> Step:
        self._seek(number - 1)
        learner, now, world = self._learner, self._learner.now, self._learner.era
        with learner.recording(MOST_UPDATES) as updates:
            step, spread = Step.facing(learner), (float(now["epsilon"]), float(now["temperature"]))
            self._run_to(number)
        updates.sort(key=lambda update: -(update.trace or 0))  # those along a trace have no order of their own
        step.number, step.updates, step.unlisted = number, updates, int(now["noted"]) - len(updates)
        step.taken = taken = self._latest()
        step.after, step.new_world = learner.q.copy(), number > 1 and learner.era is not world
        step.scouted = 0 if taken.within else learner.plan.scouting - int(now["to_scout"])
        if weighs_choices(learner.algorithm):
            row = step.before[0, step.moves(taken.next_state)]
            step.chances = chances_in(learner.agent, taken.next_state, row, *spread)
        if learner.algorithm.averages:
            step.remembered = {update.action: outcomes_of(learner.agent, update.action) for update in updates}
        return step


class RunStepper(Stepper):
    """The steps that a run took by itself."""

    bookmark_gap = 1_000_000

    def __init__(self, result: Result) -> None:
        self.result, self.steps, self.lengths = result, result.steps, result.lengths  # type: ignore[assignment]
        self.episodes = max(result.episodes, 1)
        super().__init__()

    def _fresh(self) -> Learner:
        return Learner(self.result.eras, self.result.resolved.seed)

    def _run_to(self, step: int, episode: int | None = None) -> None:
        learner, episode = self._learner, episode or self.result.episodes + 1
        with compiling.without_waiting() if step < INTERPRETED_STEPS else nullcontext():
            while learner.steps < step and learner.episodes < episode:
                learner.run(np.array([episode]), step)

    def _latest(self) -> Taken:
        learner = self._learner
        model, now, algorithm = learner.model, learner.now, learner.algorithm
        scouting, move = bool(now.scouting), int(model.move_of[now.outcome])
        next_state = int(model.next_state[now.outcome])
        on_trip = scouting and algorithm.whole_episodes  # only its first move is set for it
        led = scouting and not (on_trip and now.length > 1)
        return Taken(
            move=move,
            reward=float(now.reward),
            next_state=next_state,
            manner="scouted" if led else "explored" if now.explored else "exploited",
            within=0 if scouting else int(now.length),
            last=not now.steps_left,
            next_move=_chosen(learner, next_state),
            chance=_chance(model, move, next_state),
        )

    def _span(self, episode: int) -> tuple[int, int]:
        episode = min(episode, self.result.episodes + 1)  # the last may be under way
        self._rewind_until(lambda moment: moment.episodes < episode)
        points = self.result.checkpoints
        self._seek(int(points.steps[points.episodes < episode].max(initial=self._learner.steps)))
        self._run_to(self.steps, episode)
        learner = self._learner
        begun = learner.episodes == episode or (learner.now.steps_left and not learner.now.scouting)
        length = int(learner.now.length) * bool(begun)
        return learner.steps - length, length


class LessonStepper(Stepper):
    """Steps that a person gave, or took."""

    bookmark_gap = 50

    def __init__(self, lesson: Lesson, manner: Manner = "given") -> None:
        self.manner = manner
        self._adopt(lesson)
        super().__init__()

    def _adopt(self, lesson: Lesson) -> None:
        self.lesson, self.steps, self.lengths, self.episodes = lesson, lesson.steps, lesson.lengths, lesson.episodes

    def follow(self, lesson: Lesson) -> None:
        """Go on with another lesson, from as far as it is the same."""
        with self._lock:
            old, self._shown = self.lesson, None
            alike = old.problem is lesson.problem and old.era.settings == lesson.era.settings
            self._adopt(lesson)
            self._rewind_until(
                lambda moment: alike and old.transitions[: moment.steps] == lesson.transitions[: moment.steps]
            )

    def _fresh(self) -> Learner:
        return self.lesson.fresh()

    def _run_to(self, step: int) -> None:
        self.lesson.advance(self._learner, step)

    def _latest(self) -> Taken:
        learner = self._learner
        move, reward, next_state, last, said = self.lesson.transitions[learner.steps - 1]
        chosen, within = _chosen(learner, next_state), int(learner.now.length)
        chance = None if self.lesson.given.seen else _chance(learner.model, move, next_state)
        return Taken(move, reward, next_state, self.manner, within, last, chosen, chosen != said, chance)

    def _span(self, episode: int) -> tuple[int, int]:
        at = min(episode, self.episodes) - 1
        return self.lesson.bounds[at], self.lengths[at]


def _chance(model: Model, move: int, next_state: int) -> float:
    outcomes = model.outcomes(move)
    return float(model.chance[outcomes][model.next_state[outcomes] == next_state].sum())


def _chosen(learner: Learner, next_state: int) -> int | None:
    ahead = learner.algorithm.chooses_first and not learner.model.terminal[next_state]
    return int(learner.now.next_action) if ahead else None
