import base64
import io
import json

import numpy as np
import plotly.graph_objects as go
import pytest
from PIL import Image

from qlearning import Graph, Maze, load, train
from qlearning.figures import curves, layout, pictures, scene, table
from qlearning.presets import PRESETS
from qlearning.problems import editing, graph_editing


def test_a_million_episodes_make_no_larger_a_chart_than_a_thousand():
    few, many = (train("seven-nodes", alpha=0.1, episodes=count) for count in (1000, 1_000_000))
    assert len(curves.convergence(many).to_json()) < 2 * len(curves.convergence(few).to_json())
    assert max(curves.convergence(many).data[0]["y"]) == many.curves["return"].max()


def test_charts_are_valid_and_every_axis_has_a_title():
    result = train("trap-maze")
    for measure in curves.measures(result):
        checked = go.Figure(curves.convergence(result, measure=measure).to_dict())
        assert all(axis.title.text for axis in [*checked.select_xaxes(), *checked.select_yaxes()])


def test_the_layout_stays_put_as_weights_change():
    graph = load("seven-nodes")
    places = layout.drawing(graph).places
    assert layout.drawing(graph_editing.reweighted(graph, {("C", "F"): 40})).places == places
    points = np.array(list(places.values()))
    assert np.sort(np.linalg.norm(points[:, None] - points, axis=2), axis=1)[:, 1].min() > 0.2


def test_a_large_graph_is_drawn_as_its_route_and_neighbours():
    result = train(Graph([(n, (n * k + 1) % 3000, 1 + n % 7) for n in range(3000) for k in (1, 7, 13)]))
    drawn = {node["name"] for node in scene.of_result(result)["nodes"]}
    assert set(result.path) < drawn
    assert len(drawn) <= 3 * len(result.path)


@pytest.mark.parametrize("side", [6, 60, 300])
def test_the_timeline_is_bounded_at_any_size(side):
    maze = editing.obstacles(editing.resized(Maze("SG"), side, side), 0)
    result = train(maze, episodes=40)
    shown = scene.of_result(result, timeline=True)
    frames, film = shown["frames"], shown.get("film", {"steps": []})
    assert len(frames) + len(film["steps"]) >= 8
    assert frames[-1]["at"] == 40
    assert len(json.dumps([frames, film])) < 1_200_000


def test_value_spreads_back_from_the_goal(monkeypatch):
    monkeypatch.setattr("qlearning.figures.film.MOST_MOVES", 0)  # snapshots from the first episode on
    frames = scene.of_result(train("dyna-maze"), timeline=True)["frames"]
    known = [np.count_nonzero(np.frombuffer(base64.b64decode(frame["heat"]), np.uint8)) for frame in frames]
    assert known == sorted(known)
    assert (known[0] <= 1, known[-1]) == (True, 54 - 7 - 1)


def test_the_table_marks_best_and_untried_moves_and_escapes_names():
    result = train(
        Graph([("<b>x</b>", "G", 5), ("<b>x</b>", "H", 1)], numbers="reward", goals=["G", "H"]),
        alpha=1,
        epsilon=0,
        episodes=1,
    )
    html = table.q_table(result.problem, result.q, result.policy, untried=result.visits == 0)
    assert (html.count('"best"'), html.count('"untried"'), "<b>" in html) == (1, 1, False)


@pytest.mark.parametrize("name", PRESETS)
def test_the_walk_is_an_animated_gif(name):
    gif = Image.open(io.BytesIO(pictures.walk_gif(train(name))))
    assert (gif.format, gif.n_frames > 4) == ("GIF", True)
