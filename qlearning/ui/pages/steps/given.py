"""Episodes that are pasted or uploaded."""

from collections.abc import Mapping
from contextlib import suppress
from functools import cached_property
from typing import Any

import streamlit as st

from qlearning.files import documents, reading
from qlearning.files.decoding import decoded
from qlearning.files.options import ReadOptions
from qlearning.learning.settings import Settings
from qlearning.problems import Ambiguous, InputError, Problem
from qlearning.ui.pages.steps import place
from qlearning.ui.pages.steps.source import Source, stepper_for
from qlearning.ui.parts import opening, widgets
from qlearning.ui.visitor import session
from qlearning.ui.visitor.session import Workspace
lazy from qlearning.experiment.by_hand.episodes import Lesson
lazy from qlearning.experiment.by_hand.replay import remarks_on
lazy from qlearning.files.episodes import episodes_csv, read_episodes

EXAMPLE = """episode, state, action, reward, next_state
1, home, walk, -2, park
1, park, walk, 10, cafe
2, home, bus, -1, park
2, park, walk, 10, cafe
3, home, walk, -2, park
3, park, bus, 4, cafe
"""
EDITABLE = 100_000  # characters of an uploaded file that go into the text box
LINKED_STEPS = 5000  # more would not fit
BLANK = {"fitted": False, "answers": {}}


class EpisodeReading:
    """What comes of one input, which is worked out again only when something that it depends on changes."""

    def __init__(self, data: str | bytes, answers: dict[str, str], problem: Problem | None, gamma: float) -> None:
        self.asked = data, answers, problem, gamma
        self.outcome, self.questions = reading.likeliest(
            lambda said: read_episodes(data, problem, ReadOptions(**said), gamma), answers
        )
        self._lesson: Any = None, None

    def lesson(self, settings: Settings) -> Any:
        assert not isinstance(self.outcome, InputError)
        if self._lesson[0] != settings:
            self._lesson = settings, Lesson(self.outcome, settings)
        return self._lesson[1]

    @cached_property
    def token(self) -> str:
        """The episodes for a link, as they were typed where that can be. Empty if they are too long."""
        text, episodes = self.asked[0], self.outcome
        if isinstance(episodes, InputError) or len(episodes.transitions) > LINKED_STEPS:
            return ""
        exact = isinstance(text, str) and not self.questions
        token = documents.squeezed(text.encode() if exact else episodes_csv(episodes).encode())  # type: ignore[union-attr]
        return token if len(token) <= documents.LONGEST_LINK else ""


def _data() -> str | bytes:
    return session.current().kept.get("steps.episodes", EXAMPLE)


def _options() -> dict[str, Any]:
    return session.current().kept.get("steps.given", BLANK)


def _set(**changes: Any) -> None:
    session.current().kept["steps.given"] = _options() | changes


def _give(data: str | bytes) -> None:
    session.current().kept["steps.episodes"] = data
    _set(answers={})


def _upload() -> None:
    if (file := st.session_state["steps.file"]) is not None:
        data: str | bytes = file.getvalue()
        with suppress(InputError):  # reading it says so again
            data = text if len(data) < EDITABLE and isinstance(text := decoded(data), str) else data
        _give(data)
        place.go(1)


def _read(workspace: Workspace) -> EpisodeReading:
    options = _options()
    asked = _data(), options["answers"], workspace.problem if options["fitted"] else None, workspace.problem.discount
    if (read := st.session_state.get("steps.reading")) is None or read.asked != asked:
        read = st.session_state["steps.reading"] = EpisodeReading(*asked)
    return read


def open_link(workspace: Workspace, query: Mapping[str, str]) -> None:
    _set(fitted=query.get("fitted") == "1")
    if query.get("episodes") not in (None, _read(workspace).token):
        _give(documents.unsqueezed(query["episodes"]).decode(errors="replace"))


def source(workspace: Workspace) -> Source:
    """It draws the editor too."""
    editor = st.container()  # before the spinner, which would shift it
    with st.spinner("Reading the episodes…"):
        read = _read(workspace)
    with editor:
        _editor(workspace, read.questions)
    query = {"fitted": "1"} if _options()["fitted"] else {}
    if isinstance(episodes := read.outcome, InputError):
        widgets.note(str(episodes), "error")
        return Source(holds="the learner, but no episodes", query=query)
    lesson = read.lesson(workspace.experiment.settings)
    if remarks := [*episodes.remarks, *remarks_on(lesson)]:
        widgets.note(" ".join(remarks))
    holds = "these episodes and the learner" if read.token else "the learner, but these episodes are too long for it"
    query |= {"episodes": read.token} if read.token else {}
    board = {"height": 250}
    return Source(stepper_for(lesson, "given"), lesson.settings, holds, query, seen=episodes.seen, board=board)


def _editor(workspace: Workspace, questions: list[Ambiguous]) -> None:
    data, options = _data(), _options()
    widgets.bound(
        st.text_area,
        "Episodes",
        "episodes",
        data if isinstance(data, str) else "",
        _give,
        placeholder=EXAMPLE if isinstance(data, str) else "The uploaded file is in use. Paste here to replace it.",
        height=180,
        label_visibility="collapsed",
    )
    with st.container(horizontal=True, vertical_alignment="center", gap="small"):
        st.button("Use these")  # leaving the text area is what sends it
        with st.popover("Upload", icon=":material/upload_file:"):
            st.file_uploader("A CSV or .xlsx file", key="steps.file", on_change=widgets.action(_upload))
        widgets.bound(
            st.toggle,
            f"Steps in the {'MDP' if workspace.kind == 'mdp' else workspace.kind}",
            "fitted",
            options["fitted"],
            lambda fitted: _set(fitted=fitted),
            help="Check each row against the problem that is chosen above, and use its table. "
            "Otherwise every action that is named is open in every state.",
        )
    for question in questions:
        opening.ask(
            question, options["answers"], lambda option, value: _set(answers=_options()["answers"] | {option: value})
        )
