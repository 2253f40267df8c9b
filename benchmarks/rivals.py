"""The loops that people would otherwise write, on the same problems and settings."""

import time

import gymnasium
import jax
import jax.numpy as jnp
import numpy as np

from qlearning.problems.model import Model

ALPHA, GAMMA, EPSILON = 0.1, 0.99, 0.1


def gymnasium_rate(env: gymnasium.Env, steps: int, cap: int) -> float:
    """Updates a second of the usual tutorial loop: a Gymnasium environment and a NumPy table."""
    rng = np.random.default_rng(0)
    q = np.zeros((env.observation_space.n, env.action_space.n))
    (state, _), length = env.reset(seed=0), 0
    began = time.perf_counter()
    for _ in range(steps):
        action = int(rng.integers(q.shape[1]) if rng.random() < EPSILON else np.argmax(q[state]))
        following, reward, ended, _, _ = env.step(action)
        q[state, action] += ALPHA * (reward + GAMMA * (not ended) * np.max(q[following]) - q[state, action])
        state, length = following, length + 1
        if ended or length == cap:
            (state, _), length = env.reset(), 0
    return steps / (time.perf_counter() - began)


def jax_scan(model: Model, steps: int, cap: int):
    """A tuned `lax.scan`: random numbers drawn ahead, and the next state's Q row carried along.

    Returns a function that runs it once and gives updates a second, and the table.
    """
    width = len(model.next_state) // model.moves
    dense_next = np.zeros((model.states, 4, width), np.int32)
    dense_reward = np.zeros((model.states, 4, width), np.float32)
    dense_next[model.state_of, model.action] = model.next_state.reshape(-1, width)
    dense_reward[model.state_of, model.action] = model.reward.reshape(-1, width)
    next_state, reward, terminal = map(jnp.asarray, (dense_next, dense_reward, model.terminal))

    def step(carry, drawn):
        q, state, row, length = carry
        explore, random_action, outcome = drawn
        action = jnp.where(explore, random_action, jnp.argmax(row))
        following, earned = next_state[state, action, outcome], reward[state, action, outcome]
        # Adding the error in place, and reading rows only afterwards, keeps XLA from copying the table.
        q = q.at[state, action].add(ALPHA * (earned + GAMMA * q[following].max() - row[action]))
        over = terminal[following] | (length + 1 == cap)
        state = jnp.where(over, model.start, following)
        return (q, state, q[state], jnp.where(over, 0, length + 1)), None

    @jax.jit
    def run(key):
        keys = jax.random.split(key, 3)
        drawn = (
            jax.random.uniform(keys[0], (steps,)) < EPSILON,
            jax.random.randint(keys[1], (steps,), 0, 4),
            jax.random.randint(keys[2], (steps,), 0, width) if width > 1 else jnp.zeros(steps, jnp.int32),
        )
        q = jnp.zeros((model.states, 4), jnp.float32)
        return jax.lax.scan(step, (q, jnp.int32(model.start), q[model.start], jnp.int32(0)), drawn)[0][0]

    def timed():
        began = time.perf_counter()
        q = run(jax.random.key(0)).block_until_ready()
        return steps / (time.perf_counter() - began), np.asarray(q)

    timed()
    return timed


class MazeEnvironment(gymnasium.Env):
    """A maze as a student would write it: every step pays −1, and a wall is a bump."""

    def __init__(self, rows):
        self.rows, self.width = rows, len(rows[0])
        self.observation_space = gymnasium.spaces.Discrete(len(rows) * self.width)
        self.action_space = gymnasium.spaces.Discrete(4)
        self.start = divmod("".join(rows).index("S"), self.width)

    def reset(self, *, seed=None, options=None):
        super().reset(seed=seed)
        self.cell = self.start
        return self.cell[0] * self.width + self.cell[1], {}

    def step(self, action):
        down, right = ((-1, 0), (0, 1), (1, 0), (0, -1))[action]
        row, column = self.cell[0] + down, self.cell[1] + right
        if 0 <= row < len(self.rows) and 0 <= column < self.width and self.rows[row][column] != "#":
            self.cell = row, column
        row, column = self.cell
        return row * self.width + column, -1.0, self.rows[row][column] == "G", False, {}
