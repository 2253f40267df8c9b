from contextlib import nullcontext

from qlearning import Maze
from qlearning.experiment.spec import Experiment
from qlearning.presets import PRESETS
from qlearning.problems import editing
from qlearning.ui import session, training


def train(work):
    work.wanted = True
    work.go_on(lambda run: None)
    return work


def test_one_visitors_run_has_a_budget(monkeypatch):
    monkeypatch.setattr(training, "BUDGET_UPDATES", 50_000)
    work = train(training.Training(PRESETS["frozen-lake-8x8"].experiment.but(episodes=1_000_000)))
    assert (work.spent, work.finished) == (True, False)


def test_a_large_problem_is_not_even_built_until_asked():
    maze = editing.resized(Maze("SG"), 500, 500)
    work = training.Training(Experiment(maze))
    work.quickly(nullcontext)
    assert (work.result(), "model" in vars(maze)) == (None, False)


def test_large_results_of_all_visitors_are_bounded(monkeypatch):
    monkeypatch.setattr(training, "HELD_MOVES", 400_000)
    experiment = Experiment(editing.resized(Maze("SG"), 200, 200)).but(episodes=1)
    works = [train(training.Training(experiment)) for _ in range(3)]
    assert [work.finished for work in works] == [False, True, True]


def test_history_is_bounded_and_a_stroke_is_one_step():
    workspace = session.Workspace("maze")
    for cell in (0, 2, 3):
        workspace.edit(editing.painted(workspace.problem, "#", [cell]), gesture="stroke")
    workspace.undo()
    assert (workspace.experiment, workspace.past) == (PRESETS["trap-maze"].experiment, [])
    for seed in range(300):
        workspace.change(seed=seed)
    assert len(workspace.past) == session.UNDO_STEPS
