"""The examples, as data."""

from qlearning.presets.graphs import GRAPHS
from qlearning.presets.mazes import MAZES
from qlearning.presets.mdps import MDPS
from qlearning.presets.preset import LESSONS, Preset

PRESETS = MAZES | GRAPHS | MDPS

__all__ = ["LESSONS", "PRESETS", "Preset"]
