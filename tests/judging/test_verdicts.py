"""Inputs on which a verdict or its words are easy to get wrong."""

import pytest

from qlearning import MDP, Graph, Maze, solve, train
from qlearning.problems import editing, toy_text, words
from tests.judging.test_truth import check_numbers

pytestmark = pytest.mark.filterwarnings("error")


def codes(answer):
    return [finding.code for finding in answer.findings]


def chain(length, **rules):
    return Graph([(n, n + 1, -1) for n in range(length)], numbers="reward", undirected=True, **rules)


def blank(side, **rules):
    return editing.cleared(editing.obstacles(editing.resized(Maze("SG", **rules), side, side), 0))


@pytest.mark.parametrize(
    "problem",
    [
        Maze("S" + "." * 60 + "G", step_reward=-2, slip=0.3),
        editing.corridors(blank(21, step_reward=-1, slip=0.2), 5),
        blank(25, step_reward=-1, slip=0.2),
        chain(300),
        chain(900, gamma=0.9),
        Maze("S" + "." * 30 + "G", step_reward=-1, gamma=0.1),
    ],
    ids=repr,
)
def test_a_far_goal_is_reached_although_wandering_has_nearly_its_value(problem):
    result = train(problem)
    assert (result.verdict, result.goal_chance, result.findings) == ("optimal", 1, [])
    lost = train(problem, alpha=0.5, episodes=2, max_steps=3)
    assert lost.value == pytest.approx(lost.best, rel=0.01)
    assert (lost.verdict, bool(lost.findings)) == ("suboptimal", True)


def test_a_discount_for_the_learner_alone_is_named():
    result = train(chain(900))
    assert result.settings["gamma"] == 0.9 < result.settings["learning_gamma"]
    assert f"learning with γ = {result.settings['learning_gamma']}" in result.assistance


@pytest.mark.parametrize(
    "rules", [{"step_reward": -0.04}, {"step_reward": -0.1}, {"step_reward": -0.5}, {"trap_reward": 2}]
)
def test_under_slip_the_words_are_exact_chances_and_the_fix_turns_the_policy(rules):
    result = train("frozen-lake-4x4", **rules)
    check_numbers(result)
    assert f"{words.percent(result.goal_chance)} of the time" in result.headline or not result.goal_chance
    assert codes(result) == ([] if result.good else ["trap-preferred"])
    for finding in result.findings:
        assert solve(result.problem.but(**finding.fix.changes)).goal_chance > 0.41


@pytest.mark.parametrize(("name", "best"), [("frozen-lake-4x4", 14 / 17), ("frozen-lake-8x8", 1)])
def test_undiscounted_lakes_are_learned(name, best):
    result = train(name, gamma=1)
    assert (result.verdict, result.best, result.goal_chance) == (
        "optimal",
        pytest.approx(best),
        pytest.approx(best, 0.01),
    )


def test_idling_is_learned_where_it_is_best():
    graph = Graph([("P", "Q", 2), ("Q", "Q", 0), ("Q", "R", 3), ("R", "Z", -4)], numbers="reward", gamma=1)
    assert (train(graph).value, train(graph).path) == (2, ["P", "Q", "Q"])


@pytest.mark.parametrize("seed", range(5))
def test_discounted_costs_stop_on_the_test_that_they_are_judged_by(seed):
    result = train(blank(9, slip=0.3, gamma=0.95), seed=seed)
    assert result.verdict == "optimal" or codes(result) == ["discount-detour"]


@pytest.mark.parametrize(
    ("edges", "verdict"),
    [
        ("A B 0.7, B C -0.1, C D -0.6, D A 0, D G 0", "optimal"),
        ("A B -1e-9, B A 0, B G 1e14", "unbounded"),
        ("A B -1e-7, B A 0, B C -1e12, C A 2e12, C G 1", "unbounded"),
    ],
)
def test_rounding_neither_makes_nor_hides_a_profitable_cycle(edges, verdict):
    assert train(Graph([edge.split() for edge in edges.split(", ")], goals="G")).verdict == verdict


def test_double_q_leaves_a_free_loop():
    graph = Graph([(a, b, 0) for a in range(5) for b in range(6) if a != b and b < a + 2])
    assert {train(graph, algorithm="double-q", seed=seed).verdict for seed in range(10)} == {"optimal"}


def test_a_table_of_zeros_is_not_led_to_the_goal():
    result = train(Maze(["G...", "....", "...S"][::-1], numbers="reward", gamma=0))
    assert (result.verdict, result.reaches_goal, codes(result)) == ("suboptimal", False, ["faded-goal"])


def test_a_rate_of_zero_is_not_told_to_train_on():
    assert codes(train("cliff-walking", alpha=0, episodes=5))[-1] == "rate-zero"


def test_what_scouts_have_found_is_not_called_unseen():
    result = train(Maze("S" + "." * 20 + "G"), max_steps=25, epsilon=1, recipe="assisted", episodes=8)
    assert (result.successes.any(), "goal-never-seen" in codes(result)) == (False, False)


def test_a_goal_that_the_discount_has_faded_is_named():
    result = train("frozen-lake-8x8", gamma=0.2, alpha=0.1, episodes=10)
    assert "γ = 0.2" in result.findings[-1].message


def test_a_slippery_maze_without_a_route_says_just_that():
    assert codes(train(Maze("S#G", slip=0.2))) == ["unreachable-goal"]


def test_nothing_is_a_goal_unless_it_was_called_one():
    gamble = [[[(1.0, 1, 3, True)], [(0.5, 2, 10, True), (0.5, 3, -20, True)]], [], [], []]
    result = train(toy_text.from_table(gamble, [0]))
    assert (result.verdict, result.best, result.reaches_goal, result.findings) == ("optimal", 3, None, [])


def test_a_task_that_never_ends_needs_a_discount():
    result = train("recycling-robot", gamma=1)
    assert (result.verdict, train(result.experiment.but(**result.findings[0].fix.changes)).verdict) == (
        "unbounded",
        "optimal",
    )
    assert codes(train(MDP([("on", "run", "on", 1, 2)], numbers="cost"))) == ["never-ends"]


def test_a_policy_that_almost_never_ends_is_still_valued_exactly():
    # Forward one time in ten, and otherwise back to the start: Σ 10ᵏ steps in all.
    rows = [row for n in range(25) for row in ((n, "go", n + 1, 0.1, 1), (n, "go", 0, 0.9, 1))]
    assert solve(MDP(rows, numbers="cost")).best == pytest.approx(sum(10**k for k in range(1, 26)), rel=1e-12)


def test_a_long_fair_walk_is_solved_without_peeling_it_state_by_state():
    rows = [(n, "toss", n + step, 0.5, int(n + step == 20_000)) for n in range(1, 20_000) for step in (1, -1)]
    assert solve(MDP(rows, start=5000, gamma=1)).best == pytest.approx(0.25)
