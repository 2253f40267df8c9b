"""Release 0.1.0, taken from the repository's history, as a yardstick."""

import json
import shutil
import subprocess
import sys
import tempfile
from contextlib import contextmanager

COMMIT, MOST_SECONDS = "62b4314", 120
PROGRAM = """
import json, sys, time
from qlearning import Maze, train
train("four-by-three")
maze, began = Maze(**json.load(sys.stdin)), time.perf_counter()
result = train(maze)
result.headline, result.findings
print(json.dumps([time.perf_counter() - began, result.verdict]))
"""


@contextmanager
def first_release():
    """A function that trains a maze there, and gives the seconds and the verdict."""
    with tempfile.TemporaryDirectory() as folder:
        subprocess.run(["git", "archive", COMMIT, "qlearning", "-o", f"{folder}/release.zip"], check=True)
        shutil.unpack_archive(f"{folder}/release.zip", folder)

        def trained(maze):
            given = {"input": json.dumps(maze.changed()), "text": True, "timeout": MOST_SECONDS}
            try:
                return json.loads(subprocess.check_output([sys.executable, "-c", PROGRAM], cwd=folder, **given))
            except subprocess.TimeoutExpired:
                return float(MOST_SECONDS), "unfinished"

        yield trained
