import re

from playwright.sync_api import expect

from tests.browser.driving import PHONE

TRIP = "state;action;reward;next state" + "".join(f"\n<b>camp</b>;walk;-1,5;lake\nlake;fish;{n};home" for n in (4, 2))


def choose(visitor, source):
    visitor.page.get_by_role("radio", name=source).click()
    visitor.settle()


def press(visitor, *keys):
    for key in keys:
        visitor.page.keyboard.press(key)
    visitor.settle()


def numbers(visitor):
    return " ".join(visitor.page.locator(".working .line").first.locator("b").all_inner_texts())


def answer(visitor, typed):
    visitor.fill("Your answer", typed)
    return visitor.page.locator(".note.right, .note.error")


def test_the_run_from_its_untouched_table_to_a_linked_step(visit):
    teacher = visit("/steps", "Episode 1, step 1")
    teacher.click("Back")
    teacher.sees("Before the first step")
    teacher.click("Next change")
    assert numbers(teacher) in ("−0.5 = 0 + 0.5 × [ (−1) + 0.9 × 0 − 0 ]", "0.5 = 0 + 0.5 × [ 1 + 0.9 × 0 − 0 ]")
    expect(teacher.page.locator(".excerpt .written")).to_have_text(re.compile("0 → −?0.5"))
    teacher.page.get_by_text("The code that makes this update").click()
    expect(teacher.page.locator("code")).to_contain_text("def q_learning")
    assert numbers(visit(teacher.link(), teacher.verdict.inner_text())) == numbers(teacher)


def test_driving_with_undo_a_reload_and_a_link(visit):
    driver = visit("/steps", "Episode 1")
    choose(driver, "Drive it yourself")
    press(driver, "ArrowUp")
    expect(driver.page.get_by_role("alert")).to_contain_text("is not open at (0, 1)")
    # Round the walls of the trap maze to its goal, faster than the server answers.
    press(
        driver, *(f"Arrow{way}" for way in ("Right", "Right", "Down", "Down", "Right", "Down", "Down", "Down", "Left"))
    )
    assert numbers(driver.sees("Episode 1, step 9")) == "0.5 = 0 + 0.5 × [ 1 + 0.9 × 0 − 0 ]"
    press(driver, "Backspace")
    driver.sees("Episode 1, step 8").click("Start again")
    driver.sees("Before the first step").reload().click("Undo")
    driver.sees("Episode 1, step 8").click("Learner")
    driver.pick("Learner", "SARSA")
    driver.close_menu()
    expect(driver.sees("Episode 1, step 7").page.locator(".note.turn")).to_contain_text(
        "once you choose your next move"
    )
    pupil = visit(driver.link(), "Episode 1, step 7", PHONE, has_touch=True)
    expect(pupil.page.get_by_test_id("stSkeleton")).to_have_count(0)  # the controls above the board have loaded
    pupil.canvas.scroll_into_view_if_needed()
    pupil.page.touchscreen.tap(*pupil.point(5, 3))
    expect(pupil.sees("Episode 1, step 9").page.locator(".note.story")).to_contain_text("That is an ending")


def test_given_episodes_as_a_homework_sheet(visit):
    teacher = visit("/steps", "Episode 1")
    choose(teacher, "Given episodes")
    teacher.page.get_by_text("Steps in the maze").click()
    expect(teacher.page.get_by_role("alert")).to_contain_text("Row 2: “home” is not a cell")
    teacher.page.get_by_text("Steps in the maze").click()
    teacher.settle()
    teacher.click("Upload")
    file = {"name": "trip.csv", "mimeType": "text/csv", "buffer": TRIP.encode("utf-16")}
    teacher.page.locator("input[type=file]").set_input_files(file)
    expect(teacher.page.locator("textarea")).to_have_value(TRIP)
    teacher.close_menu()
    teacher.page.get_by_text("Quiz me").click()
    teacher.settle()

    pupil = visit(teacher.link(), "Episode 1, step 1")
    assert "−0.75" not in pupil.page.content()
    expect(answer(pupil, "half")).to_contain_text("“half” is not a number")
    expect(answer(pupil, "-3/4")).to_have_text("Right: Q(<b>camp</b>, walk) becomes −0.75.")
    pupil.fill("Episode, of 2", 2)
    expect(answer(pupil, "1")).to_contain_text(
        "Not 1: Q(<b>camp</b>, walk) becomes −0.225"
    )  # −0.75 + ½ (−1.5 + 1.8 + 0.75)
    assert numbers(pupil.reload()).startswith("−0.225 =")
    assert "Q(lake, fish) = 2 + 0.5 × [2 + 0.9 × 0 − 2] = 2" in pupil.download("Worked answers").decode()
