"""Pasting or uploading a problem, with a preview of how it is read."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import Any

import numpy as np
import streamlit as st

from qlearning.figures import scene
from qlearning.files import reading
from qlearning.files.documents import Document
from qlearning.files.options import ReadOptions
from qlearning.problems import Ambiguous, InputError, Maze, Problem, words
from qlearning.ui import shell
from qlearning.ui.parts import components, widgets
from qlearning.ui.visitor import memory, session

EXAMPLE = "R = np.array([[-1, 0, -1],\n              [ 0, -1, 100],\n              [-1, 0, -1]])"
FORMATS = (
    "**Mazes:** text with `#` walls, `S` and `G`, a grid of rewards, FrozenLake letters, a Pacman layout, "
    "a 0/1 grid or a Moving AI map.\n\n"
    "**Graphs:** a matrix or an edge list.\n\n"
    "**MDPs:** a table of state, action, next state, probability and reward.\n\n"
    "A table may be CSV, xlsx or cells from a spreadsheet, or stand in a script in Python, MATLAB, R, C or Java. "
    "A link, an experiment file or a saved web page opens with its settings. "
    "Nothing that you paste is run as code."
)
SUMMARIES: dict[str, Callable[[Any], str]] = {
    "maze": lambda maze: f"A maze of {maze.shape[0]}×{maze.shape[1]} cells",
    "graph": lambda graph: (
        f"A graph of {words.count(len(graph.nodes), 'node')} and {words.count(len(graph.edges), 'edge')}"
    ),
    "mdp": lambda mdp: f"An MDP of {words.count(len(mdp.states), 'state')} and {words.count(len(mdp.rows), 'outcome')}",
}
PLACES = ("start", "goal")  # these have controls whether they are asked about or not
MOST_CHOICES = 200  # any other name can be typed
MOST_SHOWN = 6


class Preview:
    """One input, all that has been said about how to read it, and what comes of that."""

    def __init__(self, data: str | bytes) -> None:
        self.data = data
        self.answers: dict[str, str] = {}
        self.offers: dict[str, Any] = {}
        self.places: dict[str, list[str]] = {}  # the start and goals, where they were chosen
        self.problem: Problem | None = None  # the last that could be read, which keeps its controls in sight
        self.outcome: Document | InputError | None = None

    def answer(self, option: str, value: str) -> None:
        self.answers[option], self.places, self.problem = value, {}, None  # the names may be others now
        self._read()

    def accept(self, option: str, value: Any) -> None:
        self.offers[option] = value
        self.places = {} if option in ReadOptions.model_fields else self.places
        self._read()

    def place(self, role: str, names: str | list[str] | None) -> None:
        self.places[role] = [names] if isinstance(names, str) else names or []
        self._read()

    def forget(self) -> bool:
        """All but the input and the answers, from which it can be read again."""
        self.outcome = self.problem = None
        return True

    def read(self) -> Document | InputError:
        return self.outcome or self._read()

    def _read(self) -> Document | InputError:
        said = {option: value for option, value in self.offers.items() if option in ReadOptions.model_fields}
        said |= self.places

        def attempt(answers: dict[str, str]) -> reading.Reading:
            memory.hold(self, memory.PER_BYTE_READ * len(self.data))
            return reading.read(self.data, ReadOptions(**said | answers))

        outcome, self.questions = reading.likeliest(attempt, self.answers)
        if isinstance(outcome, InputError):
            self.outcome = InputError(str(outcome))  # without the traceback, which holds all that was read
            self.remarks: list[str] = []
            return self._kept(self.outcome)
        self.offers = {option: self.offers.get(option, proposed) for option, proposed in outcome.offers.items()}
        rules = {option: value for option, value in self.offers.items() if option not in ReadOptions.model_fields}
        self.outcome = outcome.document._replace(experiment=outcome.document.experiment.but(**rules))
        self.remarks, self.saved, self.problem = outcome.remarks, outcome.saved, self.outcome.experiment.problem
        return self._kept(self.outcome)

    def _kept(self, outcome: Document | InputError) -> Document | InputError:
        with suppress(InputError):  # then it goes on counting what reading took
            memory.hold(self, memory.size_of(self.problem) if self.problem else 0, Preview.forget)
        return outcome


def pasted_or_uploaded(key: str, label: str, placeholder: str, height: int = 150) -> str | bytes | None:
    """Whichever of the two was given last."""

    def prefer(way: str) -> None:
        st.session_state[f"{key}.way"] = way

    text = st.text_area(
        label,
        key=f"{key}.text",
        placeholder=placeholder,
        height=height,
        on_change=prefer,
        args=("text",),
        persist_state="session",
    )
    file = st.file_uploader("Or upload a file", key=f"{key}.file", on_change=prefer, args=("file",))
    if file is not None and (st.session_state.get(f"{key}.way") == "file" or not text.strip()):
        return file.getvalue()
    return text if text.strip() else None


@widgets.dialog("Open your own problem")
def dialog() -> None:
    left, right = st.columns(2, gap="medium")
    with left:
        data = pasted_or_uploaded("open", "Paste a maze, a graph, an MDP or a link", EXAMPLE, 150)
        again = st.button("Preview")  # leaving the text area is what sends it
    with right:
        if data is None:
            st.caption(FORMATS)
            return
        if "preview" not in st.session_state or st.session_state["preview"].data != data:
            _drop_preview()
            st.session_state["preview"] = Preview(data)
        preview = st.session_state["preview"]
        if again and isinstance(preview.outcome, InputError):  # the server may have been short of memory
            preview.forget()
        _show(preview)
    with left:
        for question in preview.questions:
            if question.option not in PLACES:
                ask(question, preview.answers, preview.answer)


def _show(preview: Preview) -> None:
    document, problem = preview.read(), preview.problem
    for question in preview.questions:
        if question.option in PLACES:
            widgets.note(question.question)
    if problem:
        with st.container(horizontal=True, vertical_alignment="bottom"):
            _place_controls(preview, problem)
            _offers(preview)
    if isinstance(document, InputError):
        widgets.note(str(document), "error")
        return
    problem = document.experiment.problem
    with st.container(horizontal=True, vertical_alignment="center", wrap=False):
        widgets.note(f"{SUMMARIES[problem.kind](problem)}, with {problem.numbers}s.")
        if st.button("Use this", type="primary"):
            _use(document, preview.saved)
    components.board("preview", scene.stage(problem) | {"compact": True})
    if preview.remarks:
        widgets.note(" ".join(preview.remarks))


def ask(question: Ambiguous, answers: dict[str, str], answer: Callable[[str, str], object]) -> None:
    option, choices = question.option, question.choices
    quotes = "“" in question.question  # the person's own text, which a label would take for Markdown
    if quotes:
        widgets.note(question.question)
    widgets.bound(
        st.selectbox,
        option.replace("_", " ").capitalize() if quotes else question.question,
        f"open.answer.{option}",
        answers[option] if answers.get(option) in choices else question.likely,
        lambda value: answer(option, value),
        options=list(choices),
        format_func=choices.__getitem__,
        filter_mode=None,
        label_visibility="collapsed" if quotes else "visible",
    )


def _place_controls(preview: Preview, problem: Problem) -> None:
    model = problem.model
    listed = [problem.key(state) for state in range(min(model.states, MOST_CHOICES))]
    for role, label, states in (("start", "Start", model.starts), ("goal", "Goals", np.flatnonzero(model.goal))):
        read = [problem.key(state) for state in states.tolist()] if len(states) <= MOST_SHOWN else []
        shown = preview.places.get(role, read)
        several = f"{role}s" in type(problem).model_fields or role == "goal"
        widget: Any = st.multiselect if several else st.selectbox
        widgets.bound(
            widget,
            label,
            f"open.{problem.kind}.{role}",
            shown if several else next(iter(shown), None),
            partial(preview.place, role),
            options=list(dict.fromkeys([*listed, *read, *shown])),
            accept_new_options=True,
            placeholder=", ".join(read) or (words.count(len(states), problem.noun) if len(states) else "None"),
            help=f"Pick a {problem.noun} or type its name. A cell is ROW,COL from 0 at the top left.",
            width=150 if several else 110,
        )


def _offers(preview: Preview) -> None:
    if "count_from" in preview.offers:
        widgets.bound(
            st.radio,
            "Number nodes from",
            "open.count_from",
            preview.offers["count_from"],
            lambda first: preview.accept("count_from", first),
            options=(0, 1),
            horizontal=True,
        )
    if "diagonals" in preview.offers:
        rule = Maze.model_fields["diagonals"]
        widgets.bound(
            st.toggle,
            str(rule.title),
            "open.diagonals",
            preview.offers["diagonals"],
            lambda allowed: preview.accept("diagonals", allowed),
            help=rule.description,
        )


def _drop_preview() -> None:
    """Its controls keep it alive for a while."""
    if preview := st.session_state.pop("preview", None):
        preview.forget()
        memory.hold(preview, 0)


def _use(document: Document, saved: bool) -> None:
    visitor = session.current()
    _drop_preview()
    widgets.action(visitor.open, document, saved=saved)()
    shell.go_to("compare" if document.setup else visitor.kind)
