"""Scouts, who try every action in turn between episodes.

They sweep the states that they have met, in the order in which they first met them, and back again. So the
order comes from their own steps, and a value found at the far end travels to the start in a single sweep.
"""

from qlearning.compiling import index, inlined
from qlearning.learning.agent import Agent, Plan, World
from qlearning.learning.chance import normal, outcome_of

GOLDEN_RATIO = 0.6180339887498949


@inlined
def meet(agent: Agent, state: int) -> None:
    if not agent.is_met[state]:
        agent.is_met[state] = True
        if agent.top_action[state] != agent.stop:
            agent.met[agent.now.met] = state
            agent.now.met += 1


@inlined
def next_in_sweep(world: World, agent: Agent, plan: Plan) -> tuple[int, int]:
    """The state and the action whose turn it is."""
    now = agent.now
    now.turn += 1
    if now.turn >= now.turns_end:
        now.position += -1 if now.sweeps % plan.outward_every else 1
        if not 0 <= now.position < now.met:
            begin_sweep(world, agent, plan)
        state = agent.met[index(now.position)]
        now.turn, now.turns_end = agent.first_action[state], agent.first_action[state + 1]
    return agent.met[index(now.position)], index(now.turn)


@inlined
def begin_sweep(world: World, agent: Agent, plan: Plan) -> None:
    """All steps of a sweep have the same luck, and successive sweeps spread it evenly.

    So outcomes come in their true proportions far sooner than by chance, and alike for actions that are compared.
    """
    now = agent.now
    now.sweeps += 1
    now.position = now.met - 1 if now.sweeps % plan.outward_every else 0
    now.luck = (now.luck + GOLDEN_RATIO) % 1
    if len(world.reward_sd):
        now.noise = normal(agent) if now.sweeps % 2 else -now.noise
    if plan.sweep_decay:
        now.alpha = plan.alpha * plan.sweep_decay / (plan.sweep_decay + now.sweeps)


@inlined
def scout_step(world: World, agent: Agent, action: int) -> tuple[int, float]:
    """The outcome and the reward that an action has in this sweep."""
    outcome = outcome_of(world, action, agent.now.luck) if world.branches else index(action)
    return outcome, world.reward[outcome] + (
        world.reward_sd[outcome] * agent.now.noise if len(world.reward_sd) else 0.0
    )
