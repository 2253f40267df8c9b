import re

import gymnasium
from playwright.sync_api import expect

from qlearning import load
from tests.browser.sheets import Editor
from tests.browser.test_maze import query, shown


def test_typing_the_race_car_from_nothing(visit):
    visitor = visit("/mdp")
    editor = Editor(visitor)
    visitor.click("New")
    visitor.sees("Type a first row")
    editor.type(0, 0, "cool\tslow\tcool\t1\t1\ncool\tfast\tcool\t.5\t2\n")
    visitor.sees("“fast” in the state “cool” add up to 0.5, not 1")
    expect(editor.table.locator(".fault")).to_have_text(["0.5"])
    editor.keys("cool\tfast\twarm\t1/2\t2\nwarm\tslow\tcool\t50%\t1\nwarm\tslow\twarm\t0,5\t1\n")
    editor.keys("warm\tfast\toverheated\t1\t-10\n")
    editor.settle()
    visitor.click("Learner")
    visitor.fill("Discount γ", 0.5)
    visitor.close_menu()
    visitor.sees(re.compile(r"Optimal.* 3\.5\b"))
    assert shown(visitor) == load("race-car")


def test_rows_are_added_removed_and_brought_back(visit):
    visitor = visit("/mdp", "3.5")
    editor = Editor(visitor)
    editor.rows.nth(2).get_by_role("button", name="Remove this row").click()
    visitor.sees("add up to 0.5")
    editor.rows.nth(1).get_by_role("button", name="Add a row below").click()
    visitor.sees("Row 3: its next state is missing")
    visitor.reload()
    editor.type(2, 2, "cool\t.5\t2\n")
    visitor.sees(re.compile(r"Optimal.* 4\b"))  # fast never heats the engine: 2 / (1 − 0.5)
    for _ in range(5):
        visitor.page.get_by_role("button", name="Undo").click()
    visitor.sees("3.5")


def test_a_link_from_gymnasium_opens_here_and_taxi_is_a_grid_in_words(visit):
    visitor = visit(query(load(gymnasium.make("CliffWalking-v1"))), "−7.4")  # 13 steps of −1, at γ 0.9
    expect(visitor.page).to_have_title("MDP · qlearning")
    visitor.example("Taxi")
    visitor.sees("7.93")
    expect(Editor(visitor).cell(4, 1)).to_have_text("pick up")
    visitor.page.mouse.move(*visitor.point(3, 1))
    expect(visitor.page.locator(".tip")).to_contain_text("taxi at (3, 1)")
