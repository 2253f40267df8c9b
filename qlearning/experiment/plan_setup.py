"""What to plan, and how."""

from typing import Literal

from pydantic import Field

from qlearning.problems.record import Record

METHODS = {
    "value-iteration": "Value iteration",
    "policy-iteration": "Policy iteration",
    "policy-evaluation": "Value of a policy",
}
POLICIES = {"random": "Random", "learned": "Learned", "own": "Your own"}


class PlanSetup(Record):
    """`policy` is the one to evaluate, or the one that policy iteration starts from."""

    method: Literal[tuple(METHODS)] = "value-iteration"  # type: ignore[valid-type]
    in_place: bool = Field(
        False,
        title="In place",
        description="Use each new value at once, in the same sweep. Otherwise a sweep reads only the one before.",
    )
    policy: Literal[tuple(POLICIES)] = "random"  # type: ignore[valid-type]
    policy_text: str = ""
    greedy_arrows: bool = Field(
        False,
        title="Greedy arrows",
        description="Show the moves that look best on these values, in place of the policy's own.",
    )

    @property
    def takes_own_policy(self) -> bool:
        return self.policy == "own" and self.method != "value-iteration"
