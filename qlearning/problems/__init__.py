"""What a person describes, and the one Model that every description becomes."""

from qlearning.problems.errors import Ambiguous, InputError
from qlearning.problems.graph import Graph
from qlearning.problems.maze import Maze
from qlearning.problems.problem import Problem
from qlearning.problems.transitions import TransitionTable

__all__ = ["Ambiguous", "Graph", "InputError", "Maze", "Problem", "TransitionTable"]
