"""Quiz me."""

import streamlit as st

from qlearning.files.numerals import read_shares
from qlearning.problems import InputError, words
from qlearning.problems.errors import quoted
from qlearning.ui.parts import widgets
from qlearning.ui.visitor import session
lazy from qlearning.experiment.stepping.quiz import mark, worked_answers
lazy from qlearning.experiment.stepping.step import Step
lazy from qlearning.experiment.stepping.steppers import Stepper
lazy from qlearning.experiment.stepping.working import Working

REMEMBERED_ANSWERS = 1000
SHEET_STEPS = 300


def _question(step: Step, index: int) -> str:
    """An answer stands for as long as its question does."""
    return f"{step.number} {index} {step.updates[index][:5]}"


def answer_to(step: Step, index: int) -> float | None:
    return session.current().kept.get("steps.answers", {}).get(_question(step, index))


def show(working: Working) -> None:
    if (typed := answer_to(working.step, working.index)) is not None:
        new, given = working.show(working.update.new), words.number(typed, 10)
        if mark(working, typed) == "right":
            widgets.note(f"Right: {working.entry} becomes {new}.", "right")
        else:
            widgets.note(f"Not {given}: {working.entry} becomes {new}.", "error")
        return
    with (
        st.form("steps.question", border=False),
        st.container(horizontal=True, vertical_alignment="center", key="question"),
    ):
        widgets.note(f"What does {working.entry} become?")
        key = f"steps.typed {working.step.number} {working.index}"
        st.text_input(
            "Your answer",
            key=key,
            placeholder="to three digits",
            label_visibility="collapsed",
            width=150,
            autocomplete="off",
        )
        st.form_submit_button("Check", type="primary", on_click=widgets.action(_check, working, key))


def _check(working: Working, key: str) -> None:
    text, kept = st.session_state[key].strip(), session.current().kept
    typed = read_shares([text], "comma" if "," in text and "." not in text else "point").get(text)
    if typed is None or not abs(typed) < float("inf"):
        raise InputError(f"{quoted(text)} is not a number." if text else "Type a number first.")
    if mark(working, typed) == "too rough":
        raise InputError("Give more digits: that does not tell the new value from the old.")
    earlier = list(kept.get("steps.answers", {}).items())[-REMEMBERED_ANSWERS:]
    kept["steps.answers"] = dict(earlier) | {_question(working.step, working.index): typed}


def download(stepper: Stepper, step: Step, heading: str) -> None:
    """Of all steps if they are few, or else of those from this episode's beginning."""
    within = step.taken.within if step.taken else 0
    first = 1 if stepper.steps <= SHEET_STEPS else max(step.number - min(max(within - 1, 0), SHEET_STEPS // 2), 1)
    steps = range(first, min(first + SHEET_STEPS, stepper.steps + 1))
    scope = f"Steps {first:,} to {steps.stop - 1:,} of {stepper.steps:,}."

    def sheet() -> bytes:
        return "\n".join([heading, scope, "", *worked_answers(stepper, steps)]).encode("utf-8-sig")

    st.download_button(
        "Worked answers",
        sheet,
        "worked-answers.txt",
        "text/plain",
        icon=":material/download:",
        on_click="ignore",
        help=scope,
    )
