"""A sheet of an .xlsx file, as a table."""

import io
import re
import warnings
import zipfile
from collections.abc import Iterator
from itertools import islice
from typing import Any

lazy import openpyxl

from qlearning.files.tables import MOST_CELLS, Table, of_values
from qlearning.problems import Ambiguous, InputError, limits
from qlearning.problems.errors import quoted


def workbook(data: bytes, sheet: str | None) -> Table:
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive, warnings.catch_warnings(action="ignore"):
            unpacked = sum(member.file_size for member in archive.infolist())
            if unpacked > limits.FILE_BYTES:
                raise InputError(f"The workbook unpacks to {unpacked / 2**20:.0f} MB; the limit is 25 MB.")
            values = _chosen(openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=True), sheet)
            table = _table(values)
            xml = b"".join(archive.read(name) for name in archive.namelist() if name.endswith(".xml"))
            if re.search(rb"[<:]f[ >]", xml):
                formulas = openpyxl.load_workbook(io.BytesIO(data), read_only=True)[values.title]
                _check_worked_out(values, formulas, pending=b'fullCalcOnLoad="1"' in xml)
            return table
    except InputError:
        raise
    except Exception:  # openpyxl lets through whatever its zip and XML parsers raise
        raise InputError("This is not a workbook that can be read. Save it as .xlsx or CSV.") from None


def _rows(sheet: Any, values_only: bool = True) -> Iterator[tuple[Any, ...]]:
    sheet.reset_dimensions()  # the stated size can be far larger than what is there
    return sheet.iter_rows(values_only=values_only)


def _chosen(book: Any, wanted: str | None) -> Any:
    if wanted is not None:
        titles = {title.casefold(): title for title in book.sheetnames}
        if wanted.casefold() not in titles:
            raise InputError(
                f"There is no sheet {quoted(wanted)}. There are {', '.join(map(quoted, book.sheetnames))}."
            )
        return book[titles[wanted.casefold()]]
    filled = [
        sheet
        for sheet in book.worksheets
        if sheet.sheet_state == "visible" and any(cell is not None for row in _rows(sheet) for cell in row)
    ]
    if len(filled) > 1:
        # A cover sheet is not the likely one.
        filled.sort(key=lambda sheet: not any(len(set(row) - {None}) > 1 for row in islice(_rows(sheet), 50)))
        raise Ambiguous("The workbook has several sheets.", "sheet", {sheet.title: sheet.title for sheet in filled})
    return (filled or book.worksheets)[0]


def _table(sheet: Any) -> Table:
    rows, cells = [], 0
    for row in _rows(sheet):
        if (cells := cells + len(row)) > MOST_CELLS:
            raise InputError(f"The sheet spans more than {MOST_CELLS:,} cells.")
        rows.append(row)
    return of_values(rows)


def _check_worked_out(values: Any, formulas: Any, pending: bool) -> None:
    """A program that writes formulas stores nothing for them, or 0 and a request to work them out on opening."""
    for stored, written in zip(_rows(values, False), _rows(formulas, False), strict=True):
        for cell, formula in zip(stored, written, strict=True):
            missing = cell.data_type != "str" if cell.value is None else pending and cell.value == 0
            if formula.data_type == "f" and missing:  # "str" marks a formula that came out as ""
                raise InputError(
                    f"Row {formula.row}, cell {formula.column} holds a formula without a value. "
                    "Open the workbook in a spreadsheet program, recalculate it and save it again."
                )
