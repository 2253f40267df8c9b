"""How each kind of problem is laid on the board: one module for each, named after the kind."""

import base64
from abc import ABC, abstractmethod
from collections.abc import Sequence
from importlib import import_module
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from qlearning.problems import Problem
from qlearning.problems.model import Counts, Flags, Floats, Indices

Scene = dict[str, Any]


class Values(NamedTuple):
    """What a table says of each state."""

    tops: Floats
    levels: NDArray[np.uint8]  # of heat, and 0 where nothing is known
    policy: Indices
    known: Flags
    tied: Flags | None = None  # per move: every best one, where more than the policy's own are to be shown


class Drawing(ABC):
    """A place is whatever the picture in the browser calls a spot: a cell's number, or a node's."""

    #: How many places a frame of an animation holds, where that is enough to bound the number of frames.
    frame_size = 1
    #: Whether its Q-values can wait until it is zoomed in on.
    zooms = False

    @abstractmethod
    def stage(self, routes: Sequence[Sequence[int]]) -> Scene:
        """The problem itself. Its "kind" names the picture that draws it."""

    @abstractmethod
    def places(self, stage: Scene, states: Sequence[int]) -> list[int]:
        """Where those states are, leaving out any that are not drawn."""

    @abstractmethod
    def view(self, stage: Scene, values: Values, stride: int = 1) -> Scene:
        """Heat, arrows and values. A stride allows merging squares of that many places a side."""

    def heated(self, known: Flags) -> Flags:
        """Those of the known states that show their heat, and so set its scale."""
        return known

    def entries(self, stage: Scene, q: Floats) -> Scene:
        """What the scene gains from a whole Q-table."""
        return {}

    def visits(self, stage: Scene, per_move: Counts) -> Scene:
        """What the scene gains from how often each move was tried."""
        return {}


def of(problem: Problem) -> Drawing:
    return import_module(f"{__name__}.{problem.kind}").drawing(problem)


def packed(array: NDArray[Any]) -> str:
    return base64.b64encode(np.ascontiguousarray(array).tobytes()).decode()
