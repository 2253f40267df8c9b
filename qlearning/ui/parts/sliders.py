"""What stays in sight of how the agent learns: four settings, the recipe, and Keep learning."""

from typing import Any

import streamlit as st

from qlearning.learning.algorithms import ALGORITHMS
from qlearning.learning.settings import Settings
from qlearning.problems import Problem, words
from qlearning.ui.parts import components, learner_menu, widgets
from qlearning.ui.parts.channel import Edit
from qlearning.ui.visitor import jobs
from qlearning.ui.visitor.session import Workspace
lazy from qlearning.experiment.result import Result

KEEP_LEARNING = "After an edit the agent carries on from its table, where otherwise it starts afresh."
_SHARES = [step / 20 for step in range(2, 21)]
#: The values that each slider stops at. The menu takes any other.
STOPS: dict[str, list[float]] = {
    "alpha": [0.01, 0.02, 0.05, *_SHARES],
    "epsilon": [0, 0.01, 0.02, 0.05, *_SHARES],
    "gamma": [0, *_SHARES[:-1], 0.98, 0.99, 0.999, 1],
    "episodes": [1, 2, 3, 5, 7, *(step * 10**power for power in range(4) for step in (10, 15, 20, 30, 50, 70)), 10**5],
}


def show(workspace: Workspace) -> None:
    _sliders(workspace)
    with st.container(horizontal=True, vertical_alignment="center", horizontal_alignment="distribute", gap="xsmall"):
        learner_menu.recipe_switch(workspace)
        on, switch = workspace.keeps_learning, workspace.keep_learning
        widgets.bound(st.toggle, "Keep learning", "keep learning", on, switch, help=KEEP_LEARNING)
    with st.container(horizontal=True, vertical_alignment="center", key="recipe", gap="xsmall"):
        if result := workspace.draft.training.result():
            _what_ran(workspace, result)


def _what_ran(workspace: Workspace, result: Result) -> None:
    title = ALGORITHMS[result.resolved.algorithm].title
    widgets.note(result.assistance or f"This is plain {title}, with nothing added.", "recipe")
    if plain := result.plain_attempt:
        st.button("Show the plain run", on_click=widgets.action(workspace.change, **plain.settings.fields()))


def _sliders(workspace: Workspace) -> None:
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
            learner_menu.tune(workspace, (edit["client"], edit["drag"]), **{edit["name"]: edit["value"]})

    shown = [slider(name) | {"unused": not settings.matters(name)} for name in STOPS]
    components.mount("sliders", f"{workspace.kind}-sliders", {"sliders": shown, "live": jobs.is_small(problem)}, move)
