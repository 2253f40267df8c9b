"""The examples, and the comparisons that they are known for."""

from functools import cache
from typing import Any

import streamlit as st

from qlearning.figures import palette, scene
from qlearning.files.documents import Document
from qlearning.presets import LESSONS, PRESETS, Preset
from qlearning.ui import book, components, session, shell, widgets
from qlearning.ui.pages import PAGES
from qlearning.ui.session import Workspace


@widgets.dialog("Examples")
def choose() -> None:
    visitor = session.current()

    def open_example(message: dict[str, Any]) -> None:
        visitor.open(Document(PRESETS[message["name"]].as_shown), message["name"])
        st.session_state["example chosen"] = True

    if st.session_state.pop("example chosen", False):
        st.switch_page(shell.script(visitor.kind))
    data = {"lessons": _lessons(), "palette": palette.BOARD}
    components.mount("gallery", "gallery", data, folder="board", chosen=open_example)


@cache
def _lessons() -> list[tuple[str, list[dict[str, Any]]]]:
    """A card for each example, and one for all the readings of the same numbers."""
    cards: dict[str, dict[str, Any]] = {}
    for name, preset in PRESETS.items():
        problem = preset.experiment.problem
        if not preset.reading_of:
            cards[name] = {"title": preset.title, "kind": PAGES[problem.kind].title, "examples": []}
            cards[name]["scene"] = scene.stage(problem)
        example = {"name": name, "title": preset.title, "reading": preset.reading, "look_for": preset.look_for}
        cards[preset.reading_of or name]["examples"].append(example)
    grouped = {lesson: [card for name, card in cards.items() if PRESETS[name].lesson == lesson] for lesson in LESSONS}
    return list(grouped.items())


def example_of(workspace: Workspace) -> Preset | None:
    """The example that the work still is. Where its nodes were dragged to makes no difference."""
    preset = PRESETS.get(workspace.draft.example or "")
    if preset is None or workspace.draft.typed:
        return None
    ours, its = workspace.problem.fields(), preset.experiment.problem.fields()
    return preset if all(ours.get(name) == value for name, value in its.items() if name != "positions") else None


def about(workspace: Workspace) -> None:
    """What to look for in the example. It keeps its slot, so that what follows is not remounted."""
    slot = st.empty()
    if preset := example_of(workspace):
        source = f" From {preset.source}." * bool(preset.source)
        slot.caption(f"**{preset.title}.** {preset.look_for}{source}")


def classic_comparison(workspace: Workspace) -> None:
    preset = PRESETS.get(workspace.draft.example or "")
    hint = "Set up and run the comparison that this example is known for."
    if preset and preset.classic and st.button("Classic comparison", icon=":material/stacked_line_chart:", help=hint):
        workspace.setup, st.session_state["compare-now"] = book.classic_of(workspace.draft.example), True
        st.switch_page(shell.script("compare"))
