"""Carrying what an agent has learned into a world that has changed."""

from typing import Any, NamedTuple

import numpy as np

from qlearning.learning.agent import Agent
from qlearning.learning.eras import Era
from qlearning.learning.learned_model import remember_all
from qlearning.learning.table import rank_all
from qlearning.problems.model import Counts, offsets


class Identities(NamedTuple):
    """Numbers that stand for the same state, or pair of state and action, in every version of a problem."""

    states: Counts
    actions: Counts


def identities(era: Era) -> Identities:
    model, states = era.model, era.problem.identities()
    columns = np.array([hash(action) for action in era.problem.actions], np.int64)
    return Identities(states, states[model.state_of] * 1_000_003 + columns[model.action])


def carried(old: Agent, known: Identities, era: Era, now: Any) -> tuple[Agent, Identities]:
    """The agent for the next era. It has not been told of the change.

    So states that are gone stay in its table, after the model's own: a planner goes on believing in them until
    it finds out.
    """
    model, present = era.model, identities(era)
    gone = ~np.isin(known.states, present.states)
    their_actions = gone[old.state_of]
    both = Identities(
        np.append(present.states, known.states[gone]), np.append(present.actions, known.actions[their_actions])
    )
    state_now, action_now = map(_positions, known, both, strict=True)
    state_of = np.append(model.state_of, state_now[old.state_of[their_actions]]).astype(np.uint32)
    slots = np.diff(old.model.first_slot)[their_actions] if len(old.model.seen) else np.zeros(0)
    first_slot = offsets(np.append(np.diff(model.first_outcome), slots).astype(np.uint32))
    new = era.agent(now, state_of, offsets(np.bincount(state_of, minlength=len(both.states))), first_slot)

    kept = np.flatnonzero(action_now >= 0)
    tables = [(new.q, old.q), (new.visits, old.visits), (new.samples, old.samples)]
    tables += [(new.model.last_tried, old.model.last_tried)]
    tables += [(new.both_tables[which::2], old.both_tables[which::2]) for which in (0, 1)]
    for target, source in tables:
        if len(source):
            target[action_now[kept]] = source[kept]
    rank_all(new)
    now.known = now.queued = 0
    if len(seen := np.flatnonzero(old.model.times * (action_now[old.model.action] >= 0))):
        actions, next_states = action_now[old.model.action[seen]], state_now[old.model.next_state[seen]]
        remember_all(
            new, actions.astype(np.uint32), old.model.reward[seen], next_states.astype(np.uint32), old.model.times[seen]
        )
    return new, both


def _positions(wanted: Counts, among: Counts) -> Counts:
    """Where each of some numbers is among others, or −1."""
    found = np.full(len(wanted), -1)
    _, places, positions = np.intersect1d(wanted, among, assume_unique=True, return_indices=True)
    found[places] = positions
    return found
