"""The text of cells, typed or pasted."""

import csv
import io
import math

from qlearning.files.numerals import is_number, read_shares
from qlearning.problems import Ambiguous, InputError, limits
from qlearning.problems.errors import quoted

Block = list[list[str]]


def number(text: str) -> float | None:
    """None for a cell that is empty, or marked as such. 1,5 and 1/3 and 50% are numbers."""
    try:
        value = read_shares([text]).get(text)
    except Ambiguous as question:
        raise InputError(f"{question.question} Type it without the comma.") from None
    if value is None:
        raise InputError(f"{quoted(text)} is not a number.")
    if math.isnan(value):
        return None
    if not abs(value) <= limits.WEIGHT:
        raise InputError(f"{quoted(text)} is not a number up to ±10¹⁵.")
    return value


def pasted(text: str) -> Block:
    """Cells from a spreadsheet, or lines with commas, semicolons or, between numbers, spaces."""
    if len(text) > limits.FILE_BYTES:
        raise InputError(f"That is too much to paste: the limit is {limits.FILE_BYTES >> 20} MB.")
    lines = text.rstrip("\r\n").splitlines()
    if "\t" not in text and all(is_number(line.strip()) for line in lines):
        return [[line.strip()] for line in lines]
    if "\t" not in text and all(map(is_number, text.split())) and ", " not in text and " " in text:
        return [line.split() for line in lines]
    delimiter = next((mark for mark in "\t;" if mark in text), ",")
    try:
        return [
            [cell.strip() for cell in row] for row in csv.reader(io.StringIO("\n".join(lines)), delimiter=delimiter)
        ]
    except csv.Error:
        raise InputError("What was pasted is not a table. Open reads more formats.") from None
