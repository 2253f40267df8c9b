import gymnasium
import numpy as np
import pytest

from qlearning import MDP, InputError, Maze, load, solve
from qlearning.problems import taxi


@pytest.mark.parametrize(
    ("name", "values"),
    [
        ("race-car", {"cool": 3.5, "warm": 2.5}),
        ("recycling-robot", {"high": 2 / (1 - 0.72 - 0.18 * 0.9), "low": 0.9 * 2 / (1 - 0.72 - 0.18 * 0.9)}),
        ("gambler", {25: 0.16, 50: 0.4, 75: 0.64}),
        ("maximization-bias", {"A": 0, "B": -0.1}),
    ],
)
def test_the_examples_have_their_textbook_values(name, values):
    assert solve(name).values[list(values)].to_dict() == pytest.approx(values)


@pytest.mark.parametrize(
    ("name", "top_row", "digits"),
    [
        ("gridworld-5x5", [22.0, 24.4, 22.0, 19.4, 17.5], 1),
        ("gridworld-4x4", [0, -1, -2, -3], 1),
        ("book-grid", [0.64, 0.74, 0.85, 1], 2),
        ("forbidden-areas", [5.8, 5.6, 6.2, 6.5, 5.8], 1),
    ],
)
def test_the_grids_have_their_published_top_rows(name, top_row, digits):
    assert solve(name).values[0].round(digits).tolist() == top_row


def test_our_taxi_is_gymnasiums():
    theirs = gymnasium.make("Taxi-v4").unwrapped
    assert taxi.table() == [[theirs.P[state][action] for action in range(6)] for state in range(500)]
    assert np.flatnonzero(theirs.initial_state_distrib).tolist() == taxi.STARTS
    assert (solve("taxi").best, load("taxi").world) == (pytest.approx(7.93), "taxi")


def test_one_action_with_many_outcomes_widens_no_other():
    rows = [("hub", "spin", n, 0.001, n) for n in range(1000)] + [(n, "leave", "out", 1, 0) for n in range(1000)]
    assert len(MDP(rows).model.next_state) == 2000
    assert solve(MDP(rows)).best == pytest.approx(499.5)


def test_several_starts_are_equally_likely_and_a_goal_ends_the_episode():
    rows = [("a", "go", "end", 1, 2), ("b", "go", "end", 1, 6), ("end", "go", "a", 1, 100)]
    assert solve(MDP(rows, start=["a", "b"], goals="end")).best == 4


def test_done_ends_the_episode_in_a_state_that_otherwise_goes_on():
    solution = solve(MDP([("s", "toss", "s", 0.5, 1), ("s", "toss", "s", 0.5, 1, 0, True)], gamma=1))
    assert solution.values.to_dict() == {"s": 2}


def test_a_number_and_its_digits_are_one_name():
    assert MDP([(7, "a", "8", 1, 0), ("8", "a", " 7", 1, 0)], start="7").states == (7, "8")


@pytest.mark.parametrize(
    ("make", "words"),
    [
        (lambda: MDP([("x", "ok", "y", 1, 0), ("y", "hop", "x", 0.5, 0), ("y", "hop", "y", 0.25, 0)]), "hop.*y.*0.75"),
        (lambda: MDP([("x", "a", "y", 1.5, 0)]), "Row 1.*1.5"),
        (lambda: MDP([("x", "a", "y", 1, 0), ("x", "b", "y", 1, "much")]), "Row 2"),
        (lambda: MDP([("x", "a", "y", 1, float("nan"))]), "blank"),
        (lambda: MDP([("x", "", "y", 1, 0)]), "name"),
        (lambda: MDP([("x", "a", "y", 1, 0)], start="z"), "“z” is not a state"),
        (lambda: MDP([]), "1 to 1,000,000 rows"),
        (lambda: Maze("S#", cell_rewards=[(0, 1, 5, "pay")]), "cannot lie on a wall"),
        (lambda: Maze("S.", teleports=[(0, 1, 3, 3, 0)]), "outside"),
        (lambda: Maze("S.", cell_rewards=[(0, 1, 5, "pay"), (0, 1, 6, "end")]), "twice"),
    ],
)
def test_a_bad_table_or_cell_is_refused_with_its_cause(make, words):
    with pytest.raises(InputError, match=words):
        make()


def test_mud_adds_to_the_steps_reward():
    assert solve(Maze("S~G", step_reward=-1, mud_reward=-3, goal_reward=10, gamma=1)).best == -1 - 3 + 10
