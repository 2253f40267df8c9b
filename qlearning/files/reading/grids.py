"""Mazes as tables, with a character or a number in each cell."""

import math
from collections import Counter
from itertools import chain

import numpy as np

from qlearning.files.numerals import read_numbers
from qlearning.files.options import ReadOptions
from qlearning.files.reading import mazes
from qlearning.files.reading.edge_lists import could_be_edges
from qlearning.files.reading.given import Given
from qlearning.files.reading.names import narrow
from qlearning.files.rows import without_margin
from qlearning.problems import Ambiguous, Maze, limits

MARKS = set("#%█._")  # of walls and floor
KINDS = {"maze": "A grid of cells: a maze", "graph": "A graph"}


def read(given: Given) -> Maze | None:
    options = given.options
    said = options.kind or options.numbered or options.wall is not None or options.floor is not None
    if not given.may_be("maze") or (not said and (options.no_edge is not None or options.layout)):
        return None
    most = 2 * limits.MAZE_SIDE  # enough to refuse it by
    rows = [cells for _, cells in without_margin(given.filled[:most])]
    border = [*rows[0], *rows[-1], *(cell for cells in rows for cell in cells[:1] + cells[-1:])]
    if "" in border or (any("" in cells for cells in rows) and len(set(border)) > 1):
        # A blank is floor, and so are empty rows and margins, unless a wall runs all round.
        width = max(len(cells) for _, cells in given.rows[:most])
        rows = [cells + [""] * (width - len(cells)) for _, cells in given.rows[:most]]
    return mazes.maze(given, rows) if said or _is_grid(given, rows) else None


def _is_grid(given: Given, rows: list[list[str]]) -> bool:
    counts = Counter(chain.from_iterable(rows))
    numbers = read_numbers(counts.keys() - {""}, "point")
    letters: Counter[str] = Counter()
    for cell in counts.keys() - numbers.keys() - {""}:
        letters[narrow(cell).upper()] += counts[cell]
    marks = sum(letters[mark] for mark in MARKS)
    if not numbers:
        return bool(marks or letters.keys() <= set("SFHG")) and letters.keys() <= mazes.GLYPHS
    if not letters.keys() <= MARKS | set("SGETC~X") or letters["S"] > 1:
        return False
    if any(map(mazes.cell_at, [*given.options.starts, *given.options.goals])):
        return True
    square, values = set(map(len, rows)) == {len(rows)}, set(numbers.values())
    holes = "" in counts or any(map(math.isnan, values))
    if marks > (rows[0][0] == "#"):  # which could also be the corner of a labelled matrix
        return bool(letters["S"]) or not square or _ask("This square table", "maze")
    if letters:
        if not letters["S"] or len(rows) < 2 or letters.keys() - set("SGE") or any(map(math.isnan, values)):
            return False
        return len(rows[0]) > 3 or _ask("This table", "graph" if set(rows[-1][2:]) <= numbers.keys() else "maze")
    if holes or not square:
        return not holes and values <= {0, 1}
    return _is_square_grid(given.options, rows, numbers)


def _is_square_grid(options: ReadOptions, rows: list[list[str]], numbers: dict[str, float]) -> bool:
    """A square that is full of numbers is asked about, unless the options or its pattern show a graph."""
    if options.starts or options.goals or options.count_from is not None:  # given as nodes
        return False
    values, cells = set(numbers.values()), np.array([list(map(numbers.get, row)) for row in rows])
    marked = cells == cells[0, 0]
    two_way = bool(marked.diagonal().sum() >= len(rows) - 1 and (marked == marked.T).all())
    if values <= set(range(10)) and len(values) < 5:
        return _ask("A square table of digits", "graph" if two_way else "maze")
    three_edges = could_be_edges(list(enumerate(rows)))
    return not (two_way or three_edges or options.numbers) and _ask("A square table of numbers", "graph")


def _ask(subject: str, likely: str) -> bool:
    raise Ambiguous(f"{subject} could be a maze or a graph.", "kind", {likely: KINDS[likely]} | KINDS)
