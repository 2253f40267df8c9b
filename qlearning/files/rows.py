"""A table's rows and values, as both kinds of graph reader need them."""

import math
from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

from qlearning.files.numerals import is_number, read_numbers
from qlearning.files.options import ReadOptions
from qlearning.files.tables import Table, cell_text
from qlearning.problems import InputError
from qlearning.problems.errors import quoted

Row = tuple[int, list[str]]  # with its number in the input


class Found(NamedTuple):
    nodes: list[str]
    edges: list[tuple[str, str, float]]
    numbers: str | None = None


def body(table: Table) -> list[Row]:
    """The table's rows without titles above, notes below, comments, or lines with nothing at all."""
    rows = [(n, cells) for n, cells in enumerate(table.rows, 1) if len(cells) > 1 or any(cells)]
    width = Counter(len(cells) for _, cells in rows[:200]).most_common(1)

    def is_prose(cells: list[str]) -> bool:
        texts = [cell for cell in cells if cell]
        if texts[-1:] == ["="]:  # as MATLAB prints a variable
            return True
        if not texts or len(texts[0]) < 2 or is_number(texts[0]):
            return False
        if len(texts) == 1:
            return not (len(cells) == 2 and not cells[0])
        return texts[0].startswith("# ") or (
            len(cells) != width[0][0] and not any(map(is_number, texts)) and " " in texts[0]
        )

    first = next((at for at, (_, cells) in enumerate(rows) if any(cells) and not is_prose(cells)), None)
    if first is None:
        raise InputError("There is no table or maze in this.")
    if not any(any(cells) for _, cells in rows[:first]):
        first = 0  # an empty first row may be a node without edges
    return [row for row in rows[first:] if not (row[1][0].startswith("# ") and not any(row[1][1:]))]


def without_margin(rows: list[Row]) -> list[Row]:
    """Without columns that are empty all the way down, at either side."""
    width = max(len(cells) for _, cells in rows)
    left = min(next(at for at, cell in enumerate(cells) if cell) for _, cells in rows[:2000])
    right = width
    while not any(len(cells) >= right and cells[right - 1] for _, cells in rows):
        right = max(len(cells) - next(at for at, cell in enumerate(reversed(cells)) if cell) for _, cells in rows)
    return rows if (left, right) == (0, width) else [(n, cells[left:right]) for n, cells in rows]


def cell_values(cells: Iterable[str], table: Table, reading: ReadOptions) -> dict[str, float]:
    """The value of each cell that has one, with NaN for no edge."""
    values = read_numbers(cells, reading.decimal, table.dots)
    mark = cell_text(reading.no_edge)
    if mark.lower() in ("", "none"):
        return values
    number = read_numbers([mark], "point").get(mark)
    if number is None:
        return values | dict.fromkeys((mark, mark.lower(), mark.upper()), math.nan)
    return {cell: math.nan if value == number else value for cell, value in values.items()}


def check_numbers(values: dict[str, float], number: int, cells: list[str], skip: int) -> None:
    for column, cell in enumerate(cells, skip + 1):
        if cell not in values:
            raise InputError(f"Row {number}, cell {column} is {quoted(cell)}, where a number belongs.")
