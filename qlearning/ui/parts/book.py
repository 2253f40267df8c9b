"""The figures of Sutton & Barto that can be made here, each one click from a menu."""

from typing import NamedTuple

import streamlit as st

from qlearning.experiment.comparison_setup import ComparisonSetup
from qlearning.experiment.plan_setup import PlanSetup
from qlearning.files.documents import Document
from qlearning.presets import PRESETS
from qlearning.presets.preset import BOOK
from qlearning.ui import shell
from qlearning.ui.parts import widgets
from qlearning.ui.visitor import session
from qlearning.ui.visitor.session import Workspace


class Figure(NamedTuple):
    title: str
    example: str
    plan: PlanSetup | None = None  # without one, it is the example's classic comparison


FIRST_COMPARISON = ComparisonSetup(algorithms=("q-learning", "sarsa"))
_RANDOM_POLICY = PlanSetup(method="policy-evaluation")
FIGURES = (
    Figure("Figure 3.2: the random policy's values", "gridworld-5x5", _RANDOM_POLICY),
    Figure("Figure 3.5: the optimal values and actions", "gridworld-5x5", PlanSetup()),
    Figure("Figure 4.1: policy evaluation, sweep by sweep", "gridworld-4x4", _RANDOM_POLICY.but(greedy_arrows=True)),
    Figure("Example 6.6: Q-learning and SARSA on the cliff", "cliff-walking"),
    Figure("Figure 6.5: maximization bias", "maximization-bias"),
    Figure("Figure 8.2: planning steps in the Dyna maze", "dyna-maze"),
    Figure("Figure 8.4: the blocking maze", "blocking-maze"),
    Figure("Figure 8.5: the shortcut maze", "shortcut-maze"),
)


def classic_of(example: str | None) -> ComparisonSetup:
    """The comparison that an example is known for, or else a first one to try."""
    preset = PRESETS.get(example or "")
    if preset and preset.classic:
        return preset.classic.but(defaults=preset.classic_settings)
    return FIRST_COMPARISON


def plan_of(workspace: Workspace) -> PlanSetup:
    """What was chosen for this example, or else what its first figure shows. A typed policy is never dropped."""
    example, fields = workspace.kept.get("plan") or (None, None)
    if fields and example == workspace.draft.example:
        return PlanSetup(**fields)
    known = (figure.plan for figure in FIGURES if figure.plan and figure.example == workspace.draft.example)
    return next(known, PlanSetup()).but(policy_text=fields["policy_text"] if fields else "")


def keep_plan(workspace: Workspace, setup: PlanSetup) -> None:
    workspace.kept["plan"] = [workspace.draft.example, setup.fields()]


def menu() -> None:
    with (popover := widgets.menu("From the book", "menu_book", "book")):
        if not popover.open:
            return
        st.caption(f"{BOOK}. Undo, in the editor, brings your own work back.")
        for figure in FIGURES:
            if st.button(figure.title, type="tertiary"):
                visitor = session.current()
                visitor.open(Document(PRESETS[figure.example].experiment), figure.example)
                if figure.plan:
                    typed = plan_of(visitor.workspace).policy_text
                    keep_plan(visitor.workspace, figure.plan.but(policy_text=typed))
                else:
                    visitor.workspace.setup, st.session_state["compare-now"] = classic_of(figure.example), True
                del st.session_state["book"]  # closes the menu
                shell.go_to("plan" if figure.plan else "compare")
