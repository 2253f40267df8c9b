"""What the page needs of whoever supplies its steps."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any

import streamlit as st

from qlearning.learning.algorithms import ALGORITHMS
from qlearning.learning.settings import TUNING, summary
from qlearning.problems import MDP, words
from qlearning.ui.parts import learner_menu, widgets
from qlearning.ui.parts.channel import Edit
from qlearning.ui.visitor.session import Workspace
lazy from qlearning.experiment.by_hand.episodes import Lesson
lazy from qlearning.experiment.stepping.step import Manner
lazy from qlearning.experiment.stepping.steppers import LessonStepper, Stepper


@dataclass
class Source:
    stepper: Stepper | None = None  # while there is nothing to show
    settings: Mapping[str, Any] = field(default_factory=dict)  # those in force
    holds: str = "this run"  # what a link does
    query: dict[str, str] = field(default_factory=dict)
    note: str = ""  # on the latest step
    agent: int | None = None  # where it stands after the latest step, if not where that led
    seen: MDP | None = None
    board: dict[str, Any] = field(default_factory=dict)
    edits: Callable[[Edit], object] | None = None
    help: str = ""  # what the learner gets beyond the textbook's

    @property
    def caption(self) -> str:
        return f"{summary(self.settings)}. {self.help}".strip()


def stepper_for(lesson: Lesson, manner: Manner) -> LessonStepper:
    """The last one that was used, if it has anything in common with this lesson."""
    if (key := f"steps.stepper.{manner}") not in st.session_state:
        st.session_state[key] = LessonStepper(lesson, manner)
    if (stepper := st.session_state[key]).lesson is not lesson:
        stepper.follow(lesson)
    return stepper


def plain_learner_menu(workspace: Workspace, in_force: Mapping[str, Any]) -> None:
    """Only the settings that count where the learner does not choose its steps."""
    with (menu := widgets.menu("Learner", "tune", "plain-learner")):
        if not menu.open:
            return
        settings = workspace.experiment.settings
        titles = {name: algorithm.title for name, algorithm in ALGORITHMS.items()}
        chief = (
            "alpha",
            "gamma",
            *learner_menu.MAIN,
            "initial_q",
            "seed",
            *(n for n in TUNING if n in settings.given()),
        )
        with st.container(width=260):
            widgets.field(settings, "algorithm", workspace.change, "plain", format_func=titles.get)
            for name in dict.fromkeys(chief):
                if (value := in_force.get(name)) is not None or name in ("alpha", "gamma"):
                    hint = "auto" + (f": {words.number(value)}" if isinstance(value, int | float) else "")
                    record = workspace.problem if name == "gamma" else settings
                    widgets.field(record, name, workspace.change, "plain", placeholder=hint)
