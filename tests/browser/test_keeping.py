"""Ways in which work was lost, or changed by accident."""

import pytest
from playwright.sync_api import expect

from qlearning import load
from tests.browser.driving import PHONE, Server
from tests.browser.sheets import Editor
from tests.browser.test_maze import blank, query, shown

TRAP_MAZE = load("trap-maze")


def test_all_work_and_its_history_outlive_a_reload_and_a_restart(visit, tmp_path):
    with Server(tmp_path / "log") as server:
        visitor = visit(server.url)
        visitor.stroke((0, 2))
        visitor.go("Compare")
        visitor.fill("Seeds", 3)
        visitor.go("Graph")
        visitor.reload()
        visitor.restart(server)
        visitor.go("Maze")
        assert shown(visitor).rows[0] == ".S#.."
        visitor.click("Undo")
        assert shown(visitor) == TRAP_MAZE
        visitor.go("Compare")
        expect(visitor.page.locator('input[aria-label="Seeds"]')).to_have_value("3")
        visitor.page.close()


def test_back_changes_the_page_and_never_the_work(visit):
    visitor = visit()
    entries = visitor.page.evaluate("history.length")
    visitor.go("Graph")
    visitor.go("Maze")
    visitor.stroke((0, 2))
    visitor.settle()
    assert visitor.page.evaluate("history.length") == entries + 2
    for title in ("Graph", "Maze"):
        visitor.page.go_back()
        expect(visitor.page).to_have_title(f"{title} · qlearning")
    visitor.reload()
    assert shown(visitor).rows[0] == ".S#.."


def test_a_link_that_is_followed_again_opens_over_the_edits(visit):
    visitor = visit()
    link = visitor.page.url
    visitor.stroke((0, 2))
    visitor.sees("No route").open(link)
    assert shown(visitor) == TRAP_MAZE
    visitor.click("Undo")
    assert shown(visitor).rows[0] == ".S#.."


def test_a_stroke_made_during_a_cut_dims_the_verdict_and_outlives_a_reload(visit, server):
    visitor, cut = visit(None), []

    def relay(socket):
        upstream = socket.connect_to_server()
        socket.on_message(lambda message: cut or upstream.send(message))

    visitor.page.route_web_socket("**/_stcore/stream", relay)
    visitor.open(server.url)
    cut.append(True)
    visitor.stroke((0, 2))
    expect(visitor.verdict).to_have_css("opacity", "0.3")
    cut.clear()
    visitor.reload().sees("No route")


def test_quick_undo_undo_redo(visit):
    visitor = visit(query(blank(5)))
    for row in (1, 2):
        visitor.stroke((row, 2))
    visitor.settle()
    visitor.page.get_by_role("toolbar").evaluate(
        "bar => ['Undo', 'Undo', 'Redo'].forEach((name) => bar.querySelector(`[title=${name}]`).click())"
    )
    visitor.settle()
    assert shown(visitor).rows[1:3] == ("..#..", ".....")


def test_the_click_that_closes_a_menu_paints_nothing(visit):
    visitor = visit(query(blank(5)))
    visitor.click("Download")
    visitor.stroke((4, 0))
    expect(visitor.page.get_by_test_id("stPopoverBody")).to_have_count(0)
    visitor.stroke((3, 0))
    visitor.settle()
    assert shown(visitor).rows[3:] == ("#....", "....G")


@pytest.mark.parametrize(
    ("fingers", "hold", "walls"),
    [
        ([[(2, 2)]], False, 1),
        ([[(2, 1), (2, 3)]], False, 3),
        ([[(3, 2), (1, 2)]], True, 3),
        ([[(4, 2), (0, 2)]], False, 0),
        ([[(2, 2), (2, 1)], [(2, 3), (2, 4)]], False, 0),
    ],
    ids=["tap", "across", "held, then up", "swipe", "pinch"],
)
def test_a_finger_paints_unless_it_scrolls_or_pinches(visit, fingers, hold, walls):
    visitor = visit(query(blank(5)), viewport=PHONE, has_touch=True, is_mobile=True)
    visitor.touch(*fingers, hold=hold)
    visitor.settle()
    assert "".join(shown(visitor).rows).count("#") == walls


def test_a_dialog_stays_open_while_training_waits(visit):
    visitor = visit(query(blank(8).but(slip=0.5), episodes=1_900_000, scouting=5000), "ptimal")
    visitor.page.get_by_role("button", name="Continue").click()
    visitor.paste("S..\n..G")
    expect(visitor.page.get_by_role("dialog").locator("textarea")).to_have_value("S..\n..G")
    visitor.use()
    assert shown(visitor).rows == ("S..", "..G")


def test_an_edit_that_overtakes_back_leaves_the_pages_controls_as_they_were(visit):
    visitor = visit("/plan", "")
    for weight in (41, 42, 43):
        visitor.go("Graph")
        Editor(visitor).type(4, 2, f"{weight}\n")
        visitor.page.go_back()
        expect(visitor.page.get_by_role("radio", name="Your graph")).to_be_checked()
        visitor.settle()
        assert ("E", "B", weight) in shown(visitor).edges


def test_a_restart_makes_no_entry_in_the_history(visit, tmp_path):
    with Server(tmp_path / "log") as server:
        visitor = visit(server.url)
        visitor.restart(server)
        assert not visitor.page.evaluate("navigation.canGoBack")
        visitor.page.close()
