"""The Check page: a student's own table, or a class's, marked against the exact answer."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
import streamlit as st

from qlearning.figures import scene
from qlearning.problems import InputError, Problem, limits, words
from qlearning.ui.pages import handing_in
from qlearning.ui.pages.handing_in import Work
from qlearning.ui.parts import components, toolbar, widgets
from qlearning.ui.visitor import address, memory, session
from qlearning.ui.visitor.session import Workspace
lazy from qlearning.files.hand_ins import gathered, sheet_csv
lazy from qlearning.files.marker import Marker
lazy from qlearning.marking.key import AnswerKey
lazy from qlearning.marking.marking import Marking
lazy from qlearning.marking.sheets import Sheet

AUDIT = """import qlearning

env = qlearning.audit(env, Q)
# … your training loop, as it is …
print(env.report())"""
HOLDINGS = {"": "Work it out", "q": "A Q-table", "values": "State values", "policy": "A policy"}
ORDERS = (
    "up, right, down, left",
    "left, down, right, up",
    "up, down, left, right",
    "left, right, up, down",
    "up, down, right, left",
)


def show() -> None:
    address.arrive("check")
    workspace = session.current().workspace
    _settings(workspace)
    head = st.container(gap="xsmall")
    whole_class = st.container()
    left, right = st.columns([9, 11], gap="medium")
    with left:
        work = handing_in.show(workspace)
        st.caption(_expected(workspace.problem))
        with st.container(border=True, gap="xsmall"):
            st.markdown("**Does your own loop not work?** One added line watches its updates and names the mistake.")
            st.code(AUDIT, wrap_lines=True)
            st.caption("Run it on your own computer, on a Gymnasium environment. This page never runs code.")
    marking, sheet = None, None
    try:
        with head, st.spinner("Checking…"):
            marking, sheet = _marked(workspace, work) if work else (None, None)
    except InputError as refusal:
        with head:
            widgets.verdict("This could not be checked", "poor")
            widgets.note(str(refusal), "error")
    with head:
        if sheet:
            widgets.verdict(sheet.headline, "plain")
        elif marking:
            widgets.verdict(marking.headline, "good" if marking.verdict == "optimal" else "poor")
            _remarks(marking)
        elif not work:
            widgets.verdict("Is your Q-table right? Paste or upload it to find out", "plain")
        widgets.show_error()
    if sheet:
        with whole_class:
            _sheet(sheet)
        with right:
            marking = _one_of(sheet, workspace)
    with right:
        _details(workspace.problem, marking)
    address.follow(workspace.draft.token)


def _settings(workspace: Workspace) -> None:
    problem = workspace.problem
    with st.container(horizontal=True, vertical_alignment="bottom"):
        toolbar.problem_switch()
        widgets.field(
            problem, "gamma", workspace.change, "check", placeholder=words.number(problem.discount), width=150
        )
        _choice(workspace, "It holds", "holds", list(HOLDINGS), HOLDINGS.__getitem__, 150)
        if _has_four_ways(problem):
            _choice(workspace, "Order of its moves", "order", ["", *ORDERS], lambda order: order or HOLDINGS[""], 200)


def _has_four_ways(problem: Problem) -> bool:
    return problem.kind == "maze" and len(problem.actions) == 4


def _choice(
    workspace: Workspace, label: str, name: str, options: list[Any], title: Callable[[Any], str], width: Any
) -> None:
    key = f"check.{name}"
    shown, keep = workspace.kept.get(key), partial(workspace.kept.__setitem__, key)
    style = {"options": options, "format_func": title, "width": width}
    widgets.bound(st.selectbox, label, key, shown if shown in options else options[0], keep, **style)


def _marked(workspace: Workspace, work: Work) -> tuple[Marking | None, Sheet | None]:
    """One of the two. It is worked out again only when something that it depends on has changed."""
    problem, holds = workspace.problem, workspace.kept.get("check.holds") or None
    order = workspace.kept.get("check.order") if _has_four_ways(problem) else None
    question = (workspace.draft.token, work, holds, order)
    asked, answer = st.session_state.get("check.marked", (None, None))
    if asked != question:
        marker, files = Marker(AnswerKey(problem), holds, order), gathered([work]) if work.name else []
        largest = max([len(work.content), *(file.size for file in files)])
        memory.hold(marker, memory.PER_BYTE_READ * min(largest, limits.FILE_BYTES))
        alone = [file.name for file in files] in ([], [work.name])
        answer = (marker(work.content), None) if alone else (None, Sheet(files, marker))
        st.session_state["check.marked"] = question, answer
    return answer


def _sheet(sheet: Sheet) -> None:
    table = sheet.table
    shown = table.assign(
        optimal=table["optimal"].map({True: "yes", False: "no"}), cause=table["cause"] + table["error"]
    )
    columns: dict[str, Any] = {
        "file": "File",
        "optimal": "Optimal policy",
        "value": st.column_config.NumberColumn("Its value", format="%.4g"),
        "share_right": st.column_config.ProgressColumn("Values right", format="percent", min_value=0, max_value=1),
        "identical_to": "Identical to",
        "cause": st.column_config.TextColumn("Cause", width="large"),
    }
    height = min(35 * len(table) + 38, 320)
    st.dataframe(
        shown[list(columns)], column_config=columns, hide_index=True, height=height, placeholder="–", alt="The marks"
    )
    st.download_button("Download the sheet", sheet_csv(sheet), "marks.csv", "text/csv", icon=":material/download:")


def _one_of(sheet: Sheet, workspace: Workspace) -> Marking | None:
    files = {file.name: file for file in sheet.files}
    _choice(workspace, "Look at one file", "file", list(files), str, "stretch")
    try:
        marking = sheet.mark(files.get(workspace.kept.get("check.file", ""), sheet.files[0]).read())
    except InputError as refusal:
        widgets.note(str(refusal), "error")
        return None
    widgets.note(marking.headline)
    _remarks(marking)
    return marking


def _remarks(marking: Marking) -> None:
    for cause in marking.causes:
        widgets.note(cause.message, "" if cause.code == "unfinished" else "finding")
    if marking.notes:
        widgets.note(" ".join(marking.notes))


def _details(problem: Problem, marking: Marking | None) -> None:
    components.board("check", (_scene(marking) if marking else scene.stage(problem)) | {"compact": True})
    if marking and marking.wrong.any():
        st.dataframe(
            marking.differences.head(1000),
            hide_index=True,
            height=min(35 * len(marking.differences) + 38, 240),
            placeholder="–",
            alt="Entries that differ from the exact answer",
        )


def _expected(problem: Problem) -> str:
    return (
        f"Expected: a row for each of the {words.count(problem.places, problem.noun)} and a column for each of the "
        f"{words.count(len(problem.actions), 'move')}, learned with γ = {words.number(problem.discount)}. State values "
        "or a policy will do too, as a printout, CSV, JSON, .npy, .npz or .xlsx. For a class, upload several files "
        "or a zip: up to 1,000 files and 25 MB, or 100 MB unpacked."
    )


def _scene(marking: Marking) -> scene.Scene:
    problem, best = marking.problem, marking.judge.truth
    lines = [scene.line_of(problem, marking.route, marking.policy, "Your route")]
    if marking.verdict != "optimal":
        lines.append(scene.line_of(problem, best.route, best.policy, "Best route", "best", "dash"))
    # What is off along the way matters most, and would be lost among the rest.
    off_the_way = not (marking.wrong & marking.on_the_way).any()
    marks = np.unique(marking.states[marking.wrong & (marking.on_the_way | off_the_way)]).tolist()
    stage = scene.stage(
        marking.problem, lines, marks, "Has an entry that is off" if off_the_way else "Off along the way"
    )
    if not marking.has_values:
        return stage
    return scene.with_table(stage, marking.problem, marking.q, marking.policy, ~marking.model.terminal)
