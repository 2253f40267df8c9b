import re

import pytest
from playwright.sync_api import expect

from qlearning import Graph, load
from tests.browser.driving import PHONE
from tests.browser.sheets import Editor
from tests.browser.test_maze import query, shown

A, B, C, D, E, F, G = range(7)  # rows; a node's column is one more


def test_editing_the_matrix(visit):
    visitor = visit("/graph", "Optimal · A → B → C → F → E → G · cost 16")
    editor, page = Editor(visitor), visitor.page
    for part in (
        visitor.verdict,
        visitor.canvas,
        editor.table,
        page.locator(".q-table"),
        page.locator(".main-svg").first,
    ):
        expect(part).to_be_in_viewport(ratio=1)
    expect(editor.table.locator(".route")).to_have_text(["4", "1", "4", "6", "1"])
    expect(page.get_by_text("The cheapest route has the most steps")).to_be_visible()
    editor.type(C, F + 1, "40\n").type(A, B + 1, "1,5\n")
    visitor.sees("cost 14.5")
    expect(page.get_by_text("The cheapest route has the most steps")).to_have_count(0)
    editor.type(A, B + 1, "rc\n\n\n\n\n2\n")  # R and C are Streamlit's shortcuts
    visitor.sees("A → B: “rc” is not a number")
    expect(editor.table.locator(".fault")).to_have_text(["rc"])
    editor.type(A, B + 1, ["Delete"])
    visitor.sees("cost 18")
    assert ("F", "B", 2) in shown(visitor).edges
    editor.type(A, A + 1, ["Control+z"] * 3)
    visitor.sees("cost 14.5")
    visitor.example("Seven nodes")
    visitor.sees("cost 16")


@pytest.mark.parametrize(("undirected", "delay"), [(False, 0), (True, 30)])
def test_forty_values_typed_down_a_column_are_all_kept(visit, undirected, delay):
    visitor = visit(query(Graph([(0, 39, 9)], nodes=range(40), undirected=undirected)), "cost 9")
    typed = {str(row): (f"{row}.0", ".5", "1,5", f"{row}")[row % 4] for row in range(40)}
    Editor(visitor).type(0, 21, "".join(f"{text}\n" for text in typed.values()), delay).settle()
    kept = {source: weight for source, target, weight in shown(visitor).edges if target == "20"}
    assert kept == {row: float(text.replace(",", ".")) for row, text in typed.items()}


def test_blocks_are_pasted_cut_and_grow_the_matrix(visit):
    visitor = visit("/graph")
    editor = Editor(visitor).paste(A, B + 1, "1,5\t2,5")
    visitor.sees("cost 13.5")
    editor.paste(G, G + 1, "\t1\t2\r\n3\t\t4\r\n")
    assert shown(visitor).edges[-4:] == (("G", "H", 1), ("G", "I", 2), ("H", "G", 3), ("H", "I", 4))
    editor.type(A, B + 1, ["Shift+ArrowRight", "Shift+ArrowDown", "Control+x"])
    visitor.sees("A → D →")
    assert visitor.page.evaluate("navigator.clipboard.readText()") == "1.5\t2.5\n\t1"


def test_a_double_click_on_remove_removes_one_node(visit):
    visitor = visit("/graph")
    visitor.click("Nodes")
    visitor.pick("Node", "D")
    remove = visitor.page.get_by_test_id("stPopoverBody").get_by_role("button", name="Remove")
    remove.click()
    visitor.settle()
    remove.click(force=True)  # the second click, as late as it can come
    visitor.close_menu()
    assert shown(visitor).nodes == tuple("ABCEFG")
    Editor(visitor).rows.nth(B).get_by_role("button").dblclick(delay=150)
    visitor.sees("A → C → F")
    assert shown(visitor).nodes == tuple("ACEFG")


def test_an_edge_set_from_its_other_end_is_still_there_when_edges_are_one_way(visit):
    visitor = visit(query(load("seven-nodes").but(undirected=True)))
    Editor(visitor).type(G, E + 1, "3\n").settle()
    visitor.click("Rules")
    visitor.page.get_by_text("Edges go both ways").click()
    visitor.close_menu()
    visitor.sees("F → E → G · cost 13")
    assert not shown(visitor).undirected


def test_nodes_in_any_script_stay_text(visit):
    visitor = visit("/graph")
    Editor(visitor).type(A, 0, "<b>x</b>\n**x** :smile:\n").settle()
    visitor.click("Nodes")
    visitor.pick("Node", "G")
    visitor.fill("New name", "上海")
    visitor.fill("New node", "=1+1")
    visitor.close_menu()
    visitor.sees("Optimal · <b>x</b> → **x** :smile: →")
    assert shown(visitor).nodes == ("<b>x</b>", "**x** :smile:", "C", "D", "E", "F", "上海", "=1+1")
    expect(visitor.page.locator(".q-table th", has_text="<b>x</b>")).to_have_count(2)
    expect(visitor.page.locator(".sheet b")).to_have_count(0)


def test_rules_start_and_work_kept_between_pages(visit):
    visitor = visit("/graph")
    visitor.click("Rules")
    visitor.pick("The numbers are", "rewards")
    visitor.close_menu()
    visitor.sees(re.compile("A → D → C → E → G · .* 17"))
    visitor.pick("Start", "C")
    Editor(visitor).type(C, G + 1, "50")  # and leaving the cell is what enters it
    visitor.go("Maze")
    visitor.go("Graph")
    visitor.sees("Optimal · C → G")


def test_a_large_graph_is_an_edge_list(visit):
    visitor = visit(query(Graph([(n, n + 1, 2) for n in range(103)])), "cost 206")
    editor = Editor(visitor).type(97, 2, "1\n" * 6)  # over the end of the first hundred rows
    visitor.sees("cost 200")
    editor.type(editor.rows.count() - 1, 0, "0\t103\t")
    visitor.sees("Row 104: its cost is missing")
    editor.keys("7\n")
    visitor.sees("0 → 103 · cost 7")


def test_drawing_a_graph_from_nothing(visit):
    visitor = visit("/graph")
    editor, mouse, keyboard = Editor(visitor), visitor.page.mouse, visitor.page.keyboard
    visitor.click("New")
    mouse.dblclick(*editor.share(0.5, 0.15))
    for source, target, cost in ("AC1", "CB2", "AB9"):  # none of these waits for the server
        editor.drag(editor.spot(source), editor.spot(target))
        editor.answer(cost)
    visitor.sees("A → C → B · cost 3")
    mouse.click(*editor.spot("A → B"))
    editor.answer("2,5")
    visitor.sees("A → B · cost 2.5")
    mouse.click(*editor.spot("A → B"))
    keyboard.press("Delete")
    mouse.dblclick(*editor.spot("C"))
    editor.answer("Cairo")
    editor.drag(editor.spot("Cairo"), place := editor.share(0.3, 0.8))
    visitor.sees("A → Cairo → B")
    other = Editor(visit(visitor.link(), "A → Cairo → B"))
    assert other.spot("Cairo") == pytest.approx(place, abs=2)
    mouse.click(*editor.spot("Cairo"))
    keyboard.press("Delete")
    editor.settle()
    assert (shown(visitor).nodes, shown(visitor).edges) == (("A", "B"), ())


def test_a_finger_edits_the_drawing_and_still_scrolls_the_page(visit):
    visitor = visit("/graph", viewport=PHONE, has_touch=True, is_mobile=True)
    editor, finger = Editor(visitor), visitor.page.touchscreen
    editor.swipe(editor.spot("A"), editor.spot("G"))
    editor.answer("3")
    visitor.sees("A → G · cost 3")
    finger.tap(*editor.spot("G"))
    visitor.page.get_by_role("button", name="Delete").tap()
    visitor.sees("A → B → C → F · cost 9")
    before, (x, y) = shown(visitor), editor.share(0.02, 0.98)
    editor.swipe((x, y), (x, y - 150))
    visitor.wire.wait_until(lambda: editor.share(0.02, 0.98)[1] < y - 50)
    assert shown(visitor) == before
