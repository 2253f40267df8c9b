"""The one loop that runs every rule."""

from collections.abc import Callable
from typing import NamedTuple

from qlearning.compiling import Kernel, index, inlined
from qlearning.learning import rules
from qlearning.learning.agent import Agent, Log, Plan, World
from qlearning.learning.algorithms import ALGORITHMS, Algorithm
from qlearning.learning.chance import below, step
from qlearning.learning.exploring import choose
from qlearning.learning.scouting import meet, next_in_sweep, scout_step


class Loop(NamedTuple):
    rule: Callable[[Agent, int, int, float, int, int], None]
    at_end: Callable[[Agent, int, int], None]
    run: Kernel


def _loop(name: str, algorithm: Algorithm) -> Loop:
    rule, at_end = getattr(rules, name), getattr(rules, algorithm.at_end)
    chooses_first, whole_episodes = algorithm.chooses_first, algorithm.whole_episodes

    @inlined
    def walk(world: World, agent: Agent, plan: Plan, allowed: int) -> int:
        """Follow the agent's own policy for up to `allowed` steps, and say how many it took."""
        now, taken = agent.now, 0
        action, earned, arrived = index(now.next_action), now.earned, now.arrived
        state, next_action, outcome, reward = agent.state_of[action], agent.stop, index(0), 0.0
        while taken < allowed and action != agent.stop:
            outcome, reward = step(world, agent, action)
            next_state = world.next_state[outcome]
            agent.visits[action] += 1
            if chooses_first:
                next_action = choose(agent, next_state)
            rule(agent, state, action, reward - plan.step_charge, next_state, next_action)
            if not chooses_first:
                next_action = choose(agent, next_state)
            if whole_episodes and now.scouting:
                meet(agent, next_state)
            state, action = next_state, next_action
            taken, earned, arrived = taken + 1, earned + reward, arrived | world.goal[state]
        now.next_action, now.earned, now.arrived, now.outcome, now.reward = action, earned, arrived, outcome, reward
        now.length += taken
        now.steps_left = 0 if action == agent.stop else now.steps_left - taken
        if not now.steps_left:
            at_end(agent, state, action)
        return taken

    @inlined
    def scout(world: World, agent: Agent, plan: Plan, steps: int) -> None:
        """Each of these steps is an episode of its own, cut off at once."""
        outcome, reward, next_action = index(0), 0.0, agent.stop
        for _ in range(steps):
            state, action = next_in_sweep(agent, plan)
            outcome, reward = scout_step(world, agent, action)
            next_state = world.next_state[outcome]
            meet(agent, next_state)
            agent.visits[action] += 1
            next_action = choose(agent, next_state) if chooses_first else agent.stop
            rule(agent, state, action, reward - plan.step_charge, next_state, next_action)
            at_end(agent, next_state, next_action)
        agent.now.outcome, agent.now.reward, agent.now.next_action = outcome, reward, next_action

    def run(world: World, agent: Agent, plan: Plan, log: Log, last_step: int, world_ends: int) -> None:
        """Learn until the snapshots that are due are taken, step `last_step`, or an episode's end from `world_ends`."""
        now = agent.now
        while now.snapshots < len(log.due) and now.steps < last_step:
            now.scouting = now.to_scout > 0 or (now.scouting and now.steps_left > 0)
            if not whole_episodes and now.scouting:
                taken = min(now.to_scout, last_step - now.steps)
                now.planning_steps = plan.scouts_planning_steps
                scout(world, agent, plan, taken)
                now.planning_steps = plan.planning_steps
            else:
                if not now.steps_left:
                    set_out(world, agent, plan)
                now.explored = now.exploring
                taken = walk(world, agent, plan, min(now.steps_left, last_step - now.steps))
            now.steps += taken
            if now.scouting:
                now.to_scout -= taken
            elif not now.steps_left:
                close_episode(agent, plan, log)
                if now.steps >= world_ends:
                    return

    run.__name__ = f"run_{name}"
    return Loop(rule, at_end, Kernel(run))


@inlined
def set_out(world: World, agent: Agent, plan: Plan) -> None:
    """Begin an episode. A Monte Carlo scout picks only its first action, as returns must come from the policy."""
    now = agent.now
    begin_episode(agent, plan)
    if now.scouting:
        now.next_action, now.steps_left = next_in_sweep(agent, plan)[1], plan.rollout
        return
    starts = world.anywhere if plan.random_starts else world.starts
    now.next_action, now.steps_left = choose(agent, starts[below(agent, len(starts))]), plan.max_steps


@inlined
def begin_episode(agent: Agent, plan: Plan) -> None:
    agent.now.length, agent.now.earned, agent.now.arrived = 0, 0.0, 0
    agent.now.choices, agent.now.chances = watched_so_far(agent, plan)


@inlined
def watched_so_far(agent: Agent, plan: Plan) -> tuple[int, int]:
    """How often the watched action has been taken, and how often its state has been acted in."""
    if plan.watched == agent.stop:
        return 0, 0
    state, chances = agent.state_of[plan.watched], 0
    for action in range(agent.first_action[state], agent.first_action[state + 1]):
        chances += agent.visits[action]
    return agent.visits[plan.watched], chances


@inlined
def close_episode(agent: Agent, plan: Plan, log: Log) -> None:
    now, episode = agent.now, agent.now.episodes
    log.returns[episode], log.lengths[episode], log.successes[episode] = now.earned, now.length, now.arrived
    if len(log.choices):
        choices, chances = watched_so_far(agent, plan)
        log.choices[episode, 0], log.choices[episode, 1] = choices - now.choices, chances - now.chances
    now.episodes += 1
    now.epsilon = max(cooled(now.epsilon, plan), plan.epsilon_floor)
    now.temperature = cooled(now.temperature, plan)
    now.to_scout = plan.scouting
    if now.episodes == log.due[now.snapshots]:
        for action in range(log.snapshots.shape[1]):
            log.snapshots[now.snapshots, action] = agent.q[action]
        log.steps_then[now.snapshots], log.updates_then[now.snapshots] = now.steps, now.steps + now.planned
        now.snapshots += 1


@inlined
def cooled(spread: float, plan: Plan) -> float:
    return spread * plan.cooling if spread > 1e-200 else 0.0


LOOPS = {name: _loop(name.replace("-", "_"), algorithm) for name, algorithm in ALGORITHMS.items()}
