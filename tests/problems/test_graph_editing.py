import pytest

from qlearning import Graph, InputError
from qlearning.problems import graph_editing

GRAPH = Graph([("A", "B", 1), ("B", "C", 2)])


def test_editing_nodes():
    assert graph_editing.renamed(GRAPH, "A", "北京").edges[0] == ("北京", "B", 1)
    assert graph_editing.without_node(GRAPH, "A") == Graph([("B", "C", 2)])
    assert graph_editing.with_node(GRAPH, " D ").nodes == tuple("ABCD")
    with pytest.raises(InputError, match="already"):
        graph_editing.renamed(GRAPH, "A", "B")


def test_a_two_way_edge_is_set_from_either_end():
    both = GRAPH.but(undirected=True)
    assert graph_editing.reweighted(both, {("B", "A"): 7, ("C", "B"): None}).edges == (("B", "A", 7),)
