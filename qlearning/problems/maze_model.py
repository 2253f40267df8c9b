"""A maze's rules, applied to all of its cells at once."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from qlearning.problems.cells import CELLS, EXIT, START, STAY, TRAP, WALL, Direction
from qlearning.problems.model import Flags, Floats, Indices, Model, offsets, one_outcome_each
lazy from qlearning.problems.maze import Maze

Spots = NDArray[np.intp]  # positions in the flattened grid


class MazeBuilder:
    """The grid gets a border of walls and is flattened, so that a step is one offset."""

    def __init__(self, maze: Maze) -> None:
        self.maze, self.width = maze, maze.shape[1] + 2
        self.sign = -1.0 if maze.numbers == "cost" else 1.0
        self.cells = np.pad(maze.grid, 1, constant_values=WALL).ravel()
        self.free, self.ends = ~self._where("blocks"), self._where("ends")
        rows, columns, numbers, kinds = _columns(maze.cell_rewards, 4)
        numbered, numbers, leaves = self._spot(rows, columns), 0.0 + self.sign * numbers, kinds == "exit"
        self.paying, self.payments = numbered[~leaves], numbers[~leaves]
        self.exits, self.exit_payments = numbered[leaves], numbers[leaves]
        self.ends[numbered[kinds == "end"]], self.ends[self.exits] = True, False

        restarts = self._where("restarts")
        self.spots = np.flatnonzero(self.free & ~restarts)
        self.state_at = np.zeros(len(self.cells), np.uint32)
        self.state_at[self.spots] = np.arange(len(self.spots))
        self.state_at[restarts] = self.state_at[self.cells == START]
        self.here = self.spots[~self.ends[self.spots]]  # where the agent may act
        self.wind = np.array((0, *maze.wind, 0))[self.here % self.width] if any(maze.wind) else None

    def _where(self, trait: str) -> Flags:
        has = np.zeros(128, bool)
        has[[ord(glyph) for glyph, kind in CELLS.items() if getattr(kind, trait)]] = True
        return has[self.cells]

    def _spot(self, rows: NDArray[Any], columns: NDArray[Any]) -> Spots:
        return ((rows + 1) * self.width + columns + 1).astype(np.intp)

    def _is_open(self, down: Any, right: int) -> Flags:
        """Whether a step can be taken from each cell. A diagonal one cuts no corner."""
        ahead = self.free[self.here + (down * self.width + right)]
        if right and np.any(down):
            ahead &= self.free[self.here + down * self.width] & self.free[self.here + right]
        return ahead

    def _step(self, way: Direction) -> tuple[Flags, Indices, Floats]:
        """From each cell: whether a step is open, and the state and the reward that it comes to."""
        is_open = self._is_open(way.down, way.right)
        if self.wind is None:
            spot = self.here + is_open * (way.down * self.width + way.right)
        else:
            against = (self.wind > 0) & (way.down > 0)  # a step into the wind cancels one cell of it
            down = way.down - against.astype(int)
            spot = self.here + self._is_open(down, way.right) * (down * self.width + way.right)
            for gust in range(int(self.wind.max())):
                spot -= self.width * ((self.wind - against > gust) & self.free[spot - self.width])
        by_glyph = np.zeros(128)
        by_glyph[list(map(ord, CELLS))] = [self.maze.pay(glyph, np.hypot(way.down, way.right) or 1) for glyph in CELLS]
        pay = by_glyph[self.cells]
        pay[self.paying] = self.payments
        reward = pay[spot]
        if self.maze.bump_reward is not None and self.maze.numbers == "reward":
            reward[~is_open & (spot == self.here)] = self.maze.bump_reward
        return is_open, self.state_at[spot], reward

    def model(self) -> Model:
        maze, ways = self.maze, self.maze.directions
        # A row for each cell where the agent acts, and a column for each action as it is meant.
        offered, next_state, reward = (np.stack(part, axis=1) for part in zip(*map(self._step, ways), strict=True))
        offered |= maze.bumps
        slips = offered & np.array([way not in (STAY, EXIT) for way in ways])

        *ends, payments = _columns(maze.teleports, 5)
        rows = np.searchsorted(self.here, self._spot(*ends[:2]))
        offered[rows], slips[rows] = True, False
        next_state[rows] = self.state_at[self._spot(*ends[2:]), None]
        reward[rows] = 0.0 + self.sign * payments[:, None]

        spots, goal = np.concatenate([self.spots, self.exits]), self._where("is_goal")
        if len(self.exits):
            rows = np.searchsorted(self.here, self.exits)
            offered[:, -1] = offered[rows] = slips[rows] = False
            offered[rows, -1], reward[rows, -1] = True, self.exit_payments
            next_state[rows, -1] = len(self.spots) + np.arange(len(rows))

        meant = np.flatnonzero(offered)
        origin, action = np.divmod(meant.astype(np.uint32), np.uint32(len(ways)))
        taken, outcomes = (meant, one_outcome_each(len(meant)))
        if maze.slip:
            taken, outcomes = self._with_slips(meant, action, slips.ravel()[meant])
        return Model(
            place=((spots // self.width - 1) * maze.shape[1] + spots % self.width - 1).astype(np.uint32),
            goal=np.concatenate([(goal & self.ends)[self.spots], goal[self.exits]]),
            starts=self.state_at[self.cells == START],
            state_of=self.state_at[self.here][origin],
            action=action,
            next_state=next_state.ravel()[taken],
            reward=reward.ravel()[taken],
            **outcomes,
            costs=maze.numbers == "cost",
            penalty=-maze.pay(chr(TRAP)) if maze.numbers == "cost" and TRAP in self.cells else 0.0,
            needs_goal=maze.numbers == "cost",
            ending_copies=len(self.exits),
        )

    def _with_slips(self, meant: Spots, action: Indices, slips: Flags) -> tuple[Spots, dict[str, Any]]:
        """The step that each outcome really takes, and the outcomes' places and chances."""
        slip = self.maze.slip
        turns = {turn: chance for turn, chance in {0: 1 - slip, 1: slip / 2, 3: slip / 2}.items() if chance}
        # Turning a quarter either way stays within the straight moves, or within the diagonal ones.
        shift = np.array([[(way + turn) % 4 - way % 4 for turn in turns] for way in range(len(self.maze.directions))])
        taken, chance = meant[:, None] + shift[action], np.tile(list(turns.values()), (len(meant), 1))
        taken[~slips, 0], chance[~slips] = meant[~slips], np.arange(len(turns)) == 0
        possible = chance > 0
        return taken[possible], {"first_outcome": offsets(np.where(slips, len(turns), 1)), "chance": chance[possible]}


def _columns(entries: tuple[tuple[Any, ...], ...], count: int) -> list[NDArray[Any]]:
    return [np.array([entry[column] for entry in entries]) for column in range(count)]
