"""A graph on the board: all of it, or its routes and their neighbours."""

from collections.abc import Sequence

import numpy as np

from qlearning.figures import layout
from qlearning.figures.drawings import Drawing, Scene, Values, packed
from qlearning.problems import Graph, words


class GraphDrawing(Drawing):
    def __init__(self, graph: Graph) -> None:
        self.graph = graph

    def stage(self, routes: Sequence[Sequence[int]]) -> Scene:
        graph = self.graph
        drawn, goals = layout.drawing(graph, routes), set(graph.goals)
        nodes = [
            {"id": node, "name": (name := graph.nodes[node]), "at": place, "minor": node in drawn.minor}
            | {"start": name == graph.start, "goal": name in goals}
            for node, place in drawn.places.items()
        ]
        edges = [(source, target, words.number(weight, 4)) for source, target, weight in drawn.edges]
        return {"kind": "graph", "nodes": nodes, "edges": edges, "undirected": graph.undirected, "note": drawn.note}

    def places(self, stage: Scene, states: Sequence[int]) -> list[int]:
        return np.array(states, int)[np.isin(states, _shown(stage))].tolist()

    def view(self, stage: Scene, values: Values, stride: int = 1) -> Scene:
        model, shown, known = self.graph.model, _shown(stage), values.known
        action = np.append(model.action, 0)[values.policy].astype(np.int64)
        return {
            "heat": packed(values.levels[shown]),
            "arrows": np.where(known, action, -1)[shown].tolist(),
            "values": [words.number(model.shown(values.tops[node]), 4) if known[node] else "" for node in shown],
        }


def _shown(stage: Scene) -> list[int]:
    return [node["id"] for node in stage["nodes"]]


drawing = GraphDrawing
