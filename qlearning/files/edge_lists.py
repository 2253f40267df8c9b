"""Tables with a row for each edge."""

import math
import re
import unicodedata
from collections import Counter
from collections.abc import Iterable
from itertools import chain

from qlearning.files.numerals import MISSING, is_number
from qlearning.files.options import ReadOptions
from qlearning.files.rows import Found, Row, cell_values, check_numbers
from qlearning.files.tables import Table, cell_text
from qlearning.problems import Ambiguous, InputError
from qlearning.problems.errors import quoted

SOURCE_WORDS = {"from", "source", "src", "origin", "start", "tail"}
TARGET_WORDS = {"to", "target", "dst", "dest", "destination", "end", "head"}
MEANINGS = dict.fromkeys(("cost", "distance", "length", "weight", "time"), "cost") | {"reward": "reward"}


def _words(heading: str) -> set[str]:
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", heading)
    return {word.removesuffix("s") for word in re.findall(r"[a-z]+", spaced.lower())}


def meaning(heading: str) -> str | None:
    """Whether a column's name says costs or rewards."""
    said = {MEANINGS[word] for word in _words(heading) & MEANINGS.keys()}
    return said.pop() if len(said) == 1 else None


def _column(header: list[str], words: set[str]) -> int | None:
    return next((at for at, heading in enumerate(header) if _words(heading) & words and not meaning(heading)), None)


def names_edges(header: list[str]) -> bool:
    source, target = _column(header, SOURCE_WORDS), _column(header, TARGET_WORDS)
    return (source is not None and target not in (None, source)) or (len(header) == 3 and bool(meaning(header[2])))


def _is_header(cells: list[str]) -> bool:
    return names_edges(cells) and not any(cell and is_number(cell) for cell in cells)


def is_edge_list(rows: list[Row], square: bool, table: Table, reading: ReadOptions) -> bool:
    if reading.layout:
        return reading.layout == "edges"
    first, width = rows[0][1], Counter(len(cells) for _, cells in rows[:200]).most_common(1)[0][0]
    mark = cell_text(reading.no_edge).lower()
    named = [cell for _, cells in rows[:200] for cell in cells[:2] if cell.lower() != mark and not is_number(cell)]
    if (
        any(_is_header(cells) for _, cells in rows[:5])
        or not any(map(is_number, first))
        or (width <= 3 and len(named) >= min(len(rows), 2))
    ):
        return True
    if width > 3 or any(not cell for _, cells in rows[:200] for cell in cells[:2]):
        return 2 * len(named) > 3 * len(rows[:200])
    if (len(rows) != width and not square) or (table.tuples and reading.no_edge is None and width == 3):
        return True
    ends = [cells[:2] for _, cells in rows]
    could_be_edges = width == 3 and all(len(set(pair)) == 2 and "".join(pair).isdecimal() for pair in ends)
    if not could_be_edges or reading.no_edge is not None:
        return False
    positions = {str(number + (reading.count_from or 0)) for number in range(len(rows))}
    if any(cell_text(name) not in positions for name in [reading.start, *reading.goals] if name is not None):
        return True
    choices = {"edges": "Edges: from, to, weight", "matrix": "A matrix"}
    raise Ambiguous("These rows of numbers could be edges or a matrix.", "layout", choices)


def edge_list(rows: list[Row], table: Table, reading: ReadOptions) -> Found:
    # Whatever stands above a header that names the columns is a title, however it is laid out.
    rows = rows[next((at for at, (_, cells) in enumerate(rows[:5]) if _is_header(cells)), 0) :]
    first = rows[0][1]
    seen = {cell for _, cells in rows[1:1000] for cell in cells[:2]}
    unnumbered = not any(cell and is_number(cell) for cell in first)
    headed = _is_header(first) or (unnumbered and len(first) > 2 and not seen & set(first[:2]))
    header, rows = (first, rows[1:]) if headed else ([], rows)
    width = len(header) or Counter(len(cells) for _, cells in rows[:200]).most_common(1)[0][0]
    if width < 2 or (width == 2 and any(map(meaning, first))):
        raise InputError("This is neither a table nor a maze. An edge list has the columns from, to and cost.")
    if width == 2 and not (headed or table.tuples or reading.layout):  # almost any text has two columns
        raise Ambiguous("Are these two columns edges without weights?", "layout", {"edges": "Each edge counts 1"})
    if not rows and reading.layout != "edges":
        raise InputError("There are no edges under the header.")
    source, target, weight = _columns(header, width, reading)
    for number, cells in rows:
        if len(cells) != width and (any(cells[width:]) or len(cells) <= max(source, target, weight or 0)):
            hint = " A decimal comma needs quotes or semicolons." if len(cells) == width + 1 else ""
            raise InputError(f"Row {number} has {len(cells)} cells, not {width}: {quoted(', '.join(cells))}.{hint}")
    rows = [row for row in rows if row[1] != header]  # pasted together, or printed over several pages
    values = cell_values({cells[weight] for _, cells in rows}, table, reading) if weight is not None else {}
    # A missing weight is a mistake here: an edge that is not there would simply not be listed.
    gaps = MISSING - {cell_text(reading.no_edge).lower() or None}
    values = {cell: value for cell, value in values.items() if cell.lower() not in gaps}
    for number, cells in rows:
        if not (cells[source] and cells[target]):
            raise InputError(f"Row {number}, cell {(target if cells[source] else source) + 1} has no node's name.")
        if weight is not None and cells[weight] not in values:
            check_numbers(values, number, [cells[weight]], weight)
    names = _spellings(chain.from_iterable((cells[source], cells[target]) for _, cells in rows), reading)
    edges = [
        (names[cells[source]], names[cells[target]], 1.0 if weight is None else values[cells[weight]])
        for _, cells in rows
    ]
    nodes = list(dict.fromkeys(names.values()))
    if all(node.isdecimal() and len(node) < 20 for node in nodes):
        nodes.sort(key=int)
    said = "cost" if weight is None and (headed or table.tuples) else meaning(header[weight or 0]) if headed else None
    return Found(nodes, [edge for edge in edges if not math.isnan(edge[2])], said)


def _columns(header: list[str], width: int, reading: ReadOptions) -> tuple[int, int, int | None]:
    """Where the source, the target and the weight are."""
    if not header:
        if width > 3:
            raise InputError(f"An edge list of {width} columns needs a header: from, to and cost or reward.")
        return 0, 1, 2 if width == 3 else None
    usable = [at for at, heading in enumerate(header) if heading and heading.lower() not in ("id", "index", "#")]
    source, target = _column(header, SOURCE_WORDS), _column(header, TARGET_WORDS)
    if source is None or target is None or source == target:
        source, target, *_ = [at for at in usable if not meaning(header[at])] + [-1, -1]
        if target < 0:
            raise InputError("The header should name the columns from, to and cost or reward.")
    others = [at for at in usable if at not in (source, target)]
    if reading.column is not None:
        others = [at for at in others if header[at].casefold() == reading.column.casefold()]
        if not others:
            raise InputError(f"There is no column of weights called {quoted(reading.column)}.")
    weights = [at for at in others if meaning(header[at])] or others
    if len(weights) > 1:
        raise Ambiguous("Which column holds the weights?", "column", {header[at]: header[at] for at in weights})
    return source, target, weights[0] if weights else None


def _spellings(names: Iterable[str], reading: ReadOptions) -> dict[str, str]:
    """The node that each spelling stands for: "paris" is "Paris", but "a" might not be "A"."""
    spellings = dict.fromkeys(names, "")
    first: dict[str, str] = {}
    for name in spellings:
        key = (
            name if reading.letter_case == "match" else " ".join(unicodedata.normalize("NFC", name).casefold().split())
        )
        spellings[name] = first.setdefault(key, re.sub(r"[\n\t]+", " ", name) if not name.isprintable() else name)
        if spellings[name] != name and len(name) < 3 and not reading.letter_case:
            choices = {"ignore": "The same node", "match": "Different nodes"}
            raise Ambiguous(f"Are {quoted(spellings[name])} and {quoted(name)} one node?", "letter_case", choices)
    return spellings
