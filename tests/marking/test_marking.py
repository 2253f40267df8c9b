"""Each table here comes from a tutorial-style learner of its own, with or without a mistake."""

import random

import gymnasium
import numpy as np
import pytest

from qlearning import Graph, InputError, Maze, check, load, solve, train
from qlearning.files.exports import table_csv
from qlearning.problems import editing
from tests.marking.students import Student, random_student
from tests.oracles import random_graph

SEEDS = range(8)
NO_BLAME = {"unfinished", "unexplained"}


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
    assert codes(graph, students_table(graph, updates=60, alpha=0.2)) == ["unexplained"]


@pytest.mark.parametrize("seed", SEEDS)
def test_mistakes_on_mazes(seed):
    maze = random_maze(seed)
    (cause,) = check(maze, students_maze_table(maze, ["left", "down", "right", "up"])).causes
    assert (cause.code, "left, down, right, up; here" in cause.message) == ("move-order", True)
    (cause,) = check(maze, students_maze_table(maze, maze.actions, gamma=0.8)).causes
    assert "γ = 0.8;" in cause.message
    assert codes(maze, students_maze_table(maze, maze.actions).T) == ["transposed"]
    assert set(codes(maze, students_maze_table(maze, maze.actions, episodes=250))) <= NO_BLAME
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
    assert {cause.code for cause in others} <= NO_BLAME
    assert set(codes("frozen-lake-4x4", table[:, ::-1])) <= NO_BLAME


@pytest.mark.parametrize("seed", range(4))
def test_a_table_that_has_settled_only_along_its_route_shows_its_gamma(seed):
    lake = load("frozen-lake-4x4").but(slip=0)
    marking = check(lake, gymnasiums_table(0.85, 700, seed, is_slippery=False))
    assert [cause.code for cause in marking.causes[:2]] == ["move-order", "other-gamma"]
    assert "γ = 0.85;" in marking.causes[1].message
    assert marking.headline.startswith("Read in its own order, your policy is optimal")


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
        assert set(codes(graph, students_table(graph, updates=updates, alpha=alpha))) <= NO_BLAME


def test_a_table_is_called_unfinished_only_once_its_way_has_settled():
    maze = Maze("S...G", step_reward=-1, goal_reward=10, gamma=1, bumps=True)
    sunk = np.array([[-3, -2.5, -3, -3], [-2, -1.5, -2, -2], [-1, 5, -1, -1], [0, 10, 0, 0], [0, 0, 0, 0]])
    assert codes(maze, sunk) == ["unexplained"]
    assert "3 of 4 values along its way are off" in check(maze, sunk).headline
    sunk[:4, 1] = 7, 8, 9, 10
    marking = check(maze, sunk)
    assert (marking.headline, codes(maze, sunk)) == (
        "Your policy is optimal, and its values along the way are right",
        ["unfinished"],
    )
    assert marking.notes[0].startswith("In all, 12 of 16 values differ")
    assert "as if never visited: 3 of those, in (0, 3)." in marking.notes[0]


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


PRESETS = {"cliff": "cliff-walking", "taxi": "taxi", "large-lake": "frozen-lake-8x8"}


def problem_of(student, **rules):
    problem = load(PRESETS.get(student.world, "frozen-lake-4x4"), **rules)
    return problem.but(slip=0) if student.world == "firm-lake" else problem


@pytest.mark.filterwarnings("ignore:overflow")
@pytest.mark.parametrize("seed", range(40))
def test_no_false_cause_for_a_students_table(seed):
    student = random_student(seed, style="Array", steps=[300, 1500, 6000][seed % 3])
    student.train()
    table = student.q.table.clip(-1e50, 1e50)
    true = {
        "move-order": "left, down, right, up; here" if "lake" in student.world else None,
        "other-gamma": f"with γ = {student.gamma:g};",
        "bootstrapped-goal": "" if student.mistake == "bootstraps-past-end" else None,
        "unfinished": None if student.shown else "",
        "unexplained": "qlearning.audit",
    }
    for shown in (table, table.round(1)):
        for cause in check(problem_of(student), shown).causes:
            assert true[cause.code] in cause.message


@pytest.mark.parametrize("start", [1.0, "random"])
def test_a_look_past_the_end_shows_whatever_the_table_began_at(start):
    student = Student("cliff", "bootstraps-past-end", start=start, alpha=1, steps=12_000)
    student.train()
    assert codes(problem_of(student, gamma=0.9), student.q.table)[0] == "bootstrapped-goal"


def test_a_last_move_beyond_its_reward_is_not_unfinished():
    (cause,) = check(Maze("S.G", numbers="reward"), [[0, 0.7, 0, 0], [0, 1.63, 0, 0.2], [0, 0, 0, 0]]).causes
    assert (cause.code, "1.63 for the move right from (0, 1)" in cause.message) == ("unexplained", True)


def test_a_converged_table_with_another_step_reward_is_not_unfinished():
    maze = random_maze(1)
    for reward in (-0.04, 0.01):
        assert codes(maze, solve(maze.but(step_reward=reward)).q_table) == ["unexplained"]


@pytest.mark.parametrize("seed", SEEDS)
def test_a_right_table_rounded_to_one_decimal(seed):
    maze = random_maze(seed)
    assert codes(maze, students_maze_table(maze, maze.actions).round(1)) == []


def test_costs_with_slip_and_a_trap():
    maze = Maze(["S..", ".T.", "..G"], slip=0.2, bumps=True)
    marking = check(maze, solve(maze).q_table)
    assert (marking.verdict, marking.share_right, marking.counted.sum()) == ("optimal", 1, 28)
    assert check(maze, np.full((9, 4), -777)).share_right == 0


def test_an_order_that_is_given_is_used_without_a_remark():
    maze, order = random_maze(3), ["down", "left", "up", "right"]
    marking = check(maze, students_maze_table(maze, order), order="down, left, up, right")
    assert (marking.verdict, marking.causes, marking.share_right) == ("optimal", [], 1)
    with pytest.raises(InputError, match="each of these moves once"):
        check(maze, np.zeros((20, 4)), order="up up down left")


def test_taxis_table_by_gymnasiums_numbers():
    world, q = Student("taxi", steps=0).train().unwrapped.P, np.zeros((500, 6))
    for _ in range(25):
        tops = q.max(axis=1)
        q = np.array([[r + 0.9 * tops[s] * (not end) for ((_, s, r, end),) in row.values()] for row in world.values()])
    assert codes(load("taxi", gamma=0.9), q) == []
    assert (codes("taxi", q), check("taxi", q).value) == (["other-gamma"], pytest.approx(7.93))


CORNER = Maze(["S..", "#.G"], numbers="reward", bumps=True)


@pytest.mark.parametrize(
    "values",
    [
        [0.81, 0.9, 1, 0, 1, 0],
        np.array([[0.81, 0.9, 1], [np.nan, 1, 0]]),
        "V:\n[[0.81 0.9  1.  ]\n [0.   1.   0.  ]]",
        {(0, 0): 0.81, (0, 1): 0.9, (0, 2): 1, (1, 1): 1},
        "state,value\n0,0.81\n1,0.9\n2,1\n4,1\n",
    ],
)
def test_state_values(values):
    assert check(CORNER, values).headline == "The policy of your state values is optimal, and every value is right"


def test_wrong_state_values_are_listed():
    marking = check(CORNER, [0.81, 0.9, 0.5, 0, 1, 0])
    assert marking.differences.to_numpy().tolist() == [["(0, 2)", 0.5, 1, ""]]


@pytest.mark.parametrize(
    "policy", ["→ → ↓\n# → G", [1, 2, 2, 0, 1, 0], np.array([[1, 1, 2], [0, 1, 0]]), {0: 1, 1: 1, 2: 2, 4: 1}]
)
def test_a_policy(policy):
    assert check(CORNER, policy).headline == "Your policy is optimal, and every choice is right"


def test_a_policy_that_goes_astray():
    marking = check(CORNER, "→ ← ↓\n# → G")
    assert (marking.verdict, marking.value) == ("suboptimal", 0)
    assert marking.differences.to_numpy().tolist() == [["(0, 1)", "left", "right, down", "on the way"]]
