"""A seeded random walk through the pages, against a plain model of what was done.

WALK_ACTIONS and WALK_SEED make it longer, or another.
"""

import os
import random

from playwright.sync_api import expect

from qlearning import load
from tests.browser.driving import Server
from tests.browser.sheets import Editor
from tests.browser.test_maze import shown

ACTIONS, SEED = int(os.environ.get("WALK_ACTIONS", 25)), int(os.environ.get("WALK_SEED", 0))
EDITORS = {"Maze": "trap-maze", "Graph": "seven-nodes", "MDP": "race-car"}
STUDIES = ("Plan", "Compare", "Steps", "Check")
ON_THE_BOARD = """canvas => {
  const { picture, scene } = canvas.getRootNode().board;
  return picture.cells ? new TextDecoder().decode(picture.cells) : scene.kind;
}"""


class History:
    """What one editor holds: a dictionary from cell, edge or row to what is there, with its rules."""

    def __init__(self, first):
        self.states, self.at = [first], 0

    @property
    def now(self):
        return self.states[self.at]

    def change(self, changes):
        if self.now | changes != self.now:
            self.states[self.at + 1 :] = [self.now | changes]
            self.at += 1

    def travel(self, by):
        self.at = min(max(self.at + by, 0), len(self.states) - 1)


def holdings(problem):
    if problem.kind == "maze":
        return dict(enumerate("".join(problem.rows))) | {"gamma": problem.gamma}
    if problem.kind == "mdp":
        return {number: row[4] for number, row in enumerate(problem.rows)} | {"gamma": problem.gamma}
    edges = {(source, target): weight for source, target, weight in problem.edges}
    return edges | {"gamma": problem.gamma, "start": problem.start}


class Walk:
    def __init__(self, visitor, server):
        self.visitor, self.page, self.server, self.rng = visitor, visitor.page, server, random.Random(SEED)
        self.work = {title: History(holdings(load(example))) for title, example in EDITORS.items()}
        self.pages, self.at, self.editor = ["Maze"], 0, "Maze"

    @property
    def title(self):
        return self.pages[self.at]

    def choices(self):
        anywhere = {self.switch: 8, self.reload: 4, self.back: 4, self.forward: 2, self.restart: 0.4}
        editing = {self.undo: 8, self.redo: 5, self.slide: 3}
        own = {
            "Maze": editing | {self.paint: 20, self.tap: 6},
            "Graph": editing | {self.type_edge: 20, self.pick_start: 4},
            "MDP": editing | {self.type_reward: 15},
            "Plan": {self.type_gamma: 8},
            "Check": {self.type_gamma: 8},
        }
        return anywhere | own.get(self.title, {})

    def _cover(self, cells, glyph):
        history = self.work["Maze"]
        history.change({cell: glyph for cell in cells if history.now[cell] not in "SG"})

    def _brush_and_cell(self):
        name, glyph = self.rng.choice([("Wall", "#"), ("Eraser", "."), ("Eraser", "."), ("Mud", "~")])
        self.visitor.brush(name)
        return glyph, self.rng.choice([cell for cell in range(25) if self.work["Maze"].now[cell] != "S"])

    def paint(self):
        glyph, cell = self._brush_and_cell()
        row, first = divmod(cell, 5)
        last = self.rng.randrange(5)
        self.visitor.stroke((row, first), (row, last))
        self._cover([5 * row + column for column in range(min(first, last), max(first, last) + 1)], glyph)

    def tap(self):
        glyph, cell = self._brush_and_cell()
        self.visitor.touch([divmod(cell, 5)])
        self._cover([cell], glyph)

    def type_edge(self):
        (row, column), weight = self.rng.sample(range(7), 2), self.rng.randint(1, 99)
        Editor(self.visitor).type(row, column + 1, f"{weight}\n")
        self.work["Graph"].change({("ABCDEFG"[row], "ABCDEFG"[column]): weight})

    def type_reward(self):
        row, reward = self.rng.randrange(6), self.rng.randint(-9, 9)
        Editor(self.visitor).type(row, 4, f"{reward}\n")
        self.work["MDP"].change({row: reward})

    def pick_start(self):
        self.visitor.settle()  # a node that already seems chosen could not be picked
        start = self.rng.choice([node for node in "ABCDEF" if node != self.work["Graph"].now["start"]])
        self.visitor.pick("Start", start)
        self.work["Graph"].change({"start": start})

    def type_gamma(self):
        gamma = self.rng.choice([0.6, 0.7, 0.85])
        self.visitor.fill("Discount γ", gamma)
        self.work[self.editor].change({"gamma": gamma})

    def slide(self):
        self.visitor.settle()  # a slider that already seems to stand there would not move
        history, slider = self.work[self.title], self.page.get_by_role("slider", name="Discount γ")
        stop, gamma = self.rng.choice([each for each in ((9, 0.5), (15, 0.8)) if each[1] != history.now["gamma"]])
        slider.fill(str(stop))
        history.change({"gamma": gamma})

    def _travel(self, name, by):
        self.page.get_by_role("toolbar").get_by_role("button", name=name).dispatch_event("click")
        self.work[self.title].travel(by)

    def undo(self):
        self._travel("Undo", -1)

    def redo(self):
        self._travel("Redo", 1)

    def _arrive(self, at):
        self.at = at
        self.editor = self.title if self.title in self.work else self.editor
        expect(self.page).to_have_title(f"{self.title} · qlearning")
        self.check()

    def switch(self):
        title = self.rng.choice([each for each in [*EDITORS] * 3 + [*STUDIES] if each != self.title])
        self.page.get_by_role("link", name=title).click()
        self.pages[self.at + 1 :] = [title]
        self._arrive(self.at + 1)

    def back(self):
        if self.at > max(0, len(self.pages) - 40):  # browsers keep 50 entries
            self.page.go_back()
            self._arrive(self.at - 1)

    def forward(self):
        if self.at + 1 < len(self.pages):
            self.page.go_forward()
            self._arrive(self.at + 1)

    def reload(self):
        self.visitor.reload()
        self.check()

    def restart(self):
        self.visitor.restart(self.server)
        self.check()

    def check(self):
        self.visitor.settle()
        expect(self.visitor.canvas).to_have_attribute("data-settled", "true")
        problem, expected = shown(self.visitor), self.work[self.editor].now
        assert holdings(problem) == expected
        drawn = self.visitor.canvas.evaluate(ON_THE_BOARD)
        assert drawn == ("".join(problem.rows) if self.editor == "Maze" else problem.kind)
        if self.title in ("Plan", "Check"):
            gamma = self.page.locator('input[aria-label="Discount γ"]')
            expect(gamma).to_have_value("" if expected["gamma"] is None else str(expected["gamma"]))
        if self.title == "MDP":
            rewards = [int(row[4].replace("−", "-")) for row in self._cells()[:6]]
            assert dict(enumerate(rewards)) | {"gamma": expected["gamma"]} == expected
        if self.title == "Graph":
            typed = {
                (row[0], to): int(text)
                for row in self._cells()[:7]
                for to, text in zip("ABCDEFG", row[1:8], strict=True)
                if text
            }
            start = self.page.get_by_role("combobox", name="Start").input_value()
            assert typed | {"gamma": expected["gamma"], "start": start} == expected

    def _cells(self):
        return Editor(self.visitor).rows.evaluate_all(
            "rows => rows.map((row) => [...row.querySelectorAll('td')].map((cell) => cell.textContent))"
        )


def test_the_screen_always_shows_what_was_done(visit, tmp_path):
    with Server(tmp_path / "log") as server:
        walk = Walk(visit(server.url, has_touch=True), server)
        for number in range(ACTIONS):
            choices = walk.choices()
            (action,) = walk.rng.choices(list(choices), list(choices.values()))
            print(number, walk.title, action.__name__, flush=True)  # shown if it fails
            action()
            if walk.rng.random() < 0.3:  # otherwise the next one comes before the server has answered
                walk.check()
        walk.check()
        walk.page.close()
    assert "Traceback" not in server.log.read_text()
