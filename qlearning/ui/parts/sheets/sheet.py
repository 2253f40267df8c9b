"""What every table to type in has."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from itertools import pairwise
from typing import Any, ClassVar, NamedTuple

from qlearning.figures.scene import walked
from qlearning.ui.parts.sheets.cells import Block
lazy from qlearning.experiment.result import Result

NARROW_COLUMNS = 9


class Fault(NamedTuple):
    message: str
    cells: Sequence[Sequence[int]]  # row and column of each


class Change(NamedTuple):
    problem: Any
    typed: Any = None  # as JSON, what the table holds beyond the problem


class Sheet(ABC):
    """A problem, and on top of it whatever was typed that is no part of one yet."""

    name: ClassVar[str]
    label: ClassVar[str]
    invite: ClassVar[str]  # in the spare row at the end
    tools: ClassVar[Mapping[str, str]]  # the buttons of each row, by the method that each calls with it
    words: ClassVar[int]  # how many columns hold names; the rest hold numbers
    square: ClassVar[bool] = False  # whether the columns are named after the rows

    def __init__(self, problem: Any, typed: Any = None) -> None:
        self.problem, self.typed = problem, (typed or {}).get(self.name)

    @property
    @abstractmethod
    def headings(self) -> Sequence[str]: ...

    @property
    @abstractmethod
    def hint(self) -> str: ...

    @property
    @abstractmethod
    def faults(self) -> list[Fault]: ...

    @property
    def wide(self) -> bool:
        """Whether it needs more than a third of a laptop's screen."""
        return len(self.headings) > NARROW_COLUMNS

    @abstractmethod
    def __len__(self) -> int: ...

    @abstractmethod
    def texts(self, rows: range) -> Block: ...

    def shown_as(self, texts: Block) -> list[Mapping[str, str]]:
        """For the first columns, what to show in place of some names."""
        return []

    @abstractmethod
    def taken(self, result: Result, rows: range) -> list[tuple[int, int]]:
        """The cells that show what the agent has learned to do."""

    @abstractmethod
    def written(self, row: int, column: int, block: Block) -> Change:
        """With a block of cells laid over it. The table grows to take them."""

    @abstractmethod
    def without(self, row: int) -> Change: ...

    @abstractmethod
    def following(self, problem: Any) -> Change:
        """With the problem edited somewhere else, and nothing that was typed lost by it."""


def steps(result: Result) -> list[tuple[int, int]]:
    return [] if result.verdict == "no-route" else list(pairwise(walked(result.route)))
