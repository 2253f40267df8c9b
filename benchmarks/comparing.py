"""What compare() costs on top of the bare loop, and what a second core gains."""

from concurrent.futures import ThreadPoolExecutor
from statistics import median

import numpy as np

from benchmarks.common import heading, row, scattered, timed
from qlearning import compare, load
from qlearning.learning.eras import Era
from qlearning.learning.learner import Learner
from qlearning.learning.recipes import resolve
from qlearning.learning.settings import Settings


def main(_):
    heading("100 seeds", "bare loop (s)", "one core", "two cores", "one ÷ bare", "one ÷ two")
    for name, problem, episodes in [
        ("cliff, 500 episodes", load("cliff-walking"), 500),
        ("cliff, 20,000 episodes", load("cliff-walking"), 20_000),
        ("slippery lake 8×8, 10,000 episodes", load("frozen-lake-8x8"), 10_000),
        ("30×30 maze, 2,000 episodes", scattered(30), 2000),
    ]:
        settings = {"alpha": 0.5, "epsilon": 0.1, "episodes": episodes}

        def bare(problem=problem, settings=settings):
            eras = [Era(problem, resolve(Settings(**settings), problem.model, problem.discount))]
            for seed in range(100):
                Learner(eras, seed).run(np.array([settings["episodes"]]), 2**62)

        def on(cores, problem=problem, settings=settings):
            with ThreadPoolExecutor(cores) as pool:
                return timed(lambda: compare(problem, runs=100, executor=pool, **settings).rows())[0]

        on(1)
        floor, one, two = map(median, zip(*[(timed(bare)[0], on(1), on(2)) for _ in range(5)], strict=True))
        row(name, floor, one, two, one / floor, one / two)
