"""Transition tables as Gymnasium's toy-text worlds hold them."""

import math
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from qlearning.problems import taxi
from qlearning.problems.mdp import MDP

Outcome = tuple[float, int, float, bool]  # chance, next state, reward, whether the episode ends
CLIFF_SHAPE = (48, 4)


def from_table(table: Mapping[int, Any] | Sequence[Any], starts: Iterable[int], goals: Any = None) -> MDP:
    """`table[state][action]` lists what can happen. Without `goals`, only Gymnasium's own worlds have any."""
    listed = [
        (state, action, int(next_state), chance, reward, bool(done))
        for state in range(len(table))
        for action, outcomes in (table[state].items() if isinstance(table[state], Mapping) else enumerate(table[state]))
        for chance, next_state, reward, done in outcomes
    ]
    arrivals = {(row[2], row[5]) for row in listed if row[3] and (row[2] != row[0] or row[5])}
    starts = [int(start) for start in starts]
    going_on = {state for state, done in arrivals if not done} | set(starts)
    endings = {state for state, done in arrivals if done} - going_on  # their own rows are never used
    rows = [(*row[:5], 0, row[5] and row[2] not in endings) for row in listed if row[0] not in endings]
    shape = (len(table), max((row[1] for row in listed), default=0) + 1)
    is_taxi = shape == (taxi.STATES, len(taxi.ACTIONS)) and {row[2] for row in listed if row[5]} == taxi.DELIVERED
    if goals is None:
        paid = {row[2]: row[4] for row in listed if row[5] and row[3] and row[0] not in endings}
        best_paid = [state for state, reward in paid.items() if reward == max(paid.values())]
        is_lake = shape[1] == 4 and math.isqrt(shape[0]) ** 2 == shape[0] and best_paid == [shape[0] - 1]
        goals = best_paid if is_taxi or is_lake or (shape == CLIFF_SHAPE and list(paid) == [47]) else []
    unlinked = set(range(len(table))) - {row[end] for row in rows for end in (0, 2)}
    return MDP(rows, starts=starts, goals=sorted(goals), unlinked=sorted(unlinked), world="taxi" if is_taxi else None)
