"""The whole of train() on large maps under automatic settings, against NetworkX's Dijkstra on a prebuilt graph."""

from statistics import median

import networkx as nx
import numpy as np
from scipy.spatial import Delaunay

from benchmarks.common import heading, rooms, row, scattered, timed
from benchmarks.first_release import first_release
from qlearning import Graph, Maze, train
from qlearning.problems import editing


def muddy(maze, seed):
    grid = maze.grid.copy()
    grid[(grid == ord(".")) & (np.random.default_rng(seed).random(grid.shape) < 0.3)] = ord("~")
    return maze.but(rows=[line.tobytes().decode() for line in grid])


def roads(towns, seed):
    """Random towns, with two thirds of the roads between neighbours, crossed from corner to corner."""
    rng = np.random.default_rng(seed)
    places = rng.random((towns, 2))
    corners = Delaunay(places).simplices
    pairs = np.unique(np.sort(np.concatenate([corners[:, :2], corners[:, 1:], corners[:, ::2]])), axis=0)
    lengths = np.linalg.norm(places[pairs[:, 0]] - places[pairs[:, 1]], axis=1)
    kept = (rng.random(len(pairs)) < 2 / 3) & (lengths < 5 / towns**0.5)
    network = nx.Graph()
    network.add_weighted_edges_from(zip(*pairs[kept].T.tolist(), (1e5 * lengths[kept]).round().tolist(), strict=True))
    joined = sorted(max(nx.connected_components(network), key=len), key=lambda town: places[town].sum())
    return Graph(list(network.edges(data="weight")), start=str(joined[0]), goals=[joined[-1]], undirected=True)


def network_of(model):
    network = nx.DiGraph()
    weights = -model.reward if model.costs else np.ones(model.moves)
    network.add_weighted_edges_from(
        zip(model.state_of.tolist(), model.next_state.tolist(), weights.tolist(), strict=True)
    )
    return network


def trained(problem):
    """From a copy that has not built its model, to the verdict in words."""
    fresh = problem.but()
    return timed(lambda: (result := train(fresh), result.headline, result.findings)[0])


def main(options):
    for name in ("trap-maze", "four-by-three", "seven-nodes"):
        train(name)
    heading("problem", "verdict", "updates (M)", "train() (s)", "Dijkstra (s)", "train() ÷ Dijkstra")
    for name, make in {
        "rooms 512×512": lambda: rooms(options.map),
        "obstacles 512×512": lambda: scattered(512, options.seed),
        "corridors 1,023×1,023": lambda: editing.corridors(editing.resized(Maze("SG"), 1023, 1023), options.seed),
        "rooms, diagonals": lambda: rooms(options.map, diagonals=True),
        "obstacles, mud": lambda: muddy(scattered(512, options.seed), options.seed),
        "obstacles, discounted goal reward": lambda: scattered(512, options.seed, numbers="reward"),
        "roads, 100,000 nodes": lambda: roads(100_000, options.seed),
    }.items():
        problem = make()
        network, start = network_of(problem.model), problem.model.start
        rounds = [
            (*trained(problem), timed(lambda: nx.single_source_dijkstra_path_length(network, start))[0])  # noqa: B023
            for _ in range(3)
        ]
        ours, result, theirs = median(r[0] for r in rounds), rounds[0][1], median(r[2] for r in rounds)
        row(name, result.verdict, result.updates / 1e6, ours, theirs, ours / theirs)

    heading("slip 0.2", "verdict", "updates (M)", "train() (s)", "0.1.0's verdict", "0.1.0 (s)", "times sooner")
    with first_release() as trained_then:
        for name, problem in {
            "obstacles 100×100, costs": scattered(100, options.seed, slip=0.2),
            "obstacles 150×150, costs": scattered(150, options.seed, slip=0.2),
            "obstacles 200×200, costs": scattered(200, options.seed, slip=0.2),
            "obstacles 100×100, discounted goal reward": scattered(100, options.seed, slip=0.2, numbers="reward"),
            "open 60×60, discounted goal reward": editing.cleared(scattered(60, slip=0.2, numbers="reward")),
        }.items():
            (seconds, result), (then, verdict) = trained(problem), trained_then(problem)
            row(name, result.verdict, result.updates / 1e6, seconds, verdict, then, then / seconds)
