"""The array, list or dictionary in a program's output, whatever is printed above and below it."""

import re
from collections.abc import Iterator
from typing import Any

from qlearning.files import brackets
from qlearning.problems import InputError

CUT_SHORT = (
    "The printout leaves out entries, where it shows “...”. Print all of them with print(Q.tolist()), "
    "or print(Q.to_string()) for a DataFrame, or save the table to a file."
)
MOST_BRACKETS = 100_000  # at the outermost level
_WRAPPING = re.compile(r"\b(?:\w+\.)?(?:array|tensor|Array)\(|,\s*(?:dtype|shape|device)=(?:\([^()]*\)|[\w.':]+)")
_NUMBER = re.compile(r"(?<![\w.])(?:\d[\w.+-]*|\.\d+|nan|inf)")


def printed(text: str) -> Any:
    """Nested lists and dictionaries of text. None if there are none."""
    spans = [(start, end, len(_NUMBER.findall(text, start, end))) for start, end in _outermost(text)]
    spans = [span for span in spans if span[2] > 1]
    nested = [span for span in spans if text[span[0]] == "{" or "[" in text[span[0] + 1 : span[1]]]
    most = max((count for *_, count in nested or spans), default=0)
    if len(nested) < len(spans) > 2 or len(nested) > 2:
        rows = _row_by_row(text, spans)
        if rows and (not nested or len(nested) > 2 or len(rows) > most):
            return rows
    largest = [text[start:end] for start, end, count in nested or spans if count == most]
    if len(set(largest)) > 1:
        raise InputError(f"This holds {len(largest)} tables of the same size. Give only the one to check.")
    return _value(largest[0]) if largest else None


def _outermost(text: str) -> Iterator[tuple[int, int]]:
    depth = start = found = 0
    for bracket in re.finditer(r"(?<!\x1b)[\[{]|[\]}]", text):
        if bracket[0] in "[{":
            start, depth = start if depth else bracket.start(), depth + 1
        elif depth and not (depth := depth - 1):
            if (found := found + 1) > MOST_BRACKETS:
                raise InputError("The printout is too long. Save the table to a file.")
            yield start, bracket.end()
    if depth and _NUMBER.search(text, start):
        raise InputError(f"The bracket on line {brackets.line_of(text, start)} is never closed.")


def _row_by_row(text: str, spans: list[tuple[int, int, int]]) -> Any:
    """What a loop prints: lines such as “State 3: [0.1 0.2]”, or the rows alone."""
    counts = [count for *_, count in spans]
    usual = max(set(counts), key=counts.count)
    spans = [span for span in spans if span[2] == usual or text[span[0]] == "{"]
    if len(spans) < 3:
        return None
    befores = (text[max(start - 200, 0) : start].rpartition("\n")[2] for start, *_ in spans)
    labels = [re.sub(r"(?i)^state\b|^q\[|\]|array\($|->|[:=]", "", before).strip(" \t,") for before in befores]
    rows = [_value(text[start:end]) for start, end, _ in spans]
    return dict(zip(labels, rows, strict=True)) if len(set(labels)) == len(labels) else rows


def _value(code: str) -> Any:
    if re.search(r"\.\.\.|…", code):
        raise InputError(CUT_SHORT)
    # An array's wrapping becomes a pair of round brackets, which holds nothing else.
    code = _WRAPPING.sub(lambda found: "(" * found[0].endswith("("), code)
    # As the only item of a list, a flat row that wraps over lines is not taken for MATLAB's rows.
    return next(brackets.written_in(f"Q = [{code}]" if ";" not in code else f"Q = {code}")).value
