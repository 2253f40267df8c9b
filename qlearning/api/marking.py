"""Marking someone else's work."""

from collections.abc import Sequence
from copy import copy
from functools import partial
from importlib.util import find_spec
from typing import Any

from qlearning.api.problems import load
from qlearning.problems import InputError, Problem
lazy from qlearning.files.hand_ins import class_of
lazy from qlearning.files.marker import Marker
lazy from qlearning.marking.audit.wrapper import Audited
lazy from qlearning.marking.key import AnswerKey
lazy from qlearning.marking.marking import Marking
lazy from qlearning.marking.sheets import Sheet


def check(
    problem: Any,
    q_table: Any,
    *more: Any,
    holds: str | None = None,
    order: str | Sequence[str] | None = None,
    **options: Any,
) -> Marking | Sheet:
    """Mark a Q-table, state values or a policy from someone's own code: an array, a dictionary, a path or text.

    Several of them, a list of paths, a folder or a zip give a sheet with a row for each.
    `holds` is "q", "values" or "policy", and `order` names the moves that a table's columns hold.
    """
    marker = Marker(AnswerKey(load(problem, **options)), holds, order, options.get("sheet"))
    files, alone = class_of([q_table, *more])
    return marker(files[0].read()) if alone else Sheet(files, marker)


def audit(env: Any, q_table: Any) -> Audited:
    """Wrap a Gymnasium environment to watch your own loop update `q_table`. Afterwards, print `env.report()`.

    The table is an array, a dictionary, a DataFrame, or a function that returns one.
    """
    if find_spec("gymnasium") is None:
        raise InputError("This needs Gymnasium: pip install gymnasium")

    return Audited(env, q_table, partial(_problem_of, env))


def _problem_of(env: Any) -> Problem:
    """From a copy, since finding an environment's start may reset it."""
    return load(copy(env.unwrapped))
