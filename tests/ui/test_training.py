from contextlib import nullcontext

import pytest

from qlearning import Graph, InputError, Maze
from qlearning.experiment.result import Result
from qlearning.experiment.spec import Experiment
from qlearning.experiment.trainer import Trainer
from qlearning.files import exports
from qlearning.presets import PRESETS
from qlearning.problems import editing
from qlearning.ui.parts import sharing
from qlearning.ui.parts.opening import Preview
from qlearning.ui.visitor import memory, session, training


@pytest.fixture
def fifty_megabytes(monkeypatch):
    monkeypatch.setenv("QLEARNING_MEMORY_MB", str((memory.IDLE_SERVER + memory.RESERVE) // memory.MB + 50))
    monkeypatch.setattr(memory, "resident", lambda: memory.IDLE_SERVER)
    monkeypatch.setattr(memory, "_held", type(memory._held)())


def train(work):
    work.start()
    work.run()
    return work


def test_one_visitors_run_has_a_budget(monkeypatch):
    monkeypatch.setattr(training, "BUDGET_UPDATES", 50_000)
    work = train(training.Training(PRESETS["frozen-lake-8x8"].experiment.but(episodes=1_000_000)))
    assert (work.spent, work.finished) == (True, False)


def test_a_large_problem_is_not_even_built_until_asked():
    maze = editing.resized(Maze("SG"), 900, 900)
    work = training.Training(Experiment(maze))
    work.quickly(nullcontext)
    assert (work.result(), "model" in vars(maze)) == (None, False)


def test_large_results_of_all_visitors_are_bounded(fifty_megabytes):
    experiment = Experiment(editing.resized(Maze("SG"), 200, 200)).but(episodes=1)
    works = [train(training.Training(experiment)) for _ in range(3)]
    assert [work.finished for work in works] == [False, True, True]


def test_what_does_not_fit_is_refused_and_costs_no_one_their_result(fifty_megabytes):
    kept = train(training.Training(Experiment(editing.resized(Maze("SG"), 200, 200)).but(episodes=1)))
    refused, workspace = (
        train(training.Training(Experiment(editing.resized(Maze("SG"), 400, 400)))),
        session.Workspace("graph"),
    )
    assert (kept.finished, refused.result(), "does not have free" in refused.refusal) == (True, None, True)
    with pytest.raises(InputError, match="your own computer"):
        workspace.edit(Graph([(node, node + 1, 1) for node in range(160_000)]))
    assert workspace.problem == PRESETS["seven-nodes"].experiment.problem


def test_memory_that_no_one_declared_counts_too(fifty_megabytes, monkeypatch):
    monkeypatch.setattr(memory, "resident", lambda: memory.IDLE_SERVER + 40 * memory.MB)
    work = train(training.Training(Experiment(editing.resized(Maze("SG"), 200, 200)).but(episodes=1)))
    assert "needs about 18 MB" in work.refusal  # 160,000 moves of 120 bytes


def test_a_preview_gives_way_and_is_read_again(fifty_megabytes):
    preview = Preview("from,to,cost\n" + "".join(f"{node},{node + 1},1\n" for node in range(100_000)))
    first = preview.read()
    assert train(training.Training(Experiment(editing.resized(Maze("SG"), 200, 200)).but(episodes=1))).finished
    assert (preview.outcome, preview.read()) == (None, first)


@pytest.mark.parametrize("name", ["cliff-walking", "frozen-lake-8x8", "blocking-maze"])
@pytest.mark.parametrize("steps", [1234, 600_000])
def test_the_script_of_a_stopped_run_stops_there_too(name, steps):
    trainer = Trainer(session._textbook_first(PRESETS[name].experiment))
    trainer.advance(steps)
    stopped = Result(trainer)
    exec(exports.script(sharing._as_far_as(stopped)), scope := {})
    assert scope["result"].q.tolist() == stopped.q.tolist()


def test_history_is_bounded_and_a_stroke_is_one_step():
    workspace = session.Workspace("maze")
    for cell in (0, 2, 3):
        workspace.edit(editing.painted(workspace.problem, "#", [cell]), gesture="stroke")
    workspace.undo()
    assert (workspace.experiment, workspace.past) == (PRESETS["trap-maze"].experiment.but(recipe="textbook-first"), [])
    for seed in range(300):
        workspace.change(seed=seed)
    assert len(workspace.past) == session.UNDO_STEPS


def test_undo_brings_a_large_maze_back_trained():
    workspace = session.Workspace("maze")
    workspace.edit(editing.resized(Maze("SG"), 200, 200))
    result = train(workspace.draft.training).result()
    workspace.edit(editing.painted(workspace.problem, "#", [9]))
    workspace.undo()
    assert workspace.draft.training.result() is result is not None


def test_a_stroke_is_one_change_of_the_world_and_a_dragged_node_is_none():
    maze, graph = session.Workspace("maze"), session.Workspace("graph")
    for workspace in (maze, graph):
        workspace.keep_learning(True)
    for cell in (0, 4):
        train(maze.draft.training)
        maze.edit(editing.painted(maze.problem, "#", [cell]), gesture="stroke")
    train(graph.draft.training)
    graph.edit(graph.problem.but(positions=[("A", 0.5, 0.5)]))
    assert (len(maze.experiment.earlier), graph.experiment.earlier, len(graph.problem.positions)) == (1, (), 1)
