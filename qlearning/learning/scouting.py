"""Scouts, who try every action in turn between episodes.

They sweep the states that they have met, in the order in which they first met them, and back again. So the
order comes from their own steps, and a value found at the far end travels to the start in a single sweep.
Where nothing is left to chance, every third sweep goes from the best state to the worst, by their own table.

In each state they make rounds of its actions: one, or more as α falls, so that a sweep always renews the values.
Every state's nth round has the same luck, and successive rounds spread it evenly. So outcomes come in their true
proportions far sooner than by chance, and alike for the actions that are being compared.
"""

import numpy as np

from qlearning.compiling import index, inlined
from qlearning.learning.agent import Agent, Plan, World
from qlearning.learning.chance import GOLDEN_RATIO, fraction, normal, outcome_of

OUTWARD, INWARD, BEST_FIRST = range(3)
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
        now.this_round += 1
        if now.this_round >= now.rounds_end:
            now.position += 1 if now.order == OUTWARD else -1
            if not 0 <= now.position < now.met:
                begin_sweep(agent, plan)
            states = agent.ranked if now.order == BEST_FIRST else agent.met
            now.this_round, now.state = now.first_round, states[index(now.position)]
        now.turn, now.turns_end = agent.first_action[index(now.state)], agent.first_action[index(now.state + 1)]
        now.luck = fraction(now.first_luck + np.uint64(now.this_round) * np.uint64(GOLDEN_RATIO))
    return index(now.state), index(now.turn)


@inlined
def begin_sweep(agent: Agent, plan: Plan) -> None:
    now = agent.now
    now.sweeps += 1
    now.order = plan.orders[now.sweeps % len(plan.orders)]
    now.position = 0 if now.order == OUTWARD else now.met - 1
    if now.order == BEST_FIRST:
        rank_states(agent)
    now.first_round, now.noise = now.rounds_end, normal(agent)
    now.rounds_end += 1
    if plan.decay_rounds:
        share = plan.decay_rounds / (plan.decay_rounds + now.first_round)
        now.alpha, now.rounds_end = plan.alpha * share, now.first_round + int(RENEWAL / share)


@inlined
def rank_states(agent: Agent) -> None:
    """From the worst to the best, by Shell's method, which needs no memory of its own."""
    ranked, gap = agent.ranked, agent.now.met
    for position in range(agent.now.met):
        ranked[position] = agent.met[position]
    while gap > 1:
        gap = max(gap * 5 // 12, 1)
        for position in range(gap, agent.now.met):
            state = ranked[index(position)]
            while position >= gap and agent.top[ranked[index(position - gap)]] > agent.top[state]:
                ranked[index(position)] = ranked[index(position - gap)]
                position -= gap
            ranked[index(position)] = state


@inlined
def scout_step(world: World, agent: Agent, action: int) -> tuple[int, float]:
    """The outcome and the reward that an action has in this round. Noise comes with either sign in turn."""
    outcome = outcome_of(world, action, agent.now.luck) if world.branches else index(action)
    if len(world.reward_sd):
        return outcome, world.reward[outcome] + world.reward_sd[outcome] * agent.now.noise * (
            1 - (agent.now.this_round & 2)
        )
    return outcome, world.reward[outcome]
