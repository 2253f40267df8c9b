"""What the audit costs a tutorial's loop, and how long a class takes to mark. Both in CPU time."""

import io
import time

import gymnasium
import numpy as np

import qlearning
from benchmarks.common import heading, row
from qlearning.files.hand_ins import zipped

TAXI = next(name for name in gymnasium.registry if name.startswith("Taxi-"))


def tutorial(name, episodes, audited=False, seed=0):
    env, rng = gymnasium.make(name), np.random.default_rng(seed)
    q = np.zeros((env.observation_space.n, env.action_space.n))
    env = qlearning.audit(env, q) if audited else env
    env.reset(seed=seed)
    for _ in range(episodes):
        (state, _), done = env.reset(), False
        while not done:
            action = rng.integers(q.shape[1]) if rng.random() < 0.1 else q[state].argmax()
            next_state, reward, terminated, truncated, _ = env.step(action)
            q[state, action] += 0.1 * (reward + 0.99 * q[next_state].max() * (not terminated) - q[state, action])
            state, done = next_state, terminated or truncated
    return env.report() if audited else q


def cpu_seconds(work, *arguments):
    began = time.process_time()
    work(*arguments)
    return time.process_time() - began


def hand_in(number):
    q, file = tutorial("CliffWalking-v1", 20 + number, seed=number), io.BytesIO()
    np.save(file, q)
    return (f"{number}.npy", file.getvalue()) if number % 2 else (f"{number}.txt", str(q).encode())


def main(_):
    tutorial(TAXI, 10, audited=True)  # imports and kernels
    rounds = [[cpu_seconds(tutorial, TAXI, 10_000, audited) for audited in (False, True)] for _ in range(3)]
    bare, audited = np.median(rounds, axis=0)
    heading("Taxi, 10,000 episodes", "seconds", "ratio")
    row("bare loop", bare, 1.0)
    row("audited, with its report", audited, audited / bare)
    heading("class", "seconds")
    hand_ins = zipped([hand_in(number) for number in range(200)])
    row("200 hand-ins for the cliff", cpu_seconds(qlearning.check, "cliff-walking", hand_ins))
