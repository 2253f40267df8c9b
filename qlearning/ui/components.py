"""The parts that run in the browser: the board, the share link and the browser's own storage."""

from collections.abc import Callable
from typing import Any

import streamlit as st

from qlearning.ui import session
from qlearning.ui.channel import Edit
from qlearning.ui.shell import WEB
from qlearning.ui.widgets import action


def _source(*patterns: str) -> str:
    return "\n".join(path.read_text(encoding="utf-8") for pattern in patterns for path in sorted(WEB.glob(pattern)))


@st.cache_resource(show_spinner=False)
def _component(name: str, folder: str) -> Any:
    """web/NAME.js with NAME.css and NAME.html, after the shared scripts and all that is in web/FOLDER."""
    return st.components.v2.component(
        name,
        html=_source(f"{name}.html") or None,
        css=_source("controls.css", f"{name}.css", f"{folder}/*.css"),
        js=_source("drawing.js", "edits.js", f"{folder}/*.js", f"{name}.js"),
    )


def mount(
    name: str,
    key: str,
    data: dict[str, Any],
    edits: Callable[[Edit], object] | None = None,
    folder: str | None = None,
    **handlers: Callable[[Any], object],
) -> None:
    """`edits` gets each edit exactly once. The other handlers get messages that a rerun may drop."""

    def listener(event: str) -> Callable[[], None]:
        def listen() -> None:
            # The key is gone if the message trails a change of page.
            if isinstance(message := st.session_state.get(key, {}).get(event), dict):
                handlers[event](message)

        return action(listen)

    if edits:
        channel = session.current().channel
        channel.editors[key], handlers["edits"] = edits, channel.receive
        data = data | {"receipt": channel.receipt(key)}
    _component(name, folder or name)(
        key=key, data=data, **{f"on_{event}_change": listener(event) for event in handlers}
    )


def board(key: str, scene: dict[str, Any], **handlers: Any) -> None:
    mount("board", f"{key}-{scene['kind']}-board", scene, **handlers)


def link(query: str) -> None:
    mount("link", "link", {"query": query})
