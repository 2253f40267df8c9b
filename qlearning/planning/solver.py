"""The exact answer, by policy iteration."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.sparse import csgraph, csr_array

from qlearning.planning import kernel
from qlearning.planning.policies import Fate, Policies, Route
from qlearning.problems import cycles
from qlearning.problems.model import Flags, Floats, Indices, Model, arrivals_of

SHAVING = 1e-13  # of each reward: more than rounding can add to a cycle, and less than any verdict heeds


@dataclass(frozen=True, eq=False)
class Optimum:
    """The best that can be done at one γ. A value is −∞ where no policy ends, and NaN where it is unknown."""

    policies: Policies
    gamma: float
    values: Floats
    found: Indices  # a policy with those values, in which `stop` may stand for idling for ever
    cycle: list[int] | None = None  # states that pay without end, if there are any

    @cached_property
    def q(self) -> Floats:
        model = self.policies.model
        return np.where(np.isnan(self.values)[model.state_of], np.nan, model.backup(self.values, self.gamma))

    @cached_property
    def policy(self) -> Indices:
        """Of the best policies, one that gets to a goal wherever any of them does."""
        policies, model, policy = self.policies, self.policies.model, self.found.copy()
        if (resting := (policy == policies.stop) & ~model.terminal & (self.values == 0)).any():
            idle = np.flatnonzero(model.idling & resting[model.state_of])
            policy[model.state_of[idle]] = idle
        arriving = policies.leading_to(model.goal, policy)
        if arriving[~model.terminal].all() or not model.goal.any():
            return policy
        bolder = policy.copy()
        _head_for(policies, arriving, self.tied, bolder)
        if self.gamma == 1 and not model.terminal[model.goal].all():  # it might now circle through a goal for nothing
            kept = policies.values(bolder[None], 1.0)[0]
            return bolder if np.allclose(kept, self.values, 1e-9, 0, equal_nan=True) else policy
        return bolder

    @cached_property
    def fate(self) -> Fate:
        return self.policies.fate(self.policy)

    @cached_property
    def route(self) -> Route:
        return self.policies.route(self.policy)

    @cached_property
    def best(self) -> float:
        return float(self.values[self.policies.model.starts].mean())

    @cached_property
    def tied(self) -> Flags:
        """The moves that are as good as any."""
        return self.policies.ties(self.q, self.values, 1e-9 if self.policies.model.branches else kernel.TIE)


def optimum(policies: Policies, gamma: float) -> Optimum:
    model = policies.model
    if gamma < 1:
        policy, allowed = np.full(model.states, policies.stop), np.ones(model.moves, bool)
        _head_for(policies, model.goal.copy(), allowed, policy)
        undecided = (policy == policies.stop) & ~model.terminal
        policy[undecided] = model.first_move[:-1][undecided]
        return Optimum(policies, gamma, _iterate(policies, policy, allowed, gamma)[0], policy)
    best = _undiscounted(policies, np.ones(model.states, bool))
    # A profitable cycle that the start cannot reach leaves the start's value as it is.
    return best if best.cycle is None or model.reachable.all() else _undiscounted(policies, model.reachable)


def _undiscounted(policies: Policies, relevant: Flags) -> Optimum:
    """Undiscounted sums exist only for policies that end or idle, so start from one and keep to their moves."""
    model, policy = policies.model, np.full(policies.model.states, policies.stop)
    allowed, sober, cycle = relevant[model.state_of], policies, None
    if (allowed & (model.mean_reward > 0) & ~model.always_to(model.terminal)).any():
        sober = policies.paying(model.mean_reward - SHAVING * np.abs(model.mean_reward))
        cycle = _profitable_cycle(sober, allowed)
    if cycle is None:
        ends = model.terminal.copy()
        if not model.seeks_route:
            ends[model.state_of[model.idling]] = True
        while True:
            policy[:] = policies.stop
            can_end = _head_for(policies, ends.copy(), allowed, policy, first=model.goal & model.terminal)
            if not (model.branches and (allowed & can_end[model.state_of] & ~model.always_to(can_end)).any()):
                break
            allowed = cycles.safe(model, allowed & can_end[model.state_of], ends)
        if (
            ends.any()
            and not model.branches
            and model.mean_reward.min(initial=0) < model.mean_reward.max(initial=-np.inf) <= 0
        ):
            _head_for(policies, ends.copy(), allowed & _on_cheapest_routes(model, ends), policy)
        values, cycle = _iterate(sober, policy, allowed & model.always_to(can_end), 1.0)
    if cycle is not None:
        return Optimum(policies, 1.0, np.full(model.states, np.nan), np.full(model.states, policies.stop), cycle)
    values = values if sober is policies else policies.values(policy[None], 1.0)[0]
    values[~can_end] = -np.inf
    values[~relevant] = np.nan
    return Optimum(policies, 1.0, values, policy)


def _on_cheapest_routes(model: Model, ends: Flags) -> Flags:
    """Where nothing pays or is left to chance, Dijkstra's algorithm gives a start that needs no improving."""
    first_arrival, arrivals = model.arrivals
    parts = (-model.reward[arrivals], model.state_of[arrivals].view(np.int32), first_arrival.view(np.int32))
    cost = csgraph.dijkstra(csr_array(parts, (model.states,) * 2), indices=np.flatnonzero(ends), min_only=True)
    return cost[model.next_state] - model.reward <= cost[model.state_of]


def _profitable_cycle(policies: Policies, allowed: Flags) -> list[int] | None:
    """An agent that may stop anywhere finds one, and without the cost of any route to drown it in rounding.

    A far larger gain nearby could drown it too, so it looks again without the largest.
    """
    model, reward = policies.model, policies.arrays.reward
    allowed = cycles.recurrent(model, allowed)
    while (largest := reward[allowed].max(initial=0)) > 0:
        if cycle := _iterate(policies, np.full(model.states, policies.stop), allowed, 1.0)[1]:
            return cycle
        allowed &= reward < 1e-3 * largest
    return None


def _head_for(policies: Policies, ends: Flags, allowed: Flags, policy: Indices, first: Flags | None = None) -> Flags:
    """Fill in a policy that makes for `ends`, those in `first` if it can. Returns who gets there."""
    model = policies.model
    marked, usable = (ends if first is None else first).copy(), allowed & ~ends[model.state_of]
    if model.branches:  # go by intended outcomes first: a policy that arrives only by slipping takes for ever
        one_each = np.arange(model.moves + 1, dtype=np.uint32)
        first_arrival, arrivals = arrivals_of(one_each, model.next_state[model.intended], model.states)
        straight = policies.arrays._replace(first_arrival=first_arrival, arrivals=arrivals)
        kernel.head_for(straight, policies.scratch(marked, usable), policy)
    kernel.head_for(policies.arrays, policies.scratch(marked, usable), policy)
    if (ends & ~marked).any():
        marked |= ends
        kernel.head_for(policies.arrays, policies.scratch(marked, usable), policy)
    return marked


def _iterate(policies: Policies, policy: Indices, allowed: Flags, gamma: float) -> tuple[Floats, list[int] | None]:
    """Improve a policy until it is the best. One that stops ending has found a profitable cycle."""
    scratch, noise = policies.scratch(allowed=allowed), 1e-10 if policies.model.branches else 1e-13
    values, trial = policies.values(policy[None], gamma)[0], policy.copy()
    while kernel.improve(policies.arrays, scratch, trial, float(gamma), values.copy(), noise):
        improved = policies.values(trial[None], gamma)[0]
        if (endless := np.isneginf(improved)).any():
            return values, _cycle(policies, trial, endless)
        if not (improved > values).any():  # only rounding was left to gain
            break
        values, policy[:] = improved, trial
    return values, None


def _cycle(policies: Policies, policy: Indices, endless: Flags) -> list[int] | None:
    """A loop among the states that the policy never leaves, unless it earns nothing there."""
    model = policies.model
    repeated = cycles.recurrent(model, policies.moves_of(policy) & endless[model.state_of])
    if not (paying := model.state_of[repeated & (model.mean_reward > 0)]).size:
        return None
    walk = policies.walk(policy, int(paying[0]))
    return walk.states[walk.loop_from :]
