"""Pasting or uploading work on the Check page. Both are kept with the tab, and whichever came last is checked."""

from typing import NamedTuple

import streamlit as st

from qlearning.problems import InputError, limits, words
from qlearning.ui.parts import widgets
from qlearning.ui.visitor.session import Workspace
lazy from qlearning.files.hand_ins import zipped

TEXT, UPLOAD, NAME, USES_UPLOAD = "check.text", "check.upload", "check.name", "check.uses_upload"


class Work(NamedTuple):
    name: str  # empty for pasted text
    content: str | bytes


def show(workspace: Workspace) -> Work | None:
    kept = workspace.kept
    # An uploader forgets its files on another page, so it only passes them on, and a new key then empties it.
    uploader = f"check.uploader.{st.session_state.get('check.uploads', 0)}"

    def paste(text: str) -> None:
        kept.update({TEXT: text, USES_UPLOAD: not text.strip()})

    def upload() -> None:
        files = [(file.name, file.getvalue()) for file in st.session_state[uploader]]
        if not files:
            return
        st.session_state["check.uploads"] = st.session_state.get("check.uploads", 0) + 1
        name, content = files[0] if len(files) == 1 else (words.count(len(files), "file"), zipped(files))
        if len(content) > limits.FILE_BYTES:
            raise InputError("Together these files are larger than the limit of 25 MB.")
        kept.update({NAME: name, UPLOAD: content, USES_UPLOAD: True})

    def remove() -> None:
        for key in (NAME, UPLOAD):
            kept.pop(key, None)

    text, label = kept.get(TEXT, ""), "Paste the Q-table from your own code"
    widgets.bound(st.text_area, label, f"{workspace.kind}.text", text, paste, placeholder="print(Q)", height=130)
    st.button("Check", type="primary", on_click=widgets.action(lambda: paste(kept.get(TEXT, ""))))
    st.file_uploader("Or upload files", accept_multiple_files=True, key=uploader, on_change=widgets.action(upload))
    uses_upload = UPLOAD in kept and (kept.get(USES_UPLOAD) or not text.strip())
    if UPLOAD in kept:
        with st.container(horizontal=True, vertical_alignment="center"):
            widgets.note(f"Checking {kept[NAME]}." if uses_upload else f"Checking the pasted text, not {kept[NAME]}.")
            if not uses_upload:
                st.button("Use the upload", on_click=widgets.action(kept.__setitem__, USES_UPLOAD, True))
            st.button("Remove the upload", on_click=widgets.action(remove))
    return Work(kept[NAME], kept[UPLOAD]) if uses_upload else Work("", text) if text.strip() else None
