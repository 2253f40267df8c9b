"""The exact answer."""

from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from qlearning.judging.answer import Solution
from qlearning.api.problems import load


def solve(problem: Any, **options: Any) -> "Solution":
    """The exact answer, without any learning."""
    from qlearning.judging.answer import Solution

    return Solution(load(problem, **options))
