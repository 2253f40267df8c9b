"""The first steps of training one at a time, as changes that the board applies to a table."""

from typing import Any

import numpy as np

from qlearning.figures.heat import Scale
from qlearning.learning.learner import Learner
from qlearning.problems import words
from qlearning.problems.model import Floats
lazy from qlearning.experiment.result import Result

MOST_MOVES = 7000  # in a problem; on a larger one a single step is too small to see
MOST_STEPS = 3000
MOST_CHANGES = 20_000  # planners and traces make many in each step


def learner_at_the_last_change(result: Result) -> Learner | None:
    """The run again, as it stood when the world became what it is. None if its steps are not to be shown."""
    if result.model.moves > MOST_MOVES:
        return None
    learner = Learner(result.eras, result.resolved.seed)
    while learner.era is not result.eras[-1] and learner.steps < result.steps:
        if learner.era_is_over:
            learner.change_world()
        else:
            learner.run(np.array([learner.episodes + 10_000]), result.steps)
    return learner if learner.steps < result.steps else None


def steps(result: Result, learner: Learner, scale: Scale) -> list[list[Any]]:
    """Takes the steps. Each is its two places, its episode, a label, a caption, its action and its changes."""
    problem, model, now = result.problem, result.model, learner.now
    taken: list[list[Any]] = []
    changes: list[tuple[int, int, float, float, list[int]]] = []
    before = learner.q.copy()
    while learner.steps < result.steps and len(taken) < MOST_STEPS and len(changes) < MOST_CHANGES:
        episode = learner.episodes + 1
        learner.run(np.array([episode]), learner.steps + 1)
        q, move = learner.q, int(model.move_of[now["outcome"]])
        state = model.state_of[move]
        label = f"Episode {episode:,}, " + ("scouting" if now["scouting"] else f"step {int(now['length']):,}")
        old, new = (words.number(model.shown(table[move]), 3) for table in (before, q))
        if old == new and before[move] != q[move]:
            old, new = words.apart(model.shown(before[move]), model.shown(q[move]))
        caption = f"Q({problem.label(state)}, {problem.move_name(move)})"
        caption += f" stays {old}" if before[move] == q[move] else f": {old} → {new}"
        for changed in np.flatnonzero(q != before).tolist():
            changes.append((len(taken), changed, q[changed], *_best(result, q, model.state_of[changed])))
        before[:] = q
        places = model.place[[state, model.next_state[now["outcome"]]]].tolist()
        taken.append([*places, episode, label, caption, int(model.action[move]), []])
    if changes:
        _attach(result, scale, taken, changes)
    return taken


def _best(result: Result, q: Floats, state: int) -> tuple[float, list[int]]:
    """A state's value, and its best actions."""
    moves = slice(*result.model.first_move[state : state + 2])
    top = q[moves].max()
    return top, result.model.action[moves][q[moves] == top].tolist()


def _attach(result: Result, scale: Scale, taken: list[list[Any]], changes: list[Any]) -> None:
    """A change is a place, its heat, value and best actions, and then an action and its new Q-value."""
    model = result.model
    numbers, moves, entries, tops, best = zip(*changes, strict=True)
    values, moved = np.array(tops), np.array(moves)
    levels = scale.levels(values, values != result.initial).tolist()
    places, actions = model.place[model.state_of[moved]].tolist(), model.action[moved].tolist()
    shown = model.shown(values).tolist(), model.shown(np.array(entries)).tolist()
    for number, place, level, value, entry, ties, action in zip(
        numbers, places, levels, *shown, best, actions, strict=True
    ):
        taken[number][-1].append([place, level, value, ties if level else [], action, entry])
