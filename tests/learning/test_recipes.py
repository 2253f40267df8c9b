"""What each recipe runs, and worlds that change under a learner."""

import numpy as np
import pytest

from qlearning import Graph, Maze, link, load, solve, train
from qlearning.experiment.result import Result
from qlearning.experiment.trainer import Trainer
from qlearning.files.sources import open_source
from qlearning.learning.algorithms import ALGORITHMS
from qlearning.problems import editing

PLAIN = {"recipe": "textbook", "initial_q": 0, "scouting": 0, "alpha": 0.5, "epsilon": 0.1}
LEDGE = Maze(["." * 49 + "S", "G" + "T" * 49], trap_reward=0)
OPEN, WALLED = Maze(["S...G", ".###.", "....."], bumps=True), Maze(["S.#.G", ".###.", "....."], bumps=True)


def painted(seed, side):
    rng = np.random.default_rng(seed)
    shape = rng.integers(2, side + 1, 2)
    cells = rng.choice(list(".#T~C"), shape, p=[0.76, 0.17, 0.02, 0.04, 0.01])
    cells.flat[rng.choice(cells.size, 2, replace=False)] = ["S", "G"]
    return Maze(["".join(row) for row in cells], numbers=str(rng.choice(["cost", "reward"])))


@pytest.mark.parametrize("name", ["trap-maze", "seven-nodes", "cliff-walking", "windy-gridworld"])
def test_the_first_examples_open_on_the_plain_algorithm(name):
    result = train(name, recipe="textbook-first")
    assert (result.verdict, result.assistance, result.plain_attempt) == ("optimal", "", None)
    assert result.settings.items() >= PLAIN.items()


def test_where_the_plain_run_fails_the_assisted_one_is_shown_and_says_so():
    result = train(LEDGE, recipe="textbook-first")
    assert (result.verdict, result.recipe, "episode" in result.headline) == ("optimal", "assisted", False)
    assert result.assistance.startswith("Plain Q-learning did not end optimal")
    plain = train(result.plain_attempt)
    assert (plain.verdict, plain.settings["scouting"], bool(plain.findings)) == ("suboptimal", 0, True)


def test_textbook_first_is_always_right_where_it_can_be():
    for seed in range(60):
        assert train(painted(seed, 30), recipe="textbook-first").verdict in ("optimal", "no-route"), seed


def test_a_named_recipe_stays_whatever_is_typed():
    assert train("dyna-maze", recipe="assisted", epsilon=0.1).q.tobytes() == train("dyna-maze").q.tobytes()
    assert train("dyna-maze", epsilon=0.1).recipe == "textbook"


def test_scouts_carry_a_value_down_a_long_corridor_in_one_sweep():
    maze = editing.corridors(editing.resized(Maze("SG"), 201, 201), 4)
    result = train(maze)
    assert result.verdict == "optimal"
    assert result.checkpoints.updates[result.checkpoints.optimal.argmax()] < 4 * maze.model.moves


def test_a_table_outlives_an_edit():
    before = train(Maze(["S..", "..G"]), alpha=0.5, episodes=20)
    after = train(before.carried_on(Maze(["S#..", "..G."])).but(steps=before.steps)).q_table
    for cell, move in [((0, 0), "down"), ((1, 1), "right"), ((0, 2), "down")]:
        assert after.loc[cell, move] == before.q_table.loc[cell, move] != 0
    assert (after.loc[(0, 2), "right"], np.isnan(after.loc[(0, 0), "right"])) == (0, True)


@pytest.mark.parametrize("algorithm", ALGORITHMS)
@pytest.mark.parametrize("slip", [0, 0.2])
def test_an_agent_meets_a_new_wall_and_finds_the_way_round(algorithm, slip):
    before = train(OPEN, algorithm=algorithm, slip=slip)
    after = train(before.carried_on(WALLED.but(slip=slip)))
    assert (after.verdict, after.best, after.changes) == ("optimal", solve(WALLED, slip=slip).best, [before.episodes])
    assert after.returns[: before.episodes].tolist() == before.returns.tolist()
    assert after.lengths[before.episodes] > 8


def test_a_link_replays_the_whole_story_however_it_is_cut_up():
    result = train(OPEN, algorithm="dyna-q", alpha=0.5, episodes=7)
    for world in (WALLED, OPEN, editing.resized(WALLED, 4, 6)):
        result = train(result.carried_on(world))
    pieces = Trainer(open_source(link(result)).experiment)
    while not pieces.finished:
        pieces.advance(13)
        assert len(Result(pieces).q) == result.model.moves
    assert (Result(pieces).q.tobytes(), result.changes) == (result.q.tobytes(), [7, 14, 21])


def test_a_graphs_table_follows_its_names():
    before = train(Graph([("A", "B", 1), ("B", "G", 2)]), alpha=1, episodes=3)
    after = train(before.carried_on(Graph([("N", "B", 5), ("B", "G", 2), ("A", "B", 1)], start="A", goals="G")))
    assert (after.q_table.loc["A", "B"], after.q_table.loc["N", "B"]) == (3, 0)


def test_a_planner_believes_in_a_cell_that_is_gone_until_it_finds_out():
    story = load("blocking-maze"), train("blocking-maze", algorithm="dyna-q")
    change = story[1].changes[0]
    trainer = Trainer(story[1].experiment.but(steps=int(story[1].lengths[:change].sum()) + 1)).finish()
    assert len(trainer.learner.agent.top) == story[0].model.states + 1
