"""Square tables of weights, labelled or not."""

import math
from collections import Counter
from collections.abc import Sequence
from itertools import chain

from qlearning.files.numerals import is_number
from qlearning.files.reading import graphs
from qlearning.files.reading.edge_lists import could_be_edges, names_edges
from qlearning.files.reading.given import Given
from qlearning.files.reading.grids import KINDS
from qlearning.files.reading.headed import is_total
from qlearning.files.reading.names import folded, known_as
from qlearning.files.rows import Row, usual_width, without_margin
from qlearning.files.tables import cell_text
from qlearning.problems import Ambiguous, Graph, InputError, limits, words
from qlearning.problems.errors import quoted

USUAL_MARKS = (0, -1, -99, -100, -999, -9999, 99, 999, 9999, 99999, 999999, 1e9)


def read_labelled(given: Given) -> Graph | None:
    """A matrix with names along its top, its side or both."""
    if not given.may_be("graph") or given.exported or given.table.tuples or given.options.layout in ("edges", "matrix"):
        return None
    if not 1 < len(given.packed) <= len(given.columns) + 5:
        return None
    _bring_labels_left(given)
    for at in range(min(3, len(given.packed) - 1)):  # a heading may take more than one line
        if graph := _labelled_both_ways(given, at):
            return graph
        if any(cell and is_number(cell) for cell in given.packed[at][1]):
            break
    (top, header), *below = given.packed
    width, side = len(header), [cells[0] for _, cells in given.packed]
    if (not any(map(is_number, header)) and not names_edges(header)) or (_counts_up(header) and width != 3):
        if any("" in cells[:2] for _, cells in below):  # it is no edge list, so an empty row is a node's
            below = [row for row in without_margin(given.rows) if row[0] > top][: max(width, len(below))]
            below += [(below[-1][0] + 1, [""] * width)] * (len(below) == width - 1)
        if len(below) == width and _all_numbers(below):
            if could_be_edges(below) and given.options.no_edge is None and not given.options.layout:
                choices = {"edges": "Edges: from, to, weight", "labelled": "A matrix"}
                raise Ambiguous("The rows under this header could be edges or a matrix.", "layout", choices)
            return _graph(given, header, header, below, given.columns)
    weights = [(number, cells[1:]) for number, cells in given.packed]
    if len(side) == width - 1 > 2 and not any(map(is_number, side)) and _all_numbers(weights):
        return _graph(given, side, side, weights, given.columns[1:])
    return None


def _bring_labels_left(given: Given) -> None:
    """A last column that repeats the names along the top holds the rows' labels, and gives the nodes' order."""
    (_, header), *below = given.packed
    count, names = len(below), header[: len(below)]
    if len(given.columns) != count + 1 or any(map(is_number, names)):
        return
    labels = ["".join(cells[count:]) for _, cells in below]
    if sorted(names) == sorted(labels):
        order = [count, *map(names.index, labels)]
        given.packed = [(number, ["".join(cells[at : at + 1]) for at in order]) for number, cells in given.packed]
        given.columns = [given.columns[at] for at in order]


def _labelled_both_ways(given: Given, at: int) -> Graph | None:
    (_, header), *below = given.packed[at:]
    cornerless = all(len(cells) == len(header) + 1 for _, cells in below[:3])
    names = header if cornerless else header[1:]
    sides = {folded(cells[0]) for _, cells in below}
    while names and (is_total(names[-1]) or (folded(names[-1]) not in sides and _holds_words(below, len(names)))):
        names = names[:-1]
    totals = [below.pop()] if is_total(below[-1][1][0]) else []
    alike = {folded(name): name for name in names} | {name: name for name in names}
    matches = [alike.get(cells[0], alike.get(folded(cells[0]))) for _, cells in below]
    known, numeric = len(set(matches) - {None}), all(map(is_number, names))
    whole = known == len(names)
    if len(set(names)) < len(names) or not all(names) or 2 * known <= len(below):
        return None
    spare = len(header) + cornerless > len(names) + 1
    if not whole and (numeric or 2 * sum(map(is_number, names)) >= len(names)):
        return None
    if (at or spare) and not (whole and known > 2):  # only what is plainly a matrix may leave anything out
        return None
    weights = [(number, cells[1 : len(names) + 1 if spare else None]) for number, cells in below]
    if (names_edges(header) or 2 * known < len(names)) and not _all_numbers(
        [(number, cells[1:]) for number, cells in below]
    ):
        return None
    in_doubt = numeric and not cornerless and is_number(header[0]) and not hasattr(given.source, "columns")
    if in_doubt and not _numbers_are_labels(given.packed[at:], given.options.layout):
        return None
    for (number, cells), match in zip(below, matches, strict=True):
        if match is None:
            raise InputError(f"Row {number} is labelled {quoted(cells[0])}, but no column is.")
        if matches.count(match) > 1:
            raise InputError(f"Two rows are labelled {quoted(cells[0])}.")
    given.skip(given.packed[:at] + totals)
    given.skip_columns([""] * cornerless + header, range(len(names) + 1))
    return _graph(given, names, list(map(str, matches)), weights, given.columns[1:])


def _holds_words(rows: list[Row], column: int) -> bool:
    cells = [cell for _, row in rows for cell in row[column : column + 1] if cell]
    return any(len(cell) > 1 for cell in cells) and not any(map(is_number, cells))


def _all_numbers(rows: list[Row]) -> bool:
    return all(map(is_number, {cell for _, cells in rows for cell in cells}))


def _counts_up(cells: list[str]) -> bool:
    return cells in ([str(n + first) for n in range(len(cells))] for first in (0, 1))


def _numbers_are_labels(rows: list[Row], layout: str | None) -> bool:
    """A symmetric matrix also has the same numbers along its top and its side."""
    corner, *names = rows[0][1]
    if layout or corner:
        return layout == "labelled"
    counted = _counts_up(names)
    diagonal = [cells[at : at + 1] for at, (_, cells) in enumerate(rows)]
    if (counted and (len(names) > 3 or names[0] == "0")) or any(any(cell) for cell in diagonal):
        return True
    choices = {"matrix": "They are weights", "labelled": "They name the nodes"}
    likeliest_first = dict(reversed(choices.items())) if counted else choices
    raise Ambiguous("Are the first row and column weights, or names?", "layout", likeliest_first)


def read_unlabelled(given: Given) -> Graph | None:
    """An empty row or column may be a margin, or a node with no way out or in. Squareness decides."""
    if not given.may_be("graph"):
        return None
    rows = given.rows
    while len(rows) > 1 and not any(rows[0][1]) and not any(any(cells[:1]) for _, cells in rows):
        rows = [(number, cells[1:]) for number, cells in rows[1:]]
    filled = [row for row in rows if any(row[1])]
    width, trimmed = max(len(cells) for _, cells in rows), without_margin(filled)
    if len(filled) == width or not any("" in cells for _, cells in trimmed):
        rows = filled if len(filled) == width else trimmed
        width = width if any("" in cells for _, cells in rows) else usual_width(rows)
    elif len(given.packed) == len(given.columns) and not any("" in cells for _, cells in given.packed):
        rows, width = given.packed, len(given.columns)  # an empty column runs through it
    elif len(rows) > width and not any(any(cells) for _, cells in rows[width:]):
        rows = rows[:width]
    elif len(rows) == width - 1:  # a spreadsheet does not keep the goal's empty last row
        if len(filled) == max(len(cells) for _, cells in trimmed):
            raise InputError("It is unclear whether the empty column is a node. Label the rows and columns.")
        rows = [*rows, (rows[-1][0] + 1, [""] * width)]
    if len(rows) != width:
        oblong = f"A matrix is square, but this has {len(rows):,} rows of {width:,} cells."
        if given.options.kind or given.options.no_edge is not None or not _all_numbers(rows):
            raise InputError(oblong)
        raise Ambiguous(f"{oblong} Is it a maze?", "kind", {"maze": KINDS["maze"]})
    given.offers["count_from"] = 0
    names = [str(number + (given.options.count_from or 0)) for number in range(width)]
    return _graph(given, names, names, rows, range(width))


def _graph(given: Given, nodes: list[str], sources: list[str], rows: list[Row], columns: Sequence[int]) -> Graph:
    counts = Counter(chain.from_iterable(cells for _, cells in rows))
    for number, cells in rows:
        # A spreadsheet does not keep the blanks at the end of a row.
        if any(cells[len(nodes) :]) or (len(cells) < len(nodes) and not counts[""]):
            raise InputError(f"Row {number} has {len(cells)} values, but the matrix has {len(nodes)} nodes.")
    values = given.values(counts)
    for number, cells in rows if counts.keys() - values.keys() else ():
        for column, cell in zip(columns, cells, strict=False):
            if cell not in values:
                raise InputError(f"Row {number}, cell {column + 1} is {quoted(cell)}, where a number belongs.")
    real = {cell: value for cell, value in values.items() if not math.isnan(value)}
    if given.options.no_edge is None:
        position = {node: at for at, node in enumerate(nodes)}
        diagonal = [
            cell for source, (_, cells) in zip(sources, rows, strict=True) for cell in cells[position[source] :][:1]
        ]
        leaving = sum(not real.keys().isdisjoint(cells) for _, cells in rows)
        _ask_no_edge(counts, Counter(diagonal), real, len(nodes), leaving)
    if (total := sum(counts[cell] for cell in real)) > limits.EDGES:
        raise InputError(f"The matrix has {total:,} edges; the limit is {limits.EDGES:,}.")
    edges = [
        (source, target, real[cell])
        for source, (_, cells) in zip(sources, rows, strict=True)
        for target, cell in zip(nodes, cells, strict=False)
        if cell in real
    ]
    numbers = graphs.numbers(given, edges, name=given.table.name)
    if numbers == "reward":
        _ask_places(given, nodes, edges)
    return graphs.graph(given, nodes, edges, numbers=numbers)


def _ask_no_edge(
    counts: Counter[str], diagonal: Counter[str], real: dict[str, float], nodes: int, leaving: int
) -> None:
    """Blanks show how missing edges are marked only off the diagonal, in the rows of nodes that can be left."""
    blanks = leaving * (nodes - 1) - sum(counts[cell] - diagonal[cell] for cell in real)
    tally: Counter[float] = Counter()
    for cell, value in real.items():
        if value in USUAL_MARKS:
            tally[value] += counts[cell] - diagonal[cell]
    full = sum(counts[cell] for cell in real) == nodes**2
    if not full and max(tally.values(), default=0) <= 4 * blanks:  # a stray blank among many marks shows nothing
        return
    marks = [mark for mark, _ in tally.most_common(4)]
    if marks[:1] == [0] and -1 in marks:  # beside −1, 0 is an edge that pays nothing
        marks.insert(0, -1)
    choices = {cell_text(mark): f"{cell_text(mark)} means no edge" for mark in marks}
    raise Ambiguous("Which number means no edge?", "no_edge", choices | {"none": "Every number is a weight"})


def _ask_places(given: Given, nodes: list[str], edges: list[graphs.Edge]) -> None:
    """An R matrix marks its goal with a large reward for entering it, and that need not be the last node."""
    options = given.options
    if options.goals:
        goals = [known_as(goal, nodes) for goal in options.goals]
        if not options.starts and nodes[0] in goals and (others := [node for node in nodes if node not in goals]):
            raise Ambiguous("The first node is a goal, so which is the start?", "start", {n: n for n in others[:9]})
        return
    top = max((edge[2] for edge in edges), default=0)
    paid = dict.fromkeys(target for _, target, reward in edges if reward > top / 2)
    if top > 0 and nodes[-1] not in paid and 2 * len(paid) <= len(nodes):
        best = next(target for _, target, reward in edges if reward == top)
        question = f"The reward of {words.number(top)} is for entering node {quoted(best)}. Which is the goal?"
        raise Ambiguous(question, "goal", {node: node for node in [best, *list(paid)[:8], nodes[-1]]})
