import numpy as np
import pandas as pd
import pytest

from qlearning import MDP, Ambiguous, InputError, Maze, load, solve
from qlearning.files.sources import read_source
from tests.files.test_reading import workbook

ROWS = [("in", "stay", "in", 0.75, 4), ("in", "stay", "out", 0.25, 4), ("in", "quit", "out", 1, 10)]
HEADER = ["state", "action", "next_state", "probability", "reward"]


@pytest.mark.parametrize(
    "data",
    [
        "state,action,next_state,probability,reward\nin,stay,in,.75,4\nin,stay,out,.25,4\nin,quit,out,1,10",
        "Dice\n\nReward;To;Prob.;From;Action;Why\n4;in;0,75;in;stay;\n4;out;1/4;in;stay;x\n10;Out;100 %;in;quit;",
        "s\ta\ts'\tT(s,a,s')\tR(s,a,s')\nin\tstay\tin\t3/4\t4\nin\tstay\tout\t25%\t4\nin\tquit\tout\t\t10\n",
        "Current State,Action,Next State,Transition Probability,Expected Reward\n"
        "in,stay,in,.75,4\n,,out,.25,4\n,quit,out,1,10\nout,,,,\n",
        "状态,动作,下一状态,概率,奖励\nin,stay,in,.75,4\nin,stay,out,.25,4\nin,quit,out,1,10".encode("gbk"),
        "in stay in 0.75 4\nin stay out 0.25 4\nin quit out 1 10\n",
        "rows = [('in', 'stay', 'in', 3/4, 4), ('in', 'stay', 'out', 1/4, 4), ('in', 'quit', 'out', 1, 10)]",
        "P = {'in': {'stay': [(0.75, 'in', 4), (0.25, 'out', 4)], 'quit': [(1, 'out', 10, False)]}, 'out': {}}",
        "{('in', 'stay'): [('in', 0.75, 4), ('out', 0.25, 4)], ('in', 'quit'): [('out', 1, 10)]}",
        "S,A,S',Chance (%),R\nin,stay,in,75,4\nin,stay,out,25,4\nin,quit,out,100,10",
        ROWS,
        [dict(zip(HEADER, row, strict=True)) for row in ROWS],
        pd.DataFrame(ROWS, columns=HEADER).iloc[:, ::-1],
        pd.DataFrame(ROWS, columns=HEADER).set_index(["state", "action"]),
        pd.DataFrame(ROWS, columns=HEADER).to_csv(),
        workbook(Dice=[[None, "Dice"], [], [None, *HEADER], *([None, *row] for row in ROWS)]),
    ],
    ids=range(16),
)
def test_mdps_as_people_hold_them(data):
    assert load(data) == MDP(ROWS)


def test_noise_endings_costs_and_several_starts():
    mdp = load("from,move,to,cost,sd,done\n0,a,1,2,0.5,\n1,a,0,3,,TRUE\n", start=["1", "0"])
    assert mdp == MDP([(0, "a", 1, 1, 2, 0.5), (1, "a", 0, 1, 3, 0, True)], start=[1, 0], numbers="cost")
    assert solve(mdp).best == (3 + 5) / 2


def test_chances_without_actions_are_not_dropped():
    chain = "from,to,probability,reward\nhome,rich,0.1,100\nhome,poor,0.9,-50\n"
    assert solve(chain).best == pytest.approx(-35)
    assert read_source(chain, kind="graph").remarks == ["Skipped column “probability”."]


@pytest.mark.parametrize(
    ("rows", "words"),
    [
        ("a,x,b,0.5,1\na,x,c,0.4,1", "“x” in the state “a” add up to 0.9"),
        ("a,x,b,1,1\n\nb,x,c,80,1", "Row 4: A probability is from 0 to 1"),
        ("a,x,b,often,1", "Row 2, cell 4 is “often”"),
        ("a,x,b,1,", "Row 2, cell 5"),
        ("a,x,b,1,1\nb,,c,1,1", "Row 3, cell 2 has no name"),
        ("a,x,b,0,5,1", "Row 2 has 6 cells"),
        ("", "no rows"),
    ],
)
def test_a_mistake_in_an_mdp_is_named(rows, words):
    with pytest.raises(InputError, match=words):
        load(f"{','.join(HEADER)}\n{rows}\n")


BOOK = Maze("....\n.#..\nS...", cell_rewards=[(0, 3, 1, "exit"), (1, 3, -0.5, "exit")])


@pytest.mark.parametrize(
    ("data", "options"),
    [
        ("_ _ _ +1\n_ # _ −0.5\nS _ _ _\n", {}),
        ("The grid\n\n  .   .   .    1\n  .   #   .  -0,5\n  s   .   .    .\n\nFrom the lecture\n", {}),
        (";;;1\n;#;;-0,5\nS;;;\n", {}),
        ("| _ | _ | _ | 1 |\n|---|---|---|---|\n| _ | # | _ | -.5 |\n| S | _ | _ | _ |\n", {}),
        ("grid = [[' ', ' ', ' ', +1],\n [' ', '#', ' ', -0.5],\n ['S', ' ', ' ', ' ']]", {}),
        (workbook(Grid=[[None, None, None, 1], [None, "#", None, -0.5], ["S"]]), {}),
        ([[0, 0, 0, 1], [0, None, 0, -0.5], [0, 0, 0, 0]], {"floor": 0, "start": (2, 0)}),
        (np.array([[0, 0, 0, 1], [0, np.nan, 0, -0.5], [0, 0, 0, 0]]), {"floor": 0, "start": (2, 0)}),
        ("0 0 0 1\n0 -99 0 -0.5\nS 0 0 0\n", {"floor": 0, "wall": -99}),
    ],
    ids=range(9),
)
def test_grids_of_numbers_as_people_hold_them(data, options):
    assert load(data, numbered="exit", **options) == BOOK
    with pytest.raises(Ambiguous, match="numbered"):
        load(data, **options)


def test_a_row_of_a_grid_may_begin_like_a_comment():
    assert load("# -9 -9 #\n1 S _ 10\n# -9 -9 #\n", numbered="end").rows == ("#..#", ".S..", "#..#")


def test_a_goal_on_a_number_ends_there():
    solution = solve([[-1, -1, -9], [-9, -2, 10]], numbered="pay", start=(0, 0), goal=(1, 2), gamma=1)
    assert solution.best == -1 - 2 + 10


def test_the_likely_start_is_on_plain_floor():
    with pytest.raises(Ambiguous, match="start='0,1'"):
        load("0 -1 -1\n-1 -1 0\n", numbered="end", floor=-1)
