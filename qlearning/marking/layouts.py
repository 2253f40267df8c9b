"""The ways in which someone's table of numbers might line up with a problem's states and moves."""

import itertools
import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from qlearning.marking.key import MOST_CELLS
from qlearning.problems import InputError, Problem
from qlearning.problems.cells import WALL
from qlearning.problems.errors import quoted
from qlearning.problems.model import Floats

COMPASS = {"north": "up", "east": "right", "south": "down", "west": "left"}
FROZEN_LAKE_ORDER = ("left", "down", "right", "up")
LARGE_GRID = 40_000  # cells, beyond which only the usual orders are worth their memory
USUAL_ORDERS = ((3, 2, 1, 0), (0, 2, 3, 1), (3, 1, 0, 2), (0, 2, 1, 3))  # FrozenLake's first


class Submitted(NamedTuple):
    """Rows by columns. A row's label may have parts, such as a cell's row and column, or a state and an action."""

    numbers: Floats
    row_labels: list[list[str]] | None = None
    column_labels: list[str] | None = None


class Layout(NamedTuple):
    cells: Floats  # states by actions, as the problem has them; NaN where the table has no entry
    transposed: bool = False
    order: Sequence[str] | None = None  # the moves that the table's columns hold, if not the problem's


def layouts(problem: Problem, table: Submitted, columns: list[int] | None = None) -> list[Layout]:
    """The table as it stands, then transposed, then with its moves in other orders, unless those are known."""
    if table.numbers.shape[1] == 1 and table.row_labels and len(table.row_labels[0]) > 1:
        table = _widened(table)
    found, named = [], False
    for transposed, turned in enumerate((table, _transposed(table))):
        if (lined_up := _lined_up(problem, turned)) is not None:
            found.append(Layout(lined_up[0], bool(transposed)))
            named = named or lined_up[1]
    if not found:
        _refuse(problem, table)
    if problem.kind != "graph" and table.row_labels and table.column_labels:  # labels say which way round it is
        found = [Layout(found[0].cells)]
    if named:
        return found
    if columns is not None:
        return [layout._replace(cells=layout.cells[:, np.argsort(columns)]) for layout in found]
    return found + [
        Layout(cells[:, np.argsort(other)], transposed, [problem.actions[at] for at in other])
        for cells, transposed, *_ in found
        for other in _other_orders(problem)
    ]


def per_state(problem: Problem, table: Submitted) -> Floats | None:
    """The table as one number for each state, if that is what it holds."""
    numbers, labels = table.numbers, table.row_labels
    if numbers.shape[1] == 1 and labels:
        return None if (rows := _rows(problem, numbers, labels)) is None else rows[:, 0]
    for plain in _without_counters(numbers):
        fits = 1 in plain.shape or plain.shape == getattr(problem, "shape", None)
        if fits and (rows := _rows(problem, plain.reshape(-1, 1), None)) is not None:
            return rows[:, 0]
    return None


def _refuse(problem: Problem, table: Submitted) -> None:
    for label in table.row_labels or []:
        if _place(problem, label) is None:
            raise InputError(f"The table has a row for {quoted(', '.join(label))}, which is no {problem.noun} here.")
    rows, columns = table.numbers.shape
    raise InputError(
        f"The table is {rows:,}×{columns:,}, but this problem needs {problem.places:,}×{len(problem.actions):,}: "
        f"a row for each {problem.noun} and a column for each move."
    )


def _other_orders(problem: Problem) -> list[tuple[int, ...]]:
    """Only a grid's moves have no order of their own. Beyond four there are too many, so those go round the compass."""
    count = len(getattr(problem, "directions", ()))
    if count == 8:
        rose = (0, 4, 1, 5, 2, 6, 3, 7)
        turns = [way[at:] + way[:at] for way in (rose, rose[::-1]) for at in range(count)]
        return [*turns, (7, 0, 4, 3, 1, 6, 2, 5), (0, 2, 3, 1, 7, 4, 6, 5)]
    rare = [order for order in list(itertools.permutations(range(4)))[1:] if order not in USUAL_ORDERS]
    every = [*USUAL_ORDERS, *rare * (problem.places <= LARGE_GRID)]
    return [(*order, *range(4, count)) for order in every] if 4 <= count < 8 else []


def _widened(table: Submitted) -> Submitted:
    """A row for each state, from a row for each state and action."""
    assert table.row_labels
    states = {state: at for at, state in enumerate(dict.fromkeys(tuple(label[:-1]) for label in table.row_labels))}
    actions = {action: at for at, action in enumerate(dict.fromkeys(label[-1] for label in table.row_labels))}
    if len(states) * len(actions) > MOST_CELLS:
        raise InputError("The table names more states and actions than any problem that can be checked.")
    numbers = np.full((len(states), len(actions)), np.nan)
    for (*state, action), (value,) in zip(table.row_labels, table.numbers, strict=True):
        numbers[states[tuple(state)], actions[action]] = value
    return Submitted(numbers, list(map(list, states)), list(actions))


def _transposed(table: Submitted) -> Submitted:
    rows = [[label] for label in table.column_labels or []]
    return Submitted(table.numbers.T, rows or None, [",".join(label) for label in table.row_labels or []] or None)


def _without_counters(numbers: Floats) -> Iterator[Floats]:
    """As it is, then without a first row or column that only counts 0, 1, 2, as a DataFrame is saved."""
    yield numbers
    if len(numbers) > 1 and (numbers[0] == np.arange(numbers.shape[1])).all():
        yield numbers[1:]
    if numbers.shape[1] > 1 and (numbers[:, 0] == np.arange(len(numbers))).all():
        yield numbers[:, 1:]


def _lined_up(problem: Problem, table: Submitted) -> tuple[Floats, bool] | None:
    """States by actions, and whether the columns said by name which actions they hold."""
    count, labels, spellings = len(problem.actions), table.column_labels or [], _spellings(problem)
    columns = [spellings.get(label, spellings.get(label.casefold())) for label in labels]
    named = bool(labels) and None not in columns and len(set(columns)) == len(columns)
    if not named:
        columns = [_counter(label, count) for label in labels]
    if columns and None not in columns:
        wide = np.full((len(table.numbers), count), np.nan)
        wide[:, np.array(columns)] = table.numbers
        candidates = [wide]
    else:
        candidates = [numbers for numbers in _without_counters(table.numbers) if numbers.shape[1] == count]
    found = (_rows(problem, numbers, table.row_labels) for numbers in candidates)
    return next(((cells, named) for cells in found if cells is not None), None)


def _spellings(problem: Problem) -> dict[str, int]:
    columns = {name: at for at, name in enumerate(problem.actions)}
    spellings = {name.casefold(): at for name, at in columns.items()}
    if ways := getattr(problem, "directions", ()):
        spellings |= {sign: at for at, way in enumerate(ways) for sign in (way.arrow, problem.headings[at])}
        spellings |= {word: columns[move] for name, move in COMPASS.items() for word in (name, name[0], move[0])}
    return spellings | columns


def columns_in(problem: Problem, order: Sequence[str]) -> list[int]:
    """The problem's column for each of a table's, whose moves are given by name."""
    spellings = _spellings(problem)
    columns = [spellings.get(name, spellings.get(name.casefold(), -1)) for name in order]
    if sorted(columns) != list(range(len(problem.actions))):
        raise InputError(f"The order must name each of these moves once: {quoted(', '.join(problem.actions))}.")
    return columns


def _counter(label: str, count: int) -> int | None:
    """The position that a label such as 7, s7 or “State 7” stands for."""
    found = re.fullmatch(r"(?i)(?:[saq]|state|action)?[ _]?(\d{1,9})(?:\.0)?", label)
    return int(found[1]) if found and int(found[1]) < count else None


def _place(problem: Problem, label: list[str]) -> int | None:
    text = ",".join(label)
    if (state := problem.state_named(text)) is not None:
        return int(problem.model.place[state])
    if shape := getattr(problem, "shape", None):  # a wall is a place, though no state
        cell = re.fullmatch(r"[(\[ ]*(\d{1,9})[, ]+(\d{1,9})[)\] ]*", text)
        if cell and int(cell[1]) < shape[0] and int(cell[2]) < shape[1]:
            return int(cell[1]) * shape[1] + int(cell[2])
    return _counter(text, problem.places)


def _rows(problem: Problem, numbers: Floats, labels: list[list[str]] | None) -> Floats | None:
    """A row for each state: by the rows' labels, or else by their number."""
    model = problem.model
    if labels and len(labels) == len(numbers):
        places = [_place(problem, label) for label in labels]
        if None in places:
            return None
        if len(set(places)) < len(places):
            raise InputError(f"The table has several rows for one {problem.noun}.")
        spread = np.full((problem.places, numbers.shape[1]), np.nan)
        spread[np.array(places)] = numbers
        numbers = spread
    if len(numbers) == problem.places:
        return numbers[model.place]
    listed = [np.unique(model.place)] + ([np.flatnonzero(problem.grid != WALL)] if hasattr(problem, "grid") else [])
    return next(
        (numbers[np.searchsorted(places, model.place)] for places in listed if len(places) == len(numbers)), None
    )
