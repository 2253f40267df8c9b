"""Delimited text and Python values, as rows of text cells."""

import csv
import io
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cache
from itertools import chain, islice
from typing import Any, Literal

from qlearning.problems import InputError, limits

MOST_ROWS = limits.EDGES + 1000
MOST_CELLS = 15_000_000
_GROUPED = re.compile(r"\s*[-+−]?\d{1,3}\.\d{3}\s*")
csv.field_size_limit(limits.FILE_BYTES)


@dataclass
class Table:
    """Row i is the input's row i + 1: empty ones are kept, so that a message can point at its place."""

    rows: list[list[str]]
    dots: Literal["decimal", "likely decimal", "unsure"] = "decimal"  # how to take a number like 1.234
    spaced: bool = False  # cut at spaces, so that a title falls apart into cells
    tuples: bool = False  # written as a list of tuples, which is how edges are
    name: str = ""  # of the variable that it was assigned to
    rules: dict[str, Any] = field(default_factory=dict)  # what the code around it says, such as undirected


def split(text: str) -> Table:
    """Cells between tabs, semicolons, bars, commas or spaces: whichever gives the most regular table."""
    sample = [line for line in text[:200_000].split("\n")[:200] if line.strip()]

    def regularity(delimiter: str) -> int:
        widths = [len(row) for row in _rows(sample, delimiter) if len(row) > 1]
        if len(widths) == len(sample) and len(set(widths)) == 1 and widths[0] > 2:
            return 2 * len(widths)  # nothing could be more regular
        if 2 * len(widths) < len(sample) and (len(widths) < 2 or max(widths) < 3):
            return 0  # only a title or a note has it
        return len(widths) * (1 if delimiter in ",，" else 2)  # commas also stand in numbers and names

    try:
        delimiter = max("\t;|,，；", key=regularity)
        if not regularity(delimiter) or (delimiter == "," and _has_decimal_commas(sample)):
            delimiter = " "
        unread = _rows(io.StringIO(text), delimiter)
        rows = list(islice(unread, MOST_ROWS + 1))
        if len(rows) > MOST_ROWS:  # empty ones do not count
            rows = list(islice(filter(any, chain(rows, unread)), MOST_ROWS + 1))
    except csv.Error as error:
        raise InputError(f"This cannot be read as a table: {error}.") from None
    check_rows(len(rows))
    return Table(rows, "unsure" if delimiter == ";" else "likely decimal", spaced=delimiter == " ")


def _has_decimal_commas(lines: list[str]) -> bool:
    """Whether spaces make the columns, and commas stand only inside numbers."""
    words = [line.split() for line in lines]
    inside = all(re.fullmatch(r"[+-]?\d+,\d+", word) for line in words for word in line if "," in word)
    return inside and min(map(len, words)) >= 2


def check_rows(count: int) -> None:
    if count > MOST_ROWS:
        raise InputError(f"The table has too many rows: the limit is {limits.EDGES:,} edges.")


def _rows(lines: Any, delimiter: str) -> Iterator[list[str]]:
    if delimiter == " ":
        lines = (line.strip() for line in lines)
    elif delimiter == "|":  # the rule under a Markdown table's header
        lines = ("" if "--" in line and not line.strip("|-: \n") else line for line in lines)
    shared = cache(str.strip)  # a name that recurs is kept once
    for row in csv.reader(lines, delimiter=delimiter, skipinitialspace=True):
        row[:] = map(shared, row)
        yield row


def cell_text(value: Any) -> str:
    """A value from a workbook or from Python, as a person would have typed it."""
    if value is None:
        return ""
    if isinstance(value, bool) or (isinstance(value, float) and value.is_integer() and abs(value) < 1e16):
        return str(int(value))
    return str(value).strip()


def of_values(rows: Sequence[Sequence[Any]]) -> Table:
    """A table of values. Real numbers are exact, while text such as "1.200" follows its neighbours."""
    if not any(isinstance(cell, str) and _GROUPED.fullmatch(cell) for row in rows for cell in row):
        return Table([list(map(cell_text, row)) for row in rows])

    def unmistakable(cell: Any) -> str:
        text = cell_text(cell)
        return text + "0" if not isinstance(cell, str) and _GROUPED.fullmatch(text) else text

    return Table([list(map(unmistakable, row)) for row in rows], "likely decimal")
