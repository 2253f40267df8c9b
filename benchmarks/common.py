"""Problems, timing and tables that the benchmarks share."""

import os
import re
import time
from contextlib import contextmanager
from pathlib import Path

import numpy as np

from qlearning import Maze, load
from qlearning.experiment.spec import Experiment
from qlearning.files import documents
from qlearning.problems import editing
from qlearning.problems.maze import rows_of


def scattered(side, seed=11, **rules):
    return editing.obstacles(editing.resized(Maze("SG", **rules), side, side), seed, density=0.2)


def rooms(path=None, **rules):
    """512×512, in 64 rooms with a door in most walls."""
    if path:
        return load(path, start=(485, 452), goal=(12, 52), **rules)
    rng, grid = np.random.default_rng(0), np.full((512, 512), ord("."), np.uint8)
    grid[::64], grid[:, ::64] = ord("#"), ord("#")
    for view in (grid, grid.T):
        for wall, room in np.argwhere(rng.random((7, 8)) < 0.85):
            view[64 * (wall + 1), 64 * room + rng.integers(1, 64)] = ord(".")
    grid[485, 452], grid[12, 52] = ord("S"), ord("G")
    return Maze(rows_of(grid), **rules)


def query(problem, **settings):
    return documents.query(documents.Document(Experiment(problem).but(**settings)))


def peak_memory(process="self"):
    """A process's greatest resident size so far, in MB. Linux only."""
    return int(re.search(r"VmHWM:\s*(\d+)", Path(f"/proc/{process}/status").read_text())[1]) / 1024


def timed(work):
    began = time.perf_counter()
    outcome = work()
    return time.perf_counter() - began, outcome


@contextmanager
def one_core():
    """Where the system can pin a process. Threads started inside inherit it."""
    cores = os.sched_getaffinity(0) if hasattr(os, "sched_getaffinity") else None
    if cores:
        os.sched_setaffinity(0, {max(cores)})
    yield
    if cores:
        os.sched_setaffinity(0, cores)


def row(*cells):
    print(
        "| "
        + " | ".join(
            f"{cell:,.3g}"
            if isinstance(cell, float) and cell < 999
            else f"{cell:,.0f}"
            if isinstance(cell, float)
            else str(cell)
            for cell in cells
        )
        + " |",
        flush=True,
    )


def heading(*cells):
    print()
    row(*cells)
    print("|---" * len(cells) + "|")
