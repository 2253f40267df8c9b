"""Every number and verdict against the oracle, and every shortfall explained and curable.

For a longer run: python -m tests.judging.test_truth FIRST_SEED COUNT
"""

import math
import re
import sys

import pytest

from qlearning import solve, train
from qlearning.problems import words
from tests import exact, random_problems

NOTHING_TO_SET = {"unreachable-goal", "profitable-cycle"}  # where only an edit can help


def policy_of(answer):
    problem, model = answer.problem, answer.model
    return {
        problem.name(state): problem.move_name(move if move < model.moves else model.first_move[state])
        for state, move in enumerate(answer.policy)
        if not model.terminal[state]
    }


def check_numbers(result):
    world = exact.world_of(result.problem)
    best, policy, sign = world.best(), policy_of(result), -1 if world.costs else 1
    if isinstance(best, str):
        assert (result.verdict, result.value, result.best) == (best, None, None)
        assert result.findings
        return
    solution = solve(result.problem)
    ideal, value, penalty = world.value(policy_of(solution)), world.value(policy), result.model.penalty
    assert ideal == pytest.approx(best, rel=1e-6, abs=1e-6)
    assert sign * result.best == pytest.approx(ideal, rel=1e-7, abs=1e-10)
    if result.value is None:
        assert value < min(-penalty / 2 if penalty else 0, -1e12 * result.model.branches) or value == -math.inf
    else:
        assert sign * result.value == pytest.approx(value, rel=1e-3 if abs(value) > 1e9 else 1e-6, abs=1e-10)
    allowed = 0.01 * abs(ideal) * result.model.stochastic
    chance, theirs = world.goal_chance(policy), world.goal_chance(policy_of(solution))
    if result.verdict == "optimal":
        assert value >= ideal - allowed - 1e-7 * (abs(ideal) + 1e-3)
        assert chance > 0 or theirs < 0.01 or value == pytest.approx(ideal, rel=1e-8, abs=1e-12)
    else:
        assert value < ideal - allowed + 1e-300 or chance < theirs - 1e-9 or "wandering" in result.headline
    if not world.has_goals:
        assert (result.goal_chance, result.reaches_goal) == (None, None)
        assert "goal" not in " ".join([result.headline, *(finding.message for finding in result.findings)])
        return
    assert (result.goal_chance, result.reaches_goal) == (pytest.approx(chance, abs=1e-4), chance > 0)
    if theirs == 0:
        assert result.findings and not result.good
    for text in (result.headline, *(finding.message for finding in result.findings)):
        for subject, often, share in re.findall(r"(policy )?(always |never )?reaches the goal(?: (\S+)% of)?", text):
            said = {"always ": 100, "never ": 0}[often] if often else float(share) if share else None
            assert said is None or said == pytest.approx(100 * (theirs if subject else chance), abs=0.51)
        for lap in re.findall(r"pays (\S+) a (?:lap|step)", text):
            path = solution.path[solution.path.index(solution.path[-1]) : -1]
            assert lap == words.number(
                sign * sum(exact.mean(world.table[s][policy_of(solution)[s]]) for s in path) * sign
            )


def check(seed, side=8):
    """Returns whether the first run fell short of what there is to learn at the problem's own γ."""
    result = train(random_problems.problem(seed, side), **random_problems.settings(seed))
    fell_short = result.verdict == "suboptimal" and not result.checkpoints.learned[-1]
    for _ in range(7):
        check_numbers(result)
        assert result.good or result.findings
        offered = [finding.fix for finding in result.findings if finding.fix]
        if result.good or not offered:
            hopeless = result.best is None and {finding.code for finding in result.findings} <= NOTHING_TO_SET
            assert result.verdict == "optimal" or hopeless
            return fell_short
        result = train(result.experiment.but(**offered[0].changes))
    raise AssertionError(f"The fixes lead nowhere: {result.findings}")


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("first", range(0, 400, 100))
def test_results_are_true_and_their_fixes_end_optimal(first):
    for seed in range(first, first + 100):
        check(seed)


if __name__ == "__main__":
    first, count = map(int, sys.argv[1:])
    fell_short = {seed: check(seed, side=25) for seed in range(first, first + count)}
    automatic = [fell_short[seed] for seed in fell_short if "episodes" not in random_problems.settings(seed)]
    print(f"{count:,} problems, no failure")
    print(f"Of {len(automatic):,} runs with automatic settings, {sum(automatic)} fell short")
