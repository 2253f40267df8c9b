"""Which of a table's rows and columns are the table, and which are titles, notes and margins."""

import re
from collections import Counter
from itertools import takewhile

from qlearning.files.numerals import is_number
from qlearning.files.tables import Table
from qlearning.problems import InputError
from qlearning.problems.errors import quoted

Row = tuple[int, list[str]]  # with its number in the input
_SENTENCE = re.compile(r"\w[:：] ?\S|\S+ \S+ \S+ \S|^\* ?\w|[。]")


def usual_width(rows: list[Row]) -> int:
    return Counter(len(cells) for _, cells in rows[:200]).most_common(1)[0][0]


def body(table: Table) -> list[Row]:
    """The table's rows without titles above, notes below, comments, or lines with nothing at all."""
    rows = [(n, cells) for n, cells in enumerate(table.rows, 1) if len(cells) > 1 or any(cells)]
    first = next((at for at, (_, cells) in enumerate(rows) if any(cells) and not _is_title(table, rows, at)), None)
    if first is None:
        raise InputError("There is no table or maze in this.")
    if not any(any(cells) for _, cells in rows[:first]):
        first = 0  # an empty first row may be a node without edges
    rows = [row for row in rows[first:] if not (row[1][0].startswith("# ") and not any(row[1][1:]))]
    return rows[: _end(rows)]


def _texts(cells: list[str]) -> list[str]:
    """A row's filled cells, if the first is a word."""
    texts = [cell for cell in cells if cell]
    return texts if texts and len(texts[0]) > 1 and not is_number(texts[0]) else []


def _is_title(table: Table, rows: list[Row], at: int) -> bool:
    number, cells = rows[at]
    if cells[-1] == "=":  # as MATLAB prints a variable
        return True
    if not (texts := _texts(cells)):
        return False
    if len(texts) == 1:
        return not (len(cells) == 2 and not cells[0] and usual_width(rows) == 2)
    below, under = next((row for row in rows[at + 1 : at + 9] if any(row[1])), (0, []))
    if below > number + 1 and len(texts) < sum(map(bool, under)) - 1:  # set apart, and narrower than a header
        return True
    if table.spaced and len(under) - len(cells) not in (0, 1) and under and all(map(is_number, under)):
        return True
    if texts[0].startswith("# ") or (texts[0].endswith(":") and len(texts) == 2 < usual_width(rows)):
        return True
    return len(cells) != usual_width(rows) and (
        texts[0].endswith(":") or (" " in texts[0] and not any(map(is_number, texts)))
    )


def _end(rows: list[Row]) -> int:
    """Where the notes under a table begin: prose that has no name in common with it."""
    filled = [at for at in range(max(len(rows) - 40, 0), len(rows)) if any(rows[at][1])]
    full = max(sum(map(bool, cells)) for _, cells in rows[:200])

    def is_prose(at: int) -> bool:
        texts = _texts(rows[at][1])
        above = {cell for _, cells in rows[: min(at, 200)] + rows[max(at - 200, 0) : at] for cell in cells}
        if not texts or above & set(texts[:2]):
            return False
        if texts[0].endswith(":"):
            return not any(cells[0].endswith(":") for _, cells in rows[:2])
        unlike = len(texts) == 1 or len(rows[at][1]) != usual_width(rows) or (len(texts) < full and " " in texts[0])
        return unlike and not any(map(is_number, texts))

    prose = list(takewhile(is_prose, reversed(filled[1:])))
    for above, at in zip(filled[-len(prose) - 1 :], reversed(prose), strict=False):
        if rows[at][0] > rows[above][0] + 1 or _SENTENCE.search(" ".join(rows[at][1])):
            return above + 1
    return len(rows)


def filled_columns(rows: list[Row]) -> list[int]:
    """The columns that are not empty all the way down."""
    empty = set(range(max(len(cells) for _, cells in rows)))
    columns = sorted(empty)
    for _, cells in rows:
        if not (empty := {at for at in empty if at >= len(cells) or not cells[at]}):
            break
    return [at for at in columns if at not in empty]


def without_margin(rows: list[Row]) -> list[Row]:
    """Without columns that are empty all the way down, at either side."""
    columns = filled_columns(rows)
    return [(n, cells[columns[0] : columns[-1] + 1]) for n, cells in rows]


def check_numbers(values: dict[str, float], number: int, cells: list[str], skip: int) -> None:
    for column, cell in enumerate(cells, skip + 1):
        if cell not in values:
            raise InputError(f"Row {number}, cell {column} is {quoted(cell)}, where a number belongs.")
