from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from multiprocessing import get_context

import numpy as np
import pytest
from distributed import Client, LocalCluster

from qlearning import InputError, compare, train
from qlearning.experiment.comparison import Comparison
from qlearning.experiment.comparison_setup import ComparisonSetup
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


def test_a_stopped_comparison_keeps_its_runs_and_carries_on():
    def stop(work):
        if work.progress:
            raise KeyboardInterrupt

    experiment = PRESETS["frozen-lake-8x8"].experiment
    comparison = Comparison(experiment, ComparisonSetup(runs=32))
    with ThreadPoolExecutor(1) as pool, pytest.raises(KeyboardInterrupt):
        comparison.run(pool, stop)
    assert 0 < len(comparison.runs) < 32
    comparison.run()
    assert comparison.runs["updates"].equals(compare(experiment, runs=32).runs["updates"])


@pytest.mark.parametrize(
    ("ask", "words"),
    [
        ({"algorithms": "sarsa,magic"}, "magic"),
        ({"runs": 0}, "runs"),
        ({"sweep": {"colour": [1]}}, "cannot be swept"),
        ({"sweep": {"alpha": [3]}}, "alpha"),
        ({"sweep": {"alpha": [1], "epsilon": [1], "gamma": [1]}}, "at most two"),
    ],
)
def test_a_bad_design_is_refused(ask, words):
    with pytest.raises(InputError, match=words):
        compare("seven-nodes", **ask)
