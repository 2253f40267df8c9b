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
