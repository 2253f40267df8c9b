"""One step as people see it: its equation, the entries that it reads and writes, and the board."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from html import escape

import numpy as np

from qlearning.experiment.stepping.step import Step, table_name
from qlearning.experiment.stepping.working import Term, Working, digits_for
from qlearning.figures import scene
from qlearning.figures.drawings import Scene
from qlearning.figures.names import told_apart
from qlearning.problems import MDP, words

ROWS, COLUMNS, LISTED_UPDATES = 6, 9, 8
ASKED = ("old", "next", "sum", "new")  # the roles whose numbers a quiz leaves to be found


def equation(working: Working, hidden: bool = False) -> str:
    """Each quantity is a column: its label, its symbol and its number."""

    def column(term: Term) -> str:
        number = "?" if hidden and term.role in ASKED else term.number
        parts = f"<small>{escape(term.label)}</small><i>{escape(term.symbol)}</i><b>{escape(number)}</b>"
        return f'<span class="term {term.role}">{parts}</span>'

    def width(term: Term) -> float:
        """Roughly, in ems, so that the type can shrink to keep a line whole."""
        letters = max(0.48 * len(term.symbol), 0.56 * len(term.number), 0.25 * len(term.label))
        return letters + (0.65 if term.role else 0.25)

    lines = "".join(
        f'<div class="line" style="--ems: {sum(map(width, line)):.0f}">{"".join(map(column, line))}</div>'
        for line in working.lines
    )
    spoken = ". ".join(working.text()[:: 1 + hidden])
    return f'<div class="working" role="math" aria-label="{escape(spoken)}">{lines}</div>'


class Excerpt:
    """The rows that an update touches, with their neighbours where there is room, coloured as its terms are."""

    def __init__(self, step: Step, working: Working | None, state: int, hidden: bool = False) -> None:
        """`state` is the row to show if there is no update."""
        self.step, self.working, self.hidden = step, working, hidden
        self.tables = working.tables if working else step.before
        self.roles: dict[tuple[int, int], set[str]] = defaultdict(set)
        for term in (term for line in (working.lines if working else ()) for term in line):
            for cell in term.cells:
                self.roles[cell].add(term.role)
        self.needed = list(dict.fromkeys([working.state, *working.ahead] if working else [state]))

    def html(self) -> str:
        model, actions = self.step.problem.model, len(self.step.problem.actions)
        states, columns = self.needed, list(range(actions))
        if actions <= COLUMNS:
            acting = np.flatnonzero(~model.terminal)
            middle = int(np.searchsorted(acting, states[0]))
            near = sorted(
                acting[max(middle - ROWS, 0) : middle + ROWS].tolist(), key=lambda each: abs(each - states[0])
            )
            states = sorted(list(dict.fromkeys([*states, *near]))[: max(ROWS, len(states))])
        else:
            columns = self._chief_columns()
        tables = "".join(self._table(table, states, columns) for table in range(len(self.tables)))
        return f'<div class="excerpt">{tables}</div>'

    def _column(self, move: int) -> int:
        """The moves of a state that is gone have no columns of their own."""
        model = self.step.problem.model
        return int(model.action[move]) if move < model.moves else -1

    def _chief_columns(self) -> list[int]:
        """Of many: one of each colour first, and then the best."""
        firsts = {(role, self.step.state_of[move]): move for (_, move), roles in self.roles.items() for role in roles}
        moves = [move for state in self.needed for move in self.step.moves(state)]
        moves = [*firsts.values(), *sorted(moves, key=lambda move: -self.tables[:, move].max())]
        return sorted([column for column in dict.fromkeys(map(self._column, moves)) if column >= 0][:COLUMNS])

    def _table(self, table: int, states: Sequence[int], columns: Sequence[int]) -> str:
        headings = [self.step.problem.headings[column] for column in columns] if len(columns) else []
        short = told_apart(headings, 12)
        head = "".join(
            f'<th scope="col" title="{escape(each)}">{escape(short.get(each, each))}</th>' for each in headings
        )
        name = table_name(table if len(self.tables) > 1 else None)
        rows = "".join(self._row(table, state, columns) for state in states)
        return (
            f'<div class="q-table" tabindex="0" role="region" aria-label="{name}-table">'
            f'<table style="--columns: {len(columns)}"><thead><tr><th>{name}</th>{head}</tr></thead>'
            f"<tbody>{rows}</tbody></table></div>"
        )

    def _row(self, table: int, state: int, columns: Sequence[int]) -> str:
        step, model = self.step, self.step.problem.model
        moves, gone = step.moves(state), state >= model.states
        by_column = {self._column(move): move for move in moves}
        listed = moves if gone else [by_column.get(column) for column in columns]
        cells = "".join("<td></td>" if move is None else self._cell(table, move) for move in listed)
        if not moves:
            looks = "next" * (self.working is not None and not self.hidden)
            cells = f'<td class="over {looks}" colspan="{len(columns) or 1}">the episode is over: 0</td>'
        elif left_out := len(moves) - sum(move is not None for move in listed):
            cells += f'<td class="more">and {left_out:,} more</td>'
        name = escape(step.state_name(state) if gone else step.problem.label(state))
        place = "" if gone else f' data-place="{model.place[state]}"'
        looks = "needed" if state in self.needed else "around"
        return f'<tr class="{looks}"{place}><th scope="row" title="{name}">{name}</th>{cells}</tr>'

    def _cell(self, table: int, move: int) -> str:
        working = self.working
        roles = " ".join(sorted(role for role in self.roles.get((table, move), ()) if role == "old" or not self.hidden))
        text = words.number(self.tables[table, move], working.digits if working else 4)
        if working and (table, move) == (working.table, working.update.action):
            new = "?" if self.hidden else working.show(working.update.new)
            return f'<td class="written {roles}">{text} → <b class="new">{new}</b></td>'
        return f'<td class="{roles}">{text}</td>'


def updates(step: Step, index: int, hidden: Callable[[int], bool]) -> str:
    """A step's updates in their order, around the one that is spelled out."""
    learner, count = step.algorithm, len(step.updates)
    first = max(min(index - LISTED_UPDATES // 2, count - LISTED_UPDATES), 0)
    share = "Trace" if learner.traces else "Return" if learner.whole_episodes or learner.n_step else "Target"

    def row(at: int) -> str:
        update = step.updates[at]
        digits, numbers = digits_for(update.old, update.new), (update.trace or update.target, update.old, update.new)
        texts = [words.number(number, digits) for number in numbers]
        if hidden(at):  # its old value may be the answer to an earlier one
            texts = [texts[0] if learner.traces else "?", "?", "?"]
        cells = "".join(f"<td>{text}</td>" for text in texts)
        name = f"{at + 1}. {escape(step.entry(update.action, update.table))}"
        return f'<tr class="{"shown" * (at == index)}"><th scope="row">{name}</th>{cells}</tr>'

    head = (
        f"<th>{words.count(count + step.unlisted, 'update')} in this step</th><th>{share}</th><th>Old</th><th>New</th>"
    )
    rows = "".join(map(row, range(first, min(first + LISTED_UPDATES, count))))
    return f'<div class="q-table updates"><table><thead><tr>{head}</tr></thead><tbody>{rows}</tbody></table></div>'


def board(step: Step, agent: int, hidden: bool = False, seen: MDP | None = None) -> Scene:
    """The step on its problem, with the table as it left it. `seen` is drawn in place of a problem that is made up."""
    problem, model, taken = step.problem, step.problem.model, step.taken
    states = [int(model.state_of[taken.move]), taken.next_state] if taken else []
    actions = [int(model.action[taken.move])] if taken else []
    if seen:
        *states, agent = (seen.number[problem.key(state)] for state in (*states, agent))
        actions = [seen.actions.index(problem.actions[action]) for action in actions]
        problem = seen
    stage = scene.stage(
        problem, [scene.Line(states, actions=actions), scene.Line([agent])], states[:1], "Where it stood"
    )
    stage |= {"agent": int(problem.model.place[agent]), "lines": stage["lines"][:1]}
    if seen:
        return stage | {"note": "What the episodes showed"}
    q = step.before.mean(axis=0)[: model.moves] if hidden else step.after
    tied = q == model.top(q)[model.state_of]
    policy = np.full(model.states, model.moves, np.uint32)
    policy[model.state_of[tied]] = np.flatnonzero(tied)
    known = np.bincount(model.state_of, q != step.era.initial, model.states) > 0
    return scene.with_table(stage, problem, q, policy, known, tied=tied)
