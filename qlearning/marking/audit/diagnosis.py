"""What the watched steps add up to: the rule, its α and γ, and the faults."""

from dataclasses import replace

import numpy as np

from qlearning.marking.audit import faults
from qlearning.marking.audit.faults import Fault, Sighting
from qlearning.marking.audit.fitting import Fit, best_fit, first_stray
from qlearning.marking.audit.updates import Updates
from qlearning.marking.audit.watching import Watcher
from qlearning.problems import words

TITLES = {"q-learning": "Q-learning", "sarsa": "SARSA", "expected-sarsa": "Expected SARSA"}


class Diagnosis:
    def __init__(self, watcher: Watcher) -> None:
        self.steps, self.episodes = watcher.steps, len(watcher.returns)
        self.rule: str | None = None
        #: Where α falls, these are its first and its last value that the updates show.
        self.alpha: float | None = None
        self.final_alpha: float | None = None
        self.gamma: float | None = None
        self.faults: list[Fault] = []
        #: The first step that neither the rule nor a fault accounts for.
        self.unexplained: Sighting | None = None
        self._fit: Fit | None = None
        steps = watcher.sample.steps()
        updates = Updates(steps, watcher.table.number_type()) if steps else None
        if updates and updates.steps:
            self._examine(watcher, updates)
        self.faults += faults.of_choices(watcher, updates)
        self.faults.sort(key=lambda fault: fault.step)

    def _examine(self, watcher: Watcher, updates: Updates) -> None:
        fit, standstill = best_fit(updates), faults.first_standstill(updates)
        # Whole numbers are enough for α = 1 and γ = 1. Otherwise, losing the fractions can look like γ = 0.
        whole = watcher.table.number_type().kind != "f"
        if whole and not (fit and fit.gamma and fit.explained[updates.learns].all()):
            if standstill is not None:
                self.faults.append(faults.of_table("integer-table", updates, standstill))
            elif watcher.changes:
                self.unexplained = faults.sighting(updates, first_stray(updates))
        elif fit:
            self._adopt(fit)
        elif not watcher.table_is_untouched():
            self.unexplained = faults.sighting(updates, first_stray(updates))
        elif standstill is not None:
            self.faults.append(faults.of_table("no-updates", updates, standstill))

    def _adopt(self, fit: Fit) -> None:
        self._fit, self.gamma = fit, fit.gamma if fit.settled else None
        if fit.settled or fit.gamma is None:
            ends = fit.alphas[[0, -1]] if fit.decays else [np.median(fit.alphas)] * 2
            self.alpha, self.final_alpha = (float(f"{alpha:.4g}") for alpha in ends)
        rival = replace(fit.loop, lookahead="taken" if fit.loop.rule == "q-learning" else "max")
        if fit.settled and (fit.showing(rival) & fit.updates.learns).any():
            self.rule = fit.loop.rule
        self.faults += faults.of_fit(fit)
        if fit.strays.any():
            self.unexplained = faults.sighting(fit.updates, int(fit.strays.argmax()), fit)

    @property
    def headline(self) -> str:
        found = words.count(len(self.faults), "fault") if self.faults else "no fault found"
        if self._fit and self.alpha is None:
            return f"Your loop's updates are too few or too alike to settle its rule, α and γ · {found}"
        if self._fit:
            rule = f"runs {TITLES[self.rule]}" if self.rule else "fits Q-learning and SARSA alike so far,"
            but = ", but for some steps" * bool(self.unexplained)
            return f"Your loop {rule} with {self._settings(self._fit)}{but} · {found}"
        if self.unexplained:
            return "The audit cannot match your loop's updates to Q-learning, SARSA or Expected SARSA"
        if self.faults:
            return f"Your loop has {found}"
        if not self.steps:
            return "Your loop has taken no step in the audited environment"
        return "Your loop has had nothing to learn from so far, so its rule does not show"

    def _settings(self, fit: Fit) -> str:
        assert self.alpha is not None and self.final_alpha is not None
        alpha = f"α = {words.number(self.alpha)}"
        if fit.decays:
            alpha = f"α going from {words.number(self.alpha)} to {words.number(self.final_alpha)} {fit.clock}"
        return alpha if self.gamma is None else f"{alpha} and γ = {words.number(self.gamma)}"
