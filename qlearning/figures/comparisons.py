"""A comparison as one chart of a chosen measure, a table, and a heat map of a sweep."""

from html import escape
from typing import Any

import numpy as np
import plotly.graph_objects as go

from qlearning.experiment.comparison_setup import SWEEPABLE
from qlearning.figures import palette, scene
from qlearning.figures.drawings import Scene
from qlearning.problems import words
from qlearning.problems.model import Floats
lazy from qlearning.experiment.comparison import Band, Comparison

MOST_BANDS, MOST_ROUTES = 6, 9
SHARES = ("success", "action", "optimal")


def series_style(number: int) -> tuple[str, str]:
    return palette.SERIES[number % len(palette.SERIES)], palette.DASHES[number // 2 % len(palette.DASHES)]


def measure_names(comparison: Comparison) -> dict[str, tuple[str, str]]:
    """Each measure's name for a button, and for the chart."""
    costs = comparison.base.problem.numbers == "cost"
    earned, total, value = ("Cost", "cost", "cost") if costs else ("Return", "reward", "value")
    return {
        "return": (earned, f"{earned} of an episode, while exploring"),
        "steps": ("Steps", "Steps in an episode"),
        "success": ("Success", "Episodes that reach a goal"),
        "total": (f"Total {total}", f"Total {total} so far"),
        "value": (f"Greedy {value}", f"Exact {value} of the greedy policy"),
        "distance": ("Gap to Q*", "Mean distance of Q from Q*"),
        "action": ("An action", f"How often it takes {escape(comparison.watched_name, quote=False)}"),
    }


def chart(comparison: Comparison, measure: str, height: int = 440) -> go.Figure:
    """Means over seeds, with 95% confidence bands."""
    bands = [comparison.band(number, measure) for number in range(len(comparison.contenders))]
    traces: list[dict[str, Any]] = []
    for number, (label, band) in enumerate(zip(_labels(comparison), bands, strict=True)):
        colour, dash = series_style(number)
        group = {"type": "scatter", "legendgroup": label}
        if len(bands) <= MOST_BANDS:
            traces.append(group | _outline(band, colour))
        lone = np.isfinite(band.mean).sum() < 2
        line = {"color": colour, "dash": dash, "width": 2}
        traces.append(
            group | {"name": label, "x": band.at, "y": band.mean, "line": line, "mode": "markers" if lone else "lines"}
        )
    bests = {row["best"] for row in comparison.rows()} - {None} if measure == "value" else set()
    ends = [band.at[-1] for band in bands if len(band.at)] or [1]
    for best in bests:
        line = {"color": palette.GREY, "dash": "dash", "width": 1.5}
        traces.append(
            {"type": "scatter", "name": "best", "x": [1, max(ends)], "y": [best] * 2, "line": line, "mode": "lines"}
        )
    across = "Step" if measure == "total" else "Episode"
    log = bool(max(ends) > 20 * min(ends))  # a learner that never settles would squeeze the others out of sight
    title = measure_names(comparison)[measure][1]
    layout = {
        "xaxis": {"title": {"text": across + " (log scale)" * log, "standoff": 6}, "zeroline": False}
        | ({"type": "log", "dtick": 1} if log else {}),
        "yaxis": {"title": {"text": title, "standoff": 8}, "zeroline": False} | _scale(measure, bands, bests),
        "legend": {"orientation": "h", "x": 0, "y": 1, "yanchor": "bottom", "maxheight": 0.14},
        "showlegend": True,
        **_changes(comparison, measure, log),
        "height": height,
        "margin": {"l": 56, "r": 8, "t": 8, "b": 40},
        "hovermode": "x unified" if len(bands) <= MOST_BANDS else "closest",
        "hoverlabel": {"namelength": -1},
        "dragmode": False,
    }
    return go.Figure({"data": traces, "layout": layout}, _validate=False)  # validating takes ten times as long


def _changes(comparison: Comparison, measure: str, log: bool) -> dict[str, Any]:
    """Marks where the world changed. Seeds get there in different episodes, so there it is the median."""
    places: Any = [until for _, until in comparison.base.earlier]
    if measure != "total":
        episodes = [trial.changes for row in comparison.trials for trial in row if len(trial.changes) == len(places)]
        places = np.median(episodes, axis=0).tolist() if places and episodes else []
    line = {"type": "line", "yref": "paper", "y0": 0, "y1": 1, "line": {"color": palette.GREY, "dash": "dot"}}
    note = {"text": " the world changes", "yref": "paper", "y": 1, "xanchor": "left", "showarrow": False}
    return {
        "shapes": [line | {"x0": at, "x1": at} for at in places],
        "annotations": [note | {"x": np.log10(max(at, 1)) if log else at} for at in places[-1:]],
    }


def typical_routes(comparison: Comparison) -> tuple[Scene, str]:
    """The board with each row's typical route, and its caption."""
    problem, lines = comparison.base.problem, []
    for number, contender in enumerate(comparison.contenders[:MOST_ROUTES]):
        if trial := comparison.typical_run(number):
            policy = np.zeros(problem.model.states, np.uint32)
            policy[trial.route.states] = trial.moves
            lines.append(scene.line_of(problem, trial.route, policy, contender.label, *series_style(number)))
    some = len(comparison.contenders) > MOST_ROUTES
    caption = "The typical greedy route of each" + f" of the first {MOST_ROUTES}" * some
    return scene.stage(problem, lines), caption


def _labels(comparison: Comparison) -> list[str]:
    """Unfinished rows say how many seeds they rest on."""
    return [
        contender.label + f" ({words.count(len(trials), 'seed')})" * (comparison.progress < 1)
        for contender, trials in zip(comparison.contenders, comparison.trials, strict=True)
    ]


def _outline(band: Band, colour: str) -> dict[str, Any]:
    at, mean, margin = (part[np.isfinite(band.mean)] for part in band)
    outline = {"x": np.concatenate([at, at[::-1]]), "y": np.concatenate([mean - margin, (mean + margin)[::-1]])}
    fill = {"fill": "toself", "fillcolor": palette.faded(colour, 0.2), "line": {"width": 0}, "mode": "lines"}
    return outline | fill | {"hoverinfo": "skip", "showlegend": False}


def _scale(measure: str, bands: list[Band], bests: set[float]) -> dict[str, Any]:
    """The first episodes are often so bad that they would flatten the difference that people came to see."""
    if measure in SHARES:
        return {"range": [-0.02, 1.02], "tickformat": ".0%", "hoverformat": ".1%"}
    scale: dict[str, Any] = {"tickformat": ",~g", "hoverformat": ",.4~g"}
    means: list[Floats] = [mean for band in bands if len(mean := band.mean[np.isfinite(band.mean)]) >= 20]
    if means and measure != "total":
        late = np.concatenate([*(mean[len(mean) // 20 :] for mean in means), list(bests)])
        spread, whole = np.ptp(late), np.concatenate([*means, list(bests)])
        if 0 < 3 * spread < np.ptp(whole):
            low, high = max(whole.min(), late.min() - spread), min(whole.max(), late.max() + spread)
            scale["range"] = [low - spread / 10, high + spread / 10]
    return scale


def columns(comparison: Comparison) -> dict[str, tuple[str, str]]:
    """The summary's columns, each with its heading and what it means."""
    earned, total = ("cost", "cost") if comparison.base.problem.numbers == "cost" else ("return", "reward")
    until = "The median until the greedy policy stayed optimal, among the seeds that ended so."
    in_all = (f"Total {total}", f"All the {total} of a run's episodes, as a mean over seeds.")
    return {
        "optimal": ("Ended optimal", "The share of seeds whose greedy policy ended optimal."),
        "episodes_to_optimal": ("Episodes to optimal", until),
        "updates_to_optimal": ("Updates to optimal", until),
        "late_return": (f"Late {earned}", f"The mean {earned} over the last fifth of the episodes."),
    } | ({"total_reward": in_all} if comparison.has_set_lengths else {})


def _cell(name: str, value: float | None) -> str:
    if value is None:
        return "–"
    if name == "optimal":
        return words.percent(value)
    return words.brief(value)


def table(comparison: Comparison) -> str:
    """HTML, in which a long label wraps."""
    shown = {"runs": ("Seeds", "How many runs the row rests on.")} | columns(comparison)
    head = "".join(f'<th title="{escape(meaning)}">{heading}</th>' for heading, meaning in shown.values())
    body = ""
    for number, row in enumerate(comparison.rows()):
        colour, dash = series_style(number)
        stroke = {"solid": "solid", "dot": "dotted"}.get(dash, "dashed")
        key = f'<span class="key" style="border-top: 3px {stroke} {colour}"></span>'
        label = "<span>" + key + escape(row["label"]).replace(", ", ",</span> <span>") + "</span>"
        cells = "".join(f"<td>{_cell(name, row[name])}</td>" for name in shown)
        body += f'<tr><th scope="row">{label}</th>{cells}</tr>'
    return f'<div class="q-table summary"><table><thead><tr><th></th>{head}</tr></thead>{body}</table></div>'


def sweep_map(comparison: Comparison, algorithm: str, column: str) -> go.Figure:
    """One column of a two-setting sweep's summary, as a heat map."""
    (across, xs), (down, ys) = ((name, list(dict.fromkeys(v))) for name, v in comparison.setup.sweep.items())
    found = {(row[across], row[down]): row[column] for row in comparison.rows() if row["algorithm"] == algorithm}
    heat = {
        "type": "heatmap",
        "x": [words.number(x) for x in xs],
        "y": [words.number(y) for y in ys],
        "z": [[found[x, y] for x in xs] for y in ys],
        "text": [[_cell(column, found[x, y]) for x in xs] for y in ys],
        "texttemplate": "%{text}",
        "hovertemplate": "%{x}, %{y}: %{text}<extra></extra>",
        "colorscale": "Cividis",
        "showscale": False,  # each cell shows its number
    } | ({"zmin": 0, "zmax": 1} if column in SHARES else {})
    axes = {
        f"{axis}axis": {"title": SWEEPABLE[name].title, "type": "category"}
        for axis, name in (("x", across), ("y", down))
    }
    return go.Figure(heat, axes | {"height": 280, "margin": {"t": 8, "b": 40, "l": 56, "r": 8}})
