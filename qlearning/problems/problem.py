"""What graphs, mazes and transition tables have in common."""

from abc import abstractmethod
from collections.abc import Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Literal

import numpy as np
from pydantic import Field

from qlearning.problems.model import Floats, Model
from qlearning.problems.record import Record

if TYPE_CHECKING:
    import pandas as pd

Name = str | int | tuple[int, int]
REWARD_GAMMA = 0.9
WIDEST_TABLE = 200


class Problem(Record):
    numbers: Literal["cost", "reward"] = Field(
        "cost",
        title="The numbers are",
        description="Costs: find the cheapest route. Rewards: collect the greatest discounted sum.",
    )
    gamma: float | None = Field(
        None,
        ge=0,
        le=1,
        title="Discount γ",
        description="How much a reward counts for each step that it lies ahead. "
        "Left out, it is 1 for costs and 0.9 for rewards.",
    )

    @cached_property
    def model(self) -> Model:
        return self._build()

    @property
    def discount(self) -> float:
        """γ as given, or as the meaning of the numbers implies."""
        if self.gamma is not None:
            return self.gamma
        return 1.0 if self.numbers == "cost" else self._reward_gamma()

    @property
    @abstractmethod
    def actions(self) -> Sequence[str]:
        """The names of the Q-table's columns."""

    @abstractmethod
    def name(self, state: int) -> Name:
        """A state as the person knows it: a node's name, or (row, column)."""

    @abstractmethod
    def _build(self) -> Model: ...

    def _reward_gamma(self) -> float:
        return REWARD_GAMMA

    def _index(self) -> "pd.Index":
        import pandas as pd

        return pd.Index([self.name(state) for state in range(self.model.states)], name="state")

    @property
    def places(self) -> int:
        """How many nodes or cells there are, whether or not each is a state."""
        return int(self.model.place.max()) + 1

    def move_name(self, move: int) -> str:
        return self.actions[self.model.action[move]]

    def per_state(self, values: Floats) -> "pd.Series":
        import pandas as pd

        series = pd.Series(values, index=self._index(), name="value")
        return series[~series.index.duplicated()]

    def table(self, per_move: Floats) -> "pd.DataFrame":
        """A per-move vector as states by actions, blank where there is no such move.

        With too many actions for that, it has one row for each move.
        """
        import pandas as pd

        model, states = self.model, self._index()
        if len(self.actions) > WIDEST_TABLE:
            pairs = pd.MultiIndex(
                levels=[states, self.actions], codes=[model.state_of, model.action], names=["state", "move"]
            )
            return pd.DataFrame({"Q": per_move}, index=pairs)
        cells = np.full((model.states, len(self.actions)), np.nan)
        cells[model.state_of, model.action] = per_move
        return pd.DataFrame(cells, index=states, columns=list(self.actions))
