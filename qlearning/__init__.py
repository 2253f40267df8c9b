"""See Q-learning work on graphs and mazes, checked against the exact answer."""

from qlearning.api.comparing import compare
from qlearning.api.marking import audit, check
from qlearning.api.problems import load, to_gymnasium
from qlearning.api.replaying import replay
from qlearning.api.solving import solve
from qlearning.api.training import link, train
from qlearning.problems import MDP, Ambiguous, Graph, InputError, Maze

__all__ = [
    "MDP",
    "Ambiguous",
    "Graph",
    "InputError",
    "Maze",
    "audit",
    "check",
    "compare",
    "link",
    "load",
    "replay",
    "solve",
    "to_gymnasium",
    "train",
]
