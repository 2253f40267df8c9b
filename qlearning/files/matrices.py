"""Square tables of weights, labelled or not."""

import math
from collections import Counter
from itertools import chain

from qlearning.files.edge_lists import names_edges
from qlearning.files.numerals import is_number
from qlearning.files.options import ReadOptions
from qlearning.files.rows import Found, Row, cell_values, check_numbers, without_margin
from qlearning.files.tables import Table, cell_text
from qlearning.problems import Ambiguous, InputError, limits
from qlearning.problems.errors import quoted

USUAL_MARKS = (0, -1, -99, -100, -999, -9999, 99, 999, 9999, 99999, 999999, 1e9)


def labelled(rows: list[Row], table: Table, reading: ReadOptions) -> Found | None:
    """A matrix with names along its top, its side or both. None if the table is not that."""
    header, below = rows[0][1], rows[1:]
    if not below or table.tuples or len(below) > len(header) + 2:
        return None
    side = [cells[0] for _, cells in below]
    cornerless = all(len(cells) == len(header) + 1 for _, cells in below[:3])
    names = header if cornerless else header[1:]
    folded = {name.casefold(): name for name in names} | {name: name for name in names}
    matches = [folded.get(label, folded.get(label.casefold())) for label in side]
    known = len(set(matches) - {None})
    numeric = all(map(is_number, names))
    distinct = len(set(names)) == len(names) and (
        numeric or 2 * sum(map(is_number, names)) < len(names) or known == len(names)
    )
    if distinct and all(names) and 2 * known > len(side) and (known == len(names) or not numeric):
        if names_edges(header) and not all(is_number(cell) for _, cells in below for cell in cells[1:]):
            return None
        if numeric and not cornerless and is_number(header[0]) and not _numbers_are_labels(rows, reading):
            return None
        for (number, _), label, match in zip(below, side, matches, strict=True):
            if match is None:
                raise InputError(f"Row {number} is labelled {quoted(label)}, but no column is.")
            if matches.count(match) > 1:
                raise InputError(f"Two rows are labelled {quoted(label)}.")
        return _matrix(names, [str(m) for m in matches], [(n, c[1:]) for n, c in below], 1, table, reading)
    all_numbers = all(is_number(cell) for _, cells in below for cell in cells[1:])
    headed = (not any(map(is_number, header)) and not names_edges(header)) or (_counts_up(header) and len(header) != 3)
    if headed and all_numbers and len(below) == len(header) and all(map(is_number, side)):
        return _matrix(header, header, below, 0, table, reading)
    labels = [header[0], *side]
    if all_numbers and numeric and len(labels) == len(names) > 2 and not any(map(is_number, labels)):
        return _matrix(labels, labels, [(n, cells[1:]) for n, cells in rows], 1, table, reading)
    return None


def _counts_up(cells: list[str]) -> bool:
    return cells in ([str(n + first) for n in range(len(cells))] for first in (0, 1))


def _numbers_are_labels(rows: list[Row], reading: ReadOptions) -> bool:
    """A symmetric matrix also has the same numbers along its top and its side."""
    corner, *names = rows[0][1]
    if reading.layout or corner:
        return reading.layout == "labelled"
    counted = _counts_up(names)
    diagonal = [cells[at : at + 1] for at, (_, cells) in enumerate(rows)]
    if (counted and (len(names) > 3 or names[0] == "0")) or any(any(cell) for cell in diagonal):
        return True
    choices = {"matrix": "They are weights", "labelled": "They name the nodes"}
    likeliest_first = dict(reversed(choices.items())) if counted else choices
    raise Ambiguous("Are the first row and column weights, or names?", "layout", likeliest_first)


def unlabelled(rows: list[Row], table: Table, reading: ReadOptions) -> Found:
    """An empty row or column may be a margin, or a node with no way out or in. Squareness decides."""
    while len(rows) > 1 and not any(rows[0][1]) and not any(any(cells[:1]) for _, cells in rows):
        rows = [(number, cells[1:]) for number, cells in rows[1:]]
    filled = [row for row in rows if any(row[1])]
    width, trimmed = max(len(cells) for _, cells in rows), without_margin(filled)
    gaps = any("" in cells for _, cells in trimmed)
    if not gaps or len(filled) == width:
        rows = filled if len(filled) == width else trimmed
        width = Counter(len(cells) for _, cells in rows).most_common(1)[0][0]
    elif len(rows) > width and not any(any(cells) for _, cells in rows[width:]):
        rows = rows[:width]
    elif len(rows) == width - 1:  # a spreadsheet does not keep the goal's empty last row
        if len(filled) == max(len(cells) for _, cells in trimmed):
            raise InputError("It is unclear whether the empty column is a node. Label the rows and columns.")
        rows = [*rows, (rows[-1][0] + 1, [""] * width)]
    if len(rows) != width:
        raise InputError(f"A matrix is square, but this has {len(rows):,} rows of {width:,} cells.")
    names = [str(number + (reading.count_from or 0)) for number in range(width)]
    return _matrix(names, names, rows, 0, table, reading)


def _matrix(
    nodes: list[str], sources: list[str], rows: list[Row], skip: int, table: Table, reading: ReadOptions
) -> Found:
    counts = Counter(chain.from_iterable(cells for _, cells in rows))
    for number, cells in rows:
        if any(cells[len(nodes) :]) or (len(cells) < len(nodes) and not counts[""]):
            raise InputError(f"Row {number} has {len(cells)} values, but the matrix has {len(nodes)} nodes.")
    values = cell_values(counts, table, reading)
    for number, cells in rows if counts.keys() - values.keys() else ():
        check_numbers(values, number, cells, skip)
    if reading.no_edge is None:
        _ask_no_edge(counts, values, len(nodes))
    real = {cell: value for cell, value in values.items() if not math.isnan(value)}
    if (total := sum(counts[cell] for cell in real)) > limits.EDGES:
        raise InputError(f"The matrix has {total:,} edges; the limit is {limits.EDGES:,}.")
    edges = [
        (source, target, real[cell])
        for source, (_, cells) in zip(sources, rows, strict=True)
        for target, cell in zip(nodes, cells, strict=False)
        if cell in real
    ]
    return Found(nodes, edges)


def _ask_no_edge(counts: Counter[str], values: dict[str, float], nodes: int) -> None:
    tally: Counter[float] = Counter()
    blanks = 0
    for cell, count in counts.items():
        if math.isnan(values[cell]):
            blanks += count
        elif values[cell] in USUAL_MARKS:
            tally[values[cell]] += count
    # A blank diagonal says nothing about a number that fills much of the rest.
    if blanks and not (blanks == nodes > 3 and max(tally.values(), default=0) > nodes**2 / 3):
        return
    choices = {cell_text(mark): f"{cell_text(mark)} means no edge" for mark, _ in tally.most_common(4)}
    raise Ambiguous("Which number means no edge?", "no_edge", choices | {"none": "Every number is a weight"})
