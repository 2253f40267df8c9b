"""A table with a row for each step that was taken, still in the person's own words."""

import re
from itertools import chain, pairwise
from typing import Any, NamedTuple

from qlearning.files.decoding import decoded
from qlearning.files.numerals import is_number, read_shares
from qlearning.files.options import ReadOptions
from qlearning.files.reading import headed
from qlearning.files.reading.given import Given
from qlearning.files.reading.names import column, folded, meaning
from qlearning.files.reading.transitions import ENDS, GOES_ON, spelled_out
from qlearning.files.rows import Row, usual_width
from qlearning.problems import InputError, limits
from qlearning.problems.errors import quoted

MOST_ROWS = 200_000
COLUMNS = ("state", "action", "reward", "next_state")
#: Headings that only logs have, and the one that each stands for.
HEADINGS = {
    "episode": r"(episode|ep|trial|trajectory|rollout)( ?(no|nr|number|id|index|#))?\.?|回合",
    "then": r"(next|new) ?action|(a|action) ?(['’′]|2|prime|next)|下一?个?动作",
    "truncated": r"(is )?(truncated|truncation|cut ?off|time ?out)",
    "state": r"obs|observation",
    "": r"t|step|time ?step",
}
_TITLE = re.compile(rf"#? ?(?:{HEADINGS['episode']}) ?\d+:?")
_BARE_CELL = re.compile(r"""(?<![\w"'])(?<!\w )\(\d+, ?\d+\)(?!["'])""")


class Logged(NamedTuple):
    """None stands for a column that is not there."""

    number: int  # of the row in the input
    episode: str | None
    state: str
    action: str | None
    amount: float | None
    next_state: str
    done: bool | None
    truncated: bool | None
    next_action: str | None


class Log(NamedTuple):
    rows: list[Logged]
    numbers: str | None  # "cost" or "reward", if the heading says
    given: Given


def read_log(source: Any, options: ReadOptions) -> Log:
    given = Given(_with_cells_whole(source, options), options)
    if (at := headed.header_at(given, _names_steps)) is None:
        written, rows = _implied_header(given.packed), given.packed
    else:
        written, rows = given.packed[at][1], headed.under(given, at)
    if len(rows) > MOST_ROWS:
        raise InputError(f"There are {len(rows):,} rows; the limit is {MOST_ROWS:,}.")
    header = _plain(written)
    episode, then, truncated = (header.index(name) if name in header else None for name in list(HEADINGS)[:3])
    state, action, after, done = (column(header, *roles) for roles in (("state", "from"), ["action"], ["to"], ["done"]))
    assert state is not None and after is not None
    rows, episodes = _by_episode(rows, len(header), episode)
    if not rows:
        raise InputError("There are no rows under the header.")
    used = [episode, state, action, after, done, truncated, then]
    amount = _amount_column(given, header, rows, used)
    given.skip_columns(written, [*used, amount])
    named = [at for at in (state, action, after) if at is not None]
    for needed in named[:-1]:
        if number := next((n for n, cells in rows if not cells[needed]), None):
            raise InputError(f"{given.cell(number, needed)} has no name.")
    if number := next((n for n, cells in rows for at in named if len(cells[at]) > limits.NAME_LENGTH), None):
        raise InputError(f"Row {number} has a name of more than {limits.NAME_LENGTH} characters.")

    def cells(at: int | None, values: dict[str, Any] | None = None, wanted: str = "") -> list[Any]:
        if at is None:
            return [None] * len(rows)
        if values is not None:
            headed.check_cells(given, rows, at, values, wanted)
        return [row[at] if values is None else values[row[at]] for _, row in rows]

    def flags(at: int | None) -> list[Any]:
        known = ENDS | GOES_ON
        values = {cell: bool(known[cell.lower()]) for cell in set(cells(at)) - {None} if cell.lower() in known}
        return cells(at, values, "true or false")

    values = read_shares(filter(None, cells(amount)), options.decimal, given.table.dots)
    amounts = cells(amount, {cell: value for cell, value in values.items() if abs(value) <= limits.WEIGHT}, "a number")
    columns = [episodes, cells(state), cells(action), amounts, cells(after), flags(done), flags(truncated), cells(then)]
    logged = list(map(Logged, (number for number, _ in rows), *columns, strict=True))
    return Log(logged, None if amount is None else meaning(header[amount]), given)


def _with_cells_whole(source: Any, options: ReadOptions) -> Any:
    """A maze's cell, such as (2, 3), is one name in spite of its comma."""
    if isinstance(source, list | tuple) and all(isinstance(row, list | tuple) for row in source):
        if source and all(isinstance(step, list | tuple) for episode in source for step in episode):
            titled = ([[f"Episode {number}"], *episode] for number, episode in enumerate(source, 1))
            source = list(chain.from_iterable(titled))[1:]
        return [[str(cell) if isinstance(cell, tuple) else cell for cell in row] for row in source]
    source = decoded(source, options.sheet) if isinstance(source, str | bytes) else source
    return _BARE_CELL.sub(r'"\g<0>"', source) if isinstance(source, str) else source


def _plain(written: list[str]) -> list[str]:
    def plain(heading: str) -> str:
        words = folded(heading[:80].replace("_", " "))
        return next((name for name, pattern in HEADINGS.items() if re.fullmatch(pattern, words)), heading)

    return spelled_out(list(map(plain, written)))


def _names_steps(written: list[str]) -> bool:
    header = _plain(written[:50])
    return None not in (column(header, "state", "from"), column(header, "to"))


def _implied_header(rows: list[Row]) -> list[str]:
    """Courses write (s, a, r, s′) or (s, a, s′, r), and a replay buffer adds whether it was the end."""
    width = usual_width(rows)
    steps = [cells for _, cells in rows if len(cells) == width]

    def fit(amount: int, after: int) -> tuple[float, int]:
        chained = sum(cells[after] == following[0] for cells, following in pairwise(steps))
        return sum(is_number(cells[amount]) for cells in steps), chained

    flagged = width == 5 and all(cells[4].lower() in ENDS | GOES_ON for cells in steps)
    if (width != 4 and not flagged) or not is_number(steps[0][2]) | is_number(steps[0][3]):
        raise InputError(f"Episodes need a header that names their columns: {', '.join(COLUMNS)}.")
    order = ["number", "next_state"] if fit(2, 3) >= fit(3, 2) else ["next_state", "number"]
    return ["state", "action", *order, "done"][:width]


def _by_episode(rows: list[Row], width: int, at: int | None) -> tuple[list[Row], list[str | None]]:
    """Full rows, and each one's episode: from its column, from the row above, or from a line such as "Episode 2"."""
    titles = {n: text for n, cells in rows if _TITLE.fullmatch(text := folded(" ".join(cells)[:80]))}
    headed.check_widths([row for row in rows if row[0] not in titles], width, width - 1)
    steps, episodes, episode = list[Row](), list[str | None](), "" if titles or at is not None else None
    for number, cells in rows:
        cells = cells + [""] * (width - len(cells))
        episode = titles.get(number) or (at is not None and cells[at]) or episode
        if number not in titles and any(cell.strip("-–") for cell in cells):
            steps.append((number, cells))
            episodes.append(episode)
    return steps, episodes


def _amount_column(given: Given, header: list[str], rows: list[Row], used: list[int | None]) -> int | None:
    """A plain "reward" is meant, even beside a total of rewards or a time."""
    others = headed.other_columns(header, used)
    exact = [at for at in others if folded(header[at]) in ("reward", "cost", "number")]
    meant = others if given.options.column else exact or [at for at in others if meaning(header[at])]
    if unexplained := [at for at in others if not meant and is_number(rows[0][1][at])]:
        raise InputError(f"Is the column {quoted(header[unexplained[0]])} a reward or a cost? Name it so.")
    return headed.weight_column(given, header, rows, meant)
