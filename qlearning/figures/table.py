"""The Q-table as HTML, a page at a time."""

from collections.abc import Collection
from html import escape

import numpy as np

from qlearning.figures.layout import WHOLE_GRAPH
from qlearning.problems import Maze, Problem, words
from qlearning.problems.model import Flags, Floats, Indices

PAGE = 100


def _is_wide(problem: Problem) -> bool:
    return len(problem.actions) <= WHOLE_GRAPH


def pages(problem: Problem) -> int:
    model = problem.model
    return max(-(-(int((~model.terminal).sum()) if _is_wide(problem) else model.moves) // PAGE), 1)


def q_table(
    problem: Problem,
    shown: Floats,
    policy: Indices,
    page: int = 0,
    untried: Flags | None = None,
    lit: Collection[int] = (),
    near: int | None = None,
    height: int = 420,
) -> str:
    """Best moves are marked, untried ones set apart and `lit` ones highlighted.

    With `near`, only the rows around that move are shown, whatever the page.
    """
    model = problem.model

    def cell(move: int) -> str:
        states = {"best": policy[model.state_of[move]] == move, "untried": untried is not None and untried[move]}
        classes = " ".join(name for name, holds in (states | {"lit": move in lit}).items() if holds)
        return f'<td class="{classes}">{words.number(shown[move], 5)}</td>'

    def heading(name: object, scope: str) -> str:
        return f'<th scope="{scope}">{escape(str(name))}</th>'

    def window(rows: np.ndarray, centre: int) -> list[int]:
        first = (
            page * PAGE if near is None else min(max(int(np.searchsorted(rows, centre)) - 4, 0), max(len(rows) - 9, 0))
        )
        return rows[first : first + (PAGE if near is None else 9)].tolist()

    body = []
    if _is_wide(problem):
        columns = (
            [f"{way.arrow} {way.name}" for way in problem.directions] if isinstance(problem, Maze) else problem.actions
        )
        head = ["Cell" if isinstance(problem, Maze) else "From ╲ to", *columns]
        for state in window(np.flatnonzero(~model.terminal), 0 if near is None else model.state_of[near]):
            cells = ["<td></td>"] * len(columns)
            for move in range(model.first_move[state], model.first_move[state + 1]):
                cells[model.action[move]] = cell(move)
            body.append(heading(problem.name(state), "row") + "".join(cells))
    else:
        head = ["From", "To", "Q"]
        for move in window(np.arange(model.moves), near or 0):
            body.append(
                heading(problem.name(model.state_of[move]), "row")
                + heading(problem.move_name(move), "row")
                + cell(move)
            )
    rows = "".join(f"<tr>{row}</tr>" for row in body)
    top = "".join(heading(name, "col") for name in head)
    return (
        f'<div class="q-table" style="max-height: {height}px" tabindex="0" role="region" aria-label="Q-table">'
        f"<table><thead><tr>{top}</tr></thead><tbody>{rows}</tbody></table></div>"
    )
