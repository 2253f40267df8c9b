"""The Graph page."""

from collections.abc import Callable
from typing import Any

import streamlit as st

from qlearning.problems import Graph, graph_editing
from qlearning.ui.pages import graph_editor, sheet_page
from qlearning.ui.parts import widgets
from qlearning.ui.parts.sheets.sheet import Change
from qlearning.ui.visitor import address, session
from qlearning.ui.visitor.session import Workspace


def show() -> None:
    address.arrive("graph")
    workspace = session.current().workspace
    sheet = graph_editor.sheet_of(workspace)
    sheet_page.show(workspace, sheet, Change(graph_editing.BLANK), _menus, _ends, graph_editor.show)


def _node(graph: Graph, label: str, shown: str | None, write: Callable[[Any], object], **style: Any) -> None:
    if len(graph.nodes) <= sheet_page.LISTED:
        widgets.bound(st.selectbox, label, label, shown, write, options=graph.nodes, **style)
    else:
        widgets.bound(st.text_input, label, f"typed {label}", shown or "", write)


def _ends(workspace: Workspace) -> None:
    graph: Graph = workspace.problem
    _node(graph, "Start", graph.start, lambda name: workspace.change(start=name))
    sheet_page.names("Goals", graph.nodes, graph.goals, lambda names: workspace.change(goals=names), placeholder="none")


def _menus(workspace: Workspace) -> None:
    graph: Graph = workspace.problem
    with (menu := widgets.menu("Nodes", "scatter_plot", "graph-nodes")):
        if menu.open:
            with st.container(width=400):
                _nodes(workspace)
    with (menu := widgets.menu("Rules", "rule", "graph-rules")):
        if menu.open:

            def set_numbers(numbers: str) -> None:
                workspace.change(numbers=numbers, goal_ends=workspace.problem.goal_ends or numbers == "cost")

            widgets.field(graph, "numbers", set_numbers, "graph", format_func="{}s".format)
            widgets.field(graph, "undirected", workspace.change, "graph")
            widgets.field(graph, "goal_ends", workspace.change, "graph", disabled=graph.numbers == "cost")


def _nodes(workspace: Workspace) -> None:
    """No node is chosen until the person chooses one, so a second click on Remove has nothing to remove."""
    graph, typed = workspace.problem, st.session_state
    chosen = typed.get("chosen node") if typed.get("chosen node") in graph.number else None

    def edit(change: Callable[[Graph], Graph]) -> Callable[[], None]:
        return widgets.action(lambda: graph_editor.replace(workspace, change(workspace.problem)))

    def on_chosen(change: Callable[[Graph, str], Graph]) -> Callable[[], None]:
        return edit(lambda graph: change(graph, name) if (name := typed.pop("chosen node", None)) else graph)

    row: dict[str, Any] = {"horizontal": True, "vertical_alignment": "bottom", "wrap": False}
    with st.form("add-node", clear_on_submit=True, border=False), st.container(**row):
        st.text_input("New node", key="new-node")
        st.form_submit_button("Add", on_click=edit(lambda graph: graph_editing.with_nodes(graph, typed["new-node"])))
    with st.container(**row):
        _node(graph, "Node", chosen, lambda name: typed.update({"chosen node": name}))
        st.button("Remove", on_click=on_chosen(graph_editing.without_node), disabled=not chosen)
    with st.form("rename-node", clear_on_submit=True, border=False), st.container(**row):
        st.text_input("New name", key="new-name")
        rename = on_chosen(lambda graph, name: graph_editing.renamed(graph, {name: typed["new-name"]}))
        st.form_submit_button("Rename", on_click=rename, disabled=not chosen)
