"""Given episodes, fitted to a problem or else to a table of their own."""

import csv
import io
import math
from collections import Counter
from collections.abc import Iterator
from functools import cache
from itertools import chain, product
from typing import Any

from qlearning.experiment.by_hand.episodes import Episodes, Transition
from qlearning.files.episode_logs import Log, Logged, read_log
from qlearning.files.exports import guarded
from qlearning.files.options import ReadOptions
from qlearning.files.reading.names import folded
from qlearning.files.reading.transitions import ONLY_ACTION, labels
from qlearning.problems import MDP, InputError, Problem, limits, words
from qlearning.problems.errors import quoted

NOWHERE = ("", "-", "–", "—")  # as a next state or action, after the end
END = "end"
ROUNDING = 0.005  # a reward may be given to three digits
#: Names that stand for one another.
DIRECTIONS = {
    "up": ("up", "north", "↑", "u", "n", "上"),
    "right": ("right", "east", "→", "r", "e", "右"),
    "down": ("down", "south", "↓", "d", "s", "下"),
    "left": ("left", "west", "←", "l", "w", "左"),
}


def read_episodes(source: Any, problem: Problem | None, options: ReadOptions, gamma: Any = None) -> Episodes:
    """`gamma` is for episodes that come without a problem."""
    log, seen = read_log(source, options), None
    if problem is None:
        log = _with_endings(log)
        problem, seen = _own_problem(log, options.numbers or log.numbers or "reward", gamma)
    sign = -1.0 if (options.numbers or log.numbers or problem.numbers) == "cost" else 1.0
    return Episodes(problem, _joined(log, _Fitter(problem, sign, exact=seen is not None)), seen, log.given.remarks)


def _with_endings(log: Log) -> Log:
    """With one spelling for each name, and `done` filled in."""
    rows, given = log.rows, log.given
    if rows[0].amount is None:
        raise InputError("Without a problem, the episodes need a column of rewards or costs.")
    if rows[0].action is None:
        given.remarks.append(f"There is no column of actions, so each state has one, {quoted(ONLY_ACTION)}.")
    states = labels(given, chain.from_iterable((row.state, row.next_state) for row in rows))
    actions = labels(given, (name for row in rows for name in (row.action, row.next_action) if name))
    acted, filled = {states[row.state] for row in rows}, []
    for row, following in zip(rows, [*rows[1:], None], strict=True):
        after, last = states[row.next_state], following is None or following.episode != row.episode
        may_end = last or row.episode is None  # within an episode, a strange name is a slip of the pen
        done = (last or (may_end and after not in acted)) and not row.truncated if row.done is None else row.done
        if following is None and done and after in acted and row.done is None and row.episode is None:
            given.remarks.append(
                f"Row {row.number} is the last, so nothing lies ahead of it. A done column can say otherwise."
            )
        over = row.next_state in NOWHERE
        filled.append(
            row._replace(
                state=str(states[row.state]),
                action=str(actions[row.action]) if row.action else ONLY_ACTION,
                next_state=END if over else str(after),
                done=done or (over and may_end),
                next_action=None if (row.next_action or "") in NOWHERE else str(actions[str(row.next_action)]),
            )
        )
    return log._replace(rows=filled)


def _own_problem(log: Log, numbers: str, gamma: Any) -> tuple[MDP, MDP]:
    """An MDP in which every action is open in every state, and one of just what was seen."""
    rows = log.rows
    outcomes = Counter((row.state, row.action, row.next_state, row.amount, row.done) for row in rows)
    tries = Counter((row.state, row.action) for row in rows)
    states = dict.fromkeys([*(row.state for row in rows), *(row.next_state for row in rows if not row.done)])
    actions = dict.fromkeys(filter(None, [*(row.action for row in rows), *(row.next_action for row in rows)]))
    if len(states) * len(actions) + len(outcomes) - len(tries) > limits.OUTCOMES:
        raise InputError(
            f"{len(states):,} states and {len(actions):,} actions make a table of more than {limits.OUTCOMES:,} "
            "entries. Give the problem too."
        )
    seen = [
        (s, a, after, times / tries[s, a], amount, 0, done) for (s, a, after, amount, done), times in outcomes.items()
    ]
    untried = [
        (state, action, state, 1, 0) for state, action in product(states, actions) if (state, action) not in tries
    ]
    return MDP(seen + untried, numbers=numbers, gamma=gamma), MDP(seen, numbers=numbers, gamma=gamma)


def action_named(problem: Problem, name: str) -> int | None:
    """An action's column, by its name or heading, a synonym of its direction, or its number as in Gymnasium."""
    if name in problem.actions:
        return problem.actions.index(name)
    columns = {folded(each): at for names in (problem.headings, problem.actions) for at, each in enumerate(names)}
    names = next((names for names in DIRECTIONS.values() if folded(name) in names), ())[:2]
    found = next((columns[each] for each in (folded(name), *names) if each in columns), None)
    return _position(name, len(problem.actions), problem.actions) if found is None else found


def _position(name: str, count: int, names: Any) -> int | None:
    """A number stands for a position, unless numbers are names."""
    counts = name.isdecimal() and len(name) < 10 and int(name) < count
    return int(name) if counts and not any(each.isdecimal() for each in names) else None


class _Fitter:
    """Finds what each row is in a problem, or says why the problem does not allow it."""

    def __init__(self, problem: Problem, sign: float, exact: bool) -> None:
        """An `exact` problem was made from these very rows."""
        self.problem, self.model, self.sign, self.exact = problem, problem.model, sign, exact
        self.state, self.move, self._step = cache(self._state), cache(self._move), cache(self._fitted)
        self._alike: dict[str, int] = {}

    def fitted(self, row: Logged) -> Transition:
        try:
            step = self._step(row.state, row.action, row.amount, row.next_state, bool(row.done))
            if (row.next_action or "") in NOWHERE or self.model.terminal[step.next_state]:
                return step
            return step._replace(next_move=self.move(step.next_state, row.next_action))
        except InputError as error:
            raise InputError(f"Row {row.number}: {error}") from None

    def _state(self, name: str) -> int:
        problem, model = self.problem, self.model
        if (state := problem.state_named(name)) is not None:
            return state
        listed = range(model.states - model.ending_copies)
        self._alike = self._alike or {folded(problem.key(state)): state for state in listed}
        if (place := _position(name, problem.places, self._alike)) is not None and place in model.place:
            return int((model.place == place).argmax())
        if folded(name) not in self._alike:
            raise InputError(f"{quoted(name)} is not a {problem.noun} that the agent can be in.")
        return self._alike[folded(name)]

    def _moves(self, state: int) -> range:
        if self.model.terminal[state]:
            raise InputError(f"The episode is over at {self._name(state)}, so no action is open there.")
        return range(*self.model.first_move[state : state + 2])

    def _move(self, state: int, name: str) -> int:
        moves, column = self._moves(state), action_named(self.problem, name)
        for move in moves:
            if self.model.action[move] == column:
                return move
        open_there = ", ".join(quoted(self.problem.move_name(move)) for move in moves[:8]) + ", …" * (len(moves) > 8)
        raise InputError(f"There is no action {quoted(name)} at {self._name(state)}, only {open_there}.")

    def _name(self, state: int) -> str:
        return quoted(self.problem.name(state))

    def _fitted(self, here: str, action: str | None, amount: float | None, there: str, done: bool) -> Transition:
        model, state = self.model, self.state(here)
        moves = self._moves(state) if action is None else [self.move(state, action)]
        if self.exact:
            copies = range(model.states - model.ending_copies, model.states)
            after = self.state(there)
            if done and not model.terminal[after]:
                after = copies[int(model.place[copies.start :].searchsorted(after))]
            return Transition(moves[0], self.sign * (amount or 0) + 0.0, after)
        what = f"From {self._name(state)}, {'a step' if action is None else quoted(action)}"
        outcomes = self._leading(range(model.first_outcome[moves[0]], model.first_outcome[moves[-1] + 1]), there, what)
        if amount is not None:
            outcomes = self._paying(outcomes, amount, what)
        outcomes = [each for each in outcomes if model.terminal[model.next_state[each]] == done] or outcomes
        if len({model.move_of[each] for each in outcomes}) > 1:
            raise InputError(
                f"Several actions lead from {self._name(state)} to {quoted(there)}. Add a column of actions."
            )
        if amount is None and (len(model.reward_sd) or len({model.reward[each] for each in outcomes}) > 1):
            raise InputError(f"{what} does not always pay the same. Add a column of rewards.")
        reward = float(model.reward[outcomes[0]]) if amount is None else self.sign * amount + 0.0
        return Transition(int(model.move_of[outcomes[0]]), reward, int(model.next_state[outcomes[0]]))

    def _leading(self, outcomes: range, there: str, what: str) -> list[int]:
        model = self.model
        if there in NOWHERE or (folded(there) == END and self.problem.state_named(there) is None):
            found = [each for each in outcomes if model.terminal[model.next_state[each]]]
        else:
            place = model.place[self.state(there)]
            found = [each for each in outcomes if model.place[model.next_state[each]] == place]
        if not found:
            possible = _either(self._name(model.next_state[each]) for each in outcomes)
            raise InputError(f"{what} leads to {possible}, not to {quoted(there or END)}.")
        return found

    def _paying(self, outcomes: list[int], amount: float, what: str) -> list[int]:
        model = self.model
        found = [
            each
            for each in outcomes
            if math.isclose(model.reward[each], self.sign * amount, rel_tol=ROUNDING)
            or (len(model.reward_sd) and model.reward_sd[each])
        ]
        if not found:
            possible = _either(words.number(self.sign * model.reward[each]) for each in outcomes)
            raise InputError(f"{what} {'pays' if self.sign > 0 else 'costs'} {possible}, not {words.number(amount)}.")
        return found


def _either(texts: Iterator[str]) -> str:
    distinct = list(dict.fromkeys(texts))
    return " or ".join(distinct[:4]) + " or …" * (len(distinct) > 4)


def _joined(log: Log, fitter: _Fitter) -> list[Transition]:
    """Each row with the move that followed it. Unnumbered rows that do not follow on are separate samples."""
    rows, model, steps = log.rows, fitter.model, list(map(fitter.fitted, log.rows))
    joined = []
    for row, step, following, then in zip(rows, steps, [*rows[1:], None], [*steps[1:], None], strict=True):
        over = row.done or row.truncated or model.terminal[step.next_state]
        if over or following is None or then is None or following.episode != row.episode:
            joined.append(step._replace(last=True))
        elif model.state_of[then.move] != step.next_state:
            if row.episode is not None:
                raise InputError(
                    f"Row {following.number} starts from {quoted(following.state)}, but row {row.number} of the same "
                    f"episode came to {quoted(row.next_state)}."
                )
            joined.append(step._replace(last=True))
        else:
            joined.append(step if step.next_move is not None else step._replace(next_move=then.move))
    return joined


def episodes_csv(episodes: Episodes) -> str:
    """As a table that reads back as the same episodes."""
    problem, model, text, episode = episodes.problem, episodes.problem.model, io.StringIO(), 1
    table = csv.writer(text, lineterminator="\n")
    text.write("# kind: mdp\n")  # so that names are taken as they are, but for a guarding apostrophe
    written = guarded if episodes.seen else str
    table.writerow(["episode", "state", "action", problem.numbers, "next_state", "done", "next_action"])
    for move, reward, next_state, last, next_move in episodes.transitions:
        here, there = (written(problem.key(state)) for state in (model.state_of[move], next_state))
        action, then = (
            written("" if each is None else problem.actions[model.action[each]]) for each in (move, next_move)
        )
        amount = repr(model.shown(reward)).removesuffix(".0")
        table.writerow([episode, here, action, amount, there, int(model.terminal[next_state]), then])
        episode += last
    return text.getvalue()
