"""Training loops as tutorials and students write them, right or with a given mistake. None uses the package."""

import random
from collections import defaultdict
from dataclasses import dataclass

import gymnasium
import numpy as np
import pandas as pd

TAXI = next(name for name in gymnasium.registry if name.startswith("Taxi-"))
WORLDS = {
    "cliff": lambda: gymnasium.make("CliffWalking-v1", max_episode_steps=150),
    "lake": lambda: gymnasium.make("FrozenLake-v1", max_episode_steps=25),
    "firm-lake": lambda: gymnasium.make("FrozenLake-v1", is_slippery=False, max_episode_steps=15),
    "large-lake": lambda: gymnasium.make("FrozenLake8x8-v1"),
    "taxi": lambda: gymnasium.make(TAXI),
}
MISTAKES = (
    "bootstraps-past-end",
    "stops-at-time-limit",
    "wrong-next-state",
    "argmax-for-max",
    "old-value-kept",
    "state-not-advanced",
    "last-step-skipped",
)
SCHEDULES = {
    "constant": lambda alpha, episode, step, visits: alpha,
    "by-episode": lambda alpha, episode, step, visits: max(0.05, alpha * 0.99**episode),
    "by-step": lambda alpha, episode, step, visits: alpha / (1 + step / 2000),
    "by-visit": lambda alpha, episode, step, visits: 1 / visits**0.7,
}


class Array:
    def __init__(self, start, width, dtype=float):
        self.table = start.astype(dtype)

    def row(self, state):
        return self.table[state]

    def write(self, state, action, value):
        self.row(state)[action] = value


class Singles(Array):
    def __init__(self, start, width):
        super().__init__(start, width, np.float32)


class Cube(Array):
    def __init__(self, start, width):
        self.table, self.width = start.reshape(-1, width, start.shape[1]).copy(), width

    def row(self, state):
        return self.table[state // self.width, state % self.width]


class Lists(Array):
    def __init__(self, start, width):
        self.table = start.tolist()


class DefaultRows(Array):
    def __init__(self, start, width):
        self.table = defaultdict(lambda: start[0].copy())


class Pairs:
    def __init__(self, start, width):
        self.table, self.start = {}, start[0].tolist()

    def row(self, state):
        return [self.table.get((state, action), first) for action, first in enumerate(self.start)]

    def write(self, state, action, value):
        self.table[state, action] = value


class Nested(Pairs):
    def __init__(self, start, width):
        self.table = {state: dict(enumerate(row)) for state, row in enumerate(start.tolist())}

    def row(self, state):
        return list(self.table[state].values())

    def write(self, state, action, value):
        self.table[state][action] = value


class Frame:
    def __init__(self, start, width):
        self.table = pd.DataFrame(start.copy())

    def row(self, state):
        return self.table.to_numpy()[state].copy()

    def write(self, state, action, value):
        self.table.iat[state, action] = value


STYLES = {style.__name__: style for style in (Array, Singles, Cube, Lists, DefaultRows, Pairs, Nested, Frame)}


@dataclass
class Student:
    """After `train`, `shown` lists (step, written, due) wherever the mistake changed what was written."""

    world: str
    mistake: str | None = None
    rule: str = "q-learning"
    style: str = "Array"
    schedule: str = "constant"
    start: float | str = 0.0
    alpha: float = 0.5
    gamma: float = 0.9
    epsilon: float = 0.2
    epsilon_decay: float = 1.0
    steps: int = 3000
    seed: int = 0

    def train(self, wrap=lambda env, table: env):
        env, self.rng, self.shown = WORLDS[self.world](), random.Random(self.seed), []
        shape = env.observation_space.n, env.action_space.n
        start = np.random.default_rng(self.seed).random(shape) if self.start == "random" else np.full(shape, self.start)
        self.q = STYLES[self.style](start, {48: 12, 16: 4, 64: 8, 500: 20}[shape[0]])
        env = wrap(env, self.q.table)
        env.reset(seed=self.seed)
        self.step, self.episode, self.visits = 0, 0, defaultdict(int)
        while self.step < self.steps:
            self.run_episode(env, self.epsilon * self.epsilon_decay**self.episode)
            self.episode += 1
        return env

    def choose(self, state, epsilon):
        row = list(self.q.row(state))
        if self.rng.random() < epsilon:
            return self.rng.randrange(len(row))
        return self.rng.choice([action for action, value in enumerate(row) if value == max(row)])

    def run_episode(self, env, epsilon):
        state = truly = env.reset()[0]
        action, done = self.choose(state, epsilon), False
        while not done:
            next_state, reward, terminated, truncated, _ = env.step(action)
            self.step, done = self.step + 1, terminated or truncated
            self.visits[truly, action] += 1
            alpha = SCHEDULES[self.schedule](self.alpha, self.episode, self.step, self.visits[truly, action])
            next_action = self.choose(next_state, epsilon) if self.rule == "sarsa" else None
            rest = action, reward, next_state, next_action, terminated, done, alpha, epsilon
            written, due = self.updated(self.mistake, state, *rest), self.updated(None, truly, *rest)
            if state != truly:
                differs = written != self.q.row(state)[action] or due != self.q.row(truly)[action]
            else:
                differs = written != due
            if differs:
                self.shown.append((self.step, float(written), float(due)))
            self.q.write(state, action, written)
            state, truly = state if self.mistake == "state-not-advanced" else next_state, next_state
            action = self.choose(state, epsilon) if next_action is None else next_action

    def updated(self, mistake, state, action, reward, next_state, next_action, terminated, done, alpha, epsilon):
        old, row = self.q.row(state)[action], list(self.q.row(state if mistake == "wrong-next-state" else next_state))
        if mistake == "last-step-skipped" and terminated:
            return old
        if mistake == "argmax-for-max":
            ahead = row.index(max(row))
        elif self.rule == "sarsa":
            ahead = row[next_action]
        elif self.rule == "expected-sarsa":
            ahead = (1 - epsilon) * max(row) + epsilon * sum(row) / len(row)
        else:
            ahead = max(row)
        over = {"bootstraps-past-end": False, "stops-at-time-limit": done}.get(mistake, terminated)
        target = reward if over else reward + self.gamma * ahead
        if mistake == "old-value-kept":
            return old + alpha * target
        return (1 - alpha) * old + alpha * target if self.seed % 2 else old + alpha * (target - old)


def random_student(seed, **fixed):
    rng = random.Random(seed)
    chosen = {
        "world": rng.choice(list(WORLDS)),
        "mistake": rng.choice([None] * 4 + list(MISTAKES)),
        "rule": rng.choice(["q-learning", "q-learning", "sarsa", "expected-sarsa"]),
        "style": rng.choice(list(STYLES)),
        "schedule": rng.choice(["constant", *SCHEDULES]),
        "start": rng.choice([0.0, 0.0, 1.0, "random"]),
        "alpha": rng.choice([0.1, 0.25, 0.5, 0.8, 1.0]),
        "gamma": rng.choice([0.8, 0.9, 0.95, 0.99, 0.999, 1.0]),
        "epsilon": rng.choice([0.1, 0.3, 1.0]),
        "epsilon_decay": rng.choice([1.0, 0.995]),
    } | fixed
    if chosen["mistake"] == "argmax-for-max":
        chosen["rule"] = "q-learning"
    return Student(seed=seed, **chosen)
