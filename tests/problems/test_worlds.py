import gymnasium
import numpy as np
import pytest

from qlearning import Graph, InputError, Maze, load, solve
from qlearning.presets import PRESETS


@pytest.mark.parametrize("name", PRESETS)
def test_every_world_keeps_the_contract(name):
    model = load(name).model
    assert np.allclose(model.expectation(np.ones(len(model.chance))), 1)
    assert model.next_state.max() < model.states
    assert (np.diff(model.state_of.astype(int)) >= 0).all()
    assert not model.terminal[model.start]
    assert (model.goal & model.reachable).any() == model.has_goals


@pytest.mark.parametrize(
    ("name", "theirs", "their_action"),
    [
        ("cliff-walking", "CliffWalking-v1", [0, 1, 2, 3]),
        ("frozen-lake-4x4", "FrozenLake-v1", [3, 2, 1, 0]),
        ("frozen-lake-8x8", "FrozenLake8x8-v1", [3, 2, 1, 0]),
    ],
)
def test_transitions_are_gymnasiums(name, theirs, their_action):
    model, table = load(name).model, gymnasium.make(theirs).unwrapped.P
    assert model.moves == 4 * (~model.terminal).sum()
    for move in range(model.moves):
        ends, pays, chances = (part[model.outcomes(move)] for part in (model.next_state, model.reward, model.chance))
        ours = sorted(zip(model.place[ends], pays, model.terminal[ends], chances, strict=True))
        listed = table[model.place[model.state_of[move]]][their_action[model.action[move]]]
        assert np.allclose(ours, sorted((state, reward, ended, chance) for chance, state, reward, ended in listed))


def test_wind_is_the_books():
    maze = load("windy-gridworld")
    for move in range(maze.model.moves):
        (row, column), way = maze.name(maze.model.state_of[move]), maze.directions[maze.model.action[move]]
        blown = row + way.down - int("0001112210"[column])
        assert maze.name(maze.model.next_state[move]) == (min(max(blown, 0), 6), min(max(column + way.right, 0), 9))


def test_wind_stops_at_a_wall():
    assert solve(Maze(["..", ".#", ".G", "S."], wind="22")).path == [(3, 0), (2, 1)]


def test_a_diagonal_cuts_no_corner():
    assert solve(Maze(["S.", ".G"], diagonals=True)).best == pytest.approx(2**0.5)
    assert solve(Maze(["S#", ".G"], diagonals=True)).best == 2


def test_a_blocked_move_is_unavailable_or_a_bump():
    assert solve(Maze("SG")).q_table.loc[0, 0].dropna().to_dict() == {"right": 1}
    assert solve(Maze("SG", bumps=True)).q_table.loc[0, 0].to_dict() == {"up": 2, "right": 1, "down": 2, "left": 2}


def test_the_best_of_parallel_edges_counts():
    edges = [("S", "G", 3), ("S", "G", 2)]
    assert (solve(Graph(edges)).best, solve(Graph(edges, numbers="reward")).best) == (2, 3)


@pytest.mark.parametrize(
    ("make", "words"),
    [
        (lambda: Maze("S.\n.G."), "Row 1 .* 3 cells"),
        (lambda: Maze("S?G"), "column 1"),
        (lambda: Maze("..G"), "one start"),
        (lambda: Maze("SG", slip=2), "slip"),
        (lambda: Maze("SG", wind="1"), "one digit for each"),
        (lambda: Maze("SG" + "." * 1023), "1,024"),
        (lambda: Graph([("A", "B", "far")]), "far"),
        (lambda: Graph([("A", "B", float("nan"))]), "finite"),
        (lambda: Graph([1, 2]), "from, to, weight"),
        (lambda: Graph([("A", "B", 1)], start="Z"), "Z"),
        (lambda: Graph([("A", "B\nC", 1)]), "line break"),
        (lambda: Graph([], nodes="AA"), "Two nodes"),
        (lambda: Graph([("A", "B", 1)], goal_ends=False), "ends at the goal"),
        (lambda: Graph([("A", "B", 1)] * 1_000_001), "1,000,000"),
    ],
)
def test_a_bad_problem_is_refused_with_its_cause(make, words):
    with pytest.raises(InputError, match=words):
        make()


def test_spaces_around_a_name_do_not_make_another_node():
    assert Graph([("A", " B", 1), ("B ", 7, 2)]) == Graph([("A", "B", 1), ("B", "7", 2)])
