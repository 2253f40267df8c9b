"""The Plan page."""

from playwright.sync_api import expect

from qlearning import load
from tests.browser.test_maze import query


def choose(visitor, option):
    visitor.page.get_by_role("radio", name=option, exact=True).click()
    visitor.settle()


def from_the_book(visitor, figure):
    visitor.click("From the book")
    visitor.click(figure)


def go_to_frame(visitor, number):
    visitor.page.get_by_label("Position").fill(str(number))


def test_the_equation_follows_the_player_and_the_pointer(visit):
    visitor = visit("/plan" + query(load("book-grid"))[1:], "the greedy policy is optimal")
    go_to_frame(visitor, 2)
    visitor.page.mouse.move(*visitor.point(0, 2))
    result = visitor.page.locator(".equation .result")
    expect(result).to_have_text("V(0, 2) ← max(0.09, 0.72, 0.09, 0) = 0.72")
    visitor.click("Step on")
    expect(result).to_contain_text("= 0.7848")
    choose(visitor, "Policy iteration")
    go_to_frame(visitor, 12)
    expect(visitor.page.locator(".moment")).to_have_text("Round 1: improvement")
    expect(result).to_contain_text("π(0, 2) ← right, in place of up or right or down or left")


def test_a_policy_is_clicked_together_and_outlasts_a_reload_and_a_link(visit):
    visitor = visit()
    visitor.go("Plan")
    from_the_book(visitor, "Figure 4.1")
    visitor.sees("The policy has value −20, the best is −3")
    choose(visitor, "Your own")
    for cell in [(2, 1), (1, 1), (0, 1)]:  # each turns upward, without waiting for the one before
        visitor.page.mouse.click(*visitor.point(*cell))
    visitor.sees("may never end")
    expect(visitor.page.locator(".finding").filter(has_text="never ends from 3 cells")).to_be_visible()
    for _ in range(3):
        visitor.page.mouse.click(*visitor.point(0, 1))
    visitor.sees("The policy is optimal, with value −3")
    visitor.reload().sees("The policy is optimal")
    other = visit(visitor.link(), "The policy is optimal")
    field = other.page.locator("textarea")
    field.fill("← ← ← ←\n↑ ? ? ?\n↑ x ? ?\n↑ ? ? ?")
    field.press("Control+Enter")
    expect(other.page.get_by_role("alert")).to_contain_text("“x” in (2, 1)")
    expect(field).to_have_value("← ← ← ←\n↑ ? ? ?\n↑ x ? ?\n↑ ? ? ?")
    choose(other, "Learned")
    other.sees("The policy is optimal")
