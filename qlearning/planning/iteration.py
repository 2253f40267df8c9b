"""Value iteration, policy evaluation and policy iteration, a step at a time.

Section numbers refer to Sutton & Barto, Reinforcement Learning: An Introduction, 2nd edition.
"""

from collections.abc import Iterator
from typing import Literal, NamedTuple

import numpy as np

from qlearning.planning.mixed import any_of, best_moves, evenly, exact_values
from qlearning.planning.sweeps import dynamics_of, optimality_sweep, policy_sweep
from qlearning.problems.model import Floats, Model


class Step(NamedTuple):
    """How things stand after one step. Its arrays never change afterwards."""

    kind: Literal["start", "sweep", "exact", "improvement"]
    values: Floats
    policy: Floats | None = None  # value iteration keeps none


def value_iteration(model: Model, gamma: float, in_place: bool) -> Iterator[Step]:
    """Section 4.4: give each state the value of its best move, again and again."""
    mdp, values = dynamics_of(model, gamma), np.zeros(model.states)
    while True:
        old, values = values, values.copy()
        optimality_sweep(mdp, values if in_place else old, values)
        yield Step("sweep", values)


def policy_evaluation(
    model: Model, gamma: float, in_place: bool, policy: Floats, values: Floats, sweeps: int
) -> Iterator[Step]:
    """Section 4.1: give each state the mean value of the policy's moves. After some sweeps, solve for the limit."""
    mdp = dynamics_of(model, gamma)
    for _ in range(sweeps):
        old, values = values, values.copy()
        policy_sweep(mdp, policy, values if in_place else old, values)
        yield Step("sweep", values, policy)
    yield Step("exact", exact_values(model, gamma, policy), policy)


def policy_iteration(model: Model, gamma: float, in_place: bool, policy: Floats, sweeps: int) -> Iterator[Step]:
    """Section 4.3: evaluate the policy, then improve it, until that brings nothing new."""
    values, seen = np.zeros(model.states), set()
    while (mark := hash(policy.tobytes())) not in seen:
        seen.add(mark)
        for step in policy_evaluation(model, gamma, in_place, policy, values, sweeps):
            yield step
        policy = improved(model, gamma, policy, step.values)
        yield Step("improvement", step.values, policy)
        values = np.nan_to_num(step.values, neginf=0)


def improved(model: Model, gamma: float, policy: Floats, values: Floats) -> Floats:
    """Section 4.2: switch to the moves that look best. A state keeps its own on a tie, or it could switch for ever."""
    best = best_moves(model, model.backup(values, gamma))
    switches = any_of(model, (policy > 0) & ~best) | np.isinf(values)
    return np.where(switches[model.state_of], evenly(model, best), policy)
