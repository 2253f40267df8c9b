"""Each table here comes from a tutorial-style learner of its own, with or without a mistake."""

import random
import re

import gymnasium
import numpy as np
import pytest

from qlearning import Graph, InputError, Maze, check, load, train
from qlearning.files.exports import table_csv
from qlearning.problems import editing
from tests.oracles import random_graph

SEEDS = range(8)


def students_table(graph, gamma=None, leak=False, zeros_count=False, updates=6000, alpha=1.0):
    """Random state, random legal move, update: in negative rewards where the graph has costs."""
    rng, count, goal = np.random.default_rng(0), len(graph.nodes), len(graph.nodes) - 1
    gamma = gamma or (1 if graph.numbers == "cost" else 0.9)
    rewards = {(int(a), int(b)): -w if graph.numbers == "cost" else w for a, b, w in graph.edges}
    moves, q = [move for move in rewards if leak or move[0] != goal], np.zeros((count, count))
    for pick in rng.integers(len(moves), size=updates):
        state, action = moves[pick]
        ahead = q[action] if zeros_count else [q[move] for move in rewards if move[0] == action]
        future = 0 if action == goal and not leak else max(ahead)
        q[state, action] += alpha * (rewards[state, action] + gamma * future - q[state, action])
    return q


def students_maze_table(maze, order, gamma=0.9, episodes=None):
    steps = {"up": (-1, 0), "right": (0, 1), "down": (1, 0), "left": (0, -1)}
    (height, width), rng = maze.shape, np.random.default_rng(1)
    q = np.zeros((height * width, 4))
    for state, action in rng.integers(0, (height * width, 4), (episodes or 12_000, 2)):
        row, column = divmod(state, width)
        if maze.rows[row][column] in ".S":
            r, c = row + steps[order[action]][0], column + steps[order[action]][1]
            r, c = (r, c) if 0 <= r < height and 0 <= c < width and maze.rows[r][c] != "#" else (row, column)
            q[state, action] = 1 if maze.rows[r][c] == "G" else gamma * q[r * width + c].max()
    return q


def random_maze(seed):
    return editing.obstacles(Maze(["S....", *["....."] * 2, "....G"], numbers="reward", bumps=True), seed)


def codes(problem, table):
    return [cause.code for cause in check(problem, table).causes]


@pytest.mark.parametrize("seed", range(20))
def test_a_correct_table_is_never_accused(seed):
    cases = [(graph := random_graph(seed, numbers), students_table(graph)) for numbers in ("cost", "reward")]
    cases += [(cases[0][0], -cases[0][1]), (maze := random_maze(seed), students_maze_table(maze, maze.actions))]
    for problem, table in [*cases, *((problem, table.round(2)) for problem, table in cases)]:
        marking = check(problem, table)
        assert (marking.verdict, marking.causes, len(marking.differences)) == ("optimal", [], 0)


MISTAKES = {
    "transposed": ("reward", lambda graph: students_table(graph).T),
    "scaled": ("reward", lambda graph: (q := students_table(graph)) / q.max() * 100),
    "other-gamma": ("reward", lambda graph: students_table(graph, gamma=0.75)),
    "bootstrapped-goal": ("reward", lambda graph: students_table(graph, leak=True, updates=20_000)),
    "zeros-win": ("cost", lambda graph: students_table(graph, zeros_count=True)),
    "unfinished": ("reward", lambda graph: students_table(graph, updates=120, alpha=0.2)),
}


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("code", MISTAKES)
def test_each_mistake_is_named(code, seed):
    graph = random_graph(seed, MISTAKES[code][0])
    assert codes(graph, MISTAKES[code][1](graph)) == [code]


@pytest.mark.parametrize("seed", SEEDS)
def test_mistakes_with_costs(seed):
    graph = random_graph(seed, "cost")
    assert codes(graph, students_table(graph).T) == ["transposed"]
    assert codes(graph, students_table(graph, gamma=0.9)) == ["other-gamma"]
    assert codes(graph, students_table(graph, updates=60, alpha=0.2)) == ["unfinished"]


@pytest.mark.parametrize("seed", SEEDS)
def test_mistakes_on_mazes(seed):
    maze = random_maze(seed)
    (cause,) = check(maze, students_maze_table(maze, ["left", "down", "right", "up"])).causes
    assert (cause.code, "left, down, right, up; here" in cause.message) == ("move-order", True)
    (cause,) = check(maze, students_maze_table(maze, maze.actions, gamma=0.8)).causes
    assert "γ = 0.8;" in cause.message
    assert codes(maze, students_maze_table(maze, maze.actions).T) == ["transposed"]
    assert codes(maze, students_maze_table(maze, maze.actions, episodes=250)) == ["unfinished"]
    early = students_maze_table(maze, ["left", "down", "right", "up"], episodes=400)
    assert codes(maze, early) == ["move-order", "unfinished"]
    both = students_maze_table(maze, ["up", "down", "left", "right"], gamma=0.95)
    assert codes(maze, both) == ["move-order", "other-gamma"]


@pytest.mark.parametrize("seed", SEEDS)
def test_noise_is_not_explained(seed):
    noise = np.random.default_rng(seed).uniform(0, 70, (7, 7))
    assert codes(random_graph(seed, "reward"), noise) == ["unexplained"]


PRINTED = """[[  0   0   0   0  80   0]
 [  0   0   0  64   0 100]
 [  0   0   0  64   0   0]
 [  0  80  51   0  80   0]
 [ 64   0   0  64   0 100]
 [  0  80   0   0  80 100]]"""


def test_the_six_room_tutorials_own_table():
    assert codes("six-rooms", PRINTED) == ["scaled"]
    assert check("six-rooms", PRINTED).verdict == "optimal"
    assert codes(load("six-rooms", gamma=0.9), PRINTED) == ["other-gamma", "scaled"]


@pytest.mark.parametrize("name", ["seven-nodes", "trap-maze", "six-rooms", "cliff-walking", "frozen-lake-4x4"])
def test_our_own_download_passes(name):
    result = train(name)
    for table in (table_csv(result.q_table), result.q_table):
        marking = check(name, table)
        assert (marking.verdict, marking.causes) == ("optimal", [])


def test_rows_by_columns_by_moves_as_printed():
    maze = random_maze(0)
    cube = students_maze_table(maze, maze.actions).reshape(4, 5, 4)
    assert [codes(maze, table) for table in (cube, str(cube), repr(cube), str(cube.tolist()))] == [[]] * 4


def test_a_separator_at_the_end_of_each_line():
    assert codes("six-rooms", "".join(";".join(row.strip(" []").split()) + ";\n" for row in PRINTED.split("\n"))) == [
        "scaled"
    ]


def test_a_table_of_the_wrong_size_is_refused():
    with pytest.raises(InputError, match="3×3, but this problem needs 7×7"):
        check("seven-nodes", np.zeros((3, 3)))


def gymnasiums_table(gamma, episodes, seed, **lake):
    """The usual FrozenLake tutorial: α 0.1, and ε falling from 1."""
    world, rng = gymnasium.make("FrozenLake-v1", **lake).unwrapped.P, random.Random(seed)
    q = [[0.0] * 4 for _ in world]
    for episode in range(episodes):
        state, over, epsilon = 0, False, max(0.05, 1 - 2 * episode / episodes)
        for _ in range(100):
            row = q[state]
            action = rng.randrange(4) if rng.random() < epsilon or not any(row) else row.index(max(row))
            _, state, reward, over = rng.choice(world[state][action])
            row[action] += 0.1 * (reward + gamma * max(q[state]) - row[action])
            if over:
                break
    return np.array(q)


@pytest.mark.parametrize("seed", range(4))
def test_a_noisy_table_from_gymnasium_is_read_in_its_order_and_blamed_for_nothing_else(seed):
    table = gymnasiums_table(0.99, 4000, seed)
    order, *others = check("frozen-lake-4x4", table).causes
    assert "left, down, right, up; here" in order.message
    assert {cause.code for cause in others} <= {"unfinished"}
    assert set(codes("frozen-lake-4x4", table[:, ::-1])) <= {"unfinished"}


@pytest.mark.parametrize("seed", range(4))
def test_a_table_that_has_settled_only_along_its_route_shows_its_gamma(seed):
    lake = load("frozen-lake-4x4").but(slip=0)
    marking = check(lake, gymnasiums_table(0.85, 700, seed, is_slippery=False))
    assert [cause.code for cause in marking.causes] == ["move-order", "other-gamma", "unfinished"]
    assert "γ = 0.85;" in marking.causes[1].message
    assert marking.headline.startswith("Read in its own order, your policy is optimal")


@pytest.mark.parametrize("seed", range(4))
def test_a_far_lower_gamma_shows_through_slip(seed):
    said = " ".join(cause.message for cause in check("frozen-lake-4x4", gymnasiums_table(0.7, 4000, seed)).causes)
    assert float(re.search(r"γ ≈ (0\.\d+)", said)[1]) == pytest.approx(0.7, abs=0.15)


def test_a_correct_table_in_another_order_is_judged_in_that_order():
    maze = random_maze(2)
    marking = check(maze, students_maze_table(maze, ["left", "down", "right", "up"]))
    assert (marking.verdict, len(marking.differences)) == ("optimal", 0)


def test_scaling_is_not_taken_for_a_look_past_the_goal():
    graph = Graph([("0", "1", 0), ("1", "2", 0), ("2", "3", 5)], numbers="reward")
    assert codes(graph, students_table(graph) * 20) == ["scaled"]


def test_gamma_shows_in_moves_that_are_not_the_best():
    graph = Graph([("0", "1", 1), ("1", "2", 2), ("0", "3", 80), ("1", "3", 80), ("2", "3", 80)], numbers="reward")
    assert codes(graph, students_table(graph, gamma=0.75)) == ["other-gamma"]


@pytest.mark.parametrize("seed", range(100, 130))
def test_a_sound_learner_that_stopped_early_is_blamed_for_nothing_else(seed):
    graph = random_graph(seed, "cost")
    for updates, alpha in ((30, 1), (60, 0.5), (200, 0.1)):
        assert codes(graph, students_table(graph, updates=updates, alpha=alpha)) in ([], ["unfinished"])


def test_values_that_still_sink_with_the_step_penalty_are_unfinished():
    maze = Maze("S...G", step_reward=-1, goal_reward=10, gamma=1, bumps=True)
    sunk = [[-3, -2.5, -3, -3], [-2, -1.5, -2, -2], [-1, 5, -1, -1], [0, 10, 0, 0], [0, 0, 0, 0]]
    assert codes(maze, sunk) == ["unfinished"]


@pytest.mark.parametrize("seed", SEEDS)
def test_noise_is_not_explained_under_slip(seed):
    assert codes("frozen-lake-8x8", np.random.default_rng(seed).uniform(0, 70, (64, 4))) == ["unexplained"]


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("hole", [np.nan, np.inf, -np.inf])
@pytest.mark.parametrize("name", ["trap-maze", "four-by-three", "seven-nodes"])
def test_a_table_with_holes_is_marked_without_a_warning(name, hole):
    problem, rng = load(name), np.random.default_rng(0)
    table = rng.normal(size=(problem.places, len(problem.actions)))
    table[rng.random(table.shape) < 0.6] = hole
    assert check(problem, table).wrong.any()
