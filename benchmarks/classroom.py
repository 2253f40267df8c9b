"""Thirty visitors editing for three minutes while one more trains a large map, one uploads and one compares.

They speak Streamlit's own websocket protocol, to a server that this starts on 127.0.0.1.
"""

import asyncio
import contextlib
import itertools
import json
import os
import random
import tempfile
import time
from collections import Counter
from pathlib import Path

import numpy as np
import requests
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from websockets.asyncio.client import connect

from benchmarks.common import heading, peak_memory, query, rooms, row
from benchmarks.scaling import edge_list
from qlearning import load
from qlearning.files import documents
from qlearning.presets import PRESETS
from tests.browser.driving import Server

VISITORS, EDITS, PAUSE = 30, 36, 5


class Tab:
    def __init__(self, socket, link):
        self.socket, self.query, self.page, self.elements = socket, link.lstrip("?"), "", []

    async def hear(self):
        return ForwardMsg.FromString(await asyncio.wait_for(self.socket.recv(), 120))

    async def rerun(self, page="", **widget):
        message = BackMsg()
        message.rerun_script.query_string, message.rerun_script.page_script_hash = self.query, self.page
        message.rerun_script.page_name = page
        if widget:
            message.rerun_script.widget_states.widgets.add(**widget)
        await self.socket.send(message.SerializeToString())
        while True:
            answer = await self.hear()
            kind = answer.WhichOneof("type")
            if kind == "new_session":
                self.elements, self.session = [], answer.new_session.initialize.session_id
            elif kind == "delta" and answer.delta.HasField("new_element"):
                self.elements.append(answer.delta.new_element)
            elif kind == "page_info_changed":
                self.query = answer.page_info_changed.query_string
            elif kind == "navigation":
                self.page = answer.navigation.page_script_hash
            elif kind == "script_finished" and answer.script_finished == ForwardMsg.FINISHED_SUCCESSFULLY:
                return

    def all(self, kind):
        return [getattr(element, kind) for element in self.elements if element.WhichOneof("type") == kind]

    def component(self, name):
        return next(each for each in self.all("bidi_component") if each.component_name.endswith(name))

    async def say(self, component, event, value):
        trigger = f"$$STREAMLIT_INTERNAL_KEY_{self.component(component).id}__events"
        await self.rerun(id=trigger, json_trigger_value=json.dumps([{"event": event, "value": value}]))

    async def begin(self, page=""):
        """As a new tab does, which has nothing stored."""
        await self.rerun(page)
        await self.say("tab", "said", {"found": {"index": None, "parts": {}, "followed": True}})

    async def edit(self, component, number, edit):
        """Says whether it was acknowledged."""
        to = json.loads(self.component(component).json)["receipt"]["to"]
        edits, stored = [edit | {"to": to, "number": number}], json.loads(self.component("tab").json)["version"]
        await self.say(component, "edits", {"client": "tab", "edits": edits, "stored": stored})
        return json.loads(self.component(component).json)["receipt"]["applied"] == number

    async def press(self, label):
        """Says whether there was such a button."""
        if button := next((each for each in self.all("button") if each.label == label), None):
            await self.rerun(id=button.id, trigger_value=True)
        return bool(button)

    async def upload(self, address, content):
        request = BackMsg(file_urls_request={"request_id": "1", "file_names": ["a.csv"], "session_id": self.session})
        await self.socket.send(request.SerializeToString())
        while not (answer := await self.hear()).HasField("file_urls_response"):
            pass
        (urls,) = answer.file_urls_response.file_urls

        def put():
            with requests.Session() as client:
                client.trust_env = False
                token = {"X-Xsrftoken": client.get(f"{address}/_stcore/health").cookies["_streamlit_xsrf"]}
                client.put(address + urls.upload_url, files={"a.csv": content}, headers=token).raise_for_status()

        await asyncio.to_thread(put)
        file = {"name": "a.csv", "size": len(content), "file_id": urls.file_id, "file_urls": urls}
        await self.rerun(id=self.all("file_uploader")[0].id, file_uploader_state_value={"uploaded_file_info": [file]})


async def pupil(url, number, waits, faults):
    """Each has a seed of their own, so that a result meant for another would show."""
    rng, experiment = random.Random(number), list(PRESETS.values())[number % len(PRESETS)].experiment
    problem, seed = experiment.problem, 1000 + number
    await asyncio.sleep(rng.uniform(0, PAUSE))
    async with connect(url, max_size=None, proxy=None) as socket:
        tab = Tab(socket, query(problem, **{"recipe": "textbook-first"} | experiment.settings.given() | {"seed": seed}))
        await tab.begin("" if problem.kind == "maze" else problem.kind)
        await asyncio.sleep(rng.uniform(0, PAUSE))  # or all who waited for the server to start would edit in step
        for edit in range(1, EDITS + 1):
            began = time.perf_counter()
            if problem.kind == "maze":
                if edit % 2:
                    cell = rng.choice(np.flatnonzero(problem.grid == ord(".")).tolist())
                tool = "#" if edit % 2 else "."
                mine = await tab.edit("board", edit, {"tool": tool, "cells": [cell], "shape": problem.shape})
                mine &= json.loads(tab.component("board").json)["cells"][cell] == tool
            else:
                gamma = 0.5 + edit / 100
                mine = await tab.edit("sliders", edit, {"name": "gamma", "value": gamma, "drag": edit})
                mine &= load("?" + tab.query).gamma == gamma
            waits.append(time.perf_counter() - began)
            signed = any(f"seed {seed:,}." in text.body for text in tab.all("markdown"))
            if tab.all("exception") or not (mine and signed):
                faults.append((number, edit))
            await asyncio.sleep(max(0, began + PAUSE - time.perf_counter()))


async def researcher(url, maze, trainings):
    for seed in itertools.count():
        async with connect(url, max_size=None, proxy=None) as socket:
            tab = Tab(socket, query(maze, seed=seed))
            await tab.begin()
            trainings.append(any("Optimal" in text.body for text in tab.all("html")))
        await asyncio.sleep(PAUSE)


async def uploader(url, address, files, outcomes):
    """Opens large edge lists in new tabs, and trains those that are taken."""
    for edges, content in itertools.cycle(files.items()):
        async with connect(url, max_size=None, proxy=None) as socket:
            tab = Tab(socket, "")
            await tab.begin()
            await tab.press("Open")
            await tab.upload(address, content)
            if await tab.press("Use this"):
                await tab.press("Train")
            said = " ".join(text.body for text in tab.all("html"))
            outcomes[edges, "refused" if "not have free" in said else "solved" if "Optimal · 0" in said else "?"] += 1
        await asyncio.sleep(PAUSE)


async def comparer(url):
    """Opens the cliff's classic comparison again and again, with new seeds."""
    cliff = PRESETS["cliff-walking"]
    for seed in itertools.count(0, 100):
        async with connect(url, max_size=None, proxy=None) as socket:
            experiment = cliff.experiment.but(**cliff.classic_settings, seed=seed)
            await Tab(socket, documents.query(documents.Document(experiment, cliff.classic))).begin("compare")
        await asyncio.sleep(PAUSE)


async def lesson(server, maze):
    url = f"ws://127.0.0.1:{server.port}/_stcore/stream"
    waits, faults, trainings = [], [], []
    files, uploads = {edges: edge_list(edges).encode() for edges in (100_000, 300_000, 1_000_000)}, Counter()
    others = asyncio.gather(researcher(url, maze, trainings), uploader(url, server.url, files, uploads), comparer(url))
    await asyncio.gather(*(pupil(url, number, waits, faults) for number in range(VISITORS)))
    others.cancel()
    with contextlib.suppress(asyncio.CancelledError):
        await others
    heading(
        "edits",
        "within 0.5 s",
        "median (ms)",
        "95th percentile",
        "errors or mix-ups",
        "large maps solved",
        "peak MB",
    )
    peak = peak_memory(server.process.pid)
    quick = f"{np.mean(np.array(waits) <= 0.5):.1%}"
    errors = len(faults) + server.log.read_text().count("Traceback")
    row(
        len(waits),
        quick,
        *(1000 * np.quantile(waits, [0.5, 0.95])).tolist(),
        errors,
        f"{sum(trainings)} of {len(trainings)}",
        peak,
    )
    heading("uploaded edges", "outcome", "times")
    for outcome, times in sorted(uploads.items()):
        row(*outcome, times)


def main(options):
    hosted = os.environ | {"QLEARNING_MEMORY_MB": "690"}  # what Community Cloud guarantees
    with tempfile.TemporaryDirectory() as folder, Server(Path(folder, "log"), env=hosted) as server:
        asyncio.run(lesson(server, rooms(options.map)))
