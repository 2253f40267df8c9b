"""A planner's sweeps, on the board and as a curve."""

import numpy as np
lazy import plotly.graph_objects as go

from qlearning.experiment.planner import Moment, Planner
from qlearning.figures import bellman, drawings, palette, scene
from qlearning.figures.drawings import Scene
from qlearning.figures.heat import Scale
from qlearning.planning.mixed import best_moves, first_choices
from qlearning.problems import Problem

MOST_POINTS = 1000


def board(planner: Planner, marks: list[int], greedy_arrows: bool) -> Scene:
    """A frame for each moment that was kept."""
    problem, model, moments = planner.problem, planner.model, planner.moments
    stage = scene.stage(problem, marks=marks)
    exact = [moment.step.values for moment in moments if moment.step.kind == "exact"] or [moments[-1].step.values]
    scale = Scale(np.concatenate([values[~model.terminal] for values in exact]))

    def frame(moment: Moment) -> Scene:
        values, policy = moment.step.values, moment.step.policy
        if policy is None or greedy_arrows:
            chosen = best_moves(model, model.backup(values, planner.judge.gamma))
        else:
            chosen = policy > 0
        view = scene.view(stage, problem, scale, values, first_choices(model, chosen), ~model.terminal, chosen)
        return view | {"label": bellman.label(planner, moment), "at": moment.sweeps}

    frames = [frame(moment) for moment in moments]
    legend = scale.legend("Cost to go" if model.costs else "Value", model.costs)
    return stage | {"frames": frames, "legend": legend}


def state_at(problem: Problem, stage: Scene, place: int) -> int | None:
    """The first state that is drawn at a place."""
    model = problem.model
    listed = model.states - model.ending_copies
    places = np.array(drawings.of(problem).places(stage, range(listed)))
    found = np.flatnonzero((places if len(places) == listed else model.place) == place)
    return int(found[0]) if len(found) else None


def changes(planner: Planner, height: int = 220) -> go.Figure:
    """The largest change of each sweep. Changes that shrink by orders of magnitude get a log scale."""
    largest = np.array(planner.changes)
    sweeps = np.unique(np.linspace(1, len(largest), min(len(largest), MOST_POINTS)).astype(int))
    log = bool(largest.any() and largest[largest > 0].min() < largest.max() / 1000)
    trace = {
        "type": "scatter",
        "x": sweeps,
        "y": largest[sweeps - 1],
        "mode": "lines+markers" if len(sweeps) <= 60 else "lines",
        "line": {"color": palette.BLUE},
        "hovertemplate": "Sweep %{x}: %{y:.4~g}<extra></extra>",
    }
    dotted = {"type": "line", "yref": "paper", "y0": 0, "y1": 1, "line": {"color": palette.GREY, "dash": "dot"}}
    improvements = [moment.sweeps for moment in planner.moments if moment.step.kind == "improvement"]
    title = "Largest change in each sweep" + " (dotted: an improvement)" * bool(improvements)
    layout = {
        "title": {"text": title, "font": {"size": 14}, "x": 0},
        "xaxis": {"title": {"text": "Sweep", "standoff": 4}, "rangemode": "tozero", "zeroline": False},
        "yaxis": {"type": "log", "exponentformat": "power", "nticks": 6} if log else {"rangemode": "tozero"},
        "shapes": [dotted | {"x0": at, "x1": at} for at in improvements],
        "height": height,
        "margin": {"l": 48, "r": 8, "t": 28, "b": 40},
        "dragmode": False,
    }
    return go.Figure({"data": [trace], "layout": layout}, _validate=False)
