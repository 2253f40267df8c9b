"""A maze: a grid of cells, and the rules for moving on it."""

from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Annotated, Any, Literal, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray
from pydantic import Field, model_validator

from qlearning.problems import limits
from qlearning.problems.errors import InputError, quoted
from qlearning.problems.model import Floats, Model, round_up
from qlearning.problems.problem import REWARD_GAMMA, Problem

if TYPE_CHECKING:
    import pandas as pd

CELLS = {".": "floor", "#": "wall", "T": "trap", "~": "mud", "C": "cliff", "G": "goal", "S": "start"}
FLOOR, WALL, TRAP, MUD, CLIFF, GOAL, START = map(ord, ".#T~CGS")


class Direction(NamedTuple):
    name: str
    arrow: str
    down: int
    right: int


DIRECTIONS = (
    Direction("up", "↑", -1, 0),
    Direction("right", "→", 0, 1),
    Direction("down", "↓", 1, 0),
    Direction("left", "←", 0, -1),
    Direction("up-right", "↗", -1, 1),
    Direction("down-right", "↘", 1, 1),
    Direction("down-left", "↙", 1, -1),
    Direction("up-left", "↖", -1, -1),
)
STRONGEST_WIND = 9


def _amount(default: float, title: str, description: str, least: float = -limits.WEIGHT) -> Any:
    return Field(default, ge=least, le=limits.WEIGHT, title=title, description=description)


class Maze(Problem):
    """`Maze("S..#\\n.#.G")`, or a list of rows.

    `.` or a space is floor, `#` a wall, `S` the start, `G` a goal, `T` a trap, `C` a cliff and `~` mud.
    """

    kind: Literal["maze"] = "maze"
    rows: tuple[str, ...]
    step_reward: float = _amount(0, "Step", "The reward for an ordinary step.")
    goal_reward: float = _amount(1, "Goal", "The reward for entering a goal, in place of the step's.")
    trap_reward: float = _amount(-1, "Trap", "The reward for entering a trap, which ends the episode.")
    cliff_reward: float = _amount(-100, "Cliff", "The reward for falling off, back to the start.")
    mud_reward: float = _amount(-0.1, "Mud", "What a step into mud adds to the step's reward.")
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
    wind: tuple[Annotated[int, Field(ge=0, le=STRONGEST_WIND)], ...] = Field(
        (), title="Wind", description="One digit for each column: how many cells a move out of it is blown upward."
    )

    def __init__(self, /, rows: str | Iterable[str] = (), **fields: Any) -> None:
        lines = rows.strip("\r\n").splitlines() if isinstance(rows, str) else rows
        if isinstance(lines, list | tuple) and all(isinstance(line, str) for line in lines):
            lines = [line.replace(" ", ".") for line in lines]
        if isinstance(fields.get("wind"), str):
            fields["wind"] = [digit for digit in fields["wind"] if digit not in ", "]
        if "numbers" not in fields and any(name.endswith("_reward") for name in fields):
            fields["numbers"] = "reward"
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
    def directions(self) -> tuple[Direction, ...]:
        return DIRECTIONS if self.diagonals else DIRECTIONS[:4]

    @property
    def actions(self) -> Sequence[str]:
        return [direction.name for direction in self.directions]

    def name(self, state: int) -> tuple[int, int]:
        return divmod(int(self.model.place[state]), self.shape[1])

    def _index(self) -> "pd.Index":
        import pandas as pd

        cells = np.divmod(self.model.place.astype(int), self.shape[1])
        return pd.MultiIndex.from_arrays(cells, names=["row", "column"])

    def _reward_gamma(self) -> float:
        # Far enough away, a goal discounted by 0.9 a step vanishes in float64: beside a sum of step
        # rewards after about 250 steps, and altogether after 7,000. Only such mazes get a milder γ.
        horizon = 200 if self.step_reward else 6000
        if self.grid.size <= horizon or self.model.depth <= horizon:
            return REWARD_GAMMA
        return 1 - 10.0 ** -len(str(10 * self.model.depth // horizon))

    def _pay(self, length: float) -> Floats:
        """The reward for entering each kind of cell by a step of this length, by character code."""
        if self.numbers == "cost":
            step = -length
            dearest_route = self.grid.size + (self.grid == MUD).sum() * self.mud_cost
            trap = -round_up(2 * dearest_route * (2**0.5 if self.diagonals else 1) / max(1 - self.slip, 0.1))
            special = {TRAP: trap, CLIFF: -self.cliff_cost, MUD: -self.mud_cost * length}
        else:
            step = self.step_reward * length
            special = {GOAL: self.goal_reward, TRAP: self.trap_reward, CLIFF: self.cliff_reward}
            special[MUD] = step + self.mud_reward * length
        pay = np.full(128, step, float)
        pay[list(special)] = list(special.values())
        return pay

    def _build(self) -> Model:
        # A border of walls lets a move be one offset in the flattened grid.
        cells = np.pad(self.grid, 1, constant_values=WALL).ravel()
        width, free = self.shape[1] + 2, cells != WALL
        spots = np.flatnonzero(free & (cells != CLIFF))
        state_at = np.zeros(len(cells), np.uint32)
        state_at[spots] = np.arange(len(spots))
        start = state_at[cells == START]
        state_at[cells == CLIFF] = start
        here = spots[(cells[spots] != GOAL) & (cells[spots] != TRAP)]
        wind = np.array((0, *self.wind, 0))[here % width] if any(self.wind) else None

        def open_to(down: Any, right: int) -> NDArray[np.bool_]:
            return free[here + down * width + right] & free[here + down * width] & free[here + right]

        def land(down: Any, right: int) -> NDArray[np.intp]:
            if wind is None:
                return here + open_to(down, right) * (down * width + right)
            against = (wind > 0) & (down > 0)  # a step into the wind cancels one cell of it
            down = down - against.astype(int)
            spot = here + open_to(down, right) * (down * width + right)
            for gust in range(int(wind.max())):
                spot -= width * ((wind - against > gust) & free[spot - width])
            return spot

        steps = [(way.down, way.right) for way in self.directions]
        landing = np.stack([land(*step) for step in steps], axis=1).astype(np.uint32)
        legal = np.stack([open_to(*step) | self.bumps for step in steps], axis=1)
        pay = np.stack([self._pay(np.hypot(*step)) for step in steps])
        # Turning a quarter either way stays within the straight moves, or within the diagonal ones.
        turns = {0: 1 - self.slip, 1: self.slip / 2, 3: self.slip / 2}
        turns = {turn: chance for turn, chance in turns.items() if chance}
        origin, action = np.nonzero(legal)
        taken = np.array([[way // 4 * 4 + (way + turn) % 4 for turn in turns] for way in range(8)], np.uint8)
        ends = landing[origin[:, None], taken[action]]
        return Model(
            place=((spots // width - 1) * self.shape[1] + spots % width - 1).astype(np.uint32),
            goal=cells[spots] == GOAL,
            starts=start,
            state_of=state_at[here][origin],
            action=action.astype(np.uint32),
            next_state=state_at[ends],
            reward=pay[taken[action], cells[ends]],
            chance=np.broadcast_to(np.array(list(turns.values()), float), ends.shape),
            costs=self.numbers == "cost",
            penalty=-pay[0, TRAP] if self.numbers == "cost" and TRAP in cells else 0.0,
        )


def check_size(height: int, width: int) -> None:
    if max(height, width) > limits.MAZE_SIDE:
        side = f"{limits.MAZE_SIDE:,}"
        raise InputError(f"The maze is {height:,}×{width:,}; the limit is {side}×{side}.")


def rows_of(grid: NDArray[np.uint8]) -> list[str]:
    """The text of a grid of character codes."""
    return [row.tobytes().decode() for row in grid]
