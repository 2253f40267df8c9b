"""The editable matrix, or for a large graph the edge list.

Cells are text, read by our own parser: as numbers, the editor would turn a pasted 1,5 into 15.
"""

import math
from dataclasses import dataclass
from typing import Any

import pandas as pd
import streamlit as st

from qlearning.figures.layout import WHOLE_GRAPH
from qlearning.files.numerals import read_numbers
from qlearning.files.tables import cell_text
from qlearning.problems import Ambiguous, Graph, InputError, graph_editing
from qlearning.problems.errors import quoted
from qlearning.ui import widgets
from qlearning.ui.session import Workspace

PAGE = 200


@dataclass
class _Sheet:
    """The editor reports all edits since it was given its table, so that table has to stay as it was."""

    key: str
    base: Graph
    table: pd.DataFrame
    page: int
    shows: Graph | None  # None once the table and its edits no longer add up to the graph


def show(workspace: Workspace) -> None:
    graph: Graph = workspace.problem
    matrix = len(graph.nodes) <= WHOLE_GRAPH
    slot = st.container(key="matrix" if matrix else "edges")
    pages = 1 if matrix else len(graph.edges) // PAGE + 1
    page = st.pagination(pages, key=f"edge-page-{pages}") - 1 if pages > 1 else 0
    sheet: _Sheet | None = st.session_state.get("sheet")
    if not (sheet and sheet.key in st.session_state and sheet.page == page and _same_edges(sheet.shows, graph)):
        number = st.session_state["sheets"] = st.session_state.get("sheets", 0) + 1
        table = _matrix(graph) if matrix else _edge_list(graph, page)
        sheet = st.session_state["sheet"] = _Sheet(f"sheet-{number}", graph, table, page, graph)
    fold = widgets.action(_fold, workspace, sheet, _edited_matrix if matrix else _edited_list)
    if matrix:
        columns = {
            f"to {at}": st.column_config.TextColumn(name, width=min(44 + 7 * len(name), 120))
            for at, name in enumerate(graph.nodes)
        }
        columns["_index"] = st.column_config.TextColumn("from ╲ to", disabled=True)
        height = min(35 * len(graph.nodes) + 38, 400)
        slot.data_editor(
            sheet.table,
            key=sheet.key,
            on_change=fold,
            column_config=columns,
            height=height,
            row_height=35,
            placeholder="",
            alt="The matrix of edges",
        )
        st.caption(
            f"Each cell is the {graph.numbers} of going from its row to its column, and empty means no edge. "
            "To paste a whole table, use Open."
        )
    else:
        slot.data_editor(
            sheet.table,
            key=sheet.key,
            on_change=fold,
            num_rows="dynamic",
            hide_index=True,
            height=350,
            placeholder="",
            alt="The list of edges",
        )


def _same_edges(shown: Graph | None, graph: Graph) -> bool:
    parts = ("nodes", "edges", "undirected", "numbers")
    return shown is graph or (shown is not None and all(getattr(shown, part) == getattr(graph, part) for part in parts))


def _matrix(graph: Graph) -> pd.DataFrame:
    cells = [[""] * len(graph.nodes) for _ in graph.nodes]
    for source, target, weight in zip(*(column.tolist() for column in graph.arcs), strict=True):
        cells[source][target] = cell_text(weight)
    return pd.DataFrame(cells, list(graph.nodes), [f"to {at}" for at in range(len(graph.nodes))], object)


def _edge_list(graph: Graph, page: int) -> pd.DataFrame:
    rows = [[cell_text(part) for part in edge] for edge in graph.edges[page * PAGE : (page + 1) * PAGE]]
    return pd.DataFrame(rows, columns=["from", "to", graph.numbers], dtype="string")


def _fold(workspace: Workspace, sheet: _Sheet, edited: Any) -> None:
    sheet.shows = None
    graph, intact = edited(sheet, st.session_state[sheet.key])
    workspace.change(nodes=graph.nodes, edges=graph.edges)
    sheet.shows = workspace.problem if intact else None


def _weight(text: str | None, source: str, target: str) -> float | None:
    cell = (text or "").strip()
    try:
        value = read_numbers([cell]).get(cell)
    except Ambiguous as question:
        raise InputError(f"{source} → {target}: {question.question} Type it without the comma.") from None
    if value is None:
        raise InputError(f"{source} → {target}: {quoted(cell)} is not a number. The graph is as it was.")
    return None if math.isnan(value) else value


def _edited_matrix(sheet: _Sheet, edits: dict[str, Any]) -> tuple[Graph, bool]:
    """The edited graph, and whether the editor still shows it as it is."""
    nodes, weights, intact = sheet.base.nodes, {}, not sheet.base.undirected
    for row, cells in edits["edited_rows"].items():
        for column, text in cells.items():
            pair = nodes[int(row)], nodes[int(column.removeprefix("to "))]
            weights[pair] = _weight(text, *pair)
            intact &= cell_text(weights[pair]) == (text or "")
    return graph_editing.reweighted(sheet.base, weights), intact


def _edited_list(sheet: _Sheet, edits: dict[str, Any]) -> tuple[Graph, bool]:
    rows = sheet.table.to_dict("records")
    for row, cells in edits["edited_rows"].items():
        rows[int(row)] |= cells
    rows = [row for at, row in enumerate(rows) if at not in edits["deleted_rows"]] + edits["added_rows"]
    edges = []
    for row in rows:
        source, target, text = ((row.get(column) or "").strip() for column in sheet.table.columns)
        if source and target and (weight := _weight(text, source, target)) is not None:  # others are half typed
            edges.append((source, target, weight))
    graph, first = sheet.base, sheet.page * PAGE
    nodes = dict.fromkeys([*graph.nodes, *(name for edge in edges for name in edge[:2])])
    return graph.but(nodes=nodes, edges=[*graph.edges[:first], *edges, *graph.edges[first + PAGE :]]), True
