"""Comparing learners and settings."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from concurrent.futures import Executor
from typing import Any

from qlearning.experiment.comparison_setup import ComparisonSetup
from qlearning.files.sources import open_source
lazy from qlearning.experiment.comparison import Comparison


def compare(
    problem: Any,
    algorithms: Iterable[str] | str = (),
    runs: int | None = None,
    sweep: Mapping[str, Sequence[float]] | None = None,
    *,
    measure: str | None = None,
    state: Any = None,
    action: Any = None,
    executor: Executor | None = None,
    watch: Callable[[Comparison], object] | None = None,
    **settings: Any,
) -> Comparison:
    """Run learners, or every combination of one or two swept settings, over many seeds.

    `measure` is what the headline compares. "action" is how often `action` is taken in `state`.
    """
    experiment, linked = open_source(problem, **settings)
    watched = {name: str(given) for name, given in (("state", state), ("action", action)) if given is not None}
    setup = (linked or ComparisonSetup()).overridden(algorithms, runs=runs, sweep=sweep, measure=measure, **watched)
    comparison = Comparison(experiment, setup)
    comparison.run(executor, watch)
    return comparison
