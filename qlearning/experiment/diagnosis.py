"""Findings about the training itself. Where it is cheap, a claim is checked by training on."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

import numpy as np

from qlearning.experiment.trainer import Trainer
from qlearning.judging.findings import Finding, Fix, describe
from qlearning.learning.settings import ALGORITHMS, Settings
from qlearning.problems import words

if TYPE_CHECKING:
    from qlearning.experiment.result import Result

TRIAL_UPDATES = 2_000_000
AUTOMATIC = Fix("Use automatic settings", dict.fromkeys(Settings.model_fields.keys() - {"algorithm", "seed"}))


def of_training(result: "Result") -> Iterator[Finding]:
    if result.judge.obstacle:
        return
    capped = list(_step_cap(result))
    yield from capped
    learned = bool(result.checkpoints.learned[-1] or result.checkpoints.optimal[-1])
    blind = list(_goal_never_seen(result, learned))
    yield from blind
    if learned:
        yield from _rate_too_high(result) if _flickers(result) else ()
        return
    if not result.finished:
        yield _undertrained(result, "It has not finished: continue training.", None)
        return
    if cautious := list(_on_policy(result)):
        yield from cautious
        return
    longer = _trial(result, episodes=None) if result.resolved.episodes else None
    if longer is not None:
        advice = f"It needs more training: these settings get there by episode {longer:,}."
        yield _undertrained(result, advice, Fix("Train until it settles", {"episodes": None}))
    elif jumpy := list(_rate_too_high(result)):
        yield from jumpy
    elif result.resolved.scouting or not (blind or capped):
        yield _undertrained(result, "It needs much more training, or wider exploration.", _way_out(result))


def _way_out(result: "Result") -> Fix | None:
    if result.experiment.settings.given().keys() & AUTOMATIC.changes.keys():
        return AUTOMATIC
    return None if result.resolved.algorithm == "q-learning" else Fix("Use Q-learning", {"algorithm": "q-learning"})


def _trial(result: "Result", **changes: Any) -> int | None:
    """The episode from which a run with other settings stays right, if a short try shows one."""
    run = Trainer(result.experiment.but(**changes), result.judge, film=False)
    run.advance(TRIAL_UPDATES // run.step_cost)
    points = run.checkpoints()
    since = points.since(points.learned)
    return int(points.episodes[since]) if run.finished and since is not None else None


def _step_cap(result: "Result") -> Iterator[Finding]:
    cap, route = result.resolved.max_steps, result.judge.truth.route
    if cap < len(route.states) - 1 and route.reaches_goal:
        fewest = result.model.hops_to_goal(result.judge.truth.tied)[result.model.start]
        needed = int(min(fewest, len(route.states) - 1))
        if cap < needed:
            message = (
                f"Episodes are cut off after {words.count(cap, 'step')}, but the best route takes {needed:,}. "
                "No episode can follow it to the end."
            )
            yield Finding("step-cap", message, [route.states[cap]], Fix("Lift the cap", {"max_steps": None}))


def _goal_never_seen(result: "Result", learned: bool) -> Iterator[Finding]:
    model = result.model
    if result.goals_reached or not result.finished or not result.episodes or not result.judge.truth.route.reaches_goal:
        return
    # Scouts may have found the goal, and a goal that ends nothing is not where episodes stop.
    found = result.visits[model.goal[model.next_state[model.intended]]].any()
    if found and (learned or not model.terminal[model.goal].all()):
        return
    message = (
        f"No episode reached a goal, in {words.count(result.episodes, 'episode')} of up to "
        f"{words.count(result.resolved.max_steps, 'step')}. "
    )
    message += "The route is right only by luck." if learned else "The agent cannot value what it has not seen."
    yield Finding("goal-never-seen", message, np.flatnonzero(model.goal).tolist(), _way_out(result))


def _undertrained(result: "Result", advice: str, fix: Fix | None) -> Finding:
    model, best = result.model, result.judge.target
    moves = result.policy[result.route.states]
    wrong = [move for move in moves[moves < model.moves].tolist() if not best.tied[move]]
    untried = int((result.visits[model.reachable[model.state_of]] == 0).sum())
    message = f"After {words.count(result.episodes, 'episode')} the table is unfinished"
    states = [int(model.state_of[move]) for move in wrong[:1]]
    if wrong:
        name = result.problem.move_name
        message += (
            f": at {result.problem.name(states[0])} it prefers {name(wrong[0])} to {name(best.policy[states[0]])}"
        )
    if untried:
        message += f", with {words.count(untried, 'move')} never tried"
    return Finding("undertrained", f"{message}. {advice}", states, fix)


def _flickers(result: "Result") -> bool:
    """Whether a run that ended well only did so by luck."""
    points = result.checkpoints
    late = points.learned[points.episodes > 0.5 * points.episodes[-1]]
    return bool(len(late) > 8 and np.count_nonzero(late[:-1] & ~late[1:]) >= 2 and late.mean() < 0.75)


def _rate_too_high(result: "Result") -> Iterator[Finding]:
    model, settings = result.model, result.resolved
    averages = settings.alpha_decay or settings.algorithm == "prioritized-sweeping"
    tries = result.visits[result.policy[model.start]] if model.moves else 0
    if model.stochastic and not averages and settings.alpha >= 0.02 and settings.alpha * tries >= 5:
        message = (
            f"With α fixed at {words.number(settings.alpha)}, each value rests on about its last "
            f"{words.count(round((2 - settings.alpha) / settings.alpha), 'outcome')}, so slips keep it jumping and "
            "close moves keep swapping places. More episodes will not settle it; a falling α will."
        )
        changed = np.flatnonzero(
            ~result.judge.target.tied[np.minimum(result.policy, model.moves - 1)] & ~model.terminal
        )
        fix = Fix("Let α fall", {"alpha": None, "alpha_decay": None, "episodes": None, "epsilon": settings.epsilon})
        yield Finding("rate-too-high", message, changed.tolist(), fix)


def _on_policy(result: "Result") -> Iterator[Finding]:
    settings, judge = result.resolved, result.judge
    practised = result.goals_reached >= max(20, result.episodes / 2)
    if not (ALGORITHMS[settings.algorithm].on_policy and result.final_epsilon > 1e-6 and practised):
        return
    cautious = judge.score(_exploring_optimum(result)[None])[0]
    if cautious.learned[0]:
        return
    how = "by softmax" if settings.exploration == "softmax" else f"with ε = {words.number(result.final_epsilon, 3)}"
    message = (
        f"{ALGORITHMS[settings.algorithm].title} learns what is best for an agent that keeps exploring {how}, "
        f"and for such an agent the best route ({describe(result.problem, judge.target.route)}) is too risky. "
        "More training will not bring it there."
    )
    aside = sorted(set(result.route.states) - set(judge.target.route.states))
    fix = Fix("Use Q-learning", {"algorithm": "q-learning"})
    yield Finding("on-policy", message, aside, fix)


def _exploring_optimum(result: "Result") -> np.ndarray:
    """The Q-table that is best for an agent that goes on exploring, by value iteration."""
    model, spread = result.model, result.final_epsilon
    lowest = -np.abs(result.judge.target.q[np.isfinite(result.judge.target.q)]).max(initial=1) * 1e3
    q = np.nan_to_num(result.judge.target.q, nan=lowest, neginf=lowest)
    for _ in range(min(2000, 20_000_000 // model.moves)):
        top = model.top(q)
        softmax = result.resolved.exploration == "softmax"
        weight = np.exp((q - top[model.state_of]) / spread) if softmax else np.ones(model.moves)
        total, weights = (np.bincount(model.state_of, part, model.states) for part in (weight * q, weight))
        mean = total / np.maximum(weights, 1)
        q, before = model.backup(mean if softmax else top + spread * (mean - top), result.judge.gamma), q
        if np.allclose(q, before, 1e-6, 0):
            break
    return q
