"""A person at the keys."""

import numpy as np

from qlearning.experiment.by_hand.episodes import ROOM, Episodes, Transition
from qlearning.learning import chance
from qlearning.learning.eras import Era
from qlearning.learning.learner import Learner
from qlearning.learning.recipes import resolve
from qlearning.learning.settings import Settings
from qlearning.problems import InputError, Problem
from qlearning.problems.errors import quoted

MOST_MOVES = ROOM
CUT = -1  # in place of an action: stop the episode here
LUCK = 2**52  # added to the seed, so that the world's chance is not the learner's


class Drive:
    """The same actions and seed give the same steps, whichever learner is to learn from them."""

    def __init__(self, problem: Problem, seed: int = 0) -> None:
        self.problem, self.model, self.seed = problem, problem.model, seed
        self.actions: list[int] = []  # columns of the table
        self.transitions: list[Transition] = []
        self._luck: list[tuple[int, int]] = []  # before each action: the state, and the random generator's
        settings = resolve(Settings(recipe="textbook"), self.model, problem.discount)
        self._world = Learner([Era(problem, settings)], seed + LUCK)
        self.state = self._start()

    @property
    def episodes(self) -> Episodes:
        return Episodes(self.problem, list(self.transitions))

    @property
    def moves(self) -> range:
        """Those that are open now."""
        return range(*self.model.first_move[self.state : self.state + 2].tolist())

    @property
    def under_way(self) -> bool:
        return bool(self.transitions) and not self.transitions[-1].last

    @np.errstate(over="ignore")
    def _start(self) -> int:
        starts = self._world.world.starts
        return int(starts[chance.below(self._world.agent, len(starts))]) if len(starts) else self.model.start

    def take(self, action: int) -> None:
        if len(self.actions) == MOST_MOVES:
            raise InputError(f"A drive has at most {MOST_MOVES:,} moves. Start again to go on.")
        move = next((move for move in self.moves if self.model.action[move] == action), None)
        if move is None and not (action == CUT and self.under_way):
            named = quoted(self.problem.headings[action]) if 0 <= action < len(self.problem.actions) else "That"
            raise InputError(f"{named} is not open at {self.problem.name(self.state)}.")
        self.actions.append(action)
        self._luck.append((self.state, self._world.now["random"]))
        if self.under_way:
            self.transitions[-1] = self.transitions[-1]._replace(last=move is None, next_move=move)
        if move is not None:
            reward, self.state = self._world.step(move)
            self.transitions.append(Transition(move, reward, self.state, bool(self.model.terminal[self.state])))
        if not self.under_way:
            self.state = self._start()

    def undo(self) -> None:
        self.state, self._world.now["random"] = self._luck.pop()
        cut = self.actions.pop() == CUT
        if not cut:
            self.transitions.pop()
        if cut or self.under_way:
            self.transitions[-1] = Transition(*self.transitions[-1][:3])

    def follow(self, actions: list[int]) -> None:
        """Come to where these actions lead, undoing no more than it has to."""
        while self.actions != actions[: len(self.actions)]:
            self.undo()
        for action in actions[len(self.actions) :]:
            self.take(action)
