"""A line chart as a small SVG, for places where no script may run, such as a notebook that is shared."""

from html import escape
from typing import Any

import numpy as np
lazy import plotly.graph_objects as go

from qlearning.problems import words

WIDTH, HEIGHT, LEFT, TOP, BOTTOM = 440, 250, 60, 24, 22
LEGEND_LINE = 17
DASHES = {"dash": "7 4", "dot": "2 4", "dashdot": "7 3 2 3", "longdash": "12 4"}


def svg(figure: go.Figure) -> str:
    """The figure's named lines, on its own axes."""
    plain = figure.to_dict()["layout"]
    across, up = plain["xaxis"], plain["yaxis"]
    lines = [(trace, np.asarray(trace.x, float), np.asarray(trace.y, float)) for trace in figure.data if trace.name]
    lines = [(trace, x[np.isfinite(y)], y[np.isfinite(y)]) for trace, x, y in lines if np.isfinite(y).any()]
    if not lines:
        return ""
    xs, ys = (np.concatenate([line[at] for line in lines]) for at in (1, 2))
    low, high = up.get("range") or (ys.min(), ys.max())
    scaled: Any = np.log1p if across.get("type") == "log" else np.asarray
    first, last = scaled([xs.min(), xs.max()])
    floor, parts = HEIGHT - BOTTOM, []
    for number, (trace, x, y) in enumerate(lines):
        x = LEFT + (scaled(x) - first) / (last - first or 1) * (WIDTH - LEFT - 4)
        y = floor - (y.clip(low, high) - low) / (high - low or 1) * (floor - TOP)
        path = "L".join(f"{a:.0f} {b:.1f}" for a, b in zip(x, y, strict=True))
        key = HEIGHT + LEGEND_LINE * (number + 0.5)
        parts += [
            f'<path d="M{path}M{LEFT} {key}h24" fill="none" stroke="{trace.line.color}" stroke-linejoin="round" '
            f'stroke-width="{trace.line.width}" stroke-dasharray="{DASHES.get(trace.line.dash, "none")}"/>',
            _text(LEFT + 30, key + 4, "start", trace.name),
        ]
    title = up["title"]["text"]
    parts += [
        f'<path d="M{LEFT} {TOP}V{floor}H{WIDTH}" fill="none" stroke="#8888"/>',
        _text(LEFT, 13, "start", title),
        _text(LEFT - 6, TOP + 4, "end", words.number(high, 3)),
        _text(LEFT - 6, floor + 4, "end", words.number(low, 3)),
        _text(LEFT, floor + 15, "start", words.number(xs.min())),
        _text((LEFT + WIDTH) / 2, floor + 15, "middle", across["title"]["text"]),
        _text(WIDTH, floor + 15, "end", words.number(xs.max())),
    ]
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{WIDTH}" height="{HEIGHT + LEGEND_LINE * len(lines) + 4}" '
        f'font-family="sans-serif" font-size="12" fill="#777">{"".join(parts)}</svg>'
    )


def _text(x: float, y: float, side: str, text: str) -> str:
    return f'<text x="{x}" y="{y}" text-anchor="{side}">{escape(text)}</text>'
