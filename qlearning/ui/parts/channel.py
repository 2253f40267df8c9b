"""Edits from the browser, each applied once and in order. web/edits.js is the other end."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from qlearning.problems import InputError

Edit = dict[str, Any]


@dataclass
class Channel:
    client: str = ""
    applied: int = 0
    stored: tuple[str, int] | None = None  # the version of the work that the browser last said it holds
    waiting: list[Edit] = field(default_factory=list)
    editors: dict[str, Callable[[Edit], object]] = field(default_factory=dict)  # by the key of their component
    refused: dict[str, tuple[int, str]] = field(default_factory=dict)  # an editor's latest edit, if it was refused

    def receive(self, message: dict[str, Any]) -> None:
        """The browser sends every edit that has not been acknowledged, so some may have been seen before."""
        if message["client"] != self.client:
            self.client, self.applied = message["client"], 0
        self.stored = message.get("stored")
        self.waiting = [edit for edit in message["edits"] if edit["number"] > self.applied]
        self.catch_up()

    @property
    def can_go_on(self) -> bool:
        return bool(self.waiting) and self.waiting[0]["to"] in self.editors

    def catch_up(self, page_is_whole: bool = False) -> None:
        """After a reload, an edit may come before its editor is drawn. It waits for as long as that can still be."""
        refusal = None
        while self.can_go_on or (self.waiting and page_is_whole):
            edit = self.waiting[0]
            self.refused.pop(editor := edit["to"], None)
            try:
                if editor in self.editors:
                    self.editors[editor](edit | {"client": self.client})
            except InputError as error:
                refusal, self.refused[editor] = error, (edit["number"], str(error))
            except Exception:  # a fault of ours must not hold up the edits behind it
                self.applied = self.waiting.pop(0)["number"]
                raise
            self.applied = self.waiting.pop(0)["number"]
        if refusal:
            raise refusal

    def receipt(self, editor: str) -> dict[str, Any]:
        return {"to": editor, "client": self.client, "applied": self.applied, "refused": self.refused.get(editor)}
