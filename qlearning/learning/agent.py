"""What the compiled code works on: the agent, its world, and the plan and log of a run.

Actions are numbered through the whole table, state by state, so `agent.q[action]` is the book's Q(s, a).
"""

from typing import Any, NamedTuple

import numpy as np

from qlearning.compiling import interpreted_only
from qlearning.problems.model import Counts, Flags, Floats, Indices


class World(NamedTuple):
    """What steps are sampled from. No rule is given it."""

    branches: bool  # whether any action has several outcomes; if none has, an action is its own outcome
    three_each: bool  # outcomes to an action, as in a slippery maze
    first_outcome: Indices
    next_state: Indices  # per outcome
    reward: Floats
    reward_sd: Floats  # empty without noise
    threshold: Floats  # cumulative chances
    goal: Flags
    starts: Indices
    anywhere: Indices  # for random starts: a state for each action of every state that can be reached


class Recent(NamedTuple):
    """The latest steps, for the learners that look back. Empty for the others, like the model."""

    actions: Indices
    rewards: Floats
    trace: Floats  # per action: its eligibility, or for Monte Carlo 1 + the step of its first visit


class LearnedModel(NamedTuple):
    """Each outcome that an action was seen to have, in a slot of its own."""

    branches: bool
    noisy: bool  # whether a slot holds a mean reward, where otherwise each reward is another outcome
    first_slot: Indices  # per action
    seen: Counts  # per action: the sum of its slots' times
    last_tried: Counts  # per action
    action: Indices  # per slot
    times: Counts
    next_state: Indices
    reward: Floats
    known_states: Indices  # those acted in
    known_actions: Indices  # those tried, packed at the front of each state's range
    known_count: Indices  # how many, per state
    last_arrival: Indices  # per state: 1 + a slot that leads to it
    earlier_arrival: Indices  # per slot: 1 + another that leads to the same state


class Queue(NamedTuple):
    """A binary heap of actions, counted from 1."""

    actions: Indices
    priority: Floats
    place: Indices  # per action, and 0 when it is not waiting


class Agent(NamedTuple):
    q: Floats  # per action, and a last 0 for `stop`
    both_tables: Floats  # double Q's, interleaved; `q` is their mean
    visits: Counts
    samples: Counts  # what α falls with: `visits` itself, but for Monte Carlo only first visits
    stop: Any  # the action that is chosen where the episode is over
    first_action: Indices
    state_of: Indices
    top: Floats  # per state: the greatest Q, kept up to date by `set_q`
    top_action: Indices
    ties: Indices  # per state: how many actions have the greatest Q; among four or fewer, 2 stands for several
    alpha_decay: float
    gamma: float
    trace_decay: float
    n: int
    kappa: float
    exploration: int
    now: Any  # a NOW record
    recent: Recent
    model: LearnedModel
    queue: Queue
    met: Indices  # the states that scouts have met, in the order in which they first did
    is_met: Flags
    ranked: Indices  # the same states, by their values
    notes: Floats  # a row of NOTED for each update, while a step is being shown


class Plan(NamedTuple):
    max_steps: int
    random_starts: bool
    step_charge: float
    cooling: float  # what an episode multiplies ε and the temperature by
    epsilon_floor: float
    planning_steps: int
    scouting: int
    scouts_planning_steps: int
    orders: Counts  # of the sweeps after the first, in turn
    alpha: float
    decay_rounds: float  # α is half after this many of the scouts' rounds
    rollout: int  # the most steps that a Monte Carlo scout takes before it starts afresh
    watched: int  # an action whose choices are counted, or `stop`


class Log(NamedTuple):
    returns: Floats  # per episode
    lengths: Indices
    successes: Flags
    choices: Counts  # per episode: how often the watched action was taken, and its state acted in
    due: Counts  # the episodes after which Q is copied, ascending
    snapshots: Floats
    steps_then: Counts
    updates_then: Counts


# Everything that changes besides the tables, so that a run can pause after any step.
NOW = np.dtype(
    [
        (name, np.int64)
        for name in (
            *("episodes", "steps", "planned", "snapshots", "noted", "clock"),
            *("steps_left", "length", "arrived", "next_action", "exploring", "choices", "chances"),
            *("outcome", "explored"),  # of the latest step
            *("scouting", "to_scout", "sweeps", "order", "met", "position", "state"),
            *("first_round", "this_round", "rounds_end", "turn", "turns_end"),
            *("recent", "planning_steps", "known", "queued"),
        )
    ]
    + [(name, np.float64) for name in ("alpha", "epsilon", "temperature", "earned", "reward", "luck", "noise")]
    + [("random", np.uint64), ("first_luck", np.uint64)]
)
NOTED = ("action", "old", "alpha", "target", "new", "reward", "next_value", "trace", "table", "next_state", "bonus")
REWARD, NEXT_VALUE, TRACE, TABLE, NEXT_STATE, BONUS = map(NOTED.index, NOTED[5:])


@interpreted_only
def note(agent: Agent, column: int, number: float) -> None:
    """Keep one of the numbers of the update that is being made, if anyone is looking."""
    if agent.now.noted < len(agent.notes):
        agent.notes[agent.now.noted, column] = number


@interpreted_only
def note_update(agent: Agent, action: int, old: float, alpha: float, target: float, new: float) -> None:
    if agent.now.noted < len(agent.notes):
        agent.notes[agent.now.noted, :REWARD] = action, old, alpha, target, new
        agent.now.noted += 1
