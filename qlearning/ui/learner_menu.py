"""The learner's settings."""

from typing import Any

import streamlit as st

from qlearning.learning.settings import ALGORITHMS, Settings
from qlearning.problems import words
from qlearning.ui import training, widgets
from qlearning.ui.session import Workspace

TUNING = [name for name in Settings.model_fields if name not in ("algorithm", "seed")]
MAIN = ("alpha", "epsilon", "temperature", "episodes", "max_steps", "trace_decay", "planning_steps")
TEXTBOOK = {"alpha": 0.1, "epsilon": 0.1}


def is_automatic(settings: Settings) -> bool:
    return not settings.given().keys() & set(TUNING)


def chosen(workspace: Workspace) -> dict[str, Any]:
    """What automatic settings come to, if that is known or quick to find out."""
    if result := workspace.draft.training.result():
        return result.settings | {"episodes": result.settings["episodes"] or None if result.finished else None}
    if not training.is_small(workspace.problem):
        return {}
    from qlearning.learning.automatic import resolve

    return resolve(workspace.experiment.settings, workspace.problem.model, workspace.problem.discount)._asdict()


def _text(value: Any) -> str:
    return words.number(value) if isinstance(value, int | float) else str(value)


def show(workspace: Workspace, comparing: bool = False) -> None:
    with (menu := widgets.menu("Settings" if comparing else "Learner", "tune", f"learner-{comparing}")):
        if menu.open:
            with st.container(width=440):
                _controls(workspace, comparing)


def _controls(workspace: Workspace, comparing: bool) -> None:
    settings, found = workspace.experiment.settings, chosen(workspace)
    learners = list(ALGORITHMS) if comparing else [settings.algorithm]

    def fields(record: Any, names: list[str]) -> None:
        for at in range(0, len(names), 2):
            for column, name in zip(
                st.columns(2, wrap=False, vertical_alignment="bottom"), names[at : at + 2], strict=False
            ):
                hint = f"auto: {_text(found[name])}" if found.get(name) is not None and not comparing else "auto"
                with column:
                    widgets.field(
                        workspace.problem if name == "gamma" else record,
                        name,
                        workspace.change,
                        "learner",
                        placeholder=hint,
                    )

    def set_automatic(automatic: bool) -> None:
        given = {name: None if automatic else found.get(name) for name in TUNING}
        workspace.change(**given if automatic or found else TEXTBOOK)

    if not comparing:
        widgets.field(
            settings, "algorithm", workspace.change, "learner", format_func=lambda name: ALGORITHMS[name].title
        )
    fields(settings, ["gamma", "seed"])
    with st.container(horizontal=True, vertical_alignment="center", horizontal_alignment="distribute"):
        hint = "Chosen to get the right answer. Switch off to start from those values and change them."
        widgets.bound(
            st.toggle, "Automatic settings", "learner.automatic", is_automatic(settings), set_automatic, help=hint
        )
        plain = widgets.action(workspace.change, **dict.fromkeys(TUNING) | TEXTBOOK)
        st.button("Plain textbook", on_click=plain, help="α 0.1, ε 0.1, Q from 0, and no scouting.")
    if is_automatic(settings):
        return
    relevant = [name for name in TUNING if any(settings.but(algorithm=each).matters(name) for each in learners)]
    fields(settings, [name for name in MAIN if name in relevant])
    with st.expander("More", type="compact"):
        fields(settings, [name for name in relevant if name not in MAIN])


def summary(settings: dict[str, Any], automatic: bool) -> str:
    """The resolved settings in one line, leaving out what is switched off."""
    phrases = {
        "alpha": "α {}",
        "alpha_decay": "halved after {} tries",
        "gamma": "γ {}",
        "epsilon": "ε {}",
        "temperature": "softmax at {}",
        "epsilon_decay": "halved every {} episodes",
        "trace_decay": "λ {}",
        "planning_steps": "{} planning steps",
        "initial_q": "Q from {}",
        "scouting": "{} scouting steps between episodes",
        "random_starts": "random starts",
        "max_steps": "step cap {}",
        "seed": "seed {}",
    }
    off = {name for name in ("alpha_decay", "epsilon_decay", "scouting", "random_starts") if not settings[name]}
    parts = [phrase.format(_text(settings[name])) for name, phrase in phrases.items() if name in settings.keys() - off]
    parts += ["exploring by the least-tried move"] * (settings["exploration"] == "least-tried")
    return f"{ALGORITHMS[settings['algorithm']].title}{', automatic' * automatic}: {', '.join(parts)}."
