"""The row of menus above an editor, and its counterpart on the other pages."""

from collections.abc import Callable

import streamlit as st

from qlearning.files.documents import Document
from qlearning.presets import PRESETS
from qlearning.ui.parts import gallery, learner_menu, opening, sharing, widgets
from qlearning.ui.visitor import session
from qlearning.ui.visitor.session import Workspace


def for_editor(workspace: Workspace, own_menus: Callable[[Workspace], None]) -> None:
    with st.container(horizontal=True, gap="xsmall", vertical_alignment="center", key="menus"):
        st.html('<p class="tagline">See Q-learning at work, checked against the exact answer.</p>')
        if st.button("Examples", icon=":material/apps:"):
            gallery.choose()
        if st.button("Open", icon=":material/upload_file:"):
            opening.dialog()
        own_menus(workspace)
        learner_menu.show(workspace)
        sharing.download_menu(lambda: sharing.files_of_run(workspace))
        sharing.share_menu(Document(workspace.experiment))
        gallery.classic_comparison(workspace)
    if dialog := session.current().dialog:
        dialog()


def problem_switch() -> None:
    """Which of the three problems a page works on."""
    visitor = session.current()

    def title(kind: str) -> str:
        workspace = visitor.workspaces[kind]
        preset = PRESETS.get(workspace.draft.example or "")
        return preset.title if preset and preset.experiment.problem == workspace.problem else f"Your {kind}"

    titles = {kind: title(kind) for kind in visitor.workspaces}
    widgets.bound(
        st.segmented_control,
        "Problem",
        "kind",
        visitor.kind,
        lambda kind: setattr(visitor, "kind", kind),
        options=list(titles),
        format_func=titles.get,
        required=True,
        label_visibility="collapsed",
    )
