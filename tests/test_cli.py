import io
import json
import os
import subprocess
import sys

import pytest

from qlearning.cli import main


@pytest.fixture
def run(capsys, monkeypatch):
    def run(arguments, given=""):
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(given.encode())))
        return main(arguments.split()), *capsys.readouterr()

    return run


def test_json_has_the_documented_keys_and_its_link_replays(run):
    status, out, err = run("train - --json --start a --goal c --undirected --seed 3", "from,to,time\nc,b,2\na,b,1.5\n")
    result = json.loads(out)
    assert (status, err, result["path"], result["value"], result["best"]) == (0, "", ["a", "b", "c"], 3.5, 3.5)
    assert (
        " ".join(result)
        == "verdict path reaches_goal goal_chance value best episodes updates seconds findings settings link"
    )
    assert json.loads(run(f"train {result['link']} --json")[1]) | {"seconds": 0} == result | {"seconds": 0}


def test_any_verdict_exits_with_0(run):
    status, out, _ = run("train - --json", "S#G")
    assert (status, json.loads(out)["verdict"], json.loads(out)["best"]) == (0, "no-route", None)


def test_plain_output_draws_the_route(run):
    assert "S→→G" in run("train - --step-reward -1e-2", "S..G")[1]


def test_all_open_questions_come_in_one_message(run):
    status, out, err = run("train -", "R = [[-1, 0, -1], [0, -1, 100], [-1, 0, -1]]")
    assert (status, out) == (2, "")
    assert "Most likely: --no-edge -1 --numbers reward" in err


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ("train nowhere.csv", "no file or preset"),
        ("train tests", "cannot be read"),
        ("train seven-nodes --alpha fast", "fast"),
        ("train seven-nodes --slip 0.1", "slip"),
        ("train trap-maze --start 1,2", "wall"),
        ("train trap-maze --goal 9,9", "outside"),
        ("train trap-maze --numbers cost --goal-reward 5", "no effect"),
        ("train ?x=1.abc", "damaged"),
        ("compare seven-nodes --sweep alpha=a,b", "sweep"),
    ],
)
def test_a_refusal_is_one_message_and_status_2(run, arguments, words):
    status, out, err = run(arguments)
    assert (status, out, err.count("\n"), words in err) == (2, "", 1, True)


def test_compare(run, tmp_path):
    out = run(f"compare seven-nodes --algorithms sarsa,dyna-q --runs 4 --json --csv {tmp_path / 'runs.csv'}")[1]
    assert [(row["algorithm"], row["optimal"]) for row in json.loads(out)["summary"]] == [("sarsa", 1), ("dyna-q", 1)]
    assert len((tmp_path / "runs.csv").read_text().splitlines()) == 1 + 8
    assert "Dyna-Q" in run(f"compare {json.loads(out)['link']}")[1]
    assert "α 0.5" in run("compare seven-nodes --sweep alpha=0.5,1 --runs 2")[1]


def test_check(run, tmp_path):
    (tmp_path / "maze.txt").write_text("S.G\n")
    table = "[[0, 0.5, 0, 0], [0, 1, 0, 0.25], [0, 0, 0, 0]]"
    marked = json.loads(run(f"check {tmp_path / 'maze.txt'} - --numbers reward --json", table)[1])
    assert (marked["verdict"], marked["causes"][0]["code"], marked["wrong_entries"]) == ("optimal", "other-gamma", 2)
    assert "γ = 0.5" in run(f"check {tmp_path / 'maze.txt'} - --numbers reward", table)[1]


def imported_by(*arguments):
    done = subprocess.run(
        [sys.executable, "-X", "importtime", "-m", "qlearning", *arguments], capture_output=True, text=True
    )
    assert done.returncode == 0
    return {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}


def test_only_what_is_needed_is_imported():
    assert not imported_by("--help") & {"numba", "streamlit", "pandas", "scipy"}
    assert not imported_by("train", "seven-nodes") & {"streamlit", "pandas", "gymnasium", "networkx"}


@pytest.mark.skipif(os.name == "nt", reason="Windows has no pseudo-terminals")
def test_a_terminal_gets_a_progress_bar():
    screen, terminal = os.openpty()
    command = [sys.executable, "-m", "qlearning", "train", "frozen-lake-8x8", "--alpha", "0.1", "--episodes", "1000000"]
    subprocess.run(
        command,
        stderr=terminal,
        stdout=subprocess.DEVNULL,
        check=True,
        env=os.environ | {"TQDM_NCOLS": "80", "TQDM_NROWS": "24"},
    )
    os.write(terminal, b".")
    assert b"%|" in os.read(screen, 4096)


def test_help_and_an_editors_first_drawing_load_no_slow_library():
    program = (
        "import sys, qlearning.cli, qlearning.ui.pages.maze_page, qlearning.ui.pages.graph_page;"
        "print(sorted({'numba', 'scipy', 'pandas'} & sys.modules.keys()))"
    )
    assert subprocess.check_output([sys.executable, "-c", program], text=True).strip() == "[]"
