"""`qlearning solve`."""

import math
import sys
from pathlib import Path
from typing import Any

import qlearning
from qlearning.cli.flags import add_command, opened
from qlearning.cli.output import coded, outcome, print_json, progress_bar
from qlearning.experiment.plan_setup import METHODS, PlanSetup
from qlearning.problems import words
lazy from qlearning.experiment.solution import Plan

MOST_LISTED = 120  # states; JSON has them all


def declare(commands: Any) -> None:
    parser = add_command(commands, "solve", run, learns=False)
    parser.add_argument("--method", choices=METHODS, help="plan sweep by sweep, in place of the exact solver")
    parser.add_argument("--sweeps", type=int, metavar="K", help="stop after K sweeps, which start from 0")
    parser.add_argument("--policy", metavar="random|FILE", help="the policy to evaluate, or to start iterating from")
    parser.add_argument("--in-place", action="store_true", help=PlanSetup.model_fields["in_place"].description)


def run(
    source: str, as_json: bool, method: str | None, sweeps: int | None, policy: Any, in_place: bool, **options: Any
) -> None:
    """find the exact answer, plan sweep by sweep, or evaluate a policy"""
    problem = opened(source, options).experiment.problem
    if policy not in (None, "random"):
        policy = sys.stdin.buffer if policy == "-" else Path(policy)
    with progress_bar() as watch:
        found = qlearning.solve(problem, method=method, sweeps=sweeps, policy=policy, in_place=in_place, watch=watch)
    values, actions = found.values.tolist(), found.actions.tolist()
    keys = [problem.key(state) for state in range(len(values) if as_json else min(len(values), MOST_LISTED))]
    if as_json:
        planned = ("verdict", "value", "best", "sweeps", "rounds")
        summary = {name: getattr(found, name) for name in planned} if isinstance(found, Plan) else outcome(found)
        by_state = {
            "values": {key: value if math.isfinite(value) else None for key, value in zip(keys, values, strict=True)},
            "policy": {key: named for key, named in zip(keys, actions, strict=True) if named},
        }
        print_json(summary | by_state | {"findings": coded(found.findings)})
        return
    rows = [(problem.noun, "cost" if problem.model.costs else "value", "actions")]
    rows += [(key, words.number(values[at]), ", ".join(actions[at])) for at, key in enumerate(keys)]
    widths = [max(len(row[column]) for row in rows) for column in range(2)]
    lines = [found.headline, *(finding.message for finding in found.findings)]
    lines += [f"{key:<{widths[0]}}  {value:>{widths[1]}}  {named}".rstrip() for key, value, named in rows]
    lines += [f"… and {len(values) - len(keys):,} more, which --json lists"] * (len(values) > len(keys))
    print("\n".join(lines))
