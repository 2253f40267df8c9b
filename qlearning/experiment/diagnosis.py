"""Findings about the training itself. A promise about other settings is made only once they have been tried."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from qlearning.experiment.progress import Progress
from qlearning.experiment.spec import Experiment
from qlearning.experiment.trainer import Trainer
from qlearning.judging import cures, findings
from qlearning.judging.finding import Finding, Fix, describe
from qlearning.learning.algorithms import ALGORITHMS
from qlearning.learning.settings import TUNING, Resolved
from qlearning.problems import words
from qlearning.problems.model import Floats

TRIAL_UPDATES = 2_000_000
USE_Q_LEARNING = Fix("Use Q-learning", {"algorithm": "q-learning"})


class Diagnosis:
    """`spread` is the ε, or the temperature, that the run ended with."""

    def __init__(
        self, result: Progress, experiment: Experiment, settings: Resolved, finished: bool, spread: float
    ) -> None:
        self.result, self.experiment, self.settings = result, experiment, settings
        self.finished, self.spread, self.learner = finished, spread, ALGORITHMS[settings.algorithm]
        self.problem, self.model, self.judge = result.problem, result.model, result.judge

    def findings(self) -> Iterator[Finding]:
        if self.judge.obstacle:
            return
        points = self.result.checkpoints
        learned = bool(points.learned[-1] or points.optimal[-1])
        yield from self._step_cap()
        yield from self._goal_never_seen(learned)
        if learned:
            yield from self._rate_too_high() if self._flickers() else ()
        elif not self.finished:
            yield self._undertrained("It has not finished: continue training.", None)
        else:
            yield from self._shortfall()

    def _shortfall(self) -> Iterator[Finding]:
        judge = self.judge
        if self.settings.alpha == 0:
            message = "With α = 0 no update changes the table, so nothing is learned."
            yield Finding("rate-zero", message, fix=self._way_out())
        elif not self._is_best_for_its_gamma():
            yield from self._unlearned()
        elif not judge.goal_fades:
            yield findings.dearer_route(self.problem, judge, self.result.policy)
        if judge.goal_fades and judge.gamma:  # at 0 it is said of the problem already
            yield findings.faded_goal(self.problem, judge)

    def _unlearned(self) -> Iterator[Finding]:
        settings = self.settings
        if self.learner.curious and settings.kappa:
            message = (
                f"{self.learner.title} adds a bonus to moves that have not been tried for a while, so its table does "
                "not hold plain values, and its greedy policy may be on its way to look at one."
            )
            fix = self._way_out() if self._trial(kappa=0) is None else Fix("Set κ to 0", {"kappa": 0})
            yield Finding("bonus", message, fix=fix)
        elif cautious := list(self._on_policy()):
            yield from cautious
        elif (settings.episodes or settings.steps) and (longer := self._trial(episodes=None, steps=None)) is not None:
            advice = f"It needs more training: these settings get there by episode {longer:,}."
            yield self._undertrained(advice, Fix("Train until it settles", {"episodes": None, "steps": None}))
        elif jumpy := list(self._rate_too_high()):
            yield from jumpy
        elif not any(self._goal_never_seen(learned=False)):
            greedy = self.spread == 0 and not settings.scouting
            advice = "It never explores, so it keeps to what it found first." if greedy else ""
            yield self._undertrained(advice or "These settings have not got there.", self._way_out())

    def _is_best_for_its_gamma(self) -> bool:
        """Whether the discount, and not the learner, is why it falls short."""
        if self.judge.truth is self.judge.target and not self.judge.goal_fades:
            return False
        worth = self.judge.policies.worth(self.result.policy[None], self.judge.gamma)
        return bool(self.judge.matches(worth, self.judge.target, 0)[0])

    def _way_out(self) -> Fix:
        """Each of these leaves less to go wrong than the one before."""
        settings = self.experiment.settings
        if settings.given().keys() & set(TUNING) or settings.recipe == "textbook":
            recipe = {"recipe": "textbook-first"} if settings.recipe == "textbook" else {}
            return Fix("Use automatic settings", dict.fromkeys(TUNING) | recipe)
        if settings.algorithm != "q-learning" and not self.learner.averages:
            return USE_Q_LEARNING
        if self.experiment.earlier:
            return Fix("Start afresh", {"earlier": ()})
        if self.judge.truth is not self.judge.target:
            return cures.set_gamma(1)
        if self.judge.gamma == 1 and not self.model.seeks_route:  # cycles that sum to nothing can hide the way
            return cures.set_gamma(0.9)
        if not self.learner.averages:
            return Fix("Use prioritized sweeping", {"algorithm": "prioritized-sweeping"})
        return Fix("Try another seed", {"seed": (self.settings.seed + 1) % 2**53})

    def _trial(self, **changes: Any) -> int | None:
        """The episode from which a run with other settings stays right, if a short try shows one."""
        trainer = Trainer(self.experiment.but(**changes), self.judge, film=False)
        trainer.advance(TRIAL_UPDATES // trainer.step_cost)
        points = trainer.checkpoints()
        since, same_recipe = points.since(points.learned), trainer.settings.recipe == self.settings.recipe
        return int(points.episodes[since]) if trainer.finished and same_recipe and since is not None else None

    def _step_cap(self) -> Iterator[Finding]:
        cap, truth = self.settings.max_steps, self.judge.truth
        if cap < len(truth.route.states) - 1 and truth.route.reaches_goal and not self.settings.random_starts:
            needed = self.model.hops_to_goal(truth.tied)[self.model.starts].min()
            if cap < needed < np.inf:
                message = (
                    f"Episodes are cut off after {words.count(cap, 'step')}, but the best route takes {int(needed):,}. "
                    "No episode can follow it to the end."
                )
                yield Finding("step-cap", message, [truth.route.states[cap]], Fix("Lift the cap", {"max_steps": None}))

    def _goal_never_seen(self, learned: bool) -> Iterator[Finding]:
        """Only of a run without scouts, whose episodes are all that it has seen."""
        result = self.result
        if result.successes.any() or self.settings.scouting or self.settings.steps or not self.finished:
            return
        if (
            result.episodes
            and self.model.has_goals
            and self.judge.truth.fate.goal
            and not cures.shuns_goal(self.judge.truth)
        ):
            if self.model.goal[self.model.starts].any():
                return
            message = (
                f"No episode reached a goal, in {words.count(result.episodes, 'episode')} of up to "
                f"{words.count(self.settings.max_steps, 'step')}. "
            )
            message += "It is right only by luck." if learned else "The agent cannot value what it has not seen."
            yield Finding("goal-never-seen", message, np.flatnonzero(self.model.goal).tolist(), self._way_out())

    def _undertrained(self, advice: str, fix: Fix | None) -> Finding:
        result, model, best = self.result, self.model, self.judge.target
        moves = result.policy[result.route.states]
        wrong = [move for move in moves[moves < model.moves].tolist() if not best.tied[move]]
        untried = int((result.visits[model.reachable[model.state_of]] == 0).sum())
        message = f"After {words.count(result.episodes, 'episode')} the table is unfinished"
        states = [int(model.state_of[move]) for move in wrong[:1]]
        if wrong and (better := best.policy[states[0]]) < model.moves:
            name = self.problem.move_name
            message += f": at {self.problem.name(states[0])} it takes {name(wrong[0])}, where {name(better)} is better"
        if untried:
            message += f", with {words.count(untried, 'move')} never tried"
        return Finding("undertrained", f"{message}. {advice}", states, fix)

    def _flickers(self) -> bool:
        """Whether a run that ended well only did so by luck."""
        points = self.result.checkpoints
        late = points.learned[points.episodes > 0.5 * points.episodes[-1]]
        return bool(len(late) > 8 and np.count_nonzero(late[:-1] & ~late[1:]) >= 2 and late.mean() < 0.75)

    def _rate_too_high(self) -> Iterator[Finding]:
        result, model, alpha = self.result, self.model, self.settings.alpha
        tries = result.visits[result.policy[model.starts][~model.terminal[model.starts]]].max(initial=0)
        if (
            not model.stochastic
            or self.settings.alpha_decay
            or self.learner.averages
            or alpha < 0.02
            or alpha * tries < 5
        ):
            return
        falling = {
            "alpha": None,
            "alpha_decay": None,
            "episodes": None,
            "steps": None,
            "epsilon": self.settings.epsilon,
        }
        helps = self._trial(**falling) is not None
        message = (
            f"With α fixed at {words.number(alpha)}, each value rests on about its last "
            f"{words.count(round((2 - alpha) / alpha), 'outcome')}, so chance keeps it jumping however long it trains."
        )
        changed = ~self.judge.target.tied[np.minimum(result.policy, model.moves - 1)] & ~model.terminal
        fix = Fix("Let α fall", falling) if helps else self._way_out()
        yield Finding(
            "rate-too-high", message + " A falling α settles it." * helps, np.flatnonzero(changed).tolist(), fix
        )

    def _on_policy(self) -> Iterator[Finding]:
        result, judge = self.result, self.judge
        practised = result.successes.sum() >= max(20, result.episodes / 2) or not self.model.has_goals
        lasting = self.spread > 1e-6 and (not self.settings.epsilon_decay or self.spread == self.settings.epsilon_floor)
        if not (self.learner.on_policy and lasting and practised) or self.settings.exploration == "least-tried":
            return
        if (cautious := self._exploring_optimum()) is None or judge.score(cautious[None])[0].learned[0]:
            return
        how = "by softmax" if self.settings.exploration == "softmax" else f"with ε = {words.brief(self.spread)}"
        best = "policy" if self.model.branches else f"route ({describe(self.problem, judge.target.route)})"
        message = (
            f"{self.learner.title} learns what is best for an agent that keeps exploring {how}, "
            f"and for such an agent the best {best} is too risky. More training will not bring it there."
        )
        aside = sorted(set(result.route.states) - set(judge.target.route.states))
        yield Finding("on-policy", message, aside, USE_Q_LEARNING)

    def _exploring_optimum(self) -> Floats | None:
        """The Q-table that is best for an agent that goes on exploring, if value iteration comes to rest on one."""
        model, exact, softmax = self.model, self.judge.target.q, self.settings.exploration == "softmax"
        lowest = -np.abs(exact[np.isfinite(exact)]).max(initial=1) * 1e3
        q = np.nan_to_num(exact, nan=lowest, neginf=lowest)
        for _ in range(min(2000, 20_000_000 // len(model.next_state))):
            top = model.top(q)
            weight = np.exp((q - top[model.state_of]) / self.spread) if softmax else np.ones(model.moves)
            total, weights = (np.bincount(model.state_of, part, model.states) for part in (weight * q, weight))
            mean = total / np.maximum(weights, 1)
            q, before = model.backup(mean if softmax else top + self.spread * (mean - top), self.judge.gamma), q
            if np.allclose(q, before, 1e-6, 0):
                return q
        return None
