"""Gymnasium environments, in and out. Gymnasium itself is imported only on the way out."""

from typing import Any

import numpy as np

from qlearning.problems import MDP, InputError, Problem, toy_text
from qlearning.problems.model import round_up


def from_gymnasium(environment: Any) -> MDP:
    world = environment.unwrapped
    if not hasattr(world, "P"):
        raise InputError("This environment does not expose its transition table, P, so it has no exact answer.")
    if getattr(world, "fickle_passenger", False):
        raise InputError("A fickle passenger is not in Taxi's transition table, so there is no exact answer.")
    outcomes = [
        [
            [(float(chance), int(state), float(reward), bool(ends)) for chance, state, reward, ends in actions[action]]
            for action in range(len(actions))
        ]
        for actions in (world.P[state] for state in range(len(world.P)))
    ]
    chances = getattr(world, "initial_state_distrib", None)
    if chances is None:
        return toy_text.from_table(outcomes, [int(world.reset(seed=0)[0])])
    starts = np.flatnonzero(chances)
    if np.ptp(np.asarray(chances)[starts]) > 1e-12:
        raise InputError("This environment's starts are not equally likely, which is not supported.")
    return toy_text.from_table(outcomes, starts.tolist())


def to_gymnasium(problem: Problem) -> Any:
    """The problem as an environment. A state is a node's position, or row × width + column.

    An action that `info["action_mask"]` rules out stays put, and pays too little ever to be best.
    """
    try:
        import gymnasium
    except ImportError:
        raise InputError("This needs Gymnasium: pip install gymnasium") from None

    model, actions = problem.model, len(problem.actions)
    ordinary = model.reward[~(model.terminal & ~model.goal)[model.next_state]]
    penalty = -round_up(np.abs(ordinary).max(initial=0) / (1 - problem.discount or 1))

    class Environment(gymnasium.Env[int, int]):
        def __init__(self) -> None:
            self.observation_space = gymnasium.spaces.Discrete(problem.places)  # type: ignore[assignment]
            self.action_space = gymnasium.spaces.Discrete(actions)  # type: ignore[assignment]
            self.state = model.start

        def reset(
            self, *, seed: int | None = None, options: dict[str, Any] | None = None
        ) -> tuple[int, dict[str, Any]]:
            super().reset(seed=seed)
            self.state = int(self.np_random.choice(model.starts))
            return int(model.place[self.state]), self._info()

        def step(self, action: int) -> tuple[int, float, bool, bool, dict[str, Any]]:
            found = np.flatnonzero(self._offered() == action)
            reward = 0.0 if model.terminal[self.state] else penalty
            if len(found):
                move = model.first_move[self.state] + found[0]
                chances = model.chance[model.outcomes(move)]
                outcome = model.intended[move] + (
                    self.np_random.choice(len(chances), p=chances) if model.branches else 0
                )
                self.state, reward = int(model.next_state[outcome]), float(model.reward[outcome])
            return int(model.place[self.state]), reward, bool(model.terminal[self.state]), False, self._info()

        def _offered(self) -> np.ndarray:
            return model.action[model.first_move[self.state] : model.first_move[self.state + 1]]

        def _info(self) -> dict[str, Any]:
            mask = np.zeros(actions, np.int8)
            mask[self._offered()] = 1
            return {"action_mask": mask}

    environment = Environment()
    environment.spec = gymnasium.envs.registration.EnvSpec(
        "qlearning/Problem-v0", entry_point=lambda **_: Environment()
    )
    return environment
