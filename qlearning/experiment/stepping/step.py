"""One step, with all that the learner had before it."""

from dataclasses import dataclass, field
from typing import Literal, NamedTuple

import numpy as np

from qlearning.learning import exploring
from qlearning.learning.agent import Agent
from qlearning.learning.algorithms import ALGORITHMS, Algorithm
from qlearning.learning.eras import Era
from qlearning.learning.learner import Learner, Update
from qlearning.problems import Problem
from qlearning.problems.model import Floats, Indices

Manner = Literal["scouted", "explored", "exploited", "given", "driven"]


class Taken(NamedTuple):
    """A transition, and how it came about."""

    move: int
    reward: float
    next_state: int
    manner: Manner
    within: int  # counted from 1 in its episode, and 0 for a scout's
    last: bool  # of its episode, or of a scout's trip
    next_move: int | None = None  # if it was chosen before the update
    guessed: bool = False  # whether the learner had to choose that itself, after a step that it was given
    chance: float | None = None  # of this next state, where the world's chances are known


class Outcome(NamedTuple):
    """As a planner remembers it."""

    share: float
    reward: float
    next_state: int


@dataclass(eq=False)
class Step:
    """Step 0 takes nothing, and shows the table as it begins.

    Tables may go on past the model's moves, with those of states that an earlier world had.
    """

    number: int  # over the whole run
    episode: int  # the one that it is part of, or scouts ahead of
    era: Era
    state_of: Indices
    first_move: Indices
    before: Floats  # a row for each of the learner's tables
    recent: tuple[Indices, Floats]  # the moves and rewards that were still waiting to be learned from
    taken: Taken | None = None
    scouted: int = 0  # how many steps the scouts have taken since the last episode
    new_world: bool = False  # whether the world changed just before it
    updates: list[Update] = field(default_factory=list)
    unlisted: int = 0  # how many more updates it made
    after: Floats = field(default_factory=lambda: np.zeros(0))  # the table that the agent acts by
    chances: list[float] = field(default_factory=list)  # with which it would choose each move of the next state
    remembered: dict[int, list[Outcome]] = field(default_factory=dict)  # for each move that was updated

    @classmethod
    def facing(cls, learner: Learner) -> Step:
        """The learner as it is now."""
        agent, waiting = learner.agent, int(learner.now["recent"])
        tables = agent.both_tables.reshape(-1, 2).T if learner.algorithm.two_tables else agent.q[None]
        recent = agent.recent.actions[:waiting].copy(), agent.recent.rewards[:waiting].copy()
        layout = agent.state_of, agent.first_action
        step = cls(learner.steps, learner.episodes + 1, learner.era, *layout, tables[:, :-1].copy(), recent)
        step.after = learner.q.copy()
        return step

    @property
    def problem(self) -> Problem:
        return self.era.problem

    @property
    def algorithm(self) -> Algorithm:
        return ALGORITHMS[self.era.settings.algorithm]

    @property
    def gamma(self) -> float:
        settings = self.era.settings
        return settings.gamma if settings.learning_gamma is None else settings.learning_gamma

    def moves(self, state: int) -> range:
        return range(*self.first_move[state : state + 2].tolist())

    def tables_before(self, index: int) -> Floats:
        """As one of its updates found them. Along a trace or after an episode, they all happen at once."""
        tables = self.before.copy()
        for update in () if self.algorithm.traces or self.algorithm.whole_episodes else self.updates[:index]:
            tables[int(update.table or 0), update.action] = update.new
        return tables

    def state_name(self, state: int) -> str:
        problem = self.problem
        return str(problem.name(state)) if state < problem.model.states else f"a {problem.noun} that is gone"

    def move_name(self, move: int) -> str:
        if move < self.problem.model.moves:
            return self.problem.move_name(move)
        return f"move {move - int(self.first_move[self.state_of[move]]) + 1}"

    def entry(self, move: int, table: float | None = None) -> str:
        """Q(C, F), or Q₂((0, 1), down)."""
        return f"{table_name(table)}({self.state_name(int(self.state_of[move]))}, {self.move_name(move)})"


def table_name(table: float | None) -> str:
    return "Q" if table is None else f"Q{'₁₂'[int(table)]}"


def chances_in(agent: Agent, state: int, row: Floats, epsilon: float, temperature: float) -> list[float]:
    """The policy π for a row of the table."""
    if not len(row):
        return []
    if agent.exploration == exploring.SOFTMAX:
        with np.errstate(over="ignore"):
            weights = np.exp((row - row.max()) / max(temperature, 1e-300))
        return (weights / weights.sum()).tolist()
    best, explored = row == row.max(), np.full(len(row), 1 / len(row))
    if agent.exploration == exploring.LEAST_TRIED:
        explored = np.arange(len(row)) == int(exploring.least_tried(agent, state)) - int(agent.first_action[state])
    return ((1 - epsilon) * best / best.sum() + epsilon * explored).tolist()


def outcomes_of(agent: Agent, move: int) -> list[Outcome]:
    model = agent.model
    slots = (slot for slot in range(*model.first_slot[move : move + 2]) if model.times[slot])
    return [
        Outcome(float(model.times[slot] / model.seen[move]), float(model.reward[slot]), int(model.next_state[slot]))
        for slot in slots
    ]
