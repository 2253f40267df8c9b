"""The MDP page."""

from functools import partial

import streamlit as st

from qlearning.figures.drawings.mdp import DIAGRAM_ROWS, diagram, fits_diagram
from qlearning.problems import MDP, InputError
from qlearning.ui.pages import sheet_page
from qlearning.ui.parts import results, widgets
from qlearning.ui.parts.sheets.outcomes import Outcomes
from qlearning.ui.visitor import address, session
from qlearning.ui.visitor.session import Workspace
lazy from qlearning.experiment.result import Result

EVERY_COLUMN = "outcomes.every column"
# An MDP has at least one row, so a blank table stands on one that has been struck out.
BLANK = Outcomes(MDP([("start", "stop", "end", 1, 0)])).without(0)


def show() -> None:
    address.arrive("mdp")
    workspace = session.current().workspace
    sheet = Outcomes(workspace.problem, workspace.draft.typed, workspace.kept.get(EVERY_COLUMN, False))
    sheet_page.show(workspace, sheet, BLANK, _rules, partial(_ends, sheet), partial(_board, sheet))


def _board(sheet: Outcomes, workspace: Workspace, result: Result | None) -> None:
    """Until the table is whole, the diagram follows what was typed."""
    typed = {}
    if sheet.faults and len(sheet) <= DIAGRAM_ROWS and fits_diagram(rows := sheet.whole_rows):
        typed = diagram(sheet.problem, rows, list(dict.fromkeys(str(row[end]) for end in (0, 2) for row in rows)))
    results.editor(workspace, result, None, lambda edit: None, **typed)


def _ends(sheet: Outcomes, workspace: Workspace) -> None:
    def set_starts(names: list[str]) -> None:
        if not names:
            raise InputError("An episode needs a start. Choose another before you take this one away.")
        workspace.change(starts=names)

    def set_goals(names: list[str]) -> None:
        workspace.change(goals=names)

    mdp, waiting = sheet.problem, bool(sheet.faults)
    starts = () if mdp.rows == BLANK.problem.rows else mdp.starts
    sheet_page.names("Starts", list(mdp.number), starts, set_starts, disabled=waiting, placeholder="")
    sheet_page.names("Goals", list(mdp.number), mdp.goals, set_goals, disabled=waiting, placeholder="none")


def _rules(workspace: Workspace) -> None:
    with (menu := widgets.menu("Rules", "rule", "mdp-rules")):
        if menu.open:
            widgets.field(workspace.problem, "numbers", workspace.change, "mdp", format_func="{}s".format)
            widgets.bound(
                st.toggle,
                "Columns for noise and endings",
                EVERY_COLUMN,
                workspace.kept.get(EVERY_COLUMN, False),
                lambda on: workspace.kept.update({EVERY_COLUMN: on}),
                help="Reward sd adds normal noise to an outcome's number. A 1 under done ends the episode with it.",
            )
