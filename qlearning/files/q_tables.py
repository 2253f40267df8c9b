"""A student's Q-table, from a file, pasted text or Python."""

import re
from typing import Any

import numpy as np

from qlearning.files import literals, objects, reader, tables
from qlearning.files.numerals import is_number, read_numbers
from qlearning.files.rows import body, check_numbers
from qlearning.files.tables import Table
from qlearning.marking.layouts import Submitted
from qlearning.problems import InputError


def read_q_table(source: Any, sheet: str | None = None) -> Submitted:
    if isinstance(source, np.ndarray) and source.ndim > 1 and source.dtype.kind in "fiu":
        return Submitted(source.reshape(-1, source.shape[-1]).astype(float))
    table = _table(source, sheet)
    rows = [row for row in body(table) if any(row[1]) or "" in row[1][1:]]
    while not any(rows[-1][1]) and len(rows) > len(rows[0][1]):
        rows.pop()
    if len(rows[0][1]) > 2 and not any(cells[-1] for _, cells in rows):  # a separator at the end of each line
        rows = [(number, cells[:-1]) for number, cells in rows if len(cells) > 1]
    first = rows[0][1]
    cornerless = len(rows) > 1 and all(len(cells) == len(first) + 1 for _, cells in rows[1:])
    counted = first[1:] == [str(n) for n in range(len(first) - 1)] and not first[0]
    headed = counted or cornerless or first[0].lower() == "state" or not all(map(is_number, first[1:]))
    header, rows = ([""] * cornerless + first, rows[1:]) if headed and len(rows) > 1 else ([], rows)
    lowered = [heading.lower() for heading in header]
    if lowered[:2] in (["row", "column"], ["row", "col"]) or lowered == ["state", "move", "q"]:
        sides = 2
    else:
        sides = int(lowered[:1] in ([""], ["state"]) or not any(is_number(cells[0]) for _, cells in rows))
    width = len(header) or len(first)
    entries = {cell for _, cells in rows for cell in cells[sides:]}
    # Programs write no thousands separators, so a comma is a decimal one.
    values = read_numbers(entries, "comma" if any("," in cell for cell in entries) else "point", "decimal")
    for number, cells in rows:
        if len(cells) != width:
            raise InputError(f"Row {number} of the Q-table has {len(cells)} cells, not {width}.")
        check_numbers(values, number, cells[sides:], sides)
    numbers = np.array([[values[cell] for cell in cells[sides:]] for _, cells in rows]).reshape(len(rows), -1)
    labels = [[cell.removeprefix("'") for cell in cells[:sides]] for _, cells in rows] if sides else None
    return Submitted(numbers, labels, [heading.removeprefix("'") for heading in header[sides:]] or None)


def _table(source: Any, sheet: str | None) -> Table:
    if hasattr(source, "to_csv"):
        source = source.to_csv()
    content = reader.decoded(source, sheet) if isinstance(source, str | bytes) else objects.as_table(source)
    if isinstance(content, Table):
        return content
    if re.search(r"\[\s*\[\s*\[", content):  # rows by columns by moves: one row for each cell
        content = re.sub(r"\]\s*\]\s*,?\s*\[\s*\[", "],\n[", content)
        content = re.sub(r"\]\s*\]\s*,?\s*\]", "]]", re.sub(r"\[\s*\[\s*\[", "[[", content))
    found = literals.literal(content)
    return found if isinstance(found, Table) else tables.split(content)
