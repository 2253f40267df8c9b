"""What people do with a result: step through it, check a table against it, and take it away."""

from benchmarks.common import heading, row, scattered, timed
from benchmarks.scaling import edge_list
from qlearning import check, load, train
from qlearning.experiment.stepping.steppers import RunStepper
from qlearning.figures.pictures import walk_gif
from qlearning.files import documents, exports


def measure(problem):
    result, early = train(problem), train(problem, alpha=0.5, episodes=200)
    replay, table = RunStepper(result), exports.table_csv(early.q_table)
    works = [
        lambda: replay.step(result.steps - 1),
        lambda: replay.step(result.steps),
        lambda: replay.step(result.steps - 1),
        lambda: check(problem, table).headline,
        lambda: exports.table_csv(result.q_table),
        lambda: walk_gif(result),
        lambda: documents.pack(documents.Document(result.experiment)),
    ]
    return [1000 * timed(work)[0] for work in works]


def main(_):
    measure(load("four-by-three")), measure(load("seven-nodes"))
    heading("problem (ms)", "a late step", "next", "back", "check", "Q-table CSV", "GIF", "link")
    problems = {f"{side}×{side} maze": scattered(side) for side in (30, 100, 300)}
    problems["60×60 maze, slip 0.2"] = scattered(60, slip=0.2)
    problems |= {f"{edges:,} edges": load(edge_list(edges).encode()) for edges in (200, 10_000)}
    for name, problem in problems.items():
        row(name, *measure(problem))
