"""Eligibility traces. They cost only as much as there are actions that have one."""

from qlearning.compiling import inlined
from qlearning.learning.agent import TRACE, Agent, note
from qlearning.learning.updating import update

FAINTEST_TRACE = 1e-4


@inlined
def update_with_traces(agent: Agent, state: int, action: int, target: float) -> None:
    """Q ← Q + α δ z for every action with a trace z, and then z ← γ λ z."""
    recent, td_error, kept = agent.recent, target - agent.q[action], 0
    if not recent.trace[action]:
        recent.actions[agent.now.recent] = action
        agent.now.recent += 1
    recent.trace[action] = 1  # a replacing trace
    note(agent, TRACE, 1.0)
    update(agent, state, action, target)
    for position in range(agent.now.recent):
        earlier = recent.actions[position]
        if earlier != action and td_error:
            note(agent, TRACE, recent.trace[earlier])
            update(agent, agent.state_of[earlier], earlier, agent.q[earlier] + recent.trace[earlier] * td_error)
        recent.trace[earlier] *= agent.gamma * agent.trace_decay
        if recent.trace[earlier] < FAINTEST_TRACE:
            recent.trace[earlier] = 0
        else:
            recent.actions[kept] = earlier
            kept += 1
    agent.now.recent = kept


@inlined
def clear_traces(agent: Agent) -> None:
    for position in range(agent.now.recent):
        agent.recent.trace[agent.recent.actions[position]] = 0
    agent.now.recent = 0
