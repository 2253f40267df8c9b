"""One sweep of the Bellman equation over every state, as in chapter 4 of Sutton & Barto."""

import math
from typing import NamedTuple

import numpy as np

from qlearning.compiling import Kernel, inlined
from qlearning.problems.model import Floats, Indices, Model


class Dynamics(NamedTuple):
    """p(s′, r | s, a) and γ, in the form that compiled code takes."""

    first_move: Indices
    first_outcome: Indices
    next_state: Indices
    chance: Floats
    reward: Floats
    gamma: float


def dynamics_of(model: Model, gamma: float) -> Dynamics:
    chance, reward = (np.require(part, float, ["C", "W"]) for part in (model.chance, model.reward))
    return Dynamics(model.first_move, model.first_outcome, model.next_state, chance, reward, float(gamma))


@inlined
def action_value(mdp: Dynamics, values: Floats, move: int) -> float:
    """Q(s, a) = Σ p(s′, r | s, a) [r + γ V(s′)]"""
    total = 0.0
    for outcome in range(mdp.first_outcome[move], mdp.first_outcome[move + 1]):
        total += mdp.chance[outcome] * (mdp.reward[outcome] + mdp.gamma * values[mdp.next_state[outcome]])
    return total


# A sweep reads `old` and writes `new`. Given one array as both, it works in place.


@Kernel
def optimality_sweep(mdp: Dynamics, old: Floats, new: Floats) -> None:
    """V(s) ← max Q(s, a). A state without moves ends the episode, and keeps its 0."""
    for state in range(len(old)):
        best = -math.inf
        for move in range(mdp.first_move[state], mdp.first_move[state + 1]):
            best = max(best, action_value(mdp, old, move))
        new[state] = best if best > -math.inf else 0.0


@Kernel
def policy_sweep(mdp: Dynamics, policy: Floats, old: Floats, new: Floats) -> None:
    """V(s) ← Σ π(a | s) Q(s, a)"""
    for state in range(len(old)):
        mean = 0.0
        for move in range(mdp.first_move[state], mdp.first_move[state + 1]):
            mean += policy[move] * action_value(mdp, old, move)
        new[state] = mean
