"""Given episodes, against the book's pseudocode written out plainly."""

import json
import random
from collections import defaultdict
from itertools import pairwise

import pandas as pd
import pytest

from qlearning import MDP, Ambiguous, InputError, Maze, load, replay, to_gymnasium
from qlearning.cli import main
from qlearning.experiment.by_hand.driving import CUT, Drive
from qlearning.files.episodes import episodes_csv, read_episodes
from qlearning.files.options import ReadOptions
from qlearning.learning.algorithms import ALGORITHMS
from tests import random_problems

ALPHA, GAMMA, LAMBDA, EPSILON, N = 0.3, 0.8, 0.6, 0.2, 3
ACTIONS = ("dig", "rest", "walk")
HEADER = "episode,state,action,reward,next_state\n"
TRIP = HEADER + "1,camp,walk,-1,lake\n1,lake,fish,4,home\n2,camp,walk,-1,lake\n2,lake,fish,2,home\n"
# By hand, at α 0.5 and γ 1: walk goes 0, −0.5, −0.5 + 0.5 (−1 + 2 + 0.5), and fish 0, 2, 2.
LEARNED = {"camp": {"walk": 0.25, "fish": 0}, "lake": {"walk": 0, "fish": 2}}
CORRIDOR = Maze(rows=["S.G"], numbers="reward", step_reward=-1, goal_reward=10)


def by_the_book(algorithm, episodes):
    q = defaultdict(float)
    for episode in episodes:
        pairs, rewards, trace = [step[:2] for step in episode], [step[2] for step in episode], {}
        for t, (state, action, reward, after) in enumerate(episode):
            going_on, pair = t + 1 < len(episode), (state, action)
            row = [q[after, each] for each in ACTIONS] if going_on else [0]
            chosen = q[pairs[t + 1]] if going_on else 0
            mean = (1 - EPSILON) * max(row) + EPSILON * sum(row) / len(row)
            if algorithm in ("n-step-sarsa", "monte-carlo"):
                n = N if algorithm == "n-step-sarsa" else len(episode)
                target = sum(GAMMA**k * each for k, each in enumerate(rewards[t : t + n]))
                target += GAMMA**n * q[pairs[t + n]] if t + n < len(episode) else 0
                if algorithm == "n-step-sarsa" or pairs.index(pair) == t:
                    q[pair] += ALPHA * (target - q[pair])
                continue
            ahead = {"sarsa": chosen, "sarsa-lambda": chosen, "expected-sarsa": mean}.get(algorithm, max(row))
            error, trace[pair] = reward + GAMMA * ahead - q[pair], 1
            for each, share in trace.items():
                q[each] += ALPHA * error * share
            keeps = algorithm == "sarsa-lambda" or (algorithm == "q-lambda" and chosen == max(row))
            trace = {each: share * GAMMA * LAMBDA for each, share in trace.items()} if keeps else {}
    return q


def wanderings(seed):
    """They may end in a state that is acted in elsewhere."""
    draw, episodes = random.Random(seed), []
    for _ in range(12):
        states = draw.choices("PQRS", k=draw.randint(2, 9))
        episodes.append([(s, draw.choice(ACTIONS), draw.randint(-5, 5), t) for s, t in pairwise(states)])
    return episodes


def table(episodes):
    return HEADER + "".join(f"{n},{s},{a},{r},{t}\n" for n, steps in enumerate(episodes) for s, a, r, t in steps)


def flat(learned):
    return {(state, action): value for state, row in learned.q.items() for action, value in row.items()}


@pytest.mark.parametrize(
    "algorithm", ["q-learning", "sarsa", "expected-sarsa", "n-step-sarsa", "sarsa-lambda", "q-lambda", "monte-carlo"]
)
def test_the_table_is_the_books(algorithm):
    for seed in range(5):
        episodes = wanderings(seed)
        settings = {"alpha": ALPHA, "gamma": GAMMA, "trace_decay": LAMBDA, "epsilon": EPSILON, "n": N}
        learned, expected = (
            flat(replay(table(episodes), algorithm=algorithm, **settings)),
            by_the_book(algorithm, episodes),
        )
        assert len(learned) == 12
        assert learned == pytest.approx({pair: expected[pair] for pair in learned})


@pytest.mark.parametrize("algorithm", ALGORITHMS)
def test_every_learner_comes_to_the_returns_of_a_repeated_episode(algorithm):
    steps = [("camp", "walk", -1, "lake"), ("lake", "walk", 4, "home")]
    learned = replay(table([steps] * 80), algorithm=algorithm, alpha=0.5, gamma=0.5, kappa=0)
    assert flat(learned) == pytest.approx({("camp", "walk"): 1, ("lake", "walk"): 4}, abs=1e-4)


@pytest.mark.parametrize(
    "source",
    [
        TRIP,
        TRIP.replace(",", ";").replace("\n", "\r\n").encode("utf-16"),
        "My log\n\n" + TRIP.replace("2,lake", ",Lake"),
        "t,obs,action,next_obs,total reward,reward,terminated\n"
        "0,camp,walk,lake,-1,-1,False\n1,lake,fish,home,3,4,True\n"
        "0,camp,walk,lake,-1,-1,False\n1,lake,fish,home,1,2,True",
        "Episode 1\ncamp, walk, lake, -1\nlake, fish, home, +4\nEpisode 2\ncamp, walk, lake, -1\nlake, fish, home, +2",
        "s a r s'\ncamp walk −1 lake\nlake fish 4 -\ncamp walk −1 lake\nlake fish 2 -",
        [
            ("camp", "walk", -1, "lake"),
            ("lake", "fish", 4, "home"),
            ("camp", "walk", -1, "lake"),
            ("lake", "fish", 2, "home"),
        ],
        "buffer = [('camp', 'walk', -1, 'lake', False), ('lake', 'fish', 4, 'camp', True),\n"
        " ('camp', 'walk', -1, 'lake', False), ('lake', 'fish', 2, 'camp', True)]",
        [[("camp", "walk", -1, "lake"), ("lake", "fish", reward, "camp")] for reward in (4, 2)],
        TRIP.replace("\n1,camp", "\n-,,,-,\n1,camp"),
        pd.DataFrame([row.split(",") for row in TRIP.split()[1:]], columns=HEADER.strip().split(",")),
    ],
)
def test_episodes_as_people_write_them(source):
    assert replay(source, alpha=0.5, gamma=1).q == LEARNED


def test_costs_stay_costs():
    learned = replay("state,action,cost,next_state\nA,go,2,B\nB,go,6,C\nA,go,2,B\nB,go,6,C", alpha=0.5, initial_q=10)
    assert learned.q == {"A": {"go": 10.5}, "B": {"go": 7}}  # A: 10, 11, then halfway to 2 + 8


@pytest.mark.parametrize(
    ("rows", "entry", "remark"),
    [
        ("state,action,reward,next_state\nB,go,8,A\nA,go,1,B", 1, "Row 3 is the last"),
        ("state,action,reward,next_state,done\nB,go,8,A,0\nA,go,1,B,0", 9, ""),
        ("episode,state,action,reward,next_state,truncated\n1,B,go,8,A,0\n1,A,go,1,B,1", 9, ""),
        ("state,action,reward,next_state\nB,go,8,C\nA,go,1,B\nD,go,0,C", 9, ""),
    ],
)
def test_only_an_ending_has_nothing_ahead(rows, entry, remark):
    learned = replay(rows, alpha=1, gamma=1)
    assert (learned.q["A"]["go"], "".join(learned.remarks)[:17]) == (entry, remark)


def test_sarsa_is_told_its_next_action_or_says_that_it_chose():
    rows = "s,a,r,s',done,a'\nB,good,8,C,1,\nB,bad,-2,C,1,\nA,good,1,B,0,"
    told, untold = (replay(rows + then, algorithm="sarsa", alpha=1, gamma=1, epsilon=0) for then in ("bad", ""))
    assert (told.q["A"]["good"], told.remarks) == (-1, [])
    assert untold.q["A"]["good"] == 9 and "chose one itself 1 time" in untold.remarks[0]


@pytest.mark.parametrize(
    "rows",
    [
        "(0,0),right,-1,(0,1)\n(0, 1),right,10,(0, 2)",
        'state,action,next_state\n"0,0",E,"0,1"\n"0,1",→,"0,2"',
        "state,next_state\n0,1\n1,2",
        [((0, 0), "right", -1, (0, 1)), ((0, 1), "right", 10, (0, 2))],
    ],
)
def test_with_a_problem_the_table_is_judged(rows):
    learned = replay(rows, CORRIDOR, alpha=0.5)
    assert learned.q == {"0,0": {"right": -0.5}, "0,1": {"right": 5, "left": 0}}
    assert (learned.progress.verdict, learned.progress.returns.tolist()) == ("optimal", [9])


@pytest.mark.parametrize(
    ("row", "message"),
    [
        ("1,(0,1),up,-1,(0,1)", r"Row 3: There is no action “up” at “\(0, 1\)”, only “right”, “left”"),
        ("1,(0,1),left,-1,(0,2)", r"Row 3: .*“left” leads to “\(0, 0\)”, not to “\(0,2\)”"),
        ("1,(0,1),right,1,(0,2)", "Row 3: .*pays 10, not 1"),
        ("1,(4,4),right,1,(0,2)", r"Row 3: “\(4,4\)” is not a cell"),
        ("2,(0,2),left,-1,(0,1)", "Row 3: The episode is over"),
        ("1,(0,0),right,-1,(0,1)", "Row 3 starts from .* but row 2 of the same episode came to"),
        ("1,(0,1),right,ten,(0,2)", "Row 3, cell 4 is “ten”, where a number belongs"),
        ("1,(0,1),,10,(0,2)", "Row 3, cell 3 has no name"),
    ],
)
def test_a_row_that_cannot_be_is_named(row, message):
    with pytest.raises(InputError, match=message):
        replay(f"{HEADER}1,(0,0),right,-1,(0,1)\n{row}", CORRIDOR)


def test_what_cannot_be_settled_is_refused():
    with pytest.raises(Ambiguous, match="1,250"):
        replay(TRIP.replace(",", ";").replace(";4;", ";1,250;"))
    for slip in ("lkae", ""):
        with pytest.raises(InputError, match="Row 3 starts from “lake”, but row 2"):
            replay(TRIP.replace("lake", slip, 1))
    with pytest.raises(InputError, match="scouting has no effect"):
        replay(TRIP, scouting=5)
    with pytest.raises(InputError, match="need a header"):
        replay("a,b,c\nd,e,f")
    with pytest.raises(InputError, match="Several actions"):
        replay("state,next_state\nA,B", MDP([("A", "x", "B", 1, 1), ("A", "y", "B", 1, 2)]))


@pytest.mark.parametrize("name", ["four-by-three", "book-grid", "seven-nodes", "maximization-bias", "taxi"])
def test_a_gymnasium_loops_log_gives_that_loops_table(name):
    problem, draw, q, log = load(name), random.Random(1), defaultdict(float), []
    env = to_gymnasium(problem)
    state, info = env.reset(seed=1)
    for _ in range(300):
        action = draw.choice(info["action_mask"].nonzero()[0].tolist())
        after, reward, done, _, info = env.step(action)
        ahead = max((q[after, each] for each in info["action_mask"].nonzero()[0]), default=0)
        q[state, action] += 0.5 * (reward + problem.discount * ahead - q[state, action])
        log.append({"obs": state, "action": action, "reward": reward, "next_obs": after, "done": done})
        state, info = env.reset() if done else (after, info)
    if name == "maximization-bias":  # some of its actions have numbers for names
        log = [row | {"action": problem.actions[row["action"]]} for row in log]
    model = problem.model
    expected = [q[place, action] for place, action in zip(model.place[model.state_of], model.action, strict=True)]
    assert replay(log, problem, alpha=0.5).progress.q == pytest.approx(expected)


def drive_about(problem, seed):
    drive, draw = Drive(problem, seed), random.Random(seed)
    for _ in range(40 * bool(drive.moves)):
        cut = drive.under_way and draw.random() < 0.1
        drive.take(CUT if cut else int(problem.model.action[draw.choice(drive.moves)]))
        while drive.actions and draw.random() < 0.2:
            drive.undo()
    return drive


def test_undoing_leaves_no_trace_and_a_drive_reads_back_from_its_table():
    for seed in range(60):
        problem = random_problems.problem(seed)
        drive, straight = drive_about(problem, seed), Drive(problem, seed)
        straight.follow(drive.actions)
        assert (straight.transitions, straight.state) == (drive.transitions, drive.state)
        if drive.transitions:
            read = read_episodes(episodes_csv(drive.episodes), problem, ReadOptions()).transitions
            assert read == [*drive.transitions[:-1], drive.transitions[-1]._replace(last=True)]


def test_the_command(tmp_path, capsys):
    (path := tmp_path / "trip.csv").write_text(TRIP)
    assert main(["replay", str(path), "--alpha", "0.5", "--gamma", "1", "--json"]) == 0
    printed = json.loads(capsys.readouterr().out)
    assert (printed["q"], printed["updates"]) == (LEARNED, 4)
    assert main(["replay", str(path), "--alpha", "0.5", "--gamma", "1", "--worked"]) == 0
    assert "Q(camp, walk) = (−0.5) + 0.5 × [(−1) + 1 × 2 − (−0.5)] = 0.25" in capsys.readouterr().out
    assert main(["replay", str(path), "--problem", "race-car"]) == 2
    assert "Row 2: “camp” is not a state" in capsys.readouterr().err
