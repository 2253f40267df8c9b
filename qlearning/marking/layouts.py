"""The ways in which someone's table of numbers might line up with a problem's moves."""

import itertools
import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from qlearning.problems import Graph, InputError, Maze, Problem
from qlearning.problems.errors import quoted
from qlearning.problems.maze import WALL
from qlearning.problems.model import Floats

COMPASS = {"north": "up", "east": "right", "south": "down", "west": "left"}
USUAL_ORDERS = ((3, 2, 1, 0), (0, 2, 3, 1), (3, 1, 0, 2), (0, 2, 1, 3))  # FrozenLake's first


class Submitted(NamedTuple):
    numbers: Floats
    row_labels: list[list[str]] | None = None
    column_labels: list[str] | None = None


class Layout(NamedTuple):
    cells: Floats  # states by actions, as the problem has them
    transposed: bool = False
    order: Sequence[str] | None = None  # the moves that the table's columns hold, if not the problem's
    rare: bool = False


def layouts(problem: Problem, table: Submitted) -> Iterator[Layout]:
    """The table as it stands, then transposed, then with its moves in other orders."""
    if (labelled := _by_labels(problem, table)) is not None:
        straight = [Layout(labelled)] + ([Layout(labelled.T, True)] if isinstance(problem, Graph) else [])
    else:
        turned = [(_by_position(problem, table.numbers), False), (_by_position(problem, table.numbers.T), True)]
        straight = [Layout(cells, transposed) for cells, transposed in turned if cells is not None]
    if not straight:
        rows, columns = table.numbers.shape
        what = "cell, row by row," if isinstance(problem, Maze) else "state"
        raise InputError(
            f"The table is {rows:,}×{columns:,}, but this problem needs {problem.places:,}×{len(problem.actions):,}: "
            f"a row for each {what} and a column for each move."
        )
    yield from straight
    if isinstance(problem, Graph) or len(problem.actions) > 8:
        return
    for cells, transposed, *_ in straight:
        for order in _orders(problem):
            names = [problem.actions[action] for action in order]
            yield Layout(cells[:, np.argsort(order)], transposed, names, order not in USUAL_ORDERS)


def _orders(problem: Problem) -> list[tuple[int, ...]]:
    count = len(problem.actions)
    if count > 4:  # too many to try, so take the compass orders
        rose = [0, 4, 1, 5, 2, 6, 3, 7] if count == 8 else list(range(count))
        turns = [tuple(way[at:] + way[:at]) for way in (rose, rose[::-1]) for at in range(count)]
        return [*turns, (7, 0, 4, 3, 1, 6, 2, 5), (0, 2, 3, 1, 7, 4, 6, 5)] if count == 8 else turns[1:]
    every = list(itertools.permutations(range(count)))[1:]
    return sorted(every, key=lambda order: order not in USUAL_ORDERS)


def _by_position(problem: Problem, numbers: Floats) -> Floats | None:
    model = problem.model
    if numbers.shape[1] != len(problem.actions):
        return None
    if len(numbers) == problem.places:
        return numbers[model.place]
    if not isinstance(problem, Maze):
        return None
    open_cells = np.flatnonzero(problem.grid != WALL)
    if len(numbers) == len(open_cells):
        return numbers[np.searchsorted(open_cells, model.place)]
    return numbers if len(numbers) == model.states else None


def _key(name: object) -> str:
    text = str(name).casefold()
    return ",".join(re.findall(r"\d+", text)) if re.fullmatch(r"[\s(\[]*\d+\s*,\s*\d+[\s)\]]*", text) else text


def _by_labels(problem: Problem, table: Submitted) -> Floats | None:
    """The table lined up by its own names, where it has names that this problem knows."""
    model, numbers = problem.model, table.numbers
    actions = {_key(name): at for at, name in enumerate(problem.actions)}
    actions |= {name: at for at, name in enumerate(problem.actions)}
    if isinstance(problem, Maze):
        actions |= {way.arrow: at for at, way in enumerate(problem.directions)}
        actions |= {word: actions[move] for name, move in COMPASS.items() for word in (name, name[0], move[0])}
    names = [problem.name(state) for state in range(model.states)] if table.row_labels else []
    states = {key(name): at for key in (_key, str) for at, name in reversed(list(enumerate(names)))}

    def find(known: dict[str, int], label: str) -> int | None:
        return known.get(label, known.get(_key(label)))

    cells = np.full((model.states, len(problem.actions)), np.nan)
    if table.column_labels == ["Q"] and table.row_labels and len(table.row_labels[0]) == 2:  # a row for each move
        for (state, move), (value,) in zip(table.row_labels, numbers, strict=True):
            if (row := find(states, state)) is None or (column := find(actions, move)) is None:
                raise InputError(f"This problem has no move from {quoted(state)} to {quoted(move)}.")
            cells[row, column] = value
        return cells
    columns = [find(actions, label) for label in table.column_labels or []]
    rows = [find(states, ",".join(label)) for label in table.row_labels or []]
    if not columns or None in columns:
        if not any(row is not None for row in rows) or numbers.shape[1] != cells.shape[1]:
            return None
        columns = list(range(cells.shape[1]))
    wide = np.full((len(numbers), cells.shape[1]), np.nan)
    wide[:, np.array(columns)] = numbers
    known = [at for at, row in enumerate(rows) if row is not None]
    if (len(known) < len(rows) and not isinstance(problem, Maze)) or not known:
        return _by_position(problem, wide)
    cells[np.array(rows)[known].astype(int)] = wide[known]
    return cells
