"""Changes to a problem after which its best policy goes to the goal. Each is solved before it is offered."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from typing import Any

import numpy as np

from qlearning.judging.finding import Fix
from qlearning.judging.judge import Judge
from qlearning.planning.policies import Policies
from qlearning.planning.solver import Optimum, optimum
from qlearning.problems import Problem, limits, words
from qlearning.problems.model import Model, round_up

DISCOUNTS = (0.9, 0.99, 0.999, 0.9999, 0.99999, 1)


def best_goal_chance(model: Model) -> float:
    """The greatest chance of a goal that any policy has."""
    if not model.branches:
        return float(np.isfinite(model.hops_to_goal()[model.starts]).mean())
    leaves_goal = model.per_outcome(model.goal[model.state_of])  # the count stops there
    next_state = np.where(leaves_goal, model.per_outcome(model.state_of), model.next_state)
    reward = (model.goal[next_state] & ~leaves_goal).astype(float)
    values = optimum(Policies(replace(model, next_state=next_state, reward=reward, costs=False)), 1.0).values
    return float(np.minimum(values + model.goal, 1)[model.starts].mean())


def shuns_goal(best: Optimum) -> bool:
    """Whether the best policy gets to a goal less than half as often as it could."""
    model = best.policies.model
    return model.has_goals and best.fate.goal < 0.5 and best.fate.goal < 0.5 * best_goal_chance(model)


def first_cure(problem: Problem, fixes: Iterable[Fix]) -> Fix | None:
    for fix in fixes:
        if any(getattr(problem, name) != value for name, value in fix.changes.items()):
            changed = problem.but(**fix.changes)
            judge = Judge(changed.model, changed.discount)
            if not (judge.obstacle or judge.goal_fades or judge.misleads or shuns_goal(judge.truth)):
                return fix
    return None


def set_gamma(gamma: float) -> Fix:
    return Fix(f"Set γ to {gamma}", {"gamma": gamma})


def milder_discounts(gamma: float) -> Iterator[Fix]:
    return (set_gamma(milder) for milder in DISCOUNTS if milder > gamma)


def other_rewards(problem: Problem) -> Iterable[Fix]:
    return _REWARD_FIXES.get(problem.kind, lambda _: ())(problem) if problem.numbers == "reward" else ()


def _maze_rewards(maze: Any) -> Iterator[Fix]:
    names = [name for name in ("step_reward", "mud_reward", "cliff_reward", "bump_reward") if getattr(maze, name)]
    yield Fix("Stop paying for steps", {name: min(getattr(maze, name), 0) for name in names})
    prize = min(round_up(maze.model.states * np.abs(maze.model.reward).max()), limits.WEIGHT)
    yield Fix(f"Set the goal's reward to {words.number(prize)}", {"goal_reward": prize})


_REWARD_FIXES: dict[str, Callable[[Any], Iterable[Fix]]] = {"maze": _maze_rewards}


def deterrent(judge: Judge) -> float | None:
    """The extra penalty on other endings at which the best policy turns to the goal, if one makes it.

    Each policy's value is a straight line in the penalty, so this closes in on where two lines cross.
    """
    model, gamma = judge.model, judge.truth.gamma
    falls = (model.terminal & ~model.goal)[model.next_state]
    exposure, enough = judge.policies.but(reward=model.expectation(falls), may_rest=True), 0.5 * best_goal_chance(model)

    def line(penalty: float) -> tuple[float, float, bool]:
        best = optimum(Policies(replace(model, reward=model.reward - penalty * falls)), gamma)
        worth, slope = (judged.worth(best.policy[None], gamma)[0] for judged in (judge.policies, exposure))
        return worth, slope, best.fate.goal >= enough

    # Too harsh a penalty can scare the agent off the goal as well, so the search goes up from mild ones.
    penalties = np.abs(model.reward).max(initial=1) * 4.0 ** np.arange(-2, 12)
    lured, wary = line(0), next((found for found in map(line, penalties) if found[2]), None)
    for _ in range(30):
        if wary is None or lured[1] <= wary[1]:
            break
        penalty = (lured[0] - wary[0]) / (lured[1] - wary[1])
        found = line(penalty)
        if np.allclose(found[:2], lured[:2], 1e-9, 0) or np.allclose(found[:2], wary[:2], 1e-9, 0):
            return float(penalty)
        lured, wary = (lured, found) if found[2] else (found, wary)
    return None
