"""The gallery of examples, as data."""

from functools import cache
from typing import Any

from qlearning.figures import palette, scene
from qlearning.presets import LESSONS, PRESETS

KIND_TITLES = {"maze": "Maze", "graph": "Graph", "mdp": "MDP"}


@cache
def gallery() -> dict[str, Any]:
    """By lesson: a card for each example, and one for all the readings of the same numbers."""
    cards: dict[str, dict[str, Any]] = {}
    for name, preset in PRESETS.items():
        problem = preset.experiment.problem
        if not preset.reading_of:
            cards[name] = {"title": preset.title, "kind": KIND_TITLES[problem.kind], "examples": []}
            cards[name]["scene"] = scene.stage(problem)
        example = {"name": name, "title": preset.title, "reading": preset.reading, "look_for": preset.look_for}
        cards[preset.reading_of or name]["examples"].append(example)
    grouped = {lesson: [card for name, card in cards.items() if PRESETS[name].lesson == lesson] for lesson in LESSONS}
    return {"lessons": list(grouped.items()), "palette": palette.BOARD}
