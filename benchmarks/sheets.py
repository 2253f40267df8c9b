"""How soon the Graph and MDP pages answer an edit, against a bare page with a button."""

import tempfile
from pathlib import Path
from statistics import median

import numpy as np

from benchmarks.browser import BARE, STOPWATCH
from benchmarks.common import heading, query, row
from qlearning import MDP, Graph, load
from tests.browser.driving import LAPTOP, Server, Visitor, chromium
from tests.browser.sheets import Editor

LAPS = 13


def ladder(nodes):
    """Each node leads to the next three. Whether 0 → 2 is dear or free decides the route."""
    rng = np.random.default_rng(2)
    edges = [(a, b, int(rng.integers(2, 9))) for a in range(nodes) for b in range(a + 1, min(a + 4, nodes))]
    return Graph(edges, nodes=range(nodes))


def lap(visitor, event, act, canvas=None):
    visitor.page.evaluate("event => window.lapFrom = event", event)
    visitor.page.evaluate(STOPWATCH, canvas)
    act()
    times = visitor.page.evaluate("window.lap")
    visitor.settle()
    visitor.page.wait_for_timeout(300)
    return times


def medians(laps):
    """A lap that leaves the chart as it was has no second time."""
    return [median(float(times[at]) for times in laps[2:] if len(times) > at and times[at]) for at in (0, 1)]


def in_cell(row, column):
    return lambda editor, text: editor.type(row, column, text)


def on_edge(editor, text):
    editor.page.mouse.click(*editor.spot("A → C"))
    editor.page.keyboard.type(text)


def slippery(graph):
    rows = [(a, f"to {b}", end, chance, cost) for a, b, cost in graph.edges for end, chance in ((b, 0.8), (a, 0.2))]
    return MDP(rows, numbers="cost", goals=graph.goals)


def main(options):
    # The last field says whether the edit changes the route, so that the drawing can be waited for too.
    cases = [
        ("7 nodes, in the matrix", load("seven-nodes"), in_cell(0, 3), ("0", "99"), True),
        ("7 nodes, on the drawing", load("seven-nodes"), on_edge, ("0", "99"), True),
        ("40 nodes, in the matrix", ladder(40), in_cell(0, 3), ("-9", "99"), True),
        ("200 nodes, in the list", ladder(200), in_cell(1, 2), ("-9", "99"), True),
        ("race car", load("race-car"), in_cell(0, 4), ("5", "1"), False),
        ("MDP of 108 rows", slippery(ladder(20)), in_cell(2, 4), ("0", "99"), False),
    ]
    heading("edit", "verdict and route (ms)", "curve too", "bare page's chart", "verdict ÷ that", "curve ÷ that")
    with (
        tempfile.TemporaryDirectory() as folder,
        chromium() as browser,
        Server(Path(folder, "ours")) as ours,
        Server(Path(folder, "bare"), BARE) as bare,
    ):
        plain = Visitor(browser.new_context(viewport=LAPTOP).new_page()).open(bare.url)
        for name, problem, prepare, texts, reroutes in cases:
            link = f"{ours.url}/{query(problem, recipe='textbook-first')}"
            visitor = Visitor(browser.new_context(viewport=LAPTOP).new_page()).open(link)
            editor, found, yardstick = Editor(visitor), [], []
            for number in range(LAPS):  # by turns, so that a busy machine slows both alike
                yardstick.append(lap(plain, "pointerup", plain.page.get_by_role("button", name="Edit").click))
                prepare(editor, texts[number % 2])
                canvas = visitor.canvas.element_handle() if reroutes else None
                found.append(lap(visitor, "keydown", lambda editor=editor: editor.keys("\n"), canvas))
            (verdict, curve), (_, chart) = medians(found), medians(yardstick)
            row(name, verdict, curve, chart, verdict / chart, curve / chart)
            visitor.page.close()
