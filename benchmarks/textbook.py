"""The measured column of the table in docs/textbook.md."""

from collections import Counter

import numpy as np

from benchmarks.common import heading, row
from qlearning import compare, solve
from qlearning.experiment.comparison import Comparison
from qlearning.learning.algorithms import ALGORITHMS
from qlearning.presets import PRESETS


def classic(name, **changes):
    preset = PRESETS[name]
    comparison = Comparison(preset.experiment, preset.classic.but(defaults=preset.classic_settings, **changes))
    comparison.run()
    return comparison


def main(_):
    heading("what", "measured")
    for name, ask in [
        ("gridworld-5x5", {"policy": "random"}),
        ("gridworld-5x5", {"method": "value-iteration"}),
        *(("gridworld-4x4", {"policy": "random", "sweeps": sweeps}) for sweeps in (3, 10, None)),
    ]:
        row(f"{name} {ask}, top row", solve(name, **ask).values[0].round(2).tolist())
    bias = classic("maximization-bias", runs=10_000)
    single, double = (bias.band(number, "action").mean for number in range(2))
    row("left from A", f"peak {single.max():.1%} in {single.argmax() + 1}", f"{single[-1]:.1%}", f"{double[-1]:.1%}")
    for name in ("blocking-maze", "shortcut-maze"):
        row(name, *(f"{r['label']} {r['total_reward']:.1f}" for r in classic(name, runs=1000).rows()))
    row(
        "cliff, late return",
        *(f"{r['label']} {r['late_return']:.1f}" for r in classic("cliff-walking", runs=1000).rows()),
    )
    dyna = classic("dyna-maze", runs=1000)
    row("Dyna maze, episodes to 25 steps", [1 + int(np.argmax(dyna.band(n, "steps").mean <= 25)) for n in range(3)])
    row(
        "windy, SARSA optimal after 170 episodes",
        classic("windy-gridworld", algorithms=["sarsa"], runs=1000).rows()[0]["optimal"],
    )
    row(
        "trap maze, optimal",
        compare("trap-maze", runs=10_000, alpha=0.01, epsilon=0.1, episodes=50).rows()[0]["optimal"],
    )
    trials = compare("seven-nodes-tutorial", runs=10_000).trials[0]
    routes = Counter("".join("ABCDEFG"[state] for state in trial.route.states) for trial in trials)
    row("tutorial", *(f"{route} {routes[route] / 100:.1f}%" for route in ("ACEG", "ABEG", "ADCEG", "ACFEG")))
    for name in ("four-by-three", "frozen-lake-4x4", "frozen-lake-8x8"):
        runs = compare(name, runs=100).runs
        row(
            name,
            f"exact {solve(name).best:.6f}",
            f"{(runs.verdict == 'optimal').sum()} of 100",
            f"mean {runs.value.mean():.4f}",
        )
    row(
        "lake 8×8, of 10",
        *(f"{r['algorithm']} {r['optimal']:.0%}" for r in compare("frozen-lake-8x8", ALGORITHMS, 10).rows()),
    )
