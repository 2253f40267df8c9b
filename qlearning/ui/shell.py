"""Navigation between the pages."""

import sys
from collections.abc import Callable
from contextvars import ContextVar

import streamlit as st

from qlearning.figures.web import WEB
from qlearning.ui.pages import PAGES
from qlearning.ui.parts import widgets
from qlearning.ui.visitor import session

# An edit waits for the interpreter's lock a hundred times, each for this long while someone's large file is read.
sys.setswitchinterval(0.001)

_STYLE = f"<style>{(WEB / 'page.css').read_text()}</style>"
_ICON = (WEB / "icon.svg").read_text()  # a named icon would be fetched from Google
_LOGO = (WEB / "logo.svg").read_text()
_navigating = ContextVar("navigating", default=False)


def script(page: str) -> str:
    return f"pages/{page}.py"


def navigate() -> None:
    st.set_page_config(layout="wide", page_icon=_ICON)
    pages = [
        st.Page(script(page), title=title, icon=f":material/{icon}:", default=page == "maze")
        for page, (title, icon, _) in PAGES.items()
    ]
    page = st.navigation(pages, position="top")
    st.set_page_config(page_title=f"{page.title} · qlearning")
    st.logo(_LOGO)
    st.html(_STYLE)
    token = _navigating.set(True)
    try:
        page.run()
        if (channel := session.current().channel).waiting:
            widgets.action(channel.catch_up, page_is_whole=True)()
            st.rerun()
    finally:
        _navigating.reset(token)


def enter(show: Callable[[], None]) -> None:
    """On a cold server, Streamlit runs a deep link's page by itself. Go in by the front door then."""
    if _navigating.get():
        show()
    else:
        navigate()
