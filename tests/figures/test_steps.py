import json
import re

import pytest

from qlearning import load, replay
from qlearning.experiment.by_hand.episodes import Lesson
from qlearning.experiment.stepping.steppers import LessonStepper
from qlearning.experiment.stepping.working import Working
from qlearning.figures import steps as figures
from qlearning.learning.algorithms import ALGORITHMS
from qlearning.learning.settings import Settings
from tests import random_problems
from tests.test_replay import drive_about


def coloured(html, role):
    return re.findall(rf'<td class="[^"]*\b{role}\b[^"]*"[^>]*>(?:the episode is over: )?([^< ]+)', html)


@pytest.mark.parametrize("algorithm", ALGORITHMS)
def test_every_number_that_is_read_from_the_table_is_in_sight_in_its_colour(algorithm):
    for seed, problem in enumerate([load("gambler"), *(random_problems.problem(seed, 4) for seed in range(3))]):
        stepper = LessonStepper(Lesson(drive_about(problem, seed).episodes, Settings(algorithm=algorithm, initial_q=3)))
        for step in map(stepper.step, range(stepper.steps + 1)):
            json.dumps(figures.board(step, problem.model.start))
            for working in (Working(step, index) for index in range(len(step.updates))[:2]):
                shown = figures.Excerpt(step, working, 0).html()
                for term in (term for line in working.lines for term in line):
                    if term.role in ("old", "next") and not term.symbol.startswith("Σ"):
                        assert term.number.strip("()") in coloured(shown, term.role)


@pytest.mark.parametrize("algorithm", ALGORITHMS)
def test_a_quiz_gives_nothing_away_and_names_stay_text(algorithm):
    learned = replay([("<i>a", "<u>go", 7, "b"), ("b", "<u>go", 3, "c")], algorithm=algorithm, alpha=0.123, gamma=1)
    step = LessonStepper(learned.lesson).step(2)
    working = Working(step, 0)

    def page(hidden):
        parts = figures.equation(working, hidden), figures.Excerpt(step, working, 0, hidden).html()
        return "".join(parts) + figures.updates(step, 0, lambda _: hidden)

    new = working.show(working.update.new)
    assert new in page(hidden=False) and new not in page(hidden=True)
    assert "<u>" not in page(hidden=False) and "&lt;u&gt;go" in page(hidden=False)
