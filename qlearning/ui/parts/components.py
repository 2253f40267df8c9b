"""The parts that run in the browser: the board, the share link and the browser's own storage."""

from collections.abc import Callable
from typing import Any

import streamlit as st

from qlearning.figures import web
from qlearning.ui.parts.channel import Edit
from qlearning.ui.parts.widgets import action
from qlearning.ui.visitor import session


@st.cache_resource(show_spinner=False)
def _component(name: str, folder: str) -> Any:
    bundle = web.bundle(name, folder)
    return st.components.v2.component(name, html=bundle.html or None, css=bundle.css, js=bundle.js)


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
        if channel.can_go_on:
            action(channel.catch_up)()
            st.rerun()
        data = data | {"receipt": channel.receipt(key)}
    _component(name, folder or name)(
        key=key, data=data, **{f"on_{event}_change": listener(event) for event in handlers}
    )


def board(key: str, scene: dict[str, Any], **handlers: Any) -> None:
    mount("board", f"{key}-{scene['kind']}-board", scene, **handlers)


def link(query: str) -> None:
    mount("link", "link", {"query": query})
