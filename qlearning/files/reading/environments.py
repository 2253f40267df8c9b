"""Gymnasium environments that expose their transition table."""

from qlearning.files.environments import from_gymnasium
from qlearning.files.reading.given import Given
from qlearning.files.reading.placing import adjusted
from qlearning.problems import Problem


def read(given: Given) -> Problem | None:
    if not hasattr(given.source, "unwrapped"):
        return None
    return adjusted(from_gymnasium(given.source), given.options)
