"""The one record that is the link, the saved file, the preset and the command line's input."""

from dataclasses import dataclass, field
from typing import Any, NamedTuple

from qlearning.learning.settings import Settings
from qlearning.problems import InputError, Problem

MOST_CHANGES = 200


class Earlier(NamedTuple):
    """A world that gave way to the next at the first episode's end at or after step `until`."""

    problem: Problem
    until: int


@dataclass(frozen=True)
class Experiment:
    problem: Problem
    settings: Settings = field(default_factory=Settings)
    earlier: tuple[Earlier, ...] = ()  # the agent learns in these first, and keeps its table

    def __post_init__(self) -> None:
        if len(self.earlier) > MOST_CHANGES:
            raise InputError(f"A world can change {MOST_CHANGES} times in one run. Start the agent afresh.")

    def but(self, **changes: Any) -> Experiment:
        """A copy with some of the problem's fields or of the settings changed. γ changes in earlier worlds too."""
        earlier = changes.pop("earlier", self.earlier)
        if "gamma" in changes:
            earlier = [Earlier(problem.but(gamma=changes["gamma"]), until) for problem, until in earlier]
        rules = {name: changes.pop(name) for name in type(self.problem).model_fields if name in changes}
        return Experiment(
            self.problem.but(**rules) if rules else self.problem,
            self.settings.but(**changes) if changes else self.settings,
            tuple(Earlier(*each) for each in earlier),
        )
