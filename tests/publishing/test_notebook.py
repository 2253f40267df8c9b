import base64
import io
import re
from xml.etree import ElementTree

import pytest
from PIL import Image

from qlearning import Graph, InputError, Maze, solve, train


def images(shown):
    found = re.findall(r'src="data:image/([\w+]+);base64,([^"]*)"', shown._repr_html_())
    return {kind: base64.b64decode(content) for kind, content in found}


def test_a_result_shows_its_walk_and_its_curve():
    result = train(Maze("S..G"), alpha=0.5, episodes=15)
    shown = images(result)
    assert Image.open(io.BytesIO(shown["gif"])).n_frames > 3
    labels = [text.text for text in ElementTree.fromstring(shown["svg+xml"]).findall("{*}text")]
    assert {"Cost of the episode", "15", "3", str(result.lengths.max())} <= set(labels)


def test_a_solution_has_a_picture_if_its_values_have_a_bound():
    assert list(images(solve("race-car"))) == ["gif"]
    assert images(solve(Graph([("a", "a", -1), ("a", "b", 1)]))) == {}


def test_a_figure_holds_the_episodes():
    result = train(Maze("S..G"), alpha=0.5, episodes=15)
    assert list(result.figure("steps").data[0].y) == result.lengths.tolist()
    with pytest.raises(InputError, match="There are return, steps"):
        result.figure("speed")
