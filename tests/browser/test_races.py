"""The board comes and goes in Streamlit's own time. These tests force the unlucky orders."""

import pytest
from playwright.sync_api import expect

from tests.browser.test_maze import shown

HOLD_SCRIPTS = """
window.held = new Promise((resolve) => { window.release = resolve; });
window.Blob = class extends Blob {
  constructor(parts, options) {
    super(String(parts).includes("class Board") ? ["await window.held;", ...parts] : parts, options);
  }
};
"""


@pytest.fixture
def slow(visit, server):
    """A visitor on the Maze page whose board does not start until `release()`."""
    visitor = visit(None)
    visitor.page.add_init_script(HOLD_SCRIPTS)
    visitor.open(server.url)
    expect(visitor.page.get_by_test_id("stBidiComponentIsolated")).not_to_have_count(0)
    expect(visitor.canvas).to_have_count(0)
    return visitor


def test_a_board_whose_page_was_left_does_not_start(slow):
    slow.go("Graph")
    slow.page.evaluate("release()")
    expect(slow.canvas).to_have_attribute("data-route", "0,1,2,5,4,6")
    assert slow.complaints == []


def test_a_board_outlives_a_scene_that_came_too_late(slow):
    slow.example("Dyna maze")
    slow.page.evaluate("release()")
    expect(slow.canvas).to_have_attribute("data-settled", "true")
    assert len(slow.route()) == 15
    slow.stroke((0, 3), (5, 3))
    slow.sees("No route")


def test_strokes_reach_python_before_their_page_is_left(visit, server):
    visitor, held, losing = visit(None), [], []

    def relay(socket):
        upstream = socket.connect_to_server()
        socket.on_message(lambda message: held.append(message) if losing and losing.pop() else upstream.send(message))

    visitor.page.route_web_socket("**/_stcore/stream", relay)
    visitor.open(server.url)
    losing.append(True)  # as Streamlit does to a message that the next one overtakes
    visitor.stroke((0, 2))
    visitor.go("Graph")
    visitor.go("Maze")
    assert (len(held), shown(visitor).rows[0]) == (1, ".S#..")
