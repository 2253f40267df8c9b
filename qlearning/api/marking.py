"""Marking someone else's work."""

from typing import TYPE_CHECKING, Any

from qlearning.files.sources import content_of

if TYPE_CHECKING:
    from qlearning.marking.marking import Marking
from qlearning.api.problems import load


def check(problem: Any, q_table: Any, **options: Any) -> "Marking":
    """Mark a Q-table from someone's own code: an array, a DataFrame, a path or text."""
    from qlearning.files.q_tables import read_q_table
    from qlearning.marking.marking import Marking

    return Marking(load(problem, **options), read_q_table(content_of(q_table), options.get("sheet")))
