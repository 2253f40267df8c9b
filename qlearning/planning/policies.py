"""Reading policies from Q-tables, and working out exactly their values and where they lead."""

import copy
from typing import Any, NamedTuple

import numpy as np
from scipy.sparse import csgraph, csr_array, eye_array, linalg

from qlearning.planning import kernel
from qlearning.problems.model import Flags, Floats, Indices, Model

BANDED_WORK = 20_000_000  # multiplications; past this, a sparse solve is quicker
NOTHING = np.zeros(0)


class Greedy(NamedTuple):
    """A row for each Q-table that was read."""

    policies: Indices
    tops: Floats
    errors: Floats


class Route(NamedTuple):
    states: list[int]
    reaches_goal: bool
    loop_from: int | None = None  # the position that the last state returns to


class Fate(NamedTuple):
    """The exact chances of how an episode goes."""

    goal: float  # that it comes to one
    other_ending: float
    endless: float


class Policies:
    """A policy holds each state's move, or `stop` where it has none. Safe to share between threads."""

    def __init__(self, model: Model) -> None:
        self.model, self.stop = model, np.uint32(model.moves)
        self.arrays = kernel.Arrays(
            stop=self.stop,
            first_move=model.first_move,
            state_of=model.state_of,
            branches=model.branches,
            first_outcome=model.first_outcome,
            next_state=model.next_state,
            chance=model.chance if model.branches else NOTHING,
            reward=np.ascontiguousarray(model.mean_reward),
            first_arrival=model.arrivals[0],
            arrivals=model.arrivals[1],
            goal=model.goal,
            starts=model.starts,
            may_rest=not model.seeks_route,
            untangles=True,
        )
        self._band_shape = (0, 0)
        if model.branches:
            jumps = model.next_state.astype(np.int64) - model.per_outcome(model.state_of)
            reach = int(np.abs(jumps[~model.terminal[model.next_state]]).max(initial=0))
            if model.states * reach**2 <= BANDED_WORK:
                self._band_shape = (model.states, 2 * reach + 1)

    def but(self, **arrays: Any) -> Policies:
        changed = copy.copy(self)
        changed.arrays = self.arrays._replace(**arrays)
        return changed

    def paying(self, reward: Floats) -> Policies:
        """With another mean reward for each move."""
        return self.but(reward=reward)

    def scratch(self, marked: Flags | None = None, allowed: Flags | None = None) -> kernel.Scratch:
        return kernel.Scratch(
            queue=np.empty(self.model.states + 1, np.uint32),
            marked=np.empty(self.model.states, bool) if marked is None else marked,
            allowed=np.empty(self.model.moves, bool) if allowed is None else allowed,
            band=np.empty(self._band_shape),
        )

    def read(self, tables: Floats, gamma: float, exact: Floats = NOTHING, reach: int = kernel.ROUTE) -> Greedy:
        shape = (len(tables), self.model.states)
        found = Greedy(np.empty(shape, np.uint32), np.empty(shape), np.empty(len(tables)))
        kernel.read(self.arrays, self.scratch(), tables, float(gamma), reach, exact, *found)
        return found

    def greedy(self, q: Floats, gamma: float) -> Indices:
        return self.read(np.array([q]), gamma, reach=kernel.UNTANGLED).policies[0]

    def values(self, policies: Indices, gamma: float, origins: Indices | None = None) -> Floats:
        """Each state's exact worth under each policy; −∞ where it has none because it never ends."""
        values = np.empty(policies.shape)
        origins = np.arange(self.model.states, dtype=np.uint32) if origins is None else origins
        kernel.evaluate(self.arrays, self.scratch(), policies, float(gamma), origins, values)
        if self.model.branches and not self._band_shape[0]:
            for policy, row in zip(policies, values, strict=True):
                self._solve_sparse(policy, gamma, row)
        return values

    def worth(self, policies: Indices, gamma: float) -> Floats:
        """Each policy's exact worth from the start."""
        from_starts = self.values(policies, gamma, self.model.starts)[:, self.model.starts]
        return from_starts[:, 0] if len(self.model.starts) == 1 else from_starts.mean(axis=1)

    def arrival(self, policies: Indices, gamma: float = 1.0, targets: Flags | None = None) -> Floats:
        """Each policy's chance of coming to a goal, or to other targets, less γ for each step before the last."""
        model = self.model
        targets = model.goal if targets is None else targets
        counting = self.but(reward=model.expectation(targets[model.next_state]), may_rest=True)
        if not model.terminal[targets].all():
            policies = np.where(targets, self.stop, policies)
        chances = counting.values(policies, gamma, model.starts)[:, model.starts] + targets[model.starts]
        return np.clip(chances.mean(axis=1), 0, 1)

    def fate(self, policy: Indices) -> Fate:
        """Chances within rounding of 1 are 1."""
        model = self.model
        goal, over = (
            float(self.arrival(policy[None], 1.0, targets)[0]) if targets.any() else 0.0
            for targets in (model.goal, model.goal | model.terminal)
        )
        goal, over = (1.0 if chance > 1 - 1e-9 else chance for chance in (goal, over))
        return Fate(goal, over - goal if over - goal > 1e-9 * over else 0.0, 1 - over)

    def moves_of(self, policy: Indices) -> Flags:
        chosen = np.zeros(self.model.moves + 1, bool)
        chosen[policy] = True
        return chosen[:-1]

    def leading_to(self, targets: Flags, policy: Indices) -> Flags:
        """The states from which the policy may come to one of the targets."""
        marked = targets.copy()
        kernel.head_for(self.arrays, self.scratch(marked, self.moves_of(policy)), policy.copy())
        return marked

    def ties(self, q: Floats, tops: Floats, noise: float) -> Flags:
        """The moves that are as good as their state's best, to within a share of the sums' terms."""
        top = tops[self.model.state_of]
        size = np.abs(np.nan_to_num(top, neginf=0)) + np.abs(self.model.mean_reward)
        return np.isfinite(top) & (q >= top - noise * size)

    def _chances(self, policy: Indices, states: Indices) -> csr_array:
        """Where the policy takes each of some states."""
        model = self.model
        kept = model.per_outcome(self.moves_of(policy[states]))
        ends = (model.per_outcome(model.state_of)[kept].view(np.int32), model.next_state[kept].view(np.int32))
        return csr_array((model.chance[kept], ends), (model.states,) * 2)

    @property
    def _is_tangled(self) -> bool:
        """Whether everything is a few steps from everything. Then elimination fills in, and iteration is quick."""
        model = self.model
        return int(np.bincount(model.hops[model.reachable].astype(np.intp)).max()) ** 2 > 30 * model.states

    def _solve_sparse(self, policy: Indices, gamma: float, values: Floats) -> None:
        unknown = np.flatnonzero(np.isnan(values)).astype(np.uint32)
        system = eye_array(self.model.states) - gamma * self._chances(policy, unknown)
        rewards = np.zeros(self.model.states)
        rewards[unknown] = self.arrays.reward[policy[unknown]]
        if self._is_tangled:
            solved = linalg.bicgstab(system, rewards, rtol=1e-14, maxiter=2000)[0]
            if np.abs(system @ solved - rewards).max() <= 1e-12 * np.abs(rewards).max():
                values[unknown] = solved[unknown]
                return
        # Pivoting on the diagonal keeps even a value of 1e-100 accurate. Narrow panels suit so sparse a system.
        factors = linalg.splu(
            system.tocsc(), "MMD_AT_PLUS_A", 0, relax=2, panel_size=2, options={"SymmetricMode": True}
        )
        values[unknown] = factors.solve(rewards)[unknown]

    def walk(self, policy: Indices, start: int | None = None) -> Route:
        """Where the intended moves lead, until they end or repeat."""
        model, state = self.model, self.model.start if start is None else start
        moves, following = policy.data, self.arrays.next_state.data
        stop, first_outcome = model.moves, model.first_outcome.data
        seen: dict[int, int] = {}
        while state not in seen:
            seen[state] = len(seen)
            if moves[state] == stop:
                return Route(list(seen), bool(model.goal[list(seen)].any()))
            state = following[first_outcome[moves[state]]]
        return Route(list(seen), bool(model.goal[list(seen)].any()), seen[state])

    def route(self, policy: Indices) -> Route:
        """The intended route. If that misses a goal which the policy mostly gets to, the likeliest way there."""
        model, intended = self.model, self.walk(policy)
        if intended.reaches_goal or not (model.branches and model.goal.any()) or self.arrival(policy[None])[0] < 0.5:
            return intended
        surprise = self._chances(policy, np.flatnonzero(policy != self.stop).astype(np.uint32))
        surprise.data = 1e-6 - np.log(np.minimum(surprise.data, 1))
        distance, before = csgraph.dijkstra(surprise, indices=model.start, return_predecessors=True)
        distance[~model.goal] = np.inf
        states = [int(distance.argmin())]
        if np.isinf(distance[states[0]]):
            return intended
        while states[-1] != model.start:
            states.append(int(before[states[-1]]))
        return Route(states[::-1], True)
