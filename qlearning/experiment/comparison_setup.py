"""What a comparison varies."""

import itertools
from typing import Any, Literal, NamedTuple, Self

from pydantic import Field, model_validator

from qlearning.experiment.spec import Experiment
from qlearning.learning.settings import ALGORITHMS, Settings
from qlearning.problems import InputError, Problem, words
from qlearning.problems.errors import quoted
from qlearning.problems.record import Record

MOST_CONTENDERS = 100
MEASURES = ("return", "steps", "success", "total", "value", "distance", "action")
SWEEPABLE = {
    name: field
    for name, field in (Settings.model_fields | {"gamma": Problem.model_fields["gamma"]}).items()
    if name not in ("algorithm", "seed", "exploration", "random_starts")
}


class Contender(NamedTuple):
    label: str
    changes: dict[str, Any]
    experiment: Experiment


class ComparisonSetup(Record):
    """Every learner is run with every combination of the swept values, once for each seed."""

    algorithms: tuple[str, ...] = Field((), title="Learners")
    sweep: dict[str, tuple[int | float, ...]] = Field({}, title="Sweep")
    runs: int = Field(30, ge=1, le=100_000, title="Seeds", description="How many times each one is run.")
    measure: Literal[MEASURES] = "return"  # type: ignore[valid-type]
    #: For the measure "action": how often this action is taken in this state.
    state: str = ""
    action: str = ""

    @model_validator(mode="after")
    def _is_sensible(self) -> Self:
        for name in self.algorithms:
            Settings(algorithm=name)
        if len(self.sweep) > 2:
            raise InputError("A comparison sweeps at most two settings.")
        count = len(self.algorithms) or 1
        for name, values in self.sweep.items():
            if name not in SWEEPABLE:
                raise InputError(f"{quoted(name)} cannot be swept. These can: {', '.join(SWEEPABLE)}.")
            if not values:
                raise InputError(f"The sweep of {name} has no values.")
            count *= len(values)
        if count > MOST_CONTENDERS:
            raise InputError(f"That makes {count:,} combinations; the limit is {MOST_CONTENDERS}.")
        return self

    def contenders(self, base: Experiment) -> list[Contender]:
        algorithms = list(dict.fromkeys(self.algorithms or [base.settings.algorithm]))
        found = []
        for algorithm, *values in itertools.product(algorithms, *map(dict.fromkeys, self.sweep.values())):
            swept = dict(zip(self.sweep, values, strict=True))
            parts = [ALGORITHMS[algorithm].title] if len(algorithms) > 1 or not swept else []
            parts += [f"{short_name(name)} {words.number(value)}" for name, value in swept.items()]
            changes = {"algorithm": algorithm, **swept}
            found.append(Contender(", ".join(parts), changes, base.but(**changes)))
        return found


def short_name(setting: str) -> str:
    return {"alpha": "α", "epsilon": "ε", "gamma": "γ", "trace_decay": "λ"}.get(setting, setting.replace("_", " "))
