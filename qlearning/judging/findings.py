"""Where the problem itself asks for something unexpected, in plain sentences with its own numbers."""

import math
from collections.abc import Iterator, Sequence
from itertools import chain

import numpy as np

from qlearning.judging import cures
from qlearning.judging.finding import Finding, Fix, arrives, describe, loop
from qlearning.judging.judge import Judge
from qlearning.problems import Problem, cycles, limits, words
from qlearning.problems.model import Indices, round_up


def of_problem(problem: Problem, judge: Judge) -> Iterator[Finding]:
    """No amount of training changes these."""
    if judge.obstacle == "no-route":
        yield _unreachable(problem, judge)
    elif judge.truth.cycle is not None:
        yield _unbounded(problem, judge, judge.truth.cycle)
    elif cures.shuns_goal(judge.truth):
        fate = judge.truth.fate
        yield _trap_preferred(problem, judge) if fate.other_ending >= fate.endless else _never_finishes(problem, judge)
    elif judge.model.has_goals and not judge.model.costs and not judge.goal_fades:
        yield from _all_tied(problem, judge)
    if judge.gamma == 0 and judge.goal_fades:
        yield faded_goal(problem, judge)
    elif judge.misleads:
        yield dearer_route(problem, judge, judge.target.policy)


def _has_one_route(judge: Judge) -> bool:
    return not judge.model.branches and len(judge.model.starts) == 1


def _lap(judge: Judge, cycle: Sequence[int]) -> float:
    """The most that once round a cycle pays."""
    model, after = judge.model, np.full(judge.model.states, -1)
    after[list(cycle)] = [*cycle[1:], cycle[0]]
    on_cycle = model.next_state == after[model.state_of]
    rewards = model.top(np.where(on_cycle, model.mean_reward, -np.inf))[list(cycle)]
    return lap if abs(lap := math.fsum(rewards)) > 1e-14 * np.abs(rewards).sum() else 0.0


def _unreachable(problem: Problem, judge: Judge) -> Finding:
    model = judge.model
    if model.needs_goal and not model.goal.any():
        return Finding("unreachable-goal", "There is no goal yet. Add one to give the agent somewhere to go.")
    if model.has_goals and not (model.goal & model.reachable).any():
        reached = np.flatnonzero(model.reachable[: model.states - model.ending_copies]).tolist()
        message = (
            f"From {problem.name(model.start) if len(model.starts) == 1 else 'its starts'} the agent can get to "
            f"{len(reached):,} of {words.count(model.states - model.ending_copies, problem.noun)}, "
            "and no goal is among them. Training cannot help: open a way."
        )
        return Finding("unreachable-goal", message, reached)
    if model.seeks_route:
        message = "Whatever the agent does, it may come to where it can never finish, so the cost has no bound."
        return Finding("unreachable-goal", message)
    message = "No policy is sure to end an episode, so with γ = 1 the sum has no value."
    return Finding("never-ends", message, fix=cures.set_gamma(0.9))


def _unbounded(problem: Problem, judge: Judge, cycle: list[int]) -> Finding:
    model = judge.model
    if model.branches:
        message = f"The agent can keep coming back to {problem.name(cycle[0])} and gain on average each time"
    else:
        gain = "lowers the cost by" if model.costs else "pays"
        message = f"Every lap of {loop(problem, cycle)} {gain} {words.number(_lap(judge, cycle))}"
    reason = "the cost of a route is never discounted" if judge.gamma < 1 else "with γ = 1 nothing limits the laps"
    fix = cures.first_cure(problem, cures.other_rewards(problem)) if model.has_goals else None
    fix = fix or (None if model.seeks_route else cures.set_gamma(0.9))
    return Finding("profitable-cycle", f"{message}, and {reason}. So there is no best policy.", cycle, fix)


def _valued(judge: Judge) -> str:
    kind = ("expected " if judge.model.branches else "") + ("cost" if judge.model.costs else "value")
    return f"{'an' if judge.model.branches else 'a'} {kind} of {words.brief(judge.model.shown(judge.truth.best))}"


def _shortfall(judge: Judge) -> str:
    could = words.percent(cures.best_goal_chance(judge.model))
    return f"The best policy {arrives(judge.truth.fate.goal)}, though another would get there {could} of the time."


def _never_finishes(problem: Problem, judge: Judge) -> Finding:
    model, truth, simple = judge.model, judge.truth, _has_one_route(judge)
    if simple:
        states = truth.route.states[truth.route.loop_from :]
        pays = (lap := _lap(judge, states)) > 0
        staying = f"{describe(problem, truth.route)} for ever"
    else:
        repeated = cycles.recurrent(model, judge.policies.moves_of(truth.policy) & model.reachable[model.state_of])
        states, pays = model.state_of[repeated].tolist(), bool((model.mean_reward[repeated] > 0).any())
        staying = f"going on for ever, as it does {words.percent(truth.fate.endless)} of the time"
    lead = "" if simple else _shortfall(judge) + " "
    if not pays and (fix := cures.first_cure(problem, cures.milder_discounts(truth.gamma))):
        message = (
            f"{lead}With γ = {words.number(judge.gamma)} the goal is too far off to pay for the way there, so "
            f"{staying}, with {_valued(judge)}, is best. More training cannot change that."
        )
        return Finding("discount-detour", message, states, fix)
    each = f" pays {words.number(lap)} a {'lap' if len(states) > 1 else 'step'} and" if simple else ","
    message = (
        f"{lead}{staying[0].upper()}{staying[1:]}{each} gives {_valued(judge)} in all, "
        "which beats making for the goal. More training cannot change that: the rewards ask for it."
    )
    return Finding("profitable-cycle", message, states, cures.first_cure(problem, cures.other_rewards(problem)))


def _trap_preferred(problem: Problem, judge: Judge) -> Finding:
    model, truth = judge.model, judge.truth
    if _has_one_route(judge):
        ends = truth.route.states[-1:]
        message = f"The best policy ends in {problem.ending(ends[0])}, with {_valued(judge)}"
    else:
        ends = np.flatnonzero(model.terminal & ~model.goal & model.reachable).tolist()
        message = (
            f"{_shortfall(judge)} It ends elsewhere {words.percent(truth.fate.other_ending)} of the time, "
            f"with {_valued(judge)}"
        )
    message += ": the numbers make that better than making for the goal."
    fixes = []
    if (penalty := cures.deterrent(judge)) is not None:
        if name := problem.ending_reward:
            flip = getattr(problem, name) - penalty
            message += f" That flips once the trap's reward is just below {words.number(flip, 4)}."
            margin = abs(flip) or penalty
            offers = (
                -round_up(-flip) if flip < 0 else -1.0,
                *(float(f"{flip - margin * 0.1**n:.{n + 2}g}") for n in (1, 3)),
            )
            fixes = [
                Fix(f"Set the trap's reward to {words.number(x)}", {name: x}) for x in offers if -x <= limits.WEIGHT
            ]
        else:
            message += f" That flips once ending there is made worse by just over {words.number(penalty, 4)}."
    fixes_in_turn = chain(fixes, cures.other_rewards(problem), cures.milder_discounts(truth.gamma))
    return Finding("trap-preferred", message, ends, cures.first_cure(problem, fixes_in_turn))


def faded_goal(problem: Problem, judge: Judge) -> Finding:
    if judge.gamma == 0:
        message = "With γ = 0 only the next step counts, so nothing draws the agent to a goal that is further off."
    else:
        share = f"{words.number(judge.goal_weight, 2)} of its reward" if judge.goal_weight else "nothing"
        message = (
            f"With γ = {words.number(judge.gamma)} the goal counts for {share} by the time that the best policy "
            "gets there, so the table can hardly tell arriving from wandering."
        )
    fix = cures.first_cure(problem, cures.milder_discounts(judge.gamma)) or next(cures.milder_discounts(judge.gamma))
    return Finding("faded-goal", message, np.flatnonzero(judge.model.goal).tolist(), fix)


def dearer_route(problem: Problem, judge: Judge, policy: Indices) -> Finding:
    """About a policy that is as good as any at the problem's γ, but not the cheapest."""
    worth, route = judge.judged(policy[None])[0][0], judge.policies.route(policy)
    dearer, cheapest = words.apart(-worth, -judge.truth.best)
    if not _has_one_route(judge):
        lure = f"a policy with an expected cost of {dearer}" if np.isfinite(worth) else "a policy that may never finish"
    elif route.reaches_goal:
        lure = f"a route that costs {dearer} ({describe(problem, route)})"
    elif route.loop_from is None:
        lure = f"ending in {problem.ending(route.states[-1])}"
    else:
        lure = f"{describe(problem, route)} for ever"
    message = (
        f"With γ = {words.number(judge.gamma)} later costs count for less, so {lure} looks as good as "
        f"the cheapest way, which costs {cheapest}, or better. More training cannot change that."
    )
    aside = sorted(set(route.states) - set(judge.truth.route.states)) or route.states
    return Finding("discount-detour", message, aside, cures.set_gamma(1))


def _all_tied(problem: Problem, judge: Judge) -> Iterator[Finding]:
    model, best = judge.model, judge.truth
    if not ((judge.gamma == 1 or best.best == 0) and best.fate.goal and model.idling.any()):
        return
    left, on_route = model.hops_to_goal(best.tied), np.isin(model.state_of, best.route.states)
    ahead, here = model.per_move(np.minimum, left[model.next_state]), left[model.state_of]
    idle = best.tied & on_route & model.idling & np.isfinite(ahead) & (ahead >= here) & (here > 0)
    if idle.any():
        states = np.unique(model.state_of[idle]).tolist()
        why = "γ = 1 and free steps" if judge.gamma == 1 else "nothing to gain"
        message = (
            f"With {why}, a long route has a value of {words.brief(best.best)} just like a short one. "
            f"At {problem.name(states[0])} a step that gets no closer ties with the best, so nothing says hurry."
        )
        yield Finding("all-tied", message, states, cures.set_gamma(0.9) if judge.gamma == 1 else None)
