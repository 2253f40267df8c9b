"""The exact answer, by policy iteration."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.sparse import csgraph, csr_array

from qlearning.planning import kernel
from qlearning.planning.policies import Policies, Route, arrivals
from qlearning.problems.model import Flags, Floats, Indices, Model


@dataclass(frozen=True, eq=False)
class Optimum:
    """The best that can be done at one γ. A value is −∞ where no policy ends, and NaN where it is unknown."""

    policies: Policies
    gamma: float
    values: Floats
    cycle: list[int] | None = None  # states that pay without end, if there are any

    @cached_property
    def q(self) -> Floats:
        model = self.policies.model
        return np.where(np.isnan(self.values)[model.state_of], np.nan, model.backup(self.values, self.gamma))

    @cached_property
    def policy(self) -> Indices:
        return self.policies.greedy(self.q, self.gamma)

    @cached_property
    def route(self) -> Route:
        return self.policies.route(self.policy, self.values)

    @cached_property
    def best(self) -> float:
        return float(self.values[self.policies.model.starts].mean())

    @cached_property
    def tied(self) -> Flags:
        """The moves that are as good as any."""
        top = self.values[self.policies.model.state_of]
        noise = 1e-8 if self.policies.model.branches else kernel.TIE
        return np.isfinite(top) & (self.q >= top - noise * np.abs(np.nan_to_num(top, neginf=0)))


def optimum(policies: Policies, gamma: float) -> Optimum:
    model = policies.model
    policy = np.full(model.states, policies.stop)
    if gamma < 1:
        allowed = np.ones(model.moves, bool)
        _head_for(policies, model.goal.copy(), allowed, policy)
        undecided = (policy == policies.stop) & ~model.terminal
        policy[undecided] = model.first_move[:-1][undecided]
        return Optimum(policies, gamma, *_iterate(policies, policy, allowed, gamma))

    # Undiscounted sums exist only for policies that end, so start from one and keep to their moves.
    # Where nothing can pay without end, states that the start cannot reach are solved too.
    may_pay = bool(((model.mean_reward > 0) & ~model.always_to(model.terminal)).any())
    relevant = model.reachable if may_pay else np.ones(model.states, bool)
    ends, allowed = model.terminal | _resting_places(model), relevant[model.state_of]
    while True:
        policy[:] = policies.stop
        can_end = _head_for(policies, ends.copy(), allowed, policy, first=model.goal & model.terminal)
        risky = allowed & ~model.always_to(can_end)
        allowed &= ~risky
        if not (model.branches and risky.any()):
            break
    values, cycle = _iterate(policies, policy, allowed, gamma, may_pay)
    if cycle is None and may_pay and (relevant & ~can_end).any():
        # Rewards can also pile up where nothing ends. Free to stop anywhere, the agent would find them.
        policy[:] = policies.stop
        cycle = _iterate(policies, policy, relevant[model.state_of], gamma, may_pay)[1]
    values[~can_end] = -np.inf
    values[~relevant | (cycle is not None)] = np.nan
    return Optimum(policies, gamma, values, cycle)


def _head_for(policies: Policies, ends: Flags, allowed: Flags, policy: Indices, first: Flags | None = None) -> Flags:
    """Fill in a policy that makes for `ends`, those in `first` if it can. Returns who gets there."""
    model = policies.model
    marked, usable = (ends if first is None else first).copy(), allowed & ~ends[model.state_of]
    if model.branches:  # go by intended outcomes first: a policy that arrives only by slipping takes for ever
        straight = policies.arrays._replace(
            **arrivals(np.arange(model.moves + 1, dtype=np.uint32), model.next_state[model.intended], model.states)
        )
        kernel.head_for(straight, policies.scratch(marked, usable), policy)
    for _ in range(2):
        kernel.head_for(policies.arrays, policies.scratch(marked, usable), policy)
        marked |= ends
    return marked


def _iterate(
    policies: Policies, policy: Indices, allowed: Flags, gamma: float, may_pay: bool = False
) -> tuple[Floats, list[int] | None]:
    """Improve a policy until it is the best. One that stops ending has found a profitable cycle."""
    scratch = policies.scratch(allowed=allowed)
    noise = 1e-10 if policies.model.branches else 1e-13
    values = policies.values(policy[None], gamma)[0]
    while kernel.improve(policies.arrays, scratch, policy, float(gamma), values.copy(), noise):
        improved = policies.values(policy[None], gamma)[0]
        if may_pay and np.isneginf(improved).any():
            return values, _cycle(policies, policy, np.isneginf(improved))
        if np.isneginf(improved).any() or not (improved > values).any():  # only rounding was left to gain
            break
        values = improved
    return values, None


def _cycle(policies: Policies, policy: Indices, endless: Flags) -> list[int]:
    """A loop among the states from which the policy never ends."""
    leaves = ~endless
    chosen = np.zeros(policies.model.moves + 1, bool)
    chosen[policy] = True
    kernel.head_for(policies.arrays, policies.scratch(leaves, chosen[:-1]), policy.copy())
    walk = policies.walk(policy, int(leaves.argmin()))
    return walk.states[walk.loop_from :]


def _resting_places(model: Model) -> Flags:
    """States where the agent can go on for ever at no reward. With rewards, that is worth 0."""
    resting, idle = np.zeros(model.states, bool), (model.mean_reward == 0) & (not model.seeks_route)
    sources, targets = model.per_outcome(model.state_of).view(np.int32), model.next_state.view(np.int32)
    while idle.any():
        kept = model.per_outcome(idle)
        edges = csr_array((np.ones(kept.sum()), (sources[kept], targets[kept])), (model.states,) * 2)
        part = csgraph.connected_components(edges, connection="strong")[1]
        stays = model.per_move(np.logical_and, part[sources] == part[targets])
        if stays[idle].all():
            break
        idle &= stays
    resting[model.state_of[idle]] = True
    return resting
