"""One world of a run with the settings for it, and the agent and plan that those make."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from qlearning.learning.agent import NOTED, Agent, LearnedModel, Plan, Queue, Recent, World
from qlearning.learning.algorithms import ALGORITHMS
from qlearning.learning.scouting import BEST_FIRST, INWARD, OUTWARD
from qlearning.learning.settings import EXPLORATIONS, Resolved
from qlearning.problems import Problem
from qlearning.problems.model import Indices, Model, offsets

FOR_EVER = 2**62


@dataclass(frozen=True, eq=False)
class Era:
    """It lasts until the first episode's end at or after step `until`. Runs with any seed can share it."""

    problem: Problem
    settings: Resolved
    until: int = FOR_EVER

    @property
    def model(self) -> Model:
        return self.problem.model

    @property
    def initial(self) -> float:
        """What Q starts at, as a reward."""
        return float(self.model.shown(self.settings.initial_q))

    @cached_property
    def world(self) -> World:
        model = self.model
        anywhere = model.state_of[model.reachable[model.state_of]] if self.settings.random_starts else _indices(0)
        return World(
            branches=model.branches,
            three_each=bool((np.diff(model.first_outcome) == 3).all()),
            first_outcome=model.first_outcome,
            next_state=model.next_state,
            reward=model.reward,
            reward_sd=model.reward_sd,
            threshold=model.thresholds,
            goal=model.goal,
            starts=model.starts[~model.terminal[model.starts]],
            anywhere=anywhere,
        )

    @property
    def _decays_by_rounds(self) -> bool:
        """Under scouting α falls alike for all moves, so that an episode that goes in circles freezes none."""
        return bool(self.settings.scouting) and not ALGORITHMS[self.settings.algorithm].whole_episodes

    def plan(self, watched: int) -> Plan:
        settings, model = self.settings, self.model
        return Plan(
            max_steps=settings.max_steps,
            random_starts=settings.random_starts,
            step_charge=float(settings.step_charge or 0),
            cooling=0.5 ** (1 / settings.epsilon_decay) if settings.epsilon_decay else 1.0,
            epsilon_floor=float(min(settings.epsilon_floor, settings.epsilon)),
            planning_steps=settings.planning_steps,
            scouting=settings.scouting,
            # Outcomes recalled at random would undo the scouts' even luck.
            scouts_planning_steps=settings.planning_steps
            * (ALGORITHMS[settings.algorithm].averages or not model.stochastic),
            orders=np.array([OUTWARD, INWARD, INWARD, INWARD] if model.stochastic else [BEST_FIRST, INWARD, OUTWARD]),
            alpha=float(settings.alpha),
            decay_rounds=float(settings.alpha_decay * self._decays_by_rounds),
            rollout=min(max(32, 4 * model.depth), 4096, settings.max_steps),
            watched=watched,
        )

    def agent(self, now: Any, state_of: Indices, first_action: Indices, first_slot: Indices) -> Agent:
        """With a table that is laid out as the model's, but may have further states after those."""
        settings, learner = self.settings, ALGORITHMS[self.settings.algorithm]
        states, actions = len(first_action) - 1, len(state_of)
        q, visits, ties = np.full(actions + 1, self.initial), np.zeros(actions, np.int64), np.diff(first_action)
        q[-1] = 0
        steps_kept = settings.max_steps * learner.whole_episodes + settings.n * learner.n_step
        scouted = states * bool(settings.scouting)
        return Agent(
            q=q,
            both_tables=np.repeat(q, 2) if learner.two_tables else q[:0],
            visits=visits,
            samples=visits.copy() if learner.whole_episodes else visits,
            stop=np.uint32(actions),
            first_action=first_action,
            state_of=state_of,
            top=np.where(ties, self.initial, 0.0),
            top_action=np.where(ties, first_action[:-1], np.uint32(actions)),
            ties=ties,
            alpha_decay=float(settings.alpha_decay * (not self._decays_by_rounds)),
            gamma=float(settings.gamma if settings.learning_gamma is None else settings.learning_gamma),
            trace_decay=float(settings.trace_decay),
            n=settings.n,
            kappa=float(settings.kappa),
            exploration=EXPLORATIONS.index(settings.exploration),
            now=now,
            recent=Recent(
                actions=_indices(steps_kept + actions * learner.traces),
                rewards=np.zeros(steps_kept),
                trace=np.zeros(actions * (learner.traces or learner.whole_episodes)),
            ),
            model=_empty_model(self.model, first_slot, states) if learner.plans else _NO_MODEL,
            queue=_empty_queue(actions) if learner.averages else _NO_QUEUE,
            met=_indices(scouted),
            ranked=_indices(scouted),
            is_met=np.zeros(scouted, bool),
            notes=_NO_NOTES,
        )


def _indices(count: int) -> Indices:
    return np.zeros(count, np.uint32)


def _empty_model(model: Model | None, first_slot: Indices, states: int) -> LearnedModel:
    actions, slots = len(first_slot) - 1, int(first_slot[-1])
    return LearnedModel(
        branches=slots > actions,
        noisy=model is not None and len(model.reward_sd) > 0,
        first_slot=first_slot,
        seen=np.zeros(actions, np.int64),
        last_tried=np.zeros(actions, np.int64),
        action=np.repeat(np.arange(actions, dtype=np.uint32), np.diff(first_slot)),
        times=np.zeros(slots, np.int64),
        next_state=_indices(slots),
        reward=np.zeros(slots),
        known_states=_indices(states),
        known_actions=_indices(actions),
        known_count=_indices(states),
        last_arrival=_indices(states),
        earlier_arrival=_indices(slots),
    )


def _empty_queue(actions: int) -> Queue:
    return Queue(_indices(actions + 2), np.zeros(actions + 2), _indices(actions))


_NO_MODEL, _NO_QUEUE, _NO_NOTES = (
    _empty_model(None, offsets(_indices(0)), 0),
    _empty_queue(0),
    np.zeros((0, len(NOTED))),
)
