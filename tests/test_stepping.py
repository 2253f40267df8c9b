"""Each step is the real learner's, and all that is said of it is so."""

import re

import numpy as np
import pytest

from qlearning import Maze, replay, train
from qlearning.experiment.by_hand.episodes import Lesson
from qlearning.experiment.stepping import story
from qlearning.experiment.stepping.quiz import mark
from qlearning.experiment.stepping.steppers import LessonStepper, RunStepper
from qlearning.experiment.stepping.working import Working, rule_source
from qlearning.learning.algorithms import ALGORITHMS
from qlearning.learning.settings import Settings
from tests import random_problems
from tests.test_replay import TRIP, drive_about


def steps_of(stepper, most=10**6):
    return [stepper.step(number) for number in range(1, min(stepper.steps, most) + 1)]


def number(text):
    return float(text.strip("()").replace("−", "-").replace(",", ""))


def check_working(working):
    """Each line is true arithmetic, and each number that is said to come from the table stands there."""
    working.show = lambda value: repr(float(value))
    for line in working.spelled_out():
        arithmetic = " ".join(term.number for term in line[2:]).translate(str.maketrans("−×[]", "-*()"))
        size = max(abs(number(term.number)) for term in line if term.role)
        assert eval(arithmetic) == pytest.approx(number(line[0].number), abs=1e-9 * size)
        for term in line:
            if term.cells and not term.symbol.startswith("Σ"):
                assert {working.tables[cell] for cell in term.cells} == {number(term.number)}
            assert {working.step.state_of[move] for _, move in term.cells} <= {working.state, *working.ahead}


def check_story(step, following):
    taken, told, model = step.taken, story.story(step), step.problem.model
    row = step.before[:, step.moves(step.state_of[taken.move])].mean(axis=0)
    is_best = step.before[:, taken.move].mean() == row.max()
    if "its best move" in told:
        assert is_best and (row == row.max()).sum() == 1
    if tied := re.search(r"one of (\d+) equally", told):
        assert is_best and (row == row.max()).sum() == int(tied[1])
    if "when it was chosen" in told:
        assert step.algorithm.chooses_first and not is_best
    assert taken.next_state in model.next_state[model.outcomes(taken.move)]
    assert ("That is an ending" in told) == model.terminal[taken.next_state]
    if following and taken.within and not taken.last:
        assert step.state_of[following.taken.move] == taken.next_state
        assert taken.next_move in (None, following.taken.move)


def check_steps(steps):
    for step, following in zip(steps, [*steps[1:], None], strict=False):
        check_story(step, following)
        tables = step.before.copy()
        for index, update in enumerate(step.updates):
            tables[int(update.table or 0), update.action] = update.new
            if index < 6:
                check_working(working := Working(step, index))
                if following and step.algorithm.traces:
                    assert ("fades" in story.aside(working)) >= (len(following.updates) > 1)
        if not step.unlisted:
            assert tables.mean(axis=0)[: len(step.after)].tobytes() == step.after.tobytes()
        if following and not following.new_world:
            assert following.before.mean(axis=0)[: len(step.after)].tobytes() == step.after.tobytes()


@pytest.mark.parametrize("algorithm", ALGORITHMS)
@pytest.mark.parametrize(
    ("name", "settings"), [("seven-nodes", {"episodes": 4}), ("book-grid", {"alpha": 0.3, "steps": 90})]
)
def test_the_steps_lead_to_the_final_table(name, settings, algorithm):
    result = train(name, algorithm=algorithm, **settings)
    check_steps(steps := steps_of(RunStepper(result)))
    assert steps[-1].after.tobytes() == result.q.tobytes()


def test_random_runs_are_told_truly():
    for seed in range(70):
        settings = random_problems.settings(seed) | {"steps": 50, "step_charge": [None, None, 0.25][seed % 3]}
        check_steps(steps_of(RunStepper(train(random_problems.problem(seed, 4), **settings))))


@pytest.mark.parametrize("algorithm", ALGORITHMS)
def test_driven_steps_are_told_truly_however_they_were_come_to(algorithm):
    for seed in range(4):
        drive, settings = drive_about(random_problems.problem(seed, 4), seed), Settings(algorithm=algorithm)
        stepper = LessonStepper(Lesson(drive.episodes, settings))
        check_steps(steps := steps_of(stepper))
        whole = list(drive.actions)
        for length in (len(whole) // 2, len(whole) // 2 + 1, len(whole) - 1, len(whole)):
            drive.follow(whole[:length])
            stepper.follow(Lesson(drive.episodes, settings))
            last = stepper.step(stepper.steps)
        assert last.updates == (steps[-1].updates if steps else [])


@pytest.mark.parametrize("algorithm", ["q-learning", "dyna-q-plus", "prioritized-sweeping", "double-q"])
def test_each_step_is_named_by_the_world_that_it_was_taken_in(algorithm):
    before, after = Maze(rows=["S..", "..G"]), Maze(rows=["S#.", "..G"])
    result = train(after, earlier=[(before, 40)], algorithm=algorithm, alpha=0.5, steps=80)
    check_steps(steps := steps_of(RunStepper(result)))
    (change,) = (at for at, step in enumerate(steps) if step.new_world)
    assert [step.problem for step in steps] == [before] * change + [after] * (80 - change)
    assert "(0, 1)" in "".join(map(story.story, steps[:change]))
    assert "(0, 1)" not in "".join(map(story.story, steps[change:]))
    entries = {step.entry(update.action) for step in steps[change:] for update in step.updates}
    assert any("a cell that is gone" in entry for entry in entries) or algorithm != "dyna-q-plus"


def test_a_move_chosen_before_the_update_is_not_called_best_after_it():
    steps = steps_of(RunStepper(train("cliff-walking", algorithm="sarsa", alpha=0.5, epsilon=0, steps=60)))
    assert any("was a best move when it was chosen" in story.story(step) for step in steps)


@pytest.mark.parametrize("algorithm", ["q-learning", "sarsa-lambda", "dyna-q", "monte-carlo"])
@pytest.mark.parametrize("settings", [{"episodes": 6}, {"alpha": 0.5, "epsilon": 0.3, "steps": 200}])
def test_going_back_and_jumping_show_the_same_steps(algorithm, settings):
    result = train("seven-nodes", algorithm=algorithm, **settings)
    forward, hopping = steps_of(RunStepper(result)), RunStepper(result)
    hopping.bookmark_gap = 10
    for step in forward[::-3]:
        assert hopping.step(step.number).updates == step.updates
        assert not step.taken.within or hopping.locate(step.episode, step.taken.within) == step.number


def test_step_0_is_the_scouting_before_an_episode_or_the_untouched_table():
    stepper = RunStepper(train("seven-nodes"))
    assert story.title(stepper.step(stepper.locate(2, 0))).startswith("Scouting before episode 2")
    first = stepper.step(stepper.locate(1, 0))
    assert (story.title(first), len(set(first.after))) == ("Before the first step", 1)


def test_the_share_of_exploring_is_epsilon():
    steps = steps_of(RunStepper(train("four-by-three", alpha=0.5, epsilon=0.3, steps=600)))
    assert np.mean(["explored" in story.story(step) for step in steps]) == pytest.approx(0.3, abs=0.06)


def test_skipping_to_the_next_change():
    stepper = RunStepper(train("trap-maze", alpha=0.5, episodes=5))
    found = stepper.next_change(0)
    assert [stepper.step(number).after.any() for number in (found - 1, found)] == [False, True]


def test_the_source_shown_is_the_rule():
    assert "agent.q[next_action]" in rule_source("sarsa") and "max_q" not in rule_source("sarsa")


@pytest.mark.parametrize(
    ("initial", "typed", "expected"),
    [  # at α 1/3, from 0 the first update gives −1/3, and from 1,000 it gives 1,000 − 1/3
        *((0, typed, "right") for typed in (-1 / 3, -0.333, -0.3333)),
        *((0, typed, "wrong") for typed in (-0.3, -0.335, 1 / 3, 0, float("nan"))),
        (1000, 999.67, "right"),
        (1000, 1000, "too rough"),
        (1000, 998, "wrong"),
    ],
)
def test_marking_an_answer(initial, typed, expected):
    lesson = replay(TRIP, alpha=1 / 3, gamma=1, initial_q=initial).lesson
    assert mark(Working(LessonStepper(lesson).step(1), 0), typed) == expected
