"""Boards and messages come and go in Streamlit's own time. These tests force the unlucky orders."""

import math

import pytest
from playwright.sync_api import expect
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg

from tests.browser.sheets import Editor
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


class Relay:
    """Stands between a tab and the server. It can lose requests, and hold answers back."""

    def __init__(self, visitor, url):
        self.visitor, self.to_lose, self.held = visitor, 0, None
        visitor.page.route_web_socket("**/_stcore/stream", self._connect)
        visitor.open(url)

    def _connect(self, socket):
        self.socket, upstream = socket, socket.connect_to_server()

        def request(message):
            if self.to_lose:
                self.to_lose -= 1
            else:
                upstream.send(message)

        socket.on_message(request)
        upstream.on_message(lambda message: socket.send(message) if self.held is None else self.held.append(message))

    def holding(self, act):
        """Keep back the whole answer to an action."""
        self.held = self.held or []
        before = len(self.held)
        act()
        self.visitor.wire.wait_until(
            lambda: any(ForwardMsg.FromString(each).HasField("script_finished") for each in self.held[before:])
        )

    def release(self):
        held, self.held = self.held, None
        for message in held:
            self.socket.send(message)


def test_strokes_reach_python_before_their_page_is_left(visit, server):
    relay = Relay(visitor := visit(None), server.url)
    relay.to_lose = 1  # as Streamlit does to a message that the next one overtakes
    visitor.stroke((0, 2))
    visitor.go("Graph")
    visitor.go("Maze")
    assert (relay.to_lose, shown(visitor).rows[0]) == (0, ".S#..")


def test_a_control_that_is_behind_does_not_write_its_old_value_back(visit, server):
    relay = Relay(visitor := visit(None), f"{server.url}/graph")
    visitor.pick("Start", "B")
    relay.holding(visitor.page.get_by_role("button", name="Undo").click)
    relay.holding(lambda: Editor(visitor).type(4, 2, "41\n"))
    relay.release()
    visitor.settle()
    assert (shown(visitor).start, ("E", "B", 41) in shown(visitor).edges) == ("A", True)


def test_work_is_stored_whole_though_an_answer_was_overtaken(visit, server):
    relay = Relay(visitor := visit(None), server.url)
    relay.holding(lambda: visitor.stroke((0, 2)))
    relay.held = []
    relay.holding(lambda: visitor.stroke((5, 0)))
    relay.to_lose = math.inf  # nothing more can be asked before the reload
    relay.release()
    expect(visitor.page.locator("[data-edits-waiting]")).to_have_count(0)
    visitor.page.goto("about:blank")
    relay.to_lose = 0
    visitor.open(server.url, "No route").click("Undo")
    assert shown(visitor).rows[::5] == (".S#..", "...G.")


def test_an_answer_that_crosses_back_leaves_the_history_as_it_was(visit, server):
    relay = Relay(visitor := visit(None), f"{server.url}/graph")
    visitor.go("Maze")
    relay.holding(lambda: visitor.stroke((5, 0)))
    relay.holding(visitor.page.go_back)
    relay.release()
    expect(visitor.page).to_have_title("Graph · qlearning")
    visitor.settle()
    assert visitor.page.evaluate("navigation.canGoForward")


def test_a_value_typed_again_after_an_undo_that_is_still_on_its_way(visit, server):
    relay = Relay(visitor := visit(None), f"{server.url}/graph")
    Editor(visitor).type(4, 2, "41\n").settle()
    relay.holding(visitor.page.get_by_role("button", name="Undo").click)
    Editor(visitor).type(4, 2, "41\n")
    relay.release()
    visitor.settle()
    assert ("E", "B", 41) in shown(visitor).edges
