"""The examples that are mazes."""

from typing import Any

from qlearning.experiment.comparison_setup import ComparisonSetup
from qlearning.experiment.spec import Earlier, Experiment
from qlearning.learning.settings import Settings
from qlearning.presets.preset import BERKELEY, BOOK, CONTROL, FIRST_STEPS, MODELS, PLANNING, Preset
from qlearning.problems import Maze


def _maze(rows: str, **rules: Any) -> Experiment:
    return Experiment(Maze(rows.split("/"), numbers="reward", **rules))


def _grid(text: str, numbered: str, **rules: Any) -> Experiment:
    """From separated cells, in which a number is the cell's own reward."""
    cells = [row.split() for row in text.split("/")]
    rows = ["".join(cell if cell in "#S" else "." for cell in row) for row in cells]
    found = ((row, column, cell) for row, line in enumerate(cells) for column, cell in enumerate(line))
    numbers = [(row, column, float(cell), numbered) for row, column, cell in found if cell not in "#S_"]
    return _maze("/".join(rows), cell_rewards=numbers, bumps=True, gamma=0.9, **rules)


def _changing(before: str, after: str, until: int, **settings: Any) -> Experiment:
    """The book's maze with a wall across it, which changes."""
    worlds = (
        _maze(f"........G/........./........./{wall}/........./...S.....", bumps=True, gamma=0.95)
        for wall in (before, after)
    )
    first, last = (world.problem for world in worlds)
    # A seed whose last table is not on its way to collect a bonus, as about one in six is.
    chosen = Settings(algorithm="dyna-q-plus", alpha=1, epsilon=0.1, max_steps=10_000, seed=1, **settings)
    return Experiment(last, chosen, (Earlier(first, until),))


def _lake(rows: str) -> Experiment:
    return _maze(rows, trap_reward=0, slip=2 / 3, bumps=True, gamma=0.99)


_EVERY_STEP_COSTS_ONE: dict[str, Any] = {"step_reward": -1, "goal_reward": -1, "bumps": True, "gamma": 1}
_DYNA_PAIR = ComparisonSetup(algorithms=("dyna-q", "dyna-q-plus"), runs=30, measure="total")
_CHASM = "#" + " -100" * 5 + " #"
_ONE_STEP_LEARNERS = ("q-learning", "expected-sarsa", "double-q")

MAZES = {
    "trap-maze": Preset(
        "Trap maze",
        FIRST_STEPS,
        _maze(".S.../..#.#/.#.../#..../.T.#./...G."),
        "Only the goal pays, so value spreads back from it and shrinks by γ with each step. "
        "Paint a wall across the route and watch it bend.",
    ),
    "cliff-walking": Preset(
        "Cliff walking",
        CONTROL,
        _maze("/".join(["." * 12] * 3 + ["SCCCCCCCCCCG"]), **_EVERY_STEP_COSTS_ONE),
        "Q-learning learns the edge, and falls off while it explores. "
        "SARSA allows for its own slips and keeps away, so it earns more on a longer route.",
        f"{BOOK}, Example 6.6",
        ComparisonSetup(algorithms=("q-learning", "sarsa"), runs=100),
        {"alpha": 0.5, "epsilon": 0.1, "episodes": 500, "max_steps": 10_000},
    ),
    "windy-gridworld": Preset(
        "Windy gridworld",
        CONTROL,
        _maze("/".join(["." * 10] * 3 + ["S......G.."] + ["." * 10] * 3), wind="0001112210", **_EVERY_STEP_COSTS_ONE),
        "The wind blows the agent over the goal, so the best route overshoots and comes back. "
        "After the book's 170 episodes, SARSA's greedy route is still seldom the best.",
        f"{BOOK}, Example 6.5",
        ComparisonSetup(algorithms=("sarsa", "sarsa-lambda", "q-learning"), runs=50, measure="steps"),
        {"alpha": 0.5, "epsilon": 0.1, "episodes": 170, "max_steps": 10_000},
    ),
    "dyna-maze": Preset(
        "Dyna maze",
        MODELS,
        _maze(".......#G/..#....#./S.#....#./..#....../.....#.../.........", bumps=True, gamma=0.95),
        "Without planning, each episode carries the reward one cell further back. "
        "Replaying remembered steps carries it all the way in two or three.",
        f"{BOOK}, Figure 8.2",
        ComparisonSetup(algorithms=("dyna-q",), sweep={"planning_steps": (0, 5, 50)}, runs=30, measure="steps"),
        {"alpha": 0.1, "epsilon": 0.1, "episodes": 50, "max_steps": 10_000},
    ),
    "blocking-maze": Preset(
        "Blocking maze",
        MODELS,
        _changing("########.", ".########", 1000, steps=3000, planning_steps=10, kappa=1e-4),
        "After 1,000 steps the gap in the wall moves from the right to the left. The agent's model is then wrong, "
        "and Dyna-Q+ finds that out sooner than Dyna-Q.",
        f"{BOOK}, Figure 8.4",
        _DYNA_PAIR,
    ),
    "shortcut-maze": Preset(
        "Shortcut maze",
        MODELS,
        _changing(".########", ".#######.", 3000, steps=6000, planning_steps=50, kappa=1e-3),
        "After 3,000 steps a shorter way opens on the right. Dyna-Q seldom notices, as its old route still works. "
        "Dyna-Q+ goes back to look.",
        f"{BOOK}, Figure 8.5",
        _DYNA_PAIR,
    ),
    "four-by-three": Preset(
        "Four by three",
        PLANNING,
        _maze("...G/.#.T/S...", step_reward=-0.04, slip=0.2, bumps=True, gamma=1),
        "One move in five goes sideways, so the best policy takes the long way round the trap. "
        "Make each step dearer and it starts taking risks.",
        "Russell & Norvig, Artificial Intelligence: A Modern Approach, 4th edition",
        ComparisonSetup(sweep={"alpha": (0.01, 0.1, 0.5, 1), "epsilon": (0.05, 0.2, 0.5)}, runs=30),
        {"episodes": 2000},
    ),
    "frozen-lake-4x4": Preset(
        "Frozen lake 4×4",
        CONTROL,
        _lake("S.../.T.T/...T/T..G"),
        "Two moves in three go sideways. The best arrows point away from the holes, often into a wall.",
        "Gymnasium's FrozenLake-v1",
        ComparisonSetup(sweep={"alpha": (0.02, 0.1, 0.5, 1)}, runs=30, measure="success"),
        {"epsilon": 0.2, "episodes": 10_000},
    ),
    "frozen-lake-8x8": Preset(
        "Frozen lake 8×8",
        CONTROL,
        _lake("S......./......../...T..../.....T../...T..../.TT...T./.T..T.T./...T...G"),
        "Chance seldom finds this goal, and one lucky slide proves little: α has to fall for values to settle.",
        "Gymnasium's FrozenLake8x8-v1",
        ComparisonSetup(algorithms=_ONE_STEP_LEARNERS, runs=20, measure="success"),
        {"alpha": 0.1, "epsilon": 0.2, "episodes": 10_000},
    ),
    "gridworld-5x5": Preset(
        "Gridworld 5×5",
        PLANNING,
        _maze(
            "S..../" + "/".join(["....."] * 4), teleports=[(0, 1, 4, 1, 10), (0, 3, 2, 3, 5)], bump_reward=-1, gamma=0.9
        ),
        "Nothing ends here. The cell that pays 10 has a best value of 24.4, because the agent can come back to it "
        "every five steps.",
        f"{BOOK}, Example 3.5",
        about_values=True,
    ),
    "gridworld-4x4": Preset(
        "Gridworld 4×4",
        PLANNING,
        _maze("G.../..../.S../...G", **_EVERY_STEP_COSTS_ONE),
        "Every step pays −1, so a cell's best value counts the steps to the nearer corner. "
        "Plan shows how much worse moving at random is.",
        f"{BOOK}, Example 4.1",
        about_values=True,
    ),
    "book-grid": Preset(
        "Book grid",
        PLANNING,
        _grid("_ _ _ 1/_ # _ -1/S _ _ _", "exit", slip=0.2),
        "A numbered cell pays only when the agent exits from it. On Plan, values spread out from the exits "
        "by one cell in each sweep.",
        BERKELEY,
        about_values=True,
    ),
    "bridge-grid": Preset(
        "Bridge grid",
        PLANNING,
        _grid(f"{_CHASM}/1 S _ _ _ _ 10/{_CHASM}", "exit", slip=0.2),
        "Each step on the bridge risks a fall, so the near exit beats the rich one. "
        "Set slip to 0 and the agent crosses.",
        BERKELEY,
    ),
    "discount-grid": Preset(
        "Discount grid",
        PLANNING,
        _grid("_ _ _ _ _/_ # _ _ _/_ # 1 # 10/S _ _ _ _/-10 -10 -10 -10 -10", "exit", slip=0.2),
        "Two exits, and a safe and a risky way to each. Lower γ to prefer the near exit, or slip to dare the edge.",
        BERKELEY,
    ),
    "forbidden-areas": Preset(
        "Forbidden areas",
        PLANNING,
        _grid("S _ _ _ _/_ -1 -1 _ _/_ _ -1 _ _/_ -1 1 -1 _/_ -1 _ _ _", "pay", stay=True, bump_reward=-1),
        "Staying on the target pays 1 at every step, so a short cut through a forbidden cell is a price worth paying. "
        "Paint −10 over each −1 and the agent goes round.",
        "Zhao, Mathematical Foundations of Reinforcement Learning",
        about_values=True,
    ),
}
