"""Edits that people make to a graph. Each returns a new one."""

from collections.abc import Mapping

from qlearning.problems.errors import InputError, quoted
from qlearning.problems.graph import Graph


def reweighted(graph: Graph, weights: Mapping[tuple[str, str], float | None]) -> Graph:
    """With some edges set, or removed by None. In a two-way graph, either direction is the same edge."""

    def key(source: str, target: str) -> tuple[str, str]:
        return (min(source, target), max(source, target)) if graph.undirected else (source, target)

    latest = {key(*pair): (*pair, weight) for pair, weight in weights.items()}
    kept = [edge for edge in graph.edges if key(*edge[:2]) not in latest]
    return graph.but(edges=kept + [edge for edge in latest.values() if edge[2] is not None])


def with_node(graph: Graph, name: str) -> Graph:
    return graph.but(nodes=(*graph.nodes, _new_name(graph, name)))


def renamed(graph: Graph, old: str, new: str) -> Graph:
    names = {node: node for node in graph.nodes} | {old: _new_name(graph, new)}
    return graph.but(
        nodes=[names[node] for node in graph.nodes],
        edges=[(names[source], names[target], weight) for source, target, weight in graph.edges],
        start=names[graph.start],
        goals=[names[goal] for goal in graph.goals],
    )


def without_node(graph: Graph, name: str) -> Graph:
    """If it was the start or the only goal, the first or the last node takes over."""
    if not (nodes := [node for node in graph.nodes if node != name]):
        raise InputError("A graph needs at least one node.")
    return graph.but(
        nodes=nodes,
        edges=[edge for edge in graph.edges if name not in edge[:2]],
        start=nodes[0] if graph.start == name else graph.start,
        goals=[goal for goal in graph.goals if goal != name] or nodes[-1:],
    )


def _new_name(graph: Graph, name: str) -> str:
    if not name.strip():
        raise InputError("Type a name first.")
    if name.strip() in graph.nodes:
        raise InputError(f"There is already a node called {quoted(name.strip())}.")
    return name.strip()
