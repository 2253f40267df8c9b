"""A graph on the board: all of it, or its routes and their neighbours."""

from collections.abc import Sequence

import numpy as np

from qlearning.figures import layout
from qlearning.figures.drawings import Drawing, Scene, Values, packed
from qlearning.figures.names import told_apart
from qlearning.problems import Graph, Problem, words

LABEL_LETTERS = 16


class NodeDrawing(Drawing):
    """A stage whose "nodes" are states, known by their places."""

    def __init__(self, problem: Problem) -> None:
        self.problem = problem

    def places(self, stage: Scene, states: Sequence[int]) -> list[int]:
        if not len(states):  # a stage alone needs no model
            return []
        places = self.problem.model.place[np.array(states, int)]
        return places[np.isin(places, self.shown(stage))].tolist()

    def shown(self, stage: Scene) -> list[int]:
        return [node["id"] for node in stage["nodes"] if "action" not in node]

    def pointed_at(self, stage: Scene, moves: Sequence[int]) -> list[int]:
        """What the arrows of some moves point at."""
        return self.problem.model.action[list(moves)].tolist()

    def view(self, stage: Scene, values: Values, stride: int = 1) -> Scene:
        model, shown = self.problem.model, self.shown(stage)

        def best(state: int) -> list[int]:
            if values.tied is None:
                return [int(values.policy[state])]
            first, last = model.first_move[state : state + 2].tolist()
            return (first + np.flatnonzero(values.tied[first:last])).tolist()

        choosing = values.known & ~model.terminal & (values.policy < model.moves)
        return {
            "heat": packed(values.levels[shown]),
            "arrows": [self.pointed_at(stage, best(state)) if choosing[state] else [] for state in shown],
            "values": [words.number(model.shown(values.tops[at]), 3) if values.known[at] else "" for at in shown],
        }


def named(names: dict[int, str], starts: Sequence[str], goals: Sequence[str]) -> list[Scene]:
    """Nodes for a stage."""
    labels, roles = told_apart(list(names.values()), LABEL_LETTERS), (set(starts), set(goals))
    return [
        {"id": node, "name": name, "label": labels.get(name, name), "start": name in roles[0], "goal": name in roles[1]}
        for node, name in names.items()
    ]


class GraphDrawing(NodeDrawing):
    problem: Graph

    def stage(self, routes: Sequence[Sequence[int]]) -> Scene:
        graph = self.problem
        drawn = layout.drawing(graph, routes)
        nodes = named({node: graph.nodes[node] for node in drawn.places}, [graph.start], graph.goals)
        return {
            "kind": "graph",
            "nodes": [node | {"at": drawn.places[node["id"]], "minor": node["id"] in drawn.minor} for node in nodes],
            "edges": [(a, b, words.number(weight, 4), repr(weight).removesuffix(".0")) for a, b, weight in drawn.edges],
            "undirected": graph.undirected,
            "whole": len(graph.nodes) <= layout.WHOLE_GRAPH,
            "note": drawn.note,
        }


drawing = GraphDrawing
