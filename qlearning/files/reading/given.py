"""One input, in each of the forms that a format may want to look at. Each is worked out at most once."""

import contextlib
import csv
import json
import math
import re
from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import Any

from qlearning.files import literals, objects, tables
from qlearning.files.decoding import decoded
from qlearning.files.numerals import read_numbers
from qlearning.files.options import ReadOptions
from qlearning.files.rows import Row, body, filled_columns
from qlearning.files.tables import Table, cell_text
from qlearning.problems import InputError, words
from qlearning.problems.errors import quoted

_NOTE = re.compile(r"# ([a-z_]+): (.+)")
MOST_NOTES = 40
MOST_LISTED = 5


class Given:
    def __init__(self, source: Any, options: ReadOptions) -> None:
        self.source = decoded(source, options.sheet) if isinstance(source, str | bytes) else source
        self.remarks: list[str] = []
        self.offers: dict[str, Any] = {}
        self.rules = self._take_notes()
        self.exported = bool(self.rules)  # by us, so that its names are exact
        said = {name: self.rules.pop(name) for name in ("kind", "numbered") if name in self.rules}
        self.options = options.but(**said | options.changed())

    def _take_notes(self) -> dict[str, Any]:
        """The "# name: value" lines with which our own exports keep a problem's rules. They are left blank."""
        if isinstance(self.source, str):
            lines = self.source.split("\n", MOST_NOTES)
            notes = _notes(map(_first_cell, lines[:MOST_NOTES]))
            if notes:
                self.source = "\n".join("" if at in notes else line for at, line in enumerate(lines))
        elif isinstance(self.source, Table):
            notes = _notes("".join(row[:1]) for row in self.source.rows[:MOST_NOTES])
            for at in notes:
                self.source.rows[at] = []
        else:
            return {}
        return dict(notes.values())

    def may_be(self, kind: str) -> bool:
        return self.options.kind in (None, kind)

    @cached_property
    def content(self) -> Table | str:
        """Text or cells, without the code around them."""
        if isinstance(self.source, Table):
            return self.source
        if not isinstance(self.source, str):
            return objects.as_table(self.source)
        found = None if self.exported else literals.literal(self.source, self.options.variable, self.remarks)
        return self.source if found is None else found

    @property
    def text(self) -> str:
        """Empty where the input is cells."""
        return self.content if isinstance(self.content, str) else ""

    @cached_property
    def table(self) -> Table:
        return self.content if isinstance(self.content, Table) else tables.split(self.content)

    @cached_property
    def rows(self) -> list[Row]:
        """Without titles and notes, but with rows of empty cells."""
        rows = body(self.table)
        if len(rows) < len(self.table.rows):
            kept = {number for number, _ in rows}
            self.skip([row for row in enumerate(self.table.rows, 1) if row[0] not in kept])
        return rows

    @cached_property
    def filled(self) -> list[Row]:
        filled = [row for row in self.rows if any(row[1])]
        if not filled:
            raise InputError("There is no table or maze in this.")
        return filled

    @cached_property
    def columns(self) -> list[int]:
        """Where each column of `packed` is in the input."""
        arrows = all(cells[1:2] in (["->"], ["→"], ["=>"]) for _, cells in self.filled[:200])
        return [at for at in filled_columns(self.filled) if not (arrows and at == 1)]

    @cached_property
    def packed(self) -> list[Row]:
        """Without empty rows and columns."""
        columns = self.columns
        if len(columns) == max(len(cells) for _, cells in self.filled):
            return self.filled
        return [(number, [cells[at] for at in columns if at < len(cells)]) for number, cells in self.filled]

    def cell(self, number: int, column: int) -> str:
        """Where a cell of `packed` is, for a message."""
        return f"Row {number}, cell {self.columns[column] + 1}"

    def values(self, cells: Iterable[str]) -> dict[str, float]:
        """The value of each cell that has one, with NaN for no edge."""
        values = read_numbers(cells, self.options.decimal, self.table.dots)
        mark = cell_text(self.options.no_edge)
        if mark.lower() in ("", "none"):
            return values
        number = read_numbers([mark], "point").get(mark)
        if number is None:
            return values | dict.fromkeys((mark, mark.lower(), mark.upper()), math.nan)
        return {cell: math.nan if value == number else value for cell, value in values.items()}

    def skip(self, rows: Sequence[Row]) -> None:
        rows = [row for row in rows if any(row[1])]
        for number, cells in rows[:MOST_LISTED]:
            self.remarks.append(f"Skipped line {number}: {quoted(' '.join(filter(None, cells)))}.")
        if len(rows) > MOST_LISTED:
            self.remarks.append(f"Skipped {words.count(len(rows) - MOST_LISTED, 'more line')}.")

    def skip_columns(self, header: Sequence[str], used: Iterable[int | None]) -> None:
        unused = sorted(set(range(len(header))) - set(used))
        names = [quoted(header[at]) if header[at] else str(self.columns[at] + 1) for at in unused]
        if names:
            self.remarks.append(f"Skipped column{'s' * (len(names) > 1)} {', '.join(names)}.")


def _first_cell(line: str) -> str:
    if line.startswith('"# '):
        with contextlib.suppress(csv.Error):
            return next(csv.reader([line.rstrip(",;\t")]))[0]
    return line.rstrip(",;\t ")


def _notes(lines: Iterable[str]) -> dict[int, tuple[str, Any]]:
    """Each note by its line, from the one that gives the kind."""
    notes: dict[int, tuple[str, Any]] = {}
    for at, line in enumerate(lines):
        note = _NOTE.fullmatch(line)
        if note and (notes or re.fullmatch(r'# kind: "?(graph|maze|mdp)"?', line)):
            try:
                notes[at] = note[1], note[2].strip('"') if note[1] == "kind" else json.loads(note[2])
            except ValueError, RecursionError:
                raise InputError(f"The line {quoted(line)} has no value that can be read.") from None
        elif notes and line:
            break
    return notes
