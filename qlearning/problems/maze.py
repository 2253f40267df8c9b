"""A maze: a grid of cells, and the rules for moving on it."""

from collections.abc import Iterable, Sequence
from functools import cached_property
from itertools import pairwise
from typing import Annotated, Any, ClassVar, Literal, Self

import numpy as np
from numpy.typing import NDArray
from pydantic import Field, field_validator, model_validator
lazy import pandas as pd

from qlearning.problems import limits, words
from qlearning.problems.cells import CELLS, DIRECTIONS, EXIT, MUD, STAY, TRAP, Direction, Numbered
from qlearning.problems.errors import InputError, quoted
from qlearning.problems.model import Counts, Model, round_up
from qlearning.problems.problem import REWARD_GAMMA, Amount, Problem
lazy from qlearning.problems.maze_model import MazeBuilder

STRONGEST_WIND = 9
Coordinate = Annotated[int, Field(ge=0, lt=limits.MAZE_SIDE)]


def _amount(default: float | None, title: str, description: str, least: float = -limits.WEIGHT) -> Any:
    return Field(default, ge=least, le=limits.WEIGHT, title=title, description=description)


class Maze(Problem):
    """`Maze("S..#\\n.#.G")`, or a list of rows.

    `.` or a space is floor, `#` a wall, `S` the start, `G` a goal, `T` a trap, `C` a cliff and `~` mud.
    `cell_rewards` gives cells numbers of their own, as (row, column, number, "pay", "end" or "exit").
    From the first cell of one of the `teleports`, (row, column, row, column, reward), any action leads to the second.
    """

    noun: ClassVar[str] = "cell"
    content: ClassVar[str] = "rows"

    kind: Literal["maze"] = "maze"
    rows: tuple[str, ...]
    step_reward: float = _amount(0, "Step", "The reward for an ordinary step.")
    goal_reward: float = _amount(1, "Goal", "The reward for entering a goal, in place of the step's.")
    trap_reward: float = _amount(-1, "Trap", "The reward for entering a trap, which ends the episode.")
    cliff_reward: float = _amount(-100, "Cliff", "The reward for falling off, back to the start.")
    mud_reward: float = _amount(-0.1, "Mud", "What a step into mud adds to the step's reward.")
    bump_reward: float | None = _amount(
        None, "Bump", "What a blocked move pays, which implies bumps. Left out, it pays as entering its own cell does."
    )
    mud_cost: float = _amount(5, "Mud", "The cost of a step into mud; an ordinary step costs 1.", 0)
    cliff_cost: float = _amount(100, "Cliff", "The cost of falling off, back to the start.", 0)
    slip: float = Field(
        0, ge=0, le=1, title="Slip", description="The chance of going sideways, split evenly left and right."
    )
    diagonals: bool = Field(False, title="Diagonals", description="Allow √2 moves that cut no corner.")
    bumps: bool = Field(
        False,
        title="Blocked moves are bumps",
        description="A move into a wall is offered and stays put. Otherwise it is unavailable.",
    )
    stay: bool = Field(False, title="The agent may stay", description="One more action, which never slips.")
    cell_rewards: tuple[tuple[Coordinate, Coordinate, Amount, Numbered], ...] = Field((), fail_fast=True)
    teleports: tuple[tuple[Coordinate, Coordinate, Coordinate, Coordinate, Amount], ...] = Field((), fail_fast=True)
    wind: tuple[Annotated[int, Field(ge=0, le=STRONGEST_WIND)], ...] = Field(
        (), title="Wind", description="One digit for each column: how many cells a move out of it is blown upward."
    )

    def __init__(self, /, rows: str | Iterable[str] = (), **fields: Any) -> None:
        lines = rows.strip("\r\n").splitlines() if isinstance(rows, str) else rows
        if isinstance(lines, list | tuple) and all(isinstance(line, str) for line in lines):
            lines = [line.replace(" ", ".") for line in lines]
        if isinstance(fields.get("wind"), str):
            fields["wind"] = [digit for digit in fields["wind"] if digit not in ", "]
        if "numbers" not in fields and any(name.endswith(("_reward", "_rewards", "teleports")) for name in fields):
            fields["numbers"] = "reward"
        if fields.get("bump_reward") is not None:
            fields["bumps"] = True
        super().__init__(**fields | {"rows": lines})

    @model_validator(mode="after")
    def _is_a_grid(self) -> Self:
        if not self.rows or not self.rows[0]:
            raise InputError("The maze is empty.")
        height, width = self.shape
        check_size(height, width)
        for number, row in enumerate(self.rows):
            if len(row) != width:
                raise InputError(f"Row {number} of the maze has {len(row)} cells, but row 0 has {width}.")
            if strange := set(row) - CELLS.keys():
                column = min(map(row.index, strange))
                raise InputError(
                    f"Row {number}, column {column} of the maze is {quoted(row[column])}. "
                    f"A cell is one of {' '.join(CELLS)}"
                )
        if (starts := sum(row.count("S") for row in self.rows)) != 1:
            raise InputError(f"A maze needs one start, S. This one has {starts}.")
        if self.wind and len(self.wind) != width:
            raise InputError(f"The wind needs one digit for each of {width} columns, not {len(self.wind)}.")
        return self

    @field_validator("cell_rewards", "teleports")
    @classmethod
    def _in_reading_order(cls, entries: tuple[Any, ...]) -> tuple[Any, ...]:
        entries = tuple(sorted(entries))
        for earlier, later in pairwise(entries):
            if earlier[:2] == later[:2]:
                raise InputError(f"The cell {later[:2]} is listed twice.")
        return entries

    @model_validator(mode="after")
    def _extras_lie_on_open_cells(self) -> Self:
        def check(role: str, cells: Iterable[tuple[Any, ...]], glyphs: str) -> None:
            height, width = self.shape
            for row, column, *_ in cells:
                if row >= height or column >= width:
                    raise InputError(f"{role} at {row, column} is outside the maze of {height}×{width} cells.")
                if (glyph := self.rows[row][column]) not in glyphs:
                    raise InputError(f"{role} at {row, column} cannot lie on a {CELLS[glyph].name}.")

        check("The number", self.cell_rewards, ".SG")
        check("The teleport", self.teleports, ".S~")
        check("The teleport's end", (way[2:] for way in self.teleports), "".join(CELLS).replace("#", ""))
        if self.teleports:
            endings = {cell[:2] for cell in self.cell_rewards if cell[3] != "pay"}
            for cell in endings & {way[:2] for way in self.teleports}:
                raise InputError(f"The cell {cell} ends the episode, so it cannot be a teleport too.")
        return self

    def __repr__(self) -> str:
        return f"<Maze of {self.shape[0]}×{self.shape[1]} cells, with {self.numbers}s>"

    def __str__(self) -> str:
        return "\n".join(self.rows)

    @property
    def shape(self) -> tuple[int, int]:
        return len(self.rows), len(self.rows[0])

    @cached_property
    def grid(self) -> NDArray[np.uint8]:
        """Each cell's character code."""
        return np.frombuffer("".join(self.rows).encode(), np.uint8).reshape(self.shape)

    @property
    def places(self) -> int:
        return self.grid.size

    @property
    def size(self) -> int:
        return self.grid.size * len(self.directions)

    @property
    def stochastic(self) -> bool:
        return self.slip > 0

    @cached_property
    def directions(self) -> tuple[Direction, ...]:
        """Every action, with its arrow."""
        exits = any(cell[3] == "exit" for cell in self.cell_rewards)
        return DIRECTIONS[: 8 if self.diagonals else 4] + (STAY,) * self.stay + (EXIT,) * exits

    @property
    def headings(self) -> Sequence[str]:
        return [f"{way.arrow} {way.name}" for way in self.directions]

    @property
    def actions(self) -> Sequence[str]:
        return [direction.name for direction in self.directions]

    def name(self, state: int) -> tuple[int, int]:
        return divmod(int(self.model.place[state]), self.shape[1])

    def key(self, state: int) -> str:
        return "{},{}".format(*self.name(state))

    def _identities(self) -> Counts:
        rows, columns = np.divmod(self.model.place.astype(np.int64), self.shape[1])
        return rows * limits.MAZE_SIDE + columns

    def state_named(self, name: object) -> int | None:
        return super().state_named(",".join(str(name).strip("()[] ").replace(",", " ").split()))

    def describe(self, states: Sequence[int]) -> str:
        return words.count(len(states) - 1, "move")

    def ending(self, state: int) -> str:
        return f"the {'trap' if self.grid[self.name(state)] == TRAP else 'cell'} at {self.name(state)}"

    @property
    def ending_reward(self) -> str | None:
        only_traps = all(cell[3] == "pay" for cell in self.cell_rewards) and not self.teleports
        return CELLS["T"].reward if only_traps and self.numbers == "reward" else None

    def sketch(self, moves: Iterable[int]) -> str:
        if max(self.shape) > 100:
            return ""
        cells = [list(row) for row in self.rows]
        for row, column, number, _ in self.cell_rewards:
            cells[row][column] = words.number(number, 3) if cells[row][column] == "." else cells[row][column]
        for move in moves:
            row, column = self.name(self.model.state_of[move])
            cells[row][column] = self.directions[self.model.action[move]].arrow
        width = max(len(cell) for row in cells for cell in row)
        return "\n".join((" " * bool(self.cell_rewards)).join(cell.rjust(width) for cell in row) for row in cells)

    def _index(self) -> pd.Index:
        cells = np.divmod(self.model.place[: self._listed].astype(int), self.shape[1])
        return pd.MultiIndex.from_arrays(cells, names=["row", "column"])

    def _reward_gamma(self) -> float:
        # Far enough away, a goal discounted by 0.9 a step vanishes in float64: beside a sum of step
        # rewards after about 250 steps, and altogether after 7,000. Only such mazes get a milder γ.
        horizon = 200 if self.step_reward else 6000
        if self.grid.size <= horizon or self.model.depth <= horizon:
            return REWARD_GAMMA
        return 1 - 10.0 ** -len(str(10 * self.model.depth // horizon))

    def pay(self, glyph: str, length: float = 1.0) -> float:
        """The reward for entering a kind of cell by a step of this length. A cost is a negative one."""
        kind = CELLS[glyph]
        if self.numbers == "reward":
            own, step = getattr(self, kind.reward) if kind.reward else None, self.step_reward * length
            return step if own is None else step + own * length if kind.terrain else own
        if kind.ends and not kind.is_goal:
            dearest_route = self.grid.size + sum(abs(cell[2]) for cell in self.cell_rewards)
            dearest_route += (self.grid == MUD).sum() * self.mud_cost + sum(abs(way[4]) for way in self.teleports)
            return -round_up(2 * dearest_route * (2**0.5 if self.diagonals else 1) / max(1 - self.slip, 0.1))
        return -getattr(self, kind.cost) * (length if kind.terrain else 1) if kind.cost else -length

    def _build(self) -> Model:
        return MazeBuilder(self).model()


def check_size(height: int, width: int) -> None:
    if max(height, width) > limits.MAZE_SIDE:
        side = f"{limits.MAZE_SIDE:,}"
        raise InputError(f"The maze is {height:,}×{width:,}; the limit is {side}×{side}.")


def rows_of(grid: NDArray[np.uint8]) -> list[str]:
    """The text of a grid of character codes."""
    return [row.tobytes().decode() for row in grid]
