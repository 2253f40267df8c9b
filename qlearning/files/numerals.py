"""Numbers as people type them."""

import math
import re
from collections.abc import Iterable

from qlearning.problems import Ambiguous
from qlearning.problems.errors import quoted

MISSING = {"", "-", "--", "nan", "none", "null", "na", "n/a", "#n/a", "<na>"}
NO_EDGE_MARKS = MISSING | {sign + word for sign in ("", "+", "-") for word in ("inf", "infinity", "∞")}

_PLAIN = str.maketrans("−–—－．，０１２３４５６７８９", "----.,0123456789", "'’\u00a0\u202f\u2009")
_POINT = re.compile(r"[+-]?(\d+\.?\d*|\.\d+|[1-9]\d{0,2}(,\d{3})+(\.\d*)?|[1-9]\d?(,\d\d)+,\d{3}(\.\d*)?)(e[+-]?\d+)?")
_COMMA = re.compile(r"[+-]?(\d+,?\d*|,\d+|[1-9]\d{0,2}(\.\d{3})+(,\d*)?)(e[+-]?\d+)?")
_PLAINLY_POINT = re.compile(r"-?\d+\.(\d\d?|\d{4,})")
_SPACED = re.compile(r"(?<=\d) (?=\d{3}(\D|$))")
_SHARE = re.compile(r"(?P<part>[^/%％]+?)\s*(?:/\s*(?P<whole>[1-9]\d{0,17})|[%％])")
_BRACKETED = re.compile(r"^\(([\d.,]+)\)$")


def _readings(cell: str) -> tuple[float | None, float | None]:
    """A cell's value with a decimal point and with a decimal comma. NaN is no edge."""
    if len(cell) > 400:
        return None, None
    if cell.isdecimal():
        return (value := float(cell)), value
    if _PLAINLY_POINT.fullmatch(cell):  # most cells of most large tables
        return float(cell), None
    text = _BRACKETED.sub(r"-\1", _SPACED.sub("", cell.translate(_PLAIN).lower()))
    if text in NO_EDGE_MARKS:
        return math.nan, math.nan
    point = float(text.replace(",", "")) if _POINT.fullmatch(text) else None
    comma = float(text.replace(".", "").replace(",", ".")) if _COMMA.fullmatch(text) else None
    return point, comma


def is_number(cell: str) -> bool:
    """Whether a cell is a number or a mark for no edge."""
    return _readings(cell) != (None, None)


def read_numbers(cells: Iterable[str], decimal: str | None = None, dots: str = "likely decimal") -> dict[str, float]:
    """The value of each cell that has one. Cells like 1,234 follow their neighbours, or raise a question."""
    values: dict[str, float] = {}
    twofold: dict[str, tuple[float, float]] = {}
    marks = set()
    for cell in set(cells):
        point, comma = _readings(cell)
        if point is not None and comma is not None and abs(point - comma) > 0:
            twofold[cell] = point, comma
        elif point is not None:
            values[cell] = point
            marks.add("point" if comma is None else "")
        elif comma is not None:
            values[cell] = comma
            marks.add("comma")
    marks.discard("")
    for cell in sorted(twofold):
        point, comma = twofold[cell]
        mark = decimal or (next(iter(marks)) if len(marks) == 1 else None)
        if "." in cell and (dots == "decimal" or (dots == "likely decimal" and not mark and not marks)):
            mark = "point"
        if mark is None:
            choices = {"point": f"{point:g}", "comma": f"{comma:g}"}
            likeliest_first = dict(reversed(choices.items())) if dots == "unsure" and "," in cell else choices
            raise Ambiguous(f"Is {quoted(cell)} {point:g} or {comma:g}?", "decimal", likeliest_first)
        values[cell] = point if mark == "point" else comma
    return values


def read_shares(cells: Iterable[str], decimal: str | None = None, dots: str = "likely decimal") -> dict[str, float]:
    """Like `read_numbers`, where a cell may also be a fraction such as 1/3, or a percentage."""
    shares = {cell: _SHARE.fullmatch(cell) if len(cell) < 50 else None for cell in set(cells)}
    parts = {cell: (s["part"], int(s["whole"] or 100)) if s else (cell, 1) for cell, s in shares.items()}
    values = read_numbers((part for part, _ in parts.values()), decimal, dots)
    return {cell: values[part] / whole for cell, (part, whole) in parts.items() if part in values}
