"""Every setting, declared once. Its flag, its control, its wording and its place in a link derive from this."""

from collections import namedtuple
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any, Literal

from pydantic import Field

from qlearning.learning.algorithms import ALGORITHMS
from qlearning.problems import words
from qlearning.problems.record import Record

EXPLORATIONS = ("epsilon-greedy", "softmax", "least-tried")
RECIPES = ("textbook-first", "textbook", "assisted")
MOST_EPISODES = 10_000_000
MOST_STEPS = 10_000_000


def _setting(title: str, description: str, low: float | None = None, high: float | None = None, **notes: Any) -> Any:
    """`usual` is its value unless a recipe says otherwise, `phrase` words it, and only learners with the trait
    `needs` have a use for it. An `extra` is not mentioned while it is switched off."""
    return Field(None, title=title, description=description, ge=low, le=high, json_schema_extra=notes)


class Settings(Record):
    """How to learn. A setting left as None is chosen by the recipe."""

    algorithm: Literal[tuple(ALGORITHMS)] = Field(  # type: ignore[valid-type]
        "q-learning", title="Learner", description="The rule that updates the Q-table."
    )
    recipe: Literal[RECIPES] | None = _setting(  # type: ignore[valid-type]
        "Recipe",
        "Textbook is the plain algorithm. Assisted adds scouts and a low start, which make it quick and sure. "
        "Textbook-first tries the one and then the other. Left out, it is assisted unless α or ε is given.",
    )
    alpha: float | None = _setting(
        "Learning rate α", "How far each update moves a value toward its target.", 0, 1, usual=1.0, phrase="α {}"
    )
    alpha_decay: int | None = _setting(
        "α halves after",
        "α is half after this many tries of a move, or sweeps of the scouts, and a third after twice as many. "
        "0 keeps it.",
        *(0, 10**9),
        usual=0,
        phrase="halved after {} tries",
        extra=True,
    )
    epsilon: float | None = _setting(
        "Exploration ε",
        "The chance of exploring instead of taking the best move. Some tutorials use the reverse.",
        *(0, 1),
        usual=0.1,
        phrase="ε {}",
    )
    exploration: Literal[EXPLORATIONS] | None = _setting(  # type: ignore[valid-type]
        "Explore by",
        "With chance ε take a random move or the least-tried one, or weigh all moves by their values.",
        usual=EXPLORATIONS[0],
        phrase="exploring by {}",
        extra=True,
    )
    temperature: float | None = _setting(
        "Temperature", "How evenly softmax weighs the moves, in the units of Q.", 0, 1e30, phrase="temperature {}"
    )
    epsilon_decay: int | None = _setting(
        "Exploration halves every",
        "ε, or the temperature, halves in this many episodes, again and again. 0 keeps it.",
        *(0, 10**9),
        usual=0,
        phrase="halved every {} episodes",
        extra=True,
    )
    epsilon_floor: float | None = _setting(
        "ε falls no lower than", "Where a decaying ε stops.", 0, 1, usual=0.0, phrase="down to {}", extra=True
    )
    episodes: int | None = _setting(
        "Episodes", "How many to run. Left out, training goes on until the result settles.", 1, MOST_EPISODES
    )
    steps: int | None = _setting("Steps in all", "Training ends after this many, even in mid-episode.", 1, 10**12)
    max_steps: int | None = _setting(
        "Step cap", "An episode is cut off after this many steps.", 1, MOST_STEPS, phrase="step cap {}"
    )
    initial_q: float | None = _setting(
        "Initial Q",
        "The value that every move starts with: a cost, where the numbers are costs.",
        *(-1e30, 1e30),
        usual=0.0,
        phrase="Q from {}",
    )
    random_starts: bool | None = _setting(
        "Random starts", "Begin each episode in a random state.", usual=False, phrase="random starts", extra=True
    )
    n: int | None = _setting(
        "Steps n", "How many rewards each update waits for.", 1, 1000, usual=4, phrase="n {}", needs="n_step"
    )
    trace_decay: float | None = _setting(
        "Trace decay λ",
        "How much of each TD error is passed back to the move before.",
        *(0, 1),
        usual=0.5,
        phrase="λ {}",
        needs="traces",
    )
    planning_steps: int | None = _setting(
        "Planning steps",
        "Updates from the learned model after each real step.",
        *(0, 10_000),
        usual=5,
        phrase="{} planning steps",
        needs="plans",
    )
    kappa: float | None = _setting(
        "Bonus κ",
        "In planning, a move that has not been tried for τ steps pays κ √τ more.",
        *(0, 1e15),
        usual=0.0,
        phrase="κ {}",
        needs="curious",
    )
    scouting: int | None = _setting(
        "Scouting steps",
        "Extra steps between episodes, which try every move in turn. The textbook algorithm has none.",
        *(0, 100_000_000),
        usual=0,
        phrase="{} scouting steps between episodes",
        extra=True,
    )
    learning_gamma: float | None = _setting(
        "Learn with γ",
        "A discount for the learner alone. The result is still judged with the problem's own.",
        *(0, 1),
        phrase="learning with γ {}",
        extra=True,
    )
    step_charge: float | None = _setting(
        "Charge for each step",
        "Taken off every reward that the learner sees, so that circling is not free. The result is judged without it.",
        *(0, 1e15),
        phrase="a charge of {} a step",
        extra=True,
    )
    seed: int | None = _setting("Seed", "The same seed gives the same run.", 0, 2**53 - 1, usual=0, phrase="seed {}")

    @property
    def recipe_in_force(self) -> str:
        implied = any(value is not None for value in (self.alpha, self.epsilon, self.temperature))
        return self.recipe or ("textbook" if implied else "assisted")

    def matters(self, name: str) -> bool:
        """Whether a setting has any effect on this learner."""
        if trait := NOTES.get(name, {}).get("needs"):
            return getattr(ALGORITHMS[self.algorithm], trait)
        softmax = self.exploration == "softmax" or (self.exploration is None and self.temperature is not None)
        return {"temperature": softmax, "epsilon": not softmax, "epsilon_floor": not softmax}.get(name, True)

    def given(self) -> dict[str, Any]:
        return {name: value for name, value in self.fields().items() if value is not None}


NOTES: dict[str, Any] = {name: field.json_schema_extra or {} for name, field in Settings.model_fields.items()}
#: The settings that a recipe chooses when they are left out.
TUNING = tuple(name for name in NOTES if name not in ("algorithm", "recipe", "seed"))
#: Settings as a recipe has filled them in, with the problem's γ.
if TYPE_CHECKING:
    Resolved = Any
else:
    Resolved = namedtuple("Resolved", [*NOTES, "gamma"])


def summary(settings: Mapping[str, Any]) -> str:
    """A result's settings in one line, leaving out what is switched off."""
    parts = [f"γ {words.number(settings['gamma'])}"]
    for name, notes in NOTES.items():
        value = settings.get(name)
        if "phrase" in notes and value is not None and not (notes.get("extra") and value == notes.get("usual")):
            parts.append(notes["phrase"].format(value if isinstance(value, str) else words.number(value)))
    return f"{ALGORITHMS[settings['algorithm']].title}, {settings['recipe']}: {', '.join(parts)}"
