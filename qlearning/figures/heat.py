"""From values to the heat levels that colour a board."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from qlearning.problems import words
from qlearning.problems.model import Flags, Floats


class Scale:
    """From values to heat levels 1 to 255. Values that shrink by orders of magnitude get a log scale."""

    def __init__(self, values: Floats) -> None:
        values = values[np.isfinite(values)]
        self.low, self.high = (float(values.min()), float(values.max())) if len(values) else (0.0, 0.0)
        positive = values[values > 0]
        self.log = bool(len(positive) and self.low >= 0 and np.median(positive) < self.high / 20)
        if self.log:
            self.low = float(positive.min())
        elif len(values) > 20:  # a few hopeless cells should not wash out the rest
            typical = float(np.quantile(values, 0.1))
            self.low = float(values[values >= typical - 3 * (self.high - typical)].min())

    def levels(self, values: Floats, known: Flags) -> NDArray[np.uint8]:
        warp: Any = np.log if self.log else np.asarray
        with np.errstate(all="ignore"):
            share = (warp(np.clip(values, self.low, self.high)) - warp(self.low)) / (warp(self.high) - warp(self.low))
        return np.where(known, 1 + 254 * np.nan_to_num(share, nan=0.5), 0).astype(np.uint8)

    def legend(self, title: str, costs: bool = False) -> dict[str, str] | None:
        if self.low == self.high:
            return None
        low, high = (words.number(-end if costs else end, 3) for end in (self.low, self.high))
        return {"title": title + " (log)" * self.log, "low": low, "high": high}
