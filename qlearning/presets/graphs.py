"""The examples that are graphs."""

from qlearning.experiment.comparison_setup import ComparisonSetup
from qlearning.experiment.spec import Experiment
from qlearning.learning.settings import Settings
from qlearning.presets.preset import FIRST_STEPS, Preset
from qlearning.problems import Graph

_SEVEN = {"AB": 4, "AC": 6, "AD": 6, "BC": 1, "BE": 7, "CE": 6, "CF": 4, "DC": 2, "DF": 5, "EG": 6, "FE": 1, "FG": 8}
_SEVEN_NODES = Graph([(pair[0], pair[1], weight) for pair, weight in _SEVEN.items()], nodes="ABCDEFG")
_EVERY_PAIR = [(a, b, _SEVEN.get(a + b, -99)) for a in "ABCDEFG" for b in "ABCDEFG"]
_DOORS = [(way[0], way[1]) for door in ("04", "13", "23", "34", "15", "45") for way in (door, door[::-1])]
_SIX_ROOMS = [(a, b, 100 * (b == "5")) for a, b in [*_DOORS, ("5", "5")]]

GRAPHS = {
    "seven-nodes": Preset(
        "Seven nodes",
        FIRST_STEPS,
        Experiment(_SEVEN_NODES),
        "The cheapest route has the most steps. Raise C → F to 40 and it goes another way.",
        reading="As costs",
    ),
    "seven-nodes-rewards": Preset(
        "Seven nodes, as rewards",
        FIRST_STEPS,
        Experiment(_SEVEN_NODES.but(numbers="reward")),
        "The same numbers, now to be collected. The best route is a different one.",
        reading="As rewards",
        reading_of="seven-nodes",
    ),
    "seven-nodes-tutorial": Preset(
        "Seven nodes, as in a tutorial",
        FIRST_STEPS,
        Experiment(Graph(_EVERY_PAIR, numbers="reward"), Settings(alpha=0.1, epsilon=0.1, initial_q=0, episodes=100)),
        "Missing edges are moves that pay −99, and 100 episodes are too few. Each seed gives its own route.",
        classic=ComparisonSetup(sweep={"episodes": (100, 1000, 10_000)}, runs=100),
        reading="As in a tutorial",
        reading_of="seven-nodes",
    ),
    "six-rooms": Preset(
        "Six rooms",
        FIRST_STEPS,
        Experiment(Graph(_SIX_ROOMS, nodes="012345", start="2", numbers="reward", gamma=0.8, goal_ends=False)),
        "Room 5 pays 100 at every step, so its Q-values reach 500. Let the goal end the episode, and they are a fifth.",
        "the “painless Q-learning” tutorial",
        about_values=True,
    ),
}
