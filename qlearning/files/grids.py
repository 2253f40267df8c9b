"""Mazes in the common alphabets."""

import re
import textwrap
from collections import Counter
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from qlearning.files.options import ReadOptions
from qlearning.problems import Ambiguous, InputError, Maze
from qlearning.problems.errors import quoted
from qlearning.problems.maze import CELLS, CLIFF, FLOOR, GOAL, START, WALL, check_size, rows_of


class Alphabet(NamedTuple):
    theirs: str
    ours: str
    needs: str = ""
    bumps: bool = False


class Drawn(NamedTuple):
    rows: list[str]
    alphabet: Alphabet


# The first alphabet that has all of a maze's characters, and whose own marks are all there, is used.
ALPHABETS = {
    "ours": Alphabet("%█ " + "".join(CELLS), "##." + "".join(CELLS)),
    "start and exit": Alphabet("#%█ .SE", "###..SG"),
    "FrozenLake": Alphabet("SFHG", "S.TG", bumps=True),
    "start and finish": Alphabet("#%█ .SF", "###..SG"),
    "A to B": Alphabet("#%█ .AB", "###..SG"),
    "Pacman": Alphabet("%# P.OG", "##.SG..", needs="P"),  # ghosts move, so they are left out
    "squares": Alphabet("⬛⬜SG", "#.SG"),
    "digits": Alphabet("01SGE", "..SGG"),
}
MOVING_AI = Alphabet(".GS@OTW", "...####")
GLYPHS = {glyph for alphabet in ALPHABETS.values() for glyph in alphabet.theirs}
_MOVING_AI_HEADER = re.compile(r"\s*type \w+\s+height (\d{1,9})\s+width (\d{1,9})\s+map[ \t]*\n", re.IGNORECASE)
_QUOTED = re.compile(r"\s*[\"'](.+)[\"'],?\s*")
_WORDS = re.compile(r"[^\W\d_]{3}|[^\W\d_]:")


def maze_lines(text: str, reading: ReadOptions) -> list[str] | None:
    """The rows of a maze drawn in characters, without titles or notes. None if the text is not one."""
    if reading.kind == "graph":
        return None
    glyphs = GLYPHS | set(str(reading.wall or "").upper())
    lines = text.split("\n")
    usual_width = Counter(len(line.strip()) for line in lines[:2000] if line.strip()).most_common(1)

    def is_prose(line: str) -> bool:
        odd_width = len(line.strip()) != usual_width[0][0]
        strange = sum(letter.isalpha() and letter not in glyphs for letter in set(line.upper()))
        return bool(_WORDS.search(line)) and strange >= (1 if odd_width else 3)

    filled = [number for number, line in enumerate(lines) if line.strip()]
    first = next((number for number in filled[:30] if not is_prose(lines[number])), None)
    if first is None:
        return None
    last = next(number for number in reversed(filled) if not is_prose(lines[number]))
    lines = [line.rstrip("\t") for line in lines[first : last + 1] if line]
    lines[:2000] = [quote[1] if (quote := _QUOTED.fullmatch(line)) else line for line in lines[:2000]]
    sample = "".join(lines[:100]).upper()
    if re.search(r"[,;\t]", sample) or (re.search(r"\d", sample) and " " in "".join(map(str.strip, lines[:100]))):
        return None
    pictured = sum(not glyph.isalnum() or glyph in glyphs or glyph == "X" for glyph in sample)
    return lines if pictured >= 0.7 * len(sample) or reading.kind == "maze" else None


def is_grid(rows: Sequence[Sequence[str]], reading: ReadOptions) -> bool:
    """Whether a table's cells are a maze's. A square of 0s and 1s could be a graph too, so that is asked."""
    if reading.kind:
        return reading.kind == "maze"
    if reading.wall is not None:
        return True
    cells = {cell.upper() for row in rows[:1100] for cell in row}
    cells = {{"0.": "0", "1.": "1", "0.0": "0", "1.0": "1"}.get(cell, cell) for cell in cells}
    if cells <= {"0", "1"} and reading.no_edge is None:
        if len(rows) != len(rows[0]) or _cell(reading.start):
            return True
        symmetric = list(rows[0]) == [row[0] for row in rows]
        hollow = all(row[i : i + 1] == rows[0][:1] for i, row in enumerate(rows))
        kinds = {"maze": "A maze of walls and floor", "graph": "A graph's adjacency matrix"}
        likeliest_first = dict(reversed(kinds.items())) if symmetric and hollow else kinds
        raise Ambiguous("A square table of 0s and 1s could be a maze or a graph.", "kind", likeliest_first)
    drawn = cells & set("#%█.") or cells <= set("SFHG") or ("S" in cells and cells <= set("01SGE") and len(rows[0]) > 3)
    return bool(drawn) and cells <= GLYPHS | {""}


def from_cells(rows: Sequence[Sequence[str]], reading: ReadOptions) -> Drawn:
    """A maze's rows from a table with one cell in each, where a blank is floor."""
    check_size(len(rows), max(map(len, rows)))
    lines = []
    for number, row in enumerate(rows):
        glyphs = [re.sub(r"(?<=\d)\.0*$", "", cell) if len(cell) > 1 else cell or " " for cell in row]
        if wide := [cell for cell in glyphs if len(cell) > 1]:
            raise InputError(
                f"Row {number}, column {glyphs.index(wide[0])} of the maze is {quoted(wide[0])}, not one character."
            )
        lines.append("".join(glyphs))
    return _translated(_squared(lines), reading)


def from_lines(lines: list[str], reading: ReadOptions) -> Drawn:
    if any(" " in line.strip() for line in lines) or not any(set(line.upper()) & set(".F0") for line in lines):
        trimmed = textwrap.dedent("\n".join(lines)).split("\n")
        if all(not line[1::2].strip() and " " not in line.rstrip()[::2] for line in trimmed):
            lines = [line.rstrip()[::2] for line in trimmed if line]  # a space between cells
        elif all(line.strip()[:1] in "#%█" for line in lines):
            lines = [line.rstrip() for line in trimmed]  # spaces outside the outer wall
    else:
        lines = [line.strip() for line in lines if line.strip()]
    check_size(len(lines), max(map(len, lines)))
    return _translated(_squared(lines), reading)


def moving_ai(text: str, reading: ReadOptions) -> Drawn | None:
    if not (header := _MOVING_AI_HEADER.match(text)):
        return None
    height, width = int(header[1]), int(header[2])
    check_size(height, width)
    lines = text[header.end() :].split()
    if len(lines) != height or any(len(line) != width for line in lines):
        raise InputError(f"The map's header says {height} rows of {width} cells, but its rows differ from that.")
    return _translated(lines, reading, [MOVING_AI])


def _squared(lines: list[str]) -> list[str]:
    """Where a space is floor, editors drop those at the end of a line."""
    if any(" " in line for line in lines):
        width = max(map(len, lines))
        return [line.ljust(width) for line in lines]
    width = Counter(map(len, lines)).most_common(1)[0][0]
    for number, line in enumerate(lines):
        if len(line) != width:
            raise InputError(f"Row {number} of the maze has {len(line)} cells, but the others have {width}.")
    return lines


def _translated(lines: list[str], reading: ReadOptions, alphabets: Sequence[Alphabet] = ()) -> Drawn:
    walls = set("" if reading.wall is None else str(reading.wall).upper())
    text = "\n".join(lines)
    upper = {glyph: glyph.upper() if len(glyph.upper()) == 1 else glyph for glyph in set(text) - {"\n"}}
    used = set(upper.values()) - walls
    if used & set("01") and not walls:
        corner = next(glyph for glyph in text if glyph in "01")
        edge = Counter(lines[0] + lines[-1])
        wall = corner if edge[corner] >= max(2 * len(lines[0]) - 2, 8) else "10"[int(corner)]
        choices = {digit: f"{digit} is a wall" for digit in (wall, "10"[int(wall)])}
        raise Ambiguous("Which digit is a wall?", "wall", choices)
    fitting = [a for a in alphabets or ALPHABETS.values() if set(a.needs) <= used]
    if "G" not in used and text.upper().count("F") == 1 and not alphabets:  # one F is a finish, not ice
        fitting.remove(ALPHABETS["FrozenLake"])
    alphabet = min(fitting, key=lambda candidate: len(used - set(candidate.theirs)))
    meaning = dict(zip(alphabet.theirs, alphabet.ours, strict=True)) | dict.fromkeys(walls, "#")
    if strange := {glyph for glyph, capital in upper.items() if capital not in meaning}:
        row, column = next((r, c) for r, line in enumerate(lines) for c, glyph in enumerate(line) if glyph in strange)
        found = f"Row {row}, column {column} of the maze is {quoted(lines[row][column])}"
        if not walls and not used & set("#%█") and sum(map(text.count, strange)) > 1:
            raise Ambiguous(
                f"{found}. Is that a wall?", "wall", {lines[row][column]: f"{lines[row][column]} is a wall"}
            )
        raise InputError(f"{found}, which is not one of {' '.join(alphabet.theirs.replace(' ', ''))}")
    return Drawn(
        text.translate({ord(glyph): meaning[capital] for glyph, capital in upper.items()}).split("\n"), alphabet
    )


def _cell(place: Any) -> tuple[int, int] | None:
    numbers = re.fullmatch(r"[(\[]?\s*(-?\d{1,9})\s*,\s*(-?\d{1,9})\s*[)\]]?", str(place).strip())
    return (int(numbers[1]), int(numbers[2])) if numbers else None


def placed(rows: Sequence[str], reading: ReadOptions, needs_goal: bool = True) -> list[str]:
    """The rows with the start and goals where the person wants them."""
    grid = np.frombuffer("".join(rows).encode(), np.uint8).reshape(len(rows), -1).copy()
    starts = [] if reading.start is None else [reading.start]
    grid[((grid == START) & bool(starts)) | ((grid == GOAL) & bool(reading.goals))] = FLOOR
    for role, code, places in (("start", START, starts), ("goal", GOAL, reading.goals)):
        for place in places:
            grid[_free_cell(grid, role, place)] = code
    for role, code, end in (("start", START, 0), ("goal", GOAL, -1)):
        if not (grid == code).any() and (needs_goal or code == START):
            if not len(free := np.argwhere(grid == FLOOR)):
                raise InputError(f"The maze has no {role}, and no free cell for one.")
            row, column = free[end]
            raise Ambiguous(f"The maze has no {role}.", role, {f"{row},{column}": f"Row {row}, column {column}"})
    return rows_of(grid)


def _free_cell(grid: NDArray[np.uint8], role: str, place: Any) -> tuple[int, int]:
    if not (cell := _cell(place)):
        raise InputError(f"A maze's {role} is ROW,COL, not {quoted(place)}.")
    if not (0 <= cell[0] < grid.shape[0] and 0 <= cell[1] < grid.shape[1]):
        raise InputError(f"The {role} {cell[0]},{cell[1]} is outside the {grid.shape[0]}×{grid.shape[1]} maze.")
    if grid[cell] in (WALL, CLIFF, START):
        raise InputError(
            f"The {role} {cell[0]},{cell[1]} is on {'the start' if grid[cell] == START else 'a wall or cliff'}."
        )
    return cell


def maze(drawn: Drawn, reading: ReadOptions, notes: dict[str, Any]) -> Maze:
    rules: dict[str, Any] = (
        {"bumps": drawn.alphabet.bumps} | notes | ({"numbers": reading.numbers} if reading.numbers else {})
    )
    return Maze(**rules | {"rows": placed(drawn.rows, reading, needs_goal=not notes)})
