"""The learner's settings."""

from collections.abc import Callable
from functools import partial
from typing import Any

import streamlit as st

from qlearning.learning.algorithms import ALGORITHMS
from qlearning.learning.settings import TUNING
from qlearning.problems import words
from qlearning.ui.parts import book, widgets
from qlearning.ui.visitor import jobs
from qlearning.ui.visitor.session import Workspace
lazy from qlearning.learning.recipes import resolve

MAIN = ("alpha", "epsilon", "temperature", "episodes", "max_steps", "n", "trace_decay", "planning_steps", "kappa")
RECIPES = {"textbook-first": "Textbook first", "textbook": "Textbook", "assisted": "Assisted"}


def chosen(workspace: Workspace) -> dict[str, Any]:
    """What the recipe makes of the settings, if that is known or quick to find out."""
    if result := workspace.draft.training.result():
        return (
            {"episodes": result.episodes} | result.settings if result.finished else result.settings | {"episodes": None}
        )
    if not jobs.is_small(workspace.problem):
        return {"gamma": workspace.problem.gamma}

    return resolve(workspace.experiment.settings, workspace.problem.model, workspace.problem.discount)._asdict()


def tune(workspace: Workspace, gesture: object = None, /, **changes: Any) -> None:
    """A setting never changes the recipe by the way, as giving α does where none is named."""
    recipe = workspace.experiment.settings.recipe_in_force
    implied = workspace.experiment.but(**changes).settings.recipe_in_force
    workspace.change(gesture, **changes | ({} if implied == recipe else {"recipe": recipe}))


def _recipe(workspace: Workspace, widget: Callable[..., Any], key: str, **style: Any) -> None:
    style |= {"options": list(RECIPES), "format_func": RECIPES.get, "label_visibility": "collapsed"}
    recipe = workspace.experiment.settings.recipe_in_force
    widgets.bound(widget, "Recipe", key, recipe, lambda new: workspace.change(recipe=new), **style)


def recipe_switch(workspace: Workspace) -> None:
    _recipe(workspace, st.segmented_control, "recipe", required=True)


def show(workspace: Workspace, comparing: bool = False) -> None:
    with (menu := widgets.menu("Learner", "tune", f"learner-{comparing}")):
        if menu.open:
            with st.container(width=440):
                _controls(workspace, comparing)


def _controls(workspace: Workspace, comparing: bool) -> None:
    settings, setup = workspace.experiment.settings, workspace.setup or book.classic_of(workspace.draft.example)
    learners = (comparing and setup.algorithms) or [settings.algorithm]
    found = setup.defaults if comparing else chosen(workspace)

    def fields(names: list[str]) -> None:
        for at in range(0, len(names), 2):
            for column, name in zip(st.columns(2, wrap=False, vertical_alignment="bottom"), names[at:], strict=False):
                value, record = found.get(name), workspace.problem if name == "gamma" else settings
                hint = "auto" if value is None else f"auto: {value if isinstance(value, str) else words.number(value)}"
                with column:
                    widgets.field(record, name, partial(tune, workspace), "learner", placeholder=hint)

    if not comparing:
        titles = {name: algorithm.title for name, algorithm in ALGORITHMS.items()}
        widgets.field(settings, "algorithm", workspace.change, "learner", format_func=titles.get)
    relevant = [name for name in TUNING if any(settings.but(algorithm=each).matters(name) for each in learners)]
    fields([*(name for name in MAIN if name in relevant), "gamma", "seed"])
    others = [name for name in relevant if name not in MAIN]
    with st.expander("More", type="compact", expanded=bool(settings.given().keys() & others)):
        fields(others)
    with st.container(horizontal=True, vertical_alignment="center"):
        _recipe(workspace, st.selectbox, "learner.recipe", filter_mode=None)
        st.button("Set all to auto", on_click=widgets.action(tune, workspace, **dict.fromkeys(TUNING)))
