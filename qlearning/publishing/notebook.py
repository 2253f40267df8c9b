"""Pictures for a notebook. They are plain images, so they also show where it is not trusted, or only viewed."""

import base64
from collections.abc import Collection
from typing import Any

import numpy as np
lazy import plotly.graph_objects as go

from qlearning.experiment.progress import Progress
from qlearning.experiment.run import Run, Snapshots
from qlearning.figures import comparisons, curves, still
from qlearning.figures.pictures import walk_gif
from qlearning.problems import InputError
from qlearning.problems.errors import quoted
lazy from qlearning.experiment.comparison import Comparison


def run_figure(run: Any, measure: str) -> go.Figure:
    return curves.convergence(run, measure=_known(measure, curves.measures(run)))


def comparison_figure(comparison: Comparison, measure: str) -> go.Figure:
    return comparisons.chart(comparison, _known(measure, comparisons.measure_names(comparison)))


def _known(measure: str, measures: Collection[str]) -> str:
    if measure not in measures:
        raise InputError(f"There is no measure called {quoted(measure)}. There are {', '.join(measures)}.")
    return measure


def board(run: Any) -> str:
    """The greedy walk over the table's values."""
    return _image("image/gif", walk_gif(run), "The greedy route, over the values", 'width="420"')


def board_of_table(answer: Any) -> str:
    """Likewise for a table that no run led to, such as the exact one. Values without bound have no picture."""
    if np.isnan(answer.q).any() or not np.isfinite(answer.q).any():
        return ""
    return board(Progress(Run(answer.problem, answer.judge), Snapshots.of(answer.q, 0, 0), initial=np.nan))


def chart(figure: go.Figure) -> str:
    drawn = still.svg(figure)
    return drawn and _image("image/svg+xml", drawn.encode(), "The learning curve")


def _image(kind: str, content: bytes, label: str, size: str = "") -> str:
    source = f"data:{kind};base64,{base64.b64encode(content).decode()}"
    return f'<img src="{source}" alt="{label}" {size} style="display: inline-block; vertical-align: top">'
