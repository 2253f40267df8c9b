"""A student's table of numbers, from a file, pasted text or Python."""

import re
from collections.abc import Mapping
from typing import Any

import numpy as np

from qlearning.files import tables
from qlearning.files.decoding import decoded
from qlearning.files.numerals import is_number, read_numbers
from qlearning.files.printouts import CUT_SHORT, printed
from qlearning.files.rows import Row, body, check_numbers, usual_width, without_margin
from qlearning.files.saved_arrays import saved_arrays
from qlearning.files.tables import Table, cell_text
from qlearning.marking.layouts import Submitted
from qlearning.problems import InputError, limits
from qlearning.problems.errors import quoted

_STATE_HEADING = re.compile(r"(?i)|s|state.*|cell|node|from|index|row|col|column|unnamed: 0")
_ACTION_HEADING = re.compile(r"(?i)a|actions?|moves?|to")
_Q_NAME = re.compile(r"(?i)q|q[ _-]?(table|values?)|data")


def unpacked(source: Any, sheet: str | None = None) -> Any:
    """A file's array, cells or text. Anything else as it is."""
    if isinstance(source, bytes) and (arrays := saved_arrays(source)) is not None:
        return _the_table(arrays)
    return decoded(source, sheet) if isinstance(source, str | bytes) else source


def read_q_table(content: Any) -> Submitted:
    """From what `unpacked` gives."""
    if isinstance(content, str):
        content = re.sub(r"\[\d+ rows x \d+ columns\]", "", content)
        value = printed(content)
        cells_quoted = re.sub(r"(?m)^ *(\(\d+, ?\d+\)):?", r'"\1"', content)
        content = tables.split(cells_quoted) if value is None else value
    table = _of_cells(content) if isinstance(content, Table) else _of_value(content)
    if not np.isfinite(table.numbers).any():
        raise InputError("The table holds no numbers.")
    if np.abs(table.numbers[np.isfinite(table.numbers)]).max() > 1e100:
        raise InputError("The table holds numbers beyond 1e100: its values have diverged.")
    return table


def _the_table(parts: Mapping[Any, Any]) -> Any:
    """Among things that were saved together."""
    named = [name for name in parts if _Q_NAME.fullmatch(str(name))]
    names = named or [name for name in parts if _depth(parts[name]) > 1] or list(parts)
    if len(names) != 1:
        raise InputError(f"This holds several tables: {quoted(', '.join(map(str, names)))}. Call the one to check Q.")
    return parts[names[0]]


def _depth(value: Any) -> int:
    depth = 0
    while isinstance(value, Mapping | list | tuple) and value and depth <= limits.NESTING:
        value, depth = next(iter(value.values() if isinstance(value, Mapping) else value)), depth + 1
    return depth + getattr(value, "ndim", 0)


def _bare(value: Any) -> Any:
    """Without brackets that hold nothing but other brackets."""
    while isinstance(value, list | tuple) and len(value) == 1 and _depth(value) > 1 and _depth(value) <= limits.NESTING:
        value = value[0]
    return value


def _of_value(value: Any) -> Submitted:
    value = _bare(value)
    if hasattr(value, "to_csv"):
        return _of_cells(tables.split(value.to_csv()))
    if isinstance(value, Mapping):
        if any(_Q_NAME.fullmatch(str(key)) and _depth(part) > 1 for key, part in value.items()):
            return _of_value(_the_table(value))._replace(**_axes(value))
        return _of_rows([_bare(row) for row in value.values()], [_label(key) for key in value])
    if hasattr(value, "__array__") and (array := np.asarray(value)).ndim and array.size:
        if array.dtype.kind in "fiu":
            return Submitted(array.reshape(-1, array.shape[-1]).astype(float))
        value = array.tolist()
    if not isinstance(value, list | tuple) or not value:
        raise InputError(f"This {type(value).__name__} holds no table.")
    rows = [_bare(row) for row in value]
    if _depth(rows) == 3:  # rows by columns by moves
        rows = [_bare(cell) for row in rows for cell in (row if _depth(row) else [row])]
    return _of_rows(rows, None)


def _axes(parts: Mapping[Any, Any]) -> dict[str, Any]:
    """The labels that `DataFrame.to_json(orient="split")` keeps beside the numbers."""
    index, columns = parts.get("index"), parts.get("columns")
    if not (isinstance(index, list) and isinstance(columns, list)):
        return {}
    return {"row_labels": list(map(_label, index)), "column_labels": list(map(cell_text, columns))}


def _label(key: Any) -> list[str]:
    """The parts of a key such as ((0, 1), "up"), or of the same as text, which is how JSON has to hold it."""
    if isinstance(key, tuple | list):
        return [part for each in key for part in _label(each)] or [""]
    text = cell_text(key)
    if re.fullmatch(r"\(.*,.*\)|\d+(, ?\d+)+", text):
        return [part.strip(" ()'\"") for part in re.sub(r"np\.\w+", "", text).split(",")]
    return [text]


def _of_rows(rows: list[Any], labels: list[list[str]] | None) -> Submitted:
    columns = None
    if rows and all(isinstance(row, Mapping) for row in rows):
        keys = list(dict.fromkeys(key for row in rows for key in row))
        if len(keys) * len(rows) > tables.MOST_CELLS:
            raise InputError(f"The table has more than {tables.MOST_CELLS:,} cells.")
        columns, rows = [",".join(_label(key)) for key in keys], [[row.get(key) for key in keys] for row in rows]
    cells = [list(map(cell_text, row if _depth(row) else [row])) for row in rows]
    return Submitted(_numbers(list(enumerate(cells, 1)), 0), labels, columns)


def _numbers(rows: list[Row], sides: int) -> np.ndarray:
    if not rows:
        raise InputError("The table holds no numbers.")
    entries = {cell for _, cells in rows for cell in cells[sides:]}
    # Programs write no thousands separators, so a comma is a decimal one, unless a point stands beside it.
    commas = any("," in cell and "." not in cell.rpartition(",")[2] for cell in entries)
    values, width = read_numbers(entries, "comma" if commas else "point", "decimal"), len(rows[0][1])
    for number, cells in rows:
        if len(cells) != width:
            raise InputError(f"Row {number} of the table has {len(cells)} cells, not {width}.")
        check_numbers(values, number, cells[sides:], sides)
    return np.array([[values[cell] for cell in cells[sides:]] for _, cells in rows]).reshape(len(rows), -1)


def _of_cells(table: Table) -> Submitted:
    if any(cell in ("...", "..", "…") for cells in table.rows[:100] for cell in cells):
        raise InputError(CUT_SHORT)
    rows = body(table)
    if rows and len(top := rows[0][1]) > 1 and top[-1].lower() == "state":
        rows = [(number, cells[-1:] + cells[:-1]) for number, cells in rows]
    header, rows = _header_and_rows([(n, cells or [""]) for n, cells in without_margin(_block(rows))])
    while len(header) > 2 and all(_ends_in_remark(cells) for _, cells in rows):
        header, rows = header[:-1], [(number, cells[:-1]) for number, cells in rows]
    width = len(rows[0][1])
    if width == 3 and _ACTION_HEADING.fullmatch(header[1] if header[1:] else ""):  # a row for each move
        sides = 2
    elif header:
        sides = next((at for at, heading in enumerate(header[:2]) if not _STATE_HEADING.fullmatch(heading)), 2)
        sides = 1 if sides == 2 and header[1].lower() == "s" else sides  # south
    else:
        sides = 0
    sides = min(sides or int(not any(is_number(cells[0]) for _, cells in rows)), width - 1)
    labels = [[part for cell in cells[:sides] for part in _label(cell.removeprefix("'"))] for _, cells in rows]
    headings = [heading.removeprefix("'") for heading in header[sides:]]
    return Submitted(_numbers(rows, sides), labels if sides else None, headings or None)


def _ends_in_remark(cells: list[str]) -> bool:
    return len(cells) > 2 and not is_number(cells[-1])


def _is_data(cells: list[str]) -> bool:
    """Numbers or blanks, after two labels at most."""
    return all(map(is_number, cells[min(2, len(cells) - 1) :]))


def _block(rows: list[Row]) -> list[Row]:
    """Without lines of another shape above the heading and below the numbers, and without empty ones between."""
    width = usual_width(rows)
    data = [at for at, (_, cells) in enumerate(rows) if len(cells) == width and _is_data(cells) and any(cells)]
    if not data:
        return rows
    for at in range(data[-1] + 1, len(rows)):  # a last row with a bad cell is no note, and has to be refused
        if len(cells := rows[at][1]) == width and 2 * sum(map(is_number, filter(None, cells[1:]))) >= width - 1 > 0:
            data.append(at)
    labelled = not any(re.search(r"\d[.,]\d*$", rows[at][1][0]) for at in data)  # so the heading may lack its corner
    above = [row for row in rows[max(data[0] - 2, 0) : data[0]] if any(row[1]) and row[1][0] != "#"]
    return [row for row in above if width - labelled <= len(row[1]) <= width][-1:] + rows[data[0] : data[-1] + 1]


def _counts(cells: list[str]) -> bool:
    values = read_numbers(cells, "point", "decimal")
    return [values.get(cell) for cell in cells] == list(range(len(cells)))


def _header_and_rows(rows: list[Row]) -> tuple[list[str], list[Row]]:
    first, width = rows[0][1], len(rows[-1][1])
    if len(rows) == 1:
        return [], rows
    counted = not first[0] and (_counts(first[1:]) or _counts([cells[0] for _, cells in rows[1:]]))
    named = first[0].lower() in ("s", "state", "states", "action", "actions")
    if not (counted or named or len(first) < width or not all(map(is_number, first[1:] or first))):
        return [], rows
    header, rows = [""] * (width - len(first)) + first, rows[1:]
    if len(header) != width:
        raise InputError(f"The table's heading has {len(header)} cells, and its last row has {width}.")
    if _ACTION_HEADING.fullmatch(header[0]) and len(header[0]) > 2:  # it names the columns, and the next line the rows
        header[0] = ""
    if len(rows) > 1 and rows[0][1][0].lower() in ("state", "states") and not any(rows[0][1][1:]):
        rows = rows[1:]
    return header, rows
