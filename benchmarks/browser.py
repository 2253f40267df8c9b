"""What a visitor waits for, timed inside the page in headless Chromium."""

import os
import tempfile
import time
from pathlib import Path
from statistics import median

import numpy as np

from benchmarks.common import heading, query, rooms, row, scattered
from qlearning import load
from qlearning.experiment.spec import Experiment
from qlearning.files import documents
from tests.browser.driving import LAPTOP, Server, Visitor, chromium, streamlit_run

BARE = streamlit_run("benchmarks/bare_page.py")
# From the next pointer-up or Enter, the milliseconds until the verdict with its route, and the chart, are new.
STOPWATCH = """canvas => {
  const verdict = () => document.querySelector('.verdict')?.textContent;
  const chart = () => document.querySelector('.js-plotly-plot .scatterlayer');
  const [oldVerdict, oldChart, oldRoute] = [verdict(), chart()?.innerHTML, canvas?.dataset.route];
  window.lap = new Promise((resolve) => {
    const start = (event) => {
      const times = [];
      const look = () => {
        const { settled, route } = canvas?.dataset ?? {};
        const drawn = !canvas || (settled === 'true' && route && route !== oldRoute);
        const judged = (canvas || verdict() !== oldVerdict) && !verdict().includes('Training');
        if (judged && drawn) times[0] ??= performance.now() - event.timeStamp;
        if (chart() && chart().innerHTML !== oldChart) times[1] ??= performance.now() - event.timeStamp;
        if (times[0] && times[1] || performance.now() - event.timeStamp > 4000) resolve(times);
        else requestAnimationFrame(look);
      };
      requestAnimationFrame(look);
    };
    addEventListener(window.lapFrom ?? 'pointerup', start, { once: true, capture: true });
  });
}"""
FRAME_RATE = """() => { window.frames_ = 0; window.began = performance.now();
  const mine = window.counter = {};
  const count = () => { if (window.counter === mine) { window.frames_++; requestAnimationFrame(count); } };
  count(); }"""


def laps(visitor, prepare, act, count=15):
    found = []
    for number in range(count):
        prepare(number)
        visitor.page.evaluate(STOPWATCH, visitor.canvas.element_handle() if visitor.canvas.count() else None)
        act(number)
        found.append(visitor.page.evaluate("window.lap"))
        visitor.settle()
        visitor.page.wait_for_timeout(300)
    # An edit that happens to leave the route as it was cannot be timed.
    return [
        median(float(time) for time in times)
        for times in zip(*(f for f in found[2:] if len(f) == 2 and all(f)), strict=True)
    ]


def opened(new, ours, maze):
    """With the dashboard's own recipe, from a file, since a link may not hold it."""
    visitor = new().open(ours.url)
    visitor.open_dialog()
    upload = {"name": "experiment.json", "mimeType": "text/plain"}
    content = documents.to_file(documents.Document(Experiment(maze).but(recipe="textbook-first")))
    visitor.page.locator("input[type=file]").set_input_files(upload | {"buffer": content.encode()})
    visitor.use()
    return visitor.sees("Optimal")


def edits(new, ours, bare, path):
    heading("edit", "verdict and route (ms)", "curves too", "÷ bare page's chart")
    visitor = new().open(bare.url)
    text, chart = laps(visitor, lambda _: None, lambda _: visitor.page.get_by_role("button", name="Edit").click())
    row("bare page", text, chart, "")
    visitor.page.close()
    for name, maze in [
        ("6×5 maze", load("trap-maze")),
        ("30×30 maze", scattered(30)),
        ("100×100 maze", scattered(100)),
        ("512×512 rooms", rooms(path)),
    ]:
        visitor = opened(new, ours, maze)

        def prepare(number, visitor=visitor):
            if number:
                visitor.click("Undo")
                visitor.page.wait_for_timeout(500)

        def paint(number, visitor=visitor, width=maze.shape[1]):
            route = visitor.route()
            visitor.stroke(divmod(route[len(route) // 2 + (number - 7) * len(route) // 30], width))

        visitor.brush("Mud" if maze.numbers == "cost" else "Goal")
        seen, drawn = laps(visitor, prepare, paint)
        row(name, seen, drawn, seen / chart)
        visitor.page.close()


def classic_comparison(new, ours):
    times = []
    for _ in range(4):
        visitor = new().open(f"{ours.url}/{query(load('cliff-walking'))}")
        visitor.page.locator(".js-plotly-plot .scatterlayer").first.wait_for()
        visitor.page.get_by_role("button", name="Classic comparison").first.click()
        began = time.perf_counter()
        visitor.page.wait_for_function(
            "document.querySelector('.js-plotly-plot .legend')?.textContent.includes('SARSA')"
        )
        times.append(time.perf_counter() - began)
        visitor.page.close()
    heading("click to chart", "seconds")
    row("cliff: 2 learners, 100 seeds, 500 episodes", median(times[1:]))


def frame_rates(new, ours, path):
    visitor = opened(new, ours, rooms(path))
    visitor.page.wait_for_timeout(1500)
    mouse, (x, y) = visitor.page.mouse, visitor.point(256, 256)

    def circle():
        mouse.move(x + 90, y), mouse.down()
        for angle in np.linspace(0, 12, 180):
            mouse.move(x + 90 * np.cos(angle), y + 90 * np.sin(angle))
        mouse.up()

    def zoom():
        mouse.move(x, y)
        for turn in range(120):
            mouse.wheel(0, -15 if turn < 90 else 15)

    heading("512×512 board", "frames a second")
    for name, tool, act in [
        ("walk", "Look", lambda: visitor.page.wait_for_timeout(3000)),
        ("zoom", "Look", zoom),
        ("pan", "Look", circle),
        ("paint", "Wall", circle),
    ]:
        visitor.brush(tool)
        visitor.page.evaluate(FRAME_RATE)
        act()
        row(name, float(visitor.page.evaluate("1000 * window.frames_ / (performance.now() - window.began)")))
    visitor.page.close()


def first_visit(new, folder):
    def cold(command, *signs):
        with (
            tempfile.TemporaryDirectory() as cache,
            Server(folder / "log", command, env=os.environ | {"NUMBA_CACHE_DIR": cache}) as server,
        ):
            page, times = new().page, []
            began = time.perf_counter()
            page.goto(server.url, wait_until="commit")
            for sign in signs:
                page.wait_for_function(sign)
                times.append(time.perf_counter() - began)
            page.close()
            return times

    verdict, chart = (
        "document.querySelector('.verdict')?.textContent.includes('Optimal')",
        "document.querySelector('.js-plotly-plot .scatterlayer')",
    )
    editor = (
        "[...document.querySelectorAll('.stBidiComponent *')].some(e => "
        "e.shadowRoot?.querySelector('canvas[data-settled]'))"
    )
    rounds = [cold(BARE, verdict, chart) + cold(None, editor, verdict, chart) for _ in range(3)]
    times = [median(column) for column in zip(*rounds, strict=True)]
    heading("first visit, never compiled", "seconds", "÷ bare page's chart")
    for name, seconds in zip(
        ("bare page's text", "bare page's chart", "editor", "verdict", "curves"), times, strict=True
    ):
        row(name, seconds, seconds / times[1])


def main(options):
    with tempfile.TemporaryDirectory() as name, chromium() as browser:
        folder = Path(name)

        def new():
            return Visitor(browser.new_context(viewport=LAPTOP).new_page())

        with Server(folder / "ours") as ours, Server(folder / "bare", BARE) as bare:
            edits(new, ours, bare, options.map)
            classic_comparison(new, ours)
            frame_rates(new, ours, options.map)
        first_visit(new, folder)
