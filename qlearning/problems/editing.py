"""Edits that people make to a maze. Each returns a new one."""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray
lazy from scipy.sparse import csgraph, csr_array

from qlearning.problems.cells import FLOOR, GOAL, MUD, START, WALL, Numbered
from qlearning.problems.errors import InputError
from qlearning.problems.maze import Maze, check_size, rows_of

Grid = NDArray[np.uint8]


def _redrawn(
    maze: Maze,
    grid: Grid,
    wiped: Iterable[int] = (),
    numbers: Iterable[tuple[int, float, Numbered]] = (),
    **changes: Any,
) -> Maze:
    """On another grid. Numbers and teleports go from `wiped` cells and from wherever they can no longer lie."""
    (height, width), gone = grid.shape, {divmod(int(cell), grid.shape[1]) for cell in wiped}

    def holds(row: int, column: int) -> int:
        return int(grid[row, column]) if row < height and column < width else WALL

    kept = [cell for cell in maze.cell_rewards if cell[:2] not in gone and holds(*cell[:2]) in (FLOOR, START, GOAL)]
    teleports = [
        way
        for way in maze.teleports
        if way[:2] not in gone and holds(*way[:2]) in (FLOOR, START, MUD) and holds(*way[2:4]) != WALL
    ]
    added = [(*divmod(int(cell), width), number, rule) for cell, number, rule in numbers]
    return maze.but(rows=rows_of(grid), cell_rewards=kept + added, teleports=teleports, **changes)


def _inside(maze: Maze, cells: Sequence[int]) -> NDArray[np.intp]:
    return np.array([cell for cell in cells if 0 <= cell < maze.grid.size], np.intp)


def painted(maze: Maze, brush: str, cells: Sequence[int]) -> Maze:
    """Cells are counted row by row. The start can be moved but not painted over, and only the eraser replaces a
    goal, so that a quick stroke destroys neither."""
    grid, passed = maze.grid.copy(), _inside(maze, cells)
    spots = passed[(grid.flat[passed] != START) & ((grid.flat[passed] != GOAL) | (brush == "."))]
    if brush == "S":
        return dragged(maze, int(np.argmax(grid == START)), int(spots[-1])) if len(spots) else maze
    grid.flat[spots] = ord(brush)
    return _redrawn(maze, grid, passed if brush == "." else spots)


def numbered(maze: Maze, cells: Sequence[int], number: float, rule: Numbered) -> Maze:
    """With a number of their own on some cells. A goal stays one, and the start is never made an ending."""
    grid, spots = maze.grid.copy(), np.unique(_inside(maze, cells))
    spots = spots[(grid.flat[spots] != START) | (rule == "pay")]
    grid.flat[spots[~np.isin(grid.flat[spots], (START, GOAL))]] = FLOOR
    return _redrawn(maze, grid, spots, [(spot, number, rule) for spot in spots.tolist()])


def linked(maze: Maze, origin: int, target: int, number: float) -> Maze:
    """With a teleport, which replaces all else on its first cell but the start."""
    if len(_inside(maze, (origin, target))) < 2:
        return maze
    if maze.grid.flat[origin] == GOAL:
        raise InputError("A goal ends the episode, so a teleport cannot begin there.")
    if maze.grid.flat[target] == WALL:
        raise InputError("A teleport cannot lead into a wall.")
    maze, width = painted(maze, ".", [origin]), maze.shape[1]
    return maze.but(teleports=[*maze.teleports, (*divmod(origin, width), *divmod(target, width), number)])


def dragged(maze: Maze, origin: int, target: int) -> Maze:
    """With the start or a goal moved. A goal takes its number along. The start stands on whatever does not end."""
    if len(_inside(maze, (origin, target))) < 2:
        return maze
    grid, width = maze.grid.copy(), maze.shape[1]
    if (marker := grid.flat[origin]) not in (START, GOAL) or grid.flat[target] in (START, GOAL):
        return maze
    grid.flat[origin], grid.flat[target] = FLOOR, marker
    own = {row * width + column: (number, rule) for row, column, number, rule in maze.cell_rewards}
    if marker == GOAL:
        return _redrawn(maze, grid, (origin, target), [(target, *own[origin])] if origin in own else [])
    return _redrawn(maze, grid, [target] if target in own and own[target][1] != "pay" else [])


def resized(maze: Maze, height: int, width: int) -> Maze:
    """Cut or extended at the bottom and the right. A start or last goal that is cut off moves inside."""
    check_size(height, width)
    if height * width < 2:
        raise InputError("A maze needs two cells: one for the start and one for a goal.")
    grid = np.full((height, width), FLOOR, np.uint8)
    kept = maze.grid[:height, :width]
    grid[: kept.shape[0], : kept.shape[1]] = kept
    moved_to = []
    for code in (START, GOAL):
        if (maze.grid == code).any() and not (grid == code).any():
            free = np.argwhere(grid != START)
            distance = np.abs(free - np.argwhere(maze.grid == code)[0]).sum(axis=1)
            row, column = free[np.argmin(distance + (grid[grid != START] == GOAL) * 10**6)]
            grid[row, column] = code
            moved_to.append(row * width + column)
    return _redrawn(maze, grid, moved_to, wind=maze.wind and (*maze.wind, *[0] * width)[:width])


def cleared(maze: Maze) -> Maze:
    return _afresh(maze, np.where(np.isin(maze.grid, (START, GOAL)), maze.grid, np.uint8(FLOOR)))


def corridors(maze: Maze, seed: int) -> Maze:
    """A maze of the same size with one route between any two cells: a random spanning tree."""
    grid = np.full(maze.shape, WALL, np.uint8)
    grid[::2, ::2] = FLOOR
    cell = np.arange(grid.size, dtype=np.int32).reshape(grid.shape)[::2, ::2]
    ends = [
        np.concatenate([part[0].ravel(), part[1].ravel()])
        for part in ((cell[:-1], cell[:, :-1]), (cell[1:], cell[:, 1:]))
    ]
    weights = 1 + np.random.default_rng(seed).random(len(ends[0]))
    tree = csgraph.minimum_spanning_tree(csr_array((weights, ends), (grid.size,) * 2)).tocoo()
    grid.flat[(tree.row + tree.col) // 2] = FLOOR
    return _between_corners(maze, grid, int(cell[-1, -1]) or 1)


def obstacles(maze: Maze, seed: int, density: float = 0.28) -> Maze:
    """Scattered walls, with one staircase kept clear so that there is always a route."""
    rng, (height, width) = np.random.default_rng(seed), maze.shape
    grid = np.where(rng.random(maze.shape) < density, WALL, FLOOR).astype(np.uint8)
    steps = rng.permutation(np.repeat([width, 1], [height - 1, width - 1]))
    grid.flat[np.cumsum(steps)] = FLOOR
    return _between_corners(maze, grid, grid.size - 1)


def _between_corners(maze: Maze, grid: Grid, goal: int) -> Maze:
    grid.flat[goal], grid.flat[0] = GOAL, START
    return _afresh(maze, grid)


def _afresh(maze: Maze, grid: Grid) -> Maze:
    return maze.but(rows=rows_of(grid), cell_rewards=(), teleports=())
