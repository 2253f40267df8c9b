"""A tab's work as the browser keeps it: a short index, and parts that are named after their content.

A part is sent once, so an edit costs no more for all else that the tab holds. web/tab.js is the other end.
"""

import base64
import hashlib
import json
from collections.abc import Callable, Mapping
from typing import Any

from qlearning.experiment.comparison_setup import ComparisonSetup
from qlearning.ui.visitor.session import Draft, Moment, Session, Workspace


def name_of(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:16]


def _as_text(value: Any) -> str:
    return json.dumps(["bytes", base64.b64encode(value).decode()] if isinstance(value, bytes) else ["json", value])


def _from_text(text: str) -> Any:
    form, value = json.loads(text)
    return base64.b64decode(value) if form == "bytes" else value


class Store:
    def __init__(self) -> None:
        self.sent: set[str] = set()
        self._names: dict[int, tuple[Any, str]] = {}  # by identity, so that a large part is hashed once

    def pack(self, visitor: Session) -> dict[str, Any]:
        """The index, the names of all parts, and the parts that the browser has not been sent."""
        names, unsent = {}, {}

        def part(value: Any, as_text: Callable[[Any], str] = _as_text) -> str:
            _, name = names[id(value)] = self._names.get(id(value)) or (value, name_of(as_text(value)))
            if name not in self.sent:
                unsent[name] = as_text(value)
            return name

        def moments(listed: list[Moment]) -> list[Any]:
            return [(part(token, str), example, part(typed)) for token, example, typed in listed]

        def described(workspace: Workspace) -> dict[str, Any]:
            return {
                "past": moments([*workspace.past, workspace.draft.moment]),
                "future": moments(workspace.future),
                "setup": workspace.setup and workspace.setup.fields(),
                "kept": {key: part(value) for key, value in workspace.kept.items()},
            }

        index = {
            "kind": visitor.kind,
            "workspaces": {kind: described(workspace) for kind, workspace in visitor.workspaces.items()},
            "kept": {key: part(value) for key, value in visitor.kept.items()},
            "applied": (visitor.channel.client, visitor.channel.applied),
            "addresses": visitor.addresses,
        }
        self._names, self.sent = names, {name for _, name in names.values()}
        return {"index": json.dumps(index), "names": sorted(self.sent), "parts": unsent}


def restore(visitor: Session, text: str, parts: Mapping[str, str]) -> None:
    """The browser may have cleared some parts away. What is left is restored."""

    def values(kept: dict[str, str]) -> dict[str, Any]:
        return {key: _from_text(parts[name]) for key, name in kept.items() if name in parts}

    def moments(listed: list[Any]) -> list[Moment]:
        whole = [moment for moment in listed if moment[0] in parts and moment[2] in parts]
        return [Moment(parts[token], example, _from_text(parts[typed])) for token, example, typed in whole]

    index = json.loads(text)
    visitor.kept, visitor.addresses = values(index["kept"]), index["addresses"]
    visitor.channel.client, visitor.channel.applied = index["applied"]
    for kind, workspace in visitor.workspaces.items():
        if stored := index["workspaces"].get(kind):
            workspace.past, workspace.future = moments(stored["past"]), moments(stored["future"])
            workspace.draft = Draft.at(workspace.past.pop()) if workspace.past else workspace.draft
            workspace.setup = stored["setup"] and ComparisonSetup(**stored["setup"])
            workspace.kept = values(stored["kept"])
            visitor.kind = kind if kind == index["kind"] else visitor.kind
