"""Telling whether a hand-in is a Q-table, state values or a policy, and marking it as that."""

import re
from collections.abc import Sequence
from typing import Any

import numpy as np

from qlearning.files.policies import read_policy
from qlearning.files.q_tables import read_q_table, unpacked
from qlearning.files.tables import Table
from qlearning.marking.key import AnswerKey
from qlearning.marking.layouts import Submitted, columns_in, layouts, per_state
from qlearning.marking.marking import Marking, PolicyMarking, ValuesMarking
from qlearning.marking.q_marking import QMarking
from qlearning.problems import InputError
from qlearning.problems.errors import quoted

HOLDINGS = ("q", "values", "policy")


class Marker:
    """Marks hand-ins for one problem. `holds` and `order` say what they hold, where that should not be left to them."""

    def __init__(
        self,
        key: AnswerKey,
        holds: str | None = None,
        order: str | Sequence[str] | None = None,
        sheet: str | None = None,
    ) -> None:
        if holds not in (None, *HOLDINGS):
            raise InputError(f"holds cannot be {quoted(holds)}: it should be one of {', '.join(HOLDINGS)}.")
        names = order.replace(",", " ").split() if isinstance(order, str) else order
        self.key, self.problem, self.holds, self.sheet = key, key.problem, holds, sheet
        self.columns = columns_in(self.problem, names) if names else None

    def __call__(self, source: Any) -> Marking:
        content = unpacked(source, self.sheet)
        try:
            table = read_q_table(content)
        except InputError as refusal:
            return self._written_policy(content, refusal)
        if self.holds in (None, "q"):
            try:
                if self.holds or not self._names_cells(table):
                    return QMarking(self.key, layouts(self.problem, table, self.columns))
            except InputError:
                if self.holds or per_state(self.problem, table) is None:
                    raise
        if (numbers := per_state(self.problem, table)) is None:
            raise InputError(f"The table has {table.numbers.size:,} numbers, and not one for each {self.problem.noun}.")
        return self._one_for_each_state(numbers)

    def _names_cells(self, table: Submitted) -> bool:
        """Keys such as (0, 3) are cells if they all fit the grid, and otherwise pairs of a state and an action."""
        return table.numbers.shape[1] == 1 < len(self.problem.actions) and per_state(self.problem, table) is not None

    def _one_for_each_state(self, numbers: np.ndarray) -> Marking:
        """Numbers that could all be actions are a policy, unless they are the exact values."""
        count = len(self.problem.actions)
        given = np.flatnonzero(self.key.counted_states & ~np.isnan(numbers))
        if self.holds != "policy":
            values = ValuesMarking(self.key, numbers)
            if self.holds or not values.wrong.any() or not np.isin(numbers[given], range(count)).all():
                return values
        actions = {self.problem.key(state): f"{numbers[state]:g}" for state in given.tolist()}
        if self.columns:
            names = {str(number): self.problem.actions[column] for number, column in enumerate(self.columns)}
            actions = {state: names.get(action, action) for state, action in actions.items()}
        return PolicyMarking(self.key, *read_policy(self.problem, actions))

    def _written_policy(self, content: Any, refusal: InputError) -> Marking:
        """Arrows, letters or words. Whatever has fractions in it was meant as numbers."""
        content = "\n".join(map("\t".join, content.rows)) if isinstance(content, Table) else content
        if self.holds == "policy":
            return PolicyMarking(self.key, *read_policy(self.problem, content))
        if self.holds or re.search(r"\d[.,]\d\d|\d\.\d", str(content)):
            raise refusal
        try:
            return PolicyMarking(self.key, *read_policy(self.problem, content))
        except InputError as other:
            raise InputError(f"{refusal} Read as a policy: {other}") from None
