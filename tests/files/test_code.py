"""Tables that stand in programs."""

import pytest

from qlearning import Ambiguous, InputError, load
from qlearning.files.sources import read_source

ROADS = {("0", "1", 1.5), ("1", "2", 2), ("0", "2", 4)}
SCRIPT = '''"""Find the way. Try [[1, 2], [3, 4]] too."""
%matplotlib inline
import numpy as np

X = float("inf")
settings = {"alpha": 0.1, "gamma": 0.9}
names = ["first stop", "second stop", "the end"]


def main():
    roads = np.array(
        [
            [X, 1.5, 4],  # from 0
            [X, X, 2],
            [X, X, -X],
        ],
        dtype=float,
    )
    roads = np.matrix(roads)
    Q = [[0] * 3 for _ in range(3)]
    for a, b in [(0, 1), (1, 2)]:
        Q[a][b] = roads[a, b] + max([Q[b][0], Q[b][1]])
    print("done:\\n  all\\n  of it", Q)
'''


@pytest.mark.parametrize(
    "code",
    [
        SCRIPT,
        SCRIPT.replace("X", "INF"),
        "alpha = 0.1\nprint 'old'\nroads = [[inf, 1.5, 4], [inf, inf, 2], [inf, inf, inf]]\nprint roads\n",
        "#include <stdio.h>\n#define V 3\nint main() {\n  float g[V][V] = { /* roads */\n {INF, 1.5f, 4},\n"
        " {INF, INF, 2}, // last\n {INT_MAX, INF, INF}};\n  if (g[0][1] >= 2) best[0] = g[0][1];\n}\n",
        "class A {\n  static final double[][] g = new double[][] {{INF, 1.5, 4}, {INF, INF, 2}, {INF, INF, INF}};\n}",
        "const g = [[Infinity, 1.5, 4], [null, null, 2], [null, null, null]];\nconsole.log(g);",
        "function W = roads()\nn = 3; x = [1 2 3];\ny = [1 2 3];\nW = [inf 1.5 4; inf inf 2; inf inf inf];\nend",
        "W <- matrix(c(NA, 1.5, 4,  # first\n NA, NA, 2,\n NA, NA, NA), nrow = 3, byrow = TRUE)\nrownames(W) <- 1:3",
        "W <- matrix(c(NA, NA, NA, 1.5, NA, NA, 4, 2, NA), 3, 3)",
        "W = matrix(data = c(NA, NA, NA, 1.5, NA, NA, 4, 2, NA), ncol=3)",
        "W <- rbind(c(Inf, 1.5, 4),\n c(Inf, Inf, 2),\n c(Inf, Inf, Inf))",
        "The roads are:\n[[nan 1.5 4. ]\n [nan nan 2. ]\n [nan nan nan]]\nDone.",
        "G = nx.DiGraph()\nG.add_edge(0, 1, weight=1.5, color='red')\nG.add_edge(1, 2, weight=2)\n"
        "G.add_weighted_edges_from([(0, 2, 4)])\nnx.draw(G)",
        "edges = [(0, 1, 1.5), (1, 2, 2), (0, 2, 4)]\nG = nx.DiGraph()\nG.add_weighted_edges_from(edges)",
        "edges = [(0, 1, 1.5), (1, 2, 2), (0, 2, 4)]\nfor u, v, w in edges:\n    G.add_edge(u, v, weight=w)",
        "void main() {\n  Graph g = new Graph(3);\n  g.addEdge(0, 1, 1.5);\n  g.addEdge(1, 2, 2); // a\n"
        "  // g.addEdge(2, 0, 2);\n  g.addEdge(0, 2, 4);\n}",
        "df = pd.DataFrame({'to': [1, 2, 2], 'from': [0, 1, 0], 'cost': [1.5, 2, 4]})",
        "df = pd.DataFrame([[1, 0, 1.5], [2, 1, 2], [2, 0, 4]], columns=['to', 'from', 'cost'])",
        '[{"from": 0, "to": 1, "cost": 1.5}, {"from": 1, "to": 2, "cost": 2}, {"to": 2, "from": 0, "cost": 4}]',
    ],
    ids=range(19),
)
def test_a_table_is_found_in_a_program(code):
    graph = load(code, numbers="cost")
    assert (set(graph.edges), graph.undirected) == (ROADS, False)


def test_a_networkx_graph_goes_both_ways():
    assert load("G = nx.Graph()\nG.add_edge('a', 'b', weight=2)\n").undirected
    assert load("G = nx.Graph()\nG.add_edges_from([('a', 'b'), ('b', 'c')])\n").edges == (("a", "b", 1), ("b", "c", 1))


@pytest.mark.parametrize(
    "code",
    [
        "env = gym.make('FrozenLake-v1', desc=['SFH', 'FFG'], is_slippery=False)",
        "class World:\n    def make(self):\n        self.map = '''\n        S.T\n        ..G\n        '''.strip()\n",
        'char *rows[] = {"S.T",\n "..G"};',
    ],
)
def test_a_maze_is_found_in_a_program(code):
    assert load(code + "\n").rows == ("S.T", "..G")


def test_of_several_tables_one_is_chosen():
    code = "MOVES = [(0, 1), (1, 0)]\nmaze = ['S..#....', '.......G']\nsmall = ['S.', '.G']\n"
    with pytest.raises(Ambiguous) as question:
        load(code)
    assert (question.value.option, list(question.value.choices)) == ("variable", ["maze", "MOVES", "small"])
    reading = read_source(code, variable="small")
    assert reading.document.experiment.problem.rows == ("S.", ".G")
    assert reading.remarks == ["Skipped the code outside line 3."]


@pytest.mark.parametrize(
    ("code", "line"),
    [
        ("R = [[inf, 1], [2, inf]]\nfor i in range(2):\n    if i: R[i][0] += 1\n", 3),
        ("R = np.array([[inf, 1], [2, inf]])\nR = R.T\n", 2),
        ("R = np.array([[inf, 1], [2, inf]])\nR *= -1\n", 2),
        ("R = np.array([[inf, 1], [2, inf]])\nR.transpose()[0] = 3\n", 2),
        ("R = np.array([[inf, 1], [2, inf]])\nnp.fill_diagonal(R, 0)\n", 2),
        ("R = -np.array([[inf, 1], [2, inf]])\n", 1),
        ("R = np.transpose([[inf, 1], [2, inf]])\n", 1),
        ("R = [[inf, 1],\n [2 * 3, inf]]\n", 2),
        ("R = [inf 1; 2 inf];\nR(R == 1) = 5;\n", 2),
        ("R = [inf 1; 2 inf]';\n", 1),
        ("R <- matrix(c(NA, 1, 2, NA), 2)\ndiag(R) <- 0\n", 2),
        ("int R[2][2] = {{INF, 1}, {2, INF}};\nfor (;;) R[i][0] = 1;\n", 2),
        ("G.add_edge(0, 1, weight=2)\nfor n in range(9):\n    G.add_edge(n, n + 1, weight=1)\n", 3),
        ("G.add_edge(0, 1, weight=2)\nif flood:\n    G.add_edge(1, 2, weight=1)\n", 3),
        ("G.add_edge(0, 1, weight=2)\nG.add_edge(1, 2, weight=2)\nG.remove_edge(0, 1)\n", 3),
        ("G = nx.path_graph(5)\nG.add_edge(0, 4)\n", 1),
    ],
)
def test_code_that_changes_the_table_is_named(code, line):
    with pytest.raises(InputError, match=f"Line {line} .* never run"):
        load(code, numbers="cost")


def test_a_program_without_a_table_says_so():
    with pytest.raises(InputError, match="never run"):
        load("import numpy as np\nR = np.zeros((6, 6))\nR[0, 4] = 1\nR[1, 5] = 100\n")
