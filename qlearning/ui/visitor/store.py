"""A tab's work as the browser keeps it: a short index, and parts that are named after their content.

A part is sent until the browser says that it has it. So any one answer is enough to store the work whole, and an edit
costs no more for all else that the tab holds. web/tab.js is the other end.
"""

import base64
import hashlib
import json
import secrets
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
        self.index, self._name, self._version = "", secrets.token_hex(8), 0
        self._since: dict[str, int] = {}  # for each part, the version from which every index has named it
        self._names: dict[int, tuple[Any, str]] = {}  # by identity, so that a large part is hashed once

    def pack(self, visitor: Session) -> dict[str, Any]:
        """The index, the names of all parts, and the parts that the browser may not have."""
        names, since, unsent = {}, {}, {}
        store, version = visitor.channel.stored or ("", 0)
        stored = version if store == self._name else 0

        def part(value: Any, as_text: Callable[[Any], str] = _as_text) -> str:
            _, name = names[id(value)] = self._names.get(id(value)) or (value, name_of(as_text(value)))
            since[name] = self._since.get(name, self._version + 1)
            if since[name] > stored:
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
        text = json.dumps(index)
        self._version += text != self.index
        self.index, self._names, self._since = text, names, since
        return {"index": text, "names": sorted(since), "parts": unsent, "version": (self._name, self._version)}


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
