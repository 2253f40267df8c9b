"""The examples that are tables of transitions."""

from qlearning.experiment.comparison_setup import ComparisonSetup
from qlearning.experiment.spec import Experiment
from qlearning.presets.preset import BERKELEY, BOOK, CONTROL, DECISIONS, PLANNING, Preset
from qlearning.problems import MDP, taxi, toy_text

_RACE_CAR = [
    ("cool", "slow", "cool", 1, 1),
    ("cool", "fast", "cool", 0.5, 2),
    ("cool", "fast", "warm", 0.5, 2),
    ("warm", "slow", "cool", 0.5, 1),
    ("warm", "slow", "warm", 0.5, 1),
    ("warm", "fast", "overheated", 1, -10),
]
_ROBOT = [
    ("high", "search", "high", 0.8, 2),
    ("high", "search", "low", 0.2, 2),
    ("high", "wait", "high", 1, 1),
    ("low", "search", "low", 0.6, 2),
    ("low", "search", "high", 0.4, -3),
    ("low", "wait", "low", 1, 1),
    ("low", "recharge", "high", 1, 0),
]
_GAMBLER = [
    (capital, stake, after, chance, int(after == 100))
    for capital in range(1, 100)
    for stake in range(1, min(capital, 100 - capital) + 1)
    for after, chance in ((capital + stake, 0.4), (capital - stake, 0.6))
]
_BIAS = [("A", "left", "B", 1, 0), ("A", "right", "end", 1, 0), *(("B", n, "end", 1, -0.1, 1) for n in range(1, 11))]

MDPS = {
    "race-car": Preset(
        "Race car",
        DECISIONS,
        Experiment(MDP(_RACE_CAR, gamma=0.5)),
        "Going fast pays double but heats the engine. The best policy is fast while cool and slow while warm, "
        "and it never ends.",
        BERKELEY,
    ),
    "recycling-robot": Preset(
        "Recycling robot",
        DECISIONS,
        Experiment(MDP(_ROBOT, gamma=0.9)),
        "A task with no goal and no end. On a low battery it pays to recharge, although that step earns nothing.",
        f"{BOOK}, Example 3.3, with our own numbers",
    ),
    "gambler": Preset(
        "Gambler",
        PLANNING,
        Experiment(MDP(_GAMBLER, start=50, goals=[100], gamma=1)),
        "The coin is against the gambler, so few large stakes beat many small ones. "
        "Plan shows each state's exact value, which is the chance of reaching 100.",
        f"{BOOK}, Example 4.3",
    ),
    "maximization-bias": Preset(
        "Maximization bias",
        CONTROL,
        Experiment(MDP(_BIAS, gamma=1)),
        "Every action in B loses 0.1 on average, but the best of ten noisy estimates looks like a gain. "
        "Q-learning goes left for a long time, and double Q-learning does not.",
        f"{BOOK}, Example 6.7",
        ComparisonSetup(algorithms=("q-learning", "double-q"), runs=1000, measure="action", state="A", action="left"),
        {"alpha": 0.1, "epsilon": 0.1, "episodes": 300},
    ),
    "taxi": Preset(
        "Taxi",
        CONTROL,
        Experiment(toy_text.from_table(taxi.table(), taxi.STARTS).but(gamma=1)),
        "A state is the taxi's cell, where the passenger is and where they are going: 500 in all. "
        "The value is the mean over the 300 starts.",
        "Gymnasium's Taxi",
    ),
}
