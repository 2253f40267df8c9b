"""Whatever people hand to Python or the command line. The only code that opens a path for reading."""

import os
from pathlib import Path
from typing import Any

from qlearning.files import reading
from qlearning.files.documents import Document
from qlearning.files.options import ReadOptions
from qlearning.files.reading.environments import check_time_limit
from qlearning.learning.settings import Settings
from qlearning.presets import PRESETS
from qlearning.problems import InputError, limits
from qlearning.problems.errors import quoted


def open_source(source: Any, **options: Any) -> Document:
    """Whatever a source holds, with options for reading it, its rules and its settings applied."""
    return read_source(source, **options).document


def read_source(source: Any, **options: Any) -> reading.Reading:
    options = {name: value for name, value in options.items() if value is not None}
    for several, one in (("goals", "goal"), ("starts", "start")):
        if several in options:
            options[one] = list(options.pop(several))
    rewards = [name for name in options if name.endswith("_reward")]
    if rewards and options.setdefault("numbers", "reward") == "cost":
        raise InputError(f"{rewards[0]} has no effect where the numbers are costs.")
    how = ReadOptions(**{name: options.pop(name) for name in ReadOptions.model_fields if name in options})
    if isinstance(source, str) and source in PRESETS:
        source = PRESETS[source].experiment
    read = reading.read(content_of(source), how)
    experiment = read.document.experiment
    for name in options.keys() - type(experiment.problem).model_fields.keys() - {*Settings.model_fields, "earlier"}:
        raise InputError(f"This {experiment.problem.kind} has no setting called {quoted(name)}.")
    experiment = experiment.but(**options)
    check_time_limit(source, experiment.problem)
    return read._replace(document=read.document._replace(experiment=experiment))


def content_of(source: Any) -> Any:
    """A path's bytes, up to just past the limit. Anything else as it is."""
    if hasattr(source, "read"):
        return source.read(limits.FILE_BYTES + 1)
    if isinstance(source, str) and not os.path.exists(source):  # noqa: PTH110 (Path raises on long text)
        drawn = set(source) <= set("._#~ SGTC")
        if drawn or any(sign in source for sign in ("\n", "\r", "[", "{", "x=", "(c(", "= c(")):
            return source
        raise InputError(f"There is no file or preset called {quoted(source)}. The presets are {', '.join(PRESETS)}.")
    if not isinstance(source, str | os.PathLike):
        return source
    try:
        with Path(source).open("rb") as file:
            return content_of(file)
    except OSError as error:
        raise InputError(f"{quoted(source)} cannot be read: {error.strerror}.") from None
