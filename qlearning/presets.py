"""The examples, as data."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from qlearning.experiment.comparison_setup import ComparisonSetup
from qlearning.experiment.spec import Experiment
from qlearning.learning.settings import Settings
from qlearning.problems import Graph, Maze

BOOK = "Sutton & Barto, Reinforcement Learning: An Introduction, 2nd edition"


class Preset(NamedTuple):
    title: str
    experiment: Experiment
    look_for: str
    source: str = ""
    classic: ComparisonSetup | None = None  # the comparison that it is known for
    classic_settings: Mapping[str, Any] = {}


def _maze(rows: str, **rules: Any) -> Experiment:
    return Experiment(Maze(rows.split("/"), numbers="reward", **rules))


def _lake(rows: str) -> Experiment:
    return _maze(rows, trap_reward=0, slip=2 / 3, bumps=True, gamma=0.99)


_SEVEN = {"AB": 4, "AC": 6, "AD": 6, "BC": 1, "BE": 7, "CE": 6, "CF": 4, "DC": 2, "DF": 5, "EG": 6, "FE": 1, "FG": 8}
_SEVEN_NODES = Graph([(pair[0], pair[1], weight) for pair, weight in _SEVEN.items()], nodes="ABCDEFG")
_EVERY_PAIR = [(a, b, _SEVEN.get(a + b, -99)) for a in "ABCDEFG" for b in "ABCDEFG"]
_DOORS = [(way[0], way[1]) for door in ("04", "13", "23", "34", "15", "45") for way in (door, door[::-1])]
_SIX_ROOMS = [(a, b, 100 * (b == "5")) for a, b in [*_DOORS, ("5", "5")]]
_EVERY_STEP_COSTS_ONE: dict[str, Any] = {"step_reward": -1, "goal_reward": -1, "bumps": True, "gamma": 1}
_ONE_STEP_LEARNERS = ("q-learning", "expected-sarsa", "double-q")

PRESETS = {
    "trap-maze": Preset(
        "Trap maze",
        _maze(".S.../..#.#/.#.../#..../.T.#./...G."),
        "Only the goal pays, so value spreads back from it and shrinks by γ with each step. "
        "Paint a wall across the route and watch it bend.",
    ),
    "cliff-walking": Preset(
        "Cliff walking",
        _maze("/".join(["." * 12] * 3 + ["SCCCCCCCCCCG"]), **_EVERY_STEP_COSTS_ONE),
        "Q-learning learns the edge, and falls off while it explores. "
        "SARSA allows for its own slips and keeps away, so it earns more on a longer route.",
        f"{BOOK}, Example 6.6",
        ComparisonSetup(algorithms=("q-learning", "sarsa"), runs=100),
        {"alpha": 0.5, "epsilon": 0.1, "episodes": 500, "max_steps": 10_000},
    ),
    "windy-gridworld": Preset(
        "Windy gridworld",
        _maze("/".join(["." * 10] * 3 + ["S......G.."] + ["." * 10] * 3), wind="0001112210", **_EVERY_STEP_COSTS_ONE),
        "The wind blows the agent over the goal, so the best route overshoots and comes back. "
        "After the book's 170 episodes, SARSA's greedy route is still seldom the best.",
        f"{BOOK}, Example 6.5",
        ComparisonSetup(algorithms=("sarsa", "sarsa-lambda", "q-learning"), runs=50),
        {"alpha": 0.5, "epsilon": 0.1, "episodes": 170, "max_steps": 10_000},
    ),
    "dyna-maze": Preset(
        "Dyna maze",
        _maze(".......#G/..#....#./S.#....#./..#....../.....#.../.........", bumps=True, gamma=0.95),
        "Without planning, each episode carries the reward one cell further back. "
        "Replaying remembered steps carries it all the way in two or three.",
        f"{BOOK}, Figure 8.2",
        ComparisonSetup(algorithms=("dyna-q",), sweep={"planning_steps": (0, 5, 50)}, runs=30),
        {"alpha": 0.1, "epsilon": 0.1, "episodes": 50, "max_steps": 10_000},
    ),
    "four-by-three": Preset(
        "Four by three",
        _maze("...G/.#.T/S...", step_reward=-0.04, slip=0.2, bumps=True, gamma=1),
        "One move in five goes sideways, so the best policy takes the long way round the trap. "
        "Make each step dearer and it starts taking risks.",
        "Russell & Norvig, Artificial Intelligence: A Modern Approach, 4th edition",
        ComparisonSetup(sweep={"alpha": (0.01, 0.1, 0.5, 1), "epsilon": (0.05, 0.2, 0.5)}, runs=30),
        {"episodes": 2000},
    ),
    "frozen-lake-4x4": Preset(
        "Frozen lake 4×4",
        _lake("S.../.T.T/...T/T..G"),
        "Two moves in three go sideways. The best arrows point away from the holes, often into a wall.",
        "Gymnasium's FrozenLake-v1",
        ComparisonSetup(sweep={"alpha": (0.02, 0.1, 0.5, 1)}, runs=30),
        {"epsilon": 0.2, "episodes": 10_000},
    ),
    "frozen-lake-8x8": Preset(
        "Frozen lake 8×8",
        _lake("S......./......../...T..../.....T../...T..../.TT...T./.T..T.T./...T...G"),
        "Chance seldom finds this goal, and one lucky slide proves little: α has to fall for values to settle.",
        "Gymnasium's FrozenLake8x8-v1",
        ComparisonSetup(algorithms=_ONE_STEP_LEARNERS, runs=20),
        {"alpha": 0.1, "epsilon": 0.2, "episodes": 10_000},
    ),
    "seven-nodes": Preset(
        "Seven nodes",
        Experiment(_SEVEN_NODES),
        "The cheapest route has the most steps. Raise C → F to 40 and it goes another way.",
    ),
    "seven-nodes-rewards": Preset(
        "Seven nodes, as rewards",
        Experiment(_SEVEN_NODES.but(numbers="reward")),
        "The same numbers, now to be collected. The best route is a different one.",
    ),
    "seven-nodes-tutorial": Preset(
        "Seven nodes, as in a tutorial",
        Experiment(Graph(_EVERY_PAIR, numbers="reward"), Settings(alpha=0.1, epsilon=0.1, initial_q=0, episodes=100)),
        "Missing edges are moves that pay −99, and 100 episodes are too few. Each seed gives its own route.",
        classic=ComparisonSetup(sweep={"episodes": (100, 1000, 10_000)}, runs=100),
    ),
    "six-rooms": Preset(
        "Six rooms",
        Experiment(Graph(_SIX_ROOMS, nodes="012345", start="2", numbers="reward", gamma=0.8, goal_ends=False)),
        "Room 5 pays 100 at every step, so its Q-values reach 500. Let the goal end the episode, and they are a fifth.",
        "the “painless Q-learning” tutorial",
    ),
}
