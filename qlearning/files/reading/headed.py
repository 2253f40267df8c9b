"""What tables with a row for each edge or outcome have in common."""

import re
from collections.abc import Callable, Sequence

from qlearning.files.numerals import is_number
from qlearning.files.reading.given import Given
from qlearning.files.reading.names import meaning
from qlearning.files.rows import Row
from qlearning.problems import Ambiguous, InputError
from qlearning.problems.errors import quoted

_UNIT = re.compile(r"[(\[]\D*[)\]]|[^\W\d]{0,3}|\W")


def is_total(label: str) -> bool:
    return label.lower().rstrip(":") in ("total", "totals", "grand total", "sum", "合计", "总计")


def header_at(given: Given, names_columns: Callable[[list[str]], bool]) -> int | None:
    """Which of the first rows names the columns. Whatever stands above it is a title, however it is laid out."""
    for at, (_, cells) in enumerate(given.packed[:8]):
        if names_columns(cells) and not any(cell and is_number(cell) for cell in cells):
            return at
    return None


def under(given: Given, at: int) -> list[Row]:
    """The rows under a header, without its repeats (tables get pasted together), or rows of units or totals."""
    header, rows = given.packed[at][1], given.packed[at + 1 :]
    texts = [cell for cell in rows[-1][1] if cell] if rows else []
    totals = [rows.pop()] if 0 < len(texts) < len(header) and is_total(texts[0]) else []
    has_units = len(rows) > 1 and not any(rows[0][1][:2]) and all(_UNIT.fullmatch(cell) for cell in rows[0][1])
    given.skip(given.packed[:at] + [rows.pop(0) for _ in range(has_units)] + totals)
    return [row for row in rows if row[1] != header]


def check_widths(rows: list[Row], width: int, needed: int) -> None:
    for number, cells in rows:
        if len(cells) != width and (any(cells[width:]) or len(cells) < needed):
            hint = " A decimal comma needs quotes or semicolons." if len(cells) == width + 1 else ""
            raise InputError(f"Row {number} has {len(cells)} cells, not {width}: {quoted(', '.join(cells))}.{hint}")


def other_columns(header: list[str], taken: Sequence[int | None]) -> list[int]:
    """Those that are still free, but for any that only count the rows."""
    return [
        at for at, heading in enumerate(header) if at not in taken and heading.lower() not in ("", "id", "index", "#")
    ]


def weight_column(given: Given, header: list[str], rows: list[Row], others: Sequence[int]) -> int | None:
    """Which of the other columns holds the costs or rewards. A column of words does not."""

    def holds_numbers(at: int) -> bool:
        cells = [cell for _, row in rows[:200] for cell in row[at : at + 1] if cell]
        return 2 * sum(map(is_number, cells)) >= len(cells) > 0

    if (wanted := given.options.column) is not None:
        named = [at for at in others if header[at].casefold() == wanted.casefold()]
        if not named and wanted.lower() != "none":
            raise InputError(f"There is no column of weights called {quoted(wanted)}.")
        return next(iter(named), None)
    meant = [at for at in others if meaning(header[at])]
    weights = list(filter(holds_numbers, meant)) or meant or list(filter(holds_numbers, others))
    if len(weights) > 1:
        raise Ambiguous("Which column holds the weights?", "column", {header[at]: header[at] for at in weights})
    if others and not weights:
        raise Ambiguous("No column holds numbers.", "column", {"none": "Each step costs 1"})
    return next(iter(weights), None)


def check_cells(given: Given, rows: list[Row], at: int, values: dict[str, float], wanted: str = "a number") -> None:
    for number, cells in rows:
        if cells[at] not in values:
            raise InputError(f"{given.cell(number, at)} is {quoted(cells[at])}, where {wanted} belongs.")
