"""One state's Bellman equation at one moment of planning, with its numbers."""

from typing import Any

import numpy as np

from qlearning.experiment.planner import Moment, Planner
from qlearning.planning.kernel import TIE
from qlearning.problems import words
from qlearning.problems.model import Floats

MOST_ACTIONS, MOST_OUTCOMES = 9, 4  # that are written out
LOOK_AHEAD = "Σ p(s′ | s, a) [r + γ V(s′)]"


def label(planner: Planner, moment: Moment) -> str:
    name = {
        "start": "Sweep 0",
        "sweep": f"Sweep {moment.sweeps_in_round:,}",
        "exact": "Exact values",
        "improvement": "Improvement",
    }[moment.step.kind]
    if planner.method != "policy-iteration":
        return name
    stage = "improvement" if moment.step.kind == "improvement" else f"evaluation, {name.lower()}"
    return f"Round {moment.round}: {stage}"


def equation(planner: Planner, moment: Moment, state: int) -> dict[str, Any]:
    """The rule in symbols, a row for each action that counts, and the result."""
    problem, model, step = planner.problem, planner.model, moment.step
    name, best = problem.name(state), "min" if model.costs else "max"
    subject = f"V{name}" if isinstance(name, tuple) else f"V({name})"
    shown: dict[str, Any] = {
        "heading": f"{problem.noun.title()} {problem.label(state)} · {label(planner, moment)}",
        "rows": [],
    }
    if model.terminal[state]:
        return shown | {"rule": "The episode ends here, so nothing more is earned.", "result": f"{subject} = 0"}
    if step.kind == "start":
        return shown | {"rule": "Every value starts at 0.", "result": f"{subject} = 0"}
    moves = np.arange(model.first_move[state], model.first_move[state + 1])
    averages = step.policy is not None and step.kind != "improvement"
    weights = step.policy[moves] if step.policy is not None else np.ones(len(moves))
    if averages:
        moves, weights = moves[weights > 0], weights[weights > 0]
    sums = [_look_ahead(planner, moment, state, move) for move in moves.tolist()]
    q = np.array([total for _, total in sums])
    lit = weights > 0 if step.kind == "improvement" else (q >= q.max() - TIE * abs(q.max())) & (not averages)
    listed = np.sort(np.argsort(-q, kind="stable")[:MOST_ACTIONS]).tolist()
    numbers = [_number(model.shown(q[at])) for at in listed]
    shown["rows"] = [
        {
            "action": problem.headings[model.action[moves[at]]],
            "terms": sums[at][0],
            "total": total,
            "lit": bool(lit[at]),
        }
        for at, total in zip(listed, numbers, strict=True)
    ]
    more, value = ["…"] * (len(moves) > len(listed)), _number(model.shown(step.values[state]))
    if step.kind == "improvement":
        assert moment.before.policy is not None
        now, before = (_names(planner, moves[chances > 0]) for chances in (weights, moment.before.policy[moves]))
        result = f"π{subject[1:]} ← {now}" + (", as before" if now == before else f", in place of {before}")
        return shown | {"rule": f"π(s) ← arg{best} over a of {LOOK_AHEAD}", "result": result}
    if not averages:
        result = f"{subject} ← {best}({', '.join(numbers + more)}) = {value}"
        return shown | {"rule": f"V(s) ← {best} over a of {LOOK_AHEAD}", "result": result}
    sign = "=" if step.kind == "exact" else "←"
    shares = [f"{_number(weights[at])} × {number}" for at, number in zip(listed, numbers, strict=True)]
    mean = f"{' + '.join(shares + more)} = " * (len(moves) > 1)
    return shown | {"rule": f"V(s) {sign} Σ π(a | s) {LOOK_AHEAD}", "result": f"{subject} {sign} {mean}{value}"}


def _look_ahead(planner: Planner, moment: Moment, state: int, move: int) -> tuple[list[list[str]], float]:
    """A move's terms, each as the text before the next state's value, that value and that state. And their sum."""
    model, gamma, outcomes = planner.model, planner.judge.gamma, planner.model.outcomes(move)
    chances, rewards, targets = model.chance[outcomes], model.reward[outcomes], model.next_state[outcomes]
    ahead: Floats = moment.step.values[targets]
    if moment.step.kind == "sweep":  # in place, the states before this one already have their new values
        ahead = np.where((targets < state) & planner.in_place, ahead, moment.before.values[targets])
    terms = []
    for chance, reward, value, target in zip(chances[:MOST_OUTCOMES], rewards, ahead, targets, strict=False):
        opening = f"{_number(chance)} × (" * (len(chances) > 1)
        lead = f"{opening}{_number(model.shown(reward))} + {words.number(gamma)} × "
        terms.append([lead, _number(model.shown(value)), planner.problem.key(target), ")" * bool(opening)])
    if left_out := len(chances) - len(terms):
        terms.append([f"{left_out:,} more", "", "", ""])
    return terms, float(chances @ (rewards + gamma * ahead))


def _names(planner: Planner, moves: Any) -> str:
    return " or ".join([*map(planner.problem.move_name, moves[:MOST_ACTIONS]), *["…"] * (len(moves) > MOST_ACTIONS)])


def _number(value: float) -> str:
    return words.number(float(value), 4)
