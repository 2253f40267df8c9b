"""What graphs, mazes and MDPs have in common."""

import re
from abc import abstractmethod
from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from itertools import filterfalse
from typing import Annotated, Any, ClassVar, Literal

import numpy as np
from pydantic import Field
lazy import pandas as pd

from qlearning.problems import limits, words
from qlearning.problems.errors import InputError, quoted
from qlearning.problems.model import Counts, Floats, Model
from qlearning.problems.record import Record

Name = str | int | tuple[int, int]
Amount = Annotated[float, Field(ge=-limits.WEIGHT, le=limits.WEIGHT)]
CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028\u2029\ufeff]")
REWARD_GAMMA = 0.9
WIDEST_TABLE = 200


class Problem(Record):
    noun: ClassVar[str]  # what a state is called
    content: ClassVar[str]  # the field that holds its rows or edges

    kind: str
    numbers: Literal["cost", "reward"] = Field(
        "cost",
        title="The numbers are",
        description="Costs: find the cheapest route. Rewards: collect the greatest discounted sum.",
    )
    gamma: float | None = Field(
        None,
        ge=0,
        le=1,
        title="Discount γ",
        description="How much a reward counts for each step that it lies ahead. "
        "Left out, it is 1 for costs and 0.9 for rewards.",
    )

    @cached_property
    def model(self) -> Model:
        return self._build()

    @property
    def discount(self) -> float:
        """γ as given, or as the meaning of the numbers implies."""
        if self.gamma is not None:
            return self.gamma
        return 1.0 if self.numbers == "cost" else self._reward_gamma()

    @property
    @abstractmethod
    def actions(self) -> Sequence[str]:
        """The names of the Q-table's columns."""

    @property
    @abstractmethod
    def size(self) -> int:
        """About how many moves it has, without building it."""

    @property
    def stochastic(self) -> bool:
        """Whether anything is left to chance, without building it."""
        return False

    @property
    def headings(self) -> Sequence[str]:
        """The actions as they head a table."""
        return self.actions

    def key(self, state: int) -> str:
        """A state's name as text."""
        return str(self.name(state))

    def label(self, state: int) -> str:
        """A state as it heads a row."""
        return str(self.name(state))

    def identities(self) -> Counts:
        """A number for each state that stays the same when the problem is edited."""
        model = self.model
        return 2 * self._identities() + (np.arange(model.states) >= self._listed)

    def _identities(self) -> Counts:
        return np.array([hash(self.key(state)) for state in range(self.model.states)], np.int64)

    def state_named(self, name: object) -> int | None:
        return self._states_by_key.get(str(name).strip())

    @cached_property
    def _states_by_key(self) -> dict[str, int]:
        return {self.key(state): state for state in range(self._listed)}

    def describe(self, states: Sequence[int]) -> str:
        """A route in a few words."""
        return words.route([self.name(state) for state in states])

    def ending(self, state: int) -> str:
        """An ending that is not a goal, in words."""
        return f"the dead end {self.name(state)}"

    @property
    def ending_reward(self) -> str | None:
        """The one field that says what all such endings pay, if there is one."""
        return None

    def sketch(self, moves: Iterable[int]) -> str:
        """The problem drawn as text with some moves marked, if it can be."""
        return ""

    @abstractmethod
    def name(self, state: int) -> Name:
        """A state as the person knows it: a node's name, or (row, column)."""

    @abstractmethod
    def _build(self) -> Model: ...

    def _reward_gamma(self) -> float:
        return REWARD_GAMMA

    def _index(self) -> pd.Index:
        return pd.Index([self.name(state) for state in range(self._listed)], name="state")

    @property
    def places(self) -> int:
        """How many nodes or cells there are, whether or not each is a state."""
        return int(self.model.place.max()) + 1

    @property
    def _listed(self) -> int:
        return self.model.states - self.model.ending_copies

    def move_name(self, move: int) -> str:
        return self.actions[self.model.action[move]]

    def per_state(self, values: Floats) -> pd.Series:
        return pd.Series(values[: self._listed], index=self._index(), name="value")

    def table(self, per_move: Floats) -> pd.DataFrame:
        """A per-move vector as states by actions, blank where there is no such move.

        With too many actions for that, it has one row for each move.
        """
        model, states = self.model, self._index()
        if len(self.actions) > WIDEST_TABLE:
            pairs = pd.MultiIndex(
                levels=[states, self.actions], codes=[model.state_of, model.action], names=["state", "move"]
            )
            return pd.DataFrame({"Q": per_move}, index=pairs)
        cells = np.full((len(states), len(self.actions)), np.nan)
        cells[model.state_of, model.action] = per_move
        return pd.DataFrame(cells, index=states, columns=list(self.actions))


def check_names(names: Sequence[str]) -> None:
    if not "".join(names).isprintable() and (odd := next(filter(CONTROL.search, names), None)):
        raise InputError(f"The name {quoted(repr(odd))} holds a line break or another control character.")


def check_known(roles: Mapping[str, Iterable[Any]], known: Mapping[str, int], noun: str) -> None:
    for role, names in roles.items():
        for name in filterfalse(known.__contains__, names):
            some = ", ".join(map(quoted, list(known)[:6])) + (", …" if len(known) > 6 else ".")
            raise InputError(f"The {role} {quoted(name)} is not a {noun}. The {noun}s are {some}")
