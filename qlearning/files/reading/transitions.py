"""An MDP as a table with a row for each outcome."""

import math
import re
from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import chain, repeat
from typing import Any

from qlearning.files.numerals import is_number, read_shares
from qlearning.files.options import ReadOptions
from qlearning.files.reading import graphs, headed
from qlearning.files.reading.given import Given
from qlearning.files.reading.names import column, folded, known_as, meaning, spellings
from qlearning.files.rows import Row, usual_width
from qlearning.problems import MDP, InputError
from qlearning.problems.mdp import COLUMNS, Label

LETTERS = {"s": "state", "a": "action", "r": "reward", "t": "probability", "c": "cost"}
ENDS = dict.fromkeys(("1", "1.0", "true", "yes", "y", "t", "x", "wahr", "vrai", "是"), 1.0)
GOES_ON = dict.fromkeys(("", "0", "0.0", "false", "no", "n", "f", "falsch", "faux", "否"), 0.0)
WHOLE = re.compile(r"0|-?[1-9][0-9]{0,17}")
ONLY_ACTION = "go"


def spelled_out(header: list[str]) -> list[str]:
    """With the letters of the textbooks, such as s, a and R(s, a), as words."""
    return [LETTERS.get(folded(heading).partition("(")[0].strip(), heading) for heading in header]


def _names_outcomes(header: list[str]) -> bool:
    """A table with chances but no actions is one too, unless the chances are all that it has for weights."""
    header = spelled_out(header[:50])
    if None in (column(header, "state", "from"), column(header, "to")):
        return False
    return column(header, "action") is not None or None not in (column(header, "probability"), _meant(header))


def _meant(header: list[str]) -> int | None:
    return column(header, "reward", "cost")


def read(given: Given) -> MDP | None:
    if not given.may_be("mdp") or given.options.layout:
        return None
    if (at := headed.header_at(given, _names_outcomes)) is not None:
        return _mdp(given, given.packed[at][1], headed.under(given, at))
    if headed.header_at(given, all) is None and _is_in_our_order(given):
        return _mdp(given, list(COLUMNS[: usual_width(given.packed)]), given.packed)
    if given.options.kind:
        raise InputError(f"An MDP's table needs a header that names its columns: {', '.join(COLUMNS[:5])}.")
    return None


def _is_in_our_order(given: Given) -> bool:
    """Rows without a header are an MDP's if the fourth cells are chances that add up, and it is no matrix."""
    rows, width = given.packed, usual_width(given.packed)
    if width not in (5, 6, 7) or any(len(cells) != width for _, cells in rows):
        return False
    named = not all(is_number(cell) for _, cells in rows[:200] for cell in cells[1:3])
    if given.options.kind or (named and is_number(rows[0][1][4]) and len(rows) != width):
        return bool(given.options.kind or read_shares([rows[0][1][3]], "point"))
    if len(rows) == width and not (named or given.table.tuples):
        return False
    chances = read_shares((cells[3] for _, cells in rows), "point")
    totals: Counter[tuple[str, ...]] = Counter()
    for _, cells in rows:
        totals[tuple(cells[:2])] += chances.get(cells[3], math.inf)  # type: ignore[assignment]
    return all(abs(total - 1) < 0.01 for total in totals.values())


def _mdp(given: Given, written: list[str], rows: list[Row]) -> MDP:
    header = spelled_out(written)
    state, action = column(header, "state", "from"), column(header, "action")
    after, chance, spread, done = (column(header, role) for role in ("to", "probability", "reward_sd", "done"))
    assert state is not None and after is not None
    rows = _filled_in(given, rows, len(header), state, action)
    if not rows:
        raise InputError("There are no rows under the header.")
    used = [state, action, after, chance, spread, done]
    reward = headed.weight_column(given, header, rows, headed.other_columns(header, used))
    given.skip_columns(written, [*used, reward])

    def cells(at: int) -> Iterable[str]:
        return (row[at] for _, row in rows)

    def numbers(at: int | None, blank: float | None) -> Iterable[Any]:
        if at is None:
            return repeat(blank)
        if at == done:
            values = {
                cell: value for cell in set(cells(at)) if (value := (ENDS | GOES_ON).get(cell.lower())) is not None
            }
        else:
            values = read_shares(cells(at), given.options.decimal, given.table.dots)
            values = {cell: value for cell, value in values.items() if not math.isnan(value)}
            if at == chance and "%" in written[at]:
                values = {cell: value if "%" in cell or "/" in cell else value / 100 for cell, value in values.items()}
            values |= {} if blank is None else {"": blank}
        headed.check_cells(given, rows, at, values, "true or false" if at == done else "a number")
        return map(values.__getitem__, cells(at))

    for at in (state, action, after):
        if at is not None and (number := next((n for n, row in rows if not row[at]), None)):
            raise InputError(f"{given.cell(number, at)} has no name.")
    states = labels(given, chain(cells(state), cells(after)))
    columns = [
        map(states.__getitem__, cells(state)),
        repeat(ONLY_ACTION) if action is None else map(labels(given, cells(action)).__getitem__, cells(action)),
        map(states.__getitem__, cells(after)),
        numbers(chance, 1.0),
        repeat(1.0) if reward is None else numbers(reward, None),
        *([] if spread is None and done is None else [numbers(spread, 0.0), numbers(done, 0.0)]),
    ]
    if reward is None:
        given.remarks.append("There is no column of rewards, so each step costs 1.")
    said = "cost" if reward is None else meaning(header[reward])
    fields = given.rules | {"numbers": graphs.numbers(given, [], said, "reward")}
    fields |= places([*map(str, states.values())], given.options)
    try:
        return MDP(zip(*columns, strict=False), **fields)
    except InputError as error:  # the MDP counts its own rows, and the person those of the file
        raise InputError(re.sub(r"^Row (\d+)", lambda row: f"Row {rows[int(row[1]) - 1][0]}", str(error))) from None


def _filled_in(given: Given, rows: list[Row], width: int, state: int, action: int | None) -> list[Row]:
    """A blank state or action repeats the one above, as merged cells do. A state alone is one without rows."""
    headed.check_widths(rows, width, 0)
    whole: list[Row] = []
    alone, above = [], [""] * width
    for row in rows:
        number, cells = row
        if len(cells) < width or "" in cells:
            cells = cells + [""] * (width - len(cells))
            if not any(cell.strip("-–") for at, cell in enumerate(cells) if at != state):
                alone.append((number, cells))
                continue
            if action is not None and not cells[action] and cells[state] in ("", above[state]):
                cells[action] = above[action]
            cells[state] = cells[state] or above[state]
            row = number, cells
        whole.append(row)  # the same one where it can be, as there may be a million
        above = cells
    given.skip(alone)
    return whole


def labels(given: Given, names: Iterable[str]) -> dict[str, Label]:
    found = spellings(names, given)
    return {cell: int(cell) if WHOLE.fullmatch(cell) else name for cell, name in found.items()}


def places(states: Sequence[str], options: ReadOptions) -> dict[str, Any]:
    """The starts and goals that were asked for."""
    asked = {"starts": options.starts, "goals": options.goals}
    return {role: [known_as(name, states) for name in names] for role, names in asked.items() if names}
