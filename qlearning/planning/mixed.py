"""Policies that may mix their actions. Each holds π(a | s) for every move."""

import numpy as np
from scipy.sparse import csr_array, eye_array, linalg

from qlearning.planning.kernel import TIE
from qlearning.problems.model import Flags, Floats, Indices, Model, hops_from

MOST_STEPS = 1e12


def evenly(model: Model, moves: Flags) -> Floats:
    """The policy that picks among some moves at random, and among all where a state has none of them."""
    moves = moves | ~any_of(model, moves)[model.state_of]
    return moves / np.bincount(model.state_of, moves, model.states)[model.state_of]


def random_policy(model: Model) -> Floats:
    return evenly(model, np.ones(model.moves, bool))


def always(model: Model, moves: Indices) -> Floats:
    """The policy that takes one given move in each state."""
    return evenly(model, moves[model.state_of] == np.arange(model.moves))


def first_choices(model: Model, moves: Flags) -> Indices:
    """Each state's first of some moves, as the judge takes a policy."""
    first = np.full(model.states, model.moves, np.uint32)
    first[model.state_of[moves][::-1]] = np.flatnonzero(moves)[::-1]
    return first


def any_of(model: Model, moves: Flags) -> Flags:
    """The states that have one of some moves."""
    return np.bincount(model.state_of[moves], minlength=model.states) > 0


def best_moves(model: Model, q: Floats) -> Flags:
    """The moves that are as good as any in their state, to rounding."""
    top = model.top(q)[model.state_of]
    return q >= top - TIE * (np.abs(top) + np.abs(model.mean_reward))


def transitions(model: Model, policy: Floats) -> csr_array:
    """P: the chance that the policy goes from each state to each."""
    chance = model.chance * model.per_outcome(policy)
    taken = chance > 0
    ends = (model.per_outcome(model.state_of)[taken].astype(np.int32), model.next_state[taken].astype(np.int32))
    return csr_array((chance[taken], ends), (model.states,) * 2)


def may_come_to(chances: csr_array, states: Flags) -> Flags:
    sources, targets = chances.nonzero()
    return np.isfinite(hops_from(np.flatnonzero(states).astype(np.uint32), targets, sources, len(states)))


def exact_values(model: Model, gamma: float, policy: Floats) -> Floats:
    """The solution of V = r + γ P V, and −∞ where there is none because the policy may never end."""
    chances, values, unknown = transitions(model, policy), np.zeros(model.states), ~model.terminal
    if gamma == 1:
        if not model.seeks_route:  # going on for ever at no reward is worth 0
            unknown = may_come_to(chances, any_of(model, (policy > 0) & (model.mean_reward != 0)))
        endless = may_come_to(chances, ~may_come_to(chances, ~unknown))
        values[endless], unknown = -np.inf, unknown & ~endless
    if unknown.any():
        rewards = np.bincount(model.state_of, policy * model.mean_reward, model.states)[unknown].astype(float)
        system = eye_array(len(rewards)) - gamma * chances[unknown][:, unknown]
        values[unknown] = _solved(system, rewards)
    return values


def _solved(system: csr_array, rewards: Floats) -> Floats:
    """−∞ where the policy takes so many steps to end that rounding swamps the answer."""
    try:  # Pivoting on the diagonal keeps even a value of 1e-100 accurate.
        factors = linalg.splu(system.tocsc(), "MMD_AT_PLUS_A", 0, options={"SymmetricMode": True})
    except RuntimeError:
        return np.full(len(rewards), -np.inf)
    steps = factors.solve(np.ones(len(rewards)))
    return np.where((steps > 0) & (steps < MOST_STEPS), factors.solve(rewards), -np.inf)
