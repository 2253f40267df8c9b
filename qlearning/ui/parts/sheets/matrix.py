"""A graph as its matrix, with the nodes' names in the first column."""

from collections.abc import Mapping, Sequence
from itertools import islice
from typing import ClassVar

from qlearning.figures.layout import WHOLE_GRAPH
from qlearning.figures.names import told_apart
from qlearning.files.numerals import is_number
from qlearning.files.tables import cell_text
from qlearning.problems import Graph, InputError, graph_editing
from qlearning.ui.parts.sheets import cells
from qlearning.ui.parts.sheets.cells import Block
from qlearning.ui.parts.sheets.sheet import Change, Fault, Sheet, steps
lazy from qlearning.experiment.result import Result

#: By the positions of two nodes: text that is no number, and why not.
Unread = dict[tuple[int, int], tuple[str, str]]


class Matrix(Sheet):
    name, label, invite, words, square = "matrix", "The matrix of edges", "new node", 1, True
    tools: ClassVar[Mapping[str, str]] = {"without": "Remove this node"}
    problem: Graph

    @property
    def headings(self) -> Sequence[str]:
        return ["from ╲ to", *self.problem.nodes]

    @property
    def hint(self) -> str:
        return f"The {self.problem.numbers} of going from a row to a column. Empty means no edge."

    @property
    def _unread(self) -> Unread:
        return {(source, target): (text, why) for source, target, text, why in self.typed or ()}

    @property
    def faults(self) -> list[Fault]:
        nodes = self.problem.nodes
        return [Fault(f"{nodes[a]} → {nodes[b]}: {why}", [(a, b + 1)]) for (a, b), (_, why) in self._unread.items()]

    def __len__(self) -> int:
        return len(self.problem.nodes)

    def texts(self, rows: range) -> Block:
        texts = [[name] + [""] * len(self) for name in self.problem.nodes]
        for source, target, weight in zip(*(column.tolist() for column in self.problem.arcs), strict=True):
            texts[source][target + 1] = cell_text(weight)
        for (source, target), (text, _) in self._unread.items():
            texts[source][target + 1] = text
        return texts[rows.start : rows.stop]

    def shown_as(self, texts: Block) -> list[Mapping[str, str]]:
        return [told_apart(self.problem.nodes, 12)]

    def taken(self, result: Result, rows: range) -> list[tuple[int, int]]:
        return [(source, target + 1) for source, target in steps(result)]

    def written(self, row: int, column: int, block: Block) -> Change:
        if _is_labelled(block, column):
            row, column, block = 0, 0, block[1:]
        texts = {(a, b - 1): text for a, line in enumerate(block, row) for b, text in enumerate(line, column)}
        graph = self.problem
        needed = max((max(pair) + 1 for pair, text in texts.items() if text), default=0)
        graph = graph_editing.with_nodes(graph, *islice(graph_editing.spare_names(graph), max(needed - len(self), 0)))
        texts = {pair: text for pair, text in texts.items() if max(pair) < len(graph.nodes)}
        if names := {graph.nodes[a]: text for (a, b), text in texts.items() if b < 0 and text}:
            graph = graph_editing.renamed(graph, names)
        weights, unread = {}, {pair: kept for pair, kept in self._unread.items() if pair not in texts}
        for (a, b), text in texts.items():
            try:
                if b >= 0:
                    weights[graph.nodes[a], graph.nodes[b]] = cells.number(text)
            except InputError as error:
                unread[a, b] = text, str(error)
        return self._change(graph_editing.reweighted(graph, weights), unread)

    def without(self, row: int) -> Change:
        return self.following(graph_editing.without_node(self.problem, self.problem.nodes[row]))

    def following(self, problem: Graph) -> Change:
        """Text stays with its two nodes, until one of them goes or their edge is given another number."""
        old, new = ({edge[:2]: edge[2] for edge in graph.edges} for graph in (self.problem, problem))
        before = self.problem.nodes
        after = problem.nodes if len(problem.nodes) >= len(before) else before  # only then may names have changed
        unread = {
            (problem.number[after[a]], problem.number[after[b]]): kept
            for (a, b), kept in self._unread.items()
            if {after[a], after[b]} <= problem.number.keys()
            and old.get((before[a], before[b])) == new.get((after[a], after[b]))
        }
        return self._change(problem, unread)

    def _change(self, graph: Graph, unread: Unread) -> Change:
        change = Change(graph, {self.name: [[*pair, *kept] for pair, kept in unread.items()]} if unread else None)
        if unread and len(graph.nodes) > WHOLE_GRAPH:  # an edge list has no cell to keep it in
            raise InputError(f"{Matrix(*change).faults[0].message} The graph is as it was.")
        return change


def _is_labelled(block: Block, column: int) -> bool:
    """Whether a block has the nodes' names along its top and down its side. A symmetric matrix only seems to."""
    names = block[0][1:] if len(block) > 1 else []
    if not names or names != [line[0] for line in block[1:] if line]:
        return False
    return all(names) and (column == 0 or not any(map(is_number, names)))
