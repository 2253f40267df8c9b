"""Time and memory as inputs grow tenfold, up to the limits."""

from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context

import numpy as np

from benchmarks.common import heading, peak_memory, row, scattered, timed
from qlearning import InputError, load, solve, train


def edge_list(edges):
    rng, nodes = np.random.default_rng(3), edges // 5
    columns = np.arange(edges) % nodes, rng.integers(nodes, size=edges), rng.integers(1, 1000, edges)
    return "from,to,cost\n" + "".join(f"{a},{b},{w}\n" for a, b, w in zip(*(c.tolist() for c in columns), strict=True))


def transition_table(outcomes):
    """Two actions in each state, with two outcomes each. Every tenth state is an ending."""
    rng, rows = np.random.default_rng(3), np.arange(outcomes)
    columns = rows // 4, rows // 2 % 2, rng.integers(outcomes * 10 // 36, size=outcomes), rng.integers(9, size=outcomes)
    lines = (f"{s},{a},{n},0.5,{r}\n" for s, a, n, r in zip(*(c.tolist() for c in columns), strict=True))
    return "state,action,next_state,probability,reward\n" + "".join(lines)


def measure(text):
    train("S.G\n"), train("race-car"), load(b"a,b,cost\n1,2,3")
    before = peak_memory()
    reading, problem = timed(lambda: load(text))
    solving, _ = timed(lambda: solve(problem).path)
    training, result = timed(lambda: train(problem))
    return (
        reading,
        solving,
        training,
        result.verdict,
        peak_memory() - before,
    )


def main(_):
    heading("input", "read (s)", "solve", "train", "verdict", "added MB")
    inputs = [(f"{edges:,} edges", edge_list(edges)) for edges in (10_000, 100_000, 1_000_000)]
    inputs += [(f"{n}×{n} maze", str(scattered(n))) for n in (102, 324, 1024)]
    inputs += [(f"{count:,} outcomes", transition_table(count)) for count in (10_000, 100_000, 1_000_000)]
    for name, text in inputs:
        with ProcessPoolExecutor(1, get_context("spawn")) as fresh:
            row(name, *fresh.submit(measure, text.encode()).result())
    heading("past a limit", "refused in (s)")
    for name, text in [
        ("1,100,000 edges", edge_list(1_100_000)),
        ("2,000×2,000 maze", ("." * 2000 + "\n") * 2000),
        ("30 MB", "x" * 30 * 2**20),
    ]:

        def refuse(text=text):
            try:
                return load(text.encode())
            except InputError:
                return None

        seconds, accepted = timed(refuse)
        row(name, "accepted" if accepted else seconds)
