"""What a person can say about how to read their input."""

from numbers import Integral
from typing import Any, Literal

from pydantic import Field

from qlearning.problems import InputError
from qlearning.problems.record import Record


def _option(description: str) -> Any:
    return Field(None, description=description)


class ReadOptions(Record):
    """None means that the input has to settle it, or else the reader asks."""

    kind: Literal["graph", "maze", "mdp"] | None = _option("Needed only where a file could be more than one.")
    numbers: Literal["cost", "reward"] | None = _option("What the numbers mean. A maze file means costs.")
    start: Any = _option("A node's or state's name, or ROW,COL from 0 at the top left. An MDP may have several.")
    goal: Any = _option("Like the start, and there may be several.")
    no_edge: str | float | None = _option("A matrix's mark for no edge, or none. Blank, -, NaN and ±inf always are.")
    count_from: Literal[0, 1] | None = _option("How unnamed nodes are numbered. The default is 0.")
    sheet: str | None = _option("A workbook's sheet.")
    variable: str | None = _option("Which of a script's tables to read.")
    wall: str | int | float | None = _option("The characters that are walls, or the number that is.")
    floor: str | int | float | None = _option("The characters that are plain floor, or the number that is.")
    numbered: Literal["pay", "end", "exit"] | None = _option(
        "What a number in a maze's cell does: pay on entering, pay and end the episode, or pay for an exit action."
    )
    decimal: Literal["point", "comma"] | None = _option("The decimal mark, where 1,234 could be either.")
    column: str | None = _option("The column of an edge list that holds the weights, or none.")
    layout: Literal["matrix", "labelled", "edges"] | None = _option("Where a table could be read two ways.")
    letter_case: Literal["ignore", "match"] | None = _option("Whether a and A are different nodes.")

    @property
    def starts(self) -> list[Any]:
        return _places(self.start)

    @property
    def goals(self) -> list[Any]:
        return _places(self.goal)

    @property
    def only_start(self) -> Any:
        if len(self.starts) > 1:
            raise InputError("Only an MDP can have several starts.")
        return next(iter(self.starts), None)


def _places(given: Any) -> list[Any]:
    """One place or several. A pair of whole numbers in a tuple is one cell."""
    cell = isinstance(given, tuple) and all(isinstance(part, Integral) for part in given)
    return list(given) if isinstance(given, list | tuple | set) and not cell else [] if given is None else [given]
