"""Where a page's work comes from: the tab's own store, and a link that was just followed.

The address only names what is on screen. It is read once, when a session begins, so Back and Forward move between
pages and never change the work.
"""

import secrets
from dataclasses import dataclass, field
from typing import Any

import streamlit as st

from qlearning.files import documents
from qlearning.problems import InputError
from qlearning.ui import shell
from qlearning.ui.parts import components, widgets
from qlearning.ui.visitor import session, store
from qlearning.ui.visitor.session import Session

REMEMBERED_ADDRESSES = 100
# The work is stored as a run begins, and again if drawing the page has changed it.
EARLY, LATE = "tab-store", "tab-store-late"


@dataclass
class _Tab:
    shelf: store.Store = field(default_factory=store.Store)
    found: dict[str, Any] | None = None  # the browser's answer, until it has been used
    begun: bool = False
    written: dict[str, str] | None = None  # the last address
    full: bool = False

    def hear(self, message: dict[str, Any]) -> None:
        self.found = None if self.begun else message.get("found")
        if "stored" in message:
            session.current().channel.stored = message["stored"]
        self.full = message.get("full", self.full)


def _tab() -> _Tab:
    return st.session_state.setdefault("tab", _Tab())


def arrive(page: str) -> bool:
    """Call first. Says whether the session has just begun, when the rest of the address is the page's to read."""
    visitor, tab = session.current(), _tab()
    with visitor.lock:
        if visitor.page != page:
            visitor.page, visitor.error, visitor.dialog = page, "", None
            visitor.addresses = [*visitor.addresses, ""][-REMEMBERED_ADDRESSES:]
    if begins := not tab.begun:
        if tab.found is None:
            _exchange(EARLY, {"ask": secrets.token_hex(8), "saved": st.query_params.get("saved")})
            widgets.verdict("Opening…")
            st.stop()
        found, tab.found, tab.begun = tab.found, None, True
        if _begin(visitor, found) and page in visitor.workspaces and page != visitor.kind:
            shell.go_to(visitor.kind)
    if page in visitor.workspaces:
        visitor.kind = page
    _save(EARLY)  # before anything shows an edit as done
    if tab.full:
        widgets.note("This browser is not keeping your work. Download it before you leave or reload.", "error")
    return begins


def _begin(visitor: Session, found: dict[str, Any]) -> bool:
    """Restore the tab's work, and open the address's link on top of it. Says whether there was one."""
    parts, name = found["parts"], st.query_params.get("saved")
    token = st.query_params.get("x", parts.get(name))
    try:
        if found["index"]:
            store.restore(visitor, found["index"], parts)
            visitor.addresses.append("")
        address = name if token is None else store.name_of(token)
        if address is None or (address in visitor.addresses and not found["followed"]):
            return False
        if token is None:
            raise InputError("This address points to work that is stored in another browser. Ask for its file.")
        visitor.open(
            documents.unpack(token, documents.LINK_BYTES if name is None else documents.PACKED_BYTES), saved=True
        )
    except InputError as error:
        visitor.error = str(error)
        return False
    return True


def _exchange(key: str, data: dict[str, Any]) -> None:
    """It has no edits of its own, but sends those that are left over from another page."""
    relays = (lambda edit: None) if key == EARLY and _tab().begun else None
    components.mount("tab", key, data | {"speaks": key == EARLY}, relays, said=_tab().hear)


def _save(key: str) -> None:
    visitor, shelf = session.current(), _tab().shelf
    with visitor.lock:
        before, packed = shelf.index, shelf.pack(visitor)
    if key == EARLY or packed["index"] != before:
        _exchange(key, packed)


def follow(token: str, **extra: str) -> None:
    """Put the work in the address, or if it is too large, the name under which the browser holds it."""
    visitor = session.current()
    query = {"x": token} if documents.fits_link(token) else {"saved": store.name_of(visitor.workspace.draft.token)}
    visitor.addresses[-1] = query.get("saved") or store.name_of(token)
    _save(LATE)
    # The browser may have asked for this run before the last address reached it, so its word is not enough.
    if not st.query_params.to_dict() == query | extra == _tab().written:
        _tab().written = query | extra
        st.query_params.from_dict(query | extra)
