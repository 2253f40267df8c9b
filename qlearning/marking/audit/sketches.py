"""Small curves that need no plotting library, so that they show in any terminal and in a saved notebook."""

from typing import NamedTuple

import numpy as np

from qlearning.problems import words
from qlearning.problems.model import Counts, Floats

POINTS = 50
BARS = "▁▂▃▄▅▆▇█"


class Sketch(NamedTuple):
    """Values at evenly spread episodes. Those that are not finite leave a gap."""

    title: str
    values: Floats

    @classmethod
    def of_episodes(cls, title: str, series: np.ndarray) -> Sketch:
        return cls(title, np.array([part.mean() for part in np.array_split(series, min(POINTS, len(series)))]))

    @classmethod
    def of_checks(cls, title: str, episodes: Counts, values: Floats) -> Sketch:
        moments = np.linspace(episodes[0], episodes[-1], min(POINTS, int(episodes[-1])))
        return cls(title, values[np.searchsorted(episodes, moments, "right") - 1])

    def _scaled(self) -> tuple[Floats, float, float]:
        finite = np.where(np.isfinite(self.values), self.values, np.nan)
        low, high = float(np.nanmin(finite)), float(np.nanmax(finite))
        return (finite - low) / (high - low or 1), low, high

    def text(self) -> str:
        bars = "".join(" " if np.isnan(height) else BARS[round(height * 7)] for height in self._scaled()[0].tolist())
        return f"{self.title:<13}{bars}  {words.number(self.values[0], 3)} → {words.number(self.values[-1], 3)}"

    def svg(self, episodes: int) -> str:
        heights, low, high = self._scaled()
        points = zip(np.linspace(56, 244, len(heights)), 110 - 85 * heights, np.isnan([np.nan, *heights]), strict=False)
        path = "".join(f"{'M' if after_gap else 'L'}{x:.0f} {y:.1f}h0" for x, y, after_gap in points if not np.isnan(y))
        labels = [
            (56, 13, "start", self.title),
            (50, 29, "end", words.number(high, 3)),
            (50, 114, "end", words.number(low, 3)),
            (244, 130, "end", f"episode {episodes:,}"),
        ]
        texts = "".join(f'<text x="{x}" y="{y}" text-anchor="{side}">{text}</text>' for x, y, side, text in labels)
        return (
            f'<svg width="250" height="136" role="img" aria-label="{self.title} by episode" font-size="12" '
            f'fill="currentColor">{texts}<path d="M55 22V115H245" fill="none" stroke="#8888"/>'
            f'<path d="{path}" fill="none" stroke="#2f7ed8" stroke-width="2" stroke-linecap="round"/></svg>'
        )
