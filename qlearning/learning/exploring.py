"""Choosing an action."""

import math

from qlearning.compiling import index, inlined
from qlearning.learning.agent import Agent
from qlearning.learning.chance import below, uniform
from qlearning.learning.table import max_q

EPSILON_GREEDY, SOFTMAX, LEAST_TRIED = range(3)  # in the order of the setting's choices


@inlined
def choose(agent: Agent, state: int) -> int:
    agent.now.exploring = 0
    if agent.top_action[state] == agent.stop:
        return agent.top_action[state]
    if agent.exploration == SOFTMAX:
        return softmax(agent, state)
    if uniform(agent) < agent.now.epsilon:
        agent.now.exploring = 1
        return least_tried(agent, state) if agent.exploration == LEAST_TRIED else any_action(agent, state)
    if agent.ties[state] == 1:
        return agent.top_action[state]
    action, tied = agent.first_action[state], 0
    for other in range(action, agent.first_action[state + 1]):
        tied += int(agent.q[index(other)] == max_q(agent, state))
    to_pass = int(below(agent, tied))
    while True:  # on to a random one of the tied actions
        to_pass -= int(agent.q[action] == max_q(agent, state))
        if to_pass < 0:
            return action
        action = index(action + 1)


@inlined
def any_action(agent: Agent, state: int) -> int:
    first = agent.first_action[state]
    return index(first + below(agent, agent.first_action[state + 1] - first))


@inlined
def least_tried(agent: Agent, state: int) -> int:
    least = agent.first_action[state]
    for action in range(least, agent.first_action[state + 1]):
        least = index(action) if agent.visits[action] < agent.visits[least] else least
    return least


@inlined
def softmax_weight(agent: Agent, state: int, action: int) -> float:
    return math.exp((agent.q[action] - max_q(agent, state)) / max(agent.now.temperature, 1e-300))


@inlined
def softmax(agent: Agent, state: int) -> int:
    total, chosen = 0.0, agent.stop
    for action in range(agent.first_action[state], agent.first_action[state + 1]):
        weight = softmax_weight(agent, state, action)
        total += weight
        chosen = index(action) if uniform(agent) * total < weight else chosen
    agent.now.exploring = agent.q[chosen] < max_q(agent, state)
    return chosen


@inlined
def expected_q(agent: Agent, state: int) -> float:
    """The mean Q of the action that `choose` would return."""
    top = max_q(agent, state)
    if agent.top_action[state] == agent.stop:
        return top
    if agent.exploration == LEAST_TRIED:
        return top + agent.now.epsilon * (agent.q[least_tried(agent, state)] - top)
    shortfall, total, weighted = 0.0, 0.0, agent.exploration == SOFTMAX
    for action in range(agent.first_action[state], agent.first_action[state + 1]):
        weight = softmax_weight(agent, state, action) if weighted else 1.0
        shortfall += weight * (agent.q[index(action)] - top)
        total += weight
    return top + (1.0 if weighted else agent.now.epsilon) * shortfall / total
