"""The exact answer, and what a planner came to, in the person's own names and units."""

from functools import cached_property
from html import escape
from typing import Any

import numpy as np
lazy import pandas as pd

from qlearning.experiment.plan_setup import METHODS
from qlearning.experiment.planner import Planner
from qlearning.judging import answer, findings
from qlearning.judging.cures import shuns_goal
from qlearning.judging.finding import Finding
from qlearning.planning.mixed import best_moves, evenly, exact_values, first_choices, may_come_to, transitions
from qlearning.problems import Problem, words
from qlearning.problems.model import Flags, Floats


class ByState:
    """Values and chosen moves, listed state by state."""

    problem: Problem
    tops: Floats
    chosen: Flags  # per move

    @property
    def values(self) -> pd.Series:
        return self.problem.per_state(self.problem.model.shown(self.tops))

    @property
    def actions(self) -> pd.Series:
        """The policy: a list of each state's actions, with every one that ties."""
        model, names = self.problem.model, self.problem.actions
        listed: Any = np.fromiter(([] for _ in range(model.states)), object, model.states)
        for state, action in zip(model.state_of[self.chosen].tolist(), model.action[self.chosen].tolist(), strict=True):
            listed[state].append(names[action])
        return self.problem.per_state(listed).rename("actions")


class Solution(ByState, answer.Solution):
    """The exact answer."""

    def __init__(self, problem: Problem) -> None:
        super().__init__(problem)
        self.chosen = self.tied


class Plan(ByState):
    """Where a planner stands. Its policy is the one evaluated, or for value iteration, the greedy one."""

    def __init__(self, planner: Planner, remarks: tuple[str, ...] = ()) -> None:
        self.problem, self.model, self.judge = planner.problem, planner.model, planner.judge
        self.method, self.sweeps, self.rounds = planner.method, planner.now.sweeps, planner.now.round
        self.changes, self._remarks = np.array(planner.changes), remarks
        model, judge, step = self.model, self.judge, planner.now.step
        self.q = model.backup(step.values, judge.gamma)
        self.chances = evenly(model, best_moves(model, self.q)) if step.policy is None else step.policy
        self.chosen = self.chances > 0
        self._solved = step.kind in ("exact", "improvement")
        self._settled = planner.finished and planner.asked_sweeps is None and step.policy is None
        self._restless = planner.moved() if self._settled else np.zeros(model.states, bool)
        self.tops = np.where(self._restless, np.nan, step.values)
        evaluated = step.kind == "exact" or (self._solved and (self.chances == planner.now.before.policy).all())
        known = evaluated and judge.truth is judge.target
        self._worths = step.values if known else exact_values(model, judge.truth.gamma, self.chances)
        worth = self._worths[model.starts].mean()
        self._lossless = bool(judge.matches(np.array([worth]), judge.truth, 0)[0])
        self.verdict = judge.verdict(self._is_optimal())
        #: The exact value from the start of this policy, and of the best one.
        self.value = float(model.shown(worth)) if np.isfinite(worth) else None
        self.best = judge.shown(judge.truth.best)
        if self.method == "policy-iteration" and evaluated and self.verdict == "optimal":
            self.chosen = self.chosen | (best_moves(model, self.q) & np.isfinite(self.q))
        if self.method != "policy-evaluation":
            self.chosen = self.chosen & np.isfinite(self.tops)[model.state_of]

    def _is_optimal(self) -> bool:
        """A policy with one action to a state is judged as a learned one is. One that mixes has to lose nothing."""
        mixes = self.chosen.sum() > (~self.model.terminal).sum()
        if mixes and not (self._lossless and self.judge.goal_fades):
            return self._lossless
        return bool(self.judge.judged(first_choices(self.model, self.chosen)[None])[1][0])

    @property
    def q_table(self) -> pd.DataFrame:
        return self.problem.table(self.model.shown(self.q))

    @property
    def headline(self) -> str:
        sweeps, noun = words.count(self.sweeps, "sweep"), "cost" if self.model.costs else "value"
        if self.method == "policy-evaluation":
            done, whose = "" if self._solved else f"After {sweeps}", "the policy"
        elif self.method == "policy-iteration":
            done, whose = f"After {words.count(self.rounds, 'round') if self._solved else sweeps}", "the policy"
        else:
            settled = self._settled and not self._restless[self.model.starts].any()
            done, whose = f"{'Settled after' if settled else 'After'} {sweeps}", "the greedy policy"
        value, best = words.apart(*(np.nan if number is None else number for number in (self.value, self.best)))
        if self.verdict == "unbounded" and (self.value is None or self.method != "policy-evaluation"):
            judged = "a cycle pays without end, so no policy is best"
        elif self.value is None:
            lost = "may never end, so it has no finite" if self._stuck.any() else "takes too long to end to be given a"
            judged = f"{whose} {lost} {noun}"
        elif self.best is None:
            judged = f"{whose} has {noun} {value}, and " + (
                "there is no route to a goal" if self.verdict == "no-route" else "a cycle pays without end"
            )
        elif self._lossless and self.verdict == "optimal":
            judged = f"{whose} is optimal, with {noun} {words.brief(self.value)}"
        elif self._lossless:
            judged = f"{whose} has the best {noun} to rounding, but does not make for the goal"
        else:
            judged = f"{whose} has {noun} {value}, the best is {best}"
        return f"{done}: {judged}" if done else judged[0].upper() + judged[1:]

    @cached_property
    def findings(self) -> list[Finding]:
        found = [Finding("reading", remark) for remark in self._remarks]
        found += filter(None, [self._never_settles(), self._never_ends(), self._loses(), self._penalty()])
        return [*found, *findings.of_problem(self.problem, self.judge)]

    @property
    def good(self) -> bool:
        """Optimal, where the best policy is not one that shuns the goal."""
        return self.verdict == "optimal" and not shuns_goal(self.judge.truth)

    @cached_property
    def _stuck(self) -> Flags:
        """The states from which the policy never ends."""
        return ~may_come_to(transitions(self.model, self.chances), np.isfinite(self._worths))

    def _some(self, states: Flags) -> tuple[list[int], str]:
        listed = np.flatnonzero(states).tolist()
        such_as = f"{words.count(len(listed), self.problem.noun)}, such as " * (len(listed) > 1)
        return listed, f"{such_as}{self.problem.name(listed[0])}"

    def _never_settles(self) -> Finding | None:
        if not self._restless.any():
            return None
        states, where = self._some(self._restless)
        return Finding("never-settles", f"The sweeps were still changing {where}, so no value is given there.", states)

    def _never_ends(self) -> Finding | None:
        endless = np.isinf(self._worths) & np.isfinite(self.judge.truth.values)
        if not endless.any():
            return None
        stuck = self._stuck
        states, where = self._some(stuck if stuck.any() else endless)
        message = (
            f"The policy never ends from {where}. With nothing discounted, the sum has no limit there, "
            f"nor in any {self.problem.noun} that may lead there."
            if stuck.any()
            else f"From {where}, the policy takes too many steps to end for a value to be worked out."
        )
        return Finding("never-ends", message, states)

    def _loses(self) -> Finding | None:
        """What the policy loses, and the states in which it gives that away."""
        model, truth, noun = self.model, self.judge.truth, self.problem.noun
        wrong = (self.chances > 0) & ~truth.tied & np.isfinite(truth.values)[model.state_of]
        if self.best is None or self.value is None or not wrong.any():
            return None
        moves = np.flatnonzero(wrong)
        worst = moves[np.argmax(self.chances[moves] * (truth.values[model.state_of[moves]] - truth.q[moves]))]
        state, states = int(model.state_of[worst]), np.unique(model.state_of[moves]).tolist()
        right = self.problem.move_name(int(truth.policy[state]))
        if self._lossless:
            lead = "From the start it loses nothing, but it"
        else:
            lead = f"From the start it loses {words.brief(abs(self.best - self.value))} against the best. It"
        message = (
            f"{lead} can take a worse action in {words.count(len(states), noun)}. The worst mistake is in "
            f"{self.problem.name(state)}: {self.problem.move_name(worst)}, where the best is {right}."
        )
        return Finding("loses", message, states)

    def _penalty(self) -> Finding | None:
        if not self.model.penalty:
            return None
        return Finding("penalty", f"Ending anywhere but a goal counts as {words.number(self.model.penalty)} here.")

    def __repr__(self) -> str:
        return f"<{METHODS[self.method]}: {self.headline}>"

    def _repr_html_(self) -> str:
        notes = "".join(f"<p>{escape(finding.message)}</p>" for finding in self.findings)
        table = self.values.to_frame().join(self.actions).to_html(max_rows=20, float_format=words.number)
        return f"<p><b>{escape(self.headline)}</b></p>{notes}{table}"
