"""An MDP as its rows."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from fractions import Fraction
from functools import cached_property
from typing import Any

from qlearning.problems import MDP, InputError
from qlearning.problems.mdp import COLUMNS, ROUNDED_CHANCES
from qlearning.ui.parts.sheets.cells import Block
from qlearning.ui.parts.sheets.rows import Row, Rows
lazy from qlearning.experiment.result import Result

CHANCE, USUAL_COLUMNS = COLUMNS.index("probability"), COLUMNS.index("reward") + 1


class Outcomes(Rows):
    name, label, words, defaults = "outcomes", "The table of outcomes", 3, (1.0, 0.0, 0.0, 0.0)
    problem: MDP

    def __init__(self, problem: MDP, typed: Any = None, every_column: bool = False) -> None:
        super().__init__(problem, typed)
        self.every_column = every_column

    @property
    def columns(self) -> Sequence[str]:
        return [self.problem.numbers if name == "reward" else name.replace("_", " ") for name in COLUMNS]

    @cached_property
    def headings(self) -> Sequence[str]:
        longer = (row for row in self.rows if len(row) > USUAL_COLUMNS)
        used = max((at + 1 for row in longer for at, cell in enumerate(row) if cell), default=0)
        return self.columns if self.every_column else self.columns[: max(used, USUAL_COLUMNS)]

    @property
    def hint(self) -> str:
        return "A row for each outcome. A state without rows ends the episode."

    @property
    def wide(self) -> bool:
        return len(self.headings) > USUAL_COLUMNS or bool(self.problem.world)

    def _text(self, column: int, cell: Any) -> str:
        text = super()._text(column, cell)
        if column == CHANCE and len(text) > 8 and not isinstance(cell, str):
            fraction = Fraction(cell).limit_denominator(100)
            return str(fraction) if abs(fraction - cell) < 1e-15 else text
        return text

    def shown_as(self, texts: Block) -> list[Mapping[str, str]]:
        mdp = self.problem
        if not mdp.world:
            return []
        names = {name for row in texts for name in row[:3:2] if name in mdp.number}
        states = {name: mdp.label(mdp.number[name]) for name in names}
        return [states, dict(zip(mdp.actions, mdp.headings, strict=True)), states]

    def taken(self, result: Result, rows: range) -> list[tuple[int, int]]:
        """Chance leaves any one route, so this is the greedy action of every state."""
        mdp, model, known = self.problem, self.problem.model, result.known

        def is_greedy(row: Row) -> bool:
            state = mdp.number[str(row[0])]
            return bool(known[state]) and mdp.actions[model.action[result.policy[state]]] == str(row[1])

        return [(at, 1) for at in rows if self.rows[at] and is_greedy(self.rows[at])]

    def built(self, rows: list[Row]) -> MDP:
        """A start or goal that no row names any more is let go."""
        if not rows:
            raise InputError("Type a first row: a state, an action, where it leads, how likely, and what it pays.")
        old = self.problem
        names = {str(name) for row in rows for name in row[:3:2]} | set(map(str, old.unlinked))
        starts, goals = ([name for name in chosen if str(name) in names] for chosen in (old.starts, old.goals))
        return old.but(rows=rows, starts=starts or [rows[0][0]], goals=goals)

    def blamed(self, rows: list[Row]) -> list[tuple[int, int]]:
        moves = {at: (str(row[0]), str(row[1])) for at, row in enumerate(rows) if row and row[0] != ""}
        totals: dict[tuple[str, str], float] = defaultdict(float)
        for at, move in moves.items():
            totals[move] += rows[at][CHANCE]
        return [(at, CHANCE) for at, move in moves.items() if abs(totals[move] - 1) > ROUNDED_CHANCES]
