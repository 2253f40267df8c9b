"""Where a visitor is on the Steps page. It is kept with the tab, and travels in a link."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from qlearning.ui.visitor import session

SOURCES = {"run": "The run", "drive": "Drive it yourself", "given": "Given episodes"}
LATEST = 10**15  # as a step's number: whichever is the last


class Place(NamedTuple):
    source: str = "run"
    steps: Mapping[str, int] = {"run": 1, "drive": LATEST, "given": 1}  # each source has its own
    update: int = 0  # which of the step's is spelled out
    quiz: bool = False

    @property
    def step(self) -> int:
        return self.steps[self.source]

    def query(self, step: int) -> dict[str, str]:
        said = {"from": self.source != "run" and self.source, "update": self.update and self.update + 1}
        said["quiz"] = int(self.quiz)
        return {"step": str(step)} | {name: str(value) for name, value in said.items() if value}


def current() -> Place:
    return Place(**session.current().kept.get("steps.place", {}))


def change(**changes: Any) -> None:
    session.current().kept["steps.place"] = current()._replace(**changes)._asdict()


def go(step: int, update: int = 0) -> None:
    place = current()
    change(steps={**place.steps, place.source: max(step, 0)}, update=update)


def open_link(query: Mapping[str, str]) -> None:
    def count(name: str) -> int:
        return int(text) if (text := query.get(name, "")).isdecimal() and len(text) < 16 else 1

    change(source=query["from"] if query.get("from") in SOURCES else "run", quiz=query.get("quiz") == "1")
    go(count("step"), max(count("update") - 1, 0))
