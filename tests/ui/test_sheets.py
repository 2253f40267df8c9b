import json
import random
from collections import Counter

import pytest

from qlearning import MDP, Graph, InputError, load
from qlearning.problems import graph_editing
from qlearning.ui.parts.sheets import cells, editing
from qlearning.ui.parts.sheets.matrix import Matrix
from qlearning.ui.parts.sheets.outcomes import Outcomes
from qlearning.ui.parts.sheets.rows import EdgeList
from qlearning.ui.visitor import session

PAIR = Graph([("A", "B", 1)])


def after(sheet, change):
    """What was typed goes through JSON, as it does on its way to the browser's storage."""
    return type(sheet)(change.problem, json.loads(json.dumps(change.typed)))


def pasted(sheet, row, column, text):
    return after(sheet, sheet.written(row, column, cells.pasted(text)))


@pytest.mark.parametrize(
    ("text", "value"),
    [("2.0", 2), (".5", 0.5), ("1,5", 1.5), ("−3", -3), ("1/4", 0.25), ("80 %", 0.8), ("", None), ("n/a", None)],
)
def test_numbers_as_people_type_them(text, value):
    assert cells.number(text) == value


@pytest.mark.parametrize("text", ["soon", "1/0", "1,234", "1e999", "2e15", "%", "/", "1/", "/2", "1/2/3"])
def test_what_is_no_number_is_named(text):
    with pytest.raises(InputError, match=text):
        cells.number(text)


@pytest.mark.parametrize("text", ["1\t2\r\n3\t4\r\n", "1;2\n3;4", "1, 2\n3, 4", " 1  2\n 3  4\n", '"1","2"\n3,4'])
def test_pasted_blocks(text):
    assert cells.pasted(text) == [["1", "2"], ["3", "4"]]


def test_a_pasted_column_keeps_its_decimal_commas_and_its_names():
    assert cells.pasted("1,5\n\n2,25") == [["1,5"], [""], ["2,25"]]
    assert cells.pasted("New York\nOslo") == [["New York"], ["Oslo"]]


def test_a_matrix_pasted_with_its_names():
    graph = pasted(Matrix(PAIR), 0, 1, "\tB\tA\tZ\nB\t\t1\t\nA\t\t\t2\nZ\t3\t\t").problem
    assert (graph.nodes, graph.edges) == (("B", "A", "Z"), (("B", "A", 1), ("A", "Z", 2), ("Z", "B", 3)))


def test_a_symmetric_matrix_is_not_taken_for_one_with_names():
    graph = pasted(Matrix(PAIR), 0, 1, "\t1\t2\n1\t\t3\n2\t3\t").problem
    assert (graph.nodes, len(graph.edges)) == (tuple("ABC"), 6)


def test_text_that_is_no_number_stays_in_its_cell_as_rows_go():
    sheet = pasted(Matrix(Graph([("A", "B", 1), ("B", "C", 2)])), 1, 3, "soon")
    sheet = after(sheet, sheet.without(0))
    assert sheet.texts(range(2)) == [["B", "", "soon"], ["C", "", ""]]
    assert [fault.message for fault in sheet.faults] == ["B → C: “soon” is not a number."]


def test_rows_pasted_with_their_headings_and_without_their_last_numbers():
    sheet = pasted(Outcomes(MDP([("x", "go", "y", 1, 0)])), 0, 0, "State,Action,next_state\na,go,b\nb,go,c,1,5")
    assert (sheet.problem, sheet.typed) == (MDP([("a", "go", "b", 1, 0), ("b", "go", "c", 1, 5)]), None)


def test_a_block_too_wide_is_refused_whole():
    with pytest.raises(InputError, match="past the last of the 3 columns"):
        pasted(EdgeList(PAIR), 0, 1, "A\tB\t3")
    assert pasted(EdgeList(PAIR), 0, 1, "C\t3\t\t").problem.edges == (("A", "C", 3),)


def test_a_slip_in_a_long_table_keeps_only_its_own_row_aside():
    sheet = pasted(Outcomes(load("taxi")), 1500, 3, "0.5")
    assert (len(sheet.typed["rows"]), sheet.faults[0].cells) == (1, [[1500, 3]])
    assert pasted(sheet, 1500, 3, "1").problem == load("taxi")


@pytest.mark.parametrize("seed", range(10))
def test_a_table_shows_what_was_typed_and_is_an_mdp_exactly_when_it_adds_up(seed):
    rng, sheet = random.Random(seed), Outcomes(MDP([("a", "x", "b", 1, 2)]))
    table, choices = [["a", "x", "b", "1", "2"]], [["a", "b"], ["x", "y"], ["a", "c"], ["1", "0.5"], ["2", "-1"]]
    for _ in range(100):
        row, line = rng.randrange(len(table) + 1), [rng.choice(texts) for texts in choices]
        if row < len(table) and rng.random() < len(table) / 5:
            del table[row]
            sheet = after(sheet, sheet.without(row))
        else:
            if rng.random() < 0.2:
                line[rng.choice([3, 4])] = "oops"
            table[row : row + 1] = [line]
            sheet = after(sheet, sheet.written(row, 0, [line]))
        assert [line[:5] for line in sheet.texts(range(99))] == table
        totals = Counter()
        for state, action, _, chance, reward in table:
            totals[state, action] += 9 if "oops" in (chance, reward) else float(chance)
        assert (not sheet.faults) == (set(totals.values()) == {1})
        if not sheet.faults:
            assert sheet.problem.rows == tuple((*line[:3], float(line[3]), float(line[4])) for line in table)


def test_an_edit_made_elsewhere_loses_nothing_that_was_typed():
    sheet = pasted(Matrix(PAIR), 0, 1, "now\tsoon")
    sheet = after(sheet, sheet.following(graph_editing.renamed(PAIR, {"A": "Z"})))
    sheet = after(sheet, sheet.following(graph_editing.reweighted(sheet.problem, {("Z", "B"): 7})))
    assert sheet.texts(range(1)) == [["Z", "now", "7"]]
    with pytest.raises(InputError, match=r"mended first. Row 2: its cost is missing"):
        pasted(EdgeList(PAIR), 1, 0, "B\tC\t\nC\tD\t4").following(PAIR)


def test_a_block_that_outgrows_the_matrix_is_refused_if_it_holds_text():
    assert len(pasted(Matrix(PAIR), 0, 1, "1\n" * 50).problem.edges) == 51
    with pytest.raises(InputError, match=r"“soon” is not a number. The graph is as it was"):
        pasted(Matrix(PAIR), 0, 1, "1\n" * 50 + "soon")


@pytest.mark.parametrize("kind", ["graph", "mdp"])
def test_typing_what_a_cell_holds_makes_no_step_to_undo(kind):
    workspace = session.Workspace(kind)
    sheet = (Matrix if kind == "graph" else Outcomes)(workspace.problem)
    for row, texts in enumerate(sheet.texts(range(len(sheet)))):
        for column, text in enumerate(texts):
            editing.apply(
                workspace, {"sheet": sheet.name, "tool": "write", "row": row, "column": column, "block": [[text]]}
            )
    assert workspace.past == []
