import pytest

from qlearning import Graph, Maze, solve, train
from qlearning.presets import PRESETS

LEDGE = Maze(["S...............", "TTTTTTTTTTTTTTTG"], numbers="reward")
DEAR_LAST = Graph([("P", "Z", 20), ("P", "Q", 1), ("Q", "R", 1), ("R", "Z", 19)], goals="Z")
CASES = [
    ("unreachable-goal", Maze(["S.#G"]), {}, "2 of 3 cells"),
    ("unreachable-goal", Maze(["S."]), {}, "no goal yet"),
    (
        "profitable-cycle",
        Graph([("P", "Q", 3), ("Q", "P", 4), ("Q", "Z", 6)], numbers="reward"),
        {},
        "P → Q → P for ever pays 7",
    ),
    ("profitable-cycle", Graph([("P", "Q", 3), ("Q", "P", -4), ("Q", "Z", 6)]), {}, "lowers the cost by 1"),
    ("profitable-cycle", Maze("S..G", step_reward=0.5), {}, "value of 5"),
    ("profitable-cycle", Maze("S..G", step_reward=0.5, gamma=1), {}, "pays 1"),
    ("trap-preferred", Maze("TS....G", step_reward=-1, gamma=1), {}, "below −3"),
    ("trap-preferred", Maze("T.S....G", step_reward=-1, gamma=0.5), {}, "below −1.625"),
    ("trap-preferred", "four-by-three", {"step_reward": -2}, "would get there 100% of the time"),
    ("trap-preferred", Graph([("P", "D", 9), ("P", "Z", 2)], numbers="reward"), {}, "just over 7"),
    ("discount-detour", DEAR_LAST, {"gamma": 0.8}, "costs 21"),
    ("discount-detour", Graph([("P", "Q", 1), ("Q", "Z", 50)], undirected=True), {"gamma": 0.9}, "P → Q → P"),
    ("discount-detour", Maze("S.~......G", numbers="reward", gamma=0.5), {}, "too far off"),
    ("all-tied", Maze(["S..", "..G"], numbers="reward", gamma=1), {}, "value of 1"),
    ("all-tied", "frozen-lake-4x4", {"gamma": 1, "episodes": 500}, "value of 0.824"),
    ("step-cap", Maze("S......G"), {"max_steps": 4, "alpha": 0.5, "episodes": 50}, "takes 7"),
    ("goal-never-seen", LEDGE, {"alpha": 0.5, "epsilon": 1, "episodes": 40}, "40 episodes"),
    ("undertrained", "seven-nodes", {"alpha": 0.1, "episodes": 3}, "get there by episode"),
    ("undertrained", "seven-nodes-tutorial", {}, "After 100 episodes"),
    ("undertrained", "dyna-maze", {"episodes": 2}, "never tried"),
    ("rate-too-high", "frozen-lake-4x4", {"alpha": 1, "episodes": 5000}, "α fixed at 1"),
    ("rate-too-high", "four-by-three", {"alpha": 0.8, "episodes": 3000}, "α fixed at 0.8"),
    ("on-policy", "cliff-walking", {"algorithm": "sarsa", "alpha": 0.5, "episodes": 500}, "ε = 0.1"),
    ("on-policy", "cliff-walking", {"algorithm": "expected-sarsa", "epsilon": 0.2}, "13 moves"),
]


@pytest.mark.parametrize(("code", "problem", "settings", "words"), CASES)
def test_a_finding_has_the_problems_numbers_and_its_fix_removes_it(code, problem, settings, words):
    result = train(problem, **settings)
    (finding,) = (finding for finding in result.findings if finding.code == code)
    assert words in finding.message
    assert all(0 <= state < result.model.states for state in finding.states)
    if code != "unreachable-goal" and not (
        isinstance(problem, Graph) and code in ("profitable-cycle", "trap-preferred")
    ):
        fixed = train(result.experiment.but(**finding.fix.changes))
        assert code not in [finding.code for finding in fixed.findings]


@pytest.mark.parametrize("name", [n for n in PRESETS if "tutorial" not in n and not PRESETS[n].experiment.earlier])
def test_a_healthy_run_has_none(name):
    assert [train(name, seed=seed).findings for seed in range(3)] == [[]] * 3


def test_rewards_that_ask_for_something_else_are_not_blamed_on_training():
    assert [finding.code for finding in train(DEAR_LAST, gamma=0.8).findings] == ["discount-detour"]


def test_the_stated_penalty_is_where_the_choice_flips():
    maze = Maze("TS....G", step_reward=-1, gamma=1)
    assert [solve(maze, trap_reward=reward).reaches_goal for reward in (-2.99, -3.01)] == [False, True]


@pytest.mark.parametrize("name", ["blocking-maze", "shortcut-maze"])
def test_a_bonus_in_the_table_is_named_whenever_it_misleads(name):
    outcomes = {(run.verdict, *(f.code for f in run.findings)) for run in (train(name, seed=n) for n in range(12))}
    assert outcomes == {("optimal",), ("suboptimal", "bonus")}
