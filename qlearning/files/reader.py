"""The one way in for pasted text and for a file's bytes. Nothing here opens a path."""

import contextlib
import csv
import gc
import json
import re
from collections.abc import Callable, Iterator
from typing import Any, TypeVar

from qlearning.experiment.spec import Experiment
from qlearning.files import documents, graphs, grids, literals, tables
from qlearning.files.documents import Document
from qlearning.files.options import ReadOptions
from qlearning.files.rows import body
from qlearning.files.tables import Table
from qlearning.problems import MDP, Ambiguous, Graph, InputError, Maze, Problem, limits
from qlearning.problems.errors import quoted

Read = TypeVar("Read")
_NOTE = re.compile(r"# (\w+): (.+)")


@contextlib.contextmanager
def _collector_paused() -> Iterator[None]:
    """A million rows hold no cycles, yet looking for some would take as long as reading them."""
    running = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if running:
            gc.enable()


@_collector_paused()
def read(data: bytes | str, reading: ReadOptions) -> Document:
    content = decoded(data, reading.sheet)
    if isinstance(content, Table):
        notes = _notes([row[0] if row else "" for row in content.rows[:30]])
        return Document(Experiment(from_table(content, reading, notes)))
    if document := documents.from_link(content) or documents.from_file(content):
        experiment = document.experiment
        return document._replace(experiment=Experiment(adjusted(experiment.problem, reading), experiment.settings))
    return Document(Experiment(from_text(content, reading)))


def decoded(data: bytes | str, sheet: str | None = None) -> Table | str:
    """A workbook's cells, or text with plain line ends."""
    if len(data) > limits.FILE_BYTES:
        raise InputError("The input is larger than the limit of 25 MB.")
    if not data:
        raise InputError("The input is empty.")
    if isinstance(data, bytes):
        if data.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
            return tables.workbook(data, sheet)
        from bs4.dammit import UnicodeDammit

        data = UnicodeDammit(data, user_encodings=["utf-8", "cp1252", "latin-1"]).unicode_markup or ""
    if "\0" in data:
        raise InputError("This is not text. Save it as CSV, .xlsx or plain text in UTF-8.")
    if not data.strip("\ufeff \t\r\n"):
        raise InputError("The input is empty.")
    text = re.sub(r"\r+\n|\r", "\n", data).replace("\ufeff", "").removesuffix("\x1a")
    return re.sub(r"(?m)^```\w*$", "", text) if "```" in text else text  # copied with Markdown's fence


def from_text(text: str, reading: ReadOptions) -> Problem:
    lines = text.split("\n", 30)
    notes = _notes([_first_cell(line) for line in lines[:30]])
    if notes:
        text = "\n".join([""] * len(notes) + lines[len(notes) :])
    kind = notes.pop("kind", None) if notes else None
    reading = reading.but(kind=kind) if kind else reading
    if mapped := grids.moving_ai(text, reading):
        return grids.maze(mapped, reading, notes)
    found = None if kind else literals.literal(text)
    if isinstance(found, Table):
        return from_table(found, reading, notes)
    if drawn := grids.maze_lines(text if found is None else found, reading):
        return grids.maze(grids.from_lines(drawn, reading), reading, notes)
    return from_table(tables.split(text if found is None else found), reading, notes)


def from_table(table: Table, reading: ReadOptions, notes: dict[str, Any]) -> Problem:
    numbered = body(table)
    rows = [cells for _, cells in numbered[:2000]]  # more than any maze has
    if not any("" in cells for cells in rows if any(cells)):
        rows = list(filter(any, rows))
    if notes.get("kind") != "graph" and grids.is_grid(rows, reading):
        return grids.maze(grids.from_cells(rows, reading), reading, notes)
    return graphs.graph(table, numbered, reading, notes)


def _first_cell(line: str) -> str:
    if line.startswith('"# '):
        with contextlib.suppress(csv.Error):
            return next(csv.reader([line.rstrip(",;\t")]))[0]
    return line.rstrip(",;\t ")


def _notes(lines: list[str]) -> dict[str, Any]:
    """The "# name: value" lines with which our own exports keep a problem's rules."""
    notes: dict[str, Any] = {}
    if not re.fullmatch(r'# kind: "?(graph|maze)"?', lines[0] if lines else ""):
        return notes
    for note in map(_NOTE.fullmatch, lines):
        if note is None:
            break
        try:
            notes[note[1]] = note[2].strip('"') if note[1] == "kind" else json.loads(note[2])
        except (ValueError, RecursionError):
            raise InputError(f"The line {quoted(note[0])} has no value that can be read.") from None
    return notes


def adjusted(problem: Problem, reading: ReadOptions) -> Problem:
    """A problem that is already whole, with another start, goals or meaning if those were asked for."""
    if reading.numbers not in (None, problem.numbers):
        problem = problem.but(numbers=reading.numbers)
    if reading.start is None and not reading.goals:
        return problem
    if isinstance(problem, Maze):
        return problem.but(rows=grids.placed(problem.rows, reading, needs_goal=False))
    if isinstance(problem, Graph):
        return graphs.finished(problem.edges, reading, problem.fields())
    assert isinstance(problem, MDP)
    if reading.goals:
        raise InputError("An environment's goals are its best-paid endings, and cannot be moved.")
    return problem.but(starts=[reading.start])


def likeliest(
    attempt: Callable[[dict[str, str]], Read], answers: dict[str, str]
) -> tuple[Read | InputError, list[Ambiguous]]:
    """What comes of answering every question as in `answers`, or else the likely way, and the questions."""
    questions: list[Ambiguous] = []
    given: dict[str, str] = {}
    while True:
        try:
            return attempt(given), questions
        except Ambiguous as question:
            if question.option in given:
                return question, questions
            questions.append(question)
            answer = answers.get(question.option)
            given[question.option] = answer if answer in question.choices else question.likely
        except InputError as error:
            return error, questions
