"""An agent in its world, for the compiled loop or for a person to take steps with."""

import copy
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from qlearning.learning import carrying, chance, exploring, loop, scouting
from qlearning.learning.agent import NOTED, NOW, Agent, Log
from qlearning.learning.algorithms import ALGORITHMS
from qlearning.learning.eras import Era
from qlearning.problems.model import Counts, Flags, Floats, Indices, Model

_field: Any = np.void.__getitem__  # ten times as fast as a record's own
_wrapping = np.errstate(over="ignore")  # the random generator wraps around on purpose


class Snapshots(NamedTuple):
    """Copies of a Q-table, a row each, and how much work lay behind them."""

    episodes: Counts
    steps: Counts
    updates: Counts
    q: Floats

    @classmethod
    def of(cls, q: Floats, episodes: int, steps: int, updates: int | None = None) -> Self:
        """Just one."""
        counts = np.array([[episodes], [steps], [steps if updates is None else updates]])
        return cls(counts[0], counts[1], counts[2], np.array([q], float))


class Update(NamedTuple):
    """One change to the table, with the numbers that the rule itself used. None where it has no such number."""

    action: int
    old: float
    alpha: float
    target: float
    new: float
    reward: float | None
    next_value: float | None  # what γ multiplies
    trace: float | None
    table: float | None  # which of double Q's
    next_state: float | None  # of a step that was recalled
    bonus: float | None  # the part of its reward that Dyna-Q+ added


class Learner:
    """Resumable: however a run is cut into calls of `run`, it takes the same steps.

    An action is a move of the model, and rewards are the model's too: a cost is a negative one.
    """

    def __init__(self, eras: Sequence[Era], seed: int | None = None, watched: int | None = None) -> None:
        """`watched` is a move of the last era, whose choices are to be counted."""
        settings, model = eras[0].settings, eras[0].model
        self.eras, self.algorithm, self.loop = eras, ALGORITHMS[settings.algorithm], loop.LOOPS[settings.algorithm]
        self.seed, self._watched = settings.seed if seed is None else seed, watched
        self.changes: list[int] = []  # the episodes after which the world changed
        self._identities: carrying.Identities | None = None
        self._episodes = _episode_log(0, False)
        now = np.zeros(1, (np.record, NOW))[0]
        now["epsilon"], now["temperature"] = settings.epsilon, settings.temperature or 0
        now["random"] = now["first_luck"] = self.seed * 0xD1342543DE82EF95 % 2**64  # far apart in the generator's cycle
        self._enter(eras[0].agent(now, model.state_of, model.first_move, model.first_outcome))

    def _enter(self, agent: Agent) -> None:
        self.agent, self.now, self.world = agent, agent.now, self.era.world
        self.plan = self.era.plan(self._watched_now())
        self.now["alpha"], self.now["planning_steps"] = self.plan.alpha, self.plan.planning_steps
        if self.plan.scouting:
            for name in ("to_scout", "sweeps", "order", "met", "first_round", "this_round", "turns_end"):
                self.now[name] = 0
            self.now["position"], self.now["rounds_end"] = -1, 1
            for start in self.world.starts:
                scouting.meet(agent, start)

    def _watched_now(self) -> int:
        if self._watched is None or self.era is self.eras[-1]:
            return int(self.agent.stop) if self._watched is None else self._watched
        same = carrying.identities(self.era).actions == carrying.identities(self.eras[-1]).actions[self._watched]
        return int(same.argmax() if same.any() else self.agent.stop)

    @property
    def era(self) -> Era:
        return self.eras[len(self.changes)]

    @property
    def model(self) -> Model:
        return self.era.model

    @property
    def q(self) -> Floats:
        return self.agent.q[: self.model.moves]

    @property
    def visits(self) -> Counts:
        return self.agent.visits[: self.model.moves]

    @property
    def episodes(self) -> int:
        return int(_field(self.now, "episodes"))

    @property
    def steps(self) -> int:
        return int(_field(self.now, "steps"))

    @property
    def updates(self) -> int:
        return self.steps + int(_field(self.now, "planned"))

    @property
    def returns(self) -> Floats:
        return self._episodes[0][: self.episodes]

    @property
    def lengths(self) -> Indices:
        return self._episodes[1][: self.episodes]

    @property
    def successes(self) -> Flags:
        """Whether each episode came to a goal."""
        return self._episodes[2][: self.episodes]

    @property
    def choices(self) -> Counts:
        """For each episode: how often the watched move was made, and how often its state was acted in."""
        return self._episodes[3][: self.episodes]

    @property
    def unfinished_return(self) -> float:
        """What the episode that is under way has earned so far."""
        return float(self.now["earned"]) if self.now["steps_left"] and not self.now["scouting"] else 0.0

    def snapshot(self) -> Snapshots:
        """The table as it is now, even in mid-episode."""
        return Snapshots.of(self.q, self.episodes, self.steps, self.updates)

    def copy(self) -> Learner:
        """One that goes on from this moment by itself."""
        twin = copy.copy(self)
        fixed = {
            id(array): array for array in (self.agent.first_action, self.agent.state_of, self.agent.model.first_slot)
        }
        now = np.array([self.now], (np.record, NOW))[0]
        twin.agent, twin.now = copy.deepcopy(self.agent, fixed | {id(self.now): now}), now
        twin.changes, twin._episodes = list(self.changes), [array[: self.episodes].copy() for array in self._episodes]
        return twin

    # Running by itself

    @property
    def era_is_over(self) -> bool:
        if self.era is self.eras[-1]:
            return False
        between_episodes = not self.now["steps_left"] and self.now["to_scout"] == self.plan.scouting
        lasted = self.steps >= self.era.until and (between_episodes or not self.steps)
        return bool(lasted or not len(self.world.starts))

    def change_world(self) -> None:
        known = self._identities or carrying.identities(self.era)
        self.changes.append(self.episodes)
        agent, self._identities = carrying.carried(self.agent, known, self.era, self.now)
        self._enter(agent)

    def run(self, due: Counts, last_step: int) -> Snapshots:
        """Learn until the last of the `due` episodes, step `last_step` or the era's end, copying Q after each."""
        while self.era_is_over:
            self.change_world()
        log = self._log(due)
        if len(self.world.starts):
            run = _wrapping(self.loop.run.function) if len(self.agent.notes) else self.loop.run
            run(self.world, self.agent, self.plan, log, last_step, self.era.until)
        taken = self.now["snapshots"]
        return Snapshots(due[:taken], log.steps_then[:taken], log.updates_then[:taken], log.snapshots[:taken])

    def _log(self, due: Counts) -> Log:
        if due[-1] > len(self._episodes[0]):
            roomier = _episode_log(max(int(due[-1]), 2 * len(self._episodes[0])), self._watched is not None)
            for new, old in zip(roomier, self._episodes, strict=True):
                new[: min(self.episodes, len(old))] = old[: self.episodes]
            self._episodes = roomier
        self.now["snapshots"] = 0
        returns, lengths, successes, choices = self._episodes
        steps, updates = np.zeros((2, len(due)), np.int64)
        return Log(returns, lengths, successes, choices, due, np.empty((len(due), self.model.moves)), steps, updates)

    # One transition at a time, through the functions that the compiled loop inlines

    @_wrapping
    def act(self, state: int) -> int:
        """The action that the agent would take, or `agent.stop` where the episode is over."""
        return int(exploring.choose(self.agent, state))

    @_wrapping
    def step(self, action: int) -> tuple[float, int]:
        """The reward and the next state that the world gives."""
        outcome, reward = chance.step(self.world, self.agent, action)
        return float(reward), int(self.world.next_state[outcome])

    @_wrapping
    def update(self, state: int, action: int, reward: float, next_state: int, next_action: int | None = None) -> None:
        """Learn from one transition. A learner that `chooses_first` needs its next action, unless that was the end."""
        now = self.now
        if not now.steps_left:
            loop.begin_episode(self.agent, self.plan)
            now.steps_left = self.plan.max_steps
        self.agent.visits[action] += 1
        following = self.agent.stop if next_action is None else next_action
        self.loop.rule(self.agent, state, action, reward - self.plan.step_charge, next_state, following)
        now.steps, now.length, now.earned = now.steps + 1, now.length + 1, now.earned + reward
        now.arrived |= self.model.goal[next_state]

    def end_episode(self, state: int, next_action: int | None = None) -> Snapshots:
        """At an ending, or to cut it off. An episode has to end by `max_steps`."""
        self.loop.at_end(self.agent, state, self.agent.stop if next_action is None else next_action)
        self.now.steps_left = 0
        loop.close_episode(self.agent, self.plan, self._log(np.array([self.episodes + 2])))
        return self.snapshot()

    @contextmanager
    def recording(self, most: int = 200) -> Iterator[list[Update]]:
        """On leaving, the list holds the first updates that were made meanwhile, in order.

        Until then the loop runs as plain Python, which gives the same bits.
        """
        while self.era_is_over:
            self.change_world()
        quiet, updates, self.now.noted = self.agent, list[Update](), 0
        self.agent = quiet._replace(notes=np.full((most, len(NOTED)), np.nan))
        try:
            yield updates
        finally:
            rows = self.agent.notes[: self.now.noted]
            updates += [Update(int(row[0]), *row[1:]) for row in np.where(np.isnan(rows), None, rows).tolist()]  # type: ignore[call-overload]
            self.agent = self.agent._replace(notes=quiet.notes)


def _episode_log(room: int, watching: bool) -> list[NDArray[Any]]:
    """Returns, lengths, successes and choices. The memory is free until it is written."""
    return [np.empty(room), np.empty(room, np.uint32), np.empty(room, bool), np.empty((room * watching, 2), np.int64)]
