import json
import random

import pytest

from qlearning import MDP, Graph, load, train
from qlearning.figures import layout, scene
from qlearning.figures.names import told_apart
from qlearning.problems import graph_editing


def test_names_that_share_a_beginning_keep_where_they_differ():
    assert told_apart(["Warehouse district North", "Warehouse district South", "Oslo"], 12) == {
        "Warehouse district North": "Wareho…North",
        "Warehouse district South": "Wareho…South",
    }


@pytest.mark.parametrize("seed", range(20))
def test_cut_names_fit_and_differ(seed):
    rng = random.Random(seed)
    names = list({" ".join(rng.choices(["Central", "Station", "1", "2"], k=rng.randint(1, 6))) for _ in range(40)})
    cut = told_apart(names, 12)
    shown = {cut.get(name, name) for name in names}
    assert (len(shown), max(map(len, shown)) <= 12) == (len(names), True)


def test_dragged_nodes_stay_and_a_new_one_finds_room():
    graph = graph_editing.moved(Graph(nodes="ABC"), {"A": (0, 0), "C": (0.1, 0.9)})
    places = layout.drawing(graph).places
    assert (places[0], places[2], places[1][0] > 0.9) == ((0, 0), (0.1, 0.9), True)


def test_the_diagram_of_the_race_car():
    shown = scene.of_result(train("race-car"))
    names = [node["name"] for node in shown["nodes"]]
    outcomes = {(names[dot], names[state]): label for dot, state, label in shown["edges"] if label}
    assert outcomes == {
        ("slow in cool", "cool"): "+1",
        ("fast in cool", "cool"): "50%: +2",
        ("fast in cool", "warm"): "50%: +2",
        ("slow in warm", "cool"): "50%: +1",
        ("slow in warm", "warm"): "50%: +1",
        ("fast in warm", "overheated"): "−10",
    }
    best = [[names[dot] for dot in dots] for dots in shown["view"]["arrows"]]
    assert best == [["fast in cool"], ["slow in warm"], []]


def test_an_outcome_that_ends_is_drawn_at_the_state_that_it_names():
    shown = scene.of_result(train(MDP([("a", "go", "b", 1, 0), ("b", "go", "a", 1, 1, 0, True)])))
    assert shown["lines"][0]["states"] == [0, 1, 0]


def test_any_mdp_makes_a_picture_of_bounded_size():
    shown = scene.of_result(train(MDP([(n, "on", n + 1, 1, 1) for n in range(5000)], numbers="cost")))
    assert (shown["kind"], len(json.dumps(shown)) < 200_000) == ("bars", True)
    assert [scene.stage(load(name))["kind"] for name in ("taxi", "gambler")] == ["taxi", "bars"]
