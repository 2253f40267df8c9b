"""Edits that people make to a maze. Each returns a new one."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from qlearning.problems.errors import InputError
from qlearning.problems.maze import FLOOR, GOAL, START, WALL, Maze, check_size, rows_of


def painted(maze: Maze, brush: str, cells: Sequence[int]) -> Maze:
    """Cells are counted row by row. The start can be moved but not painted over, and only a goal or
    the eraser replaces a goal, so that a quick stroke destroys neither."""
    grid = maze.grid.flatten()
    spots = np.array([cell for cell in cells if 0 <= cell < len(grid)], int)
    spots = spots[(grid[spots] != START) & ((grid[spots] != GOAL) | (brush == "."))]
    if brush == "S" and len(spots):
        grid[grid == START], spots = FLOOR, spots[-1:]
    grid[spots] = ord(brush)
    return maze.but(rows=rows_of(grid.reshape(maze.shape)))


def dragged(maze: Maze, origin: int, target: int) -> Maze:
    """With the start or a goal moved to another cell."""
    grid = maze.grid.flatten()
    if not (min(origin, target) >= 0 and max(origin, target) < len(grid)):
        return maze
    if grid[origin] in (START, GOAL) and grid[target] not in (START, GOAL):
        grid[origin], grid[target] = FLOOR, grid[origin]
    return maze.but(rows=rows_of(grid.reshape(maze.shape)))


def resized(maze: Maze, height: int, width: int) -> Maze:
    """Cut or extended at the bottom and the right. A start or last goal that is cut off moves inside."""
    check_size(height, width)
    if height * width < 2:
        raise InputError("A maze needs two cells: one for the start and one for a goal.")
    grid = np.full((height, width), FLOOR, np.uint8)
    kept = maze.grid[:height, :width]
    grid[: kept.shape[0], : kept.shape[1]] = kept
    for code in (START, GOAL):
        if (maze.grid == code).any() and not (grid == code).any():
            free = np.argwhere(grid != START)
            distance = np.abs(free - np.argwhere(maze.grid == code)[0]).sum(axis=1)
            grid[tuple(free[np.argmin(distance + (grid[grid != START] == GOAL) * 10**6)])] = code
    return maze.but(rows=rows_of(grid), wind=maze.wind and (*maze.wind, *[0] * width)[:width])


def cleared(maze: Maze) -> Maze:
    return maze.but(rows=rows_of(np.where(np.isin(maze.grid, (START, GOAL)), maze.grid, np.uint8(FLOOR))))


def corridors(maze: Maze, seed: int) -> Maze:
    """A maze of the same size with one route between any two cells: a random spanning tree."""
    from scipy.sparse import csgraph, csr_array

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


def _between_corners(maze: Maze, grid: NDArray[np.uint8], goal: int) -> Maze:
    grid.flat[goal], grid.flat[0] = GOAL, START
    return maze.but(rows=rows_of(grid))
