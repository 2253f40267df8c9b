import base64
from itertools import pairwise

import numpy as np
import pytest

from qlearning import Maze, solve, train
from qlearning.figures import scene
from qlearning.problems import editing


@pytest.mark.parametrize("algorithm", ["q-learning", "sarsa-lambda", "double-q", "dyna-q", "monte-carlo"])
@pytest.mark.parametrize("recipe", ["textbook", "assisted"])
def test_a_films_changes_add_up_to_the_runs_table(algorithm, recipe):
    result = train(Maze(["S.~", ".#.", "T.G"], slip=0.1), algorithm=algorithm, recipe=recipe, steps=300)
    model, steps = result.model, scene.of_result(result, timeline=True)["film"]["steps"]
    filmed = {(place, action): entry for *_, changes in steps for place, *_, action, entry in changes}
    entries = zip(model.place[model.state_of].tolist(), model.action.tolist(), strict=True)
    assert [filmed.get(entry, result.resolved.initial_q) for entry in entries] == model.shown(result.q).tolist()
    assert len(steps) == 300


def test_the_film_of_a_world_that_changed_begins_at_the_change():
    result = train("blocking-maze")
    assert scene.of_result(result, timeline=True)["film"]["steps"][0][2] == result.changes[0] + 1


def test_a_long_route_in_a_frame_passes_no_wall():
    result = train(editing.corridors(editing.resized(Maze("SG"), 121, 121), 0))
    route = scene.of_result(result, timeline=True)["frames"][-1]["route"]
    assert len(route) > 400
    assert {abs(there - here) for here, there in pairwise(route)} == {1, 121}


def test_arrows_show_every_tied_action_and_an_exit_its_own_number():
    view = scene.of_result(train(Maze(["S.", ".G"])))["view"]
    right, down = 2, 4
    assert list(base64.b64decode(view["arrows"])) == [right + down, down, right, 0]
    best = solve("book-grid")
    shown = scene.with_table(scene.stage(best.problem), best.problem, best.q, best.policy, ~best.model.terminal)
    top_row = np.frombuffer(base64.b64decode(shown["view"]["values"]))[:4]
    assert top_row == pytest.approx([0.64, 0.74, 0.85, 1], abs=0.005)
