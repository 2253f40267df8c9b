"""The Compare page."""

import re
from functools import partial
from typing import TYPE_CHECKING, Any

import streamlit as st

from qlearning.experiment.comparison_setup import SWEEPABLE
from qlearning.figures import scene
from qlearning.files import documents
from qlearning.files.documents import Document
from qlearning.files.tables import cell_text
from qlearning.learning.settings import ALGORITHMS
from qlearning.problems import InputError, words
from qlearning.ui import address, components, learner_menu, results, session, sharing, toolbar, training, widgets
from qlearning.ui.session import Workspace

if TYPE_CHECKING:
    from qlearning.experiment.comparison import Comparison
    from qlearning.ui.comparing import Comparing

SUGGESTED = {
    "alpha": (0.1, 0.5, 1),
    "epsilon": (0.01, 0.1, 0.3),
    "gamma": (0.8, 0.9, 0.99),
    "trace_decay": (0, 0.5, 0.9),
    "planning_steps": (0, 5, 50),
    "temperature": (0.01, 0.1, 1),
}
MEASURES = {
    "optimal": "Seeds optimal",
    "episodes_to_optimal": "Episodes to optimal",
    "updates_to_optimal": "Updates to optimal",
    "late_return": "Late return",
}
MOST_ROUTES = 9


def show() -> None:
    address.arrive("compare")
    workspace = session.current().workspace
    document = Document(workspace.experiment, workspace.setup)
    with st.container(horizontal=True, gap="xsmall", vertical_alignment="center", key="menus"):
        toolbar.problem_switch()
        _sweep_menu(workspace)
        learner_menu.show(workspace, comparing=True)
        sharing.share_menu(document, "this whole comparison")
    _choices(workspace)
    address_slot, head = (st.container(), st.container(horizontal=True, vertical_alignment="center", key="status"))
    with address_slot:
        widgets.show_error()
        address.follow(documents.pack(document))
    try:
        comparing = _comparing(workspace)
    except InputError as error:
        widgets.note(str(error), "error")
        return
    with head:
        _run(comparing, quick=training.is_small(workspace.problem))
    if comparing.comparison.progress:
        _results(comparing.comparison)


def _redesign(workspace: Workspace, **changes: Any) -> None:
    workspace.setup = workspace.setup.but(**changes)


def _choices(workspace: Workspace) -> None:
    setup = workspace.setup
    with st.container(horizontal=True, vertical_alignment="bottom"):
        widgets.bound(
            st.multiselect,
            "Learners",
            "compare.learners",
            list(setup.algorithms),
            lambda names: _redesign(workspace, algorithms=names),
            options=list(ALGORITHMS),
            format_func=lambda name: ALGORITHMS[name].title,
            placeholder=ALGORITHMS[workspace.experiment.settings.algorithm].title,
        )
        widgets.field(setup, "runs", lambda **change: _redesign(workspace, **change), "compare", width=140)


def _sweep_menu(workspace: Workspace) -> None:
    sweep = workspace.setup.sweep

    def choose(names: list[str]) -> None:
        _redesign(workspace, sweep={name: sweep.get(name) or SUGGESTED.get(name, (10, 100, 1000)) for name in names})

    def set_values(name: str, text: str) -> None:
        separator = r"[;\s]+" if ";" in text or re.search(r"\d,\d\S*\s+\d", text) else r"[,\s]+"
        values = [value.replace(",", ".") for value in re.split(separator, text.strip()) if value]
        setup = workspace.setup.but(sweep=workspace.setup.sweep | {name: values})
        setup.contenders(workspace.experiment)  # refuses a value that is out of bounds
        workspace.setup = setup

    with (menu := widgets.menu("Sweep", "linear_scale", "sweep")):
        if menu.open:
            with st.container(width=360):
                style = {
                    "options": list(SWEEPABLE),
                    "format_func": lambda name: SWEEPABLE[name].title,
                    "max_selections": 2,
                }
                widgets.bound(
                    st.multiselect, "One or two settings to vary", "sweep.names", list(sweep), choose, **style
                )
                for name, values in sweep.items():
                    text = ", ".join(map(cell_text, values))
                    widgets.bound(
                        st.text_input,
                        f"Values of {SWEEPABLE[name].title}",
                        f"sweep.{name}",
                        text,
                        partial(set_values, name),
                    )


def _comparing(workspace: Workspace) -> "Comparing":
    from qlearning.ui.comparing import Comparing

    known = workspace.comparing
    if not (known and known.comparison.base == workspace.experiment and known.comparison.setup == workspace.setup):
        workspace.comparing = None
        known = workspace.comparing = Comparing(workspace.experiment, workspace.setup)
    known.wanted |= st.session_state.pop("compare-now", False)
    return known


def _run(comparing: "Comparing", quick: bool) -> None:
    """Run what was asked for, or try for a moment without being asked. Then say how it stands."""
    from qlearning import compiling
    from qlearning.ui.comparing import QUICK_SECONDS

    comparison = comparing.comparison
    line, bar, button = st.empty(), st.empty(), st.empty()
    if comparing.wanted or (quick and not comparing.seconds):
        with line:
            widgets.verdict("Comparing…")
        bar.progress(comparison.progress, width=320)
        button.button("Stop", icon=":material/stop:", on_click=widgets.action(setattr, comparing, "wanted", False))

        def report(work: "Comparison") -> None:
            bar.progress(
                work.progress,
                "Compiling a learner, once…" if compiling.is_compiling() else words.count(work.updates, "update"),
                width=320,
            )

        comparing.run(report) if comparing.wanted else comparing.run(report, QUICK_SECONDS)
        bar.empty()
        button.empty()
    with line:
        if comparison.progress == 1:
            widgets.verdict(
                _headline(comparison), "good" if any(row["optimal"] for row in comparison.rows()) else "poor"
            )
            return
        widgets.verdict(
            f"{comparison.progress:.0%} of the runs are done"
            if comparison.progress
            else "Not run yet: this takes more than a moment"
        )
    with button:
        if comparing.spent:
            widgets.note("This comparison has used up one visitor's budget. Run it from Python to go further.")
        else:
            start = widgets.action(setattr, comparing, "wanted", True)
            st.button(
                "Continue" if comparison.progress else "Run",
                type="primary",
                icon=":material/play_arrow:",
                on_click=start,
            )


def _headline(comparison: "Comparison") -> str:
    rows = sorted(comparison.rows(), key=lambda row: (-row["optimal"], row["updates_to_optimal"] or 0))
    seeds = words.count(comparison.setup.runs, "seed")
    if not rows[0]["optimal"]:
        return f"None of them ended optimal, in {seeds} each"
    shares = [f"{row['label']} ({row['optimal']:.0%})" for row in rows[:3]]
    return f"Ended optimal, of {seeds}: {' · '.join(shares)}{' · …' * (len(rows) > 3)}"


def _results(comparison: "Comparison") -> None:
    from qlearning.figures import curves
    from qlearning.files.exports import table_csv

    left, right = st.columns(2, gap="medium")
    with left:
        st.plotly_chart(curves.compared(comparison, 520), config=results.CHART, alt="Mean curves of each learner")
        settings = comparison.base.settings.given()
        given = [
            f"{SWEEPABLE[name].title} {words.number(value)}"
            for name, value in settings.items()
            if name in SWEEPABLE.keys() - comparison.setup.sweep.keys()
        ]
        st.caption(f"Means over seeds, with 95% confidence bands. {', '.join(given) or 'Automatic settings'}.")
    with right:
        if len(comparison.setup.sweep) == 2:
            _sweep_map(comparison)
        _summary(comparison)
        routes = [(number, comparison.typical_route(number)) for number in range(len(comparison.contenders))]
        lines = [
            scene.Line(scene.walked(route), comparison.contenders[number].label, *curves.series_style(number))
            for number, route in routes[:MOST_ROUTES]
            if route
        ]
        st.caption("The typical greedy route of each" + f" of the first {MOST_ROUTES}" * (len(routes) > MOST_ROUTES))
        components.board("compare", scene.stage(comparison.base.problem, lines) | {"compact": True})
        sharing.download("Every run", "runs.csv", lambda: table_csv(comparison.runs, index=False))


def _summary(comparison: "Comparison") -> None:
    earned = "cost" if comparison.base.problem.numbers == "cost" else "return"
    number = st.column_config.NumberColumn
    columns = {
        "label": st.column_config.TextColumn("Learner"),
        "optimal": number("Optimal", format="%.0f%%", help="The share of seeds whose greedy policy ended optimal."),
        "episodes_to_optimal": number(
            "Episodes", format="%,d", help="The median until it stayed optimal, among those seeds."
        ),
        "updates_to_optimal": number(
            "Updates", format="%,d", help="The median until it stayed optimal, among those seeds."
        ),
        "late_return": number(
            f"Late {earned}", format="%.4g", help=f"The mean {earned} over the last fifth of the episodes."
        ),
        "seconds": number("Time", format="%.2f s", help="Training time of all seeds together."),
    }
    table = comparison.summary.reset_index()[list(columns)]
    table["optimal"] = 100 * table["optimal"].astype(float)
    st.dataframe(table, column_config=columns, hide_index=True, placeholder="–", alt="How each learner did")


def _sweep_map(comparison: "Comparison") -> None:
    from qlearning.figures.curves import sweep_map

    learners = list(dict.fromkeys(contender.changes["algorithm"] for contender in comparison.contenders))
    with st.container(horizontal=True):
        measure = st.selectbox("Heat map of", list(MEASURES), format_func=MEASURES.__getitem__, filter_mode=None)
        learner = (
            st.selectbox("For", learners, format_func=lambda name: ALGORITHMS[name].title)
            if learners[1:]
            else learners[0]
        )
    st.plotly_chart(
        sweep_map(comparison, learner, measure, MEASURES[measure]), config=results.CHART, alt="Heat map of the sweep"
    )
