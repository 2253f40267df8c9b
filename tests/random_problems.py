"""Seeded problems of every kind with every option, and settings for every learner."""

import random

from qlearning import MDP, Graph, Maze
from qlearning.learning.algorithms import ALGORITHMS
from qlearning.problems import editing

NUMBERS = [[1], [0, 1], [0, 0.1, 0.2, -0.3, 5], [0.01, 1, 1000], [1, 2, 3, 9, -1], [-1, -2, -7], [0, 0, 0, 10, -1]]
GAMMAS = [None, None, None, 1, 1, 0.99, 0.9, 0.5, 0.1, 0]


def graph(draw):
    count, weights, numbers = draw.randint(2, 14), draw.choice(NUMBERS), draw.choice(["cost", "reward"])
    ends = [(draw.randrange(count), draw.randrange(count)) for _ in range(draw.randint(count, 3 * count))]
    ends += [(node, node + 1) for node in range(count - 1)] * (draw.random() < 0.6)
    return Graph(
        [(*pair, draw.choice(weights)) for pair in ends],
        nodes=range(count),
        goals=draw.choice([[count - 1]] * 5 + [[count - 1, count // 2], []]),
        numbers=numbers,
        undirected=draw.random() < 0.3,
        goal_ends=numbers == "cost" or draw.random() < 0.8,
        gamma=draw.choice(GAMMAS),
    )


def maze(draw, side):
    height, width = (draw.randint(least, draw.choice([5, 8, side])) for least in (1, 2))
    glyphs = draw.choice([".", "....#", "........##T~C", "......T", "...~#"])
    cells = [draw.choice(glyphs) for _ in range(height * width)]
    start, goal = draw.sample(range(len(cells)), 2)
    cells[start], cells[goal] = "S", "G" if draw.random() < 0.93 else "."
    rows = ["".join(cells[row * width : (row + 1) * width]) for row in range(height)]
    if min(height, width) > 2 and draw.random() < 0.15:
        rows = editing.corridors(Maze(rows), draw.randrange(1000)).rows
    floor = [(r, c) for r, row in enumerate(rows) for c, glyph in enumerate(row) if glyph == "."]
    special = draw.sample(floor, min(len(floor), draw.choice([0, 0, 0, 1, 4])))
    numbers = draw.choice(["cost", "reward", "reward"])
    return Maze(
        rows,
        numbers=numbers,
        gamma=draw.choice(GAMMAS),
        step_reward=draw.choice([0, 0, 0, -1, -1, -0.04, -0.1, 0.05]),
        goal_reward=draw.choice([1, 1, 10, 0, -1]),
        trap_reward=draw.choice([-1, -1, 0, -100, 2]),
        mud_cost=draw.choice([5, 5, 0.5, 0]),
        slip=draw.choice([0, 0, 0, 0.1, 0.2, 2 / 3, 1]),
        diagonals=draw.random() < 0.2,
        bumps=draw.random() < 0.5,
        bump_reward=draw.choice([None] * 6 + [-1, 0]),
        stay=draw.random() < 0.15,
        wind=[draw.choice([0, 0, 1, 2]) for _ in range(width)] if draw.random() < 0.12 else (),
        cell_rewards=[
            (*cell, draw.choice([-10, -1, 0, 1, 3]), draw.choice(["pay", "end", "exit"])) for cell in special[1:]
        ],
        teleports=[(*cell, *draw.choice(floor), draw.choice([-1, 0, 5])) for cell in special[:1]],
    )


def mdp(draw):
    count, rewards, noise, rows = draw.randint(1, 9), draw.choice(NUMBERS), draw.choice([0, 0, 0, 0.5]), []
    endings = draw.randint(0, 2)
    for state in range(count):
        for action in "abcde"[: draw.randint(1, draw.choice([2, 5]))]:
            shares = [draw.choice([1, 1, 2, 5, 9]) for _ in range(draw.choice([1, 1, 2, 2, 3, 6]))]
            for share in shares:
                after = draw.randrange(count + endings)
                rows.append((state, action, after, share / sum(shares), draw.choice(rewards), noise))
    last = max(row[end] for row in rows for end in (0, 2))
    return MDP(
        rows,
        start=draw.choice([[0], [0], sorted({0, count // 2})]),
        goals=draw.choice([[], [last]]),
        numbers=draw.choice(["cost", "reward", "reward"]),
        gamma=draw.choice(GAMMAS),
    )


def problem(seed, side=8):
    draw = random.Random(seed)
    return draw.choice([graph, mdp, *[lambda draw: maze(draw, side)] * 2])(draw)


def settings(seed):
    """Half are automatic. The others are by hand, and often poor."""
    draw = random.Random(-seed)
    chosen = {"algorithm": draw.choice(list(ALGORITHMS)), "seed": draw.randrange(100)}
    if draw.random() < 0.5:
        return chosen | draw.choice([{}, {}, {"recipe": "textbook-first"}])
    options = {
        "alpha": [0, 0.01, 0.1, 0.5, 1],
        "epsilon": [0, 0.1, 0.5, 1],
        "max_steps": [1, 5, 50],
        "initial_q": [-5, 0, 10],
        "exploration": ["softmax", "least-tried"],
        "epsilon_decay": [3, 100],
        "random_starts": [True],
        "recipe": ["textbook", "assisted", "textbook-first"],
        "steps": [30, 2000],
    }
    chosen |= {name: draw.choice(values) for name, values in options.items() if draw.random() < 0.25}
    return chosen | {"episodes": draw.choice([1, 10, 100, 1000])}
