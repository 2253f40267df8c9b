"""Random numbers, and the outcomes that they decide."""

import math

import numpy as np

from qlearning.compiling import index, inlined
from qlearning.learning.agent import Agent, World

GOLDEN_RATIO = 0x9E3779B97F4A7C15  # its fraction, in 64 bits


@inlined
def uniform(agent: Agent) -> float:
    """SplitMix64 (Steele, Lea and Flood, 2014). Being our own, it replays alike in every release."""
    agent.now.random += np.uint64(GOLDEN_RATIO)
    bits = agent.now.random
    bits = (bits ^ (bits >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    bits = (bits ^ (bits >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return fraction(bits ^ (bits >> np.uint64(31)))


@inlined
def fraction(bits: np.uint64) -> float:
    return np.int64(bits >> np.uint64(11)) * 2.0**-53


@inlined
def below(agent: Agent, count: int) -> int:
    return index(uniform(agent) * count)


@inlined
def normal(agent: Agent) -> float:
    """By Box and Muller's method."""
    return math.sqrt(-2 * math.log(1 - uniform(agent))) * math.cos(2 * math.pi * uniform(agent))


@inlined
def outcome_of(world: World, action: int, luck: float) -> int:
    """The first of an action's outcomes whose cumulative chance is above `luck`."""
    if world.three_each:  # told apart without a branch
        low = index(3 * action)
        return index(low + int(luck >= world.threshold[low]) + int(luck >= world.threshold[index(low + 1)]))
    low, high = world.first_outcome[action], index(world.first_outcome[action + 1] - 1)
    while low < high:
        middle = index((low + high) // 2)
        low, high = (index(middle + 1), high) if luck >= world.threshold[middle] else (low, middle)
    return low


@inlined
def step(world: World, agent: Agent, action: int) -> tuple[int, float]:
    """The outcome and the reward that an action has this time."""
    outcome = outcome_of(world, action, uniform(agent)) if world.branches else index(action)
    if len(world.reward_sd):
        return outcome, world.reward[outcome] + world.reward_sd[outcome] * normal(agent)
    return outcome, world.reward[outcome]
