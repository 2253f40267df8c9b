"""Each rule, worked by hand. A has the moves 0 (to B) and 1; B has 2 and 3 (both end the episode)."""

import numpy as np
import pytest

from qlearning import Graph, train
from qlearning.learning import kernel
from qlearning.learning.automatic import resolve
from qlearning.learning.learner import Learner
from qlearning.learning.settings import Settings

FORK = Graph([("A", "B", 1), ("A", "G", 0), ("B", "G", 0), ("B", "H", 0)], numbers="reward", goals=["G", "H"])
CHAIN = Graph([("A", "B", 0), ("B", "C", 0), ("C", "G", 8)], numbers="reward", gamma=0.5)
B, G, H = 1, 2, 3

pytestmark = pytest.mark.filterwarnings("ignore:overflow")


def agent_for(algorithm, q=(2, 0, 10, 4), **settings):
    chosen = resolve(Settings(**{"algorithm": algorithm, "alpha": 0.5, "epsilon": 0} | settings), FORK.model, 0.9)
    agent = Learner(FORK.model, chosen).agent
    for move, value in enumerate(q):
        kernel.write(agent, move, value)
    return agent


def step(rule, agent, move, reward, state):
    agent.visits[move] += 1
    return rule(agent, move, reward, state)


def exploring(algorithm, rule, **settings):
    """An agent after the step A → B, from a seed with which it next explores the worse move."""
    agents = (agent_for(algorithm, epsilon=1, seed=seed, **settings) for seed in range(50))
    return next(agent for agent in agents if step(rule, agent, 0, 1, B) == 3)


def test_q_learning_looks_to_the_best_move_whatever_it_takes():
    assert exploring("q-learning", kernel.q_learning).q[0] == 2 + 0.5 * (1 + 0.9 * 10 - 2)


def test_sarsa_looks_to_the_move_it_takes():
    assert exploring("sarsa", kernel.sarsa).q[0] == pytest.approx(2 + 0.5 * (1 + 0.9 * 4 - 2))


@pytest.mark.parametrize(
    ("settings", "mean"),
    [
        ({"epsilon": 0.2}, 0.9 * 10 + 0.1 * 4),
        ({"temperature": 6}, (10 + 4 / np.e) / (1 + 1 / np.e)),
        ({"epsilon": 0.2, "exploration": "least-tried"}, 0.8 * 10 + 0.2 * 4),
    ],
)
def test_expected_sarsa_averages_over_its_own_choice(settings, mean):
    agent = agent_for("expected-sarsa", **settings)
    agent.visits[2] = 5
    step(kernel.expected_sarsa, agent, 0, 1, B)
    assert agent.q[0] == pytest.approx(2 + 0.5 * (1 + 0.9 * mean - 2))
    drawn = [agent.q[kernel.choose(agent, B)] for _ in range(4000)]
    assert np.mean(drawn) == pytest.approx(mean, abs=4 * 3 / 4000**0.5)


def test_double_q_picks_with_one_table_and_values_with_the_other():
    outcomes = set()
    for seed in range(20):
        agent = agent_for("double-q", seed=seed)
        agent.memory.halves[:8] = [2, 6, 0, 0, 10, 1, 4, 3]
        step(kernel.double_q, agent, 0, 1, B)
        outcomes.add(tuple(agent.memory.halves[:2].round(9)))
        assert agent.q[0] == agent.memory.halves[:2].mean()
    assert outcomes == {(round(2 + 0.5 * (1 + 0.9 * 1 - 2), 9), 6), (2, round(6 + 0.5 * (1 + 0.9 * 4 - 6), 9))}


def test_sarsa_lambda_passes_a_surprise_back_even_after_exploring():
    agent = exploring("sarsa-lambda", kernel.sarsa_lambda, trace_decay=0.5)
    step(kernel.sarsa_lambda, agent, 3, 0, H)
    assert agent.q[:4] == pytest.approx([3.3 + 0.5 * (0.9 * 0.5) * -4, 0, 10, 2])


def test_q_lambda_cuts_its_traces_when_it_explores():
    agent = exploring("q-lambda", kernel.q_lambda, trace_decay=0.5)
    step(kernel.q_lambda, agent, 3, 0, H)
    assert agent.q[:4].tolist() == [6, 0, 10, 2]
    greedy = agent_for("q-lambda", trace_decay=0.5)
    step(kernel.q_lambda, greedy, step(kernel.q_lambda, greedy, 0, 1, B), 0, G)
    assert greedy.q[:4] == pytest.approx([6 + 0.5 * (0.9 * 0.5) * -10, 0, 5, 4])


@pytest.mark.parametrize("algorithm", ["sarsa-lambda", "q-lambda"])
def test_traces_end_with_the_episode(algorithm):
    # Episode 1 leaves 0.25, 1, 4. In episode 2 the surprises are 0.25, 1 and 4, and traces fall by 0.25.
    result = train(CHAIN, algorithm=algorithm, alpha=0.5, trace_decay=0.5, episodes=2)
    assert result.q.tolist() == [0.25 + 0.5 * (0.25 + 1 / 4 + 4 / 16), 1 + 0.5 * (1 + 4 / 4), 6]


def test_only_active_traces_are_kept():
    corridor = Graph([(n, n + 1, 1) for n in range(500)])
    learner = Learner(corridor.model, resolve(Settings(algorithm="sarsa-lambda", alpha=0.5), corridor.model, 1))
    learner.run(np.array([1]), 400)
    assert learner.now.recent == 13  # 0.5 ** 13 is the last power above 1e-4


def test_dyna_q_replays_what_it_has_seen():
    agent = agent_for("dyna-q", planning_steps=2)
    step(kernel.dyna_q, agent, 0, 1, B)
    assert agent.q[0] == 10 - (10 - 2) * 0.5**3


def test_prioritized_sweeping_carries_a_reward_back_at_once():
    assert train(CHAIN, algorithm="prioritized-sweeping", alpha=1, episodes=1).q.tolist() == [2, 4, 8]
    assert train(CHAIN, algorithm="prioritized-sweeping", alpha=1, episodes=1, planning_steps=2).q.tolist() == [0, 4, 8]


def test_the_queue_gives_the_most_urgent_move_first():
    agent = agent_for("prioritized-sweeping", q=(0, 0, 0, 0))
    for move, reward in enumerate([3, 9, 1, 5]):
        agent.visits[move] = 1
        kernel.remember(agent, move, reward, G)
        kernel.enqueue(agent, move, 0)
    assert [kernel.dequeue(agent) for _ in range(4)] == [1, 3, 0, 2]


def test_monte_carlo_learns_each_first_visit_from_the_whole_return():
    assert train(CHAIN, algorithm="monte-carlo", alpha=0.5, episodes=1).q.tolist() == [1, 2, 4]
    loop = Graph([("A", "A", 1)], nodes="AG", numbers="reward", gamma=0.5)
    assert train(loop, algorithm="monte-carlo", alpha=1, episodes=1, max_steps=3).q.tolist() == [1.75]


def test_monte_carlos_alpha_falls_with_first_visits_only():
    loop = Graph([("A", "A", 1)], nodes="AG", numbers="reward", gamma=0.5)
    result = train(loop, algorithm="monte-carlo", alpha=0.5, alpha_decay=1, episodes=1, max_steps=3)
    assert result.q.tolist() == [0.5 * 1.75]


@pytest.mark.parametrize("algorithm", ["dyna-q", "prioritized-sweeping"])
def test_a_learned_model_averages_over_slips(algorithm):
    from qlearning import Maze

    gamble = Maze(["#T#", "#SG", "#T#"], slip=0.3, numbers="reward")
    result = train(gamble, algorithm=algorithm, episodes=20_000, planning_steps=20)
    assert result.q_table.loc[(1, 1), "right"] == pytest.approx(0.7 - 0.3, abs=0.08)


def test_alpha_and_epsilon_decay_as_stated():
    one_step = Graph([("A", "G", 8)], numbers="reward")
    result = train(one_step, alpha=0.5, alpha_decay=1, epsilon=0.8, epsilon_decay=1, episodes=3)
    assert result.q[0] == pytest.approx(8 * (1 - (1 - 1 / 2) * (1 - 1 / 4) * (1 - 1 / 6)))
    assert result.final_epsilon == 0.1


@pytest.mark.parametrize("degree", [2, 3, 4, 9])
def test_ties_are_broken_evenly(degree):
    star = Graph([("S", n, 0) for n in range(degree)], numbers="reward", goals=range(degree))
    visits = train(star, alpha=0.1, epsilon=0, episodes=9000).visits
    assert np.abs(visits - 9000 / degree).max() < 4 * (9000 / degree) ** 0.5
