"""The Moving AI Lab's benchmark maps."""

import re

from qlearning.files.reading import mazes
from qlearning.files.reading.given import Given
from qlearning.problems import InputError, Maze
from qlearning.problems.maze import check_size

ALPHABET = mazes.Alphabet(".GS@OTW", "...####")
_HEADER = re.compile(r"\s*type (\w+)\s+height (\d{1,9})\s+width (\d{1,9})\s+map[ \t]*\n", re.IGNORECASE)


def read(given: Given) -> Maze | None:
    if not (header := _HEADER.match(given.text)):
        return None
    height, width = int(header[2]), int(header[3])
    check_size(height, width)
    lines = given.text[header.end() :].split()
    if len(lines) != height or any(len(line) != width for line in lines):
        raise InputError(f"The map's header says {height} rows of {width} cells, but its rows differ from that.")
    given.offers["diagonals"] = header[1].lower() == "octile"  # as the published route lengths assume
    return mazes.maze(given, lines, [ALPHABET])
