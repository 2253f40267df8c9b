"""What every format of maze ends with: what its cells stand for, its start and its goals."""

import math
import re
from collections import Counter
from collections.abc import Container, Sequence
from itertools import chain
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from qlearning.files.numerals import read_numbers
from qlearning.files.options import ReadOptions
from qlearning.files.reading.given import Given
from qlearning.files.reading.names import narrow
from qlearning.files.tables import cell_text
from qlearning.problems import Ambiguous, InputError, Maze
from qlearning.problems.cells import CELLS, CLIFF, FLOOR, GOAL, START, WALL
from qlearning.problems.errors import quoted
from qlearning.problems.maze import check_size, rows_of

Rows = Sequence[Sequence[str]]  # lines of characters, or lists of cells


class Alphabet(NamedTuple):
    theirs: str
    ours: str
    needs: str = ""
    rules: tuple[tuple[str, Any], ...] = ()


# The first alphabet that has all of a maze's characters, and whose own marks are all there, is used.
ALPHABETS = {
    "ours": Alphabet("%█ _" + "".join(CELLS), "##.." + "".join(CELLS)),
    "start and exit": Alphabet("#%█ _.SE", "###...SG"),
    "FrozenLake": Alphabet("SFHG", "S.TG", rules=(("bumps", True), ("trap_reward", 0))),
    "start and finish": Alphabet("#%█ _.SF", "###...SG"),
    "A to B": Alphabet("#%█ _.AB", "###...SG"),
    "Pacman": Alphabet("%# P.OG", "##.SG..", needs="P"),  # ghosts move, so they are left out
    "squares": Alphabet("⬛⬜SG", "#.SG"),
}
GLYPHS = {glyph for alphabet in ALPHABETS.values() for glyph in alphabet.theirs} | set("01")
NUMBERED = {
    "pay": "Entering the cell pays it",
    "end": "Entering pays it and ends the episode",
    "exit": "The cell's only action is an exit that pays it",
}


def maze(given: Given, rows: Rows, alphabets: Sequence[Alphabet] = tuple(ALPHABETS.values())) -> Maze:
    _check_shape(rows)
    legend = _Legend(given, rows, alphabets)
    lines = ["".join(map(legend.glyph_of.__getitem__, row)) for row in rows]
    fields: dict[str, Any] = {"numbers": "reward" if legend.rewards else "cost"} | dict(legend.rules) | given.rules
    if given.options.numbers:
        fields["numbers"] = given.options.numbers
    amounts = {cell: legend.rewards[sign] for cell, sign in legend.sign_of.items() if sign in legend.rewards}
    numbers = {
        (row, column): amounts[cell]
        for row, cells in enumerate(rows if amounts else ())
        for column, cell in enumerate(cells)
        if cell in amounts
    }
    lines = placed(lines, given.options, needs_goal=not (given.exported or numbers), numbered=numbers)
    if numbers:
        noted = fields.get("cell_rewards")
        fields["cell_rewards"] = (noted if isinstance(noted, list) else []) + [
            (row, column, number, given.options.numbered if lines[row][column] != "S" else "pay")
            for (row, column), number in numbers.items()
        ]
    return Maze(**fields | {"rows": lines})


def _check_shape(rows: Rows) -> None:
    check_size(len(rows), max(map(len, rows)))
    width = Counter(map(len, rows)).most_common(1)[0][0]
    for number, row in enumerate(rows):
        if len(row) != width:
            raise InputError(f"Row {number} of the maze has {len(row)} cells, but the others have {width}.")


class _Legend:
    """Which of our glyphs each of a maze's cells stands for, and which cells are rewards."""

    def __init__(self, given: Given, rows: Rows, alphabets: Sequence[Alphabet]) -> None:
        self.given, self.rows, options = given, rows, given.options
        cells = Counter(chain.from_iterable(rows))
        dots = "decimal" if isinstance(rows[0], str) else given.table.dots
        numbers = read_numbers(cells.keys() - {"", "-"}, options.decimal, dots)
        # A cell's sign is its capital letter or its number, however that is written.
        self.sign_of = {cell: cell_text(numbers[cell]) if cell in numbers else _capital(cell) for cell in cells}
        self.counts: Counter[str] = Counter()
        for cell, count in cells.items():
            self.counts[self.sign_of[cell]] += count
        self.meaning = dict.fromkeys(self._named(options.floor), ".") | dict.fromkeys(self._named(options.wall), "#")
        amounts = {
            self.sign_of[cell]: value for cell, value in numbers.items() if self.sign_of[cell] not in self.meaning
        }
        self.rewards = self._rewards(amounts) if amounts and not self._are_codes(amounts) else {}
        alphabet = self._alphabet(alphabets)
        self.meaning = dict(zip(alphabet.theirs, alphabet.ours, strict=True)) | self.meaning
        self._settle_strange(alphabet)
        self.rules = alphabet.rules
        self.glyph_of = {cell: self.meaning[sign] for cell, sign in self.sign_of.items()}

    def _named(self, option: Any) -> set[str]:
        """The signs that an option names: one number or word, or else each of its characters."""
        text = cell_text(option)
        number = read_numbers([text], "point").get(text) if text not in ("", "-", "none") else None
        whole = _capital(text) if number is None else cell_text(number)
        return set() if text.lower() in ("", "none") else {whole} if whole in self.counts else set(map(_capital, text))

    def _are_codes(self, amounts: dict[str, float]) -> bool:
        """Whether digits stand for walls, floor and places, as they do in a maze with no other walls or floor."""
        options = self.given.options
        if options.numbered or cell_text(options.wall).lower() == "none":
            return False
        drawn = isinstance(self.rows[0], str) or self.counts.keys().isdisjoint("#%█_. ")
        return drawn and len(amounts) < 6 and set(amounts.values()) <= set(range(10))

    def _rewards(self, amounts: dict[str, float]) -> dict[str, float]:
        options = self.given.options
        holes = [sign for sign, amount in amounts.items() if math.isnan(amount)]
        if holes:
            self.given.remarks.append("Cells without a finite number are walls.")
        rewards = {sign: amount for sign, amount in amounts.items() if sign not in holes}
        if rewards and not options.numbered:
            raise Ambiguous("What does a number in a cell do?", "numbered", NUMBERED)
        floored = options.floor is not None or not self.counts.keys().isdisjoint("_. ")
        commonest = max(rewards, key=self.counts.__getitem__, default="")
        if options.numbered != "pay" and not floored and self.counts[commonest] > 1:
            choices = {commonest: f"{commonest} is plain floor", "none": "Every number ends it"}
            raise Ambiguous("Every numbered cell would end the episode. Is one number plain floor?", "floor", choices)
        self.meaning |= dict.fromkeys(rewards, ".") | dict.fromkeys(holes, "#")
        return rewards

    def _alphabet(self, alphabets: Sequence[Alphabet]) -> Alphabet:
        used = self.counts.keys() - self.meaning.keys()
        fitting = [alphabet for alphabet in alphabets if set(alphabet.needs) <= used]
        if "G" not in used and self.counts["F"] == 1:  # one F is a finish, not ice
            fitting = [alphabet for alphabet in fitting if alphabet is not ALPHABETS["FrozenLake"]]
        return min(fitting, key=lambda alphabet: len(used - set(alphabet.theirs)))

    def _settle_strange(self, alphabet: Alphabet) -> None:
        """Signs that no alphabet has may be the walls, the floor, the start or the goal."""
        options = self.given.options
        strange = [sign for sign, _ in self.counts.most_common() if sign not in self.meaning]
        if not strange:
            return
        if wide := [sign for sign in strange if len(sign) > 1]:
            raise InputError(f"{self._place(wide[0])}, which is neither one character nor a number.")
        present = {self.meaning.get(sign) for sign in self.counts}
        common = [sign for sign in strange if self.counts[sign] > 1 or sign in "01X"]
        if common and "#" not in present and options.wall is None and options.floor is None:
            self._ask_wall(common)
        if common and "." not in present and options.floor is None:
            self.given.remarks.append(f"{quoted(common[0])} is floor.")
            self.meaning[common[0]] = "."
        if set("01") <= set(common) and options.floor is None:
            self.meaning |= dict.fromkeys("01", ".")
        taken = {cell_at(place) for place in [*options.starts, *options.goals]}
        in_order = sorted(strange, key=lambda sign: sign if sign.isdecimal() else "")  # 2 comes before 3
        marked = {sign: self._cells_of(sign) for sign in in_order if sign not in self.meaning}
        self.meaning |= {sign: "." for sign, cells in marked.items() if taken.issuperset(cells)}
        lone = {sign: cells[0] for sign, cells in marked.items() if len(cells) == 1 and sign not in self.meaning}
        for role, glyph, places in (("start", "S", options.starts), ("goal", "G", options.goals)):
            if lone and glyph not in present and not places:
                choices = {f"{r},{c}": f"The {sign} in row {r}, column {c}" for sign, (r, c) in lone.items()}
                raise Ambiguous(f"Which cell is the {role}?", role, choices)
        if left := "".join(sign for sign in strange if sign not in self.meaning):
            found = f"{self._place(left[0])}, which is not one of {' '.join(alphabet.theirs.replace(' ', ''))}"
            if options.floor is not None or len(left) > 4:
                raise InputError(found)
            left = "".join(sign for sign in strange if self.meaning.get(sign, ".") == ".")
            raise Ambiguous(f"{found}. Is that floor?", "floor", {left: f"{' and '.join(left)} as floor"})

    def _ask_wall(self, signs: list[str]) -> None:
        """The likeliest wall runs round the edge. Otherwise the corner is floor."""
        edge = Counter(self.sign_of[cell] for cell in chain(self.rows[0], self.rows[-1]))
        corner = next(sign for cell in chain.from_iterable(self.rows) if (sign := self.sign_of[cell]) in signs)
        enclosed = edge[corner] >= max(2 * len(self.rows[0]) - 2, 8)
        digits = all(map(str.isdecimal, signs))
        signs = list(dict.fromkeys([*signs, *("01" if digits else "")]))
        signs.sort(key=lambda sign: (sign == corner) != enclosed)
        choices = {sign: f"{sign} is a wall" for sign in signs}
        if digits:
            raise Ambiguous("Which digit is a wall?", "wall", choices | {"none": "None: they are rewards"})
        raise Ambiguous(f"{self._place(signs[0])}. Which character is a wall?", "wall", choices | {"none": "None"})

    def _cells_of(self, sign: str) -> list[tuple[int, int]]:
        """The first few."""
        cells = {cell for cell, its in self.sign_of.items() if its == sign}
        rows = [(r, row) for r, row in enumerate(self.rows) if not cells.isdisjoint(row)][:50]
        return [(r, c) for r, row in rows for c, cell in enumerate(row) if cell in cells]

    def _place(self, sign: str) -> str:
        row, column = self._cells_of(sign)[0] if sign in self.counts else (0, 0)
        return f"Row {row}, column {column} of the maze is {quoted(self.rows[row][column])}"


def _capital(cell: str) -> str:
    capital = narrow(cell).upper()
    return " " if not cell else capital if len(capital) == len(cell) else cell


def cell_at(place: Any) -> tuple[int, int] | None:
    text = ",".join(map(str, place)) if isinstance(place, tuple) else narrow(str(place)).strip()
    numbers = re.fullmatch(r"[(\[]?\s*(-?\d{1,9})\s*,\s*(-?\d{1,9})\s*[)\]]?", text)
    return (int(numbers[1]), int(numbers[2])) if numbers else None


def placed(
    rows: Sequence[str], options: ReadOptions, needs_goal: bool, numbered: Container[tuple[int, int]] = ()
) -> list[str]:
    """The rows with the start and goals where the person wants them."""
    grid = np.frombuffer("".join(rows).encode(), np.uint8).reshape(len(rows), -1).copy()
    starts = [options.only_start] if options.starts else []
    grid[((grid == START) & bool(starts)) | ((grid == GOAL) & bool(options.goals))] = FLOOR
    for role, code, places in (("start", START, starts), ("goal", GOAL, options.goals)):
        for place in places:
            grid[_free_cell(grid, role, place)] = code
    for role, code, order in (("start", START, 1), ("goal", GOAL, -1)):
        if not (grid == code).any() and (needs_goal or code == START):
            if not len(free := np.argwhere(grid == FLOOR)):
                raise InputError(f"The maze has no {role}, and no free cell for one.")
            row, column = next((cell for cell in map(tuple, free[::order]) if cell not in numbered), free[0])
            raise Ambiguous(f"The maze has no {role}.", role, {f"{row},{column}": f"Row {row}, column {column}"})
    return rows_of(grid)


def _free_cell(grid: NDArray[np.uint8], role: str, place: Any) -> tuple[int, int]:
    if not (cell := cell_at(place)):
        raise InputError(f"A maze's {role} is ROW,COL, not {quoted(place)}.")
    if not (0 <= cell[0] < grid.shape[0] and 0 <= cell[1] < grid.shape[1]):
        raise InputError(f"The {role} {cell[0]},{cell[1]} is outside the {grid.shape[0]}×{grid.shape[1]} maze.")
    if grid[cell] in (WALL, CLIFF, START):
        raise InputError(
            f"The {role} {cell[0]},{cell[1]} is on {'the start' if grid[cell] == START else 'a wall or cliff'}."
        )
    return cell
