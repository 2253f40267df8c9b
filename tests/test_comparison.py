import re
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from multiprocessing import get_context

import numpy as np
import pytest
from distributed import Client, LocalCluster

from qlearning import MDP, InputError, Maze, compare, train
from qlearning.experiment.comparison import Comparison
from qlearning.experiment.comparison_setup import ComparisonSetup, sweep_values
from qlearning.figures import comparisons
from qlearning.presets import PRESETS

ASK = {"algorithms": ["q-learning", "sarsa"], "runs": 6, "sweep": {"alpha": [0.2, 0.6]}, "episodes": 80}


def numbers(**how):
    return compare("cliff-walking", **ASK, **how).runs.drop(columns="seconds")


def test_the_numbers_do_not_depend_on_the_workers():
    expected = numbers()
    for pool in (ThreadPoolExecutor(1), ThreadPoolExecutor(5), ProcessPoolExecutor(2, get_context("spawn"))):
        with pool:
            assert numbers(executor=pool).equals(expected)


def test_on_a_dask_cluster():
    with LocalCluster(n_workers=2, host="127.0.0.1", dashboard_address=None) as cluster, Client(cluster) as client:
        assert numbers(executor=client.get_executor()).equals(numbers())


def test_each_run_is_the_one_that_train_gives():
    comparison = compare("cliff-walking", "sarsa", 5, alpha=0.5, episodes=60, seed=10)
    singles = [train("cliff-walking", algorithm="sarsa", alpha=0.5, episodes=60, seed=seed) for seed in range(10, 15)]
    returns, band = np.array([single.returns for single in singles]), comparison.band(0, "return")
    assert band.mean == pytest.approx(returns.mean(axis=0))
    assert band.margin == pytest.approx(1.96 * returns.std(axis=0, ddof=1) / 5**0.5)
    assert comparison.runs["updates"].tolist() == [single.updates for single in singles]


@pytest.mark.parametrize("length", [{}, {"episodes": 1300}], ids=["until settled", "in stretches"])
def test_plotted_means_are_the_means_of_each_seeds_curve(length):
    settings = {"alpha": 0.3, "epsilon": 0.05} | length
    comparison = compare("cliff-walking", "sarsa,double-q", 7, **settings)
    for number, algorithm in enumerate(("sarsa", "double-q")):
        singles = [train("cliff-walking", algorithm=algorithm, seed=seed, **settings) for seed in range(7)]
        assert length or len({single.episodes for single in singles}) > 1
        for measure, column in (("return", "return"), ("steps", "steps")):
            line = [trace for trace in comparisons.chart(comparison, measure).data if trace.name][number]
            curves, first = [single.curves[column].to_numpy() for single in singles], 1
            for middle, mean in zip(line.x, line.y, strict=True):  # each point stands in the middle of its stretch
                last = int(2 * middle - first)
                running = [curve[first - 1 : last].mean() for curve in curves if len(curve) >= last]
                assert (mean, len(running) > 3) == (pytest.approx(np.mean(running)), True)
                first = last + 1
            assert first >= 0.99 * np.median([len(curve) for curve in curves])
        at, mean, _ = comparison.band(number, "total")
        ends = [(np.cumsum(single.lengths), single.returns) for single in singles]
        for step, total in list(zip(at, mean, strict=True))[::25]:
            assert total == pytest.approx(np.mean([r[steps <= step].sum() for steps, r in ends if steps[-1] >= step]))


def test_a_run_that_has_ended_keeps_its_last_value():
    comparison = compare("dyna-maze", runs=5, alpha=0.9, epsilon=0.5)
    singles = [
        train("dyna-maze", alpha=0.9, epsilon=0.5, seed=seed).curves["greedy_worth"].ffill() for seed in range(5)
    ]
    at, mean, _ = comparison.band(0, "value")
    assert at[-1] >= max(map(len, singles)) > min(map(len, singles))
    assert mean == pytest.approx([np.mean([single.loc[:episode].iloc[-1] for single in singles]) for episode in at])


def test_the_headline_gives_the_rows_that_differ_and_their_means():
    comparison = compare("cliff-walking", "q-learning,sarsa", 20, alpha=0.5, episodes=400)
    late = comparison.runs.groupby("algorithm").late_return.mean()
    assert comparison.headline.startswith("SARSA earns more late in training")
    said = [-float(number) for number in re.findall(r"−([\d.]+)", comparison.headline)]
    assert said == pytest.approx([late["sarsa"], late["q-learning"]], rel=0.005)
    assert comparison.remarks[0].startswith("Q-learning ends optimal more often: 100% of seeds")


def test_rows_that_are_alike_but_for_luck_are_seldom_said_to_differ():
    coin = MDP([("toss", "heads", "end", 1, 0, 1), ("toss", "tails", "end", 1, 0, 1)])  # any α earns 0
    alike = {"sweep": {"alpha": [0.1, 0.3, 0.6, 1]}, "episodes": 20, "runs": 8}
    headlines = [compare(coin, seed=8 * trial, **alike).headline for trial in range(40)]
    assert sum("earns more" in headline for headline in headlines) <= 2


def test_totals_are_not_compared_between_runs_that_choose_their_own_length():
    comparison = compare("cliff-walking", "q-learning,expected-sarsa", 8, measure="total")
    assert ("in all" in comparison.headline, "Total" in comparisons.table(comparison)) == (False, False)


def test_the_caption_says_what_ran():
    swept = compare("trap-maze", "q-learning,q-lambda", 2, {"alpha": [0.5], "trace_decay": [0.2, 0.8]}, episodes=5)
    assert swept.what_ran.startswith("Textbook recipe: γ 0.9, ε 0.1")
    assert "α" not in swept.what_ran
    assert swept.remarks[-1] == "Trace decay λ has no effect on Q-learning here."
    assert re.match("Assisted recipe: .*scouting", compare("trap-maze", runs=2).what_ran)


def test_textbook_first_is_the_textbook_for_every_seed():
    rows = [compare("frozen-lake-8x8", runs=3, episodes=40, recipe=recipe) for recipe in ("textbook-first", "textbook")]
    assert rows[0].runs["updates"].equals(rows[1].runs["updates"])
    assert rows[0].what_ran.startswith("Textbook recipe")


def test_successes_and_the_share_of_an_action():
    fork = MDP([("A", "on", "B", 1, 0), ("A", "off", "out", 1, 0), ("B", "win", "goal", 1, 1)], goals=["goal"])
    comparison = compare(fork, runs=9, epsilon=0.6, episodes=30, action="off", measure="action")
    wins = np.mean([train(fork, epsilon=0.6, episodes=30, seed=seed).returns for seed in range(9)], axis=0)
    assert comparison.band(0, "success").mean == pytest.approx(wins)
    assert comparison.band(0, "action").mean == pytest.approx(1 - wins)
    assert set(compare(fork, runs=9, epsilon=1, episodes=30, state="B").band(0, "action").mean) == {1}


def test_a_problem_with_no_answer_is_explained():
    walled = compare(Maze("S.#G"), "q-learning,sarsa", 2)
    assert (walled.headline, walled.findings) == ("No route to a goal", train(Maze("S.#G")).findings)
    tempting = Maze("TS..G", trap_reward=5)
    assert compare(tempting, runs=2).findings == train(tempting).findings != []


@pytest.mark.parametrize(
    ("setting", "text", "values"),
    [
        ("episodes", "500, 1,500", [500, 1500]),
        ("episodes", "1,000 10,000;100,000,", [1000, 10_000, 100_000]),
        ("episodes", "100,200,500", [100, 200, 500]),
        ("planning_steps", "0,5, 50", [0, 5, 50]),
        ("alpha", "0.1,0.5", [0.1, 0.5]),
        ("gamma", "0,9; 0,99", [0.9, 0.99]),
        ("alpha", "0,1, 0,125 , 1e-3", [0.1, 0.125, 0.001]),
        ("initial_q", "−1,500, .5", [-1500, 0.5]),
        ("episodes", "1,000,10,000", "two ways"),
        ("episodes", "500,1,500", "two ways"),
        ("episodes", "10 000, 20 000", "two ways"),
        ("alpha", "0.1, half", "“half” is not a number"),
    ],
)
def test_a_sweeps_values_as_people_type_them(setting, text, values):
    if isinstance(values, str):
        with pytest.raises(InputError, match=values):
            sweep_values(setting, text)
    else:
        assert list(ComparisonSetup(sweep={setting: sweep_values(setting, text)}).sweep[setting]) == values


def test_labels_stay_whole_and_shares_stay_within_100_percent():
    sweep = {"alpha": [0.25, 0.5], "epsilon": [0.1, 0.2]}
    comparison = compare("seven-nodes", "expected-sarsa,q-learning", 2, sweep, episodes=300)
    table = comparisons.table(comparison)
    assert "Expected SARSA, α 0.25, ε 0.2</th>" in re.sub("</?span>", "", table)
    assert ("Late cost" in table, "return" in table) == (True, False)
    heat = comparisons.sweep_map(comparison, "q-learning", "optimal").data[0]
    assert (heat.zmin, heat.zmax) == (0, 1)


@pytest.mark.parametrize(("episodes", "axis"), [((50, 100), None), ((20, 2000), "log")])
def test_runs_of_very_different_lengths_share_a_log_axis(episodes, axis):
    comparison = compare("trap-maze", runs=2, sweep={"episodes": episodes})
    assert comparisons.chart(comparison, "return").layout.xaxis.type == axis


def test_a_stopped_comparison_keeps_its_runs_and_carries_on():
    def stop(work):
        if work.progress:
            raise KeyboardInterrupt

    experiment = PRESETS["frozen-lake-8x8"].experiment
    comparison = Comparison(experiment, ComparisonSetup(runs=32))
    with ThreadPoolExecutor(1) as pool, pytest.raises(KeyboardInterrupt):
        comparison.run(pool, stop)
    assert 0 < len(comparison.runs) < 32
    assert f"({len(comparison.runs)} seed" in comparisons.chart(comparison, "return").data[-1].name
    comparison.run()
    whole = compare(experiment, runs=32)
    assert comparison.runs["updates"].equals(whole.runs["updates"])
    assert comparison.band(0, "steps").mean == pytest.approx(whole.band(0, "steps").mean)


@pytest.mark.parametrize(
    ("ask", "words"),
    [
        ({"algorithms": "sarsa,magic"}, "magic"),
        ({"runs": 0}, "runs|Seeds"),
        ({"state": "Z"}, "not a node"),
        ({"action": "G"}, "no action called"),
        ({"sweep": {"colour": [1]}}, "cannot be swept"),
        ({"sweep": {"alpha": [3]}}, "alpha"),
        ({"sweep": {"alpha": [1], "epsilon": [1], "gamma": [1]}}, "at most two"),
    ],
)
def test_a_bad_design_is_refused(ask, words):
    with pytest.raises(InputError, match=words):
        compare("seven-nodes", **ask)
