"""Mazes drawn with one character for each cell."""

import re
import textwrap
from collections import Counter

from qlearning.files.reading import mazes
from qlearning.files.reading.given import Given
from qlearning.files.reading.names import narrow
from qlearning.problems import Maze
from qlearning.problems.maze import check_size

MOST_LINES = 5000  # that are looked at: far more than any maze has
_QUOTED = re.compile(r"\s*[\"'](.+)[\"'],?\s*")
_WORDS = re.compile(r"[^\W\d_]{3}|[^\W\d_][:：]|[\u4e00-\u9fff]{2}")


def read(given: Given) -> Maze | None:
    if not (given.may_be("maze") and given.text.strip()):
        return None
    named = f"{given.options.wall or ''}{given.options.floor or ''}".upper()
    glyphs = mazes.GLYPHS | set(named)
    everything = given.text.split("\n", MOST_LINES)
    if not (drawn := _without_prose(everything, glyphs)):
        return None
    lines = [narrow(everything[at].rstrip("\t")) for at in drawn if everything[at]]
    lines = [quote[1] if (quote := _QUOTED.fullmatch(line)) else line for line in lines]
    sample = "".join(map(str.strip, lines[:100])).upper()
    if set(sample) & set(",;\t|") - glyphs or (re.search(r"\d", sample) and " " in sample):
        return None
    pictured = sum(not glyph.isalnum() or glyph in glyphs or glyph in "XW" for glyph in sample)
    if pictured < 0.7 * len(sample) and not (sample.isdecimal() or given.options.kind):
        return None
    if len(everything) > MOST_LINES:
        check_size(given.text.strip().count("\n") + 1, len(lines[0]))
    given.skip([(at + 1, [line.strip()]) for at, line in enumerate(everything) if at not in drawn])
    return mazes.maze(given, _cells(lines))


def _without_prose(lines: list[str], glyphs: set[str]) -> range:
    """The lines between any titles and notes."""
    widths = Counter(len(line.strip()) for line in lines[:2000] if line.strip())

    def is_prose(line: str) -> bool:
        odd_width = len(line.strip()) != widths.most_common(1)[0][0]
        strange = sum(letter.isalpha() and letter not in glyphs for letter in set(narrow(line).upper()))
        return bool(_WORDS.search(line)) and strange >= (1 if odd_width else 3)

    filled = [number for number, line in enumerate(lines) if line.strip()] if widths else []
    first = next((number for number in filled[:30] if not is_prose(lines[number])), None)
    if first is None:
        return range(0)
    if len(lines) > MOST_LINES:
        return range(first, MOST_LINES)
    return range(first, 1 + next(number for number in reversed(filled) if not is_prose(lines[number])))


def _cells(lines: list[str]) -> list[str]:
    """Without the spaces that indent the maze or stand between its cells."""
    if not any(" " in line.strip() for line in lines) and any(set(line.upper()) & set("._F0") for line in lines):
        return [line.strip() for line in lines if line.strip()]
    trimmed = textwrap.dedent("\n".join(lines)).split("\n")
    if all(not line[1::2].strip() and " " not in line.rstrip()[::2] for line in trimmed):
        return [line.rstrip()[::2] for line in trimmed if line]
    if all(line.strip()[:1] in "#%█" for line in lines):
        lines = [line.rstrip() for line in trimmed]  # spaces outside the outer wall
    if not any(" " in line for line in lines):
        return lines
    width = max(map(len, lines))  # where a space is floor, editors drop those at the end of a line
    return [line.ljust(width) for line in lines]
