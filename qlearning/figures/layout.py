"""Where a graph's nodes are drawn. Weights play no part, so the picture stays put as they change."""

import itertools
from collections import Counter
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from qlearning.problems import Graph, words
from qlearning.problems.model import Floats

WHOLE_GRAPH = 40  # nodes; of a larger graph, only the route and its neighbourhood are drawn
ROUTE_NODES = 48
Places = dict[int, tuple[float, float]]  # by node, each coordinate from 0 to 1


class Drawing(NamedTuple):
    places: Places
    edges: list[tuple[int, int, float]]
    minor: set[int]  # nodes that only show the neighbourhood
    note: str = ""


def drawing(graph: Graph, routes: Sequence[Sequence[int]] = ()) -> Drawing:
    return _whole(graph, routes) if len(graph.nodes) <= WHOLE_GRAPH else _around_route(graph, routes)


def _whole(graph: Graph, routes: Sequence[Sequence[int]]) -> Drawing:
    edges, note = list(zip(*(column.tolist() for column in graph.arcs), strict=True)), ""
    count, weights = len(graph.nodes), Counter(edge[2] for edge in edges)
    worst = (max if graph.numbers == "cost" else min)(weights, default=0)
    fillers = len(weights) > 1 and len(edges) >= count * (count - 1) > 12 and 2 * weights[worst] > len(edges)
    pairs = frozenset((a, b) for a, b, weight in edges if a != b and not (fillers and weight == worst))
    if fillers:  # a full matrix in which one bad number stands for no edge
        taken = {pair for route in routes for pair in itertools.pairwise(route)}
        edges = [edge for edge in edges if edge[2] != worst or edge[:2] in taken]
        note = f"{weights[worst]} edges of {words.number(worst)} are not drawn"
    return Drawing(_as_dragged(graph) if graph.positions else spread_out(count, pairs), edges, set(), note)


def _as_dragged(graph: Graph) -> Places:
    """A node that has no place yet goes where there is most room."""
    places = {graph.number[name]: (x, y) for name, x, y in graph.positions}
    spots = np.array(list(itertools.product(np.linspace(0.05, 0.95, 10), repeat=2)))
    for node in range(len(graph.nodes)):
        if node not in places:
            room = np.linalg.norm(spots[:, None] - list(places.values()), axis=2).min(axis=1)
            places[node] = tuple(spots[room.argmax()].tolist())
    return dict(sorted(places.items()))


def spread_out(count: int, pairs: frozenset[tuple[int, int]], major: int = 0) -> Places:
    """The first `major` nodes keep their distances from each other, whatever it costs the rest."""
    return dict(enumerate(map(tuple, _least_stress(count, pairs, major).tolist()))) if count else {}


@lru_cache(128)
def _least_stress(count: int, pairs: frozenset[tuple[int, int]], major: int) -> Floats:
    """Stress majorisation: distances on the page follow the number of edges between nodes."""
    angles = np.pi - 2 * np.pi * np.arange(count) / count
    circle = np.stack([np.cos(angles), -np.sin(angles)], axis=1)
    hops = np.where(np.eye(count), 0, np.inf)
    for a, b in pairs:
        hops[a, b] = hops[b, a] = 1
    if count < 3 or (hops == 1).sum() > 0.7 * count * (count - 1):
        return _fitted(circle.round(9))
    for via in range(count):
        hops = np.minimum(hops, hops[:, via, None] + hops[via])
    hops[np.isinf(hops)] = hops[np.isfinite(hops)].max() + 1
    centring = np.eye(count) - 1 / count
    sizes, axes = np.linalg.eigh(-0.5 * centring @ hops**2 @ centring)
    places = axes[:, :-3:-1] * np.sqrt(np.abs(sizes[:-3:-1])) + 0.05 * circle
    weight = np.divide(1, hops**2, out=np.zeros_like(hops), where=hops > 0)
    weight[:major, :major] *= 100
    inverse = np.linalg.pinv(np.diag(weight.sum(axis=1)) - weight)
    for _ in range(100):
        pull = weight * hops / np.maximum(np.linalg.norm(places[:, None] - places, axis=2), 1e-9)
        places = inverse @ (np.diag(pull.sum(axis=1)) - pull) @ places
    places = places @ np.linalg.eigh(places.T @ places)[1][:, ::-1]  # the long way lies across
    places *= np.where([places[0, 0] > places[-1, 0], places[1, 1] > 0], -1, 1)
    places[:, 1] *= np.ptp(places[:, 1]) > 0.1 * np.ptp(places[:, 0])  # a chain lies flat
    return _fitted(places)


def _fitted(places: Floats) -> Floats:
    span = np.ptp(places, axis=0)
    return np.where(span > 0, (places - places.min(axis=0)) / np.maximum(span, 1e-9), 0.5)


def _around_route(graph: Graph, routes: Sequence[Sequence[int]]) -> Drawing:
    """The route winds down the page, with up to two other neighbours beside each node."""
    source, target, weight = graph.arcs
    chain = list(dict.fromkeys(node for route in routes for node in route)) or [graph.number[graph.start]]
    note = f"The route and its neighbours, of {len(graph.nodes):,} nodes"
    if len(chain) > ROUTE_NODES:
        note += f"; {len(chain) - ROUTE_NODES:,} in its middle are left out"
        chain = chain[: ROUTE_NODES // 2] + chain[-ROUTE_NODES // 2 :]
    across = min(max(int(np.sqrt(1.5 * len(chain))) + 1, 4), len(chain), 8)
    places, minor = {}, set()
    for position, node in enumerate(chain):
        row, column = divmod(position, across)
        places[node] = (float(across - 1 - column if row % 2 else column), float(row))
    edges = []
    steps = {pair for route in routes for pair in itertools.pairwise(route)}
    for node in chain:
        first, last = np.searchsorted(source, np.array([node, node + 1], source.dtype))
        (x, y), spots = places[node], [(0.3, -0.36), (-0.3, 0.36)]
        for other, amount in zip(target[first:last].tolist(), weight[first:last].tolist(), strict=True):
            if (node, other) in steps and other in places:
                edges.append((node, other, amount))
            elif other not in places and spots:
                right, down = spots.pop()
                places[other] = (x + right, y + down)
                minor.add(other)
                edges.append((node, other, amount))
    fitted = _fitted(np.array(list(places.values()))).tolist()
    return Drawing(dict(zip(places, map(tuple, fitted), strict=True)), edges, minor, note)
