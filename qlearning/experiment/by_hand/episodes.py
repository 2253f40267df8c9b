"""Transitions that are handed to a learner, in place of those that it would choose."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from qlearning.learning.algorithms import ALGORITHMS, Algorithm
from qlearning.learning.eras import Era
from qlearning.learning.learner import Learner
from qlearning.learning.recipes import resolve
from qlearning.learning.settings import Settings
from qlearning.problems import MDP, Problem

ALPHA = 0.5  # unless another is given. It does not fall, so that the updates can be worked by hand
ROOM = 2000  # the least step cap, so that an episode can grow without the learner starting again
#: Settings of the learner's own wandering, which given steps take the place of.
OWN_WAY = ("episodes", "steps", "max_steps", "random_starts", "scouting")
CHOOSING = ("epsilon", "exploration", "temperature", "epsilon_decay", "epsilon_floor")


class Transition(NamedTuple):
    """In the model's terms, so a cost is a negative reward."""

    move: int
    reward: float
    next_state: int
    last: bool = False  # of its episode, which either ended or was cut off
    next_move: int | None = None


class Episodes(NamedTuple):
    problem: Problem
    transitions: Sequence[Transition]
    #: Where no problem was given: just what the episodes showed. `problem` then only lays out the table.
    seen: MDP | None = None
    remarks: Sequence[str] = ()


def weighs_choices(learner: Algorithm) -> bool:
    """Whether its target is a mean over what it might choose next."""
    return learner.on_policy and not (learner.chooses_first or learner.whole_episodes)


class Lesson:
    """Some episodes, and the plain learner that is to learn from them."""

    def __init__(self, episodes: Episodes, settings: Settings) -> None:
        self.given, self.problem, self.algorithm = episodes, episodes.problem, ALGORITHMS[settings.algorithm]
        self.transitions = self._usable(episodes.transitions)
        self.steps = len(self.transitions)
        #: How many steps come before each episode, and how many there are in all.
        self.bounds = [0, *(at for at, each in enumerate(self.transitions, 1) if each.last or at == self.steps)]
        self.lengths = [end - begin for begin, end in zip(self.bounds, self.bounds[1:], strict=False)]
        self.episodes = len(self.lengths)
        plain: dict[str, Any] = dict.fromkeys(OWN_WAY) | {"recipe": "textbook", "max_steps": max([ROOM, *self.lengths])}
        if settings.alpha is None and not self.algorithm.whole_episodes:
            plain["alpha"] = ALPHA
        self._settings = settings.but(**plain)
        self.era = Era(self.problem, resolve(self._settings, self.problem.model, self.problem.discount))

    def _usable(self, transitions: Sequence[Transition]) -> list[Transition]:
        """A learner that chooses first cannot learn from a step until it knows the one after."""
        if not self.algorithm.chooses_first:
            return [Transition(*each[:4]) for each in transitions]
        return [each for each in transitions if each.last or each.next_move is not None]

    @property
    def guesses(self) -> int:
        """How often the learner has to choose the next action itself, because an episode stops short of one."""
        terminal = self.problem.model.terminal
        unsaid = (each.next_move is None and not terminal[each.next_state] for each in self.transitions)
        return int(sum(unsaid)) if self.algorithm.chooses_first else 0

    @property
    def settings(self) -> dict[str, Any]:
        """Those that have an effect."""
        learner, guesses = self.algorithm, self.guesses
        draws = learner.two_tables or (learner.plans and not learner.averages)
        idle = {
            *OWN_WAY,
            *(() if weighs_choices(learner) or guesses else CHOOSING),
            *(() if draws or guesses else ["seed"]),
        }
        resolved, matters = self.era.settings._asdict(), self._settings.matters
        return {
            name: value for name, value in resolved.items() if value is not None and matters(name) and name not in idle
        }

    def fresh(self) -> Learner:
        return Learner([self.era])

    def advance(self, learner: Learner, step: int) -> None:
        model = self.problem.model
        for move, reward, next_state, last, next_move in self.transitions[learner.steps : step]:
            if self.algorithm.chooses_first:
                learner.now["next_action"] = next_move = learner.act(next_state) if next_move is None else next_move
            learner.update(model.state_of[move], move, reward, next_state, next_move)
            if last:
                learner.end_episode(next_state, next_move)
