"""The Q-table as HTML, a page at a time."""

from functools import cache
from html import escape
from itertools import groupby

import numpy as np

from qlearning.figures.layout import WHOLE_GRAPH
from qlearning.figures.names import told_apart
from qlearning.problems import Problem, words
from qlearning.problems.model import Flags, Floats, Indices

PAGE = 100
HEADINGS = {"graph": ("From", "to")}  # of states and of actions, where the subject has other words for them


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
    height: int = 420,
    tied: Flags | None = None,
) -> str:
    """Best moves are marked, and untried ones set apart."""
    model = problem.model

    states, actions = HEADINGS.get(problem.kind, (problem.noun.title(), "action"))

    short = told_apart(problem.headings, 12) if _is_wide(problem) else {}

    @cache
    def digits(state: int) -> int:
        """Three, or as many as tell a state's entries apart."""
        entries = shown[model.first_move[state] : model.first_move[state + 1]]
        distinct = {count: len({words.number(entry, count) for entry in entries}) for count in (3, 4, 5, 6)}
        return next(count for count in distinct if distinct[count] == distinct[6])

    def cell(move: int) -> str:
        looks = {
            "best": policy[model.state_of[move]] == move if tied is None else tied[move],
            "untried": untried is not None and untried[move],
        }
        classes = " ".join(name for name, holds in looks.items() if holds)
        return f'<td class="{classes}">{words.number(shown[move], digits(model.state_of[move]))}</td>'

    def row(state: int, cells: str) -> str:
        return f'<tr data-place="{model.place[state]}">{heading(problem.label(state), "row")}{cells}</tr>'

    def heading(name: object, scope: str) -> str:
        return f'<th scope="{scope}" title="{escape(str(name))}">{escape(short.get(str(name), str(name)))}</th>'

    rows = slice(page * PAGE, (page + 1) * PAGE)
    body = []
    if _is_wide(problem):
        head = [f"{states} ╲ {actions}", *problem.headings]
        for state in np.flatnonzero(~model.terminal)[rows].tolist():
            moves = range(model.first_move[state], model.first_move[state + 1])
            filled, cells = {int(model.action[move]): cell(move) for move in moves}, []
            for is_filled, run in groupby(range(len(problem.actions)), filled.__contains__):
                columns = list(run)
                cells += [filled[at] for at in columns] if is_filled else [f'<td colspan="{len(columns)}"></td>']
            body.append(row(state, "".join(cells)))
    else:
        head = [states, actions.title(), "Q"]
        for move in range(model.moves)[rows]:
            body.append(row(model.state_of[move], heading(problem.move_name(move), "row") + cell(move)))
    top = "".join(heading(name, "col") for name in head)
    return (
        f'<div class="q-table" style="max-height: {height}px" tabindex="0" role="region" aria-label="Q-table">'
        f"<table><thead><tr>{top}</tr></thead><tbody>{''.join(body)}</tbody></table></div>"
    )
