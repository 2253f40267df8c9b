"""The one way in for pasted text, a file's bytes and Python's objects. Nothing here opens a path or runs code."""

import contextlib
import gc
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

from qlearning.experiment.spec import Experiment
from qlearning.files.documents import Document
from qlearning.files.options import ReadOptions
from qlearning.files.reading import (
    drawings,
    edge_lists,
    environments,
    grids,
    matrices,
    moving_ai,
    networks,
    saved,
    transitions,
    unsupported,
)
from qlearning.files.reading.given import Given
from qlearning.problems import Ambiguous, InputError, Problem

# Each returns what it read, returns None for an input that is not its own, or raises a question.
FORMATS: tuple[Callable[[Given], Document | Problem | None], ...] = (
    saved.read,
    environments.read,
    networks.read,
    unsupported.refuse,
    moving_ai.read,
    drawings.read,
    grids.read,
    matrices.read_labelled,
    transitions.read,
    edge_lists.read,
    matrices.read_unlabelled,
)


class Reading(NamedTuple):
    document: Document
    remarks: list[str]  # what was skipped, or taken for granted
    offers: dict[str, Any]  # the options that a preview should offer, with the values that it should propose
    saved: bool  # it came with its settings, as a link does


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
def read(source: Any, options: ReadOptions) -> Reading:
    given = Given(source, options)
    for read_format in FORMATS:
        if (found := read_format(given)) is not None:
            document = found if isinstance(found, Document) else Document(Experiment(found))
            return Reading(document, given.remarks, given.offers, saved=document is found)
    raise InputError("This is neither a table nor a maze.")


def likeliest[Read](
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
