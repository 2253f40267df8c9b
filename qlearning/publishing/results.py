"""The page of a run, and of a comparison."""

from qlearning.experiment.spec import Experiment
from qlearning.figures import comparisons, curves, scene, table
from qlearning.files.documents import Document
from qlearning.learning.settings import summary
from qlearning.problems import words
from qlearning.problems.model import Flags, Floats, Indices
from qlearning.publishing import page
lazy from qlearning.experiment.comparison import Comparison
lazy from qlearning.experiment.result import Result

TABLE_PAGES = 10
CARRIES = "This file holds its experiment. To change it, give the file to Open in the qlearning dashboard."


def run_page(result: Result, carried: Experiment | None = None, above: str = "", plotly_at: str | None = None) -> str:
    """The verdict, the board with its training replay, the curves and the Q-table. `above` is HTML.

    A run that was stopped should be given the experiment that ends there, to carry in place of its own.
    """
    still, replay = scene.of_result(result), scene.of_result(result, timeline=True)
    gained = {name: part for name, part in replay.items() if still.get(name) != part}
    charts = {
        title: page.chart(curves.convergence(result, 300, measure), f"{meaning}, by episode")
        for measure, (title, meaning) in curves.measures(result).items()
        if result.episodes
    }
    what_ran = f"{words.count(result.updates, 'update')} of {summary(result.settings)}."
    body = (
        above
        + page.verdict(result.headline, "good" if result.good else "poor")
        + page.paragraphs([finding.message for finding in result.findings], "note finding")
        + page.columns(
            page.component("board", still | {"walks": True}, gained),
            page.tabs("Measure", charts, "st-key-curves") + _q_tables(result),
        )
        + page.paragraphs([f"{what_ran} {result.assistance}", CARRIES])
    )
    return page.page(result.headline, body, Document(carried or result.experiment), plotly_at)


def _q_tables(result: Result) -> str:
    problem, model, exact = result.problem, result.model, result.judge.target
    pages = table.pages(problem)
    views: dict[str, tuple[Floats, Indices, Flags | None, Flags]]
    views = {"Learned Q": (result.q, result.policy, result.visits == 0, result.tied)}
    if exact.cycle is None:
        views["Exact Q*"] = (exact.q, exact.policy, None, exact.tied)
    tables = {
        view: page.tabs(
            "Page",
            {
                str(number + 1): table.q_table(problem, model.shown(q), policy, number, untried, height=260, tied=tied)
                for number in range(min(pages, TABLE_PAGES))
            },
        )
        for view, (q, policy, untried, tied) in views.items()
    }
    cut = f" These are the first {TABLE_PAGES * table.PAGE:,} rows." * (pages > TABLE_PAGES)
    key = "▸ marks each state's best moves. Moves in faint italics were never tried."
    return page.tabs("Table", tables) + page.paragraphs([key + cut])


def comparison_page(comparison: Comparison) -> str:
    names = comparisons.measure_names(comparison)
    charts = {
        names[measure][0]: page.chart(comparisons.chart(comparison, measure), names[measure][1])
        for measure in sorted(names, key=lambda measure: measure != comparison.setup.measure)
    }
    routes, caption = comparisons.typical_routes(comparison)
    body = (
        page.verdict(comparison.headline, "plain")
        + page.paragraphs([finding.message for finding in comparison.findings], "note finding")
        + page.paragraphs(comparison.remarks, "note")
        + page.columns(
            page.tabs("Measure", charts) + page.paragraphs(["Curves are means over seeds, with 95% confidence bands."]),
            comparisons.table(comparison)
            + page.paragraphs([caption])
            + page.component("board", routes | {"compact": True}),
        )
        + page.paragraphs([comparison.what_ran, CARRIES])
    )
    return page.page(comparison.headline, body, Document(comparison.base, comparison.setup))
