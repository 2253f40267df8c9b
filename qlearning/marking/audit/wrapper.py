"""The environment that stands between a loop and its own. Importing this needs Gymnasium."""

from collections.abc import Callable
from typing import Any

import gymnasium
import numpy as np
from gymnasium import spaces

from qlearning.marking.audit.report import Report
from qlearning.marking.audit.tables import LiveTable
from qlearning.marking.audit.watching import Watcher
from qlearning.problems import InputError, Problem


class Audited(gymnasium.Wrapper[Any, Any, Any, Any]):
    """Passes everything through unchanged, and draws no random numbers."""

    def __init__(self, env: Any, table: Any, problem: Callable[[], Problem]) -> None:
        """`problem` gives the environment's exact rules, or refuses to."""
        if not isinstance(env, gymnasium.Env):
            raise InputError("The audit wraps a Gymnasium environment: env = qlearning.audit(env, Q).")
        observations, actions = env.observation_space, env.action_space
        if not isinstance(actions, spaces.Discrete) or actions.start or not _countable(observations):
            raise InputError(
                "The audit needs actions numbered from 0, and observations that are whole numbers or tuples of them. "
                "If you put observations into bins, do that in an ObservationWrapper, and audit that."
            )
        super().__init__(env)
        states = int(observations.n) if isinstance(observations, spaces.Discrete) else None
        self._problem = problem
        self._as_state: Callable[[Any], Any] = int if states else _as_tuple
        self._watcher = Watcher(LiveTable(table, int(actions.n), states, _width(env.unwrapped) if states else None))

    def reset(self, *args: Any, **options: Any) -> Any:
        outcome = self.env.reset(*args, **options)
        self._watcher.reset(self._as_state(outcome[0]))
        return outcome

    def step(self, action: Any) -> Any:
        observation, reward, terminated, truncated, info = outcome = self.env.step(action)
        state, mask = self._as_state(observation), info.get("action_mask")
        self._watcher.step(int(action), state, float(reward), bool(terminated), bool(truncated), mask)
        return outcome

    def report(self) -> Report:
        """What the loop has done so far. Call it after an update, not between a step and its update."""
        self._watcher.settle()
        return Report(self._watcher, self._problem)

    @property
    def spec(self) -> Any:  # type: ignore[override]
        return self.env.spec

    # A loop may use attributes of its own environment, which Gymnasium's wrappers would hide.

    def __getattr__(self, name: str) -> Any:
        if name == "env" or name.startswith("__"):
            raise AttributeError(name)
        return getattr(self.env, name)

    def __setattr__(self, name: str, value: Any) -> None:
        if "_watcher" in vars(self):
            setattr(self.env, name, value)
        else:
            super().__setattr__(name, value)


def _countable(space: Any) -> bool:
    if isinstance(space, spaces.Tuple):
        return all(isinstance(part, spaces.Discrete) for part in space)
    return space.dtype is not None and space.dtype.kind in "iu"


def _as_tuple(observation: Any) -> tuple[int, ...]:
    return observation if isinstance(observation, tuple) else tuple(np.ravel(observation).tolist())


def _width(world: Any) -> int | None:
    """Of the grid whose cells the states number, under the names that our mazes, the cliff and the lakes give it."""
    shape = getattr(getattr(world, "problem", world), "shape", None)
    return shape[1] if isinstance(shape, tuple) and len(shape) == 2 else getattr(world, "ncol", None)
