"""The mistakes that the audit names, each with the first step that shows it and the line to write."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from qlearning.marking.audit.fitting import Fit
from qlearning.marking.audit.updates import Loop, Updates
from qlearning.marking.audit.watching import Step, Watcher
from qlearning.problems import words

GREEDY_CHOICES = 500  # in a row from the first, which even ε = 0.02 would hardly ever make

#: What the loop does, and the line to write. AHEAD stands for the rule's own look ahead.
MISTAKES = {
    "bootstraps-past-end": (
        "Your update looks ahead from a state that ended the episode. There, the target is the reward alone.",
        "target = reward if terminated else reward + gamma * AHEAD",
    ),
    "stops-at-time-limit": (
        "Your update takes a time limit for an ending. The task would have gone on, so the target must look ahead.",
        "target = reward if terminated else reward + gamma * AHEAD  # not `if done`",
    ),
    "wrong-next-state": (
        "Your update looks ahead from the state that the agent left, not from the one that it reached.",
        "target = reward + gamma * AHEAD",
    ),
    "argmax-for-max": (
        "Your update adds the index of the best next action in place of its value.",
        "target = reward + gamma * AHEAD  # max, not argmax",
    ),
    "old-value-kept": (
        "Your update does not subtract the old value, so entries pile up instead of settling.",
        "Q[state, action] += alpha * (target - Q[state, action])",
    ),
    "state-not-advanced": (
        "Your loop updates the entry of a state that the agent is no longer in.",
        "state = next_state  # after each update",
    ),
    "last-step-skipped": (
        "Your loop makes no update for the step that ends an episode, so that step's reward is never learned.",
        "if terminated or truncated: break  # after the update, not before it",
    ),
    "integer-table": (
        "Your table holds integers, so each update loses its fraction.",
        "Q = np.zeros((states, actions), dtype=float)",
    ),
    "no-updates": (
        "Your table never changed. The loop skips its update, or it updates another table than the audited one.",
        "Q[state, action] += alpha * (target - Q[state, action])  # after every step",
    ),
    "never-explores": (
        "Your loop never explores: every action that it took had the highest value in its row.",
        "action = env.action_space.sample() if np.random.random() < epsilon else np.argmax(Q[state])",
    ),
}
AHEAD = {
    "q-learning": "np.max(Q[next_state])",
    "sarsa": "Q[next_state, next_action]",
    "expected-sarsa": "np.dot(policy(next_state), Q[next_state])",
}


@dataclass(frozen=True)
class Sighting:
    """One step of a run, counted from 1. `due` is None where the run does not settle it."""

    step: int
    message: str
    written: float | None = None
    due: float | None = None


@dataclass(frozen=True, kw_only=True)
class Fault(Sighting):
    code: str
    line: str


def _fault(code: str, seen: Sighting, rule: str = "q-learning", line: str | None = None) -> Fault:
    what, usual = MISTAKES[code]
    line = line or usual.replace("AHEAD", AHEAD[rule])
    return Fault(seen.step, f"{what} {seen.message}", seen.written, seen.due, code=code, line=line)


def _transition(step: Step) -> str:
    ending = ", and the episode ended" if step.terminated else ", and time ran out" if step.cut else ""
    return (
        f"At step {step.number:,}, in episode {step.episode.number:,}, action {step.action} led from state "
        f"{step.state} to {step.next_state} for a reward of {words.number(step.reward)}{ending}."
    )


def _change(state: object, action: int, old: float, new: float) -> str:
    if old == new:
        return f"Q[{state}, {action}] stayed at {words.number(old)}"
    return f"Q[{state}, {action}] went from {' to '.join(words.apart(old, new))}"


def sighting(updates: Updates, at: int, fit: Fit | None = None) -> Sighting:
    """What a step wrote, and what the fitted rule, without its mistakes, would have."""
    step, right = updates.steps[at], updates.terms(fit.loop.corrected() if fit else Loop())
    old, written = float(right.old[at]), float(right.old[at] + right.change[at])
    said = f"{_transition(step)} {_change(step.state, step.action, old, written)}"
    if fit is None or (not fit.settled and right.most[at] and fit.gamma is not None):
        if step.terminated or not right.most[at]:
            return Sighting(step.number, f"{said}, where its target was {words.number(step.reward)}.", written)
        return Sighting(step.number, f"{said}, and the best next value was {words.number(right.most[at])}.", written)
    least, most = (old + float(change[at]) for change in fit.change_due(right))
    due = most if np.isclose(least, most, rtol=1e-9, atol=0) else None
    if due is not None:
        said += f", where {words.apart(due, written)[0]} was due"
    elif np.isfinite(most):
        said += f", where a value from {' to '.join(words.apart(least, most))} was due"
    if updates.misplaced(fit.loop)[at]:
        before = float(fit.terms.old[at])
        written = before + float(fit.terms.change[at])
        said += f", and {_change(step.stale_state, step.action, before, written)}"
    return Sighting(step.number, f"{said}.", written, due)


def of_fit(fit: Fit) -> Iterator[Fault]:
    fit = fit.sharpened()
    for code, corrected in fit.loop.corrections().items():
        if code == "bootstraps-past-end" and fit.loop.looks_from_state_left:
            continue  # it is not the ending's row that it reads
        unreset = code == "state-not-advanced" and fit.loop.stale == "after-reset"
        seen = sighting(fit.updates, int((fit.showing(corrected) & ~fit.excused).argmax()), fit)
        yield _fault(code, seen, fit.loop.rule, "state, info = env.reset()" if unreset else None)


def first_standstill(updates: Updates) -> int | None:
    """The first step that left its entry as it was, although its target lay elsewhere for every γ above 0."""
    terms = updates.terms(Loop())
    undiscounted = terms.base + terms.most
    still = (terms.change == 0) & (terms.base * undiscounted >= 0) & (np.abs(undiscounted) > terms.rounding)
    return int(still.argmax()) if still.any() else None


def of_table(code: str, updates: Updates, at: int) -> Fault:
    return _fault(code, sighting(updates, at))


def of_choices(watcher: Watcher, updates: Updates | None) -> Iterator[Fault]:
    """A table that starts above every reward explores by disappointment, which is a method and no mistake."""
    if watcher.greed.chances_missed < GREEDY_CHOICES:
        return
    if updates and (start := min(updates.steps[0].row)) > 0 and start >= updates.reward.max():
        return
    yield _fault("never-explores", Sighting(1, f"That holds for all {watcher.steps:,} steps, from step 1 on."))
