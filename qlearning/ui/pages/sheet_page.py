"""The page of an editor that has a table beside its board: what the Graph and MDP pages share."""

from collections.abc import Callable, Sequence
from typing import Any

import streamlit as st

from qlearning.experiment.spec import Experiment
from qlearning.ui import shell
from qlearning.ui.parts import gallery, results, sliders, toolbar, widgets
from qlearning.ui.parts.sheets import editing
from qlearning.ui.parts.sheets.sheet import Change, Sheet
from qlearning.ui.visitor import address
from qlearning.ui.visitor.session import Workspace
lazy from qlearning.experiment.result import Result

LISTED = 2000  # past this, names are typed rather than picked
LISTED_AS_CHOSEN = 8


def show(
    workspace: Workspace,
    sheet: Sheet,
    blank: Change,
    menus: Callable[[Workspace], None],
    ends: Callable[[Workspace], None],
    board: Callable[[Workspace, Result | None], None],
) -> None:
    def all_menus(workspace: Workspace) -> None:
        experiment = Experiment(blank.problem, workspace.experiment.settings)
        start_afresh = widgets.action(workspace.replace, experiment, None, typed=blank.typed)
        st.button("New", icon=":material/add:", on_click=start_afresh)
        menus(workspace)

    st.html(shell.WEB / "sheet-page.css")
    bar = st.container()
    status = results.Status(workspace, unfinished=sheet.faults[0].message if sheet.faults else "")
    status.show()
    widths = [42, 30, 28] if sheet.wide else [34, 36, 30]
    left, middle, right = st.container(key="sheet-page").columns(widths, gap="small")
    with middle, st.container(key="sheet-board", gap="xsmall"):
        board(workspace, status.result)
        gallery.about(workspace)
    with left:
        with st.container(horizontal=True, vertical_alignment="bottom", wrap=False, gap="xsmall"):
            ends(workspace)
        editing.show(workspace, sheet, status.result)
    with bar:
        toolbar.for_editor(workspace, all_menus)
    with right:
        sliders.show(workspace)
        results.findings(workspace, status.result)
        if sheet.faults:
            widgets.note("What you typed is kept. Links, files and the other pages have the last table that was whole.")
        if status.result:
            results.curves(workspace, status.result, 330)
            results.work_done(workspace, status.result)
            with left:
                results.q_table(status.result)
    address.follow(workspace.draft.token)
    status.finish()


def names(
    label: str, known: Sequence[str], chosen: Sequence[Any], write: Callable[[Any], object], **style: Any
) -> None:
    """A control for some of a problem's states."""
    shown = [str(name) for name in chosen]
    if len(known) <= LISTED and len(shown) <= LISTED_AS_CHOSEN:
        widgets.bound(st.multiselect, label, label, shown, write, options=known, select_all=False, **style)
    else:

        def split(text: str) -> None:
            write([name.strip() for name in text.split(";") if name.strip()])

        widgets.bound(st.text_input, f"{label}, with ; between", f"typed {label}", "; ".join(shown), split, **style)
