"""NumPy arrays, DataFrames and plain lists as tables. No library is imported to recognise them."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from qlearning.files import literals
from qlearning.files.tables import MOST_CELLS, Table, cell_text, of_values
from qlearning.problems import InputError


def as_table(source: Any) -> Table | str:
    if getattr(source, "size", 0) > MOST_CELLS:
        raise InputError(f"The table has {source.size:,} cells; the limit is {MOST_CELLS:,}.")
    if hasattr(source, "columns"):
        if any(source.index.names):  # as set_index leaves it
            source = source.reset_index(allow_duplicates=True)
        unnamed = list(source.columns) == list(range(source.shape[1]))
        indexed = not all(isinstance(label, int | np.integer) for label in source.index[:5]) or (
            not unnamed and set(map(str, source.columns)) == set(map(str, source.index))
        )
        rows = source.astype(object).where(source.notna(), None).itertuples(index=False)
        labels = [[str(label)] for label in source.index] if indexed else [[]] * len(source)
        cells = [[*label, *row] for label, row in zip(labels, rows, strict=True)]
        if unnamed and not indexed:
            return of_values([[cell if cell_text(cell) else "nan" for cell in row] for row in cells])
        return of_values([[""] * indexed + [str(column) for column in source.columns], *cells])
    if isinstance(source, np.ndarray):
        source = (source.astype(str) if source.dtype.kind == "S" else source).tolist()
    if not isinstance(source, list | tuple | Mapping):
        raise InputError(f"A {type(source).__name__} cannot be read as a table.")
    if not isinstance(source, Mapping):
        source = [row.tolist() if isinstance(row, np.ndarray) else row for row in source]
    return literals.nested(source)
