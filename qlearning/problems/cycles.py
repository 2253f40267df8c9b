"""Searches of a model: where the agent can get to, and where it can go on for ever."""

import numpy as np
from scipy.sparse import csgraph, csr_array

from qlearning.compiling import Kernel
from qlearning.problems.model import Counts, Flags, Floats, Indices, Model


def recurrent(model: Model, moves: Flags) -> Flags:
    """Those of some moves that can be made again and again, using only each other: the end components."""
    sources, targets = model.per_outcome(model.state_of).view(np.int32), model.next_state.view(np.int32)
    while moves.any():
        kept = model.per_outcome(moves)
        edges = csr_array((np.ones(kept.sum()), (sources[kept], targets[kept])), (model.states,) * 2)
        part = csgraph.connected_components(edges, connection="strong")[1]
        stays = moves & model.per_move(np.logical_and, part[sources] == part[targets])
        if not model.branches or stays[moves].all():
            return stays
        moves = safe(model, stays, np.zeros(model.states, bool))
    return moves


def safe(model: Model, moves: Flags, havens: Flags) -> Flags:
    """Those of some moves that can never strand the agent, outside the havens, with none of them to make."""
    moves, left = moves.copy(), np.bincount(model.state_of[moves], minlength=model.states) + havens
    _strike_out(model.state_of, *model.arrivals, moves, left, np.empty(model.states, np.uint32))
    return moves


@Kernel
def _strike_out(
    state_of: Indices, first_arrival: Indices, arrivals: Indices, moves: Flags, left: Counts, stranded: Indices
) -> None:
    size = 0
    for state in range(len(left)):
        if not left[state]:
            stranded[size] = state
            size += 1
    while size:
        size -= 1
        for move in arrivals[first_arrival[stranded[size]] : first_arrival[stranded[size] + 1]]:
            if moves[move]:
                moves[move] = False
                left[state_of[move]] -= 1
                if not left[state_of[move]]:
                    stranded[size] = state_of[move]
                    size += 1


def hops_from_starts(model: Model) -> Floats:
    hops, first = np.full(model.states, np.inf), model.first_outcome[model.first_move]
    _search(first, model.next_state, model.starts, hops, np.empty(model.states + len(model.starts), np.uint32))
    return hops


@Kernel
def _search(first_outcome: Indices, next_state: Indices, starts: Indices, hops: Floats, queue: Indices) -> None:
    """Breadth first, with each state's outcomes from first_outcome[state] on."""
    size, done = len(starts), 0
    for at in range(size):
        queue[at], hops[starts[at]] = starts[at], 0
    while done < size:
        state = queue[done]
        done += 1
        for target in next_state[first_outcome[state] : first_outcome[state + 1]]:
            if hops[target] == np.inf:
                hops[target], queue[size] = hops[state] + 1, target
                size += 1
