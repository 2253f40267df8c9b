"""The table that a piece of code holds, and Python's own lists and dictionaries as tables."""

import re
from collections.abc import Mapping
from typing import Any

from qlearning.files import brackets, scripts
from qlearning.files.brackets import Written
from qlearning.files.numerals import read_shares
from qlearning.files.tables import Table, cell_text, check_rows
from qlearning.problems import Ambiguous, InputError
from qlearning.problems.errors import quoted

_PROGRAM = re.compile(r"^(import [a-z_][\w.]*( as \w+)?$|from [\w.]+ import \w|def \w+\(|#include ?<)", re.MULTILINE)
_NEVER_RUN = "Code is never run here: paste one finished table, as print() shows it."


def literal(text: str, variable: str | None = None, remarks: list[str] | None = None) -> Table | str | None:
    """The table, or the rows of a maze as text, that is written out in code. None if there is none."""
    text = text.replace("\u00a0", " ")  # as web pages indent code
    if re.match(r"\s*\[,1\]", text):  # as R prints a matrix
        return re.sub(r"\[,\d+\]|\[\d+,\]", "", text)
    found = _tables(scripts.written_in(text)) or _tables(list(brackets.written_in(text)))
    if not found and _PROGRAM.search(text, 0, 5000):
        raise InputError(f"No table is written out in this program. {_NEVER_RUN}")
    if not found:
        return None
    written, lines = _chosen(found, variable), text.split("\n", 10_000)
    if written.changed_on:
        code = text.split("\n", written.changed_on)[written.changed_on - 1].strip()
        raise InputError(f"Line {written.changed_on} goes on with {quoted(code)}. {_NEVER_RUN}")
    others = lines[: written.first_line - 1] + lines[written.last_line :]
    if remarks is not None and any(line.strip(" \t)];") for line in others):
        first, last = written.first_line, written.last_line
        remarks.append(f"Skipped the code outside {f'lines {first} to {last}' if last > first else f'line {first}'}.")
    table = written.value if isinstance(written.value, str) else nested(written.value)
    if isinstance(table, Table):
        table.name, table.rules = written.name, {"undirected": True} if written.undirected else {}
    return table


def _tables(found: list[Written]) -> list[Written]:
    """Those that hold rows, as settings and lists of names do not. One of a single row counts only for want of more."""

    def has_rows(value: Any) -> bool:
        if isinstance(value, str):
            return "\n" in value.strip()
        parts = [*value, *value.values()] if isinstance(value, dict) else value
        if parts and not isinstance(value, dict) and all(isinstance(part, str) for part in parts):
            drawn = "".join(parts[:50])
            words = re.findall(r"[^\W\d_SFHGTCXOABEPsfhg]", drawn)
            return len(parts[0]) > 1 and len(words) < 0.3 * len(drawn)
        return any(isinstance(part, list | tuple | dict) for part in parts)

    tables = [written for written in found if has_rows(written.value)]
    return [written for written in tables if len(written.value) > 1] or tables


def _chosen(found: list[Written], variable: str | None) -> Written:
    if len(found) == 1 and variable is None:
        return found[0]
    names = [written.name for written in found]
    named = {
        each.name if each.name and names.count(each.name) == 1 else f"{each.name or 'line'}:{each.first_line}": each
        for each in sorted(found, key=lambda each: -len(str(each.value)))
    }
    if variable is None:
        choices = {name: f"{each.name or 'The table'} on line {each.first_line}" for name, each in named.items()}
        raise Ambiguous("The code holds several tables.", "variable", choices)
    if variable not in named:
        raise InputError(f"There is no table called {quoted(variable)}. There are {', '.join(map(quoted, named))}.")
    return named[variable]


def nested(value: Any) -> Table | str:
    """Lists of rows, strings or records, or a dictionary of neighbours or of outcomes."""
    if isinstance(value, Mapping):
        outcomes = _outcomes_of(value)
        return Table(_cells(outcomes)) if outcomes else Table(_cells(_edges_of(value)), tuples=True)
    if value and all(isinstance(row, str) for row in value):
        return "\n".join(value)
    if value and all(isinstance(row, Mapping) for row in value):
        header = list(dict.fromkeys(key for row in value for key in row))
        return Table(_cells([header, *([row.get(key) for key in header] for row in value)]))
    return Table(_cells(value), tuples=all(isinstance(row, tuple) for row in value))


def _outcomes_of(table: Mapping[Any, Any]) -> list[Any]:
    """Gymnasium's P[state][action], a list of (probability, next state, reward, done), and its near relatives."""
    if all(isinstance(actions, Mapping) for actions in table.values()):
        table = {(state, action): found for state, actions in table.items() for action, found in actions.items()}
    rows: list[Any] = []
    for pair, outcomes in table.items():
        if not (isinstance(pair, tuple) and len(pair) == 2 and isinstance(outcomes, list | tuple)):
            return []
        if not all(isinstance(each, list | tuple) and len(each) in (3, 4) for each in outcomes):
            return []
        rows += [(*pair, *outcome, *[False] * (len(outcome) == 3)) for outcome in outcomes]
    chance_first = all(read_shares([cell_text(row[2])], "point") for row in rows[:100])
    order = ("probability", "next_state") if chance_first else ("next_state", "probability")
    return rows and [("state", "action", *order, "reward", "done"), *rows]


def _edges_of(neighbours: Mapping[Any, Any]) -> list[Any]:
    edges: list[Any] = []
    for key, found in neighbours.items():
        if isinstance(found, Mapping):
            edges += [(key, *pair) for pair in found.items()]
        elif isinstance(found, list | tuple | set):
            edges += [(key, *item) if isinstance(item, list | tuple) else (key, item) for item in found]
        else:
            edges.append((*key, found) if isinstance(key, tuple) else (key, found))
    return edges


def _with_plain_weight(row: Any) -> Any:
    """NetworkX prints an edge as (from, to, {"weight": 3})."""
    attributed = isinstance(row, tuple) and len(row) == 3 and isinstance(row[2], dict) and len(row[2]) == 1
    return (*row[:2], *row[2].values()) if attributed else row


def _cells(rows: Any) -> list[list[str]]:
    check_rows(len(rows))
    rows = [_with_plain_weight(row) for row in rows]
    for number, row in enumerate(rows, 1):
        if not isinstance(row, list | tuple):
            raise InputError(f"Row {number} is {quoted(row)}, where a row of cells belongs.")
        for cell in row:
            if isinstance(cell, list | tuple | dict):
                raise InputError(f"Row {number} holds {quoted(cell)}, where a number or a name belongs.")
    # Among numbers alone None is a hole, while beside names it is an empty cell.
    hole = "" if any(isinstance(cell, str) and cell[:1] != "-" for row in rows for cell in row) else "nan"
    return [[hole if cell is None else cell_text(cell) for cell in row] for row in rows]
