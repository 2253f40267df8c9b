"""The exact answer, and planning."""

import os
from collections.abc import Callable
from typing import Any

from qlearning.api.problems import load
from qlearning.experiment.plan_setup import METHODS
from qlearning.files.sources import content_of
from qlearning.problems import InputError, Problem
from qlearning.problems.errors import quoted
lazy from qlearning.experiment.planner import MOST_SWEEPS, Planner
lazy from qlearning.experiment.solution import Plan, Solution
lazy from qlearning.files.policies import GivenPolicy, read_policy
lazy from qlearning.judging.answer import Answer
lazy from qlearning.planning.mixed import always, random_policy


def solve(
    problem: Any,
    *,
    method: str | None = None,
    sweeps: int | None = None,
    policy: Any = None,
    in_place: bool = False,
    watch: Callable[[Planner], object] | None = None,
    **options: Any,
) -> Solution | Plan:
    """The exact answer, without any learning. Or what a planner comes to, in the end or after some `sweeps`.

    `policy` is "random", a path, text, a dictionary, an array or a result of `train`. Alone it is evaluated,
    and with `method="policy-iteration"` it is where that starts.
    """
    problem = load(problem, **options)
    if method is None and sweeps is None and policy is None and not in_place:
        return Solution(problem)
    method = method or ("value-iteration" if policy is None else "policy-evaluation")
    if method not in METHODS:
        raise InputError(f"There is no method called {quoted(method)}. The methods are {', '.join(METHODS)}.")
    if sweeps is not None and sweeps not in range(MOST_SWEEPS + 1):
        raise InputError(f"sweeps cannot be {quoted(sweeps)}: it should be a whole number from 0 to {MOST_SWEEPS:,}.")
    if method == "value-iteration" and policy is not None:
        raise InputError("Value iteration takes no policy. Leave the method out to find the policy's value.")
    chances, remarks = (None, ()) if method == "value-iteration" else _given(problem, policy)
    return Plan(Planner(problem, method, chances, in_place, sweeps and int(sweeps)).finish(watch), remarks)


def _given(problem: Problem, policy: Any) -> GivenPolicy:
    if policy is None or (isinstance(policy, str) and policy == "random"):
        return GivenPolicy(random_policy(problem.model))
    if isinstance(policy, Answer):
        if policy.problem != problem:
            raise InputError("That result belongs to another problem.")
        return GivenPolicy(always(problem.model, policy.policy))
    is_text = isinstance(policy, str) and not os.path.exists(policy)  # noqa: PTH110 (Path raises on long text)
    return read_policy(problem, policy if is_text else content_of(policy))
