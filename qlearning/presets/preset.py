"""What an example holds."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from qlearning.experiment.comparison_setup import ComparisonSetup
from qlearning.experiment.spec import Experiment

BOOK = "Sutton & Barto, Reinforcement Learning: An Introduction, 2nd edition"
BERKELEY = "UC Berkeley's CS188"

# The lessons, in the order of a course.
FIRST_STEPS = "First steps"
DECISIONS = "Markov decision processes"
PLANNING = "Values and planning"
CONTROL = "Learning from experience"
MODELS = "Learning with a model"
LESSONS = (FIRST_STEPS, DECISIONS, PLANNING, CONTROL, MODELS)


class Preset(NamedTuple):
    title: str
    lesson: str
    experiment: Experiment
    look_for: str
    source: str = ""
    classic: ComparisonSetup | None = None  # the comparison that it is known for
    classic_settings: Mapping[str, Any] = {}
    about_values: bool = False  # `look_for` speaks of values that a plain run leaves unlearned, away from its route
    reading: str = ""  # how it takes numbers that other examples take in other ways
    reading_of: str = ""  # the first of those examples

    @property
    def as_shown(self) -> Experiment:
        """What the gallery opens."""
        return self.experiment.but(recipe="assisted") if self.about_values else self.experiment
