"""The Bellman equations that the Plan page writes out, checked by doing their arithmetic."""

import re

import pytest

from qlearning import load
from qlearning.experiment.planner import Planner
from qlearning.figures import bellman
from qlearning.planning.mixed import random_policy


def worked_out(text):
    return eval(text.replace("×", "*").replace("−", "-"))


@pytest.mark.parametrize("in_place", [False, True])
@pytest.mark.parametrize("method", ["value-iteration", "policy-evaluation", "policy-iteration"])
@pytest.mark.parametrize("name", ["book-grid", "seven-nodes", "recycling-robot"])
def test_every_equation_adds_up_to_the_value_on_the_board(name, method, in_place):
    problem = load(name)
    policy = None if method == "value-iteration" else random_policy(problem.model)
    planner, checked = Planner(problem, method, policy, in_place, film=True).finish(), 0
    for moment, state in ((moment, state) for moment in planner.moments[:14] for state in range(problem.model.states)):
        written = bellman.equation(planner, moment, state)
        for row in written["rows"]:
            terms = " + ".join(lead + value + close for lead, value, _, close in row["terms"])
            assert worked_out(terms) == pytest.approx(worked_out(row["total"]), rel=2e-3, abs=1e-3)
        if written["rows"] and moment.step.kind != "improvement":
            on_board = problem.model.shown(moment.step.values[state])
            sides = [row["total"] for row in written["rows"] if row["lit"] or len(written["rows"]) == 1]
            for side in sides + re.split(" [←=] ", written["result"])[1:]:
                side = re.sub(r"^(max|min)\((.*)\)$", r"\1([\2])", side)
                assert worked_out(side) == pytest.approx(on_board, rel=2e-3, abs=1e-3)
                checked += 1
    assert checked > 20
