"""One visitor's work. Nothing in here is shared with another."""

import secrets
import threading
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, NamedTuple

import streamlit as st

from qlearning.experiment.comparison_setup import ComparisonSetup
from qlearning.experiment.spec import Experiment
from qlearning.files import documents
from qlearning.files.documents import Document
from qlearning.presets import PRESETS
from qlearning.problems import Problem
from qlearning.ui.pages import FIRST_EXAMPLES
from qlearning.ui.parts.channel import Channel, Edit
from qlearning.ui.visitor import memory
from qlearning.ui.visitor.training import Training
lazy from qlearning.ui.visitor.comparing import Comparing

RECIPE = "textbook-first"
KEEP_LEARNING = "settings before keep learning"
FIXED_BY_CARRYING_ON = ("recipe", "steps", "learning_gamma", "step_charge")
NO_PART_OF_THE_WORLD = {"positions": None}  # of a graph's nodes
UNDO_STEPS = 200
UNDO_BYTES = 20 * 2**20


def _textbook_first(experiment: Experiment) -> Experiment:
    """The dashboard's own recipe, unless the settings name or imply one."""
    settings = experiment.settings
    return experiment if settings.recipe or settings.recipe_in_force == "textbook" else experiment.but(recipe=RECIPE)


class Moment(NamedTuple):
    """A draft, packed."""

    token: str
    example: str | None
    typed: Any


class Draft:
    """An experiment as it stands after one edit, and all that is worked out from it."""

    def __init__(self, experiment: Experiment, example: str | None, typed: Any = None) -> None:
        self.experiment, self.example, self.training = experiment, example, Training(experiment)
        self.unseen = True  # its result
        self.zoomed = False  # far enough for the board to need every Q-value
        self.typed = typed  # what was typed, as a JSON value, where the problem cannot hold it

    @classmethod
    def at(cls, moment: Moment) -> Draft:
        draft = cls(documents.unpack(moment.token, documents.PACKED_BYTES).experiment, moment.example, moment.typed)
        draft.token = moment.token
        return draft

    @property
    def moment(self) -> Moment:
        return Moment(self.token, self.example, self.typed)

    @cached_property
    def token(self) -> str:
        return documents.pack(Document(self.experiment))


class Workspace:
    """One kind of problem, as it is being worked on. Its history is kept packed, which bounds its size."""

    def __init__(self, kind: str) -> None:
        self.kind, example = kind, FIRST_EXAMPLES[kind]
        self.draft = Draft(_textbook_first(PRESETS[example].experiment), example)
        self.past: list[Moment] = []
        self.future: list[Moment] = []
        self.setup: ComparisonSetup | None = None  # until the person chooses one
        self.comparing: Comparing | None = None
        self.timeline = False
        #: What pages keep about this problem: JSON values or bytes, each replaced whole when it changes.
        self.kept: dict[str, Any] = {}
        self.chart: Any = None
        self.open_stroke: object = None
        self._gesture: object = None
        self._trained: Draft | None = None  # the last one that took long to train, which Undo brings back trained

    @property
    def experiment(self) -> Experiment:
        return self.draft.experiment

    @property
    def problem(self) -> Any:
        return self.draft.experiment.problem

    def replace(self, experiment: Experiment, example: str | None, gesture: object = None, typed: Any = None) -> None:
        """Edits with the same `gesture` are undone together."""
        before, same = self.draft, experiment == self.experiment
        if same and typed == before.typed:
            before.example = example
            return
        memory.hold(self, self._size_with(experiment.problem))
        if gesture is None or gesture != self._gesture:
            self.past.append(before.moment)
            while len(self.past) > 1 and (
                len(self.past) > UNDO_STEPS or sum(len(each.token) for each in self.past) > UNDO_BYTES
            ):
                del self.past[0]
        self.future.clear()
        self._leave_for(Draft(experiment, example, typed), gesture)
        if same:
            self.draft.training = before.training

    def _size_with(self, problem: Problem) -> int:
        uploads = sum(len(value) for value in self.kept.values() if isinstance(value, bytes | str))
        return memory.size_of(problem) + uploads + sum(len(moment.token) for moment in self.past[:-1])

    def change(self, gesture: object = None, /, **changes: Any) -> None:
        """Change rules or settings. γ is the agent's own patience, so it does not change the world."""
        rules = {name: changes.pop(name) for name in changes.keys() & self.problem.fields().keys() - {"gamma"}}
        experiment = self._in_world(self.problem.but(**rules), gesture) if rules else self.experiment
        self.replace(experiment.but(**changes), self.draft.example, gesture, self.draft.typed)

    def edit(self, problem: Problem, gesture: object = None, typed: Any = None) -> None:
        self.replace(self._in_world(problem, gesture), self.draft.example, gesture, typed)

    def _in_world(self, problem: Problem, gesture: object) -> Experiment:
        experiment = self.experiment
        if problem.fields() | NO_PART_OF_THE_WORLD == experiment.problem.fields() | NO_PART_OF_THE_WORLD:
            return replace(experiment, problem=problem)
        if not self.keeps_learning:
            return Experiment(problem, experiment.settings)
        # A world that the agent has not finished with, such as half of a stroke, is no part of its story.
        result = self.draft.training.result() if gesture is None or gesture != self._gesture else None
        return result.carried_on(problem) if result and result.finished else replace(experiment, problem=problem)

    @property
    def keeps_learning(self) -> bool:
        return KEEP_LEARNING in self.kept or bool(self.experiment.earlier)

    def keep_learning(self, on: bool) -> None:
        """Carrying on fixes some settings, which switching off sets free again."""
        if on:
            self.kept[KEEP_LEARNING] = {name: getattr(self.experiment.settings, name) for name in FIXED_BY_CARRYING_ON}
        elif self.experiment.earlier:
            self.change(earlier=(), **self.kept.pop(KEEP_LEARNING, {}))
        else:
            self.kept.pop(KEEP_LEARNING, None)

    def undo(self) -> None:
        self._travel(self.past, self.future)

    def redo(self) -> None:
        self._travel(self.future, self.past)

    def undoable(self, apply: Callable[[Edit], object]) -> Callable[[Edit], object]:
        """A handler of edits that takes Undo and Redo too, in their turn."""
        travels = {"undo": self.undo, "redo": self.redo}
        return lambda edit: travels[edit["tool"]]() if edit.get("tool") in travels else apply(edit)

    def _travel(self, source: list[Moment], target: list[Moment]) -> None:
        if source:
            target.append(self.draft.moment)
            moment, trained = source.pop(), self._trained
            self._leave_for(trained if trained and trained.moment == moment else Draft.at(moment))

    def _leave_for(self, draft: Draft, gesture: object = None) -> None:
        if self.draft.training.took_long:
            self._trained = self.draft
            self.draft.training.stop()
        self.draft, self._gesture = draft, gesture


@dataclass
class Control:
    """One life of a widget in the browser."""

    value: Any  # what it was made with, or what the person last gave it
    labels: list[str]  # of its options, by which the browser reports a choice
    key: str = field(default_factory=lambda: secrets.token_hex(8))


@dataclass
class Session:
    workspaces: dict[str, Workspace] = field(default_factory=lambda: {kind: Workspace(kind) for kind in FIRST_EXAMPLES})
    kind: str = "maze"  # what Compare, Steps and Check work on
    page: str = ""
    #: Held while the work changes. A run may begin while the last one is still in the middle of an edit.
    lock: threading.RLock = field(default_factory=threading.RLock)
    error: str = ""
    controls: dict[str, Control] = field(default_factory=dict)  # by their page and name
    refused: dict[str, str] = field(default_factory=dict)  # an error that belongs to one widget, by its key
    kept: dict[str, Any] = field(default_factory=dict)  # like a workspace's, for what belongs to no problem
    channel: Channel = field(default_factory=Channel)
    addresses: list[str] = field(default_factory=list)  # digests of those that this tab has left in its history
    dialog: Callable[[], None] | None = None  # the one that is open

    @property
    def workspace(self) -> Workspace:
        return self.workspaces[self.kind]

    def open(self, document: Document, example: str | None = None, saved: bool = False) -> None:
        """What was there before stays within reach of Undo. A `saved` experiment replays as it is."""
        problem = document.experiment.problem
        workspace, self.dialog = self.workspaces[problem.kind], None
        example = example or next((n for n, p in PRESETS.items() if p.experiment.problem == problem), None)
        workspace.replace(document.experiment if saved else _textbook_first(document.experiment), example)
        workspace.kept.pop(KEEP_LEARNING, None)
        workspace.setup = document.setup or (None if example else workspace.setup)
        self.kind, workspace.timeline = problem.kind, False


def current() -> Session:
    if "session" not in st.session_state:
        st.session_state["session"] = Session()
    return st.session_state["session"]
