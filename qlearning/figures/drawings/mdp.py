"""An MDP on the board: a diagram of states and action dots, the world that it comes from, or a bar for each state."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import chain, islice
from typing import Any

import numpy as np

from qlearning.figures import layout
from qlearning.figures.drawings import Drawing, Scene, Values
from qlearning.figures.drawings.graph import NodeDrawing, named
from qlearning.problems import MDP, taxi, words
from qlearning.problems.mdp import ROUNDED_CHANCES

DIAGRAM_NODES = 48  # states and action dots
DIAGRAM_ROWS = 64
BARS = 400
Rows = Sequence[Sequence[Any]]


def fits_diagram(rows: Rows) -> bool:
    if len(rows) > DIAGRAM_ROWS:
        return False
    return (
        len({node for row in rows for node in (str(row[0]), str(row[2]), (str(row[0]), str(row[1])))}) <= DIAGRAM_NODES
    )


def diagram(mdp: MDP, rows: Rows, states: Sequence[str]) -> Scene:
    """The rows may be other than the MDP's own, and their chances need not add up."""
    number = {name: position for position, name in enumerate(states)}
    moves: dict[tuple[str, str], list[Sequence[Any]]] = defaultdict(list)
    for row in rows:
        moves[str(row[0]), str(row[1])].append(row)
    nodes = named(dict(enumerate(states)), [str(name) for name in mdp.starts], [str(name) for name in mdp.goals])
    columns = {action: column for column, action in enumerate(mdp.actions)}
    labels: dict[tuple[int, int], list[str]] = defaultdict(list)
    for dot, ((state, action), outcomes) in enumerate(moves.items(), len(states)):
        faulty = abs(sum(row[3] for row in outcomes) - 1) > ROUNDED_CHANCES
        nodes += [
            {"id": dot, "name": f"{action} in {state}", "label": action[:16], "minor": True, "faulty": faulty}
            | {"state": number[state], "action": action, "column": columns.get(action)}
        ]
        labels[number[state], dot] = []
        for row in outcomes:
            labels[dot, number[str(row[2])]].append(_outcome(mdp, *row[3:]))
    places = layout.spread_out(len(nodes), frozenset(labels), len(states))
    return {
        "kind": "mdp",
        "nodes": [node | {"at": places[node["id"]]} for node in nodes],
        "edges": [(*pair, ", ".join(texts)) for pair, texts in labels.items()],
        "whole": True,
        "note": f"A dot is an action. Arrows show chance: {mdp.numbers}." * bool(rows),
    }


def _outcome(mdp: MDP, chance: float, reward: float, reward_sd: float = 0, done: bool = False) -> str:
    """Such as 50%: +2. A sure outcome goes without its chance."""
    amount = "+" * (reward > 0 and mdp.numbers == "reward") + words.number(reward, 4)
    noise = f" ± {words.number(reward_sd, 3)}" * bool(reward_sd)
    return f"{words.number(100 * chance, 4)}%: " * (chance != 1) + amount + noise + ", ends" * bool(done)


class Diagram(NodeDrawing):
    problem: MDP

    def stage(self, routes: Sequence[Sequence[int]]) -> Scene:
        return diagram(self.problem, self.problem.rows, list(self.problem.number))

    def pointed_at(self, stage: Scene, moves: Sequence[int]) -> list[int]:
        model = self.problem.model
        dots = {(node["state"], node["column"]): node["id"] for node in stage["nodes"] if "action" in node}
        return [dots[int(model.state_of[move]), int(model.action[move])] for move in moves]


class Bars(NodeDrawing):
    """Too many states for a diagram stand in a row, each as high as its value."""

    problem: MDP

    def stage(self, routes: Sequence[Sequence[int]]) -> Scene:
        mdp, count = self.problem, len(self.problem.states)
        start = mdp.number[str(mdp.starts[0])]
        passed = chain.from_iterable(mdp.model.place[np.array(route[:BARS], int)].tolist() for route in routes)
        shown = sorted({start, *passed, *np.linspace(0, count - 1, min(count, BARS)).round().astype(int).tolist()})
        names = {state: str(mdp.states[state]) for state in shown}
        reached = islice((mdp.number[str(row[2])] for row in mdp.rows if row[0] == mdp.starts[0]), BARS)
        return {
            "kind": "bars",
            "nodes": named(names, [names[start]], [str(name) for name in mdp.goals]),
            "actions": mdp.headings[:BARS],
            "fan": [(start, state) for state in dict.fromkeys(reached) if state in names],
            "note": f"Too large for a diagram: a bar for {'each' if len(shown) == count else len(shown)} "
            f"of {count:,} states",
        }

    def view(self, stage: Scene, values: Values, stride: int = 1) -> Scene:
        model, shown = self.problem.model, self.shown(stage)
        view = super().view(stage, values)
        heights = np.where(values.known & np.isfinite(values.tops), model.shown(values.tops), 0)[shown]
        return view | {"heights": heights.tolist()}


class Taxi(NodeDrawing):
    """Twenty states share each cell. The picture shows those that go with the agent's passenger and destination."""

    problem: MDP

    def stage(self, routes: Sequence[Sequence[int]]) -> Scene:
        return {
            "kind": "taxi",
            "map": taxi.MAP,
            "stops": taxi.STOPS,
            "actions": taxi.ACTIONS,
            "situations": [(*taxi.decode(state), taxi.describe(state)) for state in range(taxi.STATES)],
            "start": self.problem.number[str(self.problem.starts[0])],
        }

    def shown(self, stage: Scene) -> list[int]:
        return list(range(taxi.STATES))


def drawing(mdp: MDP) -> Drawing:
    if mdp.is_taxi:
        return Taxi(mdp)
    return Diagram(mdp) if fits_diagram(mdp.rows) and len(mdp.states) <= DIAGRAM_NODES else Bars(mdp)
