"""Pasting or uploading a problem, with a preview of how it is read."""

import streamlit as st

from qlearning.figures import scene
from qlearning.files import reading
from qlearning.files.documents import Document
from qlearning.files.options import ReadOptions
from qlearning.problems import Graph, InputError, Maze, words
from qlearning.ui import components, session, shell, widgets

EXAMPLE = "R = np.array([[-1, 0, -1],\n              [ 0, -1, 100],\n              [-1, 0, -1]])"
QUESTION_LABELS = {
    "decimal": "Is the decimal mark a point or a comma?",
    "letter_case": "Are names that differ only in letter case one node?",
}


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
        data = pasted_or_uploaded("open", "Paste a matrix, an edge list, a maze or a link", EXAMPLE, 190)
        st.button("Preview")  # leaving the text area is what sends it
    with right:
        if data is None:
            st.caption(
                "**Graphs:** a matrix or an edge list, as CSV, TSV, xlsx, cells from a spreadsheet, or a Python, "
                "NumPy or MATLAB literal.\n\n**Mazes:** text with `#` walls, `S` and `G`, FrozenLake letters, "
                "a Pacman layout, a 0/1 grid or a Moving AI map.\n\nNothing that you paste is run as code."
            )
        else:
            _preview(data)


def _preview(data: str | bytes) -> None:
    given = {
        key.removeprefix("answer."): value
        for key, value in st.session_state.to_dict().items()
        if key.startswith("answer.")
    }
    asked = (hash(data), given)
    if st.session_state.get("reading", [None])[0] != asked:
        st.session_state["reading"] = (
            asked,
            reading.likeliest(lambda answers: reading.read(data, ReadOptions(**answers)).document, given),
        )
    outcome, questions = st.session_state["reading"][1]
    for question in questions:
        label = "Is that a wall?" if "“" in question.question else question.question
        label = QUESTION_LABELS.get(question.option, label)
        st.selectbox(
            label,
            list(question.choices),
            format_func=question.choices.__getitem__,
            key=f"answer.{question.option}",
            filter_mode=None,
        )
    if isinstance(outcome, InputError):
        widgets.note(str(outcome), "error")
        return
    problem = outcome.experiment.problem
    if isinstance(problem, Maze):
        summary = f"A maze of {problem.shape[0]}×{problem.shape[1]} cells."
    elif isinstance(problem, Graph):
        summary = (
            f"A graph of {words.count(len(problem.nodes), 'node')} and {words.count(len(problem.edges), 'edge')} "
            f"with {problem.numbers}s, from {problem.start} to {', '.join(problem.goals[:5]) or 'no goal'}."
        )
    else:
        widgets.note(session.NOT_EDITABLE, "error")
        return
    with st.container(horizontal=True, vertical_alignment="center", wrap=False):
        widgets.note(summary)
        if st.button("Use this", type="primary"):
            _use(outcome)
    components.board("preview", scene.stage(problem) | {"compact": True})


def _use(document: Document) -> None:
    visitor = session.current()
    widgets.action(visitor.open, document)()
    del st.session_state["reading"]
    st.switch_page(shell.script("compare" if document.setup else visitor.kind))
