"""The Compare page."""

from functools import partial
from typing import Any

import streamlit as st

from qlearning.experiment.comparison_setup import SWEEPABLE, ComparisonSetup, sweep_values
from qlearning.files import documents
from qlearning.files.documents import Document
from qlearning.files.tables import cell_text
from qlearning.learning.algorithms import ALGORITHMS
from qlearning.presets import PRESETS
from qlearning.problems import InputError
from qlearning.ui.parts import book, components, learner_menu, results, running, sharing, toolbar, widgets
from qlearning.ui.shell import WEB
from qlearning.ui.visitor import address, session
from qlearning.ui.visitor.session import Workspace
lazy from qlearning.experiment.comparison import Comparison
lazy from qlearning.figures import comparisons
lazy from qlearning.files.exports import table_csv
lazy from qlearning.ui.visitor.comparing import Comparing

SUGGESTED = {
    "alpha": (0.1, 0.5, 1),
    "epsilon": (0.01, 0.1, 0.3),
    "gamma": (0.8, 0.9, 0.99),
    "trace_decay": (0, 0.5, 0.9),
    "planning_steps": (0, 5, 50),
    "temperature": (0.01, 0.1, 1),
}
IN_SIGHT = ("alpha", "epsilon", "episodes")


def show() -> None:
    address.arrive("compare")
    workspace = session.current().workspace
    setup = _setup(workspace)
    document = Document(workspace.experiment, setup)
    with st.container(horizontal=True, gap="xsmall", vertical_alignment="center", key="menus"):
        toolbar.problem_switch()
        book.menu()
        learner_menu.show(workspace, comparing=True)
        sharing.download_menu(partial(_files, workspace))
        sharing.share_menu(document, "this whole comparison")
    _choices(workspace, setup)
    with st.container():
        address.follow(documents.pack(document))
    head = st.container(horizontal=True, vertical_alignment="center", key="status")
    try:
        comparing = _comparing(workspace, setup)
    except InputError as error:
        with head:
            widgets.note(str(error), "error")
        return
    comparison = comparing.comparison
    with head:
        running.drive(comparing, "Comparing…")
        if not comparing.progress:
            widgets.verdict("Not run yet: this takes more than a moment")
        elif not comparing.finished:
            widgets.verdict(f"Stopped after {comparing.done_so_far}")
        else:
            widgets.verdict(comparison.headline, "poor" if comparison.findings else "plain")
        running.offer(comparing)
    results.findings(workspace, comparison if comparing.progress else None)
    if comparing.progress:
        _results(workspace, comparison)


def _setup(workspace: Workspace) -> ComparisonSetup:
    setup = workspace.setup or book.classic_of(workspace.draft.example)
    if setup is book.FIRST_COMPARISON and (settings := workspace.experiment.settings).recipe:
        # The textbook recipe would give each learner its own α, and each seed its own length.
        setup = setup.but(defaults={"alpha": 0.1} | ({} if settings.steps else {"episodes": 500}))
    try:
        if setup.state or setup.action:
            setup.watched(workspace.problem)
    except InputError:  # an edit has taken that state or action away
        return setup.but(state="", action="")
    return setup


def _change(workspace: Workspace, **changes: Any) -> None:
    workspace.setup = _setup(workspace).but(**changes)


def _choices(workspace: Workspace, setup: ComparisonSetup) -> None:
    change = partial(_change, workspace)

    def vary(names: list[str]) -> None:
        change(sweep={name: setup.sweep.get(name) or SUGGESTED.get(name, (10, 100, 1000)) for name in names})

    st.html(WEB / "compare.css")
    with st.container(horizontal=True, gap="xsmall", key="choices"):
        widgets.bound(
            st.multiselect,
            "Learners",
            "learners",
            list(setup.algorithms),
            lambda names: change(algorithms=names),
            options=list(ALGORITHMS),
            format_func=lambda name: ALGORITHMS[name].title,
            placeholder=ALGORITHMS[workspace.experiment.settings.algorithm].title,
        )
        widgets.bound(
            st.multiselect,
            "Settings to vary",
            "sweep",
            list(setup.sweep),
            vary,
            options=list(SWEEPABLE),
            format_func=lambda name: SWEEPABLE[name].title,
            max_selections=2,
            placeholder="None, one or two",
        )
        for name in setup.sweep:
            with st.container(width=200, gap="xsmall"):
                _values_field(workspace, setup, name)
        settings = workspace.experiment.settings
        for name in (name for name in IN_SIGHT if name not in setup.sweep):
            hint = cell_text(setup.defaults.get(name, "auto")) if settings.recipe != "assisted" else "auto"
            with st.container(width=116, gap="xsmall"):
                widgets.field(settings, name, workspace.change, "compare", placeholder=hint)
        widgets.field(setup, "runs", change, "compare", width=90)


def _values_field(workspace: Workspace, setup: ComparisonSetup, name: str) -> None:
    def write(text: str) -> None:
        changed = _setup(workspace).but(sweep=_setup(workspace).sweep | {name: sweep_values(name, text)})
        changed.contenders(workspace.experiment)  # refuses a value that is out of bounds
        workspace.setup = changed

    text = ", ".join(map(cell_text, setup.sweep[name]))
    widgets.bound(st.text_input, f"Values of {SWEEPABLE[name].title}", f"sweep.{name}", text, write)


def _comparing(workspace: Workspace, setup: ComparisonSetup) -> Comparing:
    known = workspace.comparing
    same_runs = known and known.comparison.setup.but(measure=setup.measure) == setup
    if not (known and same_runs and known.comparison.base == workspace.experiment):
        workspace.comparing = None
        known = workspace.comparing = Comparing(workspace.experiment, setup)
        preset = PRESETS.get(workspace.draft.example or "")
        if preset and preset.classic and (workspace.setup, workspace.problem) == (None, preset.experiment.problem):
            known.start()  # it is known to be short
    known.comparison.setup = setup
    if st.session_state.pop("compare-now", False):
        known.start()
    return known


def _results(workspace: Workspace, comparison: Comparison) -> None:
    problem, measure = comparison.base.problem, comparison.setup.measure
    names = comparisons.measure_names(comparison)
    left, right = st.columns([3, 2], gap="medium")
    with left:
        widgets.bound(
            st.pills,
            "Measure",
            "measure",
            measure,
            lambda chosen: _change(workspace, measure=chosen),
            options=[name for name in names if name != "success" or name == measure or problem.model.has_goals],
            format_func=lambda name: names[name][0].replace("*", r"\*"),
            required=True,
            label_visibility="collapsed",
        )
        if measure == "action" and comparison.watched is not None:
            _action_choice(workspace, comparison.watched)
        st.plotly_chart(comparisons.chart(comparison, measure, 400), config=results.CHART, alt=names[measure][1])
        st.caption(f"{comparison.what_ran} {_about_the_curves(comparison)}")
    with right:
        for remark in comparison.remarks:
            widgets.note(remark)
        if len(comparison.setup.sweep) == 2:
            _sweep_map(comparison)
        st.html(WEB / "summary.css")
        st.html(comparisons.table(comparison))
        board, caption = comparisons.typical_routes(comparison)
        st.caption(caption)
        components.board("compare", board | {"compact": True})


def _files(workspace: Workspace) -> None:
    """Of the comparison as it stands at the click."""

    def comparison() -> Comparison:
        assert workspace.comparing
        return workspace.comparing.comparison

    ready = bool(workspace.comparing and workspace.comparing.progress)
    sharing.download("Every run", "runs.csv", lambda: table_csv(comparison().runs, index=False), ready)
    sharing.download("Web page", "comparison.html", lambda: comparison().to_html(), ready)


def _action_choice(workspace: Workspace, move: int) -> None:
    problem, model = workspace.problem, workspace.problem.model
    state = int(model.state_of[move])
    moves = range(model.first_move[state], model.first_move[state + 1])
    names = {problem.actions[model.action[each]]: problem.move_name(each) for each in moves}

    def choose(**named: str) -> None:
        changed = _setup(workspace).but(**named)
        changed.watched(problem)  # refuses what is not there
        workspace.setup = changed

    with st.container(horizontal=True):
        with st.container(width=200, gap="xsmall"):
            label, key = f"In the {problem.noun}", problem.key(state)
            widgets.bound(st.text_input, label, "state", key, lambda text: choose(state=text, action=""))
        style = {"options": list(names), "format_func": names.get, "width": 200}
        action = problem.actions[model.action[move]]
        widgets.bound(st.selectbox, "Action", "action", action, lambda name: choose(state=key, action=name), **style)


def _about_the_curves(comparison: Comparison) -> str:
    about = "Curves are means over seeds, with 95% confidence bands."
    if comparison.setup.measure == "value":
        return f"{about} A policy that never ends is left out, and the curve shows only where most have a value."
    budget = comparison.base.settings.steps
    uneven = any(len({trial.episodes for trial in trials}) > 1 for trials in comparison.trials)
    if {"total": not budget, "distance": False}.get(comparison.setup.measure, uneven):
        return f"{about} Each goes on while most seeds are still running, and is the mean of those."
    return about


def _sweep_map(comparison: Comparison) -> None:
    learners = list(dict.fromkeys(contender.changes["algorithm"] for contender in comparison.contenders))
    columns = comparisons.columns(comparison)
    with st.container(horizontal=True):
        column = st.selectbox("Heat map of", list(columns), format_func=lambda name: columns[name][0], filter_mode=None)
        titled = {"format_func": lambda name: ALGORITHMS[name].title}
        learner = st.selectbox("For", learners, **titled) if learners[1:] else learners[0]  # type: ignore[call-overload]
    st.plotly_chart(
        comparisons.sweep_map(comparison, learner, column), config=results.CHART, alt="The sweep's heat map"
    )
