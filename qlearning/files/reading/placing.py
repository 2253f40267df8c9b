"""Another start, other goals or another meaning for a problem that is already whole."""

from collections.abc import Callable
from typing import Any

from qlearning.files.options import ReadOptions
from qlearning.files.reading import graphs, mazes, transitions
from qlearning.problems import Problem

PLACES: dict[str, Callable[[Any, ReadOptions], dict[str, Any]]] = {
    "maze": lambda maze, options: {"rows": mazes.placed(maze.rows, options, needs_goal=False)},
    "graph": lambda graph, options: graphs.places(graph.nodes, options),
    "mdp": lambda mdp, options: transitions.places(list(mdp.number), options),
}


def adjusted(problem: Problem, options: ReadOptions) -> Problem:
    changes = PLACES[problem.kind](problem, options) if options.starts or options.goals else {}
    if options.numbers not in (None, problem.numbers):
        changes["numbers"] = options.numbers
    return problem.but(**changes) if changes else problem
