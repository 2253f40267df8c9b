"""The update that every rule makes."""

from qlearning.compiling import inlined
from qlearning.learning.agent import NEXT_VALUE, REWARD, Agent, note, note_update
from qlearning.learning.table import set_q


@inlined
def td_target(agent: Agent, reward: float, next_value: float) -> float:
    note(agent, REWARD, reward)
    note(agent, NEXT_VALUE, next_value)
    return reward + agent.gamma * next_value


@inlined
def update(agent: Agent, state: int, action: int, target: float) -> None:
    """Q(s, a) ← Q(s, a) + α [target − Q(s, a)]."""
    set_q(agent, state, action, updated(agent, action, agent.q[action], target))


@inlined
def updated(agent: Agent, action: int, old: float, target: float) -> float:
    alpha = agent.now.alpha
    if agent.alpha_decay:
        alpha *= agent.alpha_decay / (agent.alpha_decay + agent.samples[action] - 1)
    td_error = target - old
    new = target - (1 - alpha) * td_error  # old + α × td_error, in an order that lands on the target at α = 1
    note_update(agent, action, old, alpha, target, new)
    return new
