"""What people take away. A name stays text in each of these, whatever it looks like."""

import csv
import io
import json
import pprint
import textwrap
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from itertools import chain
from typing import Any

lazy import pandas as pd

from qlearning.experiment.spec import Experiment
from qlearning.files.reading.transitions import WHOLE
from qlearning.problems import MDP, Graph, Maze, Problem
from qlearning.problems.mdp import COLUMNS


def guarded(name: Any) -> Any:
    """A leading apostrophe keeps a spreadsheet from taking a name for a formula."""
    return f"'{name}" if isinstance(name, str) and name.startswith(tuple("=+-@'")) else name


def table_csv(table: pd.DataFrame, index: bool = True) -> bytes:
    """With a byte-order mark, without which Excel misreads names in other scripts."""
    labelled = table.rename(index=guarded, columns=guarded) if table.index.dtype != "int64" else table
    return labelled.to_csv(index=index, lineterminator="\n").encode("utf-8-sig")


def _rules(problem: Problem) -> dict[str, Any]:
    """The fields that differ from what the rows or edges alone would give."""
    rules = {name: value for name, value in problem.changed().items() if name not in ("kind", problem.content)}
    return rules | {"numbers": problem.numbers}


def _notes(problem: Problem, rules: dict[str, Any]) -> list[str]:
    rules = {"kind": problem.kind} | rules
    return [f"# {name}: {json.dumps(value, ensure_ascii=False)}" for name, value in rules.items()]


def _number(value: float) -> str:
    return repr(value).removesuffix(".0")


def _csv(notes: list[str], header: Sequence[str], rows: Iterable[Sequence[Any]]) -> str:
    text = io.StringIO()
    csv.writer(text, lineterminator="\n", quoting=csv.QUOTE_ALL).writerows([note] for note in notes)
    csv.writer(text, lineterminator="\n").writerows(chain([header], rows))
    return text.getvalue()


def _maze_text(maze: Maze) -> str:
    """Numbers on plain floor stand in the grid, if they are of the commonest sort. Any others are listed above it."""
    rules = _rules(maze)
    on_floor = [cell for cell in maze.cell_rewards if maze.rows[cell[0]][cell[1]] == "."]
    if not on_floor or maze.shape[1] == 1:
        return "\n".join([*_notes(maze, rules), *maze.rows, ""])
    numbered = Counter(cell[3] for cell in on_floor).most_common(1)[0][0]
    drawn = {cell for cell in on_floor if cell[3] == numbered}
    if listed := [cell for cell in rules.pop("cell_rewards") if cell not in drawn]:
        rules["cell_rewards"] = listed
    cells = [list(row.replace(".", "_")) for row in maze.rows]
    for row, column, number, _ in drawn:
        cells[row][column] = _number(number)
    widths = [min(max(map(len, column)), 6) for column in zip(*cells, strict=True)]
    lines = (" ".join(map(str.rjust, row, widths, strict=True)) for row in cells)
    return "\n".join([*_notes(maze, {"numbered": numbered} | rules), *lines, ""])


def _graph_text(graph: Graph) -> str:
    rules = _rules(graph)
    ends = dict.fromkeys(chain.from_iterable(edge[:2] for edge in graph.edges))
    if tuple(ends) == graph.nodes and not all(map(str.isdecimal, ends)):
        del rules["nodes"]
    rows = ((guarded(source), guarded(target), _number(weight)) for source, target, weight in graph.edges)
    return _csv(_notes(graph, rules), ["from", "to", graph.numbers], rows)


def _mdp_text(mdp: MDP) -> str:
    def name(label: Any) -> Any:  # text that looks like a number is marked as a spreadsheet would
        return f"'{label}" if isinstance(label, str) and WHOLE.fullmatch(label) else guarded(label)

    header = [*COLUMNS[:4], mdp.numbers, *COLUMNS[5 : max(map(len, mdp.rows))]]
    rows = ([*map(name, row[:3]), *map(_number, row[3:]), *[""] * (len(header) - len(row))] for row in mdp.rows)
    return _csv(_notes(mdp, _rules(mdp)), header, rows)


WRITERS: dict[str, Callable[[Any], str]] = {"maze": _maze_text, "graph": _graph_text, "mdp": _mdp_text}


def problem_text(problem: Problem) -> str:
    """A maze as text, or a graph or an MDP as CSV, under comment lines that keep its rules. It reads back equal."""
    return WRITERS[problem.kind](problem)


def _call(function: str, arguments: Iterable[str]) -> str:
    lines = (f"    {argument},".replace("\n", "\n    ") for argument in arguments)
    return "\n".join([f"qlearning.{function}(", *lines, ")"])


def _keywords(named: dict[str, Any]) -> list[str]:
    return [
        f"{name}=" + pprint.pformat(value, compact=True).replace("\n", "\n" + " " * (len(name) + 1))
        for name, value in named.items()
    ]


def _constructor(problem: Problem) -> str:
    content = "".join(f"    {item!r},\n" for item in getattr(problem, problem.content))
    return _call(type(problem).__name__, [f"{problem.content}=[\n{content}]", *_keywords(_rules(problem))])


def script(experiment: Experiment) -> str:
    """A Python program that gives the same Q-table."""
    settings = _keywords({"seed": 0} | experiment.settings.given())
    if experiment.earlier:
        worlds = "".join(f"({_constructor(problem)}, {until}),\n" for problem, until in experiment.earlier)
        settings.append(f"earlier=[\n{textwrap.indent(worlds, '    ')}]")
    return (
        "import sys\n\nimport qlearning\n\n"
        f"problem = {_constructor(experiment.problem)}\n"
        f"result = {_call('train', ['problem', *settings])}\n\n"
        'if hasattr(sys.stdout, "reconfigure"):  # output that Windows redirects has no arrows otherwise\n'
        '    sys.stdout.reconfigure(encoding="utf-8")\n'
        "print(result.headline)\nprint(result.q_table)\n"
    )
