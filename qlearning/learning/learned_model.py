"""What a planning learner remembers: every outcome seen for each action, and how often."""

from qlearning.compiling import Kernel, index, inlined
from qlearning.learning.agent import Agent, LearnedModel
from qlearning.learning.chance import below, uniform
from qlearning.learning.table import max_q
from qlearning.problems.model import Counts, Floats, Indices


@inlined
def remember(agent: Agent, state: int, action: int, reward: float, next_state: int, times: int = 1) -> None:
    """An action with more outcomes than the world has room for has changed, so only the latest counts."""
    model = agent.model
    if not model.seen[action]:
        if not model.known_count[state]:
            model.known_states[agent.now.known] = state
            agent.now.known += 1
        model.known_actions[agent.first_action[state] + model.known_count[state]] = action
        model.known_count[state] += 1
    slot = model.first_slot[action]
    while model.times[slot] and not (
        model.next_state[slot] == next_state and (model.noisy or model.reward[slot] == reward)
    ):
        slot = index(slot + 1)
        if slot == model.first_slot[action + 1]:
            forget(model, action)
            slot = model.first_slot[action]
    if not model.times[slot]:
        model.next_state[slot], model.reward[slot] = next_state, reward
        model.earlier_arrival[slot], model.last_arrival[next_state] = model.last_arrival[next_state], slot + 1
    model.times[slot] += times
    model.seen[action] += times
    if model.noisy:
        model.reward[slot] += (reward - model.reward[slot]) * times / model.times[slot]


@inlined
def forget(model: LearnedModel, action: int) -> None:
    for slot in range(model.first_slot[action], model.first_slot[action + 1]):
        links, link = model.last_arrival, model.next_state[slot]
        while links[link] != slot + 1:
            links, link = model.earlier_arrival, index(links[link] - 1)
        links[link], model.times[slot] = model.earlier_arrival[slot], 0
    model.seen[action] = 0


@Kernel
def remember_all(agent: Agent, actions: Indices, rewards: Floats, next_states: Indices, counts: Counts) -> None:
    for at in range(len(actions)):
        remember(agent, agent.state_of[actions[at]], actions[at], rewards[at], next_states[at], counts[at])


@inlined
def any_known_state(agent: Agent) -> int:
    return agent.model.known_states[below(agent, agent.now.known)]


@inlined
def any_tried_action(agent: Agent, state: int) -> int:
    return agent.model.known_actions[agent.first_action[state] + below(agent, agent.model.known_count[state])]


@inlined
def recall(agent: Agent, action: int) -> tuple[float, int]:
    """A reward and a next state, each as often as it was seen."""
    model = agent.model
    slot = model.first_slot[action]
    if model.branches:
        draw = uniform(agent) * model.seen[action]
        while draw >= model.times[slot]:
            draw -= model.times[slot]
            slot = index(slot + 1)
    return model.reward[slot], model.next_state[slot]


@inlined
def expected_target(agent: Agent, action: int) -> float:
    """Q-learning's target, averaged over the outcomes seen."""
    model, total = agent.model, 0.0
    for slot in range(model.first_slot[action], model.first_slot[action + 1]):
        share = model.times[slot] / model.seen[action] if model.branches else 1.0
        total += share * (model.reward[slot] + agent.gamma * max_q(agent, model.next_state[slot]))
    return total
