"""The convergence curves of one run, and the mean curves of a comparison."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import numpy as np
import plotly.graph_objects as go

from qlearning.experiment.comparison_setup import SWEEPABLE
from qlearning.experiment.stretches import POINTS, Stretches
from qlearning.figures import palette
from qlearning.problems import words
from qlearning.problems.model import Floats

if TYPE_CHECKING:
    from qlearning.experiment.comparison import Comparison
    from qlearning.experiment.result import Result

Trace = dict[str, Any]


def _line(panel: int, name: str, x: Any, y: Any, colour: str, width: float = 2, **style: Any) -> Trace:
    line = {"color": colour, "width": width, "dash": style.pop("dash", "solid"), "shape": style.pop("shape", "linear")}
    trace = {"type": "scatter", "mode": "lines" if len(x) > 1 else "markers", "name": name, "line": line}
    return trace | {"x": x, "y": y, "yaxis": f"y{panel + 1}" if panel else "y", "showlegend": False} | style


def _band(panel: int, x: Floats, low: Floats, high: Floats, colour: str, **style: Any) -> Trace:
    shown = np.isfinite(low)
    outline = np.concatenate([x[shown], x[shown][::-1]]), np.concatenate([low[shown], high[shown][::-1]])
    fill = {"fill": "toself", "fillcolor": palette.faded(colour, 0.2), "hoverinfo": "skip", "mode": "lines"}
    return _line(panel, "", *outline, colour, 0, **fill | style)


def _stacked(traces: list[Trace], panels: Sequence[tuple[str, str]], height: int, **layout: Any) -> go.Figure:
    """Panels above each other on one episode axis, each with a heading and an axis title."""
    share, notes = 1 / len(panels), layout.pop("annotations", [])
    for panel, (heading, axis) in enumerate(panels):
        top = 1 - panel * share - 26 / height
        layout[f"yaxis{panel + 1 if panel else ''}"] = {
            "domain": [1 - (panel + 1) * share + 6 / height, top],
            "title": {"text": axis, "font": {"size": 12}, "standoff": 6},
            "nticks": 4,
            "zeroline": False,
            "hoverformat": ".6~g",
            "tickformat": ",~g",
        }
        notes.append(_note(f"<b>{heading}</b>", 0, top, xref="paper", xanchor="left"))
    layout |= {
        "xaxis": {"title": {"text": "Episode", "font": {"size": 12}}, "anchor": f"y{len(panels)}", "zeroline": False},
        "annotations": notes,
        "height": height,
        "margin": {"l": 56, "r": 8, "t": 4, "b": 40},
        "hovermode": "x unified",
        "dragmode": False,
    }
    return go.Figure({"data": traces, "layout": layout}, _validate=False)  # validating takes ten times as long


def _note(text: str, x: float, y: float, **place: Any) -> dict[str, Any]:
    fixed = {"yref": "paper", "yanchor": "bottom", "showarrow": False, "font": {"size": 12}}
    return {"text": text, "x": x, "y": y} | fixed | place


def _per_episode(panel: int, name: str, series: Any) -> list[Trace]:
    """The raw series and a smoothed one. A long run is drawn as the range and mean of each stretch."""
    if len(series) <= POINTS:
        episodes, window = np.arange(1, len(series) + 1), max(3 if len(series) > 20 else 1, len(series) // 20)
        sums = np.concatenate([[0], np.cumsum(series, dtype=float)])
        first = np.maximum(episodes - window, 0)
        raw = _line(panel, name, episodes, series, palette.faded(palette.BLUE, 0.35), 1)
        return [raw, _line(panel, "smoothed", episodes, (sums[1:] - sums[first]) / (episodes - first), palette.BLUE)]
    stretches = Stretches(len(series))
    middle, mean = stretches.middles.astype(int), stretches.means(series)
    low, high = (extreme.reduceat(series, stretches.starts) for extreme in (np.minimum, np.maximum))
    return [_band(panel, middle, low, high, palette.BLUE), _line(panel, f"mean {name}", middle, mean, palette.BLUE)]


def convergence(result: "Result", height: int = 520) -> go.Figure:
    model, points = result.model, result.checkpoints
    earned, worth = ("cost", "cost") if model.costs else ("return", "worth")
    greedy = model.shown(np.where(np.isfinite(points.worth), points.worth, np.nan))
    traces = [
        *_per_episode(0, earned, model.shown(result.returns)),
        *_per_episode(1, "steps", result.lengths),
        _line(2, "greedy policy", points.episodes, greedy, palette.ORANGE, shape="hv"),
        _line(3, "distance", points.episodes, points.error, palette.PINK),
    ]
    if result.best is not None:
        span = [min(1, result.episodes), result.episodes]
        traces.insert(-2, _line(2, "best", span, [result.best] * 2, palette.GREY, 1.5, dash="dash"))
    marks: dict[str, Any] = {}
    if since := result.optimal_from:
        line = {"color": palette.GREEN, "width": 1.5, "dash": "dot"}
        side = "left" if since < 0.6 * result.episodes else "right"
        marks = {
            "shapes": [
                {"type": "line", "x0": since, "x1": since, "yref": f"{axis} domain", "y0": 0, "y1": 1, "line": line}
                for axis in ("y", "y2", "y3", "y4")
            ],
            "annotations": [
                _note(f" optimal from {since:,} ", since, 0.27, xanchor=side, font={"size": 12, "color": palette.GREEN})
            ],
        }
    panels = [
        (f"{earned.title()} of each episode, while exploring", earned.title()),
        ("Steps in each episode", "Steps"),
        (f"Exact {worth} of the greedy policy (dashed: best)", worth.title()),
        ("Distance of Q from Q*", "Mean gap"),
    ]
    return _stacked(traces, panels, height, **marks)


def compared(comparison: "Comparison", height: int = 600) -> go.Figure:
    """Means over seeds, with 95% confidence bands."""
    costs, traces = comparison.base.problem.numbers == "cost", []
    for number, contender in enumerate(comparison.contenders):
        colour, dash = series_style(number)
        for panel, what in enumerate(("return", "steps", "worth")):
            x, mean, margin = comparison.band(number, what)
            group = {"legendgroup": contender.label}
            if len(comparison.contenders) <= 12:
                traces.append(_band(panel, x, mean - margin, mean + margin, colour, **group))
            traces.append(_line(panel, contender.label, x, mean, colour, 1.8, dash=dash, showlegend=not panel, **group))
    ends = [trace["x"][-1] for trace in traces if trace["name"] and len(trace["x"])] or [1]
    last = max(ends)
    for best in {row["best"] for row in comparison.rows()} - {None}:
        traces.append(_line(2, "best", [1, last], [best] * 2, palette.GREY, 1.5, dash="dash"))
    earned, worth = ("Cost", "Cost") if costs else ("Return", "Worth")
    panels = [
        (f"{earned} while exploring", earned),
        ("Steps in each episode", "Steps"),
        (f"Exact {worth.lower()} of the greedy policy (grey: best)", worth),
    ]
    legend = {"orientation": "h", "y": 1, "yanchor": "bottom", "x": 0}
    figure = _stacked(traces, panels, height, legend=legend)
    _zoom_past_outliers(figure, traces)
    if last > 20 * min(ends):  # a learner that never settles would squeeze the others out of sight
        figure.layout.xaxis.update(type="log", dtick=1, title_text="Episode (log scale)")
    return figure


def _zoom_past_outliers(figure: go.Figure, traces: list[Trace]) -> None:
    """The first episodes are so bad that they would flatten the difference that people came to see."""
    for axis, name in (("y", "yaxis"), ("y2", "yaxis2")):
        means = [t["y"][np.isfinite(t["y"])] for t in traces if t["yaxis"] == axis and t["name"]]
        if means := [mean for mean in means if len(mean) >= 20]:
            late = np.concatenate([mean[len(mean) // 20 :] for mean in means])
            spread, whole = np.ptp(late), np.concatenate(means)
            if 0 < 3 * spread < np.ptp(whole):
                ends = max(whole.min(), late.min() - spread), min(whole.max(), late.max() + spread)
                figure.layout[name]["range"] = [ends[0] - spread / 10, ends[1] + spread / 10]
    worths = np.concatenate([t["y"] for t in traces if t["yaxis"] == "y3" and t["name"]] or [[]])
    bests = [t["y"][0] for t in traces if t["name"] == "best"]
    if len(worths := worths[np.isfinite(worths)]):  # so would a few policies that wander for ages
        low, high = np.quantile(worths, [0.15, 0.85])
        if 0 < 10 * (high - low) < np.ptp(worths):
            usual = np.append(worths[np.abs(worths - (low + high) / 2) <= 2.5 * (high - low)], bests)
            figure.layout["yaxis3"]["range"] = [usual.min() - np.ptp(usual) / 10, usual.max() + np.ptp(usual) / 10]


def series_style(number: int) -> tuple[str, str]:
    return palette.SERIES[number % len(palette.SERIES)], palette.DASHES[number % len(palette.DASHES)]


def sweep_map(comparison: "Comparison", algorithm: str, measure: str, title: str) -> go.Figure:
    """One measure of a two-setting sweep, as a heat map."""
    (across, xs), (down, ys) = ((name, list(dict.fromkeys(v))) for name, v in comparison.setup.sweep.items())
    found = {(row[across], row[down]): row[measure] for row in comparison.rows() if row["algorithm"] == algorithm}
    heat = {
        "type": "heatmap",
        "x": [words.number(x) for x in xs],
        "y": [words.number(y) for y in ys],
        "z": [[found[x, y] for x in xs] for y in ys],
        "colorscale": "Cividis",
        "texttemplate": "%{z:.0%}" if measure == "optimal" else "%{z:.4~g}",
        "hovertemplate": "%{x}, %{y}: %{z:.4~g}<extra></extra>",
        "colorbar": {"title": {"text": title, "side": "right"}, "tickformat": ".0%" if measure == "optimal" else ""},
    }
    axes = {
        f"{axis}axis": {"title": SWEEPABLE[name].title, "type": "category"}
        for axis, name in (("x", across), ("y", down))
    }
    return go.Figure(heat, axes | {"height": 320, "margin": {"t": 8, "b": 40, "l": 56, "r": 8}})
