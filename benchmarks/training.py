"""Updates a second through train(), curves included, against the rivals."""

import json
import subprocess
import sys
import tempfile
from pathlib import Path
from statistics import median

import gymnasium

from benchmarks.common import heading, one_core, row, scattered, timed
from qlearning import load, train
from qlearning.experiment.spec import Experiment
from qlearning.files import documents
from qlearning.learning.settings import ALGORITHMS

UPDATES = 10_000_000


def command_rate(experiment):
    """Million updates a second, by the command's own count of its training and curves."""
    with tempfile.TemporaryDirectory() as folder:
        (file := Path(folder, "experiment.json")).write_text(documents.to_file(documents.Document(experiment)))
        told = json.loads(subprocess.check_output([sys.executable, "-m", "qlearning", "train", file, "--json"]))
    return told["updates"] / told["seconds"] / 1e6


def main(_):
    with one_core():
        from benchmarks import rivals

        maze = scattered(100, bumps=True)
        worlds = {
            "cliff": (load("cliff-walking"), gymnasium.make("CliffWalking-v1").unwrapped),
            "slippery lake 8×8": (load("frozen-lake-8x8"), gymnasium.make("FrozenLake8x8-v1").unwrapped),
            "100×100 maze": (maze, rivals.MazeEnvironment(maze.rows)),
        }
        settings = {"alpha": rivals.ALPHA, "gamma": rivals.GAMMA, "epsilon": rivals.EPSILON}
        episodes = {}

        def rate(name, algorithm="q-learning", share=1):
            def work():
                result = train(worlds[name][0].but(), algorithm=algorithm, episodes=episodes[name] // share, **settings)
                return len(result.curves) and result.updates

            seconds, updates = timed(work)
            return updates / seconds / 1e6

        heading("problem", "train() (M/s)", "command", "JAX scan", "Gymnasium loop", "train() ÷ JAX", "command ÷ JAX")
        for name, (problem, environment) in worlds.items():
            episodes[name], cap = 100, max(100, 4 * problem.model.states)
            while train(problem, episodes=episodes[name], **settings).updates < UPDATES:
                episodes[name] *= 2
            scan = rivals.jax_scan(problem.model, UPDATES, cap)
            experiment = Experiment(problem).but(episodes=episodes[name], **settings)
            rounds = [
                (rate(name), command_rate(experiment), scan()[0] / 1e6, rivals.gymnasium_rate(environment, 50_000, cap))
                for _ in range(5)
            ]
            ours, command, jax, loop = map(median, zip(*rounds, strict=True))
            row(name, ours, command, jax, loop / 1e6, ours / jax, command / jax)

        heading("learner, as a share of Q-learning's rate", *worlds)
        for algorithm in list(ALGORITHMS)[1:]:
            rate("cliff", algorithm, 1000)
            share = 1 if algorithm in list(ALGORITHMS)[:4] else 8
            row(
                algorithm,
                *(median(rate(name, algorithm, share) / rate(name, share=share) for _ in range(3)) for name in worlds),
            )
