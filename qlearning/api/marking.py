"""Marking someone else's work."""

from importlib.util import find_spec
from typing import TYPE_CHECKING, Any

from qlearning.api.problems import load
from qlearning.files.sources import content_of
from qlearning.problems import InputError

if TYPE_CHECKING:
    from qlearning.marking.audit.wrapper import Audited
    from qlearning.marking.marking import Marking


def check(problem: Any, q_table: Any, **options: Any) -> "Marking":
    """Mark a Q-table from someone's own code: an array, a DataFrame, a path or text."""
    from qlearning.files.q_tables import read_q_table
    from qlearning.marking.marking import Marking

    return Marking(load(problem, **options), read_q_table(content_of(q_table), options.get("sheet")))


def audit(env: Any, q_table: Any) -> "Audited":
    """Wrap a Gymnasium environment to watch your own loop update `q_table`. Afterwards, print `env.report()`.

    The table is an array, a dictionary, a DataFrame, or a function that returns one.
    """
    if find_spec("gymnasium") is None:
        raise InputError("This needs Gymnasium: pip install gymnasium")
    from qlearning.marking.audit.wrapper import Audited

    return Audited(env, q_table)
