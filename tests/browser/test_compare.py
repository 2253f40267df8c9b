"""The Compare page."""

import re

from playwright.sync_api import expect

from qlearning import Maze, load
from qlearning.experiment.comparison_setup import ComparisonSetup
from qlearning.experiment.spec import Experiment
from qlearning.files import documents
from tests.browser.driving import PHONE


def address(problem, settings=None, **setup):
    experiment = Experiment(problem).but(**settings or {})
    return "/compare" + documents.query(documents.Document(experiment, ComparisonSetup(**setup)))


def seeds_in_table(visitor):
    return [int(text) for text in visitor.page.locator(".summary tbody td:first-of-type").all_inner_texts()]


def test_an_example_opens_on_its_classic_comparison_and_leaves_the_editor_alone(visit):
    visitor = visit()
    visitor.example("Cliff walking")
    before = visitor.sees("Optimal").page.url
    visitor.go("Compare")
    expect(visitor.verdict).to_contain_text("SARSA earns more")
    expect(visitor.page.get_by_text("α 0.5, ε 0.1")).to_be_visible()
    visitor.page.get_by_role("radio", name="Steps").click()
    visitor.fill("Seeds", 12)
    visitor.sees("Q-learning takes fewer steps")
    assert seeds_in_table(visitor.reload().sees("Q-learning takes fewer steps")) == [12, 12]
    visitor.go("Maze")
    assert visitor.page.url == before


def test_refused_values_stay_in_their_field_with_the_reason(visit):
    sweep = {"alpha": (0.1, 0.5), "episodes": (10, 20)}
    visitor = visit(address(load("trap-maze"), sweep=sweep, runs=3), "")
    expect(visitor.page.locator(".js-plotly-plot .heatmaplayer image")).to_have_count(1)
    visitor.fill("Values of Episodes", "500, 1,500")
    expect(visitor.page.locator(".summary")).to_contain_text("α 0.5, episodes 1,500")
    visitor.fill("Values of Learning rate α", "0.1, 7")
    expect(visitor.page.get_by_role("alert")).to_be_in_viewport()
    expect(visitor.page.get_by_label("Values of Learning rate α")).to_have_value("0.1, 7")


def test_each_stop_shows_the_runs_done_so_far(visit):
    settings, done = {"alpha": 0.1, "episodes": 30_000}, 0
    visitor = visit(address(load("frozen-lake-8x8"), settings, runs=5000), "Stopped after")
    for _ in range(2):
        visitor.page.get_by_role("button", name="Continue").click()
        bar = visitor.page.get_by_test_id("stProgress")
        expect(bar).to_contain_text(re.compile(r"\d runs"))
        expect(bar).not_to_contain_text(re.compile(f"^{bar.inner_text().split()[0]} of"))
        visitor.click("Stop")
        before, done = done, int(re.search(r"\d+", visitor.sees("Stopped after").verdict.inner_text())[0])
        assert (seeds_in_table(visitor), done > before) == ([done], True)
        expect(visitor.page.locator(".legendtext")).to_have_text(f"Q-learning ({done} seeds)")


def test_a_walled_off_goal_is_explained_and_a_legend_leaves_room_on_a_phone(visit):
    sweep = {"alpha": (0.1, 0.2, 0.5, 1), "epsilon": (0.1, 0.2, 0.5)}
    phone = visit(address(Maze("S.#G"), {"episodes": 30}, sweep=sweep, runs=2), "No route to a goal", PHONE)
    expect(phone.page.locator(".finding")).to_contain_text("open a way")
    chart = phone.page.locator(".js-plotly-plot").first
    expect(chart.locator(".legend .bg")).to_be_visible()
    assert chart.locator(".legend .bg").bounding_box()["height"] < chart.bounding_box()["height"] / 5
