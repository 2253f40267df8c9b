"""A maze on the board: one entry for each cell, row by row."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from qlearning.figures import palette
from qlearning.figures.drawings import Drawing, Scene, Values, packed
from qlearning.figures.heat import Scale
from qlearning.problems import Maze
from qlearning.problems.cells import CELLS
from qlearning.problems.model import Counts, Flags, Floats

Q_ENTRIES = 1_100_000  # past this, hovering shows no Q-values
VALUED_CELLS = 1600  # past this, a cell's number is read from the Q-values, once it is zoomed in on


class MazeDrawing(Drawing):
    def __init__(self, maze: Maze) -> None:
        self.maze, self.frame_size = maze, maze.grid.size
        self.zooms = maze.grid.size * len(maze.actions) <= Q_ENTRIES

    def stage(self, routes: Sequence[Sequence[int]]) -> Scene:
        maze = self.maze
        scene = {"kind": "maze", "cells": "".join(maze.rows), "shape": maze.shape, "wind": maze.wind}
        kinds = {glyph: self._kind(glyph) for glyph in CELLS}
        extras = {"numbered": maze.cell_rewards, "teleports": maze.teleports}
        return scene | extras | {"directions": maze.directions, "kinds": kinds}

    def _kind(self, glyph: str) -> Scene:
        kind, costs = CELLS[glyph], self.maze.numbers == "cost"
        pays = self.maze.pay(glyph) * (-1 if costs else 1) if (kind.cost if costs else kind.reward) else None
        return kind._asdict() | {"symbol": palette.SYMBOLS.get(kind.name), "pays": pays}

    def places(self, stage: Scene, states: Sequence[int]) -> list[int]:
        return self.maze.model.place[np.array(states, int)].tolist() if len(states) else []

    def view(self, stage: Scene, values: Values, stride: int = 1) -> Scene:
        maze, model = self.maze, self.maze.model
        heat = self._spread(values.levels, 0).reshape(maze.shape)
        if stride > 1:
            for axis in (0, 1):
                heat = np.maximum.reduceat(heat, np.arange(0, maze.shape[axis], stride), axis)
            return {"heat": packed(heat), "stride": stride}
        best = values.policy[values.policy < model.moves] if values.tied is None else np.flatnonzero(values.tied)
        bits = np.bincount(model.state_of[best], 1 << model.action[best].astype(int), model.states) * values.known
        arrows = self._spread(bits.astype(np.uint8 if len(maze.actions) <= 8 else np.uint16), 0)
        view = {"heat": packed(heat), "arrows": packed(arrows)}
        if maze.grid.size <= VALUED_CELLS:
            written = values.known | (values.tops == 0) & ~model.terminal  # a pessimistic start would only puzzle
            view["values"] = packed(self._spread(np.where(written, model.shown(values.tops), np.nan), np.nan))
        return view

    def heated(self, known: Flags) -> Flags:
        exits = [row * self.maze.shape[1] + column for row, column, _, rule in self.maze.cell_rewards if rule == "exit"]
        return known & ~np.isin(self.maze.model.place, exits)

    def entries(self, stage: Scene, q: Floats) -> Scene:
        maze, model = self.maze, self.maze.model
        if not self.zooms:
            return {}
        table = np.full((model.states, len(maze.actions)), np.nan)
        table[model.state_of, model.action] = model.shown(q)
        cells = self._spread(table, np.nan)
        tiny = bool(((np.abs(q) < 1e-37) & (q != 0)).any())
        return {"q": {"bytes": 8 if tiny else 4, "data": packed(cells if tiny else cells.astype(np.float32))}}

    def visits(self, stage: Scene, per_move: Counts) -> Scene:
        model = self.maze.model
        visits = np.bincount(model.state_of, per_move, model.states).astype(float)
        scale = Scale(visits[visits > 0])
        heat = packed(self._spread(scale.levels(visits, visits > 0), 0))
        counts = packed(self._spread(visits.astype(np.float32), 0)) if "q" in stage else None
        return {"visits": {"heat": heat, "counts": counts, "legend": scale.legend("Visits")}}

    def _spread(self, per_state: NDArray[Any], blank: Any) -> NDArray[Any]:
        """From one entry for each state to one for each cell."""
        model = self.maze.model
        cells = np.full((self.maze.grid.size, *per_state.shape[1:]), blank, per_state.dtype)
        listed = model.states - model.ending_copies
        cells[model.place[:listed]] = per_state[:listed]
        return cells


drawing = MazeDrawing
