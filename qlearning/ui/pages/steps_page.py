"""The Steps page: one update at a time, from the run, from a person at the keys, or from given episodes."""

import streamlit as st

from qlearning.files.documents import Document
from qlearning.ui import shell
from qlearning.ui.pages.steps import driving, given, place, quiz
from qlearning.ui.pages.steps.source import Source, plain_learner_menu
from qlearning.ui.parts import learner_menu, results, sharing, toolbar, widgets
from qlearning.ui.visitor import address, session
from qlearning.ui.visitor.session import Workspace
lazy from qlearning.experiment.stepping.steppers import RunStepper
lazy from qlearning.ui.pages.steps.explanation import Explanation

BY_HAND = {"drive": driving, "given": given}


def show() -> None:
    if address.arrive("steps") and "step" in st.query_params:
        _open_link()
    st.html(shell.WEB / "steps.css")
    workspace, at = session.current().workspace, place.current()
    menus = st.container(horizontal=True, gap="xsmall", vertical_alignment="center", key="menus")
    top = st.container(horizontal=True, vertical_alignment="bottom", gap="xsmall", key="stepping")
    heading, (left, right) = top.container(), st.container(key=f"step-of-{at.source}").columns([5, 7], gap="medium")
    with heading:
        status = None if at.source in BY_HAND else results.Status(workspace)
    with left:
        source = _run(workspace, status) if status else BY_HAND[at.source].source(workspace)
    explanation = _explained(source)
    title = explanation.title if explanation else None
    with heading:
        status.show(title) if status else widgets.verdict(title or "These episodes cannot be used yet", "plain")
    if explanation:
        with top:
            explanation.controls()
        with left:
            explanation.board()
            explanation.other_updates()
        with right:
            explanation.update()
            if status:
                learner_menu.recipe_switch(workspace)
    else:
        with right:
            widgets.show_error()
    query = at.query(explanation.step.number if explanation else at.step) | source.query
    with menus:
        _menus(workspace, source, explanation, query)
    address.follow(workspace.draft.token, **query)
    if status:
        status.finish()


def _open_link() -> None:
    visitor, query = session.current(), st.query_params.to_dict()
    place.open_link(query)
    if not visitor.error and (source := BY_HAND.get(place.current().source)):
        widgets.action(source.open_link, visitor.workspace, query)()


def _run(workspace: Workspace, status: results.Status) -> Source:
    if not (result := status.result) or not (result.finished or place.current().step <= result.steps):
        return Source()

    stepper = workspace.draft.training.derived("steps", lambda: RunStepper(result))
    over = "" if result.steps else "This run has no steps: it starts where it ends."
    return Source(stepper, result.settings, note=over, help=result.assistance)


def _explained(source: Source) -> Explanation | None:
    if source.stepper is None:
        return None

    with st.spinner("Learning up to this step…"):
        return Explanation(source, source.stepper)


def _menus(workspace: Workspace, source: Source, explanation: Explanation | None, query: dict[str, str]) -> None:
    at = place.current()
    toolbar.problem_switch()
    widgets.bound(
        st.segmented_control,
        "Steps from",
        "source",
        at.source,
        lambda chosen: place.change(source=chosen, update=0),
        options=list(place.SOURCES),
        format_func=place.SOURCES.get,
        required=True,
        label_visibility="collapsed",
    )
    plain_learner_menu(workspace, source.settings) if at.source in BY_HAND else learner_menu.show(workspace)
    holds = f"{source.holds}, and opens {'the quiz ' * at.quiz}at this step"
    sharing.share_menu(Document(workspace.experiment), holds, **query)
    widgets.bound(st.toggle, "Quiz me", "quiz", at.quiz, lambda on: place.change(quiz=on))
    if explanation and explanation.stepper.steps and at.quiz:
        quiz.download(explanation.stepper, explanation.step, source.caption)
