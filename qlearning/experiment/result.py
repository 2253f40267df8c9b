"""What training came to."""

import copy
from functools import cached_property
from typing import Any

lazy import plotly.graph_objects as go

from qlearning.experiment.diagnosis import Diagnosis
from qlearning.experiment.progress import Progress
from qlearning.experiment.spec import Earlier, Experiment
from qlearning.experiment.trainer import Trainer
from qlearning.judging import findings
from qlearning.judging.finding import Finding
from qlearning.learning.algorithms import ALGORITHMS
from qlearning.problems import Problem, words
from qlearning.problems.model import Flags, Floats
lazy from qlearning.publishing import notebook
lazy from qlearning.publishing.results import run_page

LASTING = {"on-policy", "rate-too-high", "rate-zero", "bonus", "faded-goal", "discount-detour"}


class Result(Progress):
    def __init__(self, trainer: Trainer) -> None:
        attempt = trainer.attempt
        if attempt.learner.era is not attempt.setup.eras[-1]:  # stopped before the world's last change
            attempt = copy.copy(attempt)
            attempt.learner, attempt.run = attempt.learner.copy(), attempt.run.copy()
            attempt.catch_up()
        learner = attempt.learner
        episodes = learner.returns, learner.lengths, learner.successes  # the learner only appends
        super().__init__(attempt.run, learner.snapshot(), *episodes, learner.visits, learner.era.initial)
        self.experiment, self.resolved, self.eras = trainer.experiment, trainer.settings, learner.eras
        self.finished, self.seconds, self.changes = trainer.finished, trainer.seconds, list(learner.changes)
        #: The recipe of the run that is shown: "textbook" or "assisted".
        self.recipe: str = self.resolved.recipe
        #: Under textbook-first, the plain run that failed before this one.
        self.plain_attempt: Experiment | None = trainer.plain_failed if self.recipe == "assisted" else None
        self.final_epsilon = float(learner.now["temperature" if self.resolved.exploration == "softmax" else "epsilon"])

    def to_html(self) -> str:
        """A web page of this run that needs no server."""
        return run_page(self)

    def figure(self, measure: str = "return") -> go.Figure:
        """The learning curve: by episode, "return", "steps", "success", the greedy policy's "value" or Q's "error"."""
        return notebook.run_figure(self, measure)

    def _pictures(self) -> str:
        return notebook.board(self) + (notebook.chart(self.figure()) if self.episodes else "")

    @property
    def settings(self) -> dict[str, Any]:
        """Every setting that had an effect, as it was resolved."""
        resolved, matters = self.resolved._asdict(), self.experiment.settings.matters
        if not (self.resolved.episodes or self.resolved.steps):
            resolved["episodes"] = self.episodes - max(self.changes, default=0)
        return {name: value for name, value in resolved.items() if value is not None and matters(name)}

    @property
    def assistance(self) -> str:
        """One sentence on what was added to the textbook's algorithm, if anything was."""
        settings, added = self.resolved, []
        if settings.scouting:
            added.append(
                "scouts that try every move in turn between episodes"
                + ", with evenly spread luck" * self.model.stochastic
            )
        if self._starts_low:
            added.append(f"a pessimistic start from {words.brief(settings.initial_q)}")
        if settings.learning_gamma is not None:
            added.append(f"learning with γ = {words.number(settings.learning_gamma)}")
        if settings.step_charge:
            added.append(f"a charge of {words.number(settings.step_charge)} for each step")
        if not added:
            return ""
        listed = "; ".join(added[:-1]) + "; and " * (len(added) > 1) + added[-1]
        failed = f"Plain {ALGORITHMS[settings.algorithm].title} did not end optimal, so this run adds"
        return f"{failed if self.plain_attempt else 'This run adds'} {listed}."

    @property
    def _starts_low(self) -> bool:
        return self.initial < 0 and self.experiment.settings.initial_q is None

    @property
    def known(self) -> Flags:
        return self.known_in(self.tops) if self._starts_low else super().known

    def known_in(self, tops: Floats) -> Flags:
        """A value below the floor that it started from has not come from any route."""
        floor = self._starts_low and not self.model.stochastic
        return super().known_in(tops) & ((tops > self.initial) | (not floor))

    @property
    def headline(self) -> str:
        if (since := self._settled_at) is None or not (episode := self.optimal_from):
            return super().headline
        if self.resolved.scouting:  # scouts did most of the work, so an episode's number would mislead
            return f"{super().headline} · within {words.count(int(self.checkpoints.updates[since]), 'update')}"
        exactly = episode == 1 or episode - 1 in self.checkpoints.episodes
        return f"{super().headline} · found {'in' if exactly else 'by'} episode {episode:,}"

    def _yet(self) -> str:
        return "" if LASTING & {finding.code for finding in self.findings} else " yet"

    @cached_property
    def findings(self) -> list[Finding]:
        diagnosis = Diagnosis(self, self.experiment, self.resolved, self.finished, self.final_epsilon)
        return [*findings.of_problem(self.problem, self.judge), *diagnosis.findings()]

    def carried_on(self, problem: Problem) -> Experiment:
        """The experiment in which this very run goes on, with its table, once the world has become `problem`."""
        settings, earlier = self.experiment.settings, self.experiment.earlier
        same = {name: getattr(self.resolved, name) for name in ("learning_gamma", "step_charge")}
        if settings.recipe == "textbook-first":
            same["recipe"] = self.recipe
        if settings.steps:
            same["steps"] = self.steps + max(settings.steps - max((each.until for each in earlier), default=0), 1)
        return Experiment(problem, settings.but(**same), (*earlier, Earlier(self.experiment.problem, self.steps)))
