"""Each rule, worked by hand. A has the moves 0 (to B) and 1; B has 2 and 3 (both end the episode)."""

import numpy as np
import pytest

from qlearning import MDP, Graph, Maze, load, train
from qlearning.learning import chance, learned_model, priority_queue, table
from qlearning.learning.algorithms import ALGORITHMS
from qlearning.learning.eras import Era
from qlearning.learning.learner import Learner
from qlearning.learning.recipes import resolve
from qlearning.learning.settings import Settings

FORK = Graph([("A", "B", 1), ("A", "G", 0), ("B", "G", 0), ("B", "H", 0)], numbers="reward", goals=["G", "H"])
CHAIN = Graph([("A", "B", 0), ("B", "C", 0), ("C", "G", 8)], numbers="reward", gamma=0.5)
A, B, G, H = range(4)


def learner_for(problem, algorithm, **settings):
    chosen = Settings(**{"algorithm": algorithm, "alpha": 0.5, "epsilon": 0} | settings)
    return Learner([Era(problem, resolve(chosen, problem.model, problem.discount))])


def at_fork(algorithm, q=(2, 0, 10, 4), **settings):
    learner = learner_for(FORK, algorithm, **settings)
    for action, value in enumerate(q):
        table.set_q(learner.agent, FORK.model.state_of[action], action, value)
    return learner


def exploring(algorithm, **settings):
    """After the step A → B, where the worse move is chosen next."""
    learner = at_fork(algorithm, **settings)
    learner.update(A, 0, 1, B, 3)
    return learner


def test_q_learning_looks_to_the_best_move_whatever_it_takes():
    assert exploring("q-learning").q[0] == 2 + 0.5 * (1 + 0.9 * 10 - 2)


def test_sarsa_looks_to_the_move_it_takes():
    assert exploring("sarsa").q[0] == pytest.approx(2 + 0.5 * (1 + 0.9 * 4 - 2))


@pytest.mark.parametrize(
    ("settings", "mean"),
    [
        ({"epsilon": 0.2}, 0.9 * 10 + 0.1 * 4),
        ({"temperature": 6}, (10 + 4 / np.e) / (1 + 1 / np.e)),
        ({"epsilon": 0.2, "exploration": "least-tried"}, 0.8 * 10 + 0.2 * 4),
    ],
)
def test_expected_sarsa_averages_over_its_own_choice(settings, mean):
    learner = at_fork("expected-sarsa", **settings)
    learner.visits[2] = 5
    learner.update(A, 0, 1, B)
    assert learner.q[0] == pytest.approx(2 + 0.5 * (1 + 0.9 * mean - 2))
    drawn = [learner.q[learner.act(B)] for _ in range(4000)]
    assert np.mean(drawn) == pytest.approx(mean, abs=4 * 3 / 4000**0.5)


def test_double_q_picks_with_one_table_and_values_with_the_other():
    outcomes = set()
    for seed in range(20):
        learner = at_fork("double-q", seed=seed)
        learner.agent.both_tables[:8] = [2, 6, 0, 0, 10, 1, 4, 3]
        learner.update(A, 0, 1, B)
        outcomes.add(tuple(learner.agent.both_tables[:2].round(9)))
        assert learner.q[0] == learner.agent.both_tables[:2].mean()
    assert outcomes == {(round(2 + 0.5 * (1 + 0.9 * 1 - 2), 9), 6), (2, round(6 + 0.5 * (1 + 0.9 * 4 - 6), 9))}


def test_sarsa_lambda_passes_a_surprise_back_even_after_exploring():
    learner = exploring("sarsa-lambda", trace_decay=0.5)
    learner.update(B, 3, 0, H)
    assert learner.q[:4] == pytest.approx([3.3 + 0.5 * (0.9 * 0.5) * -4, 0, 10, 2])


def test_q_lambda_cuts_its_traces_when_it_explores():
    learner = exploring("q-lambda", trace_decay=0.5)
    learner.update(B, 3, 0, H)
    assert learner.q[:4].tolist() == [6, 0, 10, 2]
    greedy = at_fork("q-lambda", trace_decay=0.5)
    greedy.update(A, 0, 1, B, 2)
    greedy.update(B, 2, 0, G)
    assert greedy.q[:4] == pytest.approx([6 + 0.5 * (0.9 * 0.5) * -10, 0, 5, 4])


@pytest.mark.parametrize("algorithm", ["sarsa-lambda", "q-lambda"])
def test_traces_end_with_the_episode(algorithm):
    # Episode 1 leaves 0.25, 1, 4. In episode 2 the surprises are 0.25, 1 and 4, and traces fall by 0.25.
    result = train(CHAIN, algorithm=algorithm, alpha=0.5, trace_decay=0.5, episodes=2)
    assert result.q.tolist() == [0.25 + 0.5 * (0.25 + 1 / 4 + 4 / 16), 1 + 0.5 * (1 + 4 / 4), 6]


def test_only_active_traces_are_kept():
    corridor = Graph([(n, n + 1, 1) for n in range(500)])
    learner = learner_for(corridor, "sarsa-lambda", epsilon=0.1)
    learner.run(np.array([1]), 400)
    assert learner.now.recent == 13  # 0.5 ** 13 is the last power above 1e-4


def test_dyna_q_replays_what_it_has_seen():
    learner = at_fork("dyna-q", planning_steps=2)
    learner.update(A, 0, 1, B)
    assert learner.q[0] == 10 - (10 - 2) * 0.5**3


def test_prioritized_sweeping_carries_a_reward_back_at_once():
    assert train(CHAIN, algorithm="prioritized-sweeping", alpha=1, episodes=1).q.tolist() == [2, 4, 8]
    assert train(CHAIN, algorithm="prioritized-sweeping", alpha=1, episodes=1, planning_steps=2).q.tolist() == [0, 4, 8]


def test_the_queue_gives_the_most_urgent_move_first():
    agent = at_fork("prioritized-sweeping", q=(0, 0, 0, 0)).agent
    for move, reward in enumerate([3, 9, 1, 5]):
        learned_model.remember(agent, FORK.model.state_of[move], move, reward, G)
        priority_queue.enqueue(agent, move, 0)
    assert [priority_queue.dequeue(agent) for _ in range(4)] == [1, 3, 0, 2]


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


@pytest.mark.parametrize("algorithm", ["sarsa-lambda", "q-lambda"])
def test_a_trace_is_replaced_and_does_not_accumulate(algorithm):
    # Twice round a free loop, then out for 8: the loop's trace is 0.5, where an accumulating one would be 0.75.
    loop = Graph([("A", "A", 0), ("A", "G", 8)], numbers="reward", gamma=1)
    learner = learner_for(loop, algorithm, trace_decay=0.5)
    for action, reward, next_state, next_action in [(0, 0, 0, 0), (0, 0, 0, 1), (1, 8, 1, None)]:
        learner.update(0, action, reward, next_state, next_action)
    assert learner.q.tolist() == [0.5 * 0.5 * 8, 0.5 * 8]


def test_n_step_sarsa_waits_for_n_rewards_and_then_looks_ahead():
    chain = Graph([(n, n + 1, 2**n) for n in range(4)], numbers="reward", gamma=0.5)
    result = train(chain, algorithm="n-step-sarsa", n=2, alpha=1, initial_q=100, episodes=1)
    assert result.q.tolist() == [1 + 2 / 2 + 100 / 4, 2 + 4 / 2 + 100 / 4, 4 + 8 / 2, 8]


def test_one_step_sarsa_is_sarsa():
    runs = [train("cliff-walking", algorithm=name, n=1, alpha=0.3, episodes=30) for name in ("sarsa", "n-step-sarsa")]
    assert runs[0].q.tobytes() == runs[1].q.tobytes()


def test_dyna_q_plus_plans_an_untried_move_as_staying_put_with_a_bonus():
    learner = at_fork("dyna-q-plus", q=(0, 0, 0, 0), alpha=1, kappa=3, planning_steps=400)
    for _ in range(4):
        learner.update(A, 0, 1, B)
    assert learner.q[:2] == pytest.approx([1, 3 * 4**0.5 / (1 - 0.9)])


def test_plain_monte_carlo_averages_its_returns():
    coin = MDP([("s", "toss", "heads", 0.3, 10), ("s", "toss", "tails", 0.7, 0)])
    result = train(coin, algorithm="monte-carlo", epsilon=0.1, episodes=500)
    assert result.q[0] == pytest.approx(result.returns.mean())


def test_a_decaying_epsilon_stops_at_its_floor():
    assert train(CHAIN, epsilon=0.8, epsilon_decay=1, epsilon_floor=0.15, episodes=9).final_epsilon == 0.15


def test_a_budget_of_steps_ends_in_mid_episode():
    result = train(CHAIN, alpha=1, steps=7)
    assert (result.steps, result.episodes) == (7, 2)


def test_rewards_have_their_noise_and_outcomes_their_chances():
    chances = np.arange(1, 9) / 36
    die = MDP([("s", "roll", n, share, 100 * n, 2) for n, share in enumerate(chances)])
    returns = train(die, alpha=0.1, episodes=40_000).returns
    faces = np.round(returns / 100).astype(int)
    assert np.bincount(faces) / 40_000 == pytest.approx(chances, abs=0.009)
    assert ((returns - 100 * faces).mean(), (returns - 100 * faces).std()) == pytest.approx((0, 2), abs=0.04)


@pytest.mark.parametrize("algorithm", ALGORITHMS)
def test_stepping_from_python_gives_the_compiled_loops_bits(algorithm):
    maze = load("four-by-three")
    learner = learner_for(maze, algorithm, epsilon=0.2, max_steps=10_000)
    for _ in range(5):
        with np.errstate(over="ignore"):
            chance.uniform(learner.agent)  # the loop draws its start
        action = learner.act(state := maze.model.start)
        while not maze.model.terminal[state]:
            reward, next_state = learner.step(action)
            next_action = learner.act(next_state) if learner.algorithm.chooses_first else None
            learner.update(state, action, reward, next_state, next_action)
            state, action = next_state, learner.act(next_state) if next_action is None else next_action
        learner.end_episode(state)
    result = train(maze, algorithm=algorithm, alpha=0.5, epsilon=0.2, max_steps=10_000, episodes=5)
    assert (learner.q.tobytes(), learner.returns.tolist()) == (result.q.tobytes(), result.returns.tolist())
