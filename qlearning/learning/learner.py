"""A learner's tables and its place in a run, for the compiled loop to work on."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from qlearning.learning import kernel
from qlearning.learning.automatic import Resolved
from qlearning.learning.settings import ALGORITHMS, EXPLORATIONS
from qlearning.problems.model import Floats, Indices, Model


class Snapshots(NamedTuple):
    """Copies of the Q-table, a row each, and how much work lay behind them."""

    episodes: NDArray[np.int64]
    steps: NDArray[np.int64]
    updates: NDArray[np.int64]
    q: Floats


def world_of(model: Model) -> kernel.World:
    threshold, counts = np.zeros(len(model.chance) * model.branches), np.diff(model.first_outcome)
    for count in np.unique(counts) if model.branches else ():
        outcomes = model.intended[counts == count, None] + np.arange(count)
        sums = np.cumsum(model.chance[outcomes], axis=1)
        threshold[outcomes] = sums / sums[:, -1:]
    return kernel.World(
        branches=model.branches,
        first_outcome=model.first_outcome,
        next_state=model.next_state,
        reward=model.reward,
        threshold=threshold,
        goal=model.goal,
        starts=model.starts[~model.terminal[model.starts]],
        anywhere=np.flatnonzero(model.reachable[model.state_of]).astype(np.uint32),
    )


class Bookmark(NamedTuple):
    """All that a learner needs to go on from one moment again."""

    episodes: int
    steps: int
    arrays: list[NDArray[Any]]


class Learner:
    """Resumable: however a run is cut into calls of `run`, it takes the same steps."""

    def __init__(self, model: Model, settings: Resolved, world: kernel.World | None = None) -> None:
        self.world = world or world_of(model)
        learner = ALGORITHMS[settings.algorithm]
        self.loop = kernel.LOOPS[settings.algorithm]
        self._now = np.zeros(1, (np.record, kernel.NOW))
        self.now = self._now[0]
        self.now.epsilon = settings.temperature if settings.exploration == "softmax" else settings.epsilon
        self.now.random = settings.seed * 0xD1342543DE82EF95 % 2**64  # far apart in the generator's cycle
        self.plan = kernel.Plan(
            max_steps=settings.max_steps,
            scouting=settings.scouting,
            # On a large map long legs stay in the cache. A planner only has to see each move, so it hops.
            leg=16 if learner.plans else min(max(32, 4 * model.depth), 4096),
            random_starts=settings.random_starts,
            on_policy=learner.on_policy,
            whole_episodes=learner.whole_episodes,
            cooling=0.5 ** (1 / settings.epsilon_decay) if settings.epsilon_decay else 1.0,
        )
        initial = 0.0 - settings.initial_q if model.costs else float(settings.initial_q)
        q = np.full(model.moves + 1, initial)
        q[-1] = 0
        first, visits = model.first_move[:-1], np.zeros(model.moves, np.int64)
        self.agent = kernel.Agent(
            q=q,
            visits=visits,
            samples=visits.copy() if learner.whole_episodes else visits,
            stop=np.uint32(model.moves),
            first_move=model.first_move,
            state_of=model.state_of,
            top=np.where(model.terminal, 0.0, initial),
            top_move=np.where(model.terminal, np.uint32(model.moves), first),
            ties=model.first_move[1:] - first,
            turn=first.copy(),
            alpha=float(settings.alpha),
            alpha_decay=float(settings.alpha_decay),
            gamma=float(settings.gamma),
            trace_decay=float(settings.trace_decay),
            planning_steps=settings.planning_steps,
            exploration=EXPLORATIONS.index(settings.exploration),
            now=self.now,
            memory=_memory(model, settings, q),
            diary=np.zeros((0, 5)),
        )
        self.q = q[:-1]
        self._returns: Floats = np.zeros(0)
        self._lengths: Indices = np.zeros(0, np.uint32)

    @property
    def episodes(self) -> int:
        return int(self.now["episodes"])

    @property
    def steps(self) -> int:
        return int(self.now["steps"])

    @property
    def updates(self) -> int:
        return self.steps + int(self.now["planned"])

    @property
    def returns(self) -> Floats:
        return self._returns[: self.episodes]

    @property
    def lengths(self) -> Indices:
        return self._lengths[: self.episodes]

    def run(self, due: NDArray[np.int64], last_step: int) -> Snapshots:
        """Learn until the last of the `due` episodes or step `last_step`, copying Q after each of them."""
        if due[-1] > len(self._returns):
            room, returns, lengths = max(int(due[-1]), 2 * len(self._returns)), self.returns, self.lengths
            self._returns, self._lengths = np.empty(room), np.empty(room, np.uint32)  # free until written
            self._returns[: len(returns)], self._lengths[: len(lengths)] = returns, lengths
        steps, updates = np.zeros((2, len(due)), np.int64)
        log = kernel.Log(self._returns, self._lengths, due, np.empty((len(due), len(self.q))), steps, updates)
        self.now["snapshots"] = 0
        self.loop(self.world, self.agent, self.plan, log, last_step)
        taken = self.now["snapshots"]
        return Snapshots(due[:taken], steps[:taken], updates[:taken], log.snapshots[:taken])

    def snapshot(self) -> Snapshots:
        """The table as it is now, even in mid-episode."""
        counts = np.array([[self.episodes], [self.steps], [self.updates]])
        return Snapshots(counts[0], counts[1], counts[2], self.q[None].copy())

    def bookmark(self) -> Bookmark:
        return Bookmark(self.episodes, self.steps, [array.copy() for array in self._changing()])

    def return_to(self, bookmark: Bookmark) -> None:
        for array, saved in zip(self._changing(), bookmark.arrays, strict=True):
            array[:] = saved

    def _changing(self) -> list[NDArray[Any]]:
        agent = self.agent
        arrays = [part for part in (self._now, *agent, *agent.memory) if isinstance(part, np.ndarray)]
        return [array for array in arrays if array is not agent.first_move and array is not agent.state_of]


def _memory(model: Model, settings: Resolved, q: Floats) -> kernel.Memory:
    learner, width = (
        ALGORITHMS[settings.algorithm],
        int(np.diff(model.first_outcome).max(initial=1)) if ALGORITHMS[settings.algorithm].plans else 1,
    )
    notes = settings.max_steps * learner.whole_episodes
    states, moves = model.states * learner.plans, model.moves * learner.plans

    def indices(count: int) -> Indices:
        return np.zeros(count, np.uint32)

    return kernel.Memory(
        halves=np.repeat(q, 2 if settings.algorithm == "double-q" else 0),
        trace=np.zeros(model.moves * (learner.traces or learner.whole_episodes)),
        recent=indices(notes + model.moves * learner.traces),
        rewards=np.zeros(notes),
        slots=width,
        seen_count=np.zeros(moves * width, np.int64),
        seen_state=indices(moves * width),
        seen_reward=np.zeros(moves * width),
        known_states=indices(states),
        known_moves=indices(moves),
        known_count=indices(states),
        last_arrival=indices(states),
        earlier_arrival=indices(moves * width),
        queue=indices(moves + 2),
        priority=np.zeros(moves + 2),
        queue_place=indices(moves),
    )
