"""The kinds of cell and the actions of a maze, each declared once. The board receives them as data."""

from typing import Literal, NamedTuple


class CellKind(NamedTuple):
    name: str
    blocks: bool = False
    ends: bool = False
    is_goal: bool = False
    restarts: bool = False  # entering it leads back to the start
    reward: str = ""  # the maze's field that says what entering it pays, if that is not the step's reward
    cost: str = ""  # likewise, where the numbers are costs
    terrain: bool = False  # its number grows with the step's length, and as a reward adds to the step's


CELLS = {
    ".": CellKind("floor"),
    "#": CellKind("wall", blocks=True),
    "T": CellKind("trap", ends=True, reward="trap_reward"),
    "~": CellKind("mud", reward="mud_reward", cost="mud_cost", terrain=True),
    "C": CellKind("cliff", restarts=True, reward="cliff_reward", cost="cliff_cost"),
    "G": CellKind("goal", ends=True, is_goal=True, reward="goal_reward"),
    "S": CellKind("start"),
}
FLOOR, WALL, TRAP, MUD, CLIFF, GOAL, START = map(ord, CELLS)

#: What a cell's own number does: it is paid on entering, paid on entering and ends, or paid on leaving by `EXIT`.
Numbered = Literal["pay", "end", "exit"]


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
STAY = Direction("stay", "○", 0, 0)
EXIT = Direction("exit", "×", 0, 0)
