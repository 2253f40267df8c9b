"""The four settings that stay in sight."""

from typing import Any

from qlearning.learning.settings import Settings
from qlearning.problems import Problem, words
from qlearning.ui import components, learner_menu, training
from qlearning.ui.channel import Edit
from qlearning.ui.session import Workspace

_SHARES = [step / 20 for step in range(2, 21)]
#: The values that each slider stops at. The menu takes any other.
STOPS: dict[str, list[float]] = {
    "alpha": [0.01, 0.02, 0.05, *_SHARES],
    "epsilon": [0, 0.01, 0.02, 0.05, *_SHARES],
    "gamma": [0, *_SHARES[:-1], 0.98, 0.99, 0.999, 1],
    "episodes": [1, 2, 3, 5, 7, *(step * 10**power for power in range(4) for step in (10, 15, 20, 30, 50, 70)), 10**5],
}


def show(workspace: Workspace) -> None:
    settings, problem = workspace.experiment.settings, workspace.problem
    given = settings.fields() | {"gamma": problem.gamma}
    chosen = learner_menu.chosen(workspace)

    def slider(name: str) -> dict[str, Any]:
        field = (Settings.model_fields | Problem.model_fields)[name]
        value = chosen.get(name) if given[name] is None else given[name]
        text = "" if value is None else words.number(value, 3 if given[name] is None else 6)
        falls = "↘" * bool(text and chosen.get(f"{name}_decay"))
        state = {"value": value, "text": text + falls, "automatic": given[name] is None}
        return state | {"name": name, "title": field.title, "help": field.description, "stops": STOPS[name]}

    def move(edit: Edit) -> None:
        if edit["name"] in STOPS:
            workspace.change((edit["client"], edit["drag"]), **{edit["name"]: edit["value"]})

    shown = [slider(name) | {"unused": not settings.matters(name)} for name in STOPS]
    components.mount(
        "sliders", f"{workspace.kind}-sliders", {"sliders": shown, "live": training.is_small(problem)}, move
    )
