"""What a run came to."""

from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np

from qlearning.experiment import diagnosis
from qlearning.experiment.trainer import Trainer
from qlearning.judging import findings
from qlearning.judging.answer import Answer
from qlearning.judging.findings import Finding

if TYPE_CHECKING:
    import pandas as pd


class Result(Answer):
    """A run as it stood at one moment. Training on does not change it."""

    def __init__(self, run: Trainer) -> None:
        learner = run.learner
        self.checkpoints = points = run.checkpoints()
        super().__init__(run.experiment.problem, run.judge, learner.q.copy(), points.worth[-1], points.optimal[-1])
        self.experiment, self.resolved, self.finished = run.experiment, run.settings, run.finished
        self.episodes, self.steps, self.updates = learner.episodes, learner.steps, learner.updates
        self.seconds, self.frames = run.seconds, list(run.frames)
        self.visits = learner.agent.visits.copy()
        self.returns, self.lengths = learner.returns, learner.lengths  # the learner only appends
        self.goals_reached, self.final_epsilon = int(learner.now["goals"]), float(learner.now["epsilon"])

    @property
    def settings(self) -> dict[str, Any]:
        """Every setting that had an effect, as it was resolved."""
        resolved = self.resolved._replace(episodes=self.resolved.episodes or self.episodes)._asdict()
        matters = self.experiment.settings.but(exploration=self.resolved.exploration).matters
        return {name: value for name, value in resolved.items() if matters(name)}

    @property
    def optimal_from(self) -> int | None:
        """The episode from which the greedy policy was optimal at every check."""
        since = self.checkpoints.since(self.checkpoints.optimal)
        return None if since is None else int(self.checkpoints.episodes[since])

    @property
    def headline(self) -> str:
        if not (episode := self.optimal_from):
            return super().headline
        exactly = episode == 1 or episode - 1 in self.checkpoints.episodes
        return f"{super().headline} · found {'in' if exactly else 'by'} episode {episode:,}"

    def _yet(self) -> str:
        lasting = self.checkpoints.learned[-1] or {"on-policy", "rate-too-high"} & {f.code for f in self.findings}
        return "" if lasting else " yet"

    @cached_property
    def findings(self) -> list[Finding]:
        found = list(findings.of_problem(self.problem, self.judge))
        # Under slip, noise decides between tied moves however long it trains.
        hopeless = self.model.stochastic and any(finding.code == "all-tied" for finding in found)
        return found if hopeless else [*found, *diagnosis.of_training(self)]

    @property
    def curves(self) -> "pd.DataFrame":
        """A row for each episode. The last two columns are filled in where the table was checked."""
        import pandas as pd

        points = self.checkpoints
        checked = np.full((2, self.episodes + 1), np.nan)
        checked[0, points.episodes] = self.model.shown(np.where(np.isfinite(points.worth), points.worth, np.nan))
        checked[1, points.episodes] = points.error
        columns = {
            "return": self.model.shown(self.returns),
            "steps": self.lengths.astype(np.int64),
            "greedy_worth": checked[0, 1:],
            "q_error": checked[1, 1:],
        }
        return pd.DataFrame(columns, index=pd.RangeIndex(1, self.episodes + 1, name="episode"))
