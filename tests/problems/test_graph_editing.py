from itertools import islice

import pytest

from qlearning import Graph, InputError
from qlearning.problems import graph_editing

GRAPH = Graph([("A", "B", 1), ("B", "C", 2)])


def test_editing_nodes():
    placed = graph_editing.moved(GRAPH, {"A": (0.12345, 1)})
    renamed = graph_editing.renamed(placed, {"A": "北京"})
    assert (renamed.edges[0], renamed.positions) == (("北京", "B", 1), (("北京", 0.123, 1),))
    assert graph_editing.renamed(GRAPH, {"A": "B", "B": "A"}).edges == (("B", "A", 1), ("A", "C", 2))
    assert graph_editing.without_node(placed, "A") == Graph([("B", "C", 2)])
    assert graph_editing.without_node(GRAPH.but(goals=[]), "A").goals == ()
    assert graph_editing.with_nodes(GRAPH, " D ").nodes == tuple("ABCD")
    with pytest.raises(InputError, match="Two nodes are called “B”"):
        graph_editing.renamed(GRAPH, {"A": "B"})
    with pytest.raises(InputError, match="no node called “Z”"):
        graph_editing.without_node(GRAPH, "Z")


@pytest.mark.parametrize(("nodes", "names"), [("AC", ["B", "D"]), ("29", ["10", "11"]), (["Oslo", "7"], ["A", "B"])])
def test_new_nodes_are_named_like_the_old(nodes, names):
    assert list(islice(graph_editing.spare_names(Graph(nodes=nodes)), 2)) == names


def test_a_two_way_edge_is_set_from_either_end_and_keeps_its_direction():
    both = GRAPH.but(undirected=True)
    assert graph_editing.reweighted(both, {("B", "A"): 7, ("C", "B"): None}).edges == (("A", "B", 7), ("B", "A", 7))


@pytest.mark.parametrize("order", [1, -1])
def test_half_a_matrix_gives_two_way_edges(order):
    weights = dict([(("A", "B"), 5), (("B", "A"), None)][::order])
    assert graph_editing.reweighted(GRAPH.but(undirected=True), weights).edges == (("A", "B", 5), ("B", "C", 2))
