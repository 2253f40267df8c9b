"""The audited table, judged as a trained one is."""

from typing import Any

import numpy as np

from qlearning.experiment.progress import Progress
from qlearning.experiment.run import Run
from qlearning.learning.learner import Snapshots
from qlearning.marking.audit.watching import Step, Watcher
from qlearning.problems import InputError, Problem
from qlearning.problems.model import Model

STEPS_COMPARED = 300


def judged(watcher: Watcher, problem: Problem) -> Progress:
    model = problem.model
    seen = {(step.state, step.action, step.next_state): step for step in watcher.sample.steps()[:STEPS_COMPARED]}
    if problem.places != watcher.table.states or not all(_can_happen(model, step) for step in seen.values()):
        raise InputError("Its steps are not those of the environment's transition table, perhaps because of a wrapper.")
    run = Run(problem, film=False)
    *earlier, latest = (_snapshot(model, *copy) for copy in [*watcher.copies, watcher.copy()])
    for snapshot in earlier:
        run.take(snapshot)
    return Progress(run, latest, watcher.returns.tolist(), watcher.lengths.tolist())


def _can_happen(model: Model, step: Step) -> bool:
    """An action that the problem does not offer, such as a missing edge, is not held against it."""
    moves = np.flatnonzero((model.place[model.state_of] == step.state) & (model.action == step.action))
    if not len(moves):
        return True
    outcomes = model.outcomes(moves[0])
    paid = (np.abs(model.reward[outcomes] - step.reward) <= 1e-6 * abs(step.reward)) | bool(len(model.reward_sd))
    return bool((paid & (model.place[model.next_state[outcomes]] == step.next_state)).any())


def _snapshot(model: Model, episodes: int, steps: int, table: Any) -> Snapshots:
    q = np.nan_to_num(table[model.place[model.state_of], model.action], nan=0, posinf=1e300, neginf=-1e300)
    return Snapshots.of(q, episodes, steps)
