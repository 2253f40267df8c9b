"""A run as it stood at one moment: its verdict, its curves and its frames."""

from typing import Any

import numpy as np
lazy import pandas as pd

from qlearning.experiment.run import Run
from qlearning.judging.answer import Answer
from qlearning.learning.learner import Snapshots
from qlearning.problems.model import Flags, Floats


class Progress(Answer):
    """Going on with the run does not change it."""

    def __init__(
        self,
        run: Run,
        latest: Snapshots,
        returns: Any = (),
        lengths: Any = (),
        successes: Any = (),
        visits: Any = None,
        initial: float = 0.0,
    ) -> None:
        """`returns`, `lengths` and `successes` have an entry for each episode, and `visits` for each move.

        Returns and the `initial` value are rewards, as the table is.
        """
        self.checkpoints = points = run.checkpoints(latest)
        super().__init__(run.problem, run.judge, latest.q[-1], points.worth[-1], points.optimal[-1])
        self.episodes, self.steps, self.updates = (int(counts[-1]) for counts in latest[:3])
        self.returns, self.lengths = np.asarray(returns, float), np.asarray(lengths, np.uint32)
        self.successes, self.frames, self.initial = np.asarray(successes, bool), list(run.frames), initial
        self.visits = np.zeros(self.model.moves, np.int64) if visits is None else np.array(visits)
        self.changes: list[int] = []  # the episodes after which the world changed

    @property
    def known(self) -> Flags:
        """The states in which anything has been learned."""
        return self.model.top((self.q != self.initial).astype(float)) > 0

    def known_in(self, tops: Floats) -> Flags:
        """The states whose value is not the one that they started with."""
        return ~self.model.terminal & (tops != self.initial)

    @property
    def _settled_at(self) -> int | None:
        """The checkpoint from which the greedy policy stayed optimal in the world as it is now."""
        points = self.checkpoints
        if (since := points.since(points.optimal)) is None or not self.changes:
            return since
        return min(
            max(since, int(np.searchsorted(points.episodes, self.changes[-1], "right"))), len(points.episodes) - 1
        )

    @property
    def optimal_from(self) -> int | None:
        """The episode from which the greedy policy was optimal at every check."""
        return None if (since := self._settled_at) is None else int(self.checkpoints.episodes[since])

    @property
    def curves(self) -> pd.DataFrame:
        """A row for each episode. The last two columns are filled in where the table was checked."""
        points = self.checkpoints
        checked = np.full((2, self.episodes + 1), np.nan)
        checked[0, points.episodes] = self.model.shown(np.where(np.isfinite(points.worth), points.worth, np.nan))
        checked[1, points.episodes] = points.error
        columns = {"return": self.model.shown(self.returns), "steps": self.lengths.astype(np.int64)}
        columns = {name: column for name, column in columns.items() if len(column) == self.episodes}
        columns |= {"greedy_worth": checked[0, 1:], "q_error": checked[1, 1:]}
        return pd.DataFrame(columns, index=pd.RangeIndex(1, self.episodes + 1, name="episode"))
