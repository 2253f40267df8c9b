"""The Share and Download menus."""

from collections.abc import Callable
from functools import partial
from urllib.parse import urlencode

import streamlit as st

from qlearning.experiment.spec import Experiment
from qlearning.files import documents
from qlearning.files.documents import Document
from qlearning.ui.parts import components, widgets
from qlearning.ui.visitor.session import Workspace
lazy from qlearning.experiment.result import Result
lazy from qlearning.figures.pictures import walk_gif
lazy from qlearning.files import exports
lazy from qlearning.publishing.results import run_page


def share_menu(document: Document, what: str = "this problem, its settings and its seed", **extra: str) -> None:
    with (menu := widgets.menu("Share", "link", "share", type="primary")):
        if not menu.open:
            return
        with st.container(width=400):
            if query := documents.query(document):
                st.caption(f"The link holds {what}. Nothing is kept on the server.")
                components.link(query + "&" * bool(extra) + urlencode(extra))
            else:
                st.caption("This is too large for a link. Send it as a file, which Open takes.")
                download("Experiment file", "experiment.json", lambda: documents.to_file(document))


def download(label: str, name: str, make: Callable[[], str | bytes], enabled: bool = True) -> None:
    """The file is made only when it is asked for."""
    kind = name.rpartition(".")[2]
    mime = {"csv": "text/csv", "json": "application/json", "gif": "image/gif", "html": "text/html"}.get(
        kind, "text/plain"
    )
    st.download_button(f"{label} (.{kind})", make, name, mime, on_click="ignore", disabled=not enabled, width="stretch")


def _as_far_as(result: Result) -> Experiment:
    """The experiment that ends where this run stands, even if it was stopped."""
    if result.finished:
        return result.experiment
    attempt = {name: getattr(result.resolved, name) for name in ("alpha_decay", "learning_gamma", "step_charge")}
    named = {"recipe": result.recipe} if result.experiment.settings.recipe else {}
    return result.experiment.but(steps=max(result.steps, 1), **named | attempt)


def download_menu(files: Callable[[], None] = lambda: None) -> None:
    """A page's own files, and then its board and its first chart as pictures."""
    with (menu := widgets.menu("Download", "download", "download")):
        if menu.open:
            files()
            components.mount("pictures", "pictures", {})


def files_of_run(workspace: Workspace) -> None:
    experiment, result = workspace.experiment, workspace.draft.training.result()
    name = {"maze": "maze.txt"}.get(experiment.problem.kind, f"{experiment.problem.kind}.csv")
    encoding = "utf-8-sig" if "csv" in name else "utf-8"
    download("Problem", name, lambda: exports.problem_text(experiment.problem).encode(encoding))
    download("Experiment", "experiment.json", lambda: documents.to_file(Document(experiment)))
    download("Python script", "experiment.py", lambda: exports.script(_as_far_as(result) if result else experiment))
    of_result: dict[tuple[str, str], Callable[[Result], bytes]] = {
        ("Web page", "run.html"): lambda result: run_page(result, _as_far_as(result)).encode(),
        ("Q-table", "q-table.csv"): lambda result: exports.table_csv(result.q_table),
        ("Curves", "curves.csv"): lambda result: exports.table_csv(result.curves),
        ("Animated walk", "walk.gif"): walk_gif,
    }
    for (label, file), make in of_result.items():
        download(label, file, partial(make, result) if result else bytes, result is not None)
