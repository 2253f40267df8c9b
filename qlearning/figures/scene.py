"""What the board shows, as plain data. Every number is worked out here; the browser only draws."""

import base64
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from qlearning.figures import layout, palette
from qlearning.problems import Graph, Maze, Problem, words
from qlearning.problems.maze import CELLS
from qlearning.problems.model import Flags, Floats, Indices

if TYPE_CHECKING:
    from qlearning.experiment.result import Result
    from qlearning.planning.policies import Route

Scene = dict[str, Any]
Q_ENTRIES = 1_100_000  # past this, hovering shows no Q-values
TIMELINE_CELLS = 300_000  # over all frames
TIMELINE_FRAMES = 120
FRAME_ROUTE = 400
NO_ARROW = 255


class Line(NamedTuple):
    """A route to draw. `colour` is a name in the board's palette, or a colour."""

    states: Sequence[int]
    label: str = ""
    colour: str = "route"
    dash: str = "solid"


class Scale:
    """From values to heat levels 1 to 255. Values that shrink by orders of magnitude get a log scale."""

    def __init__(self, values: Floats) -> None:
        values = values[np.isfinite(values)]
        self.low, self.high = (float(values.min()), float(values.max())) if len(values) else (0.0, 0.0)
        positive = values[values > 0]
        self.log = bool(len(positive) and self.low >= 0 and np.median(positive) < self.high / 20)
        if self.log:
            self.low = float(positive.min())
        elif len(values) > 20:  # a few hopeless cells should not wash out the rest
            typical = float(np.quantile(values, 0.1))
            self.low = float(values[values >= typical - 3 * (self.high - typical)].min())

    def levels(self, values: Floats, known: Flags) -> NDArray[np.uint8]:
        warp: Any = np.log if self.log else np.asarray
        with np.errstate(all="ignore"):
            share = (warp(np.clip(values, self.low, self.high)) - warp(self.low)) / (warp(self.high) - warp(self.low))
        return np.where(known, 1 + 254 * np.nan_to_num(share, nan=0.5), 0).astype(np.uint8)

    def legend(self, title: str, costs: bool = False) -> dict[str, str] | None:
        if self.low == self.high:
            return None
        low, high = (words.number(-end if costs else end, 3) for end in (self.low, self.high))
        return {"title": title + " (log)" * self.log, "low": low, "high": high}


def _packed(array: NDArray[Any]) -> str:
    return base64.b64encode(np.ascontiguousarray(array).tobytes()).decode()


def stage(
    problem: Problem, lines: Sequence[Line] = (), marks: Sequence[int] = (), marked: str = "See the note"
) -> Scene:
    """The problem itself, with routes and marked states. It needs no training."""
    scene: Scene = {"palette": palette.BOARD, "costs": problem.numbers == "cost", "marked": marked}
    if isinstance(problem, Maze):
        scene |= {"kind": "maze", "cells": "".join(problem.rows), "shape": problem.shape, "wind": problem.wind}
        scene |= {"directions": problem.directions, "names": CELLS}
    else:
        assert isinstance(problem, Graph)
        drawn, goals = layout.drawing(problem, [line.states for line in lines]), set(problem.goals)
        nodes = [
            {"id": node, "name": (name := problem.nodes[node]), "at": place, "minor": node in drawn.minor}
            | {"start": name == problem.start, "goal": name in goals}
            for node, place in drawn.places.items()
        ]
        edges = [(source, target, words.number(weight, 4)) for source, target, weight in drawn.edges]
        scene |= {"kind": "graph", "nodes": nodes, "edges": edges, "undirected": problem.undirected, "note": drawn.note}
    shown = _shown(problem, scene)
    scene["lines"] = [line._asdict() | {"states": _places(problem, line.states, shown)} for line in lines]
    scene["marks"] = _places(problem, marks, shown)
    return scene


def _shown(problem: Problem, scene: Scene) -> list[int] | None:
    return [node["id"] for node in scene["nodes"]] if isinstance(problem, Graph) else None


def _places(problem: Problem, states: Sequence[int], shown: list[int] | None) -> list[int]:
    if shown is not None:
        return np.array(states, int)[np.isin(states, shown)].tolist()
    return problem.model.place[np.array(states, int)].tolist() if len(states) else []


def walked(route: "Route") -> list[int]:
    """A route's states, closing its loop if it has one."""
    return route.states + ([] if route.loop_from is None else [route.states[route.loop_from]])


def _spread(problem: Problem, scene: Scene, per_state: NDArray[Any], blank: Any) -> NDArray[Any]:
    """From one entry for each state to one for each cell, or for each node that is drawn."""
    if not isinstance(problem, Maze):
        return per_state[_shown(problem, scene)]
    cells = np.full((problem.grid.size, *per_state.shape[1:]), blank, per_state.dtype)
    cells[problem.model.place] = per_state
    return cells


def _table_view(
    problem: Problem, scene: Scene, scale: Scale, tops: Floats, policy: Indices, known: Flags, stride: int = 1
) -> Scene:
    """Heat and arrows. A stride merges squares of that many cells a side."""
    model = problem.model
    action = np.append(model.action, 0)[policy].astype(np.int64)
    heat = _spread(problem, scene, scale.levels(tops, known), 0)
    if isinstance(problem, Maze):
        arrows = _spread(problem, scene, np.where(known, action, NO_ARROW).astype(np.uint8), NO_ARROW)
        heat = heat.reshape(problem.shape)
        for axis in (0, 1) if stride > 1 else ():
            heat = np.maximum.reduceat(heat, np.arange(0, problem.shape[axis], stride), axis)
        return {"heat": _packed(heat), "arrows": _packed(arrows) if stride == 1 else None, "stride": stride}
    shown = _shown(problem, scene) or []
    return {
        "heat": _packed(heat),
        "arrows": np.where(known, action, -1)[shown].tolist(),
        "values": [words.number(model.shown(tops[node]), 4) if known[node] else "" for node in shown],
    }


def with_table(
    scene: Scene, problem: Problem, q: Floats, policy: Indices, known: Flags, scale: Scale | None = None
) -> Scene:
    """A stage with a Q-table's heat map, arrows and values on it. `known` says which states have any."""
    model, tops = problem.model, problem.model.top(q)
    scale = scale or Scale(tops[known])
    scene = scene | {"view": _table_view(problem, scene, scale, tops, policy, known)}
    scene["legend"] = scale.legend("Cost to go" if model.costs else "Value", model.costs)
    if isinstance(problem, Maze) and problem.grid.size * len(problem.actions) <= Q_ENTRIES:
        table = np.full((model.states, len(problem.actions)), np.nan)
        table[model.state_of, model.action] = model.shown(q)
        cells = _spread(problem, scene, table, np.nan)
        tiny = bool(((np.abs(q) < 1e-37) & (q != 0)).any())
        scene["q"] = {"bytes": 8 if tiny else 4, "data": _packed(cells if tiny else cells.astype(np.float32))}
    return scene


def learned(result: "Result", tops: Floats) -> Flags:
    """The states whose value is no longer the one they started with, or worse than that floor."""
    model, initial = result.model, result.model.shown(result.resolved.initial_q)
    floor = initial < 0 and result.experiment.settings.initial_q is None
    return ~model.terminal & (tops > initial if floor else tops != initial)


def of_result(result: "Result", timeline: bool = False) -> Scene:
    problem, model, best = result.problem, result.model, result.judge.truth
    lines = [] if result.verdict == "no-route" else [Line(walked(result.route), "Learned route")]
    if result.verdict == "suboptimal":
        lines.append(Line(walked(best.route), "Best route", "best", "dash"))
    marks = [state for finding in result.findings for state in finding.states]
    known = learned(result, result.tops)
    scale = Scale(result.tops[known])
    scene = with_table(stage(problem, lines, marks), problem, result.q, result.policy, known, scale)
    if isinstance(problem, Maze):
        visits = np.bincount(model.state_of, result.visits, model.states).astype(float)
        counts = Scale(visits[visits > 0])
        scene["visits"] = {
            "heat": _packed(_spread(problem, scene, counts.levels(visits, visits > 0), 0)),
            "counts": _packed(_spread(problem, scene, visits.astype(np.float32), 0)) if "q" in scene else None,
            "legend": counts.legend("Visits"),
        }
    scene["can_replay"] = bool(result.frames)
    return scene | ({"frames": _frames(result, scene, scale)} if timeline else {})


def _frames(result: "Result", scene: Scene, scale: Scale) -> list[Scene]:
    """Moments of training, thinned in time and for a large maze in space, to a bounded size."""
    problem, policies = result.problem, result.judge.policies
    moments = [frame for frame in result.frames if frame.episode < result.episodes]
    size = problem.grid.size if isinstance(problem, Maze) else 1
    most = min(max(TIMELINE_CELLS // size, 12), TIMELINE_FRAMES) - 1
    picked = np.unique(np.linspace(0, len(moments) - 1, min(most, len(moments))).round().astype(int))
    stride = int(np.ceil(np.sqrt(size * (len(picked) + 1) / TIMELINE_CELLS)))
    frames = []
    for episode, policy, tops in [*(moments[at] for at in picked), (result.episodes, result.policy, result.tops)]:
        route = walked(policies.route(policy, tops))
        route = route[: -1 : len(route) // FRAME_ROUTE + 1] + route[-1:]
        view = _table_view(problem, scene, scale, tops, policy, learned(result, tops), stride)
        frames.append(view | {"episode": episode, "route": _places(problem, route, _shown(problem, scene))})
    return frames
