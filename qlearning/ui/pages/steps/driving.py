"""Drive it yourself."""

import zlib
from collections.abc import Callable, Mapping
from contextlib import suppress
from typing import Any

import streamlit as st

from qlearning.problems import InputError, Problem
from qlearning.ui.pages.steps import place
from qlearning.ui.pages.steps.source import Source, stepper_for
from qlearning.ui.parts.channel import Edit
from qlearning.ui.visitor import session
from qlearning.ui.visitor.session import Workspace
lazy from qlearning.experiment.by_hand.driving import Drive
lazy from qlearning.experiment.by_hand.episodes import Lesson
lazy from qlearning.files.episodes import DIRECTIONS

MOST_BUTTONS = 10
MOST_OFFERED = 300  # actions, in a list


def _world(problem: Problem) -> int:
    """Moves stay with a problem while its numbers change, but not when its layout does."""
    model = problem.model
    return zlib.crc32(model.next_state.tobytes(), zlib.crc32(model.action.tobytes()))


def _kept(workspace: Workspace) -> dict[str, Any]:
    blank = {"world": _world(workspace.problem), "actions": [], "cleared": []}
    kept = workspace.kept.get("steps.drive", blank)
    return kept if kept["world"] == blank["world"] else blank


def _keep(workspace: Workspace, **changes: list[int]) -> None:
    workspace.kept["steps.drive"] = _kept(workspace) | changes


def _drive(workspace: Workspace) -> Drive:
    """As far as the kept actions can be taken: under another seed, chance may lead elsewhere."""
    drive, seed = st.session_state.get("steps.drive"), workspace.experiment.settings.seed or 0
    if drive is None or drive.problem is not workspace.problem or drive.seed != seed:
        drive = st.session_state["steps.drive"] = Drive(workspace.problem, seed)
    with suppress(InputError):
        drive.follow(_kept(workspace)["actions"])
    return drive


def open_link(workspace: Workspace, query: Mapping[str, str]) -> None:
    moves, before = query.get("moves", "").split("."), _kept(workspace)["actions"]
    if not all(move.removeprefix("-").isdecimal() and len(move) < 9 for move in filter(None, moves)):
        raise InputError("The moves in this link are damaged. Ask for it again.")
    if (actions := [int(move) for move in moves if move]) != before:
        _keep(workspace, actions=actions, cleared=before)
        _drive(workspace).follow(actions)


def source(workspace: Workspace) -> Source:
    drive, problem, model = _drive(workspace), workspace.problem, workspace.problem.model
    lesson = Lesson(drive.episodes, workspace.experiment.settings)
    headings, moves = problem.headings, drive.moves[:MOST_OFFERED]
    offered = [
        {"action": int(action), "label": headings[action], "leads": int(model.place[model.next_state[outcome]])}
        for action, outcome in zip(model.action[moves], model.intended[moves], strict=True)
    ]
    controls = {"offered": offered, "from": int(model.place[drive.state]), "under_way": drive.under_way}
    controls |= {"all": list(headings) if len(headings) <= MOST_BUTTONS else None, "many": len(moves) > MOST_BUTTONS}
    controls |= {"compass": any(_direction(problem, way) is not None for way in DIRECTIONS)}
    controls |= {"moved": bool(drive.actions), "can_undo": bool(drive.actions or _kept(workspace)["cleared"])}
    return Source(
        stepper_for(lesson, "driven"),
        lesson.settings,
        "this problem and your moves",
        {"moves": ".".join(map(str, drive.actions))} if drive.actions else {},
        _note(drive, lesson.algorithm.title if lesson.steps < len(drive.transitions) else ""),
        drive.state,
        board={"tools": ["drive"], "drive": controls},
        edits=lambda edit: _apply(session.current().workspace, edit),
    )


def _note(drive: Drive, waiting: str) -> str:
    problem, here = drive.problem, drive.problem.name(drive.state)
    if not drive.moves:
        return "There is no move to make: the episode is over where it starts."
    if waiting:
        move = problem.move_name(drive.transitions[-1].move)
        return f"You took {move} and are now at {here}. {waiting} learns from that once you choose your next move, a′."
    if not drive.actions:
        return f"You are at {here}. Move with the arrow keys or the buttons, or tap where you want to go."
    return "" if drive.under_way else f"A new episode begins at {here}."


def _direction(problem: Problem, way: str) -> int | None:
    """The action that an arrow key stands for."""
    named = {name.lower(): column for column, name in enumerate(problem.headings[:MOST_OFFERED])}
    named |= {name.lower(): column for column, name in enumerate(problem.actions[:MOST_OFFERED])}
    return next((named[name] for name in DIRECTIONS.get(way, ())[:2] if name in named), None)


def _beside(drive: Drive, cell: int) -> list[int]:
    """In a maze, a tap beside the agent is a step that way, wherever wind or a cliff may take it."""
    maze: Any = drive.problem
    (row, column), (to_row, to_column) = maze.name(drive.state), divmod(cell, maze.shape[1])
    ways = (maze.directions[action] for action in drive.model.action[drive.moves])
    return [maze.directions.index(way) for way in ways if (row + way.down, column + way.right) == (to_row, to_column)]


def _likeliest_to(drive: Drive, spot: int) -> list[int]:
    model = drive.model
    chances = {}
    for move in drive.moves:
        outcomes = model.outcomes(move)
        chances[int(model.action[move])] = model.chance[outcomes][model.place[model.next_state[outcomes]] == spot].sum()
    return [action for action, chance in chances.items() if 0 < chance == max(chances.values())]


TAPS: dict[str, Callable[[Drive, int], list[int]]] = {"maze": _beside}


def _action(drive: Drive, edit: Edit) -> int:
    problem = drive.problem
    if "way" in edit:
        if (action := _direction(problem, edit["way"])) is None:
            raise InputError(f"No action here is called {edit['way']}.")
        return action
    if "place" in edit:
        found = TAPS.get(problem.kind, _likeliest_to)(drive, edit["place"])
        if len(found) != 1:
            cause = "Several actions lead there, so choose one" if found else "No single move leads there"
            raise InputError(f"{cause}. You are at {problem.name(drive.state)}.")
        return found[0]
    return int(edit["action"])


def _apply(workspace: Workspace, edit: Edit) -> None:
    drive = _drive(workspace)
    actions = list(drive.actions)
    if edit.get("tool") == "undo":
        _keep(workspace, actions=actions[:-1]) if actions else _keep(
            workspace, actions=_kept(workspace)["cleared"], cleared=[]
        )
    elif edit.get("tool") == "clear":
        _keep(workspace, actions=[], cleared=actions or _kept(workspace)["cleared"])
    else:
        drive.take(_action(drive, edit))
        _keep(workspace, actions=list(drive.actions))
    place.go(place.LATEST)
