"""Reading the table that a loop updates, in whatever form it is kept, without ever changing it."""

from collections.abc import Callable, Hashable, Iterable, Mapping
from math import nan
from typing import Any

import numpy as np

from qlearning.problems import InputError

Row = list[float]  # a value for each action; NaN where the table has no entry


class LiveTable:
    """`states` is how many there are, if they are numbered, and `width` that of their grid, if they lie on one."""

    def __init__(self, source: Any, actions: int, states: int | None, width: int | None) -> None:
        self._source, self.actions, self.states, self._width = source, actions, states, width
        self._blank: Row = [nan] * actions
        self._key: Callable[[Any], Hashable] | None = None
        self._by_pair = self._flat = False  # keys such as (state, action), and (row, column, action)
        if not callable(source):
            self._refuse_misfit(source)

    def _refuse_misfit(self, table: Any) -> None:
        if not isinstance(table, np.ndarray | Mapping | list) and not hasattr(table, "to_numpy"):
            raise InputError(
                "Q must be the array, dictionary or DataFrame that your loop updates, or a function that returns it."
            )
        if hasattr(table, "shape") and (table.ndim < 2 or table.shape[-1] != self.actions):
            raise InputError(
                f"Q has the shape {table.shape}, but its last axis must hold this environment's {self.actions} actions."
            )

    def current(self) -> Any:
        return self._source() if callable(self._source) else self._source

    def rows(self, states: Iterable[Any]) -> list[Row]:
        table = self.current()
        try:
            if isinstance(table, np.ndarray):
                if table.ndim > 2 and self.states:
                    table = table.reshape(-1, self.actions)
                return [table[state].tolist() for state in states]
            if isinstance(table, list):
                return [self._listed(self._nested(table, state)) for state in states]
            if isinstance(table, Mapping):
                return [self._from_mapping(table, state) for state in states]
            numbers = table.to_numpy()
            return [self._from_frame(table.index, numbers, state) for state in states]
        except LookupError, TypeError, ValueError, AttributeError:  # a table that we cannot follow must stop no loop
            return [self._blank for _ in states]

    def _nested(self, table: list[Any], state: Any) -> Any:
        if self.states and isinstance(table[0][0], list):
            state = divmod(state, len(table[0]))
        for index in state if isinstance(state, tuple) else (state,):
            table = table[index]
        return table

    def _from_mapping(self, table: Mapping[Any, Any], state: Any) -> Row:
        """Only `get` is used, since indexing a defaultdict would add to it."""
        if not table:
            return self._blank
        if self._key is None:
            key, value = next(iter(table.items()))
            self._by_pair = not hasattr(value, "__len__")
            self._flat = self._by_pair and len(key) > 2
            self._key = self._key_like(key[:-1] if self._flat else key[0] if self._by_pair else key)
        key = self._key(state)
        if self._by_pair:
            head: Any = key if self._flat else (key,)
            return [table.get((*head, action), nan) for action in range(self.actions)]
        return self._listed(table.get(key, self._blank))

    def _from_frame(self, index: Any, numbers: np.ndarray, state: Any) -> Row:
        if not len(index):
            return self._blank
        self._key = self._key or self._key_like(index[0])
        key = self._key(state)
        return self._listed(numbers[index.get_loc(key)]) if key in index else self._blank

    def _key_like(self, example: object) -> Callable[[Any], Hashable]:
        """How the loop turns an observation into a key, judging by one of its keys."""
        if isinstance(example, str):
            return str
        if isinstance(example, tuple) and self._width:
            return lambda state: divmod(state, self._width)
        return lambda state: state

    def _listed(self, row: Any) -> Row:
        if isinstance(row, Mapping):
            named = isinstance(next(iter(row), 0), str)
            row = row.values() if named else [row.get(action, nan) for action in range(self.actions)]
        listed = row.tolist() if isinstance(row, np.ndarray) else list(row)
        return listed if len(listed) == self.actions else self._blank

    def whole(self) -> np.ndarray:
        """A copy, as numbered states by actions."""
        table, shape = self.current(), (self.states or 0, self.actions)
        if isinstance(table, np.ndarray) and table.size == shape[0] * shape[1]:
            return table.reshape(shape).astype(float)
        return np.array(self.rows(range(shape[0])), float)

    def entries(self) -> dict[Hashable, np.ndarray]:
        """A copy of all that it holds, whether or not we can tell its states."""
        table = self.current()
        parts = table.items() if isinstance(table, Mapping) else [(None, table)]
        listed = ((key, list(part.values()) if isinstance(part, Mapping) else part) for key, part in parts)
        return {key: np.array(part, None if hasattr(part, "shape") else object) for key, part in listed}

    def number_type(self) -> np.dtype:
        """Python's own whole numbers do not count as integers, since a fraction can replace them."""
        part = self.current()
        while isinstance(part, Mapping | list) and part:
            part = next(iter(part.values() if isinstance(part, Mapping) else part))
        kind = getattr(part.to_numpy() if hasattr(part, "to_numpy") else part, "dtype", np.dtype(float))
        return kind if kind.kind == "f" or (kind.kind in "iu" and np.ndim(part)) else np.dtype(float)
