"""Edits made to a graph outside its table, most of them on its drawing with web/board/pen.js."""

from collections.abc import Callable
from itertools import islice

from qlearning.figures import layout
from qlearning.problems import Graph, InputError, graph_editing
from qlearning.ui.parts import results
from qlearning.ui.parts.channel import Edit
from qlearning.ui.parts.sheets import cells
from qlearning.ui.parts.sheets.matrix import Matrix
from qlearning.ui.parts.sheets.rows import EdgeList
from qlearning.ui.parts.sheets.sheet import Sheet
from qlearning.ui.visitor.session import Workspace
lazy from qlearning.experiment.result import Result


def sheet_of(workspace: Workspace) -> Sheet:
    kind = Matrix if len(workspace.problem.nodes) <= layout.WHOLE_GRAPH else EdgeList
    return kind(workspace.problem, workspace.draft.typed)


def replace(workspace: Workspace, graph: Graph) -> None:
    change = sheet_of(workspace).following(graph)
    workspace.edit(change.problem, typed=change.typed)


def show(workspace: Workspace, result: Result | None) -> None:
    def apply(edit: Edit) -> None:
        replace(workspace, TOOLS[edit["tool"]](workspace.problem, edit))

    graph: Graph = workspace.problem
    spare = list(islice(graph_editing.spare_names(graph), 10)) if len(graph.nodes) <= layout.WHOLE_GRAPH else []
    results.editor(workspace, result, "pen", apply, spare_names=spare, placed=bool(graph.positions))


def _pinned(graph: Graph) -> Graph:
    """With every node held where it is drawn, so that none slips away from under the pointer."""
    if len(graph.nodes) > layout.WHOLE_GRAPH:
        return graph
    return graph_editing.moved(graph, {graph.nodes[node]: at for node, at in layout.drawing(graph).places.items()})


def _weighed(graph: Graph, edit: Edit) -> Graph:
    pair = edit["from"], edit["target"]
    try:
        weight = cells.number(edit["text"])
    except InputError as error:
        raise InputError(f"{pair[0]} → {pair[1]}: {error} The edge is as it was.") from None
    ways = [pair, pair[::-1]] if edit.get("both") or graph.undirected else [pair]
    given = {edge[:2] for edge in graph.edges}.intersection(ways)
    kept_shape = given and weight is not None
    return graph_editing.reweighted(graph if kept_shape else _pinned(graph), dict.fromkeys(given or [pair], weight))


def _moved(graph: Graph, edit: Edit) -> Graph:
    return graph_editing.moved(_pinned(graph), {edit["node"]: edit["at"]})


def _with_goal(graph: Graph, edit: Edit) -> Graph:
    return graph.but(goals=[goal for goal in graph.goals if goal != edit["node"]] + [edit["node"]] * edit["on"])


TOOLS: dict[str, Callable[[Graph, Edit], Graph]] = {
    "weigh": _weighed,
    "move": _moved,
    "add": lambda graph, edit: _moved(graph_editing.with_nodes(_pinned(graph), edit["node"]), edit),
    "delete": lambda graph, edit: graph_editing.without_node(_pinned(graph), edit["node"]),
    "rename": lambda graph, edit: graph_editing.renamed(graph, {edit["node"]: edit["text"]}),
    "start": lambda graph, edit: graph.but(start=edit["node"]),
    "goal": _with_goal,
    "tidy": lambda graph, edit: graph.but(positions=()),
}
