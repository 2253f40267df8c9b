"""The Maze page."""

from functools import partial
from typing import Any

import streamlit as st

from qlearning.problems import InputError, Maze, editing, limits
from qlearning.problems.cells import CELLS
from qlearning.ui.parts import gallery, results, sliders, toolbar, widgets
from qlearning.ui.parts.channel import Edit
from qlearning.ui.visitor import address, session
from qlearning.ui.visitor.session import Workspace
lazy from qlearning.experiment.result import Result


def show() -> None:
    address.arrive("maze")
    workspace = session.current().workspace
    menus = st.container()
    status = results.Status(workspace)
    status.show()
    left, right = st.columns([4, 3], gap="medium")
    with left:
        results.editor(workspace, status.result, "brush", partial(_apply, workspace))
    with menus:
        toolbar.for_editor(workspace, _menus)
    with right:
        sliders.show(workspace)  # above what comes and goes, so that a slider stays under the hand
        results.findings(workspace, status.result)
        if status.result:
            _curve_or_table(workspace, status.result)
        gallery.about(workspace)
        if status.result:
            results.work_done(workspace, status.result)
    if workspace.open_stroke is None:  # browsers limit how often an address may change
        address.follow(workspace.draft.token)
    workspace.open_stroke = None  # only the board's next message can say that it goes on
    status.finish()


def _curve_or_table(workspace: Workspace, result: Result) -> None:
    with st.container(key="views"):
        curve, table = st.tabs(["Curve", "Q-table"], key="maze-results", on_change=widgets.action(lambda: None))
    with curve if curve.open else table:
        results.curves(workspace, result, 310) if curve.open else results.q_table(result, 250)


def _apply(workspace: Workspace, edit: Edit) -> None:
    tool, maze, stroke = edit["tool"], workspace.problem, (edit["client"], edit.get("stroke"))
    workspace.open_stroke = None if edit.get("done", True) else stroke
    if tuple(edit["shape"]) != maze.shape:
        return  # drawn on a maze that has since been replaced
    if tool == "drag":
        workspace.edit(editing.dragged(maze, *edit["cells"]))
    elif tool == "teleport":
        workspace.edit(editing.linked(maze, edit["cells"][0], edit["cells"][1], edit["amount"]))
    elif tool == "number":
        workspace.edit(editing.numbered(maze, edit["cells"], edit["amount"], edit["rule"]), stroke)
    elif tool in CELLS:
        workspace.edit(editing.painted(maze, tool, edit["cells"]), stroke)


def _menus(workspace: Workspace) -> None:
    for label, icon, fill in (("Grid", "grid_4x4", _grid), ("Rules", "rule", _rules)):
        with (menu := widgets.menu(label, icon, f"maze-{label}")):
            if menu.open:
                with st.container(width=400):
                    fill(workspace)


def _grid(workspace: Workspace) -> None:
    def resize(axis: int, side: int) -> None:
        shape = list(workspace.problem.shape)
        shape[axis] = side
        workspace.edit(editing.resized(workspace.problem, *shape))

    def regenerate(make: Any) -> None:
        problem = make(workspace.problem, st.session_state["grid.seed"])
        workspace.edit(problem)
        workspace.draft.example = None

    for axis, column in enumerate(st.columns(2, wrap=False)):
        with column:
            label, side = ("Rows", "Columns")[axis], workspace.problem.shape[axis]
            widgets.bound(
                st.number_input,
                label,
                f"grid.{label}",
                side,
                partial(resize, axis),
                min_value=1,
                max_value=limits.MAZE_SIDE,
            )
    st.number_input("Seed for the generators", 0, 10**9, 1, key="grid.seed", persist_state="session")
    with st.container(horizontal=True):
        st.button("Corridors", on_click=widgets.action(regenerate, editing.corridors))
        st.button("Obstacles", on_click=widgets.action(regenerate, editing.obstacles))
        st.button("Clear", on_click=widgets.action(regenerate, lambda maze, _: editing.cleared(maze)))


def _rules(workspace: Workspace) -> None:
    maze: Maze = workspace.problem
    widgets.field(maze, "numbers", workspace.change, "maze", format_func=lambda meaning: f"{meaning}s")
    amounts = [name for name in Maze.model_fields if name.endswith(f"_{maze.numbers}")] + ["slip"]
    for at in range(0, len(amounts), 3):
        for column, name in zip(st.columns(3, wrap=False), amounts[at : at + 3], strict=False):
            with column:
                widgets.field(maze, name, workspace.change, "maze", placeholder="as a step")
    widgets.field(maze, "diagonals", workspace.change, "maze")
    widgets.field(maze, "stay", workspace.change, "maze")
    widgets.field(maze, "bumps", lambda bumps: workspace.change(bumps=bumps, bump_reward=None), "maze")
    wind = Maze.model_fields["wind"]
    widgets.bound(
        st.text_input,
        "Wind",
        "maze.wind",
        "".join(map(str, maze.wind)),
        partial(_set_wind, workspace),
        help=wind.description,
        placeholder="none, or digits such as 00121",
    )


def _set_wind(workspace: Workspace, typed: str) -> None:
    digits = "".join(typed.replace(",", " ").split())
    if digits.strip("0123456789"):
        raise InputError("The wind is one digit for each column, such as 00121.")
    workspace.change(wind=digits and digits.ljust(workspace.problem.shape[1], "0"))
