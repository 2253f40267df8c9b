"""The examples, and the comparisons that they are known for."""

from typing import Any

import streamlit as st

from qlearning.figures import cards
from qlearning.files.documents import Document
from qlearning.presets import PRESETS, Preset
from qlearning.ui import shell
from qlearning.ui.parts import book, components, widgets
from qlearning.ui.visitor import session
from qlearning.ui.visitor.session import Workspace


@widgets.dialog("Examples")
def choose() -> None:
    visitor = session.current()

    def open_example(message: dict[str, Any]) -> None:
        visitor.open(Document(PRESETS[message["name"]].as_shown), message["name"])
        st.session_state["example chosen"] = True

    if st.session_state.pop("example chosen", False):
        shell.go_to(visitor.kind)
    components.mount("gallery", "gallery", cards.gallery(), folder="board", chosen=open_example)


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
        shell.go_to("compare")
