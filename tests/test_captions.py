"""What the examples' captions say is so."""

import numpy as np
import pytest

from qlearning import load, train
from qlearning.experiment.result import Result
from qlearning.experiment.trainer import Trainer
from qlearning.presets import PRESETS
from qlearning.problems import graph_editing


@pytest.mark.parametrize(
    ("name", "state", "value"),
    [
        ("gridworld-5x5", "0,1", 10 / (1 - 0.9**5)),
        ("gridworld-4x4", "0,3", -3),
        ("six-rooms", "5", 100 / (1 - 0.8)),
        ("forbidden-areas", "3,2", 1 / (1 - 0.9)),
        ("book-grid", "1,3", -1),
    ],
)
def test_an_example_about_values_opens_with_them_learned(name, state, value):
    trainer = Trainer(PRESETS[name].as_shown)
    trainer.finish()
    result = Result(trainer)
    assert result.tops[result.problem.state_named(state)] == pytest.approx(value)
    assert np.abs(result.q - result.judge.target.q).max() < 0.05 * np.abs(result.q).max()


def test_the_changes_that_captions_suggest_do_what_they_promise():
    def path(name, **changes):
        return train(load(name).but(**changes)).path

    assert "F" not in train(graph_editing.reweighted(load("seven-nodes"), {("C", "F"): 40})).path
    assert (path("bridge-grid")[-1], path("bridge-grid", slip=0)[-1]) == ((1, 0), (1, 6))
    assert (path("discount-grid")[-1], path("discount-grid", gamma=0.3)[-1]) == ((2, 4), (2, 2))
    assert ((3, 3) in path("discount-grid"), (3, 3) in path("discount-grid", slip=0)) == (False, True)
    assert ((2, 1) in path("four-by-three"), (2, 1) in path("four-by-three", step_reward=-1)) == (False, True)
    areas = load("forbidden-areas").cell_rewards
    forbidden = {cell[:2] for cell in areas if cell[2] < 0}
    dearer = [(row, column, -10 if reward < 0 else reward, rule) for row, column, reward, rule in areas]
    assert forbidden & set(path("forbidden-areas"))
    assert not forbidden & set(path("forbidden-areas", cell_rewards=dearer))
    assert train(load("six-rooms").but(goal_ends=True)).q.max() == pytest.approx(100)
