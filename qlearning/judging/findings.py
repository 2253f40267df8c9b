"""Why a run fell short, in plain sentences with the problem's own numbers."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

import numpy as np

from qlearning.judging.judge import Judge
from qlearning.planning.policies import Policies, Route
from qlearning.planning.solver import optimum
from qlearning.problems import Maze, Problem, words
from qlearning.problems.model import round_up


class Fix(NamedTuple):
    label: str
    changes: Mapping[str, Any]  # to the problem's fields or the settings


@dataclass(frozen=True)
class Finding:
    code: str
    message: str
    states: Sequence[int] = field(default=(), repr=False)  # the place to mark
    fix: Fix | None = None


def of_problem(problem: Problem, judge: Judge) -> Iterator[Finding]:
    """Where the rewards ask for something else than the goal: no amount of training changes these."""
    if judge.obstacle == "no-route":
        yield _unreachable(problem, judge)
    elif judge.truth.cycle is not None:
        gain = "lowers the cost" if judge.model.costs else "pays"
        lap = _lap(problem, judge.truth.cycle)
        message = f"Every lap of {_loop(problem, judge.truth.cycle)} {gain}"
        message += "" if judge.model.stochastic else f"{' by' * judge.model.costs} {words.number(lap)}"
        message += ", and with γ = 1 nothing limits the laps. So there is no best route."
        yield Finding("profitable-cycle", message, judge.truth.cycle, _reward_fix(problem))
    elif not judge.model.has_goals:
        return
    elif not judge.truth.route.reaches_goal:
        ends = judge.truth.route.loop_from is None
        yield _trap_preferred(problem, judge) if ends else _never_finishes(problem, judge)
    elif judge.truth is not judge.target:
        yield from _dearer_route(problem, judge)
    elif judge.gamma == 1 and not judge.model.costs:
        yield from _all_tied(problem, judge)


def describe(problem: Problem, route: Route) -> str:
    """A route in a few words: its nodes, or for a maze its length."""
    if route.loop_from is not None and not route.reaches_goal:
        return f"circling {_loop(problem, route.states[route.loop_from :])}"
    return problem.describe(route.states)


def _loop(problem: Problem, cycle: Sequence[int]) -> str:
    return words.route([problem.name(state) for state in [*cycle, cycle[0]]], 7)


def _lap(problem: Problem, cycle: Sequence[int]) -> float:
    """The reward for once round a cycle."""
    model = problem.model
    after = np.full(model.states, -1)
    after[list(cycle)] = [*cycle[1:], cycle[0]]
    on_cycle = model.next_state[model.intended] == after[model.state_of]
    return float(model.top(np.where(on_cycle, model.mean_reward, -np.inf))[list(cycle)].sum())


def _unreachable(problem: Problem, judge: Judge) -> Finding:
    model = judge.model
    reached = np.flatnonzero(model.reachable).tolist()
    if not model.goal.any():
        return Finding("unreachable-goal", "There is no goal yet. Add one to give the agent somewhere to go.")
    if (model.goal & model.reachable).any():
        message = "No policy is sure to end an episode, so with γ = 1 the sum has no value."
        return Finding("unreachable-goal", message, fix=Fix("Set γ to 0.9", {"gamma": 0.9}))
    message = (
        f"From {problem.name(model.start)} the agent can get to {len(reached):,} of "
        f"{words.count(model.states, problem.noun)}, and no goal is among them. Training cannot help: open a way."
    )
    return Finding("unreachable-goal", message, reached)


def _first_cure(problem: Problem, fixes: Sequence[Fix]) -> Fix | None:
    """The first of some changes after which the best policy goes to the goal."""
    for fix in fixes:
        if all(getattr(problem, name) == value for name, value in fix.changes.items()):
            continue
        changed = problem.but(**fix.changes)
        best = optimum(Policies(changed.model), changed.discount)
        if best.cycle is None and best.route.reaches_goal:
            return fix
    return None


def _reward_fix(problem: Problem) -> Fix | None:
    if not isinstance(problem, Maze) or problem.numbers == "cost":
        return None
    free = {name: min(getattr(problem, name), 0) for name in ("step_reward", "mud_reward", "cliff_reward")}
    prize = min(round_up(problem.model.states * np.abs(problem.model.reward).max()), 1e15)
    return _first_cure(
        problem,
        [
            Fix("Stop paying for steps", free),
            Fix(f"Set the goal's reward to {words.number(prize)}", {"goal_reward": prize}),
        ],
    )


def _never_finishes(problem: Problem, judge: Judge) -> Finding:
    route = judge.truth.route
    cycle, best = route.states[route.loop_from :], words.number(judge.truth.best)
    lap = _lap(problem, cycle)
    if lap <= 0 and judge.gamma < 1:
        milder = [Fix(f"Set γ to {gamma}", {"gamma": gamma}) for gamma in (0.99, 0.999, 1) if gamma > judge.gamma]
        if fix := _first_cure(problem, milder):
            message = (
                f"With γ = {words.number(judge.gamma)} the goal is too far off to pay for the way there, so "
                f"{describe(problem, route)} for ever, worth {best}, is best. More training cannot change that."
            )
            return Finding("discount-detour", message, cycle, fix)
    message = (
        f"Circling {_loop(problem, cycle)} pays {words.number(lap)} a lap and is worth {best} in all, "
        "which beats finishing. More training cannot change that: the rewards ask for it."
    )
    return Finding("profitable-cycle", message, cycle, _reward_fix(problem))


def _trap_preferred(problem: Problem, judge: Judge) -> Finding:
    end, maze = judge.truth.route.states[-1], isinstance(problem, Maze)
    message = (
        f"The best policy ends in the {'trap at' if maze else 'dead end'} {problem.name(end)}, "
        f"{'at a cost of' if judge.model.costs else 'worth'} {words.number(judge.model.shown(judge.truth.best))}: "
        "the numbers make that better than going on to the goal."
    )
    penalty, fix = _deterrent(judge), None
    if penalty is not None and isinstance(problem, Maze) and problem.numbers == "reward":
        flip = problem.trap_reward - penalty
        enough = -round_up(-flip) if flip < 0 else -1.0
        message += f" That flips once the trap's reward is below {words.number(flip, 4)}."
        if -enough <= 1e15:
            fix = Fix(f"Set the trap's reward to {words.number(enough)}", {"trap_reward": enough})
    elif penalty is not None:
        message += f" That flips once ending there is made worse by more than {words.number(penalty, 4)}."
    return Finding("trap-preferred", message, [end], fix)


def _deterrent(judge: Judge) -> float | None:
    """The extra penalty on traps at which the best policy gives them up.

    Each policy's worth is a straight line in the penalty, so this closes in on where two lines cross.
    """
    model, gamma = judge.model, judge.truth.gamma
    falls = (model.terminal & ~model.goal)[model.next_state]
    exposure = Policies(replace(model, reward=falls.astype(float), costs=False))

    def line(penalty: float) -> tuple[float, float, bool]:
        best = optimum(Policies(replace(model, reward=model.reward - penalty * falls)), gamma)
        worth, slope = (judged.worth(best.policy[None], gamma)[0] for judged in (judge.policies, exposure))
        return worth, slope, best.route.loop_from is None and not best.route.reaches_goal

    lured, wary = line(0), line(1e6 * model.states * np.abs(model.reward).max(initial=1))
    for _ in range(30):
        if wary[2] or lured[1] <= wary[1]:
            break
        penalty = (lured[0] - wary[0]) / (lured[1] - wary[1])
        found = line(penalty)
        if np.allclose(found[:2], lured[:2], 1e-9, 0) or np.allclose(found[:2], wary[:2], 1e-9, 0):
            return float(penalty)
        lured, wary = (found, wary) if found[2] else (lured, found)
    return None


def _dearer_route(problem: Problem, judge: Judge) -> Iterator[Finding]:
    worth = judge.policies.worth(judge.target.policy[None], 1.0)
    if judge.matches(worth, judge.truth)[0]:
        return
    route = judge.target.route
    dearer, cheapest = words.apart(-worth[0], -judge.truth.best)
    if route.reaches_goal:
        lure = f"a route that costs {dearer} ({describe(problem, route)})"
    else:
        lure = "ending in a trap" if route.loop_from is None else f"{describe(problem, route)} for ever"
    message = (
        f"With γ = {words.number(judge.gamma)} later costs count for less, so {lure} looks better than "
        f"the cheapest route, which costs {cheapest}. More training cannot change that."
    )
    aside = sorted(set(route.states) - set(judge.truth.route.states)) or route.states
    yield Finding("discount-detour", message, aside, Fix("Set γ to 1", {"gamma": 1}))


def _all_tied(problem: Problem, judge: Judge) -> Iterator[Finding]:
    model, best = judge.model, judge.truth
    left, on_route = model.hops_to_goal(best.tied), np.isin(model.state_of, best.route.states)
    ahead = model.per_move(np.minimum, left[model.next_state])
    idle = best.tied & on_route & (model.mean_reward == 0) & np.isfinite(ahead) & (ahead >= left[model.state_of])
    if idle.any():
        states = np.unique(model.state_of[idle]).tolist()
        message = (
            f"With γ = 1 and free steps, a long route is worth {words.number(best.best)} just like a short one. "
            f"At {problem.name(states[0])} a step that gets no closer ties with the best, so nothing says hurry."
        )
        yield Finding("all-tied", message, states, Fix("Set γ to 0.9", {"gamma": 0.9}))
