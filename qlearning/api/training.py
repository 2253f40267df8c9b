"""Training."""

from collections.abc import Callable
from typing import Any

from qlearning.files import documents
from qlearning.files.documents import Document
from qlearning.files.sources import open_source
lazy from qlearning.experiment.result import Result
lazy from qlearning.experiment.trainer import Trainer


def train(problem: Any, *, watch: Callable[[Trainer], object] | None = None, **settings: Any) -> Result:
    """Learn a Q-table, and judge it against the exact answer. Settings left out are automatic.

    `problem` may be anything that `load` takes, and a preset or a link brings its own settings.
    """
    return Result(Trainer(open_source(problem, **settings).experiment).finish(watch))


def link(result: Result) -> str | None:
    """The query string that replays a result in the dashboard, or None if it is too long for a link."""
    return documents.query(Document(result.experiment))
