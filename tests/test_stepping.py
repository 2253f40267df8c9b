import re

import numpy as np
import pytest

from qlearning import train
from qlearning.experiment.stepping import Replay, formula, rule_source, sampled_update
from qlearning.learning.settings import ALGORITHMS


@pytest.mark.parametrize("algorithm", ALGORITHMS)
@pytest.mark.parametrize(("name", "settings"), [("seven-nodes", {}), ("four-by-three", {"alpha": 0.3, "episodes": 12})])
def test_replaying_every_step_gives_the_final_table(name, settings, algorithm):
    result = train(name, algorithm=algorithm, **settings)
    replay, table = Replay(result), np.full(result.model.moves, float(result.model.shown(result.resolved.initial_q)))
    for number in range(1, result.steps + 1):
        step = replay.step(number)
        assert step.before.tobytes() == table.tobytes()
        for update in step.updates:
            assert update.new == pytest.approx(update.old + update.alpha * (update.target - update.old))
            table[update.action] = step.after[update.action] if algorithm == "double-q" else update.new
    assert table.tobytes() == result.q.tobytes()


def test_going_back_and_jumping_show_the_same_steps():
    result = train("four-by-three", alpha=0.5, epsilon=0.3, episodes=30)
    replay = Replay(result)
    forward = [replay.step(number) for number in range(1, result.steps + 1)]
    for step in forward[::-37]:
        assert replay.locate(step.episode, step.within) == step.number
        assert replay.step(step.number).updates == step.updates
    assert np.mean([step.slipped for step in forward]) == pytest.approx(0.2, abs=0.07)
    assert np.mean([step.manner == "explored" for step in forward]) == pytest.approx(0.3, abs=0.08)


@pytest.mark.parametrize("algorithm", ALGORITHMS)
def test_returning_to_a_bookmark_shows_the_same_steps(algorithm, monkeypatch):
    monkeypatch.setattr("qlearning.experiment.stepping.BOOKMARK_GAP", 40)
    result = train("four-by-three", algorithm=algorithm, episodes=12)
    straight, hopping = Replay(result), Replay(result)
    forward = [straight.step(number) for number in range(1, result.steps + 1)]
    for step in forward[::-11]:
        assert hopping.step(step.number).after.tobytes() == step.after.tobytes()
        assert not step.within or hopping.locate(step.episode, step.within) == step.number


def test_the_formula_is_true_arithmetic():
    result = train("seven-nodes", alpha=0.1, episodes=30)
    step = Replay(result).step(60)
    written = formula(result, sampled_update(result, step), step.reward)
    left, right = re.fullmatch(r"Q\([A-G],[A-G]\) ← (.*) = (.*)", written.replace("−", "-").replace("×", "*")).groups()
    assert eval(left) == pytest.approx(float(right), rel=1e-4)


def test_skipping_to_the_next_change():
    replay = Replay(train("trap-maze", alpha=0.5, episodes=5))
    found = replay.next_change(0)
    assert [(s := replay.step(n)).after.any() and s.reward != 0 for n in (found - 1, found)] == [False, True]


def test_the_source_shown_is_the_rule():
    assert "agent.q[next_action]" in rule_source("sarsa")
