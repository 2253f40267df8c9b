import os
import subprocess
import sys

import networkx as nx
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from qlearning import Graph, InputError, Maze, load, train
from qlearning.experiment.result import Result
from qlearning.experiment.spec import Experiment
from qlearning.experiment.trainer import Trainer
from qlearning.learning.agent import NOW
from qlearning.learning.algorithms import ALGORITHMS
from qlearning.presets import PRESETS
from qlearning.problems import editing
from tests import oracles


@settings(max_examples=300)
@given(oracles.graphs(), st.sampled_from(list(ALGORITHMS)), st.integers(0, 99))
def test_automatic_learning_finds_networkxs_cheapest_route(graph, algorithm, seed):
    expected, result = oracles.cheapest(graph), train(graph, algorithm=algorithm, seed=seed)
    if isinstance(expected, str):
        assert (result.verdict, result.value, result.best) == (expected, None, None)
    else:
        assert (result.verdict, result.findings, result.path[-1]) == ("optimal", [], graph.goals[0])
        assert result.value == pytest.approx(expected, abs=1e-6)


@given(oracles.graphs("reward"))
def test_automatic_learning_collects_the_most_reward(graph):
    result = train(graph)
    if result.verdict != "no-route":
        assert result.value == pytest.approx(
            oracles.value_iteration(oracles.graph_table(graph), 0.9)[1]["0"], rel=1e-12, abs=1e-9
        )


@settings(max_examples=200)
@given(oracles.mazes())
def test_automatic_learning_solves_mazes_as_networkx_does(maze):
    network, start, goal = oracles.maze_network(maze)
    result = train(maze)
    if not nx.has_path(network, start, goal):
        assert result.verdict == "no-route"
    else:
        assert result.verdict == "optimal"
        assert result.value == pytest.approx(nx.dijkstra_path_length(network, start, goal))
        assert nx.path_weight(network, result.path, "weight") == pytest.approx(result.value)


@pytest.mark.parametrize(("length", "rules"), [(600, {"step_reward": -1}), (1024, {"numbers": "reward"})])
def test_a_long_corridor_is_not_lost_to_rounding(length, rules):
    result = train(Maze("S" + "." * (length - 2) + "G", **rules))
    assert (result.verdict, len(result.path), result.findings) == ("optimal", length, [])


def test_a_goal_too_far_for_the_usual_discount_gets_a_milder_one():
    rows = ["S" + "." * 999, *["#" * 999 + ".", "." * 1000, "." + "#" * 999, "." * 1000] * 4]
    maze = Maze([*rows[:-1], "." * 999 + "G"], numbers="reward")
    assert 0.9**9000 == 0 < maze.discount**9000


def test_a_road_network_with_widely_spread_costs():
    network = nx.connected_watts_strogatz_graph(3000, 4, 0.02, seed=1)
    for (*_, data), power in zip(network.edges(data=True), np.random.default_rng(0).uniform(-3, 6, 6000), strict=True):
        data["cost"] = 10**power
    result = train(network, start=0, goal=1500)
    assert result.value == pytest.approx(nx.dijkstra_path_length(network, 0, 1500, "cost"), rel=1e-12)


def test_the_curves_end_on_a_plateau():
    result = train("dyna-maze")
    assert result.episodes >= 1.5 * result.optimal_from
    assert result.curves.loc[result.optimal_from :, "greedy_worth"].dropna().tolist()[0] == pytest.approx(0.95**13)
    assert result.curves["q_error"].iloc[-1] < 1e-9


@pytest.mark.parametrize("algorithm", ALGORITHMS)
@pytest.mark.parametrize("name", ["trap-maze", "four-by-three"])
def test_a_run_does_not_depend_on_how_it_is_cut_up(name, algorithm):
    experiment = PRESETS[name].experiment.but(algorithm=algorithm, seed=3, episodes=None if name == "trap-maze" else 60)
    whole, pieces = Trainer(experiment).finish(), Trainer(experiment)
    while not pieces.finished:
        pieces.advance(37)
        Result(pieces)
    assert Result(whole).q.tobytes() == Result(pieces).q.tobytes()
    assert Result(whole).curves.equals(Result(pieces).curves)
    assert not Result(whole).curves.equals(train(experiment, seed=4).curves)


def test_giving_alpha_means_the_plain_textbook_algorithm():
    result = train("seven-nodes", alpha=0.3, episodes=17)
    plain = {"alpha": 0.3, "epsilon": 0.1, "initial_q": 0, "scouting": 0, "alpha_decay": 0, "epsilon_decay": 0}
    assert result.settings.items() >= plain.items()
    assert (result.episodes, result.updates) == (17, result.curves["steps"].sum())


@pytest.mark.parametrize("name", ["seven-nodes", "frozen-lake-4x4"])
def test_the_resolved_settings_give_the_same_run(name):
    result = train(name)
    assert train(load(name), **result.settings).q.tobytes() == result.q.tobytes()


def test_the_step_cap_bootstraps_and_the_goal_does_not():
    result = train(Graph([("A", "B", 1), ("B", "G", 2), ("G", "G", 9)]), alpha=1, initial_q=5, episodes=1, max_steps=1)
    assert result.q_table.loc["A", "B"] == 1 + 5
    assert train(result.problem, alpha=1, initial_q=5, episodes=1).q_table.loc["B", "G"] == 2


def test_random_starts_reach_what_the_greedy_route_skips():
    graph = Graph([("A", "G", 1), ("A", "B", -9), ("B", "G", 4)], numbers="reward", goals="G")
    assert train(graph, alpha=1, epsilon=0, episodes=90, random_starts=True).visits[-1] > 15


def test_untouched_ties_do_not_solve_the_maze_for_the_learner():
    maze = Maze(["..#G", "S.#.", "....", "...."], numbers="reward")
    results = [train(maze, alpha=1, episodes=1, max_steps=10_000, seed=seed) for seed in range(10)]
    assert [(np.count_nonzero(result.q), result.reaches_goal) for result in results] == [(1, False)] * 10


def test_an_untrained_table_is_not_helped_along():
    result = train(Maze("G......S", numbers="reward", bumps=True), alpha=0, episodes=50)
    assert (result.verdict, result.reaches_goal) == ("suboptimal", False)


@pytest.mark.parametrize("bad", [{"alpha": 2}, {"episodes": 0}, {"algorithm": "magic"}, {"alhpa": 1}, {"slip": 0.1}])
def test_a_bad_setting_is_named(bad):
    with pytest.raises(InputError, match=next(iter(bad))):
        train("seven-nodes", **bad)


DIGEST = """
import hashlib, qlearning
from qlearning.learning.algorithms import ALGORITHMS
names = ("trap-maze", "four-by-three", "six-rooms")
runs = [qlearning.train(name, algorithm=a, episodes=12, scouting=100) for a in ALGORITHMS for name in names]
digest = hashlib.sha256(b"".join(run.q.tobytes() + run.policy.tobytes() for run in runs)).hexdigest()
"""


def run_python(code, **environment):
    done = subprocess.run([sys.executable, "-c", code], env=os.environ | environment, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done.stdout.strip()


def test_plain_python_gives_the_compiled_codes_bits():
    exec(DIGEST, compiled := {})
    assert run_python(DIGEST + "print(digest)", NUMBA_DISABLE_JIT="1") == compiled["digest"]


def test_a_second_process_finds_the_kernels_on_disk():
    code = """
import qlearning
from qlearning.planning import kernel as planning
from qlearning.learning.loop import LOOPS
for name in ("seven-nodes", "frozen-lake-4x4", "cliff-walking"):
    qlearning.train(name, episodes=5)
kernels = [LOOPS["q-learning"].run, planning.read, planning.evaluate, planning.improve, planning.head_for]
print([(len(k.compiled.stats.cache_hits), len(k.compiled.stats.cache_misses)) for k in kernels])
"""
    run_python(code)
    assert run_python(code) == str([(1, 0)] * 5)


@pytest.mark.parametrize("seed", range(4))
def test_values_cross_a_wide_and_very_slippery_maze_before_alpha_falls(seed):
    maze = editing.obstacles(editing.resized(Maze("SG", numbers="reward", slip=2 / 3, gamma=0.99), 30, 30), 3)
    run = Trainer(Experiment(maze).but(seed=seed), film=False)
    run.advance(120_000_000)
    assert (run.finished, Result(run).verdict) == (True, "optimal")


def test_the_automatic_cap_allows_a_long_cheap_route_past_dear_shortcuts():
    chain = [(n, n + 1, 1) for n in range(12_000)] + [(0, n, 10**6) for n in range(2, 12_001)]
    assert Trainer(Experiment(Graph(chain))).settings.max_steps > 12_000


def test_no_field_of_the_loops_record_is_hidden_by_a_method_in_plain_python():
    assert set(NOW.names) & set(dir(np.record)) == set()
