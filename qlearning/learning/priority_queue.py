"""The actions that wait for prioritized sweeping to update them."""

from qlearning.compiling import index, inlined
from qlearning.learning.agent import Agent, Queue
from qlearning.learning.learned_model import expected_target

THETA = 1e-13  # relative; a smaller error is not worth queueing


@inlined
def enqueue_predecessors(agent: Agent, state: int) -> None:
    arrival = agent.model.last_arrival[state]
    while arrival:
        enqueue(agent, agent.model.action[index(arrival - 1)], 0.0)
        arrival = agent.model.earlier_arrival[index(arrival - 1)]


@inlined
def enqueue(agent: Agent, action: int, least: float) -> None:
    """Queue an action by how far its value is from the model's, or raise it if it is already waiting."""
    queue = agent.queue
    priority = max(abs(expected_target(agent, action) - agent.q[action]), least)
    if priority <= THETA * abs(agent.q[action]):
        return
    place = queue.place[action]
    if not place:
        agent.now.queued += 1
        place = index(agent.now.queued)
    elif priority <= queue.priority[place]:
        return
    while place > 1 and queue.priority[place // 2] < priority:
        put(queue, place, queue.actions[place // 2], queue.priority[place // 2])
        place = index(place // 2)
    put(queue, place, action, priority)


@inlined
def dequeue(agent: Agent) -> int:
    queue, size = agent.queue, agent.now.queued
    first, last, priority = queue.actions[1], queue.actions[size], queue.priority[size]
    agent.now.queued -= 1
    place = index(1)
    while 2 * place < size:
        child = index(2 * place + int(queue.priority[2 * place + 1] > queue.priority[2 * place]))
        if queue.priority[child] <= priority:
            break
        put(queue, place, queue.actions[child], queue.priority[child])
        place = child
    put(queue, place, last, priority)
    queue.place[first] = 0
    return first


@inlined
def put(queue: Queue, place: int, action: int, priority: float) -> None:
    queue.actions[place], queue.priority[place], queue.place[action] = action, priority, place
