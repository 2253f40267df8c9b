"""Edits from the browser, each applied once and in order. web/edits.js is the other end."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from streamlit.runtime.scriptrunner_utils.exceptions import ScriptControlException

from qlearning.problems import InputError

Edit = dict[str, Any]


@dataclass
class Channel:
    client: str = ""
    applied: int = 0
    stored: tuple[str, int] | None = None  # the version of the work that the browser last said it holds
    editors: dict[str, Callable[[Edit], object]] = field(default_factory=dict)  # by the key of their component
    refused: dict[str, tuple[int, str]] = field(default_factory=dict)  # an editor's latest edit, if it was refused

    def receive(self, message: dict[str, Any]) -> None:
        """The browser sends every edit that has not been acknowledged, so some may have been seen before."""
        if message["client"] != self.client:
            self.client, self.applied = message["client"], 0
        self.stored, refusal = message.get("stored"), None
        for edit in message["edits"]:
            if edit["number"] <= self.applied:
                continue
            before, self.applied, editor = self.applied, edit["number"], edit["to"]
            self.refused.pop(editor, None)
            try:
                if editor in self.editors:
                    self.editors[editor](edit | {"client": self.client})
            except InputError as error:
                refusal, self.refused[editor] = error, (self.applied, str(error))
            except ScriptControlException:  # the run was overtaken, so the edit has to come again
                self.applied = before
                raise
        if refusal:
            raise refusal

    def receipt(self, editor: str) -> dict[str, Any]:
        return {"to": editor, "client": self.client, "applied": self.applied, "refused": self.refused.get(editor)}
