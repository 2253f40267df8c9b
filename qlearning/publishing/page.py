"""One HTML file, drawn by the dashboard's own scripts and styles."""

import base64
import gzip
import json
from collections.abc import Mapping, Sequence
from functools import cache
from html import escape
from pathlib import Path
from typing import Any
from urllib.parse import quote

lazy import plotly.graph_objects as go
lazy from plotly.io.json import to_json_plotly
lazy from plotly.offline import get_plotlyjs

from qlearning.figures import web
from qlearning.files import documents
from qlearning.files.documents import Document

HERE = Path(__file__).parent


def page(title: str, body: str, document: Document | None = None, plotly_at: str | None = None) -> str:
    """Plotly is inside the file if it has a chart, unless `plotly_at` names a copy beside it."""
    carried = f'<meta name="qlearning-experiment" content="{documents.pack(document)}">\n' if document else ""
    styles = web.source("page.css", "summary.css") + (HERE / "page.css").read_text()
    if plotly_at:
        plotly = f'<script src="{escape(plotly_at)}"></script>'
    else:
        plotly = f'<script type="text/plain" id="plotly">{_packed_plotly()}</script>' if "data-figure" in body else ""
    return (
        f'<!doctype html>\n<html lang="en">\n<meta charset="utf-8">\n{carried}'
        '<meta name="viewport" content="width=device-width, initial-scale=1">\n'
        f"<title>{escape(title)} · qlearning</title>\n"
        f'<link rel="icon" href="data:image/svg+xml,{quote(web.source("icon.svg"))}">\n'
        f"<style>{styles}</style>\n<main>\n{body}\n</main>\n{plotly}\n"
        f'<script type="module">{(HERE / "page.js").read_text()}</script>\n</html>\n'
    )


def plotly_script() -> bytes:
    return str(get_plotlyjs()).encode()


@cache
def _packed_plotly() -> str:
    return base64.b64encode(gzip.compress(plotly_script(), 6, mtime=0)).decode()


def _data(text: str) -> str:
    """JSON in which nobody's text can close the element."""
    return '<script type="application/json">' + text.replace("<", "\\u003c") + "</script>"


def component(name: str, data: Mapping[str, Any], on_timeline: Mapping[str, Any] | None = None) -> str:
    """The board or the gallery. `on_timeline` is what the data gains when "Watch it learn" is pressed."""
    bundle = web.bundle(name, "board")
    parts = {"css": bundle.css, "js": bundle.js, "data": data, "timeline": on_timeline}
    return f"<div data-component>{_data(json.dumps(parts, separators=(',', ':')))}</div>"


def chart(figure: go.Figure, label: str) -> str:
    plain = figure.to_plotly_json()
    plain["layout"].pop("template", None)  # the page brings a light and a dark one
    return f'<div data-figure role="img" aria-label="{escape(label)}">{_data(to_json_plotly(plain))}</div>'


def tabs(label: str, panels: Mapping[str, str], classes: str = "") -> str:
    """One panel at a time, the first at first."""
    buttons = "".join(f"<button>{escape(title)}</button>" for title in panels) if len(panels) > 1 else ""
    shown = "".join(f"<div{' hidden' * bool(at)}>{panel}</div>" for at, panel in enumerate(panels.values()))
    return f'<section class="tabs {classes}"><nav aria-label="{escape(label)}">{buttons}</nav>{shown}</section>'


def paragraphs(texts: Sequence[str], classes: str = "caption") -> str:
    return "".join(f'<p class="{classes}">{escape(text)}</p>' for text in texts if text)


def verdict(text: str, mood: str) -> str:
    return f'<h1 class="verdict {mood}">{escape(text)}</h1>'


def columns(left: str, right: str) -> str:
    return f'<div class="columns"><div>{left}</div><div>{right}</div></div>'
