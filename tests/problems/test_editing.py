import random

import networkx as nx
import pytest

from qlearning import InputError, Maze
from qlearning.problems import editing
from tests.oracles import maze_network

MAZE = Maze(["S..", "..G"])


def test_a_stroke_spares_the_start_and_the_goal():
    assert editing.painted(MAZE, "#", range(-3, 9)).rows == ("S##", "##G")
    assert editing.painted(MAZE, ".", range(6)).rows == ("S..", "...")
    assert editing.painted(MAZE, "S", [1, 4, 5]).rows == ("...", ".SG")


def test_dragging_moves_a_marker_but_never_onto_another():
    assert editing.dragged(MAZE, 5, 2).rows == ("S.G", "...")
    assert editing.dragged(MAZE, 0, 5) == MAZE


def test_resizing_keeps_a_start_a_goal_and_the_wind():
    assert editing.resized(MAZE, 1, 2).rows == ("SG",)
    assert editing.resized(Maze(["G.", ".S"]), 1, 2).rows == ("GS",)
    assert editing.resized(MAZE.but(wind="012"), 2, 4).wind == (0, 1, 2, 0)
    with pytest.raises(InputError, match="two cells"):
        editing.resized(MAZE, 1, 1)


@pytest.mark.parametrize("shape", [(1, 2), (2, 2), (7, 1), (9, 9), (12, 20)])
@pytest.mark.parametrize("generate", [editing.corridors, editing.obstacles])
def test_generated_mazes_are_seeded_and_have_a_route(generate, shape):
    blank = editing.resized(MAZE, *shape)
    assert generate(blank, 5) == generate(blank, 5)
    assert all(nx.has_path(*maze_network(generate(blank, seed))) for seed in range(5))


def test_corridors_form_a_tree():
    maze = editing.corridors(editing.resized(MAZE, 15, 21), 3)
    network, start, _ = maze_network(maze.but(rows=[row.replace("G", ".") for row in maze.rows[:-1]] + [maze.rows[-1]]))
    assert nx.is_forest(network.to_undirected())
    assert maze != editing.corridors(maze, 4)
    assert start == (0, 0)


RICH = Maze(["S...", "...G"], cell_rewards=[(0, 2, 5, "end"), (1, 3, 9, "pay")], teleports=[(0, 1, 1, 1, 2)])


def test_a_number_replaces_a_cell_but_never_ends_the_start():
    maze = editing.numbered(Maze(["S#TG"]), range(4), -2.5, "exit")
    assert (maze.rows, maze.cell_rewards) == (("S..G",), tuple((0, column, -2.5, "exit") for column in (1, 2, 3)))
    assert editing.numbered(RICH, [1], 7, "pay").teleports == ()


def test_paint_removes_the_numbers_and_teleports_that_it_covers():
    assert editing.painted(RICH, "#", [2, 7]).cell_rewards == ((1, 3, 9, "pay"),)
    assert editing.painted(RICH, "#", [5]).teleports == editing.painted(RICH, ".", [1]).teleports == ()
    assert editing.painted(RICH, "T", [5]).teleports == RICH.teleports


def test_a_goal_takes_its_number_along_and_the_start_wipes_only_an_ending():
    assert editing.dragged(RICH, 7, 2).cell_rewards == ((0, 2, 9, "pay"),)
    assert editing.dragged(RICH, 0, 2).cell_rewards == ((1, 3, 9, "pay"),)
    assert editing.dragged(editing.dragged(RICH, 0, 1), 1, 0) == RICH


def test_resizing_and_clearing_drop_what_is_cut_off():
    assert editing.resized(RICH, 3, 9).but(rows=RICH.rows) == RICH
    assert editing.resized(RICH, 1, 4) == Maze(["S..G"], cell_rewards=[(0, 2, 5, "end")])
    assert editing.cleared(RICH) == Maze(RICH.rows, numbers="reward")


def test_a_teleport_joins_two_open_cells():
    assert editing.linked(RICH, 2, 0, -1).teleports == ((0, 1, 1, 1, 2), (0, 2, 0, 0, -1))
    with pytest.raises(InputError, match="into a wall"):
        editing.linked(Maze("S.#"), 1, 2, 0)


def test_no_order_of_edits_makes_an_invalid_maze():
    rng, maze = random.Random(0), RICH
    for _ in range(1500):
        first, second = (rng.randrange(maze.grid.size) for _ in range(2))
        edits = [
            (editing.painted, rng.choice(".#T~CGS"), [first, second]),
            (editing.numbered, [first, second], 1, rng.choice(["pay", "end", "exit"])),
            (editing.dragged, first, second),
            (editing.resized, rng.randint(2, 4), rng.randint(2, 4)),
        ]
        if maze.grid.flat[first] != ord("G") and maze.grid.flat[second] != ord("#"):
            edits.append((editing.linked, first, second, 1))
        edit, *arguments = rng.choice(edits)
        maze = edit(maze, *arguments)
        assert maze.model.states
