"""Flags, derived from the records that declare each setting, and the source that they apply to."""

import argparse
import shlex
import sys
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

from qlearning.files import reading
from qlearning.files.documents import Document
from qlearning.files.options import ReadOptions
from qlearning.files.sources import read_source
from qlearning.learning.settings import Settings
from qlearning.presets import PRESETS
from qlearning.problems import Graph, InputError, Maze, limits
from qlearning.problems.record import Record

NOT_FLAGS = {"rows", "edges", "nodes", "goals", "positions", "cell_rewards", "teleports"}
PROBLEM_GROUPS: dict[str, Sequence[type[Record]]] = {"reading": [ReadOptions], "rules": [Graph, Maze]}


def add_command(commands: Any, name: str, run: Callable[..., None], learns: bool) -> argparse.ArgumentParser:
    """A command that takes a source, with the flags for reading it, for its rules and perhaps for learning."""
    sub = commands.add_parser(name, help=run.__doc__, description=run.__doc__)
    sub.set_defaults(command=run)
    sub.add_argument("source", metavar="SOURCE", help=f"a file, - for standard input, a link, or {', '.join(PRESETS)}")
    sub.add_argument("--json", dest="as_json", action="store_true", help="print one JSON object")
    add_flags(sub, learns)
    return sub


def add_flags(parser: argparse.ArgumentParser, learns: bool) -> None:
    declared = set(NOT_FLAGS)
    for title, records in (PROBLEM_GROUPS | ({"learning": [Settings]} if learns else {})).items():
        group = parser.add_argument_group(title)
        for record, name in ((each, name) for each in records for name in each.model_fields):
            if name not in declared:
                declared.add(name)
                group.add_argument(flag(name), help=record.model_fields[name].description, **_value(record, name))


def flag(name: str) -> str:
    return "--" + name.replace("_", "-")


def _value(record: type[Record], name: str) -> dict[str, Any]:
    """How argparse should take a field's value. The record itself converts and checks it."""
    if bool in record.types(name):
        return {"action": argparse.BooleanOptionalAction}
    if choices := record.choices(name):
        return {"choices": choices, "type": int if isinstance(choices[0], int) else str.lower}
    return {"metavar": "X", "action": "append" if name in ("start", "goal") else "store"}


def opened(source: str, options: dict[str, Any]) -> Document:
    """Read a source, and say what was skipped."""
    data = sys.stdin.buffer.read(limits.FILE_BYTES + 1) if source == "-" else source
    read = answered(lambda answers: read_source(data, **options | answers))
    for remark in read.remarks:
        print(f"qlearning: {remark}", file=sys.stderr)
    return read.document


def answered[Read](attempt: Callable[[dict[str, str]], Read]) -> Read:
    """What `attempt` gives. If it leaves questions open, refuse with all of them at once."""
    outcome, questions = reading.likeliest(attempt, {})
    if questions:
        asked = [
            f"{question.question} Say which with {flag(question.option)} {'|'.join(question.choices)}."
            for question in questions
        ]
        likely = " ".join(f"{flag(question.option)} {shlex.quote(question.likely)}" for question in questions)
        mistake = [f"Read that way: {outcome}"] if isinstance(outcome, InputError) else []
        raise InputError("\n".join([*asked, f"Most likely: {likely}", *mistake]))
    if isinstance(outcome, InputError):
        raise outcome
    return outcome


def save(path: Path, content: bytes) -> None:
    """Write the file that a flag names."""
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content)
    except OSError as error:
        raise InputError(f"{path} cannot be written: {error.strerror}.") from None
