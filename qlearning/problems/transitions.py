"""A problem given as a full table of transitions, the way Gymnasium's toy-text worlds hold theirs."""

from collections.abc import Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Literal, Self

import numpy as np
from pydantic import model_validator

from qlearning.problems.errors import InputError
from qlearning.problems.model import Floats, Model
from qlearning.problems.problem import Problem

if TYPE_CHECKING:
    import pandas as pd

Outcome = tuple[float, int, float, bool]  # chance, next state, reward, whether the episode ends


class TransitionTable(Problem):
    """`outcomes[state][action]` lists what can happen. The best-paid endings count as the goals."""

    kind: Literal["transitions"] = "transitions"
    numbers: Literal["reward"] = "reward"
    outcomes: tuple[tuple[tuple[Outcome, ...], ...], ...]
    starts: tuple[int, ...]

    @model_validator(mode="after")
    def _is_complete(self) -> Self:
        states = range(len(self.outcomes))
        if not self.starts or any(start not in states for start in self.starts):
            raise InputError(f"The start should be a state from 0 to {len(states) - 1}.")
        for state, actions in enumerate(self.outcomes):
            for action, outcomes in enumerate(actions):
                if abs(sum(o[0] for o in outcomes) - 1) > 1e-6 or any(o[0] < 0 for o in outcomes):
                    raise InputError(f"The chances of state {state}, action {action} do not add up to 1.")
                if any(o[1] not in states for o in outcomes):
                    raise InputError(f"State {state}, action {action} leads to a state that is not there.")
        return self

    def __repr__(self) -> str:
        return f"<TransitionTable of {len(self.outcomes):,} states>"

    __str__ = __repr__

    @cached_property
    def actions(self) -> Sequence[str]:
        return [str(action) for action in range(max(map(len, self.outcomes)))]

    def name(self, state: int) -> int:
        return int(self.model.place[state])

    def table(self, per_move: Floats) -> "pd.DataFrame":
        rows = super().table(per_move)
        return rows[~rows.index.duplicated()]  # without the copies that _build adds

    def _build(self) -> Model:
        arrivals = [
            (outcome[1], outcome[2], outcome[3])
            for state, actions in enumerate(self.outcomes)
            for outcomes in actions
            for outcome in outcomes
            if outcome[0] and (outcome[1] != state or outcome[3])
        ]
        endings = {state for state, _, ends in arrivals if ends}
        # A state that is entered both with and without ending gets a terminal copy for the former.
        passed = {state for state, _, ends in arrivals if not ends} | set(self.starts)
        place = [*range(len(self.outcomes)), *sorted(endings & passed)]
        end_state = {number: state for state, number in enumerate(place)}
        moves = [
            (state, action, sorted((o for o in outcomes if o[0]), key=lambda o: -o[0]))
            for state, actions in enumerate(self.outcomes)
            if state not in endings - passed
            for action, outcomes in enumerate(actions)
        ]
        width = max((len(outcomes) for *_, outcomes in moves), default=1)
        padded = [[*found, *[(0.0, *found[0][1:])] * (width - len(found))] for *_, found in moves]
        chance, number, reward, ends = np.array(padded, float).reshape(-1, width, 4).transpose(2, 0, 1)
        ending = np.array([end_state[state] for state in range(len(self.outcomes))])
        next_state = np.where(ends, ending[number.astype(int)], number).astype(np.uint32, order="C")
        goal = np.zeros(len(place), bool)
        goal[next_state[(ends > 0) & (reward == reward[ends > 0].max(initial=-np.inf))]] = True
        return Model(
            place=np.array(place, np.uint32),
            goal=goal,
            starts=np.array(self.starts, np.uint32),
            state_of=np.array([move[0] for move in moves], np.uint32),
            action=np.array([move[1] for move in moves], np.uint32),
            next_state=next_state,
            reward=np.ascontiguousarray(reward),
            chance=np.ascontiguousarray(chance),
            costs=False,
        )
