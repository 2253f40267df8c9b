"""Training."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from qlearning.files import documents
from qlearning.files.documents import Document
from qlearning.files.sources import open_source

if TYPE_CHECKING:
    from qlearning.experiment.result import Result
    from qlearning.experiment.trainer import Trainer


def train(problem: Any, *, watch: "Callable[[Trainer], object] | None" = None, **settings: Any) -> "Result":
    """Learn a Q-table, and judge it against the exact answer. Settings left out are automatic.

    `problem` may be anything that `load` takes, and a preset or a link brings its own settings.
    """
    from qlearning.experiment.result import Result
    from qlearning.experiment.trainer import Trainer

    return Result(Trainer(open_source(problem, **settings).experiment).finish(watch))


def link(result: "Result") -> str | None:
    """The query string that replays a result in the dashboard, or None if it is too long for a link."""
    return documents.query(Document(result.experiment))
