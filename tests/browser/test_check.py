"""The Check page, as a student and a teacher use it."""

import csv
import io

import numpy as np
from playwright.sync_api import expect

from qlearning import Maze
from tests.browser.test_maze import query

MAZE = Maze("S.G", numbers="reward")
RIGHT = np.array([[0, 0.9, 0, 0], [0, 1, 0, 0.81], [0, 0, 0, 0]])
WRONG = np.array([[0, 0.9, 0, 0], [0, 0.2, 0, 0.81], [0, 0, 0, 0]])


def upload(visitor, **tables):
    def npy(table):
        np.save(file := io.BytesIO(), table)
        return file.getvalue()

    files = [{"name": f"{name}.npy", "mimeType": "", "buffer": npy(table)} for name, table in tables.items()]
    visitor.page.locator("input[type=file]").set_input_files(files)


def test_an_upload_outlives_a_page_switch_and_a_reload(visit):
    student = visit("/check" + query(MAZE)[1:], "Is your Q-table right?")
    student.page.locator("textarea").fill(str(WRONG))
    student.click("Check", exact=True)
    student.sees("Your policy is not optimal")
    upload(student, mine=RIGHT)
    student.sees("Your policy is optimal")
    student.go("Maze")
    student.go("Check")
    student.sees("Your policy is optimal")
    student.reload().sees("Your policy is optimal")
    expect(student.page.locator("textarea")).to_have_value(str(WRONG))
    expect(student.page.get_by_text("qlearning.audit(env, Q)")).to_be_visible()
    student.click("Check", exact=True)
    student.sees("Your policy is not optimal")


def test_a_teacher_with_a_class(visit):
    teacher = visit("/check" + query(MAZE)[1:], "Is your Q-table right?")
    upload(teacher, a=RIGHT, b=WRONG, c=np.zeros((9, 9)))
    teacher.sees("3 files · 1 with an optimal policy · 1 could not be read")
    rows = csv.DictReader(teacher.download("Download the sheet").decode("utf-8-sig").splitlines())
    assert [(row["file"], row["optimal"]) for row in rows] == [("a.npy", "True"), ("b.npy", "False"), ("c.npy", "")]
    teacher.pick("Look at one file", "b.npy")
    expect(teacher.page.get_by_text("Your policy is not optimal")).to_be_visible()
