"""What a comparison varies."""

import itertools
import re
from collections.abc import Iterable
from typing import Any, Literal, NamedTuple, Self

from pydantic import Field, model_validator

from qlearning.experiment.spec import Experiment
from qlearning.learning.algorithms import ALGORITHMS
from qlearning.learning.settings import Settings
from qlearning.problems import InputError, Problem, words
from qlearning.problems.errors import quoted
from qlearning.problems.record import Record

MOST_CONTENDERS = 100
MEASURES = ("return", "steps", "success", "total", "value", "distance", "action")
SWEEPABLE = {
    name: field
    for name, field in (Settings.model_fields | {"gamma": Problem.model_fields["gamma"]}).items()
    if name not in ("algorithm", "recipe", "seed", "exploration", "random_starts")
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
    #: Settings for wherever the experiment leaves them open, as an example's classic comparison brings them.
    defaults: dict[str, int | float] = Field({})

    @model_validator(mode="after")
    def _is_sensible(self) -> Self:
        for name in self.algorithms:
            Settings(algorithm=name)
        if len(self.sweep) > 2:
            raise InputError("A comparison sweeps at most two settings.")
        count = len(self.algorithms) or 1
        Settings(**self.defaults)
        for name, values in self.sweep.items():
            if name not in SWEEPABLE:
                raise InputError(f"{quoted(name)} cannot be swept. These can: {', '.join(SWEEPABLE)}.")
            if not values:
                raise InputError(f"The sweep of {name} has no values.")
            count *= len(values)
        if count > MOST_CONTENDERS:
            raise InputError(f"That makes {count:,} combinations; the limit is {MOST_CONTENDERS}.")
        return self

    def overridden(self, algorithms: Iterable[str] | str = (), **fields: Any) -> Self:
        """A copy with whatever is given in place of its own."""
        names = [name.strip() for name in algorithms.split(",")] if isinstance(algorithms, str) else list(algorithms)
        return self.but(**{name: new for name, new in (fields | {"algorithms": names}).items() if new or new == 0})

    def watched(self, problem: Problem) -> int | None:
        """The move that `state` and `action` name. Left out, they are the start and the first action."""
        model = problem.model
        state = problem.state_named(self.state) if self.state else model.start
        if state is None:
            raise InputError(f"{quoted(self.state)} is not a {problem.noun} of this problem.")
        moves = range(model.first_move[state], model.first_move[state + 1])
        named = [move for move in moves if self.action in ("", problem.actions[model.action[move]])]
        if not named and (self.state or self.action):
            raise InputError(f"{problem.name(state)} has no action{f' called {quoted(self.action)}' * bool(moves)}.")
        return named[0] if named else 0 if model.moves else None

    def contenders(self, base: Experiment) -> list[Contender]:
        """All follow one recipe. Textbook-first would choose one for each seed, so here it means textbook."""
        if base.settings.recipe != "assisted":
            base = base.but(**self.defaults | base.settings.given() | {"recipe": base.settings.recipe and "textbook"})
        algorithms = list(dict.fromkeys(self.algorithms or [base.settings.algorithm]))
        found = []
        for algorithm, *values in itertools.product(algorithms, *map(dict.fromkeys, self.sweep.values())):
            swept = dict(zip(self.sweep, values, strict=True))
            parts = [ALGORITHMS[algorithm].title] if len(algorithms) > 1 or not swept else []
            parts += [f"{short_name(name)} {words.number(value)}" for name, value in swept.items()]
            changes = {"algorithm": algorithm, **swept}
            found.append(Contender(", ".join(parts), changes, base.but(**changes)))
        return found


def sweep_values(setting: str, text: str) -> list[str]:
    """The numbers in a list as people type it. Once spaces or semicolons part them, a comma is part of a number."""
    parts = re.split(r"\s*;\s*|\s*,\s+|\s+,?", text.replace("−", "-").strip(" ,;\t\n"))
    whole, values = setting in Settings.model_fields and int in Settings.types(setting), []
    for part in filter(None, parts):
        if parts[1:] and re.fullmatch(r"-?[1-9]\d{0,2}(,\d{3})+(\.\d+)?", part):
            values.append(part.replace(",", ""))
        elif parts[1:] and not whole and re.fullmatch(r"-?\d+,\d+", part):
            values.append(part.replace(",", "."))
        else:
            values += part.split(",")
    for value in values:
        if not re.fullmatch(r"[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d+)?", value, re.IGNORECASE):
            raise InputError(f"In this sweep, {quoted(value)} is not a number.")
        if re.match(r"-?0\d", value) or (not parts[1:] and values.count(value) > 1):
            raise InputError(f"{quoted(text)} can be read in two ways. Put spaces between the values, and none inside.")
    return values


def short_name(setting: str) -> str:
    letters = {"alpha": "α", "epsilon": "ε", "gamma": "γ", "trace_decay": "λ", "kappa": "κ"}
    return letters.get(setting, setting.replace("_", " "))
