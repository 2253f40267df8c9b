"""The verdict, findings, curves and Q-table: one view for mazes and graphs."""

import gc
import sys
import time
from collections.abc import Callable, Sequence
from functools import partial
from importlib import import_module
from typing import Any, Protocol

import streamlit as st

from qlearning.figures import scene, table
from qlearning.learning.algorithms import ALGORITHMS
from qlearning.learning.settings import summary
from qlearning.problems import words
from qlearning.ui.parts import components, running, widgets
from qlearning.ui.parts.channel import Edit
from qlearning.ui.visitor import jobs, session
from qlearning.ui.visitor.session import Workspace
lazy from qlearning import compiling
lazy from qlearning.experiment.result import Result
lazy from qlearning.figures.curves import convergence, measures
lazy from qlearning.judging.finding import Finding
lazy from qlearning.planning.kernel import TIE

# Seconds for a new verdict and route to go out alone. Otherwise they wait in the browser behind the slower chart.
HEAD_START = 0.08
MEASURES_HEIGHT = 36
TRAINER = "qlearning.experiment.trainer"
CHART = {"displayModeBar": False}
PRIMER = """
The agent knows nothing at first. It tries again and again, and each try is an **episode**.

For every move it keeps one number, its **Q-value**: how good it believes that move to be. After each step it
shifts that number toward what it just got, plus the best that it expects from there. The **greedy route**, in
orange, always takes the move with the best number. The verdict compares it with the exact answer.

- **α** (alpha) is how far a number shifts. At 1 it jumps all the way.
- **γ** (gamma) is patience. At 0.9 a reward counts 10% less for each step that it lies ahead, so 1 that is
  paid on the ninth step has the **value** 0.43.
- **ε** (epsilon) is how often the agent tries a random move instead of its best.

The **recipe** says how much help the learner gets. **Textbook** is the plain algorithm. **Assisted** adds **scouting**
steps, which try every move in turn between episodes. **Textbook first** turns to them only if the plain run fails.
"""


class Status:
    """The line that heads a page: the verdict, or how training stands. Call `finish` last."""

    def __init__(self, workspace: Workspace, unfinished: str = "") -> None:
        """`unfinished` says why what is typed makes no problem yet. There is no result then."""
        self.workspace, self.training, self.unfinished = workspace, workspace.draft.training, unfinished
        self._bar: running.Bar | None = None
        self._row = st.container(horizontal=True, vertical_alignment="center")
        # A server's first page is drawn before Numba is imported.
        self._cold = TRAINER not in sys.modules
        if not self._cold:
            self.training.quickly(self._compiling)
        self.result = None if unfinished else self.training.result()

    def _compiling(self) -> Any:
        title = ALGORITHMS[self.workspace.experiment.settings.algorithm].title
        return self._row.spinner(f"Compiling {title}. This happens once.")

    def show(self, headline: str | None = None) -> None:
        result, work = self.result, self.training
        with self._row:
            if self.unfinished:
                widgets.verdict(self.unfinished, "poor")
                return
            if result and headline:
                widgets.verdict(headline, "plain")
            elif result:
                widgets.verdict(result.headline, "good" if result.good else "poor")
            elif self._cold or work.wanted:
                widgets.verdict("Training…")
            else:
                widgets.verdict("Not trained yet: this one takes more than a moment")
            if not self._cold and work.wanted:
                self._bar = running.Bar(work)
            elif not self._cold:
                running.offer(work, "Train")

    def finish(self) -> None:
        """With the page drawn, do the work that takes a while."""
        if self._bar and not session.current().dialog:  # a dialog could not answer meanwhile
            self._bar.follow()
        if self._cold:
            import_module(TRAINER)
            gc.freeze()  # or every collection would stall all visitors to search the libraries
            st.rerun()
        compiling.compile_in_background()


class Findings(Protocol):
    @property
    def findings(self) -> Sequence[Finding]: ...


def findings(workspace: Workspace, result: Findings | None) -> None:
    """Always takes its slot, so that what follows is not remounted when a finding comes or goes."""
    with st.container(gap="xsmall", key="findings"):
        widgets.show_error()
        if refusal := workspace.draft.training.refusal:
            widgets.note(refusal, "error")
        for finding in result.findings if result else ():
            with st.container(horizontal=True, vertical_alignment="center", key=f"finding-{finding.code}"):
                widgets.note(finding.message, "finding")
                if finding.fix:
                    apply = widgets.action(workspace.change, **finding.fix.changes)
                    st.button(finding.fix.label, key=f"fix-{finding.code}", icon=":material/build:", on_click=apply)


def board(workspace: Workspace, result: Result | None, extra: dict[str, Any] | None = None, **handlers: Any) -> None:
    live, draft = jobs.is_small(workspace.problem), workspace.draft
    timeline = workspace.timeline and workspace.open_stroke is None  # it would hold the brush up
    if result:
        detailed = live or draft.zoomed
        shown = draft.training.derived(
            f"scene {timeline} {detailed}", lambda: scene.of_result(result, timeline, detailed)
        )
    else:
        shown = scene.stage(workspace.problem)
    handlers["timeline"] = lambda message: setattr(workspace, "timeline", bool(message.get("on")))
    handlers["zoomed"] = lambda message: setattr(workspace.draft, "zoomed", True)
    components.board("editor", shown | {"walks": True, "live": live} | (extra or {}), **handlers)
    if result and draft.unseen:
        draft.unseen = False
        time.sleep(HEAD_START)


def editor(
    workspace: Workspace, result: Result | None, tool: str | None, apply: Callable[[Edit], object], **extra: Any
) -> None:
    """The board with Undo and Redo, and the tool whose edits go to `apply`."""
    extra |= {
        "tools": [tool] if tool else [],
        "editable": True,
        "can_undo": bool(workspace.past),
        "can_redo": bool(workspace.future),
    }
    board(workspace, result, extra, edits=workspace.undoable(apply))


def curves(workspace: Workspace, result: Result, height: int) -> None:
    if not result.episodes:
        st.caption("No episode has ended, so there is no curve.")
        return
    offered, kept = measures(result), session.current().kept
    telling = "return" if result.returns.min() < result.returns.max() else "steps"
    measure = kept["curve"] if kept.get("curve") in offered else telling
    with st.container(key="curves"):
        style = {"options": list(offered), "format_func": lambda name: offered[name].title.replace("*", r"\*")}
        style |= {"required": True, "label_visibility": "collapsed"}
        widgets.bound(st.pills, "Measure", "curve", measure, lambda name: kept.update(curve=name), **style)
        if workspace.open_stroke is None or workspace.chart is None:
            made = partial(convergence, result, height - MEASURES_HEIGHT, measure)
            workspace.chart = workspace.draft.training.derived(f"curve {measure} {height}", made)
        else:  # redrawing would make the brush stutter, so the old chart stays, greyed out
            st.html("<style>.st-key-curves .stPlotlyChart { opacity: 0.25; }</style>")
        st.plotly_chart(workspace.chart, config=CHART, alt=f"{offered[measure].meaning}, by episode")


def q_table(result: Result, height: int = 420) -> None:
    model, exact = result.model, result.judge.target
    views = ("Learned", "Exact Q*", "Difference")
    view = st.segmented_control(
        "Show",
        views,
        default=views[0],
        required=True,
        key="table-view",
        format_func=lambda name: name.replace("*", r"\*"),
        label_visibility="collapsed",
        persist_state="session",
    )
    if view != views[0] and exact.cycle is not None:
        st.caption("There is no exact table: its values have no bound.")
        return
    shown = {views[0]: result.q, views[1]: exact.q, views[2]: result.q - exact.q}[view]
    slot, pages = st.container(), table.pages(result.problem)
    page = st.pagination(pages, key=f"table-page-{pages}") - 1 if pages > 1 else 0
    policy, untried = (exact.policy, None) if view == views[1] else (result.policy, result.visits == 0)
    tied = result.judge.policies.ties(exact.q, exact.values, TIE) if view == views[1] else result.tied
    slot.html(table.q_table(result.problem, model.shown(shown), policy, page, untried, height=height, tied=tied))
    penalty = f" Ending anywhere but a goal has a penalty of {words.number(model.penalty)}." * bool(model.penalty)
    st.caption(f"▸ marks each state's best moves. Moves in faint italics were never tried.{penalty}")


def work_done(workspace: Workspace, result: Result) -> None:
    work = f"{words.count(result.episodes, 'episode')} and {words.count(result.updates, 'update')}"
    st.caption(f"{work} of {summary(result.settings)}.")
    with st.expander("What do these words mean?", type="compact"):
        st.markdown(PRIMER)
