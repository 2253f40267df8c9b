"""The audit's report, for a terminal and for a notebook."""

import textwrap
from collections.abc import Callable
from functools import cached_property
from html import escape

import numpy as np
lazy import pandas as pd

from qlearning.experiment.progress import Progress
from qlearning.marking.audit.diagnosis import Diagnosis
from qlearning.marking.audit.judging import judged
from qlearning.marking.audit.sketches import Sketch
from qlearning.marking.audit.updates import LARGEST
from qlearning.marking.audit.watching import Watcher
from qlearning.problems import InputError, Problem, words
lazy from qlearning.publishing import notebook

NO_CAUSE = (
    "The audit names no cause for this step. A reward that the loop changes, planning, replay, traces or a second "
    "table would all show like this, and so would a mistake that it does not know."
)


class Report(Diagnosis):
    """`result` is the table's verdict, at the loop's own γ where that shows. It is None without an exact answer."""

    def __init__(self, watcher: Watcher, problem: Callable[[], Problem]) -> None:
        super().__init__(watcher)
        self._returns, self._lengths = np.array(watcher.returns), np.array(watcher.lengths)
        self.result: Progress | None = None
        self._judgement = ""
        if not self.steps:
            return
        try:
            self.result = judged(watcher, problem() if self.gamma is None else problem().but(gamma=self.gamma))
            self._judgement = f"Your table, judged with γ = {words.number(self.result.judge.gamma)}: "
            self._judgement += self.result.headline
        except InputError as refusal:
            self._judgement = f"Your table is not judged. {refusal}"

    @property
    def verdict(self) -> str | None:
        return self.result.verdict if self.result else None

    @cached_property
    def curves(self) -> pd.DataFrame:
        """A row for each episode."""
        episodes = pd.RangeIndex(1, self.episodes + 1, name="episode")
        seen = {"return": self._returns, "steps": self._lengths}
        return self.result.curves if self.result else pd.DataFrame(seen, index=episodes)

    def _paragraphs(self) -> list[tuple[str, str]]:
        """Each with the line of code that goes with it, if any."""
        paragraphs = [(f"{fault.code}: {fault.message} Write:", fault.line) for fault in self.faults]
        if self.unexplained:
            paragraphs.append((f"{self.unexplained.message} {NO_CAUSE}", ""))
        run = f"It ran {words.count(self.episodes, 'episode')} and {words.count(self.steps, 'step')}."
        return [*paragraphs, (f"{run} {self._judgement}", "")] if self.steps else paragraphs

    def _sketches(self) -> list[Sketch]:
        if self.episodes < 2:
            return []
        sketches = [Sketch.of_episodes("Return", self._returns), Sketch.of_episodes("Steps", self._lengths)]
        if self.result and self.result.best is not None:
            points, model = self.result.checkpoints, self.result.model
            title = f"Greedy {'cost' if model.costs else 'value'}"
            sketches += [
                Sketch.of_checks(title, points.episodes, model.shown(points.worth)),
                Sketch.of_checks("Gap to Q*", points.episodes, points.error),
            ]
        return [sketch for sketch in sketches if np.isfinite(sketch.values).any()]

    def __repr__(self) -> str:
        parts = [textwrap.fill(text, 100) + f"\n    {line}" * bool(line) for text, line in self._paragraphs()]
        curves = "\n".join(sketch.text() for sketch in self._sketches())
        return "\n\n".join(filter(None, [self.headline, *parts, curves]))

    def _repr_html_(self) -> str:
        drawable = self.result and np.abs(self.result.q).max(initial=0) < LARGEST
        board = notebook.board(self.result) if drawable else ""
        parts = [
            f"<p>{escape(text)}</p>" + f"<pre>{escape(line)}</pre>" * bool(line) for text, line in self._paragraphs()
        ]
        curves = "".join(sketch.svg(self.episodes) for sketch in self._sketches())
        return f"<p><b>{escape(self.headline)}</b></p>{''.join(parts)}{board}<div>{curves}</div>"
