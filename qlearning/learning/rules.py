"""The learning rules: a transition in, an update out.

Section numbers refer to Sutton & Barto, Reinforcement Learning: An Introduction, 2nd edition.
`agent.q[action]` is Q(state, action). Only a learner that chooses before it updates is told its `next_action`.
"""

import math

from qlearning.compiling import inlined
from qlearning.learning.agent import BONUS, NEXT_STATE, TABLE, Agent, note
from qlearning.learning.chance import below
from qlearning.learning.exploring import any_action, expected_q
from qlearning.learning.learned_model import any_known_state, any_tried_action, expected_target, recall, remember
from qlearning.learning.priority_queue import dequeue, enqueue, enqueue_predecessors
from qlearning.learning.table import argmax_in, max_q, set_q
from qlearning.learning.traces import clear_traces, update_with_traces
from qlearning.learning.updating import td_target, update, updated


@inlined
def q_learning(agent: Agent, state: int, action: int, reward: float, next_state: int, next_action: int) -> None:
    """Section 6.5: Q(s, a) ← Q(s, a) + α [r + γ max Q(s′, ·) − Q(s, a)]."""
    update(agent, state, action, td_target(agent, reward, max_q(agent, next_state)))


@inlined
def sarsa(agent: Agent, state: int, action: int, reward: float, next_state: int, next_action: int) -> None:
    """Section 6.4: Q(s, a) ← Q(s, a) + α [r + γ Q(s′, a′) − Q(s, a)]."""
    update(agent, state, action, td_target(agent, reward, agent.q[next_action]))


@inlined
def expected_sarsa(agent: Agent, state: int, action: int, reward: float, next_state: int, next_action: int) -> None:
    """Section 6.6: Q(s, a) ← Q(s, a) + α [r + γ Σ π(a′ | s′) Q(s′, a′) − Q(s, a)]."""
    update(agent, state, action, td_target(agent, reward, expected_q(agent, next_state)))


@inlined
def double_q(agent: Agent, state: int, action: int, reward: float, next_state: int, next_action: int) -> None:
    """Section 6.7: one table picks the best next action, and the other gives its value."""
    tables, this = agent.both_tables, agent.now.this_round & 1 if agent.now.scouting else below(agent, 2)
    note(agent, TABLE, float(this))
    target = td_target(agent, reward, tables[2 * argmax_in(agent, this, next_state) + 1 - this])
    tables[2 * action + this] = updated(agent, action, tables[2 * action + this], target)
    set_q(agent, state, action, (tables[2 * action] + tables[2 * action + 1]) / 2)


@inlined
def n_step_sarsa(agent: Agent, state: int, action: int, reward: float, next_state: int, next_action: int) -> None:
    """Section 7.2: the action of n steps ago learns from the n rewards since, and from Q(s′, a′)."""
    agent.recent.actions[agent.now.recent], agent.recent.rewards[agent.now.recent] = action, reward
    agent.now.recent += 1
    if agent.now.recent == agent.n:
        update_oldest(agent, next_action)


@inlined
def update_oldest(agent: Agent, next_action: int) -> None:
    actions, rewards, n_step_return = agent.recent.actions, agent.recent.rewards, agent.q[next_action]
    for step in range(agent.now.recent - 1, 0, -1):
        n_step_return = rewards[step] + agent.gamma * n_step_return
    update(agent, agent.state_of[actions[0]], actions[0], td_target(agent, rewards[0], n_step_return))
    agent.now.recent -= 1
    for step in range(agent.now.recent):
        actions[step], rewards[step] = actions[step + 1], rewards[step + 1]


@inlined
def sarsa_lambda(agent: Agent, state: int, action: int, reward: float, next_state: int, next_action: int) -> None:
    """Section 12.7, with replacing traces: recent actions share in each TD error."""
    update_with_traces(agent, state, action, td_target(agent, reward, agent.q[next_action]))


@inlined
def q_lambda(agent: Agent, state: int, action: int, reward: float, next_state: int, next_action: int) -> None:
    """Section 12.10, Watkins: recent actions share in each TD error, until the agent explores."""
    greedy = agent.q[next_action] == max_q(agent, next_state)
    update_with_traces(agent, state, action, td_target(agent, reward, max_q(agent, next_state)))
    if not greedy:
        clear_traces(agent)


@inlined
def dyna_q(agent: Agent, state: int, action: int, reward: float, next_state: int, next_action: int) -> None:
    """Section 8.2: learn from the real step, then from steps recalled at random."""
    q_learning(agent, state, action, reward, next_state, next_action)
    remember(agent, state, action, reward, next_state)
    for _ in range(agent.now.planning_steps):
        state = any_known_state(agent)
        action = any_tried_action(agent, state)
        reward, next_state = recall(agent, action)
        note(agent, NEXT_STATE, float(next_state))
        q_learning(agent, state, action, reward, next_state, next_action)
    agent.now.planned += agent.now.planning_steps


@inlined
def dyna_q_plus(agent: Agent, state: int, action: int, reward: float, next_state: int, next_action: int) -> None:
    """Section 8.3: as Dyna-Q, with a bonus of κ √τ for an action that has not been tried for τ steps."""
    q_learning(agent, state, action, reward, next_state, next_action)
    remember(agent, state, action, reward, next_state)
    agent.now.clock += 1
    agent.model.last_tried[action] = agent.now.clock
    for _ in range(agent.now.planning_steps):
        state = any_known_state(agent)
        action = any_action(agent, state)
        reward, next_state = recall(agent, action) if agent.model.seen[action] else (0.0, state)
        bonus = agent.kappa * math.sqrt(agent.now.clock - agent.model.last_tried[action])
        note(agent, NEXT_STATE, float(next_state))
        note(agent, BONUS, bonus)
        q_learning(agent, state, action, reward + bonus, next_state, next_action)
    agent.now.planned += agent.now.planning_steps


@inlined
def prioritized_sweeping(
    agent: Agent, state: int, action: int, reward: float, next_state: int, next_action: int
) -> None:
    """Section 8.4: update the action whose value is furthest off, then those that lead to it."""
    remember(agent, state, action, reward, next_state)
    # Beyond the book: a waiting action that recurs goes first, so none starves.
    enqueue(agent, action, math.inf if agent.queue.place[action] else 0.0)
    for _ in range(max(agent.now.planning_steps, 1)):
        if not agent.now.queued:
            break
        action = dequeue(agent)
        state = agent.state_of[action]
        before = max_q(agent, state)
        update(agent, state, action, expected_target(agent, action))
        if max_q(agent, state) != before or agent.now.alpha < 1:
            enqueue_predecessors(agent, state)
        agent.now.planned += 1


@inlined
def monte_carlo(agent: Agent, state: int, action: int, reward: float, next_state: int, next_action: int) -> None:
    """Section 5.4: only take notes. `learn_from_returns` uses them when the episode is over."""
    recent, step = agent.recent, agent.now.recent
    recent.actions[step], recent.rewards[step] = action, reward
    if not recent.trace[action]:
        recent.trace[action] = step + 1
    agent.now.recent += 1


# What a learner does when an episode ends or is cut off in `state`.


@inlined
def learn_from_returns(agent: Agent, state: int, next_action: int) -> None:
    """Each action learns from the return that followed its first visit. A cut-off episode ends on an estimate."""
    recent, total = agent.recent, max_q(agent, state)
    for step in range(agent.now.recent - 1, -1, -1):
        action, total = recent.actions[step], td_target(agent, recent.rewards[step], total)
        if recent.trace[action] == step + 1:
            agent.samples[action] += 1
            update(agent, agent.state_of[action], action, total)
            recent.trace[action] = 0
    agent.now.recent = 0


@inlined
def update_the_rest(agent: Agent, state: int, next_action: int) -> None:
    """The last actions learn from fewer than n rewards."""
    while agent.now.recent:
        update_oldest(agent, next_action)


@inlined
def end_traces(agent: Agent, state: int, next_action: int) -> None:
    clear_traces(agent)


@inlined
def carry_on(agent: Agent, state: int, next_action: int) -> None:
    """A one-step learner has nothing left to do."""
