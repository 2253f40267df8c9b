"""Starting the dashboard and Chromium, and acting on the pages as a person would.

The benchmarks and the script that records the README's animation use this too.
"""

import os
import shutil
import socket
import subprocess
import sys
import time
import urllib.request
from contextlib import contextmanager
from pathlib import Path

from playwright.sync_api import expect, sync_playwright
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg

ROOT = Path(__file__).parents[2]
LAPTOP, PHONE = {"width": 1366, "height": 768}, {"width": 390, "height": 844}
BROWSERS = ("chromium-headless-shell", "chromium", "google-chrome")  # the first draws no windows, so it is the quickest
QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"]
expect.set_options(timeout=40_000)


class Server:
    """The dashboard on a free port of 127.0.0.1, with its output in `log`."""

    def __init__(self, log, command=None, path="", **popen):
        with socket.socket() as probe:
            probe.bind(("127.0.0.1", 0))
            self.port = probe.getsockname()[1]
        self.url, self.log, self.popen = (f"http://127.0.0.1:{self.port}{path}", Path(log), {"cwd": ROOT} | popen)
        plain = [sys.executable, "-m", "qlearning", "app", "--no-browser", "--port", "{port}"]
        self.command = [str(part).format(port=self.port) for part in command or plain]

    def start(self):
        with self.log.open("a") as log:
            self.process = subprocess.Popen(
                self.command, stdout=log, stderr=log, stdin=subprocess.DEVNULL, **self.popen
            )
        direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
        for _ in range(1200):
            try:
                direct.open(f"{self.url}/_stcore/health", timeout=5).close()
                return self
            except OSError:
                assert self.process.poll() is None, self.log.read_text()
                time.sleep(0.05)
        raise TimeoutError(self.log.read_text())

    def stop(self):
        self.process.kill()
        self.process.wait()

    def __enter__(self):
        return self.start()

    def __exit__(self, *_):
        self.stop()


def streamlit_run(script="streamlit_app.py", *options):
    local = ["--server.address=127.0.0.1", "--server.port={port}", "--server.headless=true"]
    return [sys.executable, "-m", "streamlit", "run", script, *local, "--browser.gatherUsageStats=false", *options]


@contextmanager
def chromium():
    """The Chromium in $CHROMIUM or on the PATH, or else Playwright's own."""
    found = os.environ.get("CHROMIUM") or next(filter(None, map(shutil.which, BROWSERS)), None)
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=found, args=QUIET)
        yield browser
        browser.close()


class Wire:
    """Whether the server owes a tab a rerun. The page shows that only once the rerun has begun."""

    def __init__(self, page):
        self.page, self.waiting, self.requests = page, False, 0
        page.on("websocket", self._listen)

    def _listen(self, socket):
        self.waiting = False
        socket.on("framesent", self._sent)
        socket.on("framereceived", self._received)

    def _sent(self, frame):
        if BackMsg.FromString(frame).HasField("rerun_script"):
            self.waiting, self.requests = True, self.requests + 1

    def _received(self, frame):
        if ForwardMsg.FromString(frame).HasField("new_session"):
            self.waiting = False

    def wait_until(self, condition):
        deadline = time.monotonic() + 40
        while not condition():
            assert time.monotonic() < deadline, "the page and the server have stopped talking"
            self.page.wait_for_timeout(20)


class Visitor:
    """One browser tab."""

    def __init__(self, page):
        self.page, self.wire, self.complaints = page, Wire(page), []
        page.on(
            "console",
            lambda m: m.type in ("error", "warning") and self.complaints.append(f"{m.text} {m.location['url']}"),
        )
        page.on("pageerror", lambda error: self.complaints.append(str(error)))
        self.verdict = page.locator(".verdict")
        self.canvas = page.locator("canvas.top").first

    def open(self, url, says="Optimal"):
        self.page.goto(url)
        return self.sees(says)

    def sees(self, text):
        expect(self.verdict).to_contain_text(text)
        self.settle()
        return self

    def settle(self):
        """Wait until the server has answered everything."""
        for _ in range(2):
            self.page.wait_for_timeout(80)
            self.wire.wait_until(lambda: not self.wire.waiting)
            expect(self.page.locator('[data-test-script-state="notRunning"]')).to_have_count(1)
            expect(self.page.locator('canvas[data-settled="false"], [data-edits-waiting]')).to_have_count(0)

    def click(self, name, exact=False):
        self.page.get_by_role("button", name=name, exact=exact).filter(visible=True).last.click()
        self.settle()

    def go(self, page):
        self.page.get_by_role("link", name=page).click()
        expect(self.page).to_have_title(f"{page} · qlearning")
        self.settle()

    def reload(self):
        self.page.reload()
        expect(self.verdict).not_to_contain_text("Opening")
        self.settle()
        return self

    def restart(self, server):
        """The browser's complaints about the lost connection are expected."""
        heard = len(self.complaints)
        server.stop()
        expect(self.page.locator('[data-test-connection-state="CONNECTED"]')).to_have_count(0)
        requests = self.wire.requests
        server.start()
        self.wire.wait_until(lambda: self.wire.requests >= requests + 2)  # a greeting, and the stored work
        self.settle()
        del self.complaints[heard:]

    def close_menu(self):
        self.page.keyboard.press("Escape")
        expect(self.page.get_by_test_id("stPopoverBody")).to_have_count(0)
        self.settle()

    def fill(self, label, value):
        field = self.page.locator(f'input[aria-label="{label}"]')
        field.fill(str(value))
        field.press("Enter")
        self.settle()

    def pick(self, label, option):
        self.page.get_by_role("combobox", name=label).click()
        self.page.get_by_role("option", name=option, exact=True).click()
        self.settle()

    def example(self, title):
        self.click("Examples")
        self.page.get_by_role("dialog").get_by_role("button", name=title, exact=True).click()
        expect(self.page.get_by_role("dialog")).to_have_count(0)
        self.settle()

    def open_dialog(self):
        self.page.get_by_test_id("stButton").get_by_role("button", name="Open").click()
        self.settle()

    def paste(self, text):
        self.open_dialog()
        self.page.get_by_role("dialog").locator("textarea").fill(text)
        self.click("Preview")

    def use(self):
        self.page.get_by_role("button", name="Use this").click()
        expect(self.page.get_by_role("dialog")).to_have_count(0)
        self.settle()

    def point(self, row, column):
        left, top, size = map(float, self.canvas.get_attribute("data-frame").split(","))
        box = self.canvas.bounding_box()
        return box["x"] + left + (column + 0.5) * size, box["y"] + top + (row + 0.5) * size

    def brush(self, name, number=None, rule=None):
        button = self.page.get_by_role("toolbar").get_by_role("button", name=name, exact=True)
        button.click() if button.count() else self.page.get_by_label("More brushes").select_option(label=name)
        if number is not None:
            self.page.get_by_label("What it").fill(str(number))
        if rule:
            self.page.get_by_label("When it is paid").select_option(rule)

    def stroke(self, *cells):
        points = [self.point(*cell) for cell in cells]
        self.page.mouse.move(*points[0])
        self.page.mouse.down()
        for point in points[1:]:
            self.page.mouse.move(*point)
        self.page.mouse.up()

    def touch(self, *fingers, hold=False):
        """Each finger comes down on its first cell, one after the other. Then all slide to their last."""
        screen = self.page.context.new_cdp_session(self.page)
        self.canvas.scroll_into_view_if_needed()
        paths, clock = [(self.point(*cells[0]), self.point(*cells[-1])) for cells in fingers], time.time()

        def send(kind, paths, along=0):
            points = [
                {"id": finger, "x": x + (to_x - x) * along, "y": y + (to_y - y) * along}
                for finger, ((x, y), (to_x, to_y)) in enumerate(paths)
            ]
            moment = clock + along / 20 + 0.4 * (hold and kind != "touchStart")  # however slow the machine is
            screen.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points, "timestamp": moment})

        for down in range(len(paths)):
            send("touchStart", paths[: down + 1])
        for step in range(1, 9):
            send("touchMove", paths, step / 8)
        send("touchEnd", [], 1)
        screen.detach()

    def route(self):
        return [int(place) for place in self.canvas.get_attribute("data-route").split(",") if place]

    def link(self):
        self.click("Share")
        field = self.page.get_by_label("Link", exact=True)
        expect(field).not_to_have_value("")
        link = field.input_value()
        self.close_menu()
        return link

    def download(self, label):
        with self.page.expect_download() as download:
            self.page.get_by_role("button", name=label).click()
        return Path(download.value.path()).read_bytes()
