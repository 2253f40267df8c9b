"""The curve of one run."""

from typing import Any, NamedTuple

import numpy as np
import plotly.graph_objects as go

from qlearning.experiment.stretches import POINTS, Stretches
from qlearning.figures import palette
from qlearning.problems.model import Floats
lazy from qlearning.experiment.result import Result

Trace = dict[str, Any]
OPTIMAL = "#10a878"  # a green that can be read on white and on black


def _line(name: str, x: Any, y: Any, colour: str, width: float = 2, **style: Any) -> Trace:
    line = {"color": colour, "width": width, "dash": style.pop("dash", "solid"), "shape": style.pop("shape", "linear")}
    trace = {"type": "scatter", "mode": "lines" if len(x) > 1 else "markers", "name": name, "line": line}
    return trace | {"x": x, "y": y, "showlegend": False} | style


def _band(x: Floats, low: Floats, high: Floats, colour: str) -> Trace:
    shown = np.isfinite(low)
    outline = np.concatenate([x[shown], x[shown][::-1]]), np.concatenate([low[shown], high[shown][::-1]])
    fill = {"fill": "toself", "fillcolor": palette.faded(colour, 0.2), "hoverinfo": "skip", "mode": "lines"}
    return _line("", *outline, colour, 0, **fill)


class Measure(NamedTuple):
    title: str
    meaning: str


def measures(result: Result) -> dict[str, Measure]:
    earned, value = ("Cost", "cost") if result.model.costs else ("Return", "value")
    success = {"success": Measure("Success", "Share that reach a goal")} if result.model.has_goals else {}
    return {
        "return": Measure(earned, f"{earned} of the episode"),
        "steps": Measure("Steps", "Steps in the episode"),
        **success,
        "value": Measure(f"Greedy {value}", f"Exact {value} of the greedy policy"),
        "error": Measure("Gap to Q*", "Mean distance of Q from Q*"),
    }


def _per_episode(name: str, series: Any) -> list[Trace]:
    """The raw series and a smoothed one. A long run is drawn as the range and mean of each stretch."""
    if len(series) <= POINTS:
        episodes, window = np.arange(1, len(series) + 1), max(3 if len(series) > 20 else 1, len(series) // 20)
        sums = np.concatenate([[0], np.cumsum(series, dtype=float)])
        first = np.maximum(episodes - window, 0)
        mean = (sums[1:] - sums[first]) / (episodes - first)
        raw = _line(name, episodes, series, palette.faded(palette.BLUE, 0.35), 1)
        return [raw, _line(f"mean of the last {window}" if window > 1 else name, episodes, mean, palette.BLUE, 3)]
    stretches = Stretches(len(series))
    middle, mean = stretches.middles.astype(int), stretches.means(series)
    low, high = (extreme.reduceat(series, stretches.starts) for extreme in (np.minimum, np.maximum))
    return [_band(middle, low, high, palette.BLUE), _line(f"mean {name}", middle, mean, palette.BLUE, 3)]


def _traces(result: Result, measure: str, name: str) -> list[Trace]:
    model, points = result.model, result.checkpoints
    if measure == "error":
        return [_line(name, points.episodes, points.error, palette.PINK, 3)]
    if measure == "value":
        greedy = model.shown(np.where(np.isfinite(points.worth), points.worth, np.nan))
        best = _line(
            "the best",
            [max(result.changes, default=0) + 1, result.episodes],
            [result.best] * 2,
            palette.GREY,
            2,
            dash="dash",
        )
        return [best, _line(name, points.episodes, greedy, palette.ORANGE, 3, shape="hv")]
    series = {"return": model.shown(result.returns), "steps": result.lengths, "success": result.successes * 1.0}
    return _per_episode(name, series[measure])


def convergence(result: Result, height: int = 400, measure: str = "return") -> go.Figure:
    """One of `measures`, by episode."""
    title, meaning = measures(result)[measure]
    # Only the first change is named, so that labels do not pile up.
    marks = [
        (at + 0.5, "" if number else "the world changes", palette.PINK) for number, at in enumerate(result.changes)
    ]
    if since := result.optimal_from:
        marks.append((since, f"optimal from {since:,}", OPTIMAL))
    share = {"tickformat": ".0%", "hoverformat": ".0%", "range": [-0.03, 1.03]} if measure == "success" else {}
    axis = {"zeroline": False, "tickfont": {"size": 14}, "tickformat": ",~g"}
    layout = {
        "xaxis": axis | {"title": {"text": "Episode", "standoff": 4}},
        "yaxis": axis | {"title": {"text": meaning, "standoff": 12}, "hoverformat": ".4~g", "nticks": 6} | share,
        "shapes": [
            {"type": "line", "x0": at, "x1": at, "yref": "paper", "y0": 0, "y1": 1}
            | {"line": {"color": colour, "width": 2, "dash": "dot"}}
            for at, _, colour in marks
        ],
        "annotations": [
            {
                "text": f" {text} ",
                "x": at,
                "y": 1,
                "yref": "paper",
                "showarrow": False,
                "yanchor": "top" if colour == palette.PINK else "bottom",
            }
            | {"font": {"size": 13, "color": colour}, "xanchor": "left" if at < 0.6 * result.episodes else "right"}
            for at, text, colour in marks
        ],
        "height": height,
        "margin": {"l": 56, "r": 8, "t": 20, "b": 40},
        "hovermode": "x unified",
        "dragmode": False,
    }
    data = _traces(result, measure, title.lower())
    return go.Figure({"data": data, "layout": layout}, _validate=False)  # validating takes ten times as long
