"""NumPy arrays, DataFrames, NetworkX graphs and plain lists. No library is imported to recognise them."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from qlearning.files import graphs, literals, reader
from qlearning.files.edge_lists import meaning
from qlearning.files.environments import from_gymnasium
from qlearning.files.options import ReadOptions
from qlearning.files.tables import MOST_CELLS, Table, cell_text, of_values
from qlearning.problems import Ambiguous, InputError, Problem
from qlearning.problems.errors import quoted


def from_object(source: Any, reading: ReadOptions) -> Problem:
    if hasattr(source, "unwrapped"):
        return reader.adjusted(from_gymnasium(source), reading)
    if hasattr(source, "is_directed"):
        return _from_networkx(source, reading)
    found = as_table(source)
    if isinstance(found, str):
        return reader.from_text(found, reading)
    if hasattr(source, "columns") and set(map(str, source.columns)) == set(map(str, source.index)):
        plain = list(source.columns) == list(source.index) == list(range(len(source)))
        reading = reading if plain else reading.but(layout="labelled", kind="graph")
    return reader.from_table(found, reading, {})


def as_table(source: Any) -> Table | str:
    if getattr(source, "size", 0) > MOST_CELLS:
        raise InputError(f"The table has {source.size:,} cells; the limit is {MOST_CELLS:,}.")
    if hasattr(source, "columns"):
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


def _from_networkx(network: Any, reading: ReadOptions) -> Problem:
    edges = list(network.edges(data=True))
    keys = sorted(
        {str(key) for *_, data in edges for key, value in data.items() if isinstance(value, int | float | np.number)}
    )
    candidates = [reading.column] if reading.column else [key for key in keys if meaning(key)] or keys
    if len(candidates) > 1:
        raise Ambiguous("Which attribute holds the weights?", "column", {key: key for key in candidates})
    key = candidates[0] if candidates else None
    numbers = reading.numbers or (meaning(key) if key else "cost")
    if numbers is None:
        raise Ambiguous(f"Is {quoted(key)} a cost or a reward?", "numbers", {"cost": "Cost", "reward": "Reward"})
    for source, target, data in edges:
        if key and key not in data:
            raise InputError(f"The edge from {quoted(source)} to {quoted(target)} has no {quoted(key)}.")
    weighted = [(cell_text(source), cell_text(target), data[key] if key else 1) for source, target, data in edges]
    if isinstance(reading.goal, tuple) and reading.goal in network:
        reading = reading.but(goal=[reading.goal])
    fields = {"nodes": list(map(cell_text, network.nodes)), "numbers": numbers}
    return graphs.finished(weighted, reading, fields | {"undirected": not network.is_directed()})
