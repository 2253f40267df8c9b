"""A policy as people write it: a grid or list of arrows, letters, words or numbers, or an action for each state."""

import ast
import contextlib
import re
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from qlearning.files.decoding import decoded
from qlearning.files.reading.names import column, narrow
from qlearning.files.tables import Table, cell_text, split
from qlearning.planning.mixed import any_of, evenly
from qlearning.problems import InputError, Problem, words
from qlearning.problems.errors import quoted
from qlearning.problems.model import Flags, Floats
lazy from qlearning.judging.judge import Judge

Entries = dict[int, list[str]]  # the actions named for each state

SIGNS = {"up": "^u⬆▲", "right": ">r➡⮕▶►", "down": "vd⬇▼", "left": "<l⬅◀◄", "stay": "o"}
COMPASS = {"north": "up", "east": "right", "south": "down", "west": "left"}
FROZEN_LAKE_ORDER = ("left", "down", "right", "up")
OTHER_ORDERS = (FROZEN_LAKE_ORDER, ("up", "down", "left", "right"), ("left", "right", "up", "down"))
NOT_GIVEN = {"", ".", "_", "-", "?", "~", "S", "None", "nan"}
_ORDER = re.compile(r"(?im)^[# \t]*order[ \t]*[:=](.*)$")
_TOKEN = re.compile(r"[^\s,;|\[\]()'\"]+")
_BETWEEN = re.compile(r"->|=>|[:=,;|\t→ ]")
_TITLE_LINES = 8
_LONGEST_LINE = 1000  # of a state and its actions


class GivenPolicy(NamedTuple):
    chances: Floats  # per move
    remarks: tuple[str, ...] = ()  # on how it was read


def read_policy(problem: Problem, content: Any) -> GivenPolicy:
    """From text, a file's bytes, a dictionary, a Series, a list or an array. Several actions share a state evenly."""
    order: Sequence[str] = ()
    if isinstance(content, str | bytes):
        read = decoded(content)
        text = "\n".join(map("\t".join, read.rows)) if isinstance(read, Table) else read
        order = _TOKEN.findall(line[1].lower()) if (line := _ORDER.search(text)) else ()
        content = _literal(_ORDER.sub("", text).replace("\ufe0f", ""))
    model, remarks = problem.model, list[str]()
    if isinstance(content, str):
        entries = _of_columns(problem, content, remarks) or _of_text(problem, content)
    else:
        entries = _of_object(problem, content)
    choices = np.diff(model.first_move) > 1
    entries = {state: names for state, names in entries.items() if choices[state]}
    numbered = _is_grid(problem) and any(name.isdecimal() for names in entries.values() for name in names)
    if numbered:
        order = order or _likely_order(problem, entries)
        legend = ", ".join(f"{number} {name}" for number, name in enumerate(order))
        remarks.append(f"Numbers were read as {legend}. A first line like “order: left down right up” changes that.")
    chosen = _moves(problem, entries, order or problem.actions)
    if len(left_out := np.flatnonzero(choices & ~any_of(model, chosen))):
        where = words.count(len(left_out), problem.noun)
        remarks.append(f"It acts at random in {where} with no action given, such as {problem.name(left_out[0])}.")
    return GivenPolicy(evenly(model, chosen), tuple(remarks))


def policy_text(problem: Problem, chosen: Flags) -> str:
    """Text that reads back as the policy that picks evenly among these moves."""
    model, grid = problem.model, _is_grid(problem)
    names = [heading.split()[0] for heading in problem.headings] if grid else problem.actions
    entries: Entries = {}
    chosen = chosen & (any_of(model, ~chosen) | (np.diff(model.first_move) == 1))[model.state_of]  # random goes unsaid
    for state, action in zip(model.state_of[chosen].tolist(), model.action[chosen].tolist(), strict=True):
        entries.setdefault(state, []).append(names[action])
    if not grid:
        return "\n".join(f"{problem.key(state)}: {' | '.join(named)}" for state, named in entries.items())
    cells = np.array([list(row) for row in str(problem).split("\n")], object)
    for state, named in entries.items():
        cells.flat[model.place[state]] = "".join(named)
    width = max(map(len, cells.flat))
    return "\n".join(" ".join(cell.ljust(width) for cell in row).rstrip() for row in cells)


def _is_grid(problem: Problem) -> bool:
    return hasattr(problem, "shape")


def _literal(text: str) -> Any:
    """The Python or JSON value in some text, or else the text."""
    if found := re.search(r"(?s)\{.*\}|\[.*\]", text):
        source = re.sub(r"\bnp\.\w+\(", "(", re.sub(r"\b(null|true|false)\b(?=\s*[,}\]])", "None", found[0]))
        with contextlib.suppress(ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
            if "," in source or ":" in source:  # NumPy prints without commas
                return ast.literal_eval(source)
    return text


def _of_object(problem: Problem, content: Any) -> Entries:
    if isinstance(content, Mapping) and isinstance(content.get("policy"), Mapping):  # as `solve --json` prints it
        content = content["policy"]
    if hasattr(content, "items") and not hasattr(content, "columns"):
        return {_state(problem, name): _names(actions) for name, actions in content.items()}
    return _by_position(problem, _names(content.to_numpy() if hasattr(content, "columns") else content))


def _names(actions: Any) -> list[str]:
    if isinstance(actions, Mapping):
        raise InputError("A policy gives each state an action, or a list of equally likely ones.")
    if isinstance(actions, list | tuple | set) or np.ndim(actions):
        return [name for each in actions for name in _names(each)]
    return [cell_text(actions)]


def _state(problem: Problem, name: object) -> int:
    if (state := problem.state_named(name)) is None:
        raise InputError(f"The policy names {quoted(name)}, which is not a {problem.noun} of this problem.")
    return state


def _of_columns(problem: Problem, text: str, remarks: list[str]) -> Entries | None:
    """A table with headings for the state and the action, in any order and among any others."""
    table = split(text)
    rows = [row for row in table.rows if any(row)]
    for at, header in enumerate(rows[:_TITLE_LINES]):
        state, action = column(header, "state", "from"), column(header, "action")
        if state is None or action is None or table.spaced or max(map(len, rows[at:])) > len(header):
            continue
        entries: Entries = {}
        for row in (row + [""] * len(header) for row in rows[at + 1 :]):
            names = [row[action]] if row[action] in problem.actions else re.split(r"\s*[|,;]\s*", row[action])
            entries.setdefault(_state(problem, row[state]), []).extend(names)
        unused = [name for number, name in enumerate(header) if name and number not in (state, action)]
        remarks += [f"Skipped {quoted(name)}." for name in [*(" ".join(row).strip() for row in rows[:at]), *unused]]
        return entries
    return None


def _of_text(problem: Problem, text: str) -> Entries:
    lines = [line for line in text.split("\n") if line.strip()]
    if _is_grid(problem):
        height, width = problem.shape  # type: ignore[attr-defined]
        rows = [row for line in lines if (row := next((r for r in _splits(line) if len(r) == width), None))]
        if len(rows) == height and not any(":" in cell for row in rows for cell in row):
            return _by_position(problem, [cell.strip() for row in rows for cell in row])
    pairs = [_pair(problem, line) for line in lines]
    tokens, model = _TOKEN.findall(text), problem.model
    listed = len(tokens) in (problem.places, model.states) and (len(lines) == 1 or "[" in text or not all(pairs[1:]))
    if listed or not any(pairs):
        return _by_position(problem, tokens)
    entries: Entries = {}
    for number, (line, pair) in enumerate(zip(lines, pairs, strict=True)):
        if pair:
            entries.setdefault(pair[0], []).extend(pair[1])
        elif number and not line.startswith("#") and problem.state_named(line.strip(" \t,;:")) is None:
            raise InputError(f"The policy's line {quoted(line)} does not begin with a {problem.noun} of this problem.")
    return entries


def _splits(line: str) -> Iterator[Sequence[str]]:
    """The ways in which a line may be a row of cells."""
    if re.fullmatch(r"[\s+|─-╿-]+", line):  # a ruled line
        return
    yield _TOKEN.findall(line)
    yield re.split(r"[,;\t]", line.replace('"', ""))
    if not re.search(r"[,;\t]|[a-z]{3}(?<!vvv)", line):
        yield line.replace(" ", "")
        yield line


def _pair(problem: Problem, line: str) -> tuple[int, list[str]] | None:
    """A state and its actions, with the longest name for the state that leaves any."""
    for between in reversed(list(_BETWEEN.finditer(line[:_LONGEST_LINE]))):
        name, rest = line[: between.start()].strip(" \"'"), line[between.end() :]
        rest = re.sub(r"^\s*(->|=>|[:=]|→(?=\s*\S))", "", rest).strip(" \t,;\"'")
        if rest and (state := problem.state_named(name)) is not None:
            return state, [rest] if rest in problem.actions else [a.strip(" \"'") for a in re.split(r"[|,;]", rest)]
    return None


def _by_position(problem: Problem, cells: list[str]) -> Entries:
    model = problem.model
    live = np.flatnonzero(~model.terminal)
    layouts: dict[int, Any] = {len(live): np.arange(len(live)), model.states: live, problem.places: model.place[live]}
    if len(cells) in layouts:
        return {state: [cells[at]] for state, at in zip(live.tolist(), layouts[len(cells)], strict=True)}
    raise InputError(
        f"The policy has {len(cells):,} entries, and this problem has {words.count(problem.places, problem.noun)}. "
        f"Give an action for each, or lines like “{problem.key(model.start)}: {(problem.actions or ['…'])[0]}”."
    )


def _spellings(problem: Problem, entries: Entries, order: Sequence[str]) -> dict[str, int]:
    """Each action's column, by every way of writing it."""
    columns = {name: column for column, name in enumerate(problem.actions)}
    if strange := [name for name in order if name not in columns]:
        raise InputError(f"The order names {quoted(strange[0])}, which is not an action.")
    aliases = {f"{number}{point}": name for number, name in enumerate(order) for point in ("", ".", ".0")}
    if _is_grid(problem):
        aliases |= {sign: name for name, signs in SIGNS.items() for sign in signs} | COMPASS
        aliases |= dict(heading.split() for heading in problem.headings)
        used = {name.lower() for names in entries.values() for name in names}
        if used & set("new") and not used & set("udlr"):  # otherwise S is the start
            aliases |= {point[0]: name for point, name in COMPASS.items()}
    aliases |= {name.lower(): name for name in columns}
    return {alias: columns[name] for alias, name in aliases.items() if name in columns} | columns


def _moves(problem: Problem, entries: Entries, order: Sequence[str]) -> Flags:
    model, spellings = problem.model, _spellings(problem, entries, order)
    chosen, actions, first = np.zeros(model.moves, bool), model.action.tolist(), model.first_move.tolist()
    for state, name in ((state, name) for state, names in entries.items() for name in names):
        whole = name in spellings or narrow(name).lower() in spellings or name in NOT_GIVEN or not _is_grid(problem)
        for part in [name] if whole else name.split() if " " in name else name:
            column = spellings.get(part, spellings.get(narrow(part).lower()))
            offered = actions[first[state] : first[state + 1]]
            if column in offered:
                chosen[first[state] + offered.index(column)] = True
            elif column is not None or name not in NOT_GIVEN:
                some = ", ".join(problem.actions[each] for each in offered[:8]) + (", …" if offered[8:] else ".")
                raise InputError(
                    f"The policy has {quoted(name)} in {problem.name(state)}, where the actions are {some}"
                )
    return chosen


def _likely_order(problem: Problem, entries: Entries) -> Sequence[str]:
    """The problem's own order of actions, unless the policy is poor in that and good in another usual one."""
    tied = Judge(problem.model, problem.discount).target.tied

    def share_right(order: Sequence[str]) -> float:
        with contextlib.suppress(InputError):
            return float(tied[_moves(problem, entries, order)].mean())
        return 0.0

    other = max(OTHER_ORDERS, key=share_right)
    return other if share_right(problem.actions) < 0.6 < 0.8 <= share_right(other) else problem.actions
