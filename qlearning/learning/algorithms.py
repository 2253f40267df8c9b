"""Each learner, declared once. Its rule is the function of the same name in rules.py."""

from typing import NamedTuple


class Algorithm(NamedTuple):
    title: str
    at_end: str = "carry_on"  # the function in rules.py that it runs when an episode ends
    on_policy: bool = False  # it learns the value of its own behaviour
    chooses_first: bool = False  # it chooses its next action before it updates
    traces: bool = False
    n_step: bool = False
    whole_episodes: bool = False
    two_tables: bool = False
    plans: bool = False
    averages: bool = False  # its targets are means over all that it has seen, so α need not fall
    curious: bool = False


ALGORITHMS = {
    "q-learning": Algorithm("Q-learning"),
    "sarsa": Algorithm("SARSA", on_policy=True, chooses_first=True),
    "expected-sarsa": Algorithm("Expected SARSA", on_policy=True),
    "double-q": Algorithm("Double Q-learning", two_tables=True),
    "n-step-sarsa": Algorithm("n-step SARSA", "update_the_rest", on_policy=True, chooses_first=True, n_step=True),
    "sarsa-lambda": Algorithm("SARSA(λ)", "end_traces", on_policy=True, chooses_first=True, traces=True),
    "q-lambda": Algorithm("Watkins's Q(λ)", "end_traces", chooses_first=True, traces=True),
    "dyna-q": Algorithm("Dyna-Q", plans=True),
    "dyna-q-plus": Algorithm("Dyna-Q+", plans=True, curious=True),
    "prioritized-sweeping": Algorithm("Prioritized sweeping", plans=True, averages=True),
    "monte-carlo": Algorithm("Monte Carlo", "learn_from_returns", on_policy=True, whole_episodes=True),
}
