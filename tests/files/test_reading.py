import io
import zipfile
from pathlib import Path

import numpy as np
import openpyxl
import pandas as pd
import pytest

from qlearning import Ambiguous, Graph, InputError, load
from qlearning.files.sources import read_source

EDGES = {("S", "A", 1.5), ("A", "G", 2), ("S", "G", 4)}
NUMBERED = {("0", "1", 1.5), ("1", "2", 2), ("0", "2", 4)}


def workbook(**sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    book.save(data := io.BytesIO())
    return data.getvalue()


@pytest.mark.parametrize(
    "data",
    [
        "from,to,cost\nS,A,1.5\nA,G,2\nS,G,4",
        "FROM;TO;Cost (min)\r\nS;A;1,5\r\n\r\nA;G;2\r\n;;\r\nS;G;4\r\n",
        "Roads, 2024\n\nsource\ttarget\tdistance\rS\tA\t1.5\rA\tG\t2\rS\tG\t4",
        "sep=;\nVon;Nach;Weight\nS;A;1,5\nA;G;2\nS;G;4\n",
        'Roads,,\n,,\nfrom,to,cost\n S , A ,"1,5"\nA,G,2.0\nS,G,4e0\n',
        ",,,\n,from,to,cost,\n,S,A,1.5,\n,A,G,2,\n,S,G,4,\n",
        ",cost,to,from,note\n0,1.5,A,S,x\n1,2,G,A,\n2,4,G,S,y\n",
        "```csv\nRoads,,Minutes\nfrom,to,cost\nS,A,１．５\nA,G,2\nS,G,4\nG,S,inf\n```\n",
        ",,Roads,\n,,,\nfrom,,to,cost\nS,,A,1.5\nA,,G,2\nS,,G,4\nTotal,,,7.5\n",
        "G,A,S,node\n4,1.5,,S\n2,,,A\n,,,G\n",
        "S,,A,1.5\nA,,G,2\nS,,G,4\n\nSurveyed in May,,,\n",
        "S A 1.5\nA G 2\nS G 4\n\nSource: lecture 4\n",
        "from,to,cost\nS,A,1.5\nA,G,2\nS,G,4\nSource: lecture 4, page two\n",
        ",,Roads,,\nDrawn by:,Class 4,,,\n,,,,\n,S,,A,G\nS,,,1.5,4\nA,,,,2\nG,,,,\n,,,,\n,* in minutes,,,\n",
        "起点，终点，距离\nS，Ａ，1.5\nA，G，2\nＳ，G，4\n",
        "a,b,heading,km\nS,A,east,1.5\nA,G,north,2\nS,G,north-east,4\n",
        "from,to,cost\n,,(min)\nS,A,1.5\nA,G,2\nS,G,4\n",
        "Roads,To,,,,\nFrom,S,A,G,Total,Remarks\nS,,1.5,4,5.5,new\nA,,,2,2,\nG,,,,0,\nTotal,0,1.5,6,7.5,\n",
        "S,A,G\n,1.5,4\n,,2\n",
        'sep=,\n# kind: "graph"\n# Exported: today\nfrom,to,cost\nS,A,1.5\nA,G,2\nS,G,4\n',
        "S -> A 1.5\nA -> G 2\nS -> G 4\n",
        "S A 1.5\nA G 2\nS  G 4\n",
        "| from | to | cost |\n|---|---|---|\n| S | A | 1.5 |\n| A | G | 2 |\n| S | G | 4 |\n",
        "edges = [('S', 'A', 1.5),  # the bridge\n  ('A', \"G\", 2), ('S', 'G', 4)]",
        "('S', 'A', 1.5),\n('A', 'G', 2),\n('S', 'G', 4)",
        "graph = {'S': {'A': 1.5, 'G': 4}, 'A': {'G': 2}, 'G': {}}",
        ",S,A,G\nS,,1.5,4\nA,,,2\nG,,,\n",
        "from/to\tS\tA\tG\na\t-\t-\t2\ns\t-\t1,5\t4\n",
        "     S    A    G\nS  NaN  1.5  4.0\nA  NaN  NaN  2.0\nG  NaN  NaN  NaN\n",
        "S,A,G\ninf,1.5,4\ninf,inf,2\ninf,inf,inf\n",
        "S,inf,1.5,4\nA,inf,inf,2\nG,inf,inf,inf\n",
        "\ufefffrom,to,cost\nS,A,1.5\nA,G,2\nS,G,4".encode(),
        "from\tto\tcost\r\nS\tA\t1.5\r\nA\tG\t2\r\nS\tG\t4".encode("utf-16"),
        workbook(
            Roads=[["Roads"], [], ["from", "to", "cost"], ["S", "A", 1.5], ["A", "G", "2"], ["S", "G", 4]], Empty=[]
        ),
        workbook(Roads=[[None, "S", "A", "G"], ["S", None, 1.5, 4], ["A", None, None, 2], ["G"]]),
    ],
)
def test_named_graphs_as_people_hold_them(data):
    assert set(load(data, numbers="cost").edges) == EDGES


@pytest.mark.parametrize(
    ("data", "options"),
    [
        (
            "import numpy as np\n\n# roads\nR = np.array([[0, 1.5, 4],\n [0, 0, 2],\n [0, 0, 0]], "
            "dtype=float)\ngamma = 0.8",
            {"no_edge": 0},
        ),
        ("[[-1.   1.5  4. ]\n [-1.  -1.   2. ]\n [-1.  -1.  -1. ]]", {"no_edge": "-1"}),
        ("array([[nan, 1.5, 4. ],\n       [nan, nan, 2. ],\n       [nan, nan, nan]])", {}),
        ("% roads\nR = [Inf 1.5 4   % first\n     Inf Inf 2\n     Inf, Inf, ...\n Inf];", {}),
        ("[[None, 1.5, 4], [-np.inf, float('inf'), 2], [math.nan, -float('inf'), None]]", {}),
        ("999 1.5 4\n999 999 2\n999 999 999\n", {"no_edge": 999}),
        ("x,1.5,4\nx,x,2\nX,X,X\n", {"no_edge": "x"}),
        ("\t1.5\t4\n\t\t2\n\t\t\n", {}),
        (",0,1,2\n0,,1.5,4\n1,,,2\n2,,,\n", {}),
        ("[(0, 1, 1.5), (1, 2, 2), (0, 2, 4)]", {}),
        ("R =\n\n  Inf 1,5 4\n  Inf Inf 2\n  Inf Inf Inf\n", {}),
        ("R = np.matrix('0 1.5 4; 0 0 2; 0 0 0').astype('float32')\n", {"no_edge": 0}),
        ("[(0, 1, {'weight': 1.5}), (1, 2, {'weight': 2}), (0, 2, {'weight': 4})]", {}),
        (",Roads,\n\n0,1.5,,4\n0,0,,2\n0,0,,0\n\nIn minutes\n", {"no_edge": 0}),
        ("Roads (0 = no road)\n0 1.5 4\n0 0 2\n0 0 0\n", {"no_edge": 0}),
        ("     [,1] [,2] [,3]\n[1,]   NA  1.5    4\n[2,]   NA   NA    2\n[3,]   NA   NA   NA\n", {}),
        ("0,1,1.5\n1,2,2\n0,2,4\n", {"layout": "edges"}),
    ],
)
def test_unnamed_graphs_as_people_hold_them(data, options):
    assert set(load(data, numbers="cost", **options).edges) == NUMBERED


@pytest.mark.parametrize(
    ("data", "options"),
    [
        ("S.#\n..G", {}),
        ("My maze\r\n\r\n  s.#  \r\n  ..g\r\n\r\n", {}),
        ("S █\n  E", {}),
        ("S %\n  F", {}),
        ("A #\n  B", {}),
        ("P %\n  .", {}),
        ("S W\n  E", {"wall": "W"}),
        ("S_#\n__G", {}),
        ("S-#\n--G", {}),
        ("S□#\n□□G", {}),
        ("Ｓ．＃\n．．Ｇ", {}),
        ("AOX\nOOB", {"wall": "X"}),
        ("S*#\n.*G", {"floor": "*"}),
        ("201\n003", {"wall": 1, "start": "0,0", "goal": "1,2"}),
        ("S,0,1\n0,0,G", {"wall": 1}),
        ("| S | . | # |\n| . | . | G |", {}),
        ("S . #\n. . G", {}),
        ("S,,#\n,,G", {}),
        ("S.X\n..G", {"wall": "X"}),
        ('maze = ["S.#",\n        "..G"]', {}),
        ('maze = """\nS.#\n..G\n"""', {}),
        ("[['S', '.', '#'], ['.', '.', 'G']]", {}),
        ("001\n000", {"wall": 1, "start": "0,0", "goal": (1, 2)}),
        ("[[1. 1. 0.]\n [1. 1. 1.]]", {"wall": 0, "start": (0, 0), "goal": ["1,2"]}),
        ("type octile\nheight 2\nwidth 3\nmap\nSG@\n...\n", {"start": "0,0", "goal": "1,2"}),
        (workbook(Maze=[["S", None, "#"], [None, None, "G"]]), {}),
    ],
)
def test_mazes_as_people_hold_them(data, options):
    assert load(data, **options).rows == ("S.#", "..G")


def test_frozen_lake_letters_and_rows_that_lost_their_last_spaces():
    assert load('["SFH", "FFG"]').rows == ("S.T", "..G")
    assert load("SFH\nFFG").bumps
    assert load("S\n## #\nG\n").rows == ("S...", "##.#", "G...")


def test_a_walled_maze_has_no_floor_in_the_sheets_margin():
    rows = [[], *([None, *(cell.strip() or None for cell in row)] for row in ("#####", "#S G#", "#####"))]
    assert load(workbook(Maze=rows)).rows == ("#####", "#S.G#", "#####")


def test_names_stay_as_they_are():
    assert load("from,to,cost\nNA,007,1\n007,7,1\n7,null,1\n").nodes == ("NA", "007", "7", "null")
    assert load("from,to,cost\nKöln,Zürich,1\n".encode("cp1252")).nodes == ("Köln", "Zürich")
    assert load("from,to,cost\nParis,Lyon,1\nlyon,Nice,1\n", start="LYON").start == "Lyon"


@pytest.mark.parametrize(
    ("names", "encoding"),
    [
        (("宿舍", "食堂", "图书馆"), "gbk"),
        (("臺北", "臺中", "高雄"), "big5"),
        (("東京", "名古屋", "おおさか"), "cp932"),
        (("서울", "대전", "부산"), "cp949"),
        (("Москва", "Тверь", "Казань"), "cp1251"),
        (("Orléans", "Besançon", "Nîmes"), "cp1252"),
        (("Łódź", "é", "北京"), "utf-8"),
    ],
)
def test_names_as_each_regions_spreadsheet_saves_them(names, encoding):
    assert (
        load("from,to,cost\r\n{0},{1},3\r\n{1},{2},4\r\n{0},{2},9\r\n".format(*names).encode(encoding)).nodes == names
    )


def test_what_is_not_used_is_listed():
    text = "Roads\n\n,from,to,cost,lanes\n0,S,A,1,2\n# closed\n1,A,G,2,2\n\nSurveyed in May\n"
    assert read_source(text).remarks == [
        "Skipped line 1: “Roads”.",
        "Skipped line 5: “# closed”.",
        "Skipped line 8: “Surveyed in May”.",
        "Skipped columns 1, “lanes”.",
    ]
    assert read_source("My maze\nS-#\n--G\n").remarks == ["Skipped line 1: “My maze”.", "“-” is floor."]


def test_a_last_row_that_lost_its_cells_is_no_note():
    with pytest.raises(InputError, match="Row 4"):
        load("from,to,cost\nOld Town,New Town,1\n\nNew Town,Far Town,\n")


def test_a_hole_in_a_lake_pays_nothing():
    assert load("SFH\nFFG", numbers="reward").pay("T") == 0


def test_an_accent_is_the_same_however_it_is_encoded():
    assert load("from,to,cost\nCaf\u00e9,Bar,1\nCafe\u0301,Pub,1\n").nodes == ("Café", "Bar", "Pub")


def test_a_goal_that_no_matrix_has_settles_the_layout():
    assert load("1,2,5\n2,3,1\n1,3,9\n", numbers="cost", goal=3).edges[0] == ("1", "2", 5)


def test_an_empty_last_column_is_a_node():
    assert len(load("0,1.5,4,\n0,0,2,\n0,0,0,\n0,0,0,\n", numbers="cost", no_edge=0).nodes) == 4


def test_a_symmetric_matrix_keeps_its_first_row():
    assert len(load("0,4,6\n4,0,1\n6,1,0\n", numbers="cost", no_edge=0, count_from=1).nodes) == 3


@pytest.mark.parametrize(
    ("data", "options", "option", "likely"),
    [
        ("[[-1, 0], [5, -1]]", {"numbers": "reward"}, "no_edge", "-1"),
        ("[[999, 3, 999], [999, 999, 4], [0, 999, 999]]", {"numbers": "cost"}, "no_edge", "999"),
        (",-1,2,-1\n-1,,-1,3\n7,-1,,-1\n-1,1,-1,\n", {"numbers": "cost"}, "no_edge", "-1"),
        ("R = [[-1, 0], [100, -1]]", {"no_edge": -1}, "numbers", "reward"),
        ("[[0, 0, -1], [0, 0, 0], [0, 0, 100]]", {"numbers": "reward"}, "no_edge", "-1"),
        ("[[0, 3.5, 999], [7, 0, 4], [2, 5, 0]]", {"numbers": "cost"}, "no_edge", "999"),
        (workbook(M=[[None, "A", "B", "C"], ["A", None, 2, 0], ["B", 2, None, 3], ["C", 0, 3]]), {}, "no_edge", "0"),
        ("[[-1, 100, 0], [0, 100, 0], [0, 100, -1]]", {"numbers": "reward", "no_edge": -1}, "goal", "1"),
        ("[[-1, 0, 0], [50, -1, 0], [50, 0, -1]]", {"numbers": "reward", "no_edge": -1, "goal": 0}, "start", "1"),
        ("-1,0,,-1\n0,-1,0,-1\n-1,0,-1,100\n-1,-1,0,100\n", {}, "no_edge", "-1"),
        ("2 0 1\n1 0 1\n0 0 3\n", {}, "kind", "maze"),
        ("-1 -1 -5\n-5 -1 -1\n-1 -1 20\n", {}, "kind", "graph"),
        ("-1 -1 -5 -1\n-5 -1 -1 20\n", {}, "kind", "maze"),
        ("0 0 3\n1 0 1\n0 2 0\n", {"wall": 1}, "start", "2,1"),
        ("0 0 3\n1 0 1\n0 2 0\n", {"wall": 1, "start": "2,1"}, "goal", "0,2"),
        ("XXXXX\nXSOOX\nXOXGX\nXXXXX\n", {}, "wall", "X"),
        ("S.#*\n.*.G\n", {}, "floor", "*"),
        ("0 0 1\n0 0 -1\n", {"numbered": "end"}, "floor", "0"),
        ("from,to,label\nS,G,north\n", {}, "column", "none"),
        ("a,b,c\nS,G,3\n", {}, "numbers", "cost"),
        ("0 1 0\n1 0 1\n0 1 0\n", {}, "kind", "graph"),
        ("0 0 1\n1 0 1\n0 0 1\n", {}, "kind", "maze"),
        ("0 0 1 0\n1 0 0 0\n", {}, "wall", "1"),
        ("..#\n...\n", {}, "start", "0,0"),
        ('from,to,cost\nS,G,"1,234"\n', {}, "decimal", "point"),
        ("from;to;cost\nS;G;1.234\n", {}, "decimal", "point"),
        ("from,to,time,cost\nS,G,1,2\n", {}, "column", "time"),
        ("0,1,5\n1,2,6\n0,2,7\n", {}, "layout", "edges"),
        ("u,v,w\n1,2,3\n2,3,4\n1,3,9\n", {}, "layout", "edges"),
        ("@..#\n.#.$\n", {}, "start", "0,0"),
        ("WWWWW\nWS  W\nW WEW\nWWWWW\n", {}, "wall", "W"),
        ("S . . 10\n. X . -10\n", {"numbered": "end"}, "wall", "X"),
        ("one,two\nthree,four\n", {}, "layout", "edges"),
        (",4,6\n4,,1\n6,1,\n", {}, "layout", "matrix"),
        ("from,to,cost\nS,a,1\nA,G,1\n", {}, "letter_case", "ignore"),
        (workbook(One=[[1]], Two=[[2]]), {}, "sheet", "One"),
    ],
)
def test_what_the_file_does_not_settle_is_asked(data, options, option, likely):
    with pytest.raises(Ambiguous) as question:
        load(data, **options)
    assert (question.value.option, question.value.likely) == (option, likely)


def test_other_cells_settle_a_separator():
    assert [edge[2] for edge in load("from;to;cost\nS;A;1.234\nA;G;2,5\nS;G;7 000\n").edges] == [1234, 2.5, 7000]
    assert [edge[2] for edge in load("from\tto\tcost\nS\tA\t1,234\nA\tG\t2.5\n").edges] == [1234, 2.5]


@pytest.mark.parametrize(
    ("data", "words"),
    [
        ("Title\n\nfrom,to,cost\nS,A,1\nA,G,lots\n", "Row 5, cell 3 is “lots”"),
        ("from,to,cost\nS,A,1,5\nA,G,2\n", "Row 2 has 4 cells"),
        ("from,to,cost\nS,A,\n", "Row 2, cell 3"),
        ("from,to,cost\nS,A,n/a\n", "Row 2, cell 3"),
        ("from,to,cost\n", "no edges"),
        ("state,action,reward\ncool,slow,1\n", "next_state"),
        ("to,cost\nA,1\n", "from, to and cost"),
        ("0,x,4,0\n0,0,2,9\n0,0,0,1\n0,0,0,0\n", "Row 1, cell 2"),
        ("from,to,cost\nS,,1\n", "Row 2, cell 2"),
        ("from,to,cost\nS,A,1_0\n", "1_0"),
        (",A,B,C\nA,,1,\nB,,,1\nZ,1,,\n", "labelled “Z”"),
        ("[[inf, 1, 2, 3], [inf, 1, 2], [1, 2, 3, 4], [1, 2, 3, 4]]", "Row 2 has 3 values"),
        ("[[inf, 1/2], [2, inf]]", "Row 1, cell 2"),
        ("R = np.array([[inf, 1], [2, inf]]).T", "never run"),
        ("R = np.array([[inf, 1], [2, inf]])\nR[0, 1] = 5", "Line 2"),
        ("[[1, 2], [3, 4]", "never closed"),
        ("[[1 2 ... 4]\n [1 2 ... 4]]", "Print all"),
        ("[" * 5000, "20 deep"),
        ("S.#\n.?G\n", "Row 1, column 1"),
        ("S..\n..\n..G\n", "Row 1 of the maze has 2"),
        ("S.S\n..G\n", "has 2"),
        ("+--+--+\n|S    |\n+  +--+\n|    G|\n+--+--+\n", "between the cells"),
        (" _____\n|S  | |\n|_|__G|\n", "between the cells"),
        ("┌───┐\n│S G│\n└───┘\n", "between the cells"),
        ("<NUMBER OF ZONES> 2\n<END OF METADATA>\n~ a b c ;\n1 2 9 ;\n", "TNTP"),
        (workbook(S=[[None, "A", "B"], ["A", None, '=IF(D2>0,D2/2,"")'], ["B", 1]]), "Row 2, cell 3 holds a formula"),
        (" \n", "empty"),
        (b"\x89PNG\r\n\x1a\n\0\0", "not text"),
        (b"PK\x03\x04 broken", "not a workbook"),
        (workbook(Sheet=[[None, "A", "B"], ["A", None, "=1+1"], ["B", 1]]), "Row 2, cell 3 holds a formula"),
        (("." * 1025 + "\n") * 3, "1,024"),
        (b"a" * (25 * 2**20 + 1), "25 MB"),
        ("from,to,cost\n" + "a,b,1\n" * 1_002_000, "1,000,000"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_a_real_mistake_is_named(data, words):
    with pytest.raises(InputError, match=words):
        load(data, numbers="cost")


def test_a_formula_that_came_out_empty_is_no_edge():
    graph = load(Path(__file__).with_name("saved-by-libreoffice.xlsx"), numbers="cost")
    assert graph.edges == (("A", "B", 1.5), ("B", "A", 2), ("B", "C", 4))


def test_a_workbook_is_measured_unpacked():
    with zipfile.ZipFile(data := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/sheet.xml", bytes(30 * 2**20))
    with pytest.raises(InputError, match="unpacks to 30 MB"):
        load(data.getvalue())


def test_pasted_code_is_never_run(tmp_path):
    with pytest.raises(InputError):
        load(f"R = [[open({str(tmp_path / 'ran')!r}, 'w'), 1], [1, 1]]", numbers="cost", no_edge=0)
    assert not list(tmp_path.iterdir())


def test_a_sheet_is_chosen_by_name():
    data = workbook(Notes=[["hello"]], Roads=[["from", "to", "reward"], [1, 2, 3.0]])
    assert load(data, sheet="roads") == Graph([(1, 2, 3)], numbers="reward")


SAMPLES = [
    b"Title\nfrom;to;cost\nS;A;1,5\nA;G;2\n",
    b",A,B\nA,,1\nB,2,\n",
    b"R = np.array([[-1, 0, -1],  # x\n [0, -1, 100], [-1, 0, -1]])\n",
    b"R = [-inf 0; 5 -inf];",
    b"{'S': {'A': 1}, 'A': [('G', 2)]}",
    b"#####\n#S G#\n#####\n",
    b"0 1 0\n0 0 0\n",
    b"2 0 1\n1 0 1\n0 0 3\n",
    b"_ _ 1\n_ # -1\nS _ _\n",
    b'# kind: "maze"\n# numbered: "end"\n# cell_rewards: [[0, 0, 2, "pay"]]\nS 1\n',
    b"state,action,to,p,reward,done\na,x,a,1/2,1,\n,,b,50%,0,1\n",
    b'"# kind: ""mdp"""\n"# starts: [0]"\nstate,action,next_state,probability,cost\n0,x,1,1,1\n',
    b"G = nx.Graph()\nG.add_edge('a', 'b', weight=2)\nG.add_edges_from([(1, 2, {'weight': -X})])\n",
    b"R <- matrix(c(NA, 1, 2, NA), nrow = 2)\nint g[2][2] = {{0, 1}, {2, 0}};\n",
    b"type octile\nheight 2\nwidth 2\nmap\n..\n.@\n",
    b'# kind: "maze"\n# slip: 0.2\n# wind: [0, 1]\nSG\n',
    b'"# kind: ""graph"""\n"# goals: [""B""]"\nfrom,to,cost\nA,B,1\n',
    b'{"format": "qlearning", "version": 1, "problem": {"kind": "graph", "edges": [["A", "B", 1]]}, "settings": {}}',
    workbook(Sheet=[["from", "to", "cost"], ["S", "G", 1]]),
]


def mangled(sample, rng):
    data, scraps = (
        bytearray(sample),
        [*(bytes([b]) for b in b"\n,;\t \"'[](){}:#.-019eSG\xff"), "²٣ß…".encode(), b"1e999", b"null"],
    )
    for _ in range(rng.integers(1, 5)):
        at = rng.integers(len(data) + 1)
        data[at : at + rng.choice([0, 0, 1, 2, 9, 99])] = scraps[rng.integers(len(scraps))] * rng.integers(3)
    return bytes(data)


@pytest.mark.parametrize("sample", range(len(SAMPLES)))
def test_mangled_input_gives_a_problem_or_our_own_error(sample, rounds=200):
    from qlearning import check
    from qlearning.files import reading
    from qlearning.files.options import ReadOptions

    rng, refused = np.random.default_rng(sample), 0
    for _ in range(rounds):
        data = mangled(SAMPLES[sample], rng)
        outcome, _ = reading.likeliest(
            lambda answers, data=data: reading.read(data, ReadOptions(**answers)).document, {}
        )
        refused += isinstance(outcome, InputError)
        assert isinstance(outcome, InputError) or outcome.experiment.problem.model.states
        try:
            check(Graph([("A", "B", 1)]), data)
        except InputError:
            refused += 1
    assert rounds / 10 < refused


@pytest.mark.parametrize(
    "hold", [lambda rows: workbook(Roads=rows), lambda rows: pd.DataFrame(rows[1:], columns=rows[0])]
)
def test_numbers_kept_as_text_follow_their_neighbours_and_real_ones_are_exact(hold):
    def weights(*cells, **options):
        rows = [["from", "to", "cost"], *([f"n{at}", f"n{at + 1}", cell] for at, cell in enumerate(cells))]
        return [edge[2] for edge in load(hold(rows), **options).edges]

    assert weights("7,5", "2.400") == [7.5, 2400]
    assert weights("7.5", "2.400") == [7.5, 2.4]
    assert weights("7,5", 2.125) == [7.5, 2.125]
    assert weights("7,5", "2.400", 2.125, decimal="comma") == [7.5, 2400, 2.125]
    with pytest.raises(InputError, match=r"2\.4 or 2400"):
        weights("7,5", "2.400", 2.125)


def test_a_cover_sheet_is_not_the_likely_one():
    with pytest.raises(InputError, match="probably sheet='Roads'"):
        load(workbook(About=[["Our roads"], ["May"]], Roads=[["from", "to", "cost"], ["a", "b", 1]]))
