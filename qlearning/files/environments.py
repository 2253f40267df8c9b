"""A problem as a Gymnasium environment. This is the only module here that needs Gymnasium."""

from functools import cached_property
from typing import Any

import gymnasium
import numpy as np

from qlearning.problems import Problem
from qlearning.problems.model import Floats, round_up
from qlearning.problems.toy_text import Outcome


class Environment(gymnasium.Env[int, int]):
    """An observation is a node's or state's position, or row × width + column.

    An action that `info["action_mask"]` rules out stays put, and pays too little ever to be best.
    """

    def __init__(self, problem: Problem) -> None:
        self.problem, self.model = problem, problem.model
        self.observation_space = gymnasium.spaces.Discrete(problem.places)  # type: ignore[assignment]
        self.action_space = gymnasium.spaces.Discrete(len(problem.actions))  # type: ignore[assignment]
        self.spec = gymnasium.envs.registration.EnvSpec(
            "qlearning/Problem-v0", f"{__name__}:Environment", kwargs={"problem": problem}
        )
        self.state = self.model.start

    def reset(self, *, seed: int | None = None, options: dict[str, Any] | None = None) -> tuple[int, dict[str, Any]]:
        super().reset(seed=seed)
        self.state = int(self.np_random.choice(self.model.starts))
        return int(self.model.place[self.state]), self._info()

    def step(self, action: int) -> tuple[int, float, bool, bool, dict[str, Any]]:
        model, move = self.model, self._move(self.state, action)
        if move is None:
            reward = self._reward_for_nothing(self.state)
        else:
            chances = model.chance[model.outcomes(move)]
            outcome = model.intended[move] + (self.np_random.choice(len(chances), p=chances) if model.branches else 0)
            noise = self.np_random.normal(0, model.reward_sd[outcome]) if len(model.reward_sd) else 0
            self.state, reward = int(model.next_state[outcome]), float(model.reward[outcome] + noise)
        return int(model.place[self.state]), reward, bool(model.terminal[self.state]), False, self._info()

    @cached_property
    def P(self) -> dict[int, dict[int, list[Outcome]]]:
        """As in Gymnasium's own small worlds: each action's (probability, next state, mean reward, terminated)."""
        model, actions = self.model, range(len(self.problem.actions))
        columns = (model.chance, model.place[model.next_state], model.reward, model.terminal[model.next_state])
        outcomes = list(zip(*(column.tolist() for column in columns), strict=True))
        table = {place: {a: [(1.0, place, 0.0, True)] for a in actions} for place in range(self.problem.places)}
        for state in np.flatnonzero(~model.terminal).tolist():
            place = int(model.place[state])
            table[place] = {action: [(1.0, place, self._reward_for_nothing(state), False)] for action in actions}
        for move, (place, action) in enumerate(zip(model.place[model.state_of], model.action, strict=True)):
            table[int(place)][int(action)] = outcomes[model.outcomes(move)]
        return table

    @cached_property
    def initial_state_distrib(self) -> Floats:
        starts = self.model.place[self.model.starts]
        return np.bincount(starts, minlength=self.problem.places) / len(starts)

    @cached_property
    def _penalty(self) -> float:
        model = self.model
        ours = (model.terminal & ~model.goal)[model.next_state] & (model.penalty > 0)
        return -round_up(np.abs(model.reward[~ours]).max(initial=0) / (1 - self.problem.discount or 1))

    def _reward_for_nothing(self, state: int) -> float:
        return 0.0 if self.model.terminal[state] else self._penalty

    def _offered(self, state: int) -> np.ndarray:
        return self.model.action[self.model.first_move[state] : self.model.first_move[state + 1]]

    def _move(self, state: int, action: int) -> int | None:
        found = np.flatnonzero(self._offered(state) == action)
        return int(self.model.first_move[state] + found[0]) if len(found) else None

    def _info(self) -> dict[str, Any]:
        mask = np.zeros(len(self.problem.actions), np.int8)
        mask[self._offered(self.state)] = 1
        return {"action_mask": mask}
