"""What planning costs, small and large."""

from benchmarks.common import heading, row, scattered, timed
from qlearning import load, solve


def main(_):
    heading("problem", "exact (s)", "value iteration", "sweeps", "random policy", "policy iteration", "rounds")
    solve("book-grid", method="policy-iteration"), solve("book-grid", sweeps=1)
    for name, problem in [
        ("book grid", load("book-grid")),
        ("taxi", load("taxi")),
        ("100×100 maze", scattered(100)),
        ("100×100 maze, slip 0.2", scattered(100).but(slip=0.2)),
        ("300×300 maze", scattered(300)),
    ]:
        asks = ({}, {"method": "value-iteration"}, {"policy": "random"}, {"method": "policy-iteration"})
        exact, values, random, policies = (timed(lambda ask=ask, of=problem: solve(of, **ask)) for ask in asks)
        row(name, exact[0], values[0], values[1].sweeps, random[0], policies[0], policies[1].rounds)
