"""The scripts and styles that draw in a browser, for the dashboard and for a saved page alike."""

from pathlib import Path
from typing import NamedTuple

WEB = Path(__file__).parents[1] / "ui" / "web"


class Bundle(NamedTuple):
    html: str
    css: str
    js: str


def source(*patterns: str) -> str:
    return "\n".join(path.read_text() for pattern in patterns for path in sorted(WEB.glob(pattern)))


def bundle(name: str, folder: str) -> Bundle:
    """web/NAME.js with NAME.css and NAME.html, after the shared scripts and all that is in web/FOLDER."""
    return Bundle(
        html=source(f"{name}.html"),
        css=source("controls.css", f"{name}.css", f"{folder}/*.css"),
        js=source("drawing.js", "edits.js", f"{folder}/*.js", f"{name}.js"),
    )
