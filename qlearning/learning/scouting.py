"""Scouts, who try every action in turn between episodes.

They sweep the states that they have met, in the order in which they first met them, and back again. So the
order comes from their own steps, and a value found at the far end travels to the start in a single sweep.

In each state they make rounds of its actions: one, or more as α falls, so that a sweep always renews the values.
Every state's nth round has the same luck, and successive rounds spread it evenly. So outcomes come in their true
proportions far sooner than by chance, and alike for the actions that are being compared.
"""

import numpy as np

from qlearning.compiling import index, inlined
from qlearning.learning.agent import Agent, Plan, World
from qlearning.learning.chance import GOLDEN_RATIO, fraction, normal, outcome_of

RENEWAL = 1.4  # a sweep's rounds times α


@inlined
def meet(agent: Agent, state: int) -> None:
    if not agent.is_met[state]:
        agent.is_met[state] = True
        if agent.top_action[state] != agent.stop:
            agent.met[agent.now.met] = state
            agent.now.met += 1


@inlined
def next_in_sweep(agent: Agent, plan: Plan) -> tuple[int, int]:
    """The state and the action whose turn it is."""
    now = agent.now
    now.turn += 1
    if now.turn >= now.turns_end:
        now.round += 1
        if now.round >= now.rounds_end:
            now.position += -1 if now.sweeps % plan.outward_every else 1
            if not 0 <= now.position < now.met:
                begin_sweep(agent, plan)
            now.round, now.state = now.first_round, agent.met[index(now.position)]
        now.turn, now.turns_end = agent.first_action[index(now.state)], agent.first_action[index(now.state + 1)]
        now.luck = fraction(now.first_luck + np.uint64(now.round) * np.uint64(GOLDEN_RATIO))
    return index(now.state), index(now.turn)


@inlined
def begin_sweep(agent: Agent, plan: Plan) -> None:
    now = agent.now
    now.sweeps += 1
    now.position = now.met - 1 if now.sweeps % plan.outward_every else 0
    now.first_round, now.noise = now.rounds_end, normal(agent)
    now.rounds_end += 1
    if plan.decay_rounds:
        share = plan.decay_rounds / (plan.decay_rounds + now.first_round)
        now.alpha, now.rounds_end = plan.alpha * share, now.first_round + int(RENEWAL / share)


@inlined
def scout_step(world: World, agent: Agent, action: int) -> tuple[int, float]:
    """The outcome and the reward that an action has in this round. Noise comes with either sign in turn."""
    outcome = outcome_of(world, action, agent.now.luck) if world.branches else index(action)
    if len(world.reward_sd):
        return outcome, world.reward[outcome] + world.reward_sd[outcome] * agent.now.noise * (1 - (agent.now.round & 2))
    return outcome, world.reward[outcome]
