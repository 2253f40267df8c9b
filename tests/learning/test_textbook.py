"""Published figures. Margins are about four standard errors of the runs made here."""

from collections import Counter

import numpy as np
import pytest

from qlearning import compare, solve
from qlearning.experiment.comparison import Comparison
from qlearning.learning.algorithms import ALGORITHMS
from qlearning.presets import PRESETS


def classic(name, **changes):
    preset = PRESETS[name]
    comparison = Comparison(preset.experiment, preset.classic.but(defaults=preset.classic_settings, **changes))
    comparison.run()
    return comparison


@pytest.mark.parametrize(
    ("name", "best"),
    [
        ("seven-nodes", 16),
        ("seven-nodes-rewards", 6 + 0.9 * 2 + 0.81 * 6 + 0.729 * 6),
        ("seven-nodes-tutorial", 17.034),
        ("trap-maze", 0.9**8),
        ("six-rooms", 320),
        ("cliff-walking", -13),
        ("windy-gridworld", -15),
        ("dyna-maze", 0.95**13),
        ("frozen-lake-4x4", 0.542026),
        ("frozen-lake-8x8", 0.414640),
    ],
)
def test_the_best_value_of_each_example(name, best):
    assert solve(name).best == pytest.approx(best, abs=1e-6)


def test_four_by_three_matches_russell_and_norvig_in_every_cell():
    published = [0.8516, 0.9078, 0.9578, 0, 0.8016, 0.7003, 0, 0.7453, 0.6953, 0.6514, 0.4279]
    assert solve("four-by-three").values.tolist() == pytest.approx(published, abs=5e-5)


def test_six_rooms_matches_its_tutorial():
    for scale, ends in ((1, False), (5, True)):
        table = solve("six-rooms", goal_ends=ends).q_table * scale
        assert [table.loc[pair] for pair in [("1", "5"), ("3", "1"), ("3", "2")]] == pytest.approx([500, 400, 256])


def grid(text):
    return [float(number) for number in text.replace("/", " ").split()]


def test_figure_3_2_the_random_policy_on_the_five_by_five():
    published = "3.3 8.8 4.4 5.3 1.5/1.5 3.0 2.3 1.9 .5/.1 .7 .7 .4 -.4/-1.0 -.4 -.4 -.6 -1.2/-1.9 -1.3 -1.2 -1.4 -2.0"
    assert solve("gridworld-5x5", policy="random").values.tolist() == pytest.approx(grid(published), abs=0.05)


def test_figure_3_5_its_optimal_values_and_actions():
    published = (
        "22 24.4 22 19.4 17.5/19.8 22 19.8 17.8 16/17.8 19.8 17.8 16 14.4/16 17.8 16 14.4 13/14.4 16 14.4 13 11.7"
    )
    plan = solve("gridworld-5x5", method="value-iteration")
    assert plan.values.tolist() == pytest.approx(grid(published), abs=0.05)
    arrows = ["".join(action[0] for action in actions) for actions in plan.actions]
    assert arrows == ["r", "urdl", "l", "urdl", "l", "ur", "u", "ul", "l", "l", *["ur", "u", "ul", "ul", "ul"] * 3]


@pytest.mark.parametrize(
    ("sweeps", "upper_half"),
    [
        (1, "0 -1 -1 -1/-1 -1 -1 -1"),
        (2, "0 -1.7 -2 -2/-1.7 -2 -2 -2"),
        (3, "0 -2.4 -2.9 -3/-2.4 -2.9 -3 -2.9"),
        (10, "0 -6.1 -8.4 -9/-6.1 -7.7 -8.4 -8.4"),
        (None, "0 -14 -20 -22/-14 -18 -20 -20"),
    ],
)
def test_figure_4_1_policy_evaluation(sweeps, upper_half):
    values = solve("gridworld-4x4", policy="random", sweeps=sweeps).values.tolist()
    assert values == pytest.approx(grid(upper_half) + grid(upper_half)[::-1], abs=0.051)


def test_figure_6_5_maximization_bias():
    comparison = classic("maximization-bias", runs=2000)
    single, double = (comparison.band(number, "action").mean for number in range(2))
    assert (single[19:24].mean(), single[-10:].mean()) == pytest.approx((0.94, 0.11), abs=0.025)
    assert (double.max() < 0.56, double[-10:].mean()) == (True, pytest.approx(0.07, abs=0.02))


@pytest.mark.parametrize(
    ("name", "runs", "goals", "margin"),
    [("blocking-maze", 300, [74.2, 133.8], 11), ("shortcut-maze", 60, [283.4, 364.5], 22)],
    ids=["Figure 8.4", "Figure 8.5"],
)
def test_dyna_q_plus_finds_the_changed_world(name, runs, goals, margin):
    comparison = classic(name, runs=runs)
    assert [comparison.band(number, "total").mean[-1] for number in range(2)] == pytest.approx(goals, abs=margin)
    assert comparison.headline.startswith("Dyna-Q+ earns more in all")


def test_the_tutorials_settings_give_each_seed_its_own_route():
    runs = 5000
    routes = Counter(
        "".join("ABCDEFG"[s] for s in t.route.states) for t in compare("seven-nodes-tutorial", runs=runs).trials[0]
    )
    for route, share in {"ACEG": 0.174, "ABEG": 0.170, "ADCEG": 0.083, "ACFEG": 0.077}.items():
        assert routes[route] / runs == pytest.approx(share, abs=4 * (share * (1 - share) * (1 / runs + 1e-4)) ** 0.5)


def test_fifty_slow_episodes_nearly_always_solve_the_trap_maze():
    share = compare("trap-maze", runs=5000, alpha=0.01, epsilon=0.1, episodes=50).rows()[0]["optimal"]
    assert share == pytest.approx(0.998, abs=0.003)


def test_on_the_cliff_q_learning_walks_the_edge_and_sarsa_earns_more():
    comparison = classic("cliff-walking")
    assert [row["late_return"] for row in comparison.rows()] == pytest.approx([-51, -27], abs=3.5)
    edge, away = ([comparison.base.problem.name(s) for s in comparison.typical_run(n).route.states] for n in (0, 1))
    assert edge == [(3, 0), *[(2, column) for column in range(12)], (3, 11)]
    assert all(row < 2 for row, column in away if 3 <= column <= 8)


def test_planning_shortens_the_dyna_maze():
    comparison = classic("dyna-maze", runs=200)
    reached = [1 + int(np.argmax(comparison.band(number, "steps").mean <= 25)) for number in range(3)]
    assert 22 <= reached[0] <= 28
    assert 4 <= reached[1] <= 6
    assert reached[2] == 3


@pytest.mark.parametrize("name", ["frozen-lake-4x4", "frozen-lake-8x8", "four-by-three"])
def test_automatic_q_learning_masters_slip(name):
    values = compare(name, runs=100).runs["value"]
    assert (values >= 0.99 * solve(name).best).sum() >= 95


@pytest.mark.parametrize("name", ["cliff-walking", "windy-gridworld", "six-rooms", "four-by-three", "frozen-lake-4x4"])
def test_every_learners_automatic_settings_work(name):
    assert set(compare(name, ALGORITHMS, runs=3).runs["verdict"]) == {"optimal"}


@pytest.mark.parametrize("exploration", ["softmax", "least-tried"])
def test_other_ways_of_exploring_work_for_every_learner(exploration):
    assert set(compare("dyna-maze", ALGORITHMS, runs=3, exploration=exploration).runs["verdict"]) == {"optimal"}
