"""What a person can say about how to read their input."""

from typing import Any, Literal

from pydantic import Field

from qlearning.problems.record import Record


def _option(description: str) -> Any:
    return Field(None, description=description)


class ReadOptions(Record):
    """None means that the input has to settle it, or else the reader asks."""

    kind: Literal["graph", "maze"] | None = _option("Needed only where a file could be either.")
    numbers: Literal["cost", "reward"] | None = _option("What the numbers mean. A maze file means costs.")
    start: Any = _option("A node's name, or ROW,COL from 0 at the top left.")
    goal: Any = _option("Like the start, and there may be several.")
    no_edge: str | float | None = _option("A matrix's mark for no edge, or none. Blank, -, NaN and ±inf always are.")
    count_from: Literal[0, 1] | None = _option("How unnamed nodes are numbered. The default is 0.")
    sheet: str | None = _option("A workbook's sheet.")
    wall: str | int | None = _option("The characters that are walls.")
    decimal: Literal["point", "comma"] | None = _option("The decimal mark, where 1,234 could be either.")
    column: str | None = _option("The column of an edge list that holds the weights.")
    layout: Literal["matrix", "labelled", "edges"] | None = _option("Where a table could be read two ways.")
    letter_case: Literal["ignore", "match"] | None = _option("Whether a and A are different nodes.")

    @property
    def goals(self) -> list[Any]:
        """One goal or several. A pair of whole numbers in a tuple is one cell."""
        goal = self.goal
        cell = isinstance(goal, tuple) and all(isinstance(part, int) for part in goal)
        return list(goal) if isinstance(goal, list | tuple | set) and not cell else [] if goal is None else [goal]
