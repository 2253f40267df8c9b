"""Reading and writing the Q-table. Each state's best action is kept ready, so that choosing needs no search."""

import math

from qlearning.compiling import Kernel, index, inlined
from qlearning.learning.agent import Agent


@inlined
def max_q(agent: Agent, state: int) -> float:
    """The greatest Q of a state's actions, and 0 where the episode is over."""
    return agent.top[state]


@inlined
def set_q(agent: Agent, state: int, action: int, value: float) -> None:
    q, old, top = agent.q, agent.q[action], agent.top[state]
    q[action] = value
    first = index(agent.first_action[state])
    count = agent.first_action[state + 1] - first
    if count == 4:  # a maze's row: looking at all four is quicker than any branch
        rank_four(agent, state, first, q[first], q[first + 1], q[first + 2], q[first + 3])
    elif count < 4:
        b, c = q[index(first + int(count > 1))], q[index(first + count - 1)]
        rank_four(
            agent, state, first, q[first], b if count > 1 else -math.inf, c if count > 2 else -math.inf, -math.inf
        )
    elif value > top:
        agent.top[state], agent.top_action[state], agent.ties[state] = value, action, 1
    elif value == top and old < top:
        agent.ties[state] += 1
    elif value < top and old == top:
        agent.ties[state] -= 1
        if agent.ties[state] < 2:
            rank(agent, state)


@inlined
def rank_four(agent: Agent, state: int, first: int, a: float, b: float, c: float, d: float) -> None:
    left, right = max(a, b), max(c, d)
    top = agent.top[state] = max(left, right)
    runner_up = max(min(left, right), min(a, b), min(c, d))
    agent.top_action[state] = first + (2 + int(d > c) if right > left else int(b > a))
    agent.ties[state] = 1 + int(runner_up == top)


@inlined
def rank(agent: Agent, state: int) -> None:
    top, top_action, ties = -math.inf, agent.stop, 0
    for action in range(agent.first_action[state], agent.first_action[state + 1]):
        value = agent.q[index(action)]
        ties = 1 if value > top else ties + int(value == top)
        top_action = index(action) if value > top else top_action
        top = max(top, value)
    agent.top[state], agent.top_action[state], agent.ties[state] = top if ties else 0.0, top_action, ties


@Kernel
def rank_all(agent: Agent) -> None:
    for state in range(len(agent.top)):
        rank(agent, state)


@inlined
def argmax_in(agent: Agent, table: int, state: int) -> int:
    """A state's best action by one of double Q's two tables."""
    top, best_action = -math.inf, agent.stop
    for action in range(agent.first_action[state], agent.first_action[state + 1]):
        value = agent.both_tables[index(2 * action + table)]
        best_action = index(action) if value > top else best_action
        top = max(top, value)
    return best_action
