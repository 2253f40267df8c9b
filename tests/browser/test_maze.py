from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect

from qlearning import Maze, load, solve, train
from qlearning.experiment.spec import Experiment
from qlearning.files import documents
from qlearning.problems import editing
from tests.browser.driving import PHONE


def query(problem, **settings):
    return "/" + documents.query(documents.Document(Experiment(problem).but(**settings)))


def blank(side):
    return editing.obstacles(editing.resized(Maze("SG"), side, side), 0, density=0)


def shown(visitor):
    return load("?" + urlsplit(visitor.page.url).query)


def test_it_opens_trained_and_in_view_and_a_wall_bends_the_route(visit):
    visitor = visit(says="Optimal · 9 moves")
    for part in (visitor.verdict, visitor.canvas, visitor.page.get_by_label("Position")):
        expect(part).to_be_in_viewport(ratio=1)
    expect(visitor.page.get_by_text("Move 5 of 9")).to_be_visible()
    before = visitor.route()
    visitor.stroke((3, 4), (4, 4))
    visitor.settle()
    assert {19, 24} & set(before)
    assert not {19, 24} & set(visitor.route())
    assert visitor.route()[-1] == 28
    visitor.stroke((3, 1), (3, 3))
    visitor.sees("No route")
    visitor.click("Undo")
    visitor.click("Undo")
    assert shown(visitor) == load("trap-maze")
    visitor.click("Redo")
    assert shown(visitor).rows[3:5] == ("#...#", ".T.##")


def test_twenty_fast_strokes_are_all_kept_without_gaps(visit):
    visitor = visit(query(blank(43)))
    strokes = [(visitor.point(2 * n + 1, 2), visitor.point(2 * n + 1, 40)) for n in range(20)]
    mouse = visitor.page.mouse
    for start, end in strokes:
        mouse.move(*start), mouse.down(), mouse.move(*end), mouse.up()
    visitor.settle()
    assert shown(visitor).rows[1:41:2] == (".." + "#" * 39 + "..",) * 20
    visitor.click("Undo")
    assert sum("#" in row for row in shown(visitor).rows) == 19


def test_brushes_dragging_and_the_keyboard(visit):
    visitor = visit(query(blank(5)))
    for column, brush in enumerate(["Trap", "Mud", "Cliff", "Goal"]):
        visitor.brush(brush)
        visitor.stroke((2, column))
    visitor.stroke((0, 0), (0, 2))
    visitor.stroke((4, 4), (4, 0))
    visitor.brush("Wall")
    visitor.canvas.focus()
    for key in ("ArrowDown", "Space", "Shift+ArrowRight"):
        visitor.page.keyboard.press(key)
    visitor.settle()
    assert shown(visitor).rows == ("..S..", "..##.", "T~CG.", ".....", "G....")
    visitor.page.keyboard.press("Control+z")
    visitor.settle()
    assert shown(visitor).rows[1] == "..#.."


def test_the_book_grid_painted_from_nothing(visit):
    visitor = visit()
    visitor.click("Grid")
    visitor.click("Clear")
    visitor.fill("Rows", 3)
    visitor.fill("Columns", 4)
    visitor.close_menu()
    visitor.stroke((1, 1))
    visitor.stroke((0, 1), (2, 0))
    visitor.brush("Eraser")
    visitor.stroke((2, 3))
    for row, reward in enumerate((1, -1)):
        visitor.brush("Reward", reward, "exit")
        visitor.stroke((row, 3))
    visitor.click("Rules")
    visitor.page.get_by_text("Blocked moves are bumps").click()
    visitor.fill("Slip", 0.2)
    visitor.sees("0.49")
    assert shown(visitor).but(gamma=0.9).fields() == load("book-grid").but(gamma=0.9).fields()
    assert solve(shown(visitor)).best == pytest.approx(0.4907, abs=5e-5)


def test_a_teleport_that_pays_makes_a_cycle_and_a_bad_wind_stays_typed(visit):
    visitor = visit(query(Maze(["S..", "..."], numbers="reward")), "")
    visitor.brush("Teleport", 3)
    visitor.stroke((0, 2), (0, 0))
    visitor.sees(" 8.9")  # 3 × 0.9² / (1 − 0.9³)
    expect(visitor.page.get_by_text("A cycle of 3 moves")).to_be_visible()
    visitor.click("Rules")
    visitor.fill("Wind", "1x")
    expect(visitor.page.get_by_test_id("stPopoverBody").get_by_role("alert")).to_contain_text("one digit for each")
    expect(visitor.page.locator('input[aria-label="Wind"]')).to_have_value("1x")


def test_layers_hover_and_the_q_table(visit):
    visitor = visit(query(load("trap-maze")))
    visitor.page.mouse.move(*visitor.point(5, 4))
    expect(visitor.page.locator(".tip")).to_contain_text("← left  1")
    pictures = set()
    for layer in ("Q-values", "Visits", "Arrows"):
        visitor.click(layer, exact=True)
        pictures.add(visitor.page.locator("canvas").first.evaluate("canvas => canvas.toDataURL()"))
    assert len(pictures) == 3
    visitor.page.get_by_role("tab", name="Q-table").click()
    expect(visitor.page.locator(".q-table tr", has_text="(0, 1)").locator(".best")).to_have_text("0.43")
    visitor.page.locator(".q-table tr", has_text="(0, 3)").hover()
    expect(visitor.canvas).to_have_attribute("data-lit", "3")
    visitor.page.mouse.move(*visitor.point(5, 2))
    expect(visitor.page.locator(".q-table .pointed")).to_contain_text("(5, 2)")
    expect(visitor.page.locator(".q-table .pointed")).to_be_in_viewport()
    visitor.page.get_by_role("radio", name="Difference").click()
    expect(visitor.page.locator(".q-table tr", has_text="(0, 1)").locator(".best")).to_have_text("0")


def test_watching_it_learn_step_by_step_without_the_server(visit):
    visitor = visit(query(Maze("S.G", numbers="reward"), alpha=0.5, epsilon=0, episodes=5))
    page = visitor.page
    visitor.click("Watch it learn")
    expect(page.locator(".curve-cursor")).to_be_visible()
    requests = visitor.wire.requests
    page.get_by_label("Position").fill("0")
    expect(page.locator(".moment")).to_have_text("Episode 1, step 1")
    page.mouse.move(*visitor.point(0, 1))
    expect(page.locator(".tip")).to_contain_text("→ right  0\n")
    captions = []
    while page.locator(".moment").inner_text() != "Episode 3, step 1":
        captions.append(page.locator(".caption").inner_text())
        shown_at = page.locator(".moment").inner_text()
        page.get_by_role("button", name="Step on").click()
        expect(page.locator(".moment")).not_to_have_text(shown_at)
    # Half of the way to 1, half of the way to 0.9 × 0.5, and half of the rest.
    changes = ["Q((0, 1), right): 0 → 0.5", "Q((0, 0), right): 0 → 0.225", "Q((0, 1), right): 0.5 → 0.75"]
    assert [caption for caption in captions if "→" in caption] == changes
    page.get_by_label("Speed").select_option("1000")
    page.get_by_role("button", name="Play").click()
    expect(page.locator(".moment")).to_have_text("Episode 5")
    assert (visitor.route(), visitor.wire.requests) == ([0, 1, 2], requests)


def test_rules_settings_and_a_fix_button(visit):
    visitor = visit()
    visitor.click("Rules")
    visitor.fill("Step", -1)
    visitor.fill("Trap", 5)
    visitor.close_menu()
    visitor.sees("never reaches the goal")
    visitor.click("Set the trap's reward")
    visitor.sees("Optimal · 9 moves")
    expect(visitor.page.locator(".finding")).to_have_count(0)
    visitor.page.get_by_role("radio", name="Textbook", exact=True).click()
    visitor.click("Learner")
    visitor.fill("Episodes", 1)
    visitor.close_menu()
    visitor.sees("Not optimal yet")
    expect(visitor.page.get_by_text("Best route")).to_be_visible()
    visitor.page.get_by_role("button", name="Choose Episodes automatically").click()
    visitor.sees("Optimal · 9 moves")


def test_the_plain_run_comes_first_and_is_a_click_away_when_it_fails(visit):
    visitor = visit()
    expect(visitor.page.get_by_text("This is plain Q-learning")).to_be_in_viewport()
    visitor.example("Dyna maze")
    expect(visitor.page.get_by_text("Plain Q-learning did not end optimal")).to_be_in_viewport()
    visitor.sees("Optimal · 14 moves").click("Show the plain run")
    visitor.sees("Not optimal")
    expect(visitor.page.locator(".finding").first).to_be_in_viewport()


def test_a_link_without_a_recipe_stays_assisted_whatever_is_typed(visit):
    visitor = visit(query(load("trap-maze")))
    assert visitor.verdict.inner_text() == train("trap-maze").headline
    visitor.click("Learner")
    visitor.fill("Exploration ε", 0.1)
    assert visitor.verdict.inner_text() == train("trap-maze").headline


def test_keep_learning_carries_the_table_over_an_edit_and_the_link_replays_it(visit):
    visitor = visit()
    visitor.page.get_by_text("Keep learning").click()
    visitor.settle()
    visitor.stroke((3, 4), (4, 4))
    expect(visitor.page.get_by_text("the world changes")).to_be_visible()
    visitor.settle()
    (earlier,) = documents.from_link(visitor.page.url).experiment.earlier
    assert earlier == (load("trap-maze"), train("trap-maze", recipe="textbook-first").steps)
    visit(visitor.page.url, visitor.verdict.inner_text())
    visitor.page.get_by_text("Keep learning").click()
    expect(visitor.page.get_by_text("the world changes")).to_have_count(0)
    assert documents.from_link(visitor.page.url).experiment == Experiment(shown(visitor)).but(recipe="textbook-first")


def test_a_slider_retrains_before_it_is_let_go_and_is_undone_in_one(visit):
    visitor = visit()
    box, mouse = visitor.page.get_by_role("slider", name="Discount γ").bounding_box(), visitor.page.mouse
    mouse.move(box["x"] + 0.75 * box["width"], box["y"] + 10)
    mouse.down()
    mouse.move(box["x"] + box["width"] * 9 / 22, box["y"] + 10, steps=6)
    visitor.sees(" 0.0039")  # 0.5 to the power of 8
    mouse.up()
    visitor.click("Undo")
    assert shown(visitor) == load("trap-maze")
    expect(visitor.page.get_by_role("slider", name="Discount γ")).to_have_attribute("aria-valuetext", "0.9")


def test_resizing_and_generating(visit):
    visitor = visit()
    visitor.click("Grid")
    visitor.fill("Rows", 11)
    visitor.fill("Columns", 15)
    visitor.click("Corridors")
    assert shown(visitor).rows == editing.corridors(editing.resized(Maze("SG"), 11, 15), 1).rows
    visitor.click("Clear")
    visitor.sees("Optimal · 24 moves")


@pytest.mark.parametrize("problem", [blank(600), blank(8).but(slip=0.5)])
def test_long_work_waits_for_a_click_and_can_be_stopped(visit, problem):
    large = problem.shape[0] > 8
    visitor = visit(query(problem, episodes=1_900_000, scouting=5000), says="Not trained yet" if large else "ptimal")
    visitor.page.get_by_role("button", name="Train" if large else "Continue").click()
    expect(visitor.page.get_by_text("updates, episode")).to_be_visible()
    visitor.click("Stop")
    visitor.sees("ptimal")
    expect(visitor.page.get_by_role("button", name="Continue")).to_be_visible()


def test_a_large_maze_trains_unasked_and_sends_its_numbers_when_zoomed(visit):
    visitor = visit(query(blank(200)), "Optimal · 398 moves")
    visitor.stroke((3, 0), (3, 199))
    visitor.sees("No route").click("Undo")
    visitor.sees("Optimal · 398 moves")
    for _ in range(4):
        visitor.click("Zoom in")
    visitor.page.mouse.move(*visitor.point(100, 100))
    expect(visitor.page.locator(".tip")).to_contain_text("→ right  198")


def test_on_a_phone(visit):
    visitor = visit(query(load("trap-maze"), alpha=0.5, episodes=1), "Not", PHONE, has_touch=True, is_mobile=True)
    page = visitor.page
    expect(page.locator(".finding").first).to_be_in_viewport()
    visitor.brush("Look")
    page.touchscreen.tap(*visitor.point(5, 3))
    expect(page.locator(".tip")).to_contain_text("Entering pays 1 and ends")
    visitor.click("Rules")
    for label in ("Step", "Goal", "Trap"):
        expect(page.locator(f'input[aria-label="{label}"]')).to_be_in_viewport(ratio=1)
    visitor.close_menu()
    page.get_by_test_id("stExpandSidebarButton").tap()
    visitor.go("Graph")
    expect(page.get_by_role("link", name="Graph")).not_to_be_in_viewport()
