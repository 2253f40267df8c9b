"""Compiled loops: reading a policy from a table, its exact value, and improving it."""

import math
from typing import Any, NamedTuple

from qlearning.compiling import Kernel, index, inlined
from qlearning.problems.model import Flags, Floats, Indices

TIE = 1e-11  # relative; what rounding can add up to around a loop

# How much of a policy to read: the route from the start, every state, or every state with its ties untangled.
ROUTE, EVERY_STATE, UNTANGLED = range(3)


class Arrays(NamedTuple):
    stop: Any  # stands in a policy for no move
    first_move: Indices
    state_of: Indices
    branches: bool  # whether any move has several outcomes; if none has, a move is its own outcome
    first_outcome: Indices
    next_state: Indices
    chance: Floats  # empty unless it branches
    reward: Floats  # per move, the mean
    first_arrival: Indices
    arrivals: Indices  # grouped by state: the moves that may lead there
    goal: Flags
    starts: Indices
    may_rest: bool  # whether going on for ever at no reward is worth 0, rather than being no route
    untangles: bool  # whether ties in a table may be broken toward a goal


class Scratch(NamedTuple):
    queue: Indices
    marked: Flags
    allowed: Flags  # per move
    band: Floats  # rows of the linear system; empty where that is too large to solve here


@inlined
def ahead(model: Arrays, values: Floats, move: int) -> float:
    """The mean value of where a move leads."""
    if not model.branches:
        return values[model.next_state[move]]
    total = 0.0
    for outcome in range(model.first_outcome[move], model.first_outcome[move + 1]):
        total += model.chance[index(outcome)] * values[model.next_state[index(outcome)]]
    return total


@inlined
def spread(model: Arrays, scratch: Scratch, policy: Indices, redirect: bool) -> None:
    """Mark every state that may come to a marked one: by its policy, or by redirecting it to an allowed move."""
    queue, marked, size, done = scratch.queue, scratch.marked, 0, 0
    for state in range(len(marked)):
        queue[size] = state
        size += int(marked[state])
    while done < size:
        state = queue[done]
        done += 1
        for arrival in range(model.first_arrival[state], model.first_arrival[state + 1]):
            move = model.arrivals[index(arrival)]
            origin = model.state_of[move]
            if not marked[origin] and (scratch.allowed[move] if redirect else policy[origin] == move):
                marked[origin], policy[origin], queue[size] = True, move, origin
                size += 1


@inlined
def pick(model: Arrays, q: Floats, state: int, policy: Indices, top: Floats) -> None:
    """Note a state's first best move, and its value."""
    value, picked = -math.inf, model.stop
    for move in range(model.first_move[state], model.first_move[state + 1]):
        picked = index(move) if q[index(move)] > value else picked
        value = q[index(move)] if q[index(move)] > value else value
    policy[state] = picked
    top[state] = value if model.first_move[state] < model.first_move[state + 1] else 0.0


@inlined
def learned_tie(model: Arrays, q: Floats, gamma: float, top: Floats, move: int) -> bool:
    """Whether a move is as good as any, and its value agrees with its own target."""
    noise = TIE * (abs(q[move]) + abs(model.reward[move])) + 1e-300
    if not top[model.state_of[move]] - q[move] <= noise < math.inf:
        return False
    return abs(model.reward[move] + gamma * ahead(model, top, move) - q[move]) <= noise


@inlined
def untangle(model: Arrays, scratch: Scratch, q: Floats, gamma: float, policy: Indices, top: Floats) -> None:
    """Where the first best move goes round in circles, take an equally good one that gets somewhere.

    Only ties that the table has really learned count: all the way, each value agrees with its target.
    Untouched entries tie too, and choosing among those would be solving the problem for the learner.
    """
    choices = 0
    for move in range(len(q)):
        scratch.allowed[move] = learned_tie(model, q, gamma, top, move)
        choices += int(scratch.allowed[move] and move != policy[model.state_of[move]])
    if not choices:
        return
    for state in range(len(policy)):
        scratch.marked[state] = model.goal[state]
    spread(model, scratch, policy, False)
    for move in range(len(q)):  # whoever gets to a goal already keeps its move
        origin = model.state_of[move]
        scratch.allowed[move] &= move == policy[origin] or not scratch.marked[origin]
    for state in range(len(policy)):
        scratch.marked[state] = model.goal[state]
    for _ in range(2):  # toward a goal, then toward any ending
        spread(model, scratch, policy, True)
        for state in range(len(policy)):
            scratch.marked[state] |= policy[state] == model.stop


@inlined
def follow(model: Arrays, scratch: Scratch, policy: Indices, gamma: float, values: Floats, state: int) -> None:
    """Without slip: fill in the unknown (NaN) values along the route from one state."""
    stack, size = scratch.queue, 0
    while math.isnan(values[state]):
        if policy[state] == model.stop:
            values[state] = 0.0
            break
        values[state], stack[size] = math.inf, state  # marks the route so far
        size += 1
        state = model.next_state[policy[state]]
    if values[state] == math.inf:  # the route has met itself
        lap, weight, idle, spot = 0.0, 1.0, True, state
        while True:
            lap += weight * model.reward[policy[spot]]
            idle &= model.reward[policy[spot]] == 0
            weight, spot = weight * gamma, model.next_state[policy[spot]]
            if spot == state:
                break
        values[state] = lap / (1 - weight) if gamma < 1 else 0.0 if idle and model.may_rest else -math.inf
    for position in range(size - 1, -1, -1):
        move = policy[stack[position]]
        values[stack[position]] = model.reward[move] + gamma * values[model.next_state[move]]


@inlined
def classify(model: Arrays, scratch: Scratch, policy: Indices, gamma: float, values: Floats) -> None:
    """With slip: 0 where nothing more is earned, −∞ where the policy may never end, and NaN elsewhere."""
    marked = scratch.marked
    for state in range(len(policy)):
        values[state] = 0.0 if policy[state] == model.stop else math.nan
    if gamma < 1:
        return
    for question in range(0 if model.may_rest else 1, 3):  # may it earn? may it end? may it get lost?
        for state in range(len(policy)):
            if question == 0:
                marked[state] = policy[state] != model.stop and model.reward[policy[state]] != 0
            else:
                marked[state] = values[state] == 0 if question == 1 else not marked[state]
        spread(model, scratch, policy, False)
        for state in range(len(policy)):
            if question == 0 and not marked[state]:
                values[state] = 0.0
            elif question == 2 and marked[state]:
                values[state] = -math.inf


@inlined
def eliminate(model: Arrays, band: Floats, policy: Indices, gamma: float, values: Floats) -> None:
    """Solve v = r + γ P v for the unknown values, where P is banded.

    The diagonal holds each row's chance of leaving the system until that row is the pivot. So nothing is ever
    subtracted (Grassmann, Taksar and Heyman, 1985), and even a policy that takes 10³⁰ steps to end comes out right.
    """
    states, reach = len(policy), band.shape[1] // 2
    for state in range(states):
        for column in range(band.shape[1]):
            band[state, column] = 0.0
        leaving = 1.0
        if math.isnan(values[state]):
            move, leaving = policy[state], 1 - gamma
            values[state] = model.reward[move]
            for outcome in range(model.first_outcome[move], model.first_outcome[move + 1]):
                target = model.next_state[outcome]
                if model.first_move[target] < model.first_move[target + 1]:
                    band[state, reach + int(target) - state] += gamma * model.chance[outcome]
                else:
                    leaving += gamma * model.chance[outcome]
        band[state, reach] = leaving
    for state in range(states):
        upper, leaving = band[state, reach + 1 :], band[state, reach]
        for column in range(reach):
            band[state, reach] += upper[column]
        for below in range(1, min(reach + 1, states - state)):
            if band[state + below, reach - below]:
                factor = band[state + below, reach - below] / band[state, reach]
                values[state + below] += factor * values[state]
                lower, leaving_below = band[state + below, reach + 1 - below :], band[state + below, reach]
                for column in range(reach):
                    lower[column] += factor * upper[column]
                band[state + below, reach] = leaving_below + factor * leaving
    for state in range(states - 1, -1, -1):
        total = values[state]
        for right in range(1, min(reach + 1, states - state)):
            if band[state, reach + right]:
                total += band[state, reach + right] * values[state + right]
        values[state] = total / band[state, reach]


@Kernel
def evaluate(
    model: Arrays, scratch: Scratch, policies: Indices, gamma: float, origins: Indices, values: Floats
) -> None:
    """The exact worth of `origins` under each policy. A slippery system too large for `band` is left NaN."""
    for row in range(len(policies)):
        policy, worth = policies[row], values[row]
        changed = row == 0 or not model.branches
        for state in range(0 if changed else len(policy)):
            changed |= policy[state] != policies[row - 1, state]
        for state in range(len(policy)):
            worth[state] = math.nan
        for state in range(0 if changed else len(policy)):
            worth[state] = values[row - 1, state]
        if not model.branches:
            for origin in origins:
                follow(model, scratch, policy, gamma, worth, origin)
        elif changed:
            classify(model, scratch, policy, gamma, worth)
            if len(scratch.band):
                eliminate(model, scratch.band, policy, gamma, worth)


@inlined
def read_route(model: Arrays, scratch: Scratch, q: Floats, gamma: float, policy: Indices, top: Floats) -> bool:
    """Without slip: read only the route from the start. False if ties could lead it somewhere better."""
    for state in range(len(policy)):
        scratch.marked[state] = False
    state, length = model.starts[0], 0
    while not scratch.marked[state]:
        scratch.marked[state], scratch.queue[length] = True, state
        length += 1
        pick(model, q, state, policy, top)
        state = state if policy[state] == model.stop else model.next_state[policy[state]]
    if model.goal[state] or not model.untangles:
        return True
    for state in scratch.queue[:length]:
        for move in range(model.first_move[state], model.first_move[state + 1]):
            pick(model, q, model.next_state[move], policy, top)
            if move != policy[state] and learned_tie(model, q, gamma, top, index(move)):
                return False
    return True


@Kernel
def read(
    model: Arrays,
    scratch: Scratch,
    tables: Floats,
    gamma: float,
    reach: int,
    exact: Floats,
    policies: Indices,
    tops: Floats,
    errors: Floats,
) -> None:
    """Each table's greedy policy, state values, and summed distance from the finite entries of `exact`."""
    for row in range(len(tables)):
        q = tables[row]
        policy, top = policies[row], tops[row]
        plain = reach < UNTANGLED and not model.branches and len(model.starts) == 1
        plain = plain and read_route(model, scratch, q, gamma, policy, top)
        if reach > ROUTE or not plain:
            for state in range(len(policy)):
                pick(model, q, index(state), policy, top)
        if model.untangles and not plain:
            untangle(model, scratch, q, gamma, policy, top)
        total = 0.0
        for move in range(len(exact)):
            gap = abs(q[move] - exact[move])
            total += gap if gap < math.inf else 0.0
        errors[row] = total


@Kernel
def head_for(model: Arrays, scratch: Scratch, policy: Indices) -> None:
    """Point every state that can get there at the marked ones, by the fewest allowed moves."""
    spread(model, scratch, policy, True)


@Kernel
def improve(model: Arrays, scratch: Scratch, policy: Indices, gamma: float, values: Floats, noise: float) -> int:
    """Switch states to clearly better allowed moves, passing each gain back to the states before it.

    Returns the number of switches. The work is bounded, because a profitable cycle gains without end.
    """
    queue, waiting, states = scratch.queue, scratch.marked, len(policy)
    for state in range(states):
        queue[state], waiting[state] = state, True
    head, size, switches, work = 0, states, 0, 50 * len(model.arrivals) + 1000
    while size and (work > 0 or not switches):
        state = queue[head]
        head, size, waiting[state] = head + 1 if head + 1 < states else 0, size - 1, False
        before = values[state]
        for move in range(model.first_move[state], model.first_move[state + 1]):
            if scratch.allowed[move]:
                future = gamma * ahead(model, values, index(move))
                value = model.reward[move] + future
                if value - noise * (abs(model.reward[move]) + abs(future)) > values[state]:
                    switches += int(policy[state] != move)
                    policy[state], values[state] = move, value
            work -= model.first_outcome[move + 1] - model.first_outcome[move]
        if values[state] > before:
            for arrival in range(model.first_arrival[state], model.first_arrival[state + 1]):
                origin = model.state_of[model.arrivals[arrival]]
                work -= 1
                if not waiting[origin]:
                    waiting[origin] = True
                    queue[head + size if head + size < states else head + size - states] = origin
                    size += 1
    return switches
