import base64
import csv
import io
import json
import os
import subprocess
import sys
import zlib
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from qlearning import MDP, Graph, InputError, Maze, link, load, train
from qlearning.experiment.comparison_setup import ComparisonSetup
from qlearning.experiment.spec import Experiment
from qlearning.files import documents, exports
from qlearning.files.documents import Document
from qlearning.files.sources import open_source
from qlearning.learning.settings import ALGORITHMS, Settings
from qlearning.presets import PRESETS
from qlearning.problems import limits
from tests import oracles

FIXTURES = Path(__file__).parent / "version-1"
HOSTILE = [
    "=1+1",
    "<b>x</b>",
    "**x**",
    "'quoted'",
    '"',
    "a,b;c",
    "# note",
    "-1",
    "007",
    "NA",
    "from",
    "a",
    "A",
    "[",
    "@x",
]
letters = st.characters(exclude_categories=["Cc", "Cs", "Zl", "Zp"], exclude_characters="\ufeff")
names = st.sampled_from(HOSTILE) | st.text(letters, min_size=1, max_size=6).map(str.strip).filter(bool)
amounts = st.floats(-1e15, 1e15) | st.sampled_from([1.234, 1234, 0])


@st.composite
def named_graphs(draw):
    nodes = draw(st.lists(names, min_size=1, max_size=6, unique=True))
    node, numbers = st.sampled_from(nodes), draw(st.sampled_from(["cost", "reward"]))
    return Graph(
        draw(st.lists(st.tuples(node, node, amounts), max_size=8)),
        nodes=nodes,
        start=draw(node),
        goals=draw(st.lists(node, max_size=2)),
        numbers=numbers,
        positions=[(name, draw(st.floats(0, 1)), 0.5) for name in nodes[: draw(st.integers(0, 2))]],
        undirected=draw(st.booleans()),
        goal_ends=numbers == "cost" or draw(st.booleans()),
        gamma=draw(st.none() | st.floats(0, 1)),
    )


@st.composite
def ruled_mazes(draw):
    maze = draw(
        oracles.mazes(
            slip=draw(st.floats(0, 1)), trap_reward=draw(amounts), numbers=draw(st.sampled_from(["cost", "reward"]))
        )
    )
    free = [(r, c) for r, row in enumerate(maze.rows) for c, glyph in enumerate(row) if glyph in ".SG"]
    cells = draw(st.lists(st.sampled_from(free), unique=True))
    start = next(cell for cell in free if maze.rows[cell[0]][cell[1]] == "S")
    return maze.but(
        wind=draw(st.sampled_from(["", "1" * maze.shape[1]])),
        stay=draw(st.booleans()),
        bump_reward=draw(st.none() | amounts),
        cell_rewards=[(*cell, draw(amounts), draw(st.sampled_from(["pay", "end", "exit"]))) for cell in cells],
        teleports=[] if start in cells else [(*start, *free[-1], draw(amounts))],
    )


@st.composite
def mdps(draw):
    labels = names | st.integers(-2, 9) | st.just("7")
    states, rows = draw(st.lists(labels, min_size=1, max_size=5, unique_by=str)), []
    state = st.sampled_from(states)
    for pair in draw(
        st.lists(st.tuples(state, labels), min_size=1, max_size=5, unique_by=lambda p: tuple(map(str, p)))
    ):
        for chance in draw(st.sampled_from([[1], [1 / 3, 2 / 3], [0.125, 0.875, 0]])):
            rows.append(
                (*pair, draw(state), chance, draw(amounts), draw(st.sampled_from([0, 1.5])), draw(st.booleans()))
            )
    return MDP(
        rows,
        start=draw(st.lists(state, min_size=1, max_size=2)),
        goals=draw(st.lists(state, max_size=2)),
        unlinked=states,
        numbers=draw(st.sampled_from(["cost", "reward"])),
    )


problems = named_graphs() | ruled_mazes() | mdps()
settings = st.builds(
    Settings,
    algorithm=st.sampled_from(list(ALGORITHMS)),
    alpha=st.none() | st.floats(0, 1),
    seed=st.integers(0, 2**53 - 1),
)
designs = st.sampled_from([None, ComparisonSetup(algorithms=["sarsa"], sweep={"alpha": [0.1, 1]}, runs=7)])


@given(problems, settings, designs)
def test_links_and_files_read_back_equal(problem, settings, setup):
    document = Document(Experiment(problem, settings), setup)
    assert open_source(f"https://example.org/class/graph{documents.query(document)}&step=4") == document
    assert open_source(documents.to_file(document).encode()) == document


@given(problems)
def test_text_reads_back_equal(problem):
    assert load(exports.problem_text(problem).encode()) == problem


@pytest.mark.parametrize("name", PRESETS)
def test_every_example_reads_back_equal(name):
    assert load(exports.problem_text(load(name))) == load(name)


def test_a_semicolon_in_a_name_is_no_separator():
    assert load(exports.problem_text(graph := Graph([("a;b", "c", 1)]))) == graph


def test_the_script_prints_where_windows_redirects_it():
    program = exports.script(Experiment(Graph([("甲", "乙", -13)])))
    redirected = os.environ | {"PYTHONIOENCODING": "cp1252"}
    done = subprocess.run(
        [sys.executable, "-"], input=program.encode(), capture_output=True, env=redirected, check=True
    )
    assert "甲 → 乙" in done.stdout.decode()


@given(problems)
def test_the_script_rebuilds_the_problem(problem):
    program = exports.script(Experiment(problem)).partition("result =")[0]
    exec(program, scope := {})
    assert scope["problem"] == problem


@pytest.mark.parametrize("name", ["four-by-three", "maximization-bias", "blocking-maze"])
def test_the_script_and_the_link_reproduce_the_run(name):
    result = train(name, algorithm="double-q", seed=5)
    assert result.experiment.earlier == PRESETS[name].experiment.earlier
    exec(exports.script(result.experiment), scope := {})
    assert scope["result"].q.tobytes() == train(link(result)).q.tobytes() == result.q.tobytes()


def test_names_stay_text_in_spreadsheets_and_notebooks():
    graph = Graph([("=1+1", "<b>x</b>", 1), ("<b>x</b>", "@cmd", 2), ("@cmd", "+x", -1)])
    result = train(graph)
    for text in (exports.problem_text(graph), exports.table_csv(result.q_table).decode("utf-8-sig")):
        cells = [cell for row in csv.reader(io.StringIO(text)) for cell in row]
        assert "'=1+1" in cells
        assert not any(cell.startswith(("=", "@", "+")) for cell in cells)
    assert "<b>x" not in result._repr_html_()


def test_version_1_still_opens_whole():
    maze = Maze(["S.~", "#CT", "..G"], step_reward=-0.5, slip=0.1, diagonals=True, wind="010", gamma=0.95)
    settings = Settings(algorithm="sarsa-lambda", alpha=0.25, episodes=40, seed=7, trace_decay=0.8)
    setup = ComparisonSetup(algorithms=["sarsa", "dyna-q"], sweep={"epsilon": [0.1, 0.2]}, runs=12)
    assert open_source(FIXTURES / "link.txt") == Document(Experiment(maze, settings), setup)
    graph = Graph(
        [("北京", "=1+1", 2.5), ("=1+1", "C", -1)],
        nodes=["C", "北京", "=1+1", "alone"],
        start="北京",
        goals="C",
        numbers="reward",
        undirected=True,
        goal_ends=False,
    )
    assert open_source(FIXTURES / "experiment.json") == Document(Experiment(graph, Settings(epsilon=0.3, seed=2)))


def test_a_damaged_link_is_refused_or_unharmed():
    token, rng = documents.pack(original := open_source("seven-nodes")), np.random.default_rng(0)
    for at in range(len(token)):
        for damaged in (token[:at], token[:at] + rng.choice(list("A_%é .")) + token[at + 1 :]):
            try:
                outcome = documents.unpack(damaged)
            except InputError:
                continue
            assert outcome == original


def test_a_link_cannot_unpack_without_bound():
    bomb = base64.urlsafe_b64encode(zlib.compress(b" " * 5_000_000, 9)).decode()
    with pytest.raises(InputError, match="limit of 2 MB"):
        load(f"?x=1.{bomb}")


def test_a_damaged_file_is_not_taken_for_a_table():
    with pytest.raises(InputError, match="damaged at line 1"):
        load(b"// mine\n" + (FIXTURES / "experiment.json").read_bytes())


def test_a_later_format_is_named():
    with pytest.raises(InputError, match="version 3"):
        load(json.dumps({"format": "qlearning", "version": 3}).encode())


def test_what_is_too_large_for_a_link_still_fits_a_file(monkeypatch):
    rng = np.random.default_rng(0)
    document = Document(Experiment(Graph([(n, n + 1, weight) for n, weight in enumerate(rng.random(2000))])))
    assert documents.query(document) is None
    monkeypatch.setattr(limits, "FILE_BYTES", 60_000)
    assert open_source(documents.to_file(document).encode()) == document
