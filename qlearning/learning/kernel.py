"""The learning rules, and the one loop that runs them all.

Section numbers refer to Sutton & Barto, Reinforcement Learning: An Introduction, 2nd edition.
A rule is told the move just made, its reward and the state it led to, and returns the next move.

Everything that the loop compiles is in this one file, because Numba's disk cache does not notice
changes in any other.
"""

import math
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from qlearning.compiling import Kernel, inlined

Floats = NDArray[np.float64]
Indices = NDArray[np.uint32]
Counts = NDArray[np.int64]
index: Any = np.uint32  # unsigned, so that no lookup has to allow for counting from the end

EPSILON_GREEDY, SOFTMAX, LEAST_TRIED = range(3)
FAINTEST_TRACE = 1e-4
SMALLEST_SURPRISE = 1e-13  # relative; prioritized sweeping's θ


class World(NamedTuple):
    """What the loop samples steps from. No rule is given it."""

    branches: bool
    first_outcome: Indices
    next_state: Indices
    reward: Floats
    threshold: Floats  # cumulative chances
    goal: NDArray[np.bool_]
    starts: Indices
    anywhere: Indices  # the moves of every state that can be reached


class Memory(NamedTuple):
    """What only some learners keep. Arrays that a learner does not use are empty."""

    halves: Floats  # double Q: the two tables, interleaved
    trace: Floats  # traces: per move. Monte Carlo: the step of each move's first visit
    recent: Indices  # traces: the moves that have one. Monte Carlo: the episode's moves
    rewards: Floats  # Monte Carlo: the episode's rewards
    slots: int  # model: outcomes to allow for each move
    seen_count: Counts  # model, per slot
    seen_state: Indices
    seen_reward: Floats
    known_states: Indices  # Dyna: states acted in
    known_moves: Indices  # Dyna: moves tried, packed at the front of each state's range
    known_count: Indices  # Dyna: how many, per state
    last_arrival: Indices  # sweeping: per state, 1 + a slot that leads to it
    earlier_arrival: Indices  # sweeping: per slot, 1 + another that leads to the same state
    queue: Indices  # sweeping: a binary heap of moves, counted from 1
    priority: Floats  # sweeping: per place in the heap
    queue_place: Indices  # sweeping: per move, 0 when not queued


class Agent(NamedTuple):
    q: Floats  # per move, and a last 0 for `stop`
    visits: Counts
    samples: Counts  # what α falls with: `visits` itself, but for Monte Carlo only first visits
    stop: Any  # the move that is chosen where the episode is over
    first_move: Indices
    state_of: Indices
    top: Floats  # per state: the greatest Q, kept up to date by `write`
    top_move: Indices
    ties: Indices
    turn: Indices  # per state: the move that a scout takes next
    alpha: float
    alpha_decay: float
    gamma: float
    trace_decay: float
    planning_steps: int
    exploration: int
    now: Any  # a NOW record
    memory: Memory
    diary: Floats  # rows of (move, old, α, target, new), while a step is being shown


class Plan(NamedTuple):
    max_steps: int
    scouting: int
    leg: int  # steps before a scout starts afresh, so that no closed region holds it
    random_starts: bool
    on_policy: bool
    whole_episodes: bool
    cooling: float  # what an episode multiplies ε by


class Log(NamedTuple):
    returns: Floats  # per episode
    lengths: Indices
    due: Counts  # the episodes after which Q is copied, ascending
    snapshots: Floats
    steps_then: Counts
    updates_then: Counts


# Everything that changes besides the tables, so that a run can pause after any step.
NOW = np.dtype(
    [
        (name, np.int64)
        for name in (
            *("episodes", "steps", "planned", "goals", "snapshots", "noted"),
            *("left", "length", "to_scout", "scouting", "move", "outcome", "explored", "unheeded"),
            *("recent", "known", "queued"),
        )
    ]
    + [("earned", np.float64), ("epsilon", np.float64), ("random", np.uint64)]
)


# The rules


@inlined
def q_learning(agent: Agent, move: int, reward: float, state: int) -> int:
    """Section 6.5: learn from the best next move, whichever is taken."""
    nudge(agent, move, reward + agent.gamma * best(agent, state))
    return choose(agent, state)


@inlined
def sarsa(agent: Agent, move: int, reward: float, state: int) -> int:
    """Section 6.4: learn from the next move that is really taken."""
    following = choose(agent, state)
    nudge(agent, move, reward + agent.gamma * agent.q[following])
    return following


@inlined
def expected_sarsa(agent: Agent, move: int, reward: float, state: int) -> int:
    """Section 6.6: learn from the average over the next moves that might be taken."""
    nudge(agent, move, reward + agent.gamma * expected(agent, state))
    return choose(agent, state)


@inlined
def double_q(agent: Agent, move: int, reward: float, state: int) -> int:
    """Section 6.7: one table picks the best next move, and the other says what it is worth."""
    halves, mine = agent.memory.halves, below(agent, 2)
    picked = best_in_half(agent, mine, state)
    target = reward + agent.gamma * halves[2 * picked + 1 - mine]
    halves[2 * move + mine] = toward(agent, move, halves[2 * move + mine], target)
    write(agent, move, (halves[2 * move] + halves[2 * move + 1]) / 2)
    return choose(agent, state)


@inlined
def sarsa_lambda(agent: Agent, move: int, reward: float, state: int) -> int:
    """Section 12.7, with replacing traces: recent moves share in each surprise."""
    following = choose(agent, state)
    nudge_recent(agent, move, reward + agent.gamma * agent.q[following])
    return following


@inlined
def q_lambda(agent: Agent, move: int, reward: float, state: int) -> int:
    """Section 12.10, Watkins: recent moves share in each surprise, until the agent explores."""
    following = choose(agent, state)
    greedy = agent.q[following] == best(agent, state)
    nudge_recent(agent, move, reward + agent.gamma * best(agent, state))
    if not greedy:
        clear_traces(agent, state)
    return following


@inlined
def dyna_q(agent: Agent, move: int, reward: float, state: int) -> int:
    """Section 8.2: learn from the real step, then from steps recalled at random."""
    nudge(agent, move, reward + agent.gamma * best(agent, state))
    remember(agent, move, reward, state)
    for _ in range(agent.planning_steps):
        past, past_reward, past_state = recall(agent)
        nudge(agent, past, past_reward + agent.gamma * best(agent, past_state))
    agent.now.planned += agent.planning_steps
    return choose(agent, state)


@inlined
def prioritized_sweeping(agent: Agent, move: int, reward: float, state: int) -> int:
    """Section 8.4: update the most surprising move, then those before it."""
    remember(agent, move, reward, state)
    # Beyond the book: a waiting move that recurs goes first, so none starves.
    enqueue(agent, move, math.inf if agent.memory.queue_place[move] else 0.0)
    for _ in range(max(agent.planning_steps, 1)):
        if not agent.now.queued:
            break
        urgent = dequeue(agent)
        origin = agent.state_of[urgent]
        before = best(agent, origin)
        nudge(agent, urgent, predicted(agent, urgent))
        if best(agent, origin) != before or agent.alpha < 1:
            enqueue_arrivals(agent, origin)
        agent.now.planned += 1
    return choose(agent, state)


@inlined
def monte_carlo(agent: Agent, move: int, reward: float, state: int) -> int:
    """Section 5.4: only take notes. `learn_from_returns` uses them when the episode is over."""
    memory, step = agent.memory, agent.now.recent
    memory.recent[step], memory.rewards[step] = move, reward
    if not memory.trace[move]:
        memory.trace[move] = step + 1
    agent.now.recent += 1
    return choose(agent, state)


@inlined
def learn_from_returns(agent: Agent, state: int) -> None:
    """Each move learns from all that followed its first visit. A cut-off episode ends on an estimate."""
    memory, total = agent.memory, best(agent, state)
    for step in range(agent.now.recent - 1, -1, -1):
        move, total = memory.recent[step], memory.rewards[step] + agent.gamma * total
        if memory.trace[move] == step + 1:
            agent.samples[move] += 1
            nudge(agent, move, total)
            memory.trace[move] = 0
    agent.now.recent = 0


@inlined
def clear_traces(agent: Agent, state: int) -> None:
    for position in range(agent.now.recent):
        agent.memory.trace[agent.memory.recent[position]] = 0
    agent.now.recent = 0


@inlined
def carry_on(agent: Agent, state: int) -> None:
    """One-step learners have nothing to do when an episode ends."""


# Each learner's rule, and what it does when an episode ends.
RULES = {
    "q-learning": (q_learning, carry_on),
    "sarsa": (sarsa, carry_on),
    "expected-sarsa": (expected_sarsa, carry_on),
    "double-q": (double_q, carry_on),
    "sarsa-lambda": (sarsa_lambda, clear_traces),
    "q-lambda": (q_lambda, clear_traces),
    "dyna-q": (dyna_q, carry_on),
    "prioritized-sweeping": (prioritized_sweeping, carry_on),
    "monte-carlo": (monte_carlo, learn_from_returns),
}


# Reading and writing the table


@inlined
def best(agent: Agent, state: int) -> float:
    """The greatest Q of a state's moves, and 0 where the episode is over."""
    return agent.top[state]


@inlined
def nudge(agent: Agent, move: int, target: float) -> None:
    """Q ← Q + α (target − Q)."""
    write(agent, move, toward(agent, move, agent.q[move], target))


@inlined
def toward(agent: Agent, move: int, old: float, target: float) -> float:
    alpha = agent.alpha
    if agent.alpha_decay:
        alpha *= agent.alpha_decay / (agent.alpha_decay + agent.samples[move] - 1)
    new = target + (1 - alpha) * (old - target)  # in this order, α = 1 lands on the target exactly
    if len(agent.diary) and agent.now.noted < len(agent.diary):
        for column, number in enumerate((float(move), old, alpha, target, new)):
            agent.diary[agent.now.noted, column] = number
        agent.now.noted += 1
    return new


@inlined
def write(agent: Agent, move: int, value: float) -> None:
    """Set one entry, and keep its state's best move ready so that choosing needs no search."""
    state, old = agent.state_of[move], agent.q[move]
    top = agent.top[state]
    agent.q[move] = value
    first = index(agent.first_move[state])
    count = agent.first_move[state + 1] - first
    if count == 4:  # a maze's row: looking at all four is quicker than any branch
        rank_four(agent, state, first, agent.q[first], agent.q[first + 1], agent.q[first + 2], agent.q[first + 3])
    elif count < 4:
        b, c = agent.q[index(first + int(count > 1))], agent.q[index(first + count - 1)]
        rank_four(
            agent, state, first, agent.q[first], b if count > 1 else -math.inf, c if count > 2 else -math.inf, -math.inf
        )
    elif value > top:
        agent.top[state], agent.top_move[state], agent.ties[state] = value, move, 1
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
    agent.top_move[state] = first + (2 + int(d > c) if right > left else int(b > a))
    agent.ties[state] = int(a == top) + int(b == top) + int(c == top) + int(d == top)


@inlined
def rank(agent: Agent, state: int) -> None:
    top, top_move, ties = -math.inf, agent.stop, 0
    for move in range(agent.first_move[state], agent.first_move[state + 1]):
        value = agent.q[index(move)]
        ties = 1 if value > top else ties + int(value == top)
        top_move = index(move) if value > top else top_move
        top = max(top, value)
    agent.top[state], agent.top_move[state], agent.ties[state] = top, top_move, ties


@inlined
def best_in_half(agent: Agent, half: int, state: int) -> int:
    top, picked = -math.inf, agent.stop
    for move in range(agent.first_move[state], agent.first_move[state + 1]):
        value = agent.memory.halves[index(2 * move + half)]
        picked = index(move) if value > top else picked
        top = max(top, value)
    return picked


# Choosing a move


@inlined
def uniform(agent: Agent) -> float:
    """SplitMix64 (Steele, Lea and Flood, 2014). Being our own, it replays alike in every release."""
    agent.now.random += np.uint64(0x9E3779B97F4A7C15)
    bits = agent.now.random
    bits = (bits ^ (bits >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    bits = (bits ^ (bits >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return np.int64((bits ^ (bits >> np.uint64(31))) >> np.uint64(11)) * 2.0**-53


@inlined
def below(agent: Agent, count: int) -> int:
    return index(uniform(agent) * count)


@inlined
def choose(agent: Agent, state: int) -> int:
    agent.now.explored = 0
    if agent.top_move[state] == agent.stop or agent.now.unheeded:
        return agent.top_move[state]
    if agent.exploration == SOFTMAX:
        return softmax(agent, state)
    if uniform(agent) < agent.now.epsilon:
        agent.now.explored = 1
        if agent.exploration == LEAST_TRIED:
            return least_tried(agent, state)
        first = agent.first_move[state]
        return index(first + below(agent, agent.first_move[state + 1] - first))
    if agent.ties[state] == 1:
        return agent.top_move[state]
    move, to_pass = agent.first_move[state], int(below(agent, agent.ties[state]))
    while True:  # on to a random one of the tied moves
        to_pass -= int(agent.q[move] == agent.top[state])
        if to_pass < 0:
            return move
        move = index(move + 1)


@inlined
def least_tried(agent: Agent, state: int) -> int:
    least = agent.first_move[state]
    for move in range(least, agent.first_move[state + 1]):
        least = index(move) if agent.visits[move] < agent.visits[least] else least
    return least


@inlined
def appeal(agent: Agent, state: int, move: int) -> float:
    """A move's softmax weight. Under softmax, `epsilon` holds the temperature."""
    return math.exp((agent.q[move] - agent.top[state]) / max(agent.now.epsilon, 1e-300))


@inlined
def softmax(agent: Agent, state: int) -> int:
    total, picked = 0.0, agent.stop
    for move in range(agent.first_move[state], agent.first_move[state + 1]):
        weight = appeal(agent, state, move)
        total += weight
        picked = index(move) if uniform(agent) * total < weight else picked
    agent.now.explored = agent.q[picked] < agent.top[state]
    return picked


@inlined
def expected(agent: Agent, state: int) -> float:
    """The mean Q of the move that `choose` would return."""
    top = agent.top[state]
    if agent.top_move[state] == agent.stop:
        return top
    if agent.exploration == LEAST_TRIED:
        return top + agent.now.epsilon * (agent.q[least_tried(agent, state)] - top)
    shortfall, total, weighted = 0.0, 0.0, agent.exploration == SOFTMAX
    for move in range(agent.first_move[state], agent.first_move[state + 1]):
        weight = appeal(agent, state, move) if weighted else 1.0
        shortfall += weight * (agent.q[index(move)] - top)
        total += weight
    return top + (1.0 if weighted else agent.now.epsilon) * shortfall / total


@inlined
def in_turn(agent: Agent, state: int) -> int:
    move = agent.turn[state]
    agent.turn[state] = move + 1 if move + 1 < agent.first_move[state + 1] else agent.first_move[state]
    return move


# Eligibility traces


@inlined
def nudge_recent(agent: Agent, move: int, target: float) -> None:
    """Q ← Q + α δ z for every move with a trace z, and z ← γ λ z. Costs only what is active."""
    memory, surprise, kept = agent.memory, target - agent.q[move], 0
    if not memory.trace[move]:
        memory.recent[agent.now.recent] = move
        agent.now.recent += 1
    memory.trace[move] = 1
    nudge(agent, move, target)
    for position in range(agent.now.recent):
        earlier = memory.recent[position]
        if earlier != move and surprise:
            nudge(agent, earlier, agent.q[earlier] + memory.trace[earlier] * surprise)
        memory.trace[earlier] *= agent.gamma * agent.trace_decay
        if memory.trace[earlier] < FAINTEST_TRACE:
            memory.trace[earlier] = 0
        else:
            memory.recent[kept] = earlier
            kept += 1
    agent.now.recent = kept


# The learned model: every outcome seen for each move, and how often


@inlined
def remember(agent: Agent, move: int, reward: float, state: int) -> None:
    memory = agent.memory
    slot = move * memory.slots
    while memory.seen_count[slot] and (memory.seen_state[slot] != state or memory.seen_reward[slot] != reward):
        slot += 1
    memory.seen_count[slot] += 1
    if memory.seen_count[slot] > 1:
        return
    memory.seen_state[slot], memory.seen_reward[slot] = state, reward
    memory.earlier_arrival[slot], memory.last_arrival[state] = memory.last_arrival[state], slot + 1
    if agent.visits[move] == 1:
        origin = agent.state_of[move]
        if not memory.known_count[origin]:
            memory.known_states[agent.now.known] = origin
            agent.now.known += 1
        memory.known_moves[agent.first_move[origin] + memory.known_count[origin]] = move
        memory.known_count[origin] += 1


@inlined
def recall(agent: Agent) -> tuple[int, float, int]:
    """A random known state, a random move tried there, and an outcome as often as it was seen."""
    memory = agent.memory
    origin = memory.known_states[below(agent, agent.now.known)]
    move = memory.known_moves[agent.first_move[origin] + below(agent, memory.known_count[origin])]
    slot = move * memory.slots
    if memory.slots > 1:
        draw = uniform(agent) * agent.visits[move]
        while draw >= memory.seen_count[slot]:
            draw -= memory.seen_count[slot]
            slot += 1
    return move, memory.seen_reward[slot], memory.seen_state[slot]


@inlined
def predicted(agent: Agent, move: int) -> float:
    """A move's target, averaged over the outcomes seen."""
    memory, total = agent.memory, 0.0
    for slot in range(move * memory.slots, (move + 1) * memory.slots):
        share = memory.seen_count[slot] / agent.visits[move] if memory.slots > 1 else 1.0
        total += share * (memory.seen_reward[slot] + agent.gamma * best(agent, memory.seen_state[slot]))
    return total


@inlined
def enqueue_arrivals(agent: Agent, state: int) -> None:
    arrival = agent.memory.last_arrival[state]
    while arrival:
        enqueue(agent, index((arrival - 1) // agent.memory.slots), 0.0)
        arrival = agent.memory.earlier_arrival[index(arrival - 1)]


@inlined
def enqueue(agent: Agent, move: int, least: float) -> None:
    """Queue a move by how far its value is from the model's, or raise it if it is already waiting."""
    memory = agent.memory
    urgency = max(abs(predicted(agent, move) - agent.q[move]), least)
    if urgency <= SMALLEST_SURPRISE * abs(agent.q[move]):
        return
    place = memory.queue_place[move]
    if not place:
        agent.now.queued += 1
        place = index(agent.now.queued)
    elif urgency <= memory.priority[place]:
        return
    while place > 1 and memory.priority[place // 2] < urgency:
        seat(memory, place, memory.queue[place // 2], memory.priority[place // 2])
        place = index(place // 2)
    seat(memory, place, move, urgency)


@inlined
def dequeue(agent: Agent) -> int:
    memory, size = agent.memory, agent.now.queued
    urgent, last, urgency = memory.queue[1], memory.queue[size], memory.priority[size]
    agent.now.queued -= 1
    place = index(1)
    while 2 * place < size:
        child = index(2 * place + int(memory.priority[2 * place + 1] > memory.priority[2 * place]))
        if memory.priority[child] <= urgency:
            break
        seat(memory, place, memory.queue[child], memory.priority[child])
        place = child
    seat(memory, place, last, urgency)
    memory.queue_place[urgent] = 0
    return urgent


@inlined
def seat(memory: Memory, place: int, move: int, urgency: float) -> None:
    memory.queue[place], memory.priority[place], memory.queue_place[move] = move, urgency, place


# The loop


@inlined
def act(world: World, agent: Agent, move: int) -> int:
    """Which outcome a move has this time."""
    if not world.branches:
        return move
    draw, outcome = uniform(agent), index(world.first_outcome[move])
    while draw >= world.threshold[outcome]:
        outcome = index(outcome + 1)
    return index(outcome)


@inlined
def set_out(world: World, agent: Agent, plan: Plan) -> None:
    """Begin a walk: a leg of scouting if any is due, or else the next episode."""
    now = agent.now
    now.scouting, now.length, now.earned = now.to_scout > 0, 0, 0.0
    now.unheeded = now.scouting and not plan.on_policy  # then no rule has a use for the policy's choice
    if now.scouting or plan.random_starts:
        state = agent.state_of[world.anywhere[below(agent, len(world.anywhere))]]
    else:
        state = world.starts[below(agent, len(world.starts))]
    now.move = in_turn(agent, state) if now.scouting else choose(agent, state)
    longest = plan.max_steps if plan.whole_episodes else now.to_scout
    now.left = min(plan.leg, longest) if now.scouting else plan.max_steps


@inlined
def close_episode(world: World, agent: Agent, plan: Plan, log: Log, state: int) -> None:
    now = agent.now
    log.returns[now.episodes], log.lengths[now.episodes] = now.earned, now.length
    now.episodes += 1
    now.goals += int(world.goal[state])
    now.epsilon = now.epsilon * plan.cooling if now.epsilon > 1e-200 else 0.0
    now.to_scout = plan.scouting
    if now.episodes == log.due[now.snapshots]:
        for move in range(log.snapshots.shape[1]):
            log.snapshots[now.snapshots, move] = agent.q[move]
        log.steps_then[now.snapshots], log.updates_then[now.snapshots] = now.steps, now.steps + now.planned
        now.snapshots += 1


def _loop(rule: Callable[[Agent, int, float, int], int], wrap_up: Callable[[Agent, int], None]) -> Kernel:
    def run(world: World, agent: Agent, plan: Plan, log: Log, last_step: int) -> None:
        """Learn until every snapshot that is due has been taken, or until step `last_step`."""
        now = agent.now
        while now.snapshots < len(log.due) and now.steps < last_step:
            if not now.left:
                set_out(world, agent, plan)
            # A Monte Carlo scout picks only its first move: returns must come from the agent's own policy.
            in_turns = now.scouting and not plan.whole_episodes
            move, outcome, earned = index(now.move), index(0), now.earned
            taken, allowed = 0, min(now.left, last_step - now.steps)
            while taken < allowed and move != agent.stop:
                outcome = act(world, agent, move)
                reward, state = world.reward[outcome], world.next_state[outcome]
                agent.visits[move] += 1
                earned += reward
                taken += 1
                move = rule(agent, move, reward, state)
                if in_turns and move != agent.stop:
                    wrap_up(agent, state)
                    move = in_turn(agent, state) if taken < now.left else move
            now.move, now.outcome, now.earned = move, outcome, earned
            now.steps += taken
            now.length += taken
            now.left = 0 if move == agent.stop else now.left - taken
            if not now.left:
                wrap_up(agent, world.next_state[outcome])
                if now.scouting:
                    now.to_scout -= now.length
                else:
                    close_episode(world, agent, plan, log, world.next_state[outcome])

    run.__qualname__ = f"run_{rule.__name__}"  # its own entry in the disk cache
    return Kernel(run)


LOOPS = {name: _loop(*rule) for name, rule in RULES.items()}
