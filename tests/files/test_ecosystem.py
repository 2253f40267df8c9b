import pickle
from decimal import Decimal
from fractions import Fraction

import gymnasium
import networkx as nx
import numpy as np
import pandas as pd
import pytest
from gymnasium.utils.env_checker import check_env

from qlearning import MDP, InputError, load, solve, to_gymnasium, train
from tests import oracles

MATRIX = np.array([[np.nan, 1, 5], [np.nan, np.nan, 2], [np.nan] * 3])


@pytest.mark.parametrize(
    ("source", "path"),
    [
        (MATRIX, "012"),
        (MATRIX.tolist(), "012"),
        (pd.DataFrame(MATRIX), "012"),
        (pd.DataFrame(MATRIX, list("xyz"), list("xyz")), "xyz"),
        (pd.DataFrame(MATRIX, [7, 8, 9], [7, 8, 9]), "789"),
        (pd.DataFrame({"source": list("xyx"), "target": list("yzz"), "weight": [1, 2, 5]}), "xyz"),
        ([("x", "y", 1), ("y", "z", 2), ("x", "z", 5)], "xyz"),
        (nx.DiGraph([("x", "y", {"weight": 1}), ("y", "z", {"weight": 2}), ("x", "z", {"weight": 5})]), "xyz"),
    ],
)
def test_python_objects_go_straight_in(source, path):
    result = train(source, numbers="cost")
    assert (result.path, result.value) == (list(path), 3)


def test_a_networkx_grid_has_pairs_for_names():
    assert train(nx.grid_2d_graph(4, 5), start=(3, 0), goal=(0, 4)).value == 7


def test_a_numpy_grid_is_a_maze():
    assert load(np.array([[0, 0, 1], [1, 0, 0]]), wall=1, start=(0, 0), goal=(1, 2)).rows == ("S.#", "#.G")


@pytest.mark.parametrize("kind", [Decimal, Fraction, str, np.float32])
def test_networkx_weights_of_any_type(kind):
    network = nx.DiGraph([(a, b, {"km": kind(w), "road": "A1"}) for a, b, w in ["xy1", "yz2", "xz5"]])
    assert solve(network, numbers="cost").best == 3
    network.add_edge("z", "x", km="far")
    with pytest.raises(InputError, match="“km”"):
        load(network, numbers="cost")


@pytest.mark.parametrize(
    "wrap",
    [
        lambda env: gymnasium.wrappers.TransformReward(env, lambda reward: reward - 1),
        lambda env: gymnasium.wrappers.TransformAction(env, lambda action: 3 - action, None),
        gymnasium.wrappers.FlattenObservation,
        type("Shaped", (gymnasium.Wrapper,), {"step": lambda self, action: self.env.step(0)}),
    ],
)
def test_a_wrapper_that_changes_the_task_is_refused(wrap):
    wrapped = wrap(gymnasium.make("CliffWalking-v1"))
    with pytest.raises(InputError, match=type(wrapped).__name__):
        load(gymnasium.wrappers.RecordEpisodeStatistics(wrapped))


@pytest.mark.filterwarnings("error")
def test_a_time_limit_is_held_against_the_best_route():
    assert solve(gymnasium.make("CliffWalking-v1", max_episode_steps=13), gamma=1).best == -13
    with pytest.raises(InputError, match="12 steps is too short"):
        load(gymnasium.make("CliffWalking-v1", max_episode_steps=12))
    with pytest.warns(UserWarning, match="from 82% to 74%"):  # 14/17, and what Gymnasium's registry notes as optimal
        load(gymnasium.make("FrozenLake-v1"), gamma=0.99)


def test_a_lakes_goals_are_its_g_cells():
    lake = gymnasium.make("FrozenLake-v1", desc=["GFS", "FFH"], is_slippery=False, reward_schedule=(1, 1, 0))
    assert load(lake).goals == (0,)


@pytest.mark.filterwarnings("ignore:The environment's time limit")
@pytest.mark.parametrize("name", ["Taxi-v4", "CliffWalking-v1", "FrozenLake-v1"])
def test_exact_values_of_gymnasium_worlds(name):
    environment = gymnasium.make(name)
    expected = oracles.value_iteration(environment.unwrapped.P, 0.9)[1]
    solution, starts = solve(environment), environment.unwrapped.initial_state_distrib
    played = list(solution.q_table.dropna().index)
    assert len(played) >= 0.65 * len(expected)
    assert solution.values[played].tolist() == pytest.approx([expected[state] for state in played], abs=1e-9)
    assert solution.best == pytest.approx(starts @ list(expected.values()))
    result = train(environment)
    assert (result.verdict, result.findings, result.reaches_goal) == ("optimal", [], True)


def test_an_environment_without_a_table_is_refused():
    with pytest.raises(InputError, match="transition table"):
        train(gymnasium.make("CartPole-v1"))


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("name", ["trap-maze", "four-by-three", "seven-nodes", "race-car", "maximization-bias"])
def test_a_problem_goes_out_as_an_environment(name):
    check_env(to_gymnasium(name))


def test_a_students_agent_can_play_it():
    environment, table = to_gymnasium("trap-maze"), solve("trap-maze").q_table
    (state, info), rewards, ended = environment.reset(seed=0), [], False
    assert info["action_mask"].tolist() == [0, 1, 1, 1]
    while not ended:
        state, reward, ended, _, _ = environment.step(np.nanargmax(table.loc[divmod(state, 5)]))
        rewards.append(reward)
    assert rewards == [0] * 8 + [1]


@pytest.mark.parametrize("name", ["book-grid", "recycling-robot", "six-rooms", "gridworld-5x5"])
def test_the_exposed_table_gives_the_exact_answer(name):
    environment, problem = pickle.loads(pickle.dumps(to_gymnasium(name))), load(name)
    values = oracles.value_iteration(environment.P, problem.discount)[1]
    assert environment.initial_state_distrib @ list(values.values()) == pytest.approx(solve(name).best)
    assert load(gymnasium.make(environment.spec)) == problem


def test_an_environment_has_the_noise_of_its_mdp():
    environment = to_gymnasium(MDP([("a", "x", "a", 1, 3, 2)]))
    environment.reset(seed=0)
    rewards = [environment.step(0)[1] for _ in range(2000)]
    assert (np.mean(rewards), np.std(rewards)) == pytest.approx((3, 2), abs=0.15)
