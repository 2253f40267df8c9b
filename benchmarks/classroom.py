"""Thirty visitors editing for three minutes while one more trains a large map and one compares.

They speak Streamlit's own websocket protocol, to a server that this starts on 127.0.0.1.
"""

import asyncio
import itertools
import json
import os
import random
import tempfile
import time
from pathlib import Path

import numpy as np
import psutil
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from websockets.asyncio.client import connect

from benchmarks.common import heading, query, rooms, row
from qlearning import load
from qlearning.files import documents
from qlearning.presets import PRESETS
from tests.browser.driving import Server

VISITORS, EDITS, PAUSE = 30, 36, 5


class Tab:
    def __init__(self, socket, link):
        self.socket, self.query, self.page, self.elements = socket, link.lstrip("?"), "", []

    async def rerun(self, page="", **widget):
        message = BackMsg()
        message.rerun_script.query_string, message.rerun_script.page_script_hash = self.query, self.page
        message.rerun_script.page_name = page
        if widget:
            message.rerun_script.widget_states.widgets.add(**widget)
        await self.socket.send(message.SerializeToString())
        while True:
            answer = ForwardMsg.FromString(await asyncio.wait_for(self.socket.recv(), 120))
            kind = answer.WhichOneof("type")
            if kind == "new_session":
                self.elements = []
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
        await self.say(component, "edits", {"client": "tab", "edits": [edit | {"to": to, "number": number}]})
        return json.loads(self.component(component).json)["receipt"]["applied"] == number


async def pupil(url, number, waits, faults):
    """Each has a seed of their own, so that a result meant for another would show."""
    rng, experiment = random.Random(number), list(PRESETS.values())[number % len(PRESETS)].experiment
    problem, seed = experiment.problem, 1000 + number
    await asyncio.sleep(rng.uniform(0, PAUSE))
    async with connect(url, max_size=None, proxy=None) as socket:
        tab = Tab(socket, query(problem, **{"recipe": "textbook-first"} | experiment.settings.given() | {"seed": seed}))
        await tab.begin("" if problem.kind == "maze" else problem.kind)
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


async def comparer(url):
    """Opens the cliff's classic comparison again and again, with new seeds."""
    cliff = PRESETS["cliff-walking"]
    for seed in itertools.count(0, 100):
        async with connect(url, max_size=None, proxy=None) as socket:
            experiment = cliff.experiment.but(**cliff.classic_settings, seed=seed)
            await Tab(socket, documents.query(documents.Document(experiment, cliff.classic))).begin("compare")
        await asyncio.sleep(PAUSE)


async def lesson(server, maze):
    url, process = f"ws://127.0.0.1:{server.port}/_stcore/stream", psutil.Process(server.process.pid)
    waits, faults, trainings, memory = [], [], [], []
    others = asyncio.gather(researcher(url, maze, trainings), comparer(url))
    pupils = asyncio.gather(*(pupil(url, number, waits, faults) for number in range(VISITORS)))
    while not pupils.done():
        memory.append(process.memory_info().rss / 2**20)
        await asyncio.sleep(0.5)
    await pupils
    others.result() if others.done() else others.cancel()
    heading(
        "edits",
        "within 0.5 s",
        "median (ms)",
        "95th percentile",
        "errors or mix-ups",
        "large maps solved",
        "peak MB, by minute",
    )
    peaks = ", ".join(f"{part.max():.0f}" for part in np.array_split(memory, 3))
    quick = f"{np.mean(np.array(waits) <= 0.5):.1%}"
    errors = len(faults) + server.log.read_text().count("Traceback")
    row(len(waits), quick, *(1000 * np.quantile(waits, [0.5, 0.95])).tolist(), errors, sum(trainings), peaks)


def main(options):
    hosted = os.environ | {"QLEARNING_MEMORY_MB": "690"}  # what Community Cloud guarantees
    with tempfile.TemporaryDirectory() as folder, Server(Path(folder, "log"), env=hosted) as server:
        asyncio.run(lesson(server, rooms(options.map)))
