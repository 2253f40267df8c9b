"""Documents of format version 2, which every later release has to open whole."""

import json
from pathlib import Path

import pytest

from qlearning import MDP, Graph, InputError, Maze, load
from qlearning.experiment.comparison_setup import ComparisonSetup
from qlearning.experiment.spec import Earlier, Experiment
from qlearning.files.documents import Document
from qlearning.files.sources import open_source
from qlearning.learning.settings import Settings

FOLDER = Path(__file__).parent / "version-2"
ROWS = [("家", "bet", 7, 0.25, 4, 1.5), ("家", "bet", "家", 0.75, -1, 0, True), (7, 0, "=end", 1, 2)]
MAZE = Maze(
    ["S.#.", "...G"],
    cell_rewards=[(0, 1, -2.5, "pay"), (0, 3, 4, "exit"), (1, 0, 1, "end")],
    teleports=[(1, 1, 0, 3, 0.5)],
    stay=True,
    bump_reward=-3,
)
DOCUMENTS = {
    "experiment.json": Document(
        Experiment(
            MDP(ROWS, start=["家", 7], goals=["=end"], unlinked=["alone"], numbers="cost", gamma=0.5),
            Settings(algorithm="n-step-sarsa", recipe="assisted", n=3, learning_gamma=0.4, step_charge=0.01),
        ),
        ComparisonSetup(algorithms=("sarsa",), measure="action", state="家", action="bet", defaults={"alpha": 0.2}),
    ),
    "maze-link.txt": Document(
        Experiment(
            MAZE,
            Settings(algorithm="dyna-q-plus", recipe="textbook-first", kappa=0.002, steps=900, epsilon_floor=0.05),
            (Earlier(MAZE.but(rows=["S...", "...G"]), 400),),
        )
    ),
    "graph-link.txt": Document(Experiment(Graph([("A", "B", 1)], positions=[("B", 0.25, 1)]))),
}


def test_each_fixture_opens_whole():
    assert {path.name: open_source(path) for path in FOLDER.iterdir()} == DOCUMENTS


@pytest.mark.parametrize(
    "earlier", [3, [3], [{"until": 5}], [{"problem": {"kind": "maze", "rows": ["SG"]}, "until": -1}]]
)
def test_a_damaged_story_is_refused(earlier):
    content = json.loads((FOLDER / "experiment.json").read_text("utf-8"))
    with pytest.raises(InputError, match="damaged"):
        load(json.dumps(content | {"earlier": earlier}))
