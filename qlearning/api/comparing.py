"""Comparing learners and settings."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from concurrent.futures import Executor
from typing import TYPE_CHECKING, Any

from qlearning.experiment.comparison_setup import ComparisonSetup
from qlearning.files.sources import open_source

if TYPE_CHECKING:
    from qlearning.experiment.comparison import Comparison


def compare(
    problem: Any,
    algorithms: Iterable[str] | str = (),
    runs: int | None = None,
    sweep: Mapping[str, Sequence[float]] | None = None,
    *,
    executor: Executor | None = None,
    watch: "Callable[[Comparison], object] | None" = None,
    **settings: Any,
) -> "Comparison":
    """Run learners, or every combination of one or two swept settings, over many seeds."""
    from qlearning.experiment.comparison import Comparison

    experiment, linked = open_source(problem, **settings)
    names = [name.strip() for name in algorithms.split(",")] if isinstance(algorithms, str) else list(algorithms)
    asked = {"algorithms": names, "runs": runs, "sweep": sweep}
    setup = (linked or ComparisonSetup()).but(**{name: value for name, value in asked.items() if value or value == 0})
    comparison = Comparison(experiment, setup)
    comparison.run(executor, watch)
    return comparison
