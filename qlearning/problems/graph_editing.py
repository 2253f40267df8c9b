"""Edits that people make to a graph. Each returns a new graph."""

import itertools
from collections.abc import Iterator, Mapping, Sequence
from string import ascii_uppercase

from qlearning.problems.errors import InputError, quoted
from qlearning.problems.graph import Graph

BLANK = Graph(nodes="AB")


def reweighted(graph: Graph, weights: Mapping[tuple[str, str], float | None]) -> Graph:
    """With some edges set, or removed by None.

    In a two-way graph, an edge given in the other direction follows, and is still there once edges are one-way.
    """
    latest: dict[tuple[str, str], float | None] = {}
    for (source, target), weight in weights.items():
        latest[source, target] = weight
        if graph.undirected and (weight is not None or weights.get((target, source)) is None):
            latest[target, source] = weight
        elif graph.undirected:  # half of a pasted matrix may be left empty
            latest[source, target] = weights[target, source]
    edges = [(source, target, latest.get((source, target), weight)) for source, target, weight in graph.edges]
    there = {edge[:2] for edge in edges}
    edges += [(*pair, latest[pair]) for pair, weight in weights.items() if weight is not None and pair not in there]
    return graph.but(edges=[edge for edge in edges if edge[2] is not None])


def spare_names(graph: Graph) -> Iterator[str]:
    """Names for new nodes: the next numbers where nodes are numbered, and otherwise letters."""
    if all(name.isdecimal() for name in graph.nodes):
        names: Iterator[str] = map(str, itertools.count(max(map(int, graph.nodes)) + 1))
    else:
        names = (
            "".join(name) for size in itertools.count(1) for name in itertools.product(ascii_uppercase, repeat=size)
        )
    return (name for name in names if name not in graph.number)


def with_nodes(graph: Graph, *names: str) -> Graph:
    return graph.but(nodes=(*graph.nodes, *map(_name, names)))


def renamed(graph: Graph, new_names: Mapping[str, str]) -> Graph:
    _check_known(graph, *new_names)
    names = {node: node for node in graph.nodes} | {old: _name(new) for old, new in new_names.items()}
    return graph.but(
        nodes=[names[node] for node in graph.nodes],
        edges=[(names[source], names[target], weight) for source, target, weight in graph.edges],
        start=names[graph.start],
        goals=[names[goal] for goal in graph.goals],
        positions=[(names[node], x, y) for node, x, y in graph.positions],
    )


def without_node(graph: Graph, name: str) -> Graph:
    """If it was the start or the only goal, the first or the last node takes over."""
    _check_known(graph, name)
    if not (nodes := [node for node in graph.nodes if node != name]):
        raise InputError("A graph needs at least one node.")
    return graph.but(
        nodes=nodes,
        edges=[edge for edge in graph.edges if name not in edge[:2]],
        start=nodes[0] if graph.start == name else graph.start,
        goals=nodes[-1:] if graph.goals == (name,) else [goal for goal in graph.goals if goal != name],
        positions=[position for position in graph.positions if position[0] != name],
    )


def moved(graph: Graph, places: Mapping[str, Sequence[float]]) -> Graph:
    """Three digits are finer than a pixel, and keep a link short."""
    placed = {node: at for node, *at in graph.positions} | {node: list(at) for node, at in places.items()}
    return graph.but(positions=[(node, round(x, 3), round(y, 3)) for node, (x, y) in placed.items()])


def _check_known(graph: Graph, *names: str) -> None:
    for name in names:
        if name not in graph.number:
            raise InputError(f"There is no node called {quoted(name)}.")


def _name(typed: str) -> str:
    if not typed.strip():
        raise InputError("A node needs a name.")
    return typed.strip()
