"""A long run's episodes in equal stretches, so that a million cost no more to keep or draw than a thousand."""

from typing import Any

import numpy as np

from qlearning.problems.model import Floats

POINTS = 500


class Stretches:
    def __init__(self, episodes: int) -> None:
        edges = np.linspace(0, episodes, POINTS + 1).astype(int)
        self.starts, self._sizes = edges[:-1], np.diff(edges)
        self.middles = (edges[:-1] + 1 + edges[1:]) / 2

    def means(self, series: Any) -> Floats:
        return np.add.reduceat(series, self.starts, dtype=float) / self._sizes
