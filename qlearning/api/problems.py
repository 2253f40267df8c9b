"""Problems in and out."""

from importlib.util import find_spec
from typing import Any

from qlearning.files.sources import open_source
from qlearning.learning.settings import Settings
from qlearning.problems import InputError, Problem
lazy from qlearning.files.environments import Environment


def load(source: Any, **options: Any) -> Problem:
    """A problem from a preset's name, a path, a link, text, an array, a DataFrame or a NetworkX graph.

    The options are the command line's, such as `numbers="cost"`, `no_edge=-1`, `start="A"` or `slip=0.2`.
    """
    if settings := options.keys() & Settings.model_fields.keys():
        raise InputError(f"{min(settings)} is a setting of train(), not part of the problem.")
    return open_source(source, **options).experiment.problem


def to_gymnasium(problem: Any, **options: Any) -> Any:
    """The problem as a Gymnasium environment."""
    if not find_spec("gymnasium"):
        raise InputError("This needs Gymnasium: pip install gymnasium")

    return Environment(load(problem, **options))
