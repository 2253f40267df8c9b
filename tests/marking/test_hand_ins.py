"""Tables as they are saved, and a whole class of them."""

import csv
import io
import json
import pickle
import pprint
from collections import defaultdict

import numpy as np
import pandas as pd
import pytest

from qlearning import InputError, Maze, check
from qlearning.cli import main
from qlearning.files import hand_ins

MAZE = Maze(["S..", "..G"], numbers="reward", bumps=True)
MOVES = ["up", "right", "down", "left"]
Q = 0.9 ** np.array([[3, 2, 2, 3], [2, 1, 1, 3], [1, 1, 0, 2], [3, 1, 2, 2], [2, 0, 1, 2], [0, 0, 0, 0]])
Q[5] = 0
CELLS = [divmod(state, 3) for state in range(6)]
FRAME, NAMED = pd.DataFrame(Q), pd.DataFrame(Q, index=CELLS, columns=MOVES)
PAIRS = {(state, action): Q[state, action] for state in range(5) for action in range(4)}


def saved(write, *arguments, **named):
    write(file := io.BytesIO(), *arguments, **named)
    return file.getvalue()


FORMS = {
    "npy": saved(np.save, Q),
    "npy of a cube": saved(np.save, Q.reshape(2, 3, 4).astype(np.float32)),
    "npz": saved(np.savez, Q),
    "npz with more": saved(np.savez_compressed, q_table=Q, visits=Q + 1, returns=np.ones(50)),
    "savetxt": saved(np.savetxt, Q, header="my table"),
    "json": json.dumps(Q.tolist(), indent=2),
    "json with more": json.dumps({"episodes": 500, "Q": Q.tolist(), "returns": [0.5] * 99}),
    "json by state": json.dumps(dict(enumerate(Q.tolist()))),
    "json by cell": json.dumps({str(cell): row for cell, row in zip(CELLS, Q.tolist(), strict=True)}),
    "json by pair": json.dumps({str(pair): value for pair, value in PAIRS.items()}),
    **{f"to_json {orient}": FRAME.to_json(orient=orient) for orient in ("columns", "index", "split", "records")},
    "to_json with names": NAMED.iloc[::-1, ::-1].to_json(),
    "dict": dict(enumerate(Q)),
    "dict of pairs": PAIRS,
    "printed defaultdict": str(defaultdict(lambda: 0, {np.int64(state): Q[state] for state in (3, 0, 4, 1, 2)})),
    "printed singles": pprint.pformat(dict(zip(CELLS, Q.astype(np.float32), strict=True))),
    "printed pairs": str(defaultdict(float, PAIRS)),
    "printed cells and moves": str({(CELLS[s], MOVES[a]): float(value) for (s, a), value in PAIRS.items()}),
    "printed dict of dicts": str(NAMED.T.to_dict()),
    "printed list of arrays": str(list(Q)),
    "printout": f"Episode 100 [done]\nReturns: {[0.5] * 99}\nQ-table:\n{Q}\nPolicy: {Q.argmax(1)}\nWin rate: 0.87\n",
    "printed row by row": "Q:\n" + "\n".join(f"State {state}: {row}" for state, row in enumerate(Q)) + "\nDone",
    "printed by cell": "\n".join(f"{cell} {row}" for cell, row in zip(CELLS, Q, strict=True)),
    "printed rows": "\n".join(map(str, Q)),
    "printed frame": f"Training finished after 500 episodes\n{FRAME}\nMean return 0.8\n",
    "printed frame with names": str(NAMED),
    "printed frame with axes": str(FRAME.rename_axis(index="State", columns="Action")),
    "frame": FRAME,
    "frame with names": NAMED,
    "frame with two levels": NAMED.set_axis(pd.MultiIndex.from_tuples(CELLS)),
    "to_csv": FRAME.to_csv(),
    "to_csv without index": FRAME.to_csv(index=False),
    "to_csv without header": FRAME.to_csv(header=False),
    "to_csv with names": NAMED.iloc[::-1, ::-1].to_csv(sep=";", decimal=","),
    "to_csv with names, without index": NAMED.to_csv(index=False),
    "to_csv with the best move beside it": NAMED.assign(best="right").to_csv(),
    "two lines of heading": ",Action,,,\nState," + FRAME.to_csv()[1:],
    "a row for each move": "state,action,q\n" + "".join(f"{s},{a},{value}\n" for (s, a), value in PAIRS.items()),
    "xlsx": saved(NAMED.to_excel),
}


@pytest.mark.parametrize("form", FORMS)
def test_a_table_as_it_is_saved(form):
    marking = check(MAZE, FORMS[form])
    assert (marking.headline, marking.causes) == ("Your policy is optimal, and every value is right", [])
    assert marking.q == pytest.approx(Q[:5].ravel())


@pytest.mark.parametrize(
    ("content", "words"),
    [
        (pickle.dumps(Q), "np.save"),
        (saved(np.save, {0: Q[0]}), "pickle"),
        (saved(np.save, Q)[:-9], "damaged"),
        (saved(np.savez, one=Q, other=Q), "several tables"),
        (str(np.full((500, 6), 0.5)), r"Q\.tolist"),
        (str(pd.DataFrame(np.full((500, 6), 0.5))), "to_string"),
        (f"{Q}\n{Q / 2}", "2 tables"),
        (str(Q)[:-30], "never closed"),
        (str({9: [0.5] * 4}), "“9”, which is no cell"),
        ("Dear teacher,\nit is late.", "policy"),
        (b"PK\x03\x04 cut off", "damaged"),
    ],
)
def test_what_cannot_be_read_is_refused_with_its_cause(content, words):
    with pytest.raises(InputError, match=words):
        check(MAZE, content)


def zipped(files):
    return hand_ins.zipped(list(files.items()))


CLASS = {
    "=a.npy": FORMS["npy"],
    "b.json": FORMS["json"],
    "c.pkl": pickle.dumps(Q),
    "d.txt": str(Q[:, ::-1]),
    "e.csv": pd.DataFrame(np.zeros((6, 4))).to_csv(),
    ".DS_Store": b"\0",
}


@pytest.mark.parametrize("given", ["folder", "zip", "files"])
def test_a_class(given, tmp_path, monkeypatch, capsys):
    (folder := tmp_path / "class").mkdir()
    monkeypatch.chdir(folder)
    for name, content in CLASS.items():
        (folder / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    (tmp_path / "class.zip").write_bytes(zipped(CLASS))
    (tmp_path / "maze.txt").write_text("S..\n..G\n")
    tables = {"folder": ["."], "zip": ["../class.zip"], "files": list(CLASS)[:-1]}[given]
    main(["check", "../maze.txt", *tables, "--numbers", "reward", "--bumps", "--csv", "../sheet.csv"])
    assert capsys.readouterr().out.startswith("5 files · 3 with an optimal policy · 1 could not be read")
    rows = list(csv.DictReader((tmp_path / "sheet.csv").read_text("utf-8-sig").splitlines()))
    assert [(row["file"], row["optimal"], row["cause"], row["identical_to"]) for row in rows] == [
        ("'=a.npy", "True", "", "b.json"),
        ("b.json", "True", "", "'=a.npy"),
        ("c.pkl", "", "", ""),
        ("d.txt", "True", "move-order", ""),
        ("e.csv", "False", "unexplained", ""),
    ]
    assert (float(rows[0]["value"]), rows[0]["share_right"], rows[4]["share_right"]) == (
        pytest.approx(0.81),
        "1.0",
        "0.0",
    )
    assert "pickle" in rows[2]["error"]


def test_zips_within_a_zip_and_a_zip_of_arrays():
    sheet = check(
        MAZE, zipped({"a.npy": FORMS["npy"], "b.zip": zipped({"q.npy": FORMS["npy"]}), "c.npz": FORMS["npz"]})
    )
    assert [(row.file, row.optimal) for row in sheet.rows] == [("a.npy", True), ("b.zip/q.npy", True), ("c.npz", True)]


def test_a_missing_file_stops_nothing(tmp_path):
    assert [bool(row.error) for row in check(MAZE, tmp_path / "none.npy", Q).rows] == [True, False]


def test_a_class_past_a_limit_is_refused(monkeypatch):
    with pytest.raises(InputError, match="more than 1,000 files"):
        check(MAZE, zipped({f"{number}.txt": "" for number in range(1001)}))
    monkeypatch.setattr(hand_ins, "MOST_BYTES", 2**20)
    with pytest.raises(InputError, match="1 MB unpacked"):
        check(MAZE, zipped({"a.txt": " " * 2**20, "b.txt": " "}))


def test_states_may_head_the_last_column():
    assert check("race-car", "fast,slow,state\n3.5,2.75,cool\n-10,2.5,warm\n").headline.endswith("every value is close")


def test_a_bad_cell_in_the_last_row_is_named_and_not_taken_for_a_note():
    with pytest.raises(InputError, match="Row 3, cell 3 is “10-”"):
        check("race-car", "state,slow,fast\ncool,2.75,3.5\nwarm,2.5,10-\n")
