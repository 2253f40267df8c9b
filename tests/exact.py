"""Any problem as plain dictionaries, built cell by cell from the manual's rules and solved as a linear programme.

The one number that it takes from the package is the penalty for a dead end, which is the package's own choice.
"""

import math
from dataclasses import dataclass

import networkx as nx
import numpy as np
from scipy import optimize, sparse

STEPS = {"up": (-1, 0), "right": (0, 1), "down": (1, 0), "left": (0, -1)}
DIAGONALS = {"up-right": (-1, 1), "down-right": (1, 1), "down-left": (1, -1), "up-left": (-1, -1)}


@dataclass
class World:
    table: dict  # state → action → [(chance, next state, reward)]; a state that is not a key is an ending
    starts: list
    goals: set
    has_goals: bool
    costs: bool
    gamma: float

    def __post_init__(self):
        self.seeks_route = self.costs and self.has_goals
        self.gamma = 1.0 if self.seeks_route else self.gamma

    def reached(self, policy=None):
        found, waiting = set(self.starts), list(self.starts)
        while waiting:
            state = waiting.pop()
            for action, outcomes in self.table.get(state, {}).items():
                if policy is None or policy[state] == action:
                    new = {after for _, after, _ in outcomes} - found
                    found |= new
                    waiting += new
        return found

    def best(self):
        """The best mean reward from the starts, or the verdict where there is none."""
        reached = self.reached()
        if self.has_goals and not self.goals & reached:
            return "no-route"
        row = {state: at for at, state in enumerate(sorted(reached & self.table.keys(), key=str))}
        if not row:
            return 0.0
        pairs = [(state, outcomes) for state in row for outcomes in self.table[state].values()]
        resting = set() if self.seeks_route or self.gamma < 1 else self._resting(set(row))
        flow = sparse.lil_array((len(row), len(pairs) + len(resting)))
        for column, (state, outcomes) in enumerate([*pairs, *((state, []) for state in resting)]):
            flow[row[state], column] += 1
            for chance, after, _ in outcomes:
                if after in row:
                    flow[row[after], column] -= self.gamma * chance
        rewards = np.array([mean(outcomes) for _, outcomes in pairs] + [0] * len(resting))
        may_pay = self.gamma == 1 and (rewards > 0).any()
        if may_pay and _most(rewards, flow, np.zeros(len(row)), bounds=(0, 1)) > 1e-6:  # by a closed circulation
            return "unbounded"
        source = np.array([self.starts.count(state) / len(self.starts) for state in row])
        best = _most(rewards, flow, source)
        return "no-route" if best is None else best

    def _resting(self, states):
        def rests(outcomes):
            return mean(outcomes) == 0 and all(after in states for _, after, _ in outcomes)

        while states != (kept := {state for state in states if any(map(rests, self.table[state].values()))}):
            states = kept
        return states

    def value(self, policy):
        """A policy's mean reward from the starts, or −∞ where it has none."""
        chain = {state: self.table[state][policy[state]] for state in self.reached(policy) & self.table.keys()}
        if self.gamma == 1:
            closed = _closed(chain)
            if closed and (self.seeks_route or any(mean(chain[state]) for state in closed)):
                return -math.inf
            chain = {state: outcomes for state, outcomes in chain.items() if state not in closed}
        return _total(chain, self.gamma, self.starts)

    def goal_chance(self, policy):
        states = (self.reached(policy) & self.table.keys()) - self.goals
        chain = {s: [(p, after, after in self.goals) for p, after, _ in self.table[s][policy[s]]] for s in states}
        closed = _closed(chain)
        onward = _total({state: outcomes for state, outcomes in chain.items() if state not in closed}, 1, self.starts)
        return onward + np.mean([start in self.goals for start in self.starts])


def _most(rewards, flow, source, bounds=(0, None)):
    """None if nothing satisfies the equations. Where a policy lasts billions of steps, some methods give up."""
    tight = {"primal_feasibility_tolerance": 1e-10, "dual_feasibility_tolerance": 1e-10}
    for method, options in (("highs", tight), ("highs", {}), ("highs-ipm", {}), ("highs-ds", {"presolve": False})):
        answer = optimize.linprog(
            -rewards, A_eq=flow.tocsr(), b_eq=source, bounds=bounds, method=method, options=options
        )
        if answer.status == 0:
            return -answer.fun
    return None


def mean(outcomes):
    return round(math.fsum(chance * reward for chance, _, reward in outcomes), 12)


def _closed(chain):
    network = nx.DiGraph([(state, after) for state, outcomes in chain.items() for _, after, _ in outcomes])
    return {state for part in nx.attracting_components(network) for state in part if state in chain}


def _total(chain, gamma, starts):
    """Eliminates one state after another, without subtracting, so that rare endings lose no digits."""
    row = {state: at for at, state in enumerate(chain)}
    steps, leaving, pay = np.zeros((len(row), len(row))), np.full(len(row), 1.0 - gamma), np.zeros(len(row))
    for state, outcomes in chain.items():
        for chance, after, reward in outcomes:
            pay[row[state]] += chance * reward
            if after in row:
                steps[row[state], row[after]] += gamma * chance
            else:
                leaving[row[state]] += gamma * chance
    for at in range(len(row)):
        steps[at, at] = 0
        onward = leaving[at] + steps[at].sum()
        steps[at], leaving[at], pay[at] = steps[at] / onward, leaving[at] / onward, pay[at] / onward
        before = np.flatnonzero(steps[:, at])
        share, steps[before, at] = steps[before, at], 0
        steps[before] += np.outer(share, steps[at])
        leaving[before] += share * leaving[at]
        pay[before] += share * pay[at]
    return float(np.mean([pay[row[start]] if start in row else 0 for start in starts]))


def world_of(problem):
    table, starts, goals = {"graph": _graph, "maze": _maze, "mdp": _mdp}[problem.kind](problem)
    costs = problem.numbers == "cost"
    has_goals = bool(goals) or (costs and problem.kind != "mdp")
    return World({s: row for s, row in table.items() if row}, starts, goals, has_goals, costs, problem.discount)


def _mdp(mdp):
    table, sign = {}, -1 if mdp.numbers == "cost" else 1
    for state, action, after, chance, reward, *_ in mdp.rows:
        if chance and state not in mdp.goals:
            table.setdefault(state, {}).setdefault(str(action), []).append((chance, after, sign * reward))
    return table, list(mdp.starts), set(mdp.goals)


def _graph(graph):
    network, sign = nx.DiGraph(), -1 if graph.numbers == "cost" else 1
    network.add_nodes_from(graph.nodes)
    for a, b, reward in sorted(((a, b, sign * weight) for a, b, weight in graph.edges), key=lambda edge: edge[2]):
        network.add_edges_from({(a, b), (b, a)} if graph.undirected else {(a, b)}, reward=reward)
    useful = set(graph.goals).union(*(nx.ancestors(network, goal) for goal in graph.goals))
    over = set(graph.goals) if graph.goal_ends else set()
    over |= {a for a, _, reward in network.edges(data="reward") if sign < 0 < reward and a not in useful}
    stuck = {node for node in graph.nodes if node in over or not network[node]} - set(graph.goals)
    table = {
        a: {b: [(1, b, edge["reward"] - graph.model.penalty * (b in stuck))] for b, edge in network[a].items()}
        for a in graph.nodes
        if a not in over
    }
    return table, [graph.start], set(graph.goals)


def _maze(maze):
    cells = {(r, c): glyph for r, row in enumerate(maze.rows) for c, glyph in enumerate(row) if glyph != "#"}
    numbered = {cell[:2]: cell[2:] for cell in maze.cell_rewards}
    teleports = {way[:2]: (way[2:4], way[4]) for way in maze.teleports}
    start = next(cell for cell, glyph in cells.items() if glyph == "S")
    costs, sign = maze.numbers == "cost", -1 if maze.numbers == "cost" else 1
    ways = STEPS | (DIAGONALS if maze.diagonals else {}) | ({"stay": (0, 0)} if maze.stay else {})

    def does(cell):
        return numbered.get(cell, (0, None))[1]

    def is_open(cell, down, right):
        return all((cell[0] + r, cell[1] + c) in cells for r, c in ((down, right), (down, 0), (0, right)))

    def pay(cell, length):
        glyph = "." if does(cell) == "exit" and cells[cell] != "G" else cells[cell]
        if does(cell) in ("pay", "end"):
            return sign * numbered[cell][0]
        if costs:
            return -{"T": maze.model.penalty, "C": maze.cliff_cost, "~": maze.mud_cost * length}.get(glyph, length)
        own = {"G": maze.goal_reward, "T": maze.trap_reward, "C": maze.cliff_reward}
        return own.get(glyph, (maze.step_reward + maze.mud_reward * (glyph == "~")) * length)

    def go(cell, down, right):
        blocked, length = not is_open(cell, down, right), math.hypot(down, right) or 1
        wind = maze.wind[cell[1]] if maze.wind else 0
        if wind and down > 0:
            wind, down = wind - 1, 0
        after = (cell[0] + down, cell[1] + right) if is_open(cell, down, right) else cell
        for _ in range(wind):
            after = (after[0] - 1, after[1]) if (after[0] - 1, after[1]) in cells else after
        bumped = blocked and after == cell and maze.bump_reward is not None and not costs
        return start if cells[after] == "C" else after, maze.bump_reward if bumped else pay(after, length)

    table = {}
    for cell, glyph in cells.items():
        if does(cell) == "exit":
            table[cell] = {"exit": [(1, (*cell, "left"), sign * numbered[cell][0])]}
        elif cell in teleports:
            after, reward = teleports[cell]
            table[cell] = dict.fromkeys(ways, ((1, start if cells[after] == "C" else after, sign * reward),))
        elif glyph not in "GTC" and does(cell) != "end":
            table[cell] = {}
            for name, (down, right) in ways.items():
                slip = maze.slip * (name != "stay")
                turns = ((1 - slip, down, right), (slip / 2, right, -down), (slip / 2, -right, down))
                if maze.bumps or is_open(cell, down, right):
                    table[cell][name] = [(chance, *go(cell, *way)) for chance, *way in turns if chance]
    goals = {(*cell, "left") if does(cell) == "exit" else cell for cell, glyph in cells.items() if glyph == "G"}
    return table, [start], goals
