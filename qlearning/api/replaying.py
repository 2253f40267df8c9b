"""Learning from given episodes."""

import os
from typing import Any

from qlearning.files.options import ReadOptions
from qlearning.files.sources import content_of, open_source
from qlearning.learning.settings import Settings
from qlearning.problems import InputError
from qlearning.problems.errors import quoted
lazy from qlearning.experiment.by_hand.episodes import OWN_WAY, Lesson
lazy from qlearning.experiment.by_hand.replay import Replay
lazy from qlearning.files.episodes import read_episodes

#: The options for reading that apply to the episodes. Those in the second list apply to the problem as well.
OWN_OPTIONS, SHARED_OPTIONS = ("sheet", "variable", "column"), ("decimal", "letter_case")


def replay(episodes: Any, /, problem: Any = None, **settings: Any) -> Replay:
    """Learn from given transitions, in their order, by the textbook's rule.

    `episodes` is a path, text, a DataFrame or a list of (state, action, reward, next_state). With a `problem`, which
    may be anything that `load` takes, each row is checked against it and the table is judged.
    """
    settings = {name: value for name, value in settings.items() if value is not None}
    if idle := settings.keys() & {*OWN_WAY, "recipe"}:
        raise InputError(f"{min(idle)} has no effect on given episodes.")
    reading = {name: settings.pop(name) for name in OWN_OPTIONS if name in settings}
    reading |= {name: settings[name] for name in SHARED_OPTIONS if name in settings}
    if problem is not None:
        experiment = open_source(problem, **settings).experiment
        given = read_episodes(_content(episodes), experiment.problem, ReadOptions(**reading))
        return Replay(Lesson(given, experiment.settings))
    options, gamma = ReadOptions(**reading, numbers=settings.pop("numbers", None)), settings.pop("gamma", None)
    learning = Settings(**{name: value for name, value in settings.items() if name not in reading})
    return Replay(Lesson(read_episodes(_content(episodes), None, options, gamma), learning))


def _content(episodes: Any) -> Any:
    if isinstance(episodes, str) and not os.path.exists(episodes):  # noqa: PTH110 (Path raises on long text)
        if "\n" not in episodes and episodes.count(",") < 3:
            raise InputError(f"There is no file called {quoted(episodes)}.")
        return episodes
    return content_of(episodes)
