import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from qlearning import MDP, Graph, Maze, solve, train
from qlearning.planning import policies
from tests import oracles


@settings(max_examples=400)
@given(oracles.graphs())
def test_costs_agree_with_networkx(graph):
    expected, solution = oracles.cheapest(graph), solve(graph)
    assert (solution.verdict if solution.best is None else solution.best) == pytest.approx(expected, abs=1e-6)


@given(oracles.graphs("reward"), st.sampled_from([0, 0.5, 0.9]))
def test_rewards_agree_with_value_iteration(graph, gamma):
    expected, table = oracles.value_iteration(oracles.graph_table(graph), gamma)[0], solve(graph, gamma=gamma).q_table
    for state, row in expected.items():
        assert table.loc[state].dropna().to_dict() == pytest.approx(row, rel=1e-12, abs=1e-9)


@settings(max_examples=60)
@given(
    oracles.mazes("......#T", numbers="reward", slip=0.3, step_reward=-0.1), st.sampled_from([0.9, 1]), st.booleans()
)
def test_slippery_values_agree_with_value_iteration(maze, gamma, sparse):
    model = maze.model
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(policies, "BANDED_WORK", -1 if sparse else 10**9)
        solution = solve(maze, gamma=gamma)
    if solution.verdict == "no-route":
        return
    table = {state: {} for state in np.flatnonzero(model.reachable)}
    for move in np.flatnonzero(model.reachable[model.state_of]):
        outcomes = zip(
            *(part[model.outcomes(move)] for part in (model.chance, model.next_state, model.reward)), strict=True
        )
        table[model.state_of[move]][move] = [(*outcome, False) for outcome in outcomes]
    assert solution.best == pytest.approx(oracles.value_iteration(table, gamma, 600)[1][model.start], abs=1e-6)


@pytest.mark.parametrize(
    ("edges", "rules", "verdict", "best"),
    [
        ("S G 5, X Y -1, Y X -1, Y G 1", {}, "optimal", 5),  # a negative cycle out of reach
        ("S G 5, S X 1, X Y -1, Y X -1", {}, "optimal", 5),  # and one with no way out
        ("S G 5, S X 1, X X 1", {"numbers": "reward", "gamma": 1}, "unbounded", None),
        ("S G -5, S S 0", {"numbers": "reward", "gamma": 1}, "optimal", 0),  # idling is free
        ("S D -1, S G -4", {"numbers": "reward"}, "optimal", -4),  # getting stuck saves nothing
        ("S G 5, S S 0", {}, "optimal", 5),  # but is no route
        ("S G 1000000.001, S A 0.0005, A G 1000000", {}, "optimal", 1000000.0005),
    ],
)
def test_awkward_cycles_and_close_calls(edges, rules, verdict, best):
    graph = Graph([edge.split() for edge in edges.split(", ")], goals="G", **rules)
    assert [(answer.verdict, answer.value) for answer in (solve(graph), train(graph))] == [(verdict, best)] * 2


def test_with_slip_a_trap_is_still_no_short_cut():
    assert solve(Maze("TS.......G", slip=0.5)).best == pytest.approx(8 / 0.5)


def test_a_start_that_is_the_goal():
    result = train(Graph([], nodes=["only"]))
    assert (result.verdict, result.value, result.path, len(result.curves)) == ("optimal", 0, ["only"], 0)


def test_a_route_into_a_dead_end_has_no_cost():
    graph = Graph([("S", "D", 1), ("S", "G", 9)], goals="G")
    result = train(graph, alpha=0, episodes=1)
    assert (result.path, result.value, result.best) == (["S", "D"], None, 9)


@pytest.mark.parametrize(
    ("source", "settings", "headline"),
    [
        ("seven-nodes", {}, "Optimal · A → B → C → F → E → G · cost 16 · within "),
        ("trap-maze", {}, "Optimal · 9 moves · value 0.43"),
        ("seven-nodes", {"alpha": 0, "episodes": 1}, "Not optimal: 17, the best is 16"),
        ("four-by-three", {}, "Optimal · reaches the goal 9"),
        ("S#G", {}, "No route"),
        ("S.G", {"step_reward": 1, "gamma": 1}, "No best route: a cycle pays without end"),
        ("S.G", {"step_reward": 1}, "The best policy never reaches the goal · value 10"),
    ],
)
def test_the_headline(source, settings, headline):
    assert train(source, **settings).headline.startswith(headline)


@pytest.mark.parametrize("gamma", [0.9, 1])
def test_a_large_tangled_mdp_agrees_with_plain_value_iteration(gamma):
    rng = np.random.default_rng(1)
    after, pay = rng.integers(0, 5500, (5000, 2, 2)), rng.normal(size=(5000, 2, 2)) - 2
    rows = [(s, a, after[s, a, o], 0.5, pay[s, a, o]) for s, a, o in np.ndindex(after.shape)]
    values = np.zeros(5500)
    for _ in range(400):
        values[:5000] = (pay + gamma * values[after]).mean(axis=2).max(axis=1)
    assert solve(MDP(rows, gamma=gamma)).values[range(5000)].tolist() == pytest.approx(values[:5000], rel=1e-9)
