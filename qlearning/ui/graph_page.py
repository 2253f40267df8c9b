"""The Graph page."""

import streamlit as st

from qlearning.problems import Graph, graph_editing
from qlearning.ui import address, gallery, graph_editor, results, session, toolbar, widgets
from qlearning.ui.session import Workspace

LISTED_NODES = 2000  # past this, names are typed rather than picked


def show() -> None:
    address.arrive("graph")
    workspace = session.current().workspace
    menus = st.container()
    status = results.Status(workspace)
    status.show()
    left, right = st.container(key="picture-first").columns([9, 11], gap="medium")
    with right:
        results.board(workspace, status.result)
    with menus:
        toolbar.for_editor(workspace, _menus)
    with left:
        results.findings(workspace, status.result)
        _ends(workspace)
        graph_editor.show(workspace)
        gallery.about(workspace)
    if status.result:
        left, right = st.columns([9, 11], gap="medium")
        with right:
            results.curves(workspace, status.result, 480)
        with left:
            results.q_table(status.result)
            results.work_done(workspace, status.result)
    address.follow(workspace.draft.token)
    status.finish()


def _ends(workspace: Workspace) -> None:
    graph: Graph = workspace.problem
    with st.container(horizontal=True, vertical_alignment="bottom", wrap=False, gap="xsmall"):
        if len(graph.nodes) <= LISTED_NODES:
            widgets.bound(
                st.selectbox,
                "Start",
                "start",
                graph.start,
                lambda name: workspace.change(start=name),
                options=graph.nodes,
            )
            widgets.bound(
                st.multiselect,
                "Goals",
                "goals",
                list(graph.goals),
                lambda names: workspace.change(goals=names),
                options=graph.nodes,
                select_all=False,
            )
        else:
            widgets.bound(st.text_input, "Start", "typed-start", graph.start, lambda name: workspace.change(start=name))
            widgets.bound(
                st.text_input,
                "Goals, with ; between",
                "typed-goals",
                "; ".join(graph.goals),
                lambda names: workspace.change(goals=names.split(";")),
            )


def _menus(workspace: Workspace) -> None:
    graph: Graph = workspace.problem
    st.button("Undo", icon=":material/undo:", on_click=widgets.action(workspace.undo), disabled=not workspace.past)
    st.button("Redo", icon=":material/redo:", on_click=widgets.action(workspace.redo), disabled=not workspace.future)
    with (menu := widgets.menu("Nodes", "scatter_plot", "graph-nodes")):
        if menu.open:
            with st.container(width=400):
                _nodes(workspace)
    with (menu := widgets.menu("Rules", "rule", "graph-rules")):
        if menu.open:

            def set_numbers(numbers: str) -> None:
                workspace.change(numbers=numbers, goal_ends=workspace.problem.goal_ends or numbers == "cost")

            widgets.field(graph, "numbers", set_numbers, "graph", format_func=lambda meaning: f"{meaning}s")
            widgets.field(graph, "undirected", workspace.change, "graph")
            widgets.field(graph, "goal_ends", workspace.change, "graph", disabled=graph.numbers == "cost")


def _nodes(workspace: Workspace) -> None:
    graph, typed = workspace.problem, st.session_state
    row = {"horizontal": True, "vertical_alignment": "bottom", "wrap": False}
    with st.form("add-node", clear_on_submit=True, border=False), st.container(**row):  # type: ignore[arg-type]
        st.text_input("New node", key="new-node")
        add = widgets.action(lambda: workspace.edit(graph_editing.with_node(workspace.problem, typed["new-node"])))
        st.form_submit_button("Add", on_click=add)
    with st.form("change-node", border=False):
        with st.container(**row):  # type: ignore[arg-type]
            if len(graph.nodes) <= LISTED_NODES:
                st.selectbox("Node", graph.nodes, key="old-name")
            else:
                st.text_input("Node", key="old-name")
            st.text_input("New name", key="new-name")
        with st.container(horizontal=True):
            rename = widgets.action(
                lambda: workspace.edit(graph_editing.renamed(workspace.problem, typed["old-name"], typed["new-name"]))
            )
            st.form_submit_button("Rename", on_click=rename)
            remove = widgets.action(
                lambda: workspace.edit(graph_editing.without_node(workspace.problem, typed["old-name"]))
            )
            st.form_submit_button("Remove", on_click=remove)
