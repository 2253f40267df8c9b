"""Navigation between the pages."""

import sys
from importlib import import_module

import streamlit as st
from streamlit.navigation.page import StreamlitPage

from qlearning.figures.web import WEB
from qlearning.ui.pages import PAGES
from qlearning.ui.parts import widgets
from qlearning.ui.visitor import session

# An edit waits for the interpreter's lock a hundred times, each for this long while someone's large file is read.
sys.setswitchinterval(0.001)

_STYLE = f"<style>{(WEB / 'page.css').read_text()}</style>"
_ICON = (WEB / "icon.svg").read_text()  # a named icon would be fetched from Google
_LOGO = (WEB / "logo.svg").read_text()


def _page(name: str) -> StreamlitPage:
    """No folder of scripts holds the pages: a server that has just started would take a reconnecting tab there."""

    def show() -> None:
        import_module(f"qlearning.ui.pages.{name}_page").show()

    title, icon, _ = PAGES[name]
    return st.Page(show, title=title, icon=f":material/{icon}:", url_path=name, default=name == "maze")


def go_to(name: str) -> None:
    st.switch_page(_page(name))


def navigate() -> None:
    st.set_page_config(layout="wide", page_icon=_ICON)
    page = st.navigation(list(map(_page, PAGES)), position="top")
    st.set_page_config(page_title=f"{page.title} · qlearning")
    st.logo(_LOGO)
    st.html(_STYLE)
    page.run()
    if (channel := session.current().channel).waiting:
        widgets.action(channel.catch_up, page_is_whole=True)()
        st.rerun()
