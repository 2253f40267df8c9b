"""A sheet on the page, and its edits on their way into the workspace."""

from qlearning.ui.parts import components
from qlearning.ui.parts.channel import Edit
from qlearning.ui.parts.sheets import cells
from qlearning.ui.parts.sheets.matrix import Matrix
from qlearning.ui.parts.sheets.outcomes import Outcomes
from qlearning.ui.parts.sheets.rows import EdgeList
from qlearning.ui.parts.sheets.sheet import Sheet
from qlearning.ui.visitor.session import Workspace
lazy from qlearning.experiment.result import Result

PAGE = 100
SHEETS: dict[str, type[Sheet]] = {kind.name: kind for kind in (Matrix, EdgeList, Outcomes)}


def show(workspace: Workspace, sheet: Sheet, result: Result | None) -> None:
    first = workspace.kept.get(f"{sheet.name}.first", 0)
    first = first if first <= len(sheet) else 0
    rows = range(first, min(first + PAGE, len(sheet)))
    texts = sheet.texts(rows)
    marks = [(*cell, "route") for cell in sheet.taken(result, rows)] if result else []
    marks += [(row, column, "fault") for fault in sheet.faults for row, column in fault.cells]
    data = {name: getattr(sheet, name) for name in ("name", "label", "invite", "hint", "tools", "words", "square")}
    data |= {"headings": sheet.headings, "rows": texts, "shown_as": sheet.shown_as(texts), "marks": marks}
    data |= {"first": first, "page": PAGE, "count": len(sheet)}
    components.mount("sheet", f"{workspace.kind}-sheet", data, workspace.undoable(lambda edit: apply(workspace, edit)))


def apply(workspace: Workspace, edit: Edit) -> None:
    """An edit goes to the sheet that it was made in, though the problem may have outgrown that since."""
    sheet, tool, row = SHEETS[edit["sheet"]](workspace.problem, workspace.draft.typed), edit["tool"], edit["row"]
    if tool == "turn":
        workspace.kept[f"{sheet.name}.first"] = row
        return
    if tool in ("write", "paste"):
        change = sheet.written(row, edit["column"], edit["block"] if tool == "write" else cells.pasted(edit["text"]))
    elif tool in sheet.tools and row < len(sheet):
        change = getattr(sheet, tool)(row)
    else:
        return
    workspace.edit(change.problem, typed=change.typed)
