"""What a person describes, and the one model that every description becomes."""

from qlearning.problems.errors import Ambiguous, InputError
from qlearning.problems.graph import Graph
from qlearning.problems.maze import Maze
from qlearning.problems.mdp import MDP
from qlearning.problems.problem import Problem

KINDS: dict[str, type[Problem]] = {"maze": Maze, "graph": Graph, "mdp": MDP}

__all__ = ["KINDS", "MDP", "Ambiguous", "Graph", "InputError", "Maze", "Problem"]
