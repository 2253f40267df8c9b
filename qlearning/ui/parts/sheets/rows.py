"""Problems that are lists of rows: a large graph's edges, and an MDP's outcomes."""

from abc import abstractmethod
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from typing import Any, ClassVar

import numpy as np

from qlearning.files.reading.names import role
from qlearning.files.tables import cell_text
from qlearning.problems import Graph, InputError, words
from qlearning.ui.parts.sheets import cells
from qlearning.ui.parts.sheets.cells import Block
from qlearning.ui.parts.sheets.sheet import Change, Fault, Sheet, steps
lazy from qlearning.experiment.result import Result

Row = tuple[Any, ...]  # names, then numbers, or text in the place of one that could not be read
MOST_FAULTS = 200


class Rows(Sheet):
    """Until all its rows make a problem, the last one that they made stands, and the difference is kept as typed."""

    invite = "new row"
    tools: ClassVar[Mapping[str, str]] = {"inserted": "Add a row below", "without": "Remove this row"}
    #: For each column of numbers, what an empty cell stands for. None if it may not be empty.
    defaults: ClassVar[Sequence[float | None]]

    @abstractmethod
    def built(self, rows: list[Row]) -> Any:
        """The problem with other rows."""

    @property
    def columns(self) -> Sequence[str]:
        """All that there can be, though the last may be out of sight."""
        return self.headings

    def blamed(self, rows: list[Row]) -> list[tuple[int, int]]:
        """The cells that keep whole rows from making a problem."""
        return []

    @cached_property
    def rows(self) -> Sequence[Row]:
        own = getattr(self.problem, self.problem.content)
        if not self.typed:
            return own
        return [*own[: self.typed["before"]], *map(tuple, self.typed["rows"]), *own[len(own) - self.typed["after"] :]]

    @property
    def faults(self) -> list[Fault]:
        return [Fault(*fault) for fault in self.typed["faults"]] if self.typed else []

    @property
    def whole_rows(self) -> list[Row]:
        """Those that lack nothing."""
        return [self._filled(row) for row in self.rows if not any(self._faults_of(0, row))]

    def __len__(self) -> int:
        return len(self.rows)

    def texts(self, rows: range) -> Block:
        return [
            [self._text(column, cell) for column, cell in enumerate(row)] for row in self.rows[rows.start : rows.stop]
        ]

    def _text(self, column: int, cell: Any) -> str:
        return cell_text(cell)

    def written(self, row: int, column: int, block: Block) -> Change:
        width = len(self.columns)
        if (
            len(block) > 1
            and len(block[0]) > 1
            and all(map(_same_heading, block[0], self.columns[column:], strict=False))
        ):
            block = block[1:]
        if any(any(line[width - column :]) for line in block):
            raise InputError(f"What was pasted runs past the last of the {width} columns. Paste it further left.")
        rows = [*self.rows, *[()] * (row + len(block) - len(self))]
        for at, line in enumerate(block, row):
            padded = [*rows[at], *[""] * width]
            padded[column : column + len(line)] = (self._value(*cell) for cell in enumerate(line, column))
            rows[at] = tuple(padded[:width])
        return self.settled(rows)

    def inserted(self, row: int) -> Change:
        """The new row begins like the one above it: another edge of a node, or another outcome of an action."""
        return self.settled([*self.rows[: row + 1], self.rows[row][: self.words - 1], *self.rows[row + 1 :]])

    def without(self, row: int) -> Change:
        return self.settled([*self.rows[:row], *self.rows[row + 1 :]])

    def following(self, problem: Any) -> Change:
        if self.faults:
            raise InputError(f"The table has to be mended first. {self.faults[0].message}")
        return Change(problem)

    def _value(self, column: int, text: str) -> Any:
        try:
            return text if column < self.words else "" if (value := cells.number(text)) is None else value
        except InputError:
            return text

    def settled(self, rows: list[Row]) -> Change:
        """Empty rows keep their places, since the person may already be typing below them."""
        while rows and _is_empty(rows[-1]):
            rows.pop()
        problem, (before, after) = self.problem, _shared_ends(self.problem, rows)
        changed = [at for at in range(before, len(rows) - after) if not _is_empty(rows[at])]
        faults = [fault for at in changed for fault in self._faults_of(at, rows[at])][:MOST_FAULTS]
        if not faults:
            whole = rows.copy()
            for at in changed:
                whole[at] = self._filled(rows[at])
            try:
                problem = self.built([row for row in whole if not _is_empty(row)])
            except InputError as error:
                faults = [Fault(str(error), self.blamed(whole)[:MOST_FAULTS])]
            else:
                own = iter(getattr(problem, problem.content))
                rows = [() if _is_empty(row) else next(own) for row in rows]
                before, after = _shared_ends(problem, rows)
        typed = {"before": before, "after": after, "rows": rows[before : len(rows) - after], "faults": faults}
        return Change(problem, {self.name: typed} if faults or typed["rows"] else None)

    def _filled(self, row: Row) -> Row:
        row = (*row, *[""] * len(self.columns))
        numbers = zip(row[self.words :], self.defaults, strict=False)
        return (*row[: self.words], *(default if cell == "" else cell for cell, default in numbers))

    def _faults_of(self, at: int, row: Row) -> Iterator[Fault]:
        for column, cell in enumerate(self._filled(row)):
            try:
                if cell in ("", None):
                    raise InputError(f"its {self.columns[column]} is missing.")
                if column >= self.words and isinstance(cell, str):
                    cells.number(cell)
            except InputError as error:
                yield Fault(f"Row {at + 1:,}: {error}", [(at, column)])


def _same_heading(pasted: str, ours: str) -> bool:
    return role(pasted) is not None and role(pasted) == role(ours)


def _is_empty(row: Row) -> bool:
    return not row or (row[0] == "" and all(cell == "" for cell in row))


def _shared_ends(problem: Any, rows: Sequence[Row]) -> tuple[int, int]:
    """How many rows at the top, and how many at the bottom, are the problem's own."""
    own = getattr(problem, problem.content)
    most = min(len(own), len(rows))
    before = next((at for at in range(most) if own[at] != rows[at]), most)
    return before, next((at for at in range(most - before) if own[-1 - at] != rows[-1 - at]), most - before)


class EdgeList(Rows):
    name, label, words, defaults = "edges", "The list of edges", 2, (None,)
    problem: Graph

    @property
    def headings(self) -> Sequence[str]:
        return "source", "target", self.problem.numbers

    @property
    def hint(self) -> str:
        return f"{words.count(len(self), 'edge')}. A new name adds a node."

    def taken(self, result: Result, rows: range) -> list[tuple[int, int]]:
        """Of several edges between two nodes, only the best is taken."""
        graph, edges = self.problem, set()
        sources, targets, weights = graph.arcs
        for source, target in steps(result):
            first, last = sources.searchsorted(np.array([source, source + 1], sources.dtype))
            weight = float(weights[first + targets[first:last].searchsorted(target)])
            edges.add((graph.nodes[source], graph.nodes[target], weight))
        edges |= {(target, source, weight) for source, target, weight in edges if graph.undirected}
        return [(at, 2) for at in rows if self.rows[at] in edges]

    def built(self, rows: list[Row]) -> Graph:
        nodes = dict.fromkeys([*self.problem.nodes, *(name for row in rows for name in row[:2])])
        return self.problem.but(nodes=nodes, edges=rows)
