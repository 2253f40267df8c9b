"""Tables with a row for each edge."""

import math
from itertools import chain

from qlearning.files.numerals import MISSING, is_number
from qlearning.files.reading import graphs, headed
from qlearning.files.reading.given import Given
from qlearning.files.reading.names import column, meaning, role, spellings
from qlearning.files.rows import Row, usual_width
from qlearning.files.tables import cell_text
from qlearning.problems import Ambiguous, Graph, InputError

COLUMNS_WANTED = (
    "the columns from, to and cost or reward, or for an MDP state, action, next_state, probability and reward"
)
NO_TARGET = ("from", "action", "probability", "reward_sd", "done")


def names_edges(header: list[str]) -> bool:
    ends = column(header, "from", "state"), column(header, "to")
    return None not in ends or (len(header) == 3 and bool(meaning(header[2])))


def could_be_edges(rows: list[Row]) -> bool:
    """Whether rows of numbers each join two numbered nodes."""
    return all(len(cells) == 3 and cells[0] != cells[1] and "".join(cells[:2]).isdecimal() for _, cells in rows)


def read(given: Given) -> Graph | None:
    at = headed.header_at(given, names_edges)
    if not (given.may_be("graph") and _is_edge_list(given, at is not None)):
        return None
    options, rows, first = given.options, given.packed, given.packed[0][1]
    seen = {cell for _, cells in rows[1:1000] for cell in cells[:2]}
    if at is None and len(first) > 2 and not (any(cell and is_number(cell) for cell in first) or seen & set(first[:2])):
        at = 0
    header, rows = ([], rows) if at is None else (rows[at][1], headed.under(given, at))
    width = len(header) or usual_width(rows)
    if width < 2 or (width == 2 and any(map(meaning, first))):
        raise InputError("This is neither a table nor a maze. An edge list has the columns from, to and cost.")
    if width == 2 and not (header or given.table.tuples or options.layout):  # almost any text has two columns
        raise Ambiguous("Are these two columns edges without weights?", "layout", {"edges": "Each edge counts 1"})
    if not rows and not (given.exported or options.layout):
        raise InputError("There are no edges under the header.")
    source, target, weight = _columns(given, header, rows, width)
    headed.check_widths(rows, width, 1 + max(source, target, weight or 0))
    for number, cells in rows:
        if not (cells[source] and cells[target]):
            raise InputError(f"{given.cell(number, target if cells[source] else source)} has no node's name.")
    values = {} if weight is None else _weights(given, rows, weight)
    names = spellings(chain.from_iterable((cells[source], cells[target]) for _, cells in rows), given)
    edges = [
        (names[cells[source]], names[cells[target]], 1.0 if weight is None else values[cells[weight]])
        for _, cells in rows
    ]
    if any(map(math.isnan, values.values())):
        given.skip([row for row, edge in zip(rows, edges, strict=True) if math.isnan(edge[2])])
        edges = [edge for edge in edges if not math.isnan(edge[2])]
    nodes = list(dict.fromkeys(names.values()))
    if all(node.isdecimal() and len(node) < 20 for node in nodes):
        nodes.sort(key=int)
    if weight is None:
        said = "cost" if header or given.table.tuples else None
    else:
        said = meaning(header[weight]) if header else None
    numbers = graphs.numbers(given, edges, said, given.table.name)
    return graphs.graph(given, nodes, edges, numbers=numbers, **given.table.rules)


def _is_edge_list(given: Given, has_header: bool) -> bool:
    options, rows = given.options, given.packed
    if options.layout:
        return options.layout == "edges"
    width, mark = usual_width(rows), cell_text(options.no_edge).lower()
    named = [cell for _, cells in rows[:200] for cell in cells[:2] if cell.lower() != mark and not is_number(cell)]
    if has_header or not any(map(is_number, rows[0][1])) or (width <= 3 and len(named) >= min(len(rows), 2)):
        return True
    if width > 3 or any(not cell for _, cells in rows[:200] for cell in cells[:2]):
        return 2 * len(named) > 3 * len(rows[:200])
    square = len(rows) in (width, max(len(cells) for _, cells in given.filled))
    if not square or (given.table.tuples and options.no_edge is None and width == 3):
        return True
    if not could_be_edges(rows) or options.no_edge is not None:
        return False
    positions = {str(number + (options.count_from or 0)) for number in range(len(rows))}
    if any(cell_text(name) not in positions for name in [*options.starts, *options.goals]):
        return True
    choices = {"edges": "Edges: from, to, weight", "matrix": "A matrix"}
    raise Ambiguous("These rows of numbers could be edges or a matrix.", "layout", choices)


def _columns(given: Given, header: list[str], rows: list[Row], width: int) -> tuple[int, int, int | None]:
    """Where the source, the target and the weight are."""
    if not header:
        if width > 3:
            raise InputError(f"A table of {width} columns needs a header that names {COLUMNS_WANTED}.")
        return 0, 1, 2 if width == 3 else None
    source, target = column(header, "from", "state"), column(header, "to")
    if source is None or target is None:  # then the first two that could be, unless their names say otherwise
        free = [at for at in headed.other_columns(header, ()) if not meaning(header[at])]
        if len(free) < 2 or role(header[free[0]]) not in ("from", "state", None) or role(header[free[1]]) in NO_TARGET:
            raise InputError(f"The header should name {COLUMNS_WANTED}.")
        source, target = free[:2]
    weight = headed.weight_column(given, header, rows, headed.other_columns(header, (source, target)))
    given.skip_columns(header, (source, target, weight))
    return source, target, weight


def _weights(given: Given, rows: list[Row], at: int) -> dict[str, float]:
    # A missing weight is a mistake here: an edge that is not there would simply not be listed.
    gaps = MISSING - {cell_text(given.options.no_edge).lower() or None}
    values = given.values({cells[at] for _, cells in rows})
    values = {cell: value for cell, value in values.items() if cell.lower() not in gaps}
    headed.check_cells(given, rows, at, values)
    return values
