"""Making a graph of a table, whichever way it is laid out."""

from collections.abc import Sequence
from typing import Any

from qlearning.files.edge_lists import edge_list, is_edge_list
from qlearning.files.matrices import labelled, unlabelled
from qlearning.files.options import ReadOptions
from qlearning.files.rows import Found, Row, without_margin
from qlearning.files.tables import Table, cell_text
from qlearning.problems import Ambiguous, Graph


def graph(table: Table, rows: list[Row], reading: ReadOptions, notes: dict[str, Any]) -> Graph:
    filled = [row for row in rows if any(row[1])]
    if notes:  # our own export, whose names are exact but for the guard against formulas
        reading = reading.but(layout="edges", letter_case="match")
        filled = [(n, [cell.removeprefix("'") or cell for cell in cells[:2]] + cells[2:]) for n, cells in filled]
    trimmed = without_margin(filled)
    found = None if reading.layout in ("edges", "matrix") else labelled(trimmed, table, reading)
    if found is None:
        square = len(filled) == max(len(cells) for _, cells in filled)
        listed = is_edge_list(trimmed, square, table, reading)
        found = edge_list(trimmed, table, reading) if listed else unlabelled(rows, table, reading)
    numbers = reading.numbers or found.numbers or _ask_numbers(found, table.name)
    return finished(found.edges, reading, {"nodes": found.nodes} | notes | {"numbers": numbers})


def finished(edges: Sequence[Any], reading: ReadOptions, fields: dict[str, Any]) -> Graph:
    """A graph with the start and goals that were asked for, in whatever letter case."""

    def node(name: Any) -> str:
        text, nodes = cell_text(name), fields["nodes"]
        alike = [] if text in nodes else [node for node in nodes if str(node).casefold() == text.casefold()]
        return alike[0] if len(alike) == 1 else text

    if reading.start is not None:
        fields = fields | {"start": node(reading.start)}
    if reading.goals:
        fields = fields | {"goals": [node(goal) for goal in reading.goals]}
    return Graph(**fields | {"edges": edges})


def _ask_numbers(found: Found, variable: str) -> str:
    weights = [edge[2] for edge in found.edges[:10_000]]
    rewarding = variable.lower().startswith("r") or min(weights, default=1) < 0 or 2 * weights.count(0) > len(weights)
    choices = {"cost": "Costs: find the cheapest route", "reward": "Rewards: collect the most"}
    raise Ambiguous("Are the numbers costs or rewards?", "numbers", dict(sorted(choices.items(), reverse=rewarding)))
