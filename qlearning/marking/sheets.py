"""A class's marks: a row for each file."""

from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass
from html import escape
from typing import Any, NamedTuple

lazy import pandas as pd

from qlearning.marking.marking import Marking
from qlearning.problems import InputError, words


class HandIn(NamedTuple):
    name: str
    size: int
    read: Callable[[], Any]


@dataclass
class Row:
    file: str
    optimal: bool | None = None
    value: float | None = None
    share_right: float | None = None
    cause: str = ""
    identical_to: str = ""
    error: str = ""  # why the file could not be marked


class Sheet:
    def __init__(self, files: Sequence[HandIn], mark: Callable[[Any], Marking]) -> None:
        self.files, self.mark = files, mark
        self.rows: list[Row] = []
        alike: dict[bytes, list[Row]] = {}
        for file in files:
            try:
                marking = mark(file.read())
            except InputError as refusal:
                self.rows.append(Row(file.name, error=str(refusal)))
                continue
            cause = ", ".join(cause.code for cause in marking.causes)
            self.rows.append(Row(file.name, marking.verdict == "optimal", marking.value, marking.share_right, cause))
            alike.setdefault(marking.fingerprint, []).append(self.rows[-1])
        for first, *others in alike.values():
            for row in others:
                row.identical_to, first.identical_to = first.file, first.identical_to or row.file

    @property
    def headline(self) -> str:
        optimal, unread = sum(bool(row.optimal) for row in self.rows), sum(bool(row.error) for row in self.rows)
        headline = f"{words.count(len(self.rows), 'file')} · {optimal:,} with an optimal policy"
        return headline + f" · {unread:,} could not be read" * bool(unread)

    @property
    def table(self) -> pd.DataFrame:
        kinds = {"optimal": "boolean", "value": float, "share_right": float}
        return pd.DataFrame(map(asdict, self.rows)).astype(kinds)

    def __repr__(self) -> str:
        return f"<Sheet: {self.headline}>"

    def _repr_html_(self) -> str:
        return f"<p><b>{escape(self.headline)}</b></p>{self.table.to_html(index=False, na_rep='')}"
