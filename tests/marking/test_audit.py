"""The audit against loops whose rule, settings and mistakes are known."""

import random
import subprocess
import sys
from collections import defaultdict

import gymnasium
import numpy as np
import pandas as pd
import pytest

from qlearning import InputError, audit, to_gymnasium
from qlearning.marking.audit import watching
from tests.marking.students import MISTAKES, SCHEDULES, STYLES, WORLDS, Student, random_student

pytestmark = pytest.mark.filterwarnings("ignore:overflow:RuntimeWarning:tests", "error::RuntimeWarning:qlearning")


def codes(report):
    return [fault.code for fault in report.faults]


@pytest.mark.parametrize("style", STYLES)
@pytest.mark.parametrize("rule", ["q-learning", "sarsa", "expected-sarsa"])
def test_the_rule_and_its_settings_are_named(rule, style):
    student = Student("cliff", None, rule, style, alpha=0.3, gamma=0.97, epsilon_decay=0.9, steps=700, seed=len(style))
    report = student.train(audit).report()
    assert (report.rule, report.alpha, report.gamma, report.faults, report.unexplained) == (rule, 0.3, 0.97, [], None)


@pytest.mark.parametrize("schedule", list(SCHEDULES)[1:])
@pytest.mark.parametrize(("world", "rule"), [("cliff", "sarsa"), ("taxi", "q-learning"), ("lake", "q-learning")])
def test_a_falling_alpha_is_followed(world, rule, schedule):
    report = Student(world, rule=rule, schedule=schedule, start=1.0, gamma=0.95, steps=1500).train(audit).report()
    assert (report.rule, report.gamma, report.faults, report.unexplained) == (rule, 0.95, [], None)
    assert report.final_alpha < report.alpha == pytest.approx(1 if schedule == "by-visit" else 0.5, rel=0.01)


@pytest.mark.parametrize("world", WORLDS)
@pytest.mark.parametrize("mistake", MISTAKES)
def test_a_mistake_is_named_at_its_first_step_with_the_number_due(mistake, world):
    student = Student(world, mistake, start="random", epsilon=0.4, steps=6000 if world == "taxi" else 2500)
    report = student.train(audit).report()
    if student.shown:
        (fault,) = report.faults
        step, written, due = student.shown[0]
        assert (fault.code, fault.step, fault.written) == (mistake, step, pytest.approx(written))
        assert fault.due == (pytest.approx(due) if report.gamma else None)  # without a reward, only αγ may show
        assert fault.line in repr(report)
    else:
        assert not report.faults


@pytest.mark.parametrize("seed", range(40))
def test_no_loop_is_accused_of_a_mistake_that_it_does_not_make(seed):
    student = random_student(seed, steps=1000)
    report = student.train(audit).report()
    made = {student.mistake, "no-updates" if student.mistake == "last-step-skipped" else None} if student.shown else ()
    assert set(codes(report)) <= set(made)
    assert report.rule in (student.rule, None)


def tutorial(env, q, update, episodes=30, epsilon=0.2, choose=None):
    """The loop of most tutorials, around a given update."""
    np.random.seed(0)
    env.action_space.seed(0)
    for episode in range(episodes):
        (state, _), done = env.reset(seed=episode), False
        while not done:
            greedy = choose(state) if choose else np.argmax(q[state])
            action = env.action_space.sample() if np.random.random() < epsilon else greedy
            next_state, reward, terminated, truncated, _ = env.step(action)
            update(state, action, reward, next_state, terminated)
            state, done = next_state, terminated or truncated
    return env


def q_learning(q, alpha=0.5, gamma=0.9):
    def update(state, action, reward, next_state, terminated):
        q[state][action] += alpha * (reward + gamma * np.max(q[next_state]) * (not terminated) - q[state][action])

    return update


def zeros(world, dtype=float):
    env = WORLDS[world]()
    q = np.zeros((env.observation_space.n, env.action_space.n), dtype)
    return audit(env, q), q


def other_algorithm(name, q):
    """Right loops that are none of the three rules."""
    plain, past, second, traces = q_learning(q), [], q.copy(), np.zeros_like(q)

    def update(*step):
        state, action, reward, next_state, terminated = step
        past.append(step)
        if name in ("dyna", "replay"):
            for each in [step] * (name == "dyna") + random.choices(past, k=5):
                plain(*each)
        elif name == "delayed" and len(past) > 1:
            plain(*past[-2])
        elif name == "double":
            one, other = random.sample([q, second], 2)
            ahead = other[next_state, one[next_state].argmax()] * (not terminated)
            one[state, action] += 0.5 * (reward + 0.9 * ahead - one[state, action])
        elif name == "traces":
            traces[state, action] = 1
            q[:] += 0.2 * traces * (reward + 0.9 * q[next_state].max() * (not terminated) - q[state, action])
            traces[:] *= 0.7 * (not terminated)
        elif name == "monte-carlo" and (terminated or len(past) == 50):
            total = 0
            while past:
                state, action, reward, *_ = past.pop()
                total = reward + 0.9 * total
                q[state, action] += 0.1 * (total - q[state, action])
        elif name == "shaped":
            plain(state, action, reward - 0.1 - (terminated and not reward), next_state, terminated)

    return update


@pytest.mark.parametrize("world", ["cliff", "firm-lake"])
@pytest.mark.parametrize("name", ["dyna", "replay", "delayed", "double", "traces", "monte-carlo", "shaped"])
def test_another_algorithm_is_neither_named_nor_accused(name, world):
    random.seed(0)
    env, q = zeros(world)
    report = tutorial(env, q, other_algorithm(name, q), *((8, 0.2) if world == "cliff" else (200, 1))).report()
    assert (report.faults, report.rule) == ([], None)
    assert report.unexplained or "alike" in report.headline


def test_a_mistake_that_is_not_known_gets_its_step_and_no_cause():
    env, q = zeros("cliff")
    plain, steps = q_learning(q), []

    def update(state, action, reward, next_state, terminated):
        steps.append(reward)
        plain(state, action, max(reward, -10), next_state, terminated)

    report = tutorial(env, q, update).report()
    assert (report.faults, report.unexplained.step) == ([], steps.index(-100) + 1)


@pytest.mark.parametrize("world", ["cliff", "lake", "taxi"])
def test_a_table_that_never_changes(world):
    settings = (300, 1) if world == "lake" else (3, 0.2)
    env, q = zeros(world, int)
    assert codes(tutorial(env, q, q_learning(q), *settings).report()) == ["integer-table"]
    env, q = zeros(world)
    assert codes(tutorial(env, q, q_learning(q.copy()), *settings).report()) == ["no-updates"]


@pytest.mark.parametrize(("gamma", "faults"), [(1, []), (0.9, ["integer-table"])])
def test_integers_are_a_fault_only_where_they_lose_something(gamma, faults):
    env, q = zeros("cliff", int)
    assert codes(tutorial(env, q, q_learning(q, 1, gamma), 5).report()) == faults


def test_a_loop_that_has_met_no_reward_is_not_accused():
    env, q = zeros("large-lake")
    report = tutorial(env, q, q_learning(q)).report()
    assert not q.any()
    assert (report.faults, report.unexplained, report.rule) == ([], None, None)


@pytest.mark.parametrize("world", ["lake", "cliff"])
def test_a_greedy_loop_never_explores(world):
    env, q = zeros(world)
    assert codes(tutorial(env, q, q_learning(q), 60, epsilon=0).report()) == ["never-explores"]


def test_an_optimistic_start_is_a_way_to_explore():
    env, q = zeros("lake")
    q += 1
    assert not tutorial(env, q, q_learning(q), 100, epsilon=0).report().faults


def test_episodes_that_only_test_the_policy_are_no_fault():
    env, q = zeros("cliff")
    for update in (q_learning(q), lambda *_: None) * 2:
        tutorial(env, q, update, 5)
    report = env.report()
    assert (report.rule, report.faults, report.unexplained) == ("q-learning", [], None)


def test_a_state_that_is_not_reset():
    env, q = zeros("cliff")
    update, rng, state = q_learning(q), random.Random(0), 36
    for _ in range(20):
        env.reset()
        for _ in range(20):
            action = rng.choice([0, 0, 1, 3])
            next_state, reward, terminated, _, _ = env.step(action)
            update(state, action, reward, next_state, terminated)
            state = next_state
    (fault,) = env.report().faults
    assert (fault.code, fault.step, fault.line) == ("state-not-advanced", 21, "state, info = env.reset()")


def test_two_mistakes_come_earliest_first():
    env, q = zeros("cliff")

    def update(state, action, reward, next_state, terminated):
        q[state, action] += 0.1 * (reward + 0.9 * np.argmax(q[next_state]))

    report = tutorial(env, q, update, 5).report()
    assert set(codes(report)) == {"argmax-for-max", "old-value-kept"}
    assert report.faults[0].step <= report.faults[1].step


def test_a_loop_runs_as_before_and_its_defaultdict_gains_nothing():
    def run(wrap):
        rng = np.random.default_rng(0)
        q = defaultdict(lambda: rng.random(6))
        env = tutorial(wrap(WORLDS["taxi"](), q), q, q_learning(q), 5)
        getattr(env, "report", list)()
        return {state: row.tolist() for state, row in q.items()}, rng.random(), np.random.random(), env.spec

    assert run(audit) == run(lambda env, q: env)


def test_attributes_of_the_environment_stay_within_reach():
    lake = WORLDS["firm-lake"]().unwrapped
    env = audit(lake, np.zeros((16, 4)))
    env.reset()
    env.s = 14
    assert (env.ncol, env.step(2)[:2]) == (4, (15, 1))


@pytest.mark.parametrize("key", [lambda state: divmod(state, 12), str])
def test_a_function_that_returns_a_dictionary_with_keys_of_its_own(key):
    env, q = audit(WORLDS["cliff"](), lambda: q), defaultdict(lambda: [0] * 4)
    plain = q_learning(q)
    tutorial(env, q, lambda s, a, r, n, t: plain(key(s), a, r, key(n), t), 5, choose=lambda s: np.argmax(q[key(s)]))
    assert (env.report().rule, env.report().unexplained) == ("q-learning", None)


def test_observations_that_are_tuples():
    q = defaultdict(lambda: np.zeros(2))
    report = tutorial(audit(gymnasium.make("Blackjack-v1"), q), q, q_learning(q, 0.1, 0.95), 1500).report()
    assert (report.rule, report.alpha, report.gamma, report.faults) == ("q-learning", 0.1, 0.95, [])


def test_our_own_environment_with_its_mask_of_legal_moves():
    q, rng = np.zeros((7, 7)), random.Random(0)
    env = audit(to_gymnasium("seven-nodes"), q)
    for _ in range(60):
        (state, info), terminated = env.reset(), False
        while not terminated:
            action = rng.choice(np.flatnonzero(info["action_mask"]))
            next_state, reward, terminated, _, info = env.step(action)
            ahead = 0 if terminated else q[next_state, info["action_mask"] == 1].max()
            q[state, action] += 0.5 * (reward + ahead - q[state, action])
            state = next_state
    report = env.report()
    assert (report.rule, report.gamma, report.faults, report.unexplained) == ("q-learning", 1, [], None)


def test_a_long_run_keeps_a_bounded_sample_and_still_finds_a_late_mistake(monkeypatch):
    for limit in ("FIRST_STEPS", "LATER_STEPS"):
        monkeypatch.setattr(watching, limit, 100)
    student = Student("taxi", "stops-at-time-limit", start=1.0, steps=8000)
    env = student.train(audit)
    assert len(env._watcher.sample.steps()) < 500
    assert [fault.step for fault in env.report().faults] == [student.shown[0][0]]


def test_the_table_is_judged_and_its_curves_are_drawn():
    env, q = zeros("cliff")
    report = tutorial(env, q, q_learning(q), 300).report()
    assert (report.verdict, report.result.value) == ("optimal", pytest.approx(-(1 - 0.9**13) / 0.1))
    assert report.curves["steps"].sum() == report.steps
    assert report.curves["q_error"].dropna().iloc[0] > report.curves["q_error"].iloc[-1]
    assert "Gap to Q*" in repr(report)
    assert report._repr_html_().count("<svg") == 4


def test_a_table_is_not_judged_by_rules_that_a_wrapper_has_changed():
    q = np.zeros((48, 4))
    env = audit(gymnasium.wrappers.TransformReward(WORLDS["cliff"](), lambda reward: reward / 10), q)
    report = tutorial(env, q, q_learning(q), 3).report()
    assert (report.rule, report.verdict, len(report.curves)) == ("q-learning", None, 3)


@pytest.mark.parametrize(
    ("env", "table", "words"),
    [
        (lambda: "cliff", {}, "wraps a Gymnasium environment"),
        (lambda: gymnasium.make("CartPole-v1"), {}, "ObservationWrapper"),
        (WORLDS["cliff"], np.zeros((4, 48)), "last axis"),
        (WORLDS["cliff"], None, "array, dictionary or DataFrame"),
        (WORLDS["cliff"], pd.DataFrame(np.zeros((4, 48))), "last axis"),
    ],
)
def test_what_cannot_be_audited_is_refused_at_once(env, table, words):
    with pytest.raises(InputError, match=words):
        audit(env(), table)


def test_the_package_imports_without_gymnasium():
    program = "import sys; sys.modules['gymnasium'] = None; from qlearning import audit; audit(0, 0)"
    assert (
        "pip install gymnasium" in subprocess.run([sys.executable, "-c", program], capture_output=True).stderr.decode()
    )
