"""The planners against dictionaries of transitions, dense linear algebra and published tables."""

import json
import re

import numpy as np
import pytest

from qlearning import MDP, Graph, InputError, Maze, load, solve, train
from qlearning.cli import main
from qlearning.experiment.planner import Planner
from qlearning.files.policies import policy_text, read_policy
from qlearning.planning.mixed import evenly


def random_mdp(seed):
    """Its table, too. The last state ends the episode, and every action may lead there."""
    rng = np.random.default_rng(seed)
    states, table = int(rng.integers(2, 7)), {}
    for state in range(states):
        table[state] = {}
        for action in "abc"[: rng.integers(1, 4)]:
            targets = [*rng.permutation(states)[: rng.integers(0, 3)].tolist(), states]
            chances = rng.dirichlet(3 * np.ones(len(targets))).tolist()
            table[state][action] = [(p, to, int(rng.integers(-3, 4))) for p, to in zip(chances, targets, strict=True)]
    rows = [(s, a, to, p, r) for s, row in table.items() for a, found in row.items() for p, to, r in found]
    return MDP(rows, gamma=[0, 0.5, 0.9, 1][seed % 4]), table | {states: {}}


def backed_up(row, values, gamma):
    return {action: sum(p * (r + gamma * values[to]) for p, to, r in found) for action, found in row.items()}


def swept(table, gamma, sweeps, combine, order=None):
    """In place if there is an order."""
    values = dict.fromkeys(table, 0.0)
    for _ in range(sweeps):
        old = values if order else dict(values)
        for state in order or table:
            values[state] = combine(list(backed_up(table[state], old, gamma).values()) or [0])
    return values


@pytest.mark.parametrize("seed", range(24))
def test_each_sweep_is_the_bellman_equation(seed):
    mdp, table = random_mdp(seed)
    for in_place in (False, True):
        for policy, combine in ((None, max), ("random", np.mean)):
            expected = swept(table, mdp.discount, seed % 5, combine, list(mdp.states) if in_place else None)
            found = solve(mdp, sweeps=seed % 5, policy=policy, in_place=in_place)
            assert found.values.to_dict() == pytest.approx(expected, abs=1e-12)


@pytest.mark.parametrize("seed", range(24))
def test_every_method_ends_at_the_best_values_with_the_best_actions(seed):
    mdp, table = random_mdp(seed)
    best = swept(table, mdp.discount, 500, max)
    q = {state: backed_up(row, best, mdp.discount) for state, row in table.items()}
    tied = {state: [a for a, value in row.items() if value > best[state] - 1e-9] for state, row in q.items()}
    for how in ({}, {"method": "value-iteration"}, {"in_place": True}, {"method": "policy-iteration"}):
        found = solve(mdp, **how)
        assert found.values.to_dict() == pytest.approx(best, abs=1e-9)
        assert (found.verdict, found.actions.to_dict()) == ("optimal", tied)


@pytest.mark.parametrize("seed", range(24))
def test_what_a_policy_loses_and_where(seed):
    mdp, table = random_mdp(seed)
    rng = np.random.default_rng(seed)
    policy = {state: str(rng.choice(list(row))) for state, row in table.items() if row}
    own = swept({s: {a: row[a] for a in policy.get(s, "")} for s, row in table.items()}, mdp.discount, 500, max)
    best = swept(table, mdp.discount, 500, max)
    gaps = {state: best[state] - backed_up(table[state], best, mdp.discount)[a] for state, a in policy.items()}
    found = solve(mdp, policy=policy)
    assert found.values.to_dict() == pytest.approx(own, abs=1e-9)
    assert (found.value, found.best) == pytest.approx((own[0], best[0]), abs=1e-9)
    assert ("is optimal" in found.headline) == (own[0] > best[0] - 1e-9)
    wrong = {state for state, gap in gaps.items() if gap > 1e-9}
    said = [finding for finding in found.findings if finding.code == "loses"]
    assert {mdp.name(state) for finding in said for state in finding.states} == wrong
    for finding in said:
        assert gaps[int(re.search(r"mistake is in (\d)", finding.message)[1])] == pytest.approx(max(gaps.values()))
        lost = re.search(r"loses ([\d.e-]+) against", finding.message)
        assert (float(lost[1]) if lost else 0) == pytest.approx(best[0] - own[0], rel=0.01, abs=1e-9)


def test_a_policy_that_never_ends_gets_a_sentence_and_policy_iteration_recovers_from_it():
    stuck = "↑↑↑↑\n" * 4
    found = solve("gridworld-4x4", policy=stuck)
    assert (found.value, found.verdict, found.values[3, 0], found.values[3, 1]) == (None, "suboptimal", -3, -np.inf)
    assert "may never end" in found.headline
    assert "never ends from 11 cells" in found.findings[0].message
    assert solve("gridworld-4x4", policy=stuck, method="policy-iteration").value == pytest.approx(-3)


@pytest.mark.parametrize("method", ["value-iteration", "policy-iteration"])
@pytest.mark.parametrize(
    ("problem", "verdict", "value"),
    [
        (Maze("S.G#.."), "optimal", 2),  # the walled-off cells' costs grow for ever
        (Maze("S.#G"), "no-route", None),
        (Graph([("A", "B", -1), ("B", "A", -1), ("B", "C", 1)]), "unbounded", None),
        (Maze("S" + "." * 400 + "G", numbers="reward"), "optimal", 0.9**400),
        (load("frozen-lake-4x4", gamma=1), "optimal", 14 / 17),
        (load("gambler"), "optimal", 0.4),
    ],
)
def test_planning_stops_by_itself(problem, verdict, value, method):
    found = solve(problem, method=method)
    assert (found.verdict, found.best and found.value) == (verdict, value and pytest.approx(value, rel=1e-9, abs=0))
    assert (found.sweeps < 5000, found.rounds < 20) == (True, True)


def test_a_policy_that_all_but_never_ends_is_not_given_a_value_made_of_rounding():
    rows = [(at, "walk", *outcome, -1) for at in range(60) for outcome in ((at + 1, 0.1), (max(at - 1, 0), 0.9))]
    found = solve(MDP([*rows, *((at, "jump", 60, 1, -1) for at in range(60))], gamma=1), policy=["walk"] * 60)
    assert (found.value, found.verdict, "too long to end" in found.headline) == (None, "suboptimal", True)


def test_a_long_plan_keeps_few_moments_with_the_first_and_last():
    planner = Planner(Maze("S" + "." * 900 + "G"), "value-iteration", None, film=True).finish()
    sweeps = [moment.sweeps for moment in planner.moments]
    assert (sweeps[:20], sweeps[-1], len(sweeps) <= 151) == (list(range(20)), 902, True)
    assert [-moment.step.values[0] for moment in planner.moments] == [min(count, 901) for count in sweeps]


def test_the_learned_policy_has_the_value_that_training_reports():
    result = train("four-by-three", alpha=0.5, episodes=30)
    assert solve("four-by-three", policy=result).value == pytest.approx(result.value)


ROOM = Maze("S.#\n..G", bumps=True)


@pytest.mark.parametrize(
    "written",
    [
        "→ ↓ #\n→ → G",
        ">v#\n>>G",
        "Policy:\n| R | D | X |\n|---|---|---|\n| r | r | G |\ndone in 3 s\n",
        "E S #\nE E G",
        "right,down,\r\nright,right,\r\n".encode("utf-16"),
        "[[1 2 0]\n [1 1 0]]",
        "policy = np.array([[1., 2., 0.], [1., 1., 0.]])",
        "[['→' '↓' '#']\n ['→' '→' 'G']]",
        "1 2 0 1 1 0",
        "order: left down right up\n2 1 0\n2 2 0",
        "[2, 1, 0, 2, 2, 0]",  # good in FrozenLake's order, and poor in ours
        "0,0: right\n0,1: down\n(1, 0) → R\n1,1,→",
        '{"verdict": "optimal", "best": null, "policy": {"0,0": ["right"], "0,1": "down", "1,0": 1, "1,1": "east"}}',
        {(0, 0): "right", (0, 1): "down", (1, 0): "right", (1, 1): "right"},
        np.array([[1, 2, 0], [1, 1, 0]]),
    ],
)
def test_a_policy_however_it_is_written(written):
    assert solve(ROOM, policy=written).actions.tolist() == [["right"], ["down"], ["right"], ["right"], []]


@pytest.mark.parametrize(
    "written",
    [
        "state,action\ncool,fast\nwarm,slow",
        "Homework 2;;\n;;\nAction;Why;State\nfast;it pays;cool\n;;\nslow;;warm\n",
        "cool -> fast\nwarm -> slow",
        "1 0",
        "ｆａｓｔ slow",
    ],
)
def test_a_policy_for_an_mdp(written):
    assert solve("race-car", policy=written).values.tolist() == pytest.approx([3.5, 2.5, 0])


@pytest.mark.parametrize("name", ["book-grid", "forbidden-areas", "cliff-walking", "six-rooms", "gambler", "taxi"])
def test_a_written_policy_reads_back(name):
    problem = load(name)
    chances = evenly(problem.model, np.random.default_rng(0).random(problem.model.moves) < 0.4)
    assert read_policy(problem, policy_text(problem, chances > 0)).chances.tolist() == chances.tolist()


def test_a_cell_without_an_action_acts_at_random_and_is_named():
    found = solve(ROOM, policy="S v #\n> > G")
    assert len(found.actions[0, 0]) == 4
    assert "at random in 1 cell with no action given, such as (0, 0)" in found.findings[0].message


@pytest.mark.parametrize(
    ("ask", "words"),
    [
        ({"policy": "→ →\n→"}, "3 entries"),
        ({"policy": "→ x #\n→ → G"}, r"“x” in \(0, 1\)"),
        ({"policy": "↑ ↓ #\n→ → G", "bumps": False}, "where the actions are right, down"),
        ({"policy": {"7,7": "up"}}, "not a cell"),
        ({"policy": "random", "method": "value-iteration"}, "takes no policy"),
        ({"method": "magic"}, "magic"),
        ({"sweeps": -1}, "whole number"),
    ],
)
def test_bad_input_is_named(ask, words):
    with pytest.raises(InputError, match=words):
        solve(ROOM, **ask)


def test_the_commands_own_policy_reads_back(tmp_path, capsys):
    assert main(["solve", "gridworld-4x4", "--json"]) == 0
    (tmp_path / "best.json").write_text(text := capsys.readouterr().out)
    assert json.loads(text)["policy"]["1,1"] == ["up", "left"]
    assert main(["solve", "gridworld-4x4", "--policy", str(tmp_path / "best.json")]) == 0
    assert capsys.readouterr().out.startswith("The policy is optimal, with value −3\n")
    assert main(["solve", "gridworld-4x4", "--policy", str(tmp_path / "missing.txt")]) == 2
