"""The examples, and the comparisons that they are known for."""

import streamlit as st

from qlearning.files.documents import Document
from qlearning.presets import PRESETS
from qlearning.ui import session, shell, widgets
from qlearning.ui.session import Workspace


@st.dialog("Examples", width="large")
def choose() -> None:
    from qlearning.figures.pictures import thumbnail

    visitor = session.current()
    names = sorted(PRESETS, key=lambda name: getattr(PRESETS[name].experiment.problem, "kind", "") != visitor.kind)
    with st.container(horizontal=True, horizontal_alignment="center"):
        for name in names:
            preset = PRESETS[name]
            with st.container(width=270, gap="xsmall"):
                st.image(thumbnail(preset.experiment.problem), width="stretch", alt=f"A picture of {preset.title}")
                if st.button(preset.title, width="stretch"):
                    widgets.action(visitor.open, Document(preset.experiment), name)()
                    st.switch_page(shell.script(visitor.kind))


def about(workspace: Workspace) -> None:
    """What to look for in the example that the work began as."""
    if not (name := workspace.draft.example):
        return
    preset = PRESETS[name]
    edited = " (edited)" * (preset.experiment.problem != workspace.problem)
    source = f" From {preset.source}." * bool(preset.source)
    st.caption(f"**{preset.title}{edited}.** {preset.look_for}{source}")


def classic_comparison(workspace: Workspace) -> None:
    preset = PRESETS.get(workspace.draft.example or "")
    hint = "Set up and run the comparison that this example is known for."
    if preset and preset.classic and st.button("Classic comparison", icon=":material/stacked_line_chart:", help=hint):
        settings = preset.experiment.settings.but(**preset.classic_settings)
        workspace.change(**settings.fields())
        workspace.setup, st.session_state["compare-now"] = preset.classic, True
        st.switch_page(shell.script("compare"))
