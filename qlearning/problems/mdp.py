"""Any Markov decision process, as a table with a row for each outcome."""

import math
from collections.abc import Iterable, Sequence
from functools import cached_property
from itertools import chain, islice
from numbers import Integral
from operator import length_hint
from typing import Any, ClassVar, Literal, NamedTuple, Self

import numpy as np
from pydantic import Field, SkipValidation, model_validator

from qlearning.problems import limits, taxi, words
from qlearning.problems.errors import InputError, quoted
from qlearning.problems.model import Flags, Floats, Indices, Model, offsets
from qlearning.problems.problem import Problem, check_known, check_names

Label = str | int
COLUMNS = ("state", "action", "next_state", "probability", "reward", "reward_sd", "done")
ROUNDED_CHANCES = 1.5e-4  # three times 0.3333 is meant as 1


class Columns(NamedTuple):
    """The rows that can happen, sorted by state and action, and then with the likeliest first."""

    state: Indices
    action: Indices
    next_state: Indices
    chance: Floats
    reward: Floats
    reward_sd: Floats
    done: Flags
    first_outcome: Indices


class MDP(Problem):
    """`MDP([("cool", "fast", "warm", 0.5, 2), …], gamma=0.5)`.

    A row is (state, action, next_state, probability, reward). It may go on with `reward_sd`, which adds normal
    noise, and `done`, which ends the episode with this outcome. The start is the first state; of several starts,
    each is equally likely. A state without rows ends the episode, and so does a goal.
    """

    noun: ClassVar[str] = "state"
    content: ClassVar[str] = "rows"

    kind: Literal["mdp"] = "mdp"
    numbers: Literal["cost", "reward"] = Field(
        "reward", title=Problem.model_fields["numbers"].title, description=Problem.model_fields["numbers"].description
    )
    rows: SkipValidation[tuple[tuple[Any, ...], ...]]  # `_tidy` does it in a third of the time
    starts: tuple[Label, ...] = Field(min_length=1)
    goals: tuple[Label, ...] = ()
    unlinked: tuple[Label, ...] = ()  # states that no row names, which keep the others' numbers in place
    world: Literal["taxi"] | None = None  # how it may be drawn

    def __init__(self, /, rows: Iterable[Sequence[Any]] = (), **fields: Any) -> None:
        rows, labels = _tidy(rows)
        for one, several in (("start", "starts"), ("goal", "goals"), ("unlinked", "unlinked")):
            given = fields.pop(one, None)
            given = fields.pop(several, None) if given is None else given
            if given is not None:
                fields[several] = [labels[name] for name in _listed(given, labels)]
        del labels  # checking the rows needs its memory
        super().__init__(**{"rows": rows, "starts": [rows[0][0]]} | fields)

    @model_validator(mode="after")
    def _is_complete(self) -> Self:
        check_names([*self.number, *self.actions])
        check_known({"start": map(str, self.starts), "goal": map(str, self.goals)}, self.number, self.noun)
        _ = self._columns
        return self

    def __repr__(self) -> str:
        return f"<MDP of {words.count(len(self.states), 'state')} and {words.count(len(self.rows), 'outcome')}>"

    __str__ = __repr__

    @cached_property
    def states(self) -> tuple[Label, ...]:
        return _in_order(chain((row[0] for row in self.rows), (row[2] for row in self.rows), self.unlinked))

    @cached_property
    def actions(self) -> Sequence[str]:
        return [str(action) for action in _in_order(row[1] for row in self.rows)]

    @cached_property
    def number(self) -> dict[str, int]:
        """Each state's position, by its name as text."""
        return {str(state): position for position, state in enumerate(self.states)}

    @property
    def size(self) -> int:
        return len(self.rows)

    @property
    def stochastic(self) -> bool:
        columns = self._columns
        return len(columns.state) >= len(columns.first_outcome) or bool(columns.reward_sd.any())

    def name(self, state: int) -> Label:
        return self.states[self.model.place[state]]

    def label(self, state: int) -> str:
        name = self.name(state)
        return f"{name}: {taxi.abbreviate(int(name))}" if self.is_taxi else str(name)

    @property
    def headings(self) -> Sequence[str]:
        return taxi.ACTIONS if self.is_taxi else self.actions

    def move_name(self, move: int) -> str:
        return self.headings[self.model.action[move]]

    @cached_property
    def is_taxi(self) -> bool:
        """Edits may have made something else of it."""
        numbers = [str(number) for number in range(taxi.STATES)]
        return self.world == "taxi" and list(self.number) == numbers and self.actions == numbers[: len(taxi.ACTIONS)]

    @cached_property
    def _columns(self) -> Columns:
        def positions(column: int, number: dict[str, int]) -> Indices:
            return np.fromiter((number[str(row[column])] for row in self.rows), np.uint32, len(self.rows))

        def numbers(column: int) -> Floats:
            return np.fromiter((row[column] if len(row) > column else 0 for row in self.rows), float, len(self.rows))

        state, chance = positions(0, self.number), numbers(3)
        action = positions(1, {name: position for position, name in enumerate(self.actions)})
        order = np.lexsort((-chance, action, state))
        move = (
            np.cumsum(np.diff(state[order].astype(np.int64) * len(self.actions) + action[order], prepend=-1) != 0) - 1
        )
        totals = np.bincount(move, chance[order])
        if len(wrong := order[np.abs(totals - 1)[move] > ROUNDED_CHANCES]):
            row, total = self.rows[wrong.min()], totals[move[order == wrong.min()][0]]
            raise InputError(
                f"The chances of the action {quoted(row[1])} in the state {quoted(row[0])} "
                f"add up to {words.number(total)}, not 1."
            )
        possible = chance[order] > 0
        order, move = order[possible], move[possible]
        return Columns(
            state=state[order],
            action=action[order],
            next_state=positions(2, self.number)[order],
            chance=chance[order] / np.where(np.abs(totals - 1) > 1e-12, totals, 1)[move],
            reward=numbers(4)[order],
            reward_sd=numbers(5)[order],
            done=numbers(6)[order] > 0,
            first_outcome=offsets(np.bincount(move)),
        )

    def _build(self) -> Model:
        columns, count = self._columns, len(self.states)
        # A state that goes on, yet is also entered by a row that says `done`, gets a copy to end in.
        copied = np.intersect1d(columns.next_state[columns.done], columns.state)
        ending = np.arange(count, dtype=np.uint32)
        ending[copied] = count + np.arange(len(copied))
        goal = np.zeros(count + len(copied), bool)
        goal[ending[[self.number[str(name)] for name in self.goals]]] = True
        first = columns.first_outcome[:-1]
        moves, kept = ~goal[columns.state[first]], ~goal[columns.state]
        return Model(
            place=np.concatenate([np.arange(count, dtype=np.uint32), copied]),
            goal=goal,
            starts=np.array([self.number[str(name)] for name in self.starts], np.uint32),
            state_of=columns.state[first[moves]],
            action=columns.action[first[moves]],
            first_outcome=offsets(np.diff(columns.first_outcome)[moves]),
            next_state=np.where(columns.done, ending[columns.next_state], columns.next_state)[kept],
            reward=0.0 - columns.reward[kept] if self.numbers == "cost" else columns.reward[kept],
            chance=columns.chance[kept],
            reward_sd=columns.reward_sd[kept] if columns.reward_sd[kept].any() else np.zeros(0),
            costs=self.numbers == "cost",
            ending_copies=len(copied),
        )


class _Labels(dict[Any, Label]):
    """Names as they are kept: whole numbers stay numbers, all else is text, and 7 and "7" are one name."""

    def __missing__(self, given: Any) -> Label:
        whole = isinstance(given, Integral) and not isinstance(given, bool)
        text = str(given).strip()
        if given is None or not 0 < len(text) <= limits.NAME_LENGTH:
            raise InputError(f"A name has 1 to {limits.NAME_LENGTH} characters, unlike {quoted(given)}.")
        label = self[given] = self.setdefault(text, int(given) if whole else text)
        return label


def _listed(given: Any, labels: _Labels) -> list[Any]:
    """One name or several. A tuple is one if a state is called that."""
    several = isinstance(given, list | tuple | set | range | np.ndarray)
    return [str(name) for name in given] if several and str(given) not in labels else [str(given)]


def _tidy(rows: Iterable[Sequence[Any]]) -> tuple[tuple[tuple[Any, ...], ...], _Labels]:
    states, actions, tidied = _Labels(), _Labels(), list[tuple[Any, ...]]()
    fits = isinstance(rows, Iterable) and length_hint(rows) <= limits.OUTCOMES
    try:
        for state, action, next_state, *numbers in islice(rows, limits.OUTCOMES + 1) if fits else ():
            tidied.append((states[state], actions[action], states[next_state], *_numbers(*numbers)))
    except InputError as error:
        raise InputError(f"Row {len(tidied) + 1}: {error}") from None
    except TypeError, ValueError, OverflowError:
        raise InputError(f"Row {len(tidied) + 1} should be ({', '.join(COLUMNS[:5])}), ending in numbers.") from None
    if not 0 < len(tidied) <= limits.OUTCOMES:
        raise InputError(f"An MDP has 1 to {limits.OUTCOMES:,} rows.")
    return tuple(tidied), states


def _numbers(chance: Any, reward: Any, reward_sd: Any = 0, done: Any = False) -> tuple[Any, ...]:
    chance, reward = float(chance), float(reward)
    if not 0 <= chance <= 1 + ROUNDED_CHANCES:
        raise InputError(f"A probability is from 0 to 1, not {words.number(chance)}.")
    if not abs(reward) <= limits.WEIGHT:
        raise InputError(f"A reward is a number up to ±10¹⁵, not {'blank' if math.isnan(reward) else reward}.")
    if not (reward_sd or done):
        return chance, reward
    if not 0 <= (reward_sd := float(reward_sd or 0)) <= limits.WEIGHT:
        raise InputError(f"A reward_sd is from 0 to 10¹⁵, not {words.number(reward_sd)}.")
    return (chance, reward, reward_sd, True) if float(done or 0) else (chance, reward, reward_sd)


def _in_order(names: Iterable[Label]) -> tuple[Label, ...]:
    """In order of appearance, or by value if all are whole numbers."""
    found = tuple(dict.fromkeys(names))
    return tuple(sorted(found, key=int)) if all(str(name).removeprefix("-").isdecimal() for name in found) else found
