"""A static site of all the examples."""

from collections.abc import Iterator
from html import escape

from qlearning.experiment.result import Result
from qlearning.experiment.trainer import Trainer
from qlearning.figures import cards
from qlearning.presets import PRESETS
from qlearning.publishing import page
from qlearning.publishing.results import run_page

PLOTLY = "plotly.min.js"  # one copy for all the pages
TITLE = "See Q-learning work"
INVITATION = "Each example has been trained, and checked against the exact answer. Pick one to watch it learn."


def site() -> Iterator[tuple[str, bytes]]:
    """Each file's name and content. The examples are trained one by one."""
    index = page.verdict(TITLE, "plain") + page.paragraphs([INVITATION]) + page.component("gallery", cards.gallery())
    yield "index.html", page.page(TITLE, index).encode()
    yield PLOTLY, page.plotly_script()
    for name, preset in PRESETS.items():
        about = f"{preset.look_for} From {preset.source}." if preset.source else preset.look_for
        above = f'<p><a href="index.html">All examples</a> · <b>{escape(preset.title)}.</b> {escape(about)}</p>'
        experiment = preset.experiment
        if experiment.settings.recipe_in_force == "assisted":  # as in the dashboard, the plain algorithm goes first
            experiment = experiment.but(recipe="textbook-first")
        result = Result(Trainer(experiment).finish())
        yield f"{name}.html", run_page(result, above=above, plotly_at=PLOTLY).encode()
