"""Formats that would pass for one of ours and give a wrong answer, refused by name."""

import re

from qlearning.files.reading.given import Given
from qlearning.problems import InputError

_TNTP = re.compile(r"^\s*<(NUMBER OF (NODES|LINKS|ZONES)|END OF METADATA)>", re.MULTILINE)
_LINES = re.compile(
    r"^[ \t]*(?:\+[-+ ]*-[-+ ]*\+|_[_ .]*__[_ .]*|[┌╔┏][─-╿ ]+)[ \t]*\n[ \t]*[^\n]*[|│║┃]", re.MULTILINE
)


def refuse(given: Given) -> None:
    head = given.text[:5000]
    if _TNTP.search(head):
        raise InputError(
            "This is a TNTP network, which is not read. Save its links as CSV with the columns from, to and cost."
        )
    if (lines := _LINES.search(head)) and not re.search(r"\|[^\n]*[^\W\d_]{4}[^\n]*\|", head[lines.start() :]):
        raise InputError(
            "This maze has its walls between the cells, and here a wall takes a whole cell. "
            "Draw it with one character for each cell, # for a wall, or list its passages as edges."
        )
