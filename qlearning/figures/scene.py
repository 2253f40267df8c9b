"""What the board shows, as plain data. Every number is worked out here; the browser only draws."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from qlearning.figures import drawings, palette
from qlearning.figures.drawings import Scene, Values
from qlearning.figures.heat import Scale
from qlearning.problems import Problem
from qlearning.problems.model import Flags, Floats, Indices
lazy from qlearning.experiment.result import Result
lazy from qlearning.figures import film
lazy from qlearning.planning.policies import Route

TIMELINE_CELLS = 200_000  # over all frames
TIMELINE_FRAMES = 120
TIMELINE_ROUTES = 60_000  # moves, likewise; a longer route is cut short


class Line(NamedTuple):
    """A route to draw. `colour` is a name in the board's palette, or a colour."""

    states: Sequence[int]
    label: str = ""
    colour: str = "route"
    dash: str = "solid"
    actions: Sequence[int] = ()  # the model.action of each step, where the states leave it open
    cycle: int = 0  # how many of its last moves repeat for ever


def stage(
    problem: Problem, lines: Sequence[Line] = (), marks: Sequence[int] = (), marked: str = "See the note"
) -> Scene:
    """The problem itself, with routes and marked states. It needs no training."""
    drawing = drawings.of(problem)
    scene: Scene = {"palette": palette.BOARD, "costs": problem.numbers == "cost", "marked": marked}
    scene |= drawing.stage([line.states for line in lines])
    scene["lines"] = [line._asdict() | {"states": drawing.places(scene, line.states)} for line in lines]
    scene["marks"] = drawing.places(scene, marks)
    return scene


def walked(route: Route) -> list[int]:
    """A route's states, closing its loop if it has one."""
    return route.states + ([] if route.loop_from is None else [route.states[route.loop_from]])


def line_of(
    problem: Problem, route: Route, policy: Indices, label: str, colour: str = "route", dash: str = "solid"
) -> Line:
    """A policy's route. One that is sure to come back on itself shows its cycle."""
    states = walked(route)
    cycle = 0 if route.loop_from is None or problem.model.branches else len(route.states) - route.loop_from
    return Line(states, label, colour, dash, problem.model.action[policy[states[:-1]]].tolist(), cycle)


def view(
    scene: Scene,
    problem: Problem,
    scale: Scale,
    tops: Floats,
    policy: Indices,
    known: Flags,
    tied: Flags | None = None,
    stride: int = 1,
) -> Scene:
    """Heat, arrows and values for a stage: its "view", or with a "label" and a "route", one of its "frames"."""
    return drawings.of(problem).view(scene, Values(tops, scale.levels(tops, known), policy, known, tied), stride)


def with_table(
    scene: Scene,
    problem: Problem,
    q: Floats,
    policy: Indices,
    known: Flags,
    scale: Scale | None = None,
    tied: Flags | None = None,
    detailed: bool = True,
) -> Scene:
    """A stage with a Q-table's heat map, arrows and values on it. `known` says which states have any."""
    model, tops, drawing = problem.model, problem.model.top(q), drawings.of(problem)
    scale = scale or Scale(tops[drawing.heated(known)])
    scene = scene | {"view": view(scene, problem, scale, tops, policy, known, tied)}
    scene["legend"] = scale.legend("Cost to go" if model.costs else "Value", model.costs)
    return scene | (drawing.entries(scene, q) if detailed or not drawing.zooms else {"has_more": True})


def of_result(result: Result, timeline: bool = False, detailed: bool = True) -> Scene:
    """Unless it is `detailed` it has no Q-values, which are most of a large scene, and the board may ask for them."""
    problem, best = result.problem, result.judge.truth
    lines = [] if result.verdict == "no-route" else [line_of(problem, result.route, result.policy, "Learned route")]
    if result.verdict == "suboptimal":
        lines.append(line_of(problem, best.route, best.policy, "Best route", "best", "dash"))
    marks = [state for finding in result.findings for state in finding.states]
    known = result.known
    scale = Scale(result.tops[drawings.of(problem).heated(known)])
    scene = stage(problem, lines, marks)
    scene = with_table(scene, problem, result.q, result.policy, known, scale, result.tied, detailed)
    scene |= drawings.of(problem).visits(scene, result.visits)
    scene["can_replay"] = bool(result.frames)
    return scene | _timeline(result, scene, scale) if timeline else scene


def _timeline(result: Result, scene: Scene, scale: Scale) -> Scene:
    """Training step by step for as long as is worth watching, and from there in frames."""
    problem, story = result.problem, {"story": f"training {id(result)}"}
    if (learner := film.learner_at_the_last_change(result)) is None:
        return story | {"frames": _frames(result, scene, scale, 0)}
    q = learner.q.copy()
    tops, policies = result.model.top(q), result.judge.policies
    policy = policies.greedy(q, result.judge.gamma)
    first = view(scene, problem, scale, tops, policy, result.known_in(tops), policies.ties(q, tops, 0))
    steps = {"first": first | drawings.of(problem).entries(scene, q), "steps": film.steps(result, learner, scale)}
    return story | {"film": steps, "frames": _frames(result, scene, scale, learner.episodes)}


def _frames(result: Result, scene: Scene, scale: Scale, after: int) -> list[Scene]:
    """Moments of training after an episode, thinned in time and for a large maze in space, to a bounded size."""
    problem, policies = result.problem, result.judge.policies
    moments = [frame for frame in result.frames if after < frame.episode < result.episodes]
    drawing = drawings.of(problem)
    size = drawing.frame_size
    most = min(max(TIMELINE_CELLS // size, 12), TIMELINE_FRAMES) - 1
    picked = np.unique(np.linspace(0, len(moments) - 1, min(most, len(moments))).round().astype(int))
    stride = int(np.ceil(np.sqrt(size * (len(picked) + 1) / TIMELINE_CELLS)))
    frames = []
    for episode, policy, tops in [*(moments[at] for at in picked), (result.episodes, result.policy, result.tops)]:
        route = walked(policies.route(policy))
        route = route[: TIMELINE_ROUTES // (len(picked) + 1)]
        shown = view(scene, problem, scale, tops, policy, result.known_in(tops), stride=stride)
        frames.append(shown | {"at": episode, "label": f"Episode {episode:,}", "route": drawing.places(scene, route)})
    return frames
