"""NetworkX graphs. NetworkX is not imported to recognise them."""

import math
from itertools import islice
from numbers import Number
from typing import Any

from qlearning.files.numerals import read_shares
from qlearning.files.reading import graphs
from qlearning.files.reading.given import Given
from qlearning.files.reading.names import meaning
from qlearning.files.tables import cell_text
from qlearning.problems import Ambiguous, Graph, InputError
from qlearning.problems.errors import quoted


def read(given: Given) -> Graph | None:
    network: Any = given.source
    if not (hasattr(network, "is_directed") and hasattr(network, "edges")):
        return None
    attributed = list(network.edges(data=True))
    key = _weight_key(given, attributed)
    texts = {data[key] for *_, data in attributed if isinstance(data.get(key), str)}
    values = read_shares(map(str.strip, texts), given.options.decimal)
    edges = []
    for source, target, data in attributed:
        weight: Any = 1 if key is None else data.get(key)
        weight = values.get(weight.strip()) if isinstance(weight, str) else weight
        if not hasattr(weight, "__float__") or math.isnan(weight):
            has = f"has {quoted(data[key])} for" if key in data else "has no"
            raise InputError(f"The edge from {quoted(source)} to {quoted(target)} {has} {quoted(key)}.")
        edges.append((cell_text(source), cell_text(target), float(weight)))
    if isinstance(goal := given.options.goal, tuple) and goal in network:
        given.options = given.options.but(goal=[goal])
    if isinstance(start := given.options.start, tuple):
        given.options = given.options.but(start=[start])
    numbers = graphs.numbers(given, edges, "cost" if key is None else meaning(str(key)), str(key))
    nodes = list(map(cell_text, network.nodes))
    return graphs.graph(given, nodes, edges, numbers=numbers, undirected=not network.is_directed())


def _weight_key(given: Given, edges: list[tuple[Any, Any, dict[Any, Any]]]) -> Any:
    def holds_numbers(key: Any) -> bool:
        values = (data[key] for *_, data in edges if key in data)
        return any(
            read_shares([v], "point") if isinstance(v, str) else isinstance(v, Number) for v in islice(values, 200)
        )

    if (wanted := given.options.column) is not None:
        return None if wanted.lower() == "none" else wanted
    named = {key for *_, data in edges for key in data}
    keys = sorted([key for key in named if meaning(str(key))] or filter(holds_numbers, named), key=str)
    if len(keys) > 1:
        raise Ambiguous("Which attribute holds the weights?", "column", {str(key): str(key) for key in keys})
    return next(iter(keys), None)
