"""The Check page: a student's own Q-table, marked against the exact one."""

from typing import TYPE_CHECKING

import numpy as np
import streamlit as st

from qlearning.figures import scene
from qlearning.problems import InputError, Maze, Problem, words
from qlearning.ui import address, components, opening, session, toolbar, widgets

if TYPE_CHECKING:
    from qlearning.marking.marking import Marking


def show() -> None:
    address.arrive("check")
    workspace = session.current().workspace
    problem = workspace.problem
    with st.container(horizontal=True, vertical_alignment="bottom"):
        toolbar.problem_switch()
        widgets.field(
            problem, "gamma", workspace.change, "check", placeholder=words.number(problem.discount), width=150
        )
    head = st.container()
    left, right = st.columns([9, 11], gap="medium")
    with left:
        data = opening.pasted_or_uploaded(
            f"check-{workspace.kind}", "Paste the Q-table from your own code", "print(Q)", 200
        )
        st.button("Check", type="primary")  # leaving the text area is what sends it
        st.caption(_expected(problem))
    marking, error = None, ""
    if data is not None:
        from qlearning.files.marker import Marker
        from qlearning.marking.key import AnswerKey

        try:
            with left, st.spinner("Checking…"):
                marking = Marker(AnswerKey(problem))(data)
        except InputError as refusal:
            error = str(refusal)
    with head:
        if marking:
            widgets.verdict(marking.headline, "good" if marking.verdict == "optimal" else "poor")
        else:
            widgets.verdict("Is your Q-table right? Paste it to find out, and why not", "plain")
        widgets.show_error()
        if error:
            widgets.note(error, "error")
        for remark in marking.remarks if marking else ():
            widgets.note(remark, "finding")
    with right:
        components.board("check", (_scene(marking) if marking else scene.stage(problem)) | {"compact": True})
        if marking and marking.wrong.any():
            st.dataframe(
                marking.differences.head(1000),
                hide_index=True,
                height=min(35 * len(marking.differences) + 38, 240),
                placeholder="–",
                alt="Entries that differ from Q*",
            )
    address.follow(workspace.draft.token)


def _expected(problem: Problem) -> str:
    if isinstance(problem, Maze):
        shape = (
            f"a row for each of the {problem.grid.size:,} cells, row by row, "
            f"and the columns {', '.join(problem.actions)}"
        )
    else:
        shape = f"{len(problem.actions):,} rows (from) by {len(problem.actions):,} columns (to)"
    return (
        f"Expected: {shape}, learned with γ = {words.number(problem.discount)}. A printed array, a list, "
        "CSV or xlsx will do."
    )


def _scene(marking: "Marking") -> scene.Scene:
    model = marking.model
    lines = [scene.Line(scene.walked(marking.route), "Your route")]
    if marking.verdict != "optimal":
        lines.append(scene.Line(scene.walked(marking.judge.truth.route), "Best route", "best", "dash"))
    stage = scene.stage(marking.problem, lines, np.unique(marking.states[marking.wrong]).tolist(), "Differs from Q*")
    return scene.with_table(
        stage, marking.problem, marking.q, marking.policy, ~model.terminal & np.isfinite(marking.tops)
    )
