"""One update as the book writes it, and again with the numbers that the rule itself used."""

import inspect
import math
from collections.abc import Iterable, Sequence
from typing import Any, Literal, NamedTuple

from qlearning.experiment.by_hand.episodes import weighs_choices
from qlearning.experiment.stepping.step import Step, table_name
from qlearning.learning import rules
from qlearning.learning.algorithms import ALGORITHMS
from qlearning.learning.loop import LOOPS
from qlearning.problems import words

MOST_SUMMANDS = 5  # a longer sum is shortened
#: "given" numbers are part of the question, and all others of its answer.
Role = Literal["", "given", "reward", "old", "next", "sum", "new"]


class Term(NamedTuple):
    """A column of an equation: a sign, or a quantity with its number."""

    symbol: str
    number: str
    label: str = ""
    role: Role = ""
    cells: Sequence[tuple[int, int]] = ()  # the table and the move of each entry that it was read from


Line = list[Term]


def sign(symbol: str, number: str | None = None) -> Term:
    return Term(symbol, symbol if number is None else number)


PLUS, TIMES, EQUALS = sign("+"), sign("", "×"), sign("=")


class Working:
    """The first of `lines` is the update. Any others spell out one of its terms."""

    def __init__(self, step: Step, index: int) -> None:
        assert step.taken is not None
        self.step, self.taken, self.index, self.update = step, step.taken, index, step.updates[index]
        self.tables, self.table = step.tables_before(index), int(self.update.table or 0)
        self.state = int(step.state_of[self.update.action])
        self.ahead: list[int] = []  # the states whose rows it looks at
        self.digits = digits_for(self.update.old, self.update.new)
        self.entry = step.entry(self.update.action, self.update.table)
        self.lines = self.spelled_out()

    def spelled_out(self) -> list[Line]:
        learner = self.step.algorithm
        if learner.traces:
            return self._along_trace()
        if learner.n_step or learner.whole_episodes:
            return self._toward_return()
        return self._toward_mean() if learner.averages else self._one_step()

    def show(self, value: float) -> str:
        return words.number(value, self.digits)

    @property
    def is_recalled(self) -> bool:
        """Whether it is made from the learner's model, and not straight from the step."""
        return self.step.algorithm.plans and bool(self.index or self.step.algorithm.averages)

    def text(self) -> list[str]:
        """Each line in symbols and then in numbers."""
        lines = []
        for line in self.lines:
            name, value = self.entry if line is self.lines[0] else line[0].symbol, line[0].number
            lines.append(_joined(term.symbol for term in line))
            lines.append(f"{name} = {_joined(term.number for term in line[2:])} = {value}")
        return lines

    def _term(self, symbol: str, value: Any, label: str, role: Role, cells: Iterable[tuple[int, int]] = ()) -> Term:
        return Term(symbol, f"({self.show(value)})" if value < 0 else self.show(value), label, role, list(cells))

    def _opening(self, arguments: str = "s, a") -> tuple[Line, Term]:
        """Q(s, a) ← Q(s, a) + α, and the old value's term."""
        update, symbol = self.update, f"{table_name(self.update.table)}({arguments})"
        old = self._term(symbol, update.old, "old value", "old", [(self.table, update.action)])
        new, alpha = (
            Term(symbol, self.show(update.new), "new value", "new"),
            self._term("α", update.alpha, "rate", "given"),
        )
        return [new, sign("←", "="), old, PLUS, alpha, TIMES], old

    def _toward(self, target: Line) -> Line:
        opening, old = self._opening()
        return [*opening, sign("["), *target, sign("−"), old, sign("]")]

    def _discount(self, power: int = 1) -> Line:
        symbol = "γ" + str(power).translate(_RAISED) * (power > 1)
        return [PLUS, self._term(symbol, self.step.gamma**power, "discount" * (power == 1), "given"), TIMES]

    def _best(self, state: int, value: float | None = None, name: str = "s′") -> Term:
        row = {move: self.tables[0, move] for move in self.step.moves(state)}
        top = max(row.values(), default=0.0)
        cells = [(0, move) for move, entry in row.items() if entry == top]
        return self._ahead(state, f"max Q({name}, ·)", top if value is None else value, "best next value", cells)

    def _chosen(self, value: float) -> Term:
        cells = [] if self.taken.next_move is None else [(0, self.taken.next_move)]
        return self._ahead(self.taken.next_state, "Q(s′, a′)", value, "next move's value", cells)

    def _ahead(self, state: int, symbol: str, value: float, label: str, cells: Iterable[tuple[int, int]]) -> Term:
        self.ahead += [state] * (state not in self.ahead)
        return self._term(symbol, value, label if self.step.moves(state) else "nothing ahead", "next", cells)

    def _one_step(self) -> list[Line]:
        update, learner, bonus = self.update, self.step.algorithm, self.update.bonus
        assert update.reward is not None and update.next_value is not None
        state = int(update.next_state or 0) if self.is_recalled else self.taken.next_state
        moves, more = self.step.moves(state), list[Line]()
        if learner.two_tables:
            this, other = table_name(self.table), table_name(1 - self.table)
            picked = [max(moves, key=self.tables[self.table].__getitem__)] if moves else []
            cells = [(1 - self.table, move) for move in picked]
            ahead = self._ahead(state, f"{other}(s′, a*)", update.next_value, f"a* is best by {this}", cells)
        elif weighs_choices(learner):
            cells = [(0, move) for move in moves]
            ahead = self._ahead(state, "Σ π Q(s′, ·)", update.next_value, "average next value", cells)
            more = self._average(ahead, update.next_value, moves)
        else:
            ahead = self._chosen(update.next_value) if learner.on_policy else self._best(state, update.next_value)
        paid = [self._term("r", update.reward - (bonus or 0), "reward", "reward")]
        paid += [] if bonus is None else [PLUS, self._term("κ√τ", bonus, "bonus", "given")]
        return [self._toward([*paid, *self._discount(), ahead]), *more]

    def _average(self, total: Term, value: float, moves: range) -> list[Line]:
        if not 0 < len(moves) <= MOST_SUMMANDS + 3:
            return []
        summands = [
            [
                self._term("π", chance, "", "given"),
                TIMES,
                self._term("Q", self.tables[0, move], self.step.move_name(move), "next"),
            ]
            for move, chance in zip(moves, self.step.chances, strict=True)
        ]
        return [[Term(total.symbol, self.show(value), "average", "next"), EQUALS, *_summed(summands)]]

    def _along_trace(self) -> list[Line]:
        update, latest = self.update, self.step.updates[0]
        assert latest.reward is not None and latest.next_value is not None
        error, on_policy = latest.target - latest.old, self.step.algorithm.on_policy
        ahead = self._chosen(latest.next_value) if on_policy else self._best(self.taken.next_state, latest.next_value)
        self.ahead.insert(0, int(self.step.state_of[latest.action]))
        arguments = "x, b" if self.index else "s, a"
        opening, _ = self._opening(arguments)
        trace = self._term(f"z({arguments})", update.trace, "trace", "given")
        taken = self._term(
            "Q(s, a)", latest.old, "this step's value" if self.index else "old value", "old", [(0, latest.action)]
        )
        target = [self._term("r", latest.reward, "reward", "reward"), *self._discount(), ahead]
        return [
            [*opening, self._term("δ", error, "TD error", "sum"), TIMES, trace],
            [Term("δ", self.show(error), "TD error", "sum"), EQUALS, *target, sign("−"), taken],
        ]

    def _toward_return(self) -> list[Line]:
        update, taken, step = self.update, self.taken, self.step
        moves, rewards = (waiting.tolist() for waiting in step.recent)
        rewards.append(taken.reward - (step.era.settings.step_charge or 0))
        rewards = rewards[[*moves, taken.move].index(update.action) if step.algorithm.whole_episodes else self.index :]
        if len(rewards) > MOST_SUMMANDS:
            later = self._term("G′", update.next_value, f"return of the {len(rewards) - 1:,} steps after", "given")
            summands = [self._term("r", update.reward, "reward", "reward"), *self._discount(), later]
        else:
            summands = []
            for power, reward in enumerate(rewards):
                summands += self._discount(power) if power else []
                summands.append(self._term(f"r{str(power + 1).translate(_LOWERED)}", reward, "reward", "reward"))
            if step.moves(taken.next_state):
                summands += [*self._discount(len(rewards)), self._estimate()]
        whole = self._term("G", update.target, "return", "sum")
        return [self._toward([whole]), [whole._replace(number=self.show(update.target)), EQUALS, *summands]]

    def _estimate(self) -> Term:
        """What stands for the rewards that a return has not waited for."""
        if self.taken.next_move is not None:
            return self._chosen(self.tables[0, self.taken.next_move])
        return self._best(self.taken.next_state)

    def _toward_mean(self) -> list[Line]:
        outcomes, target = self.step.remembered[self.update.action], self.update.target
        whole = self._term("T", target, f"mean target of {words.count(len(outcomes), 'outcome')}", "sum")
        if len(outcomes) > MOST_SUMMANDS:
            return [self._toward([whole._replace(role="given")])]
        targets = [
            [self._term("r", reward, "reward", "reward"), *self._discount(), self._best(state)]
            for _, reward, state in outcomes
        ]
        if len(outcomes) == 1:
            return [self._toward(targets[0])]
        summands = [
            [self._term("p", share, f"to {self.step.state_name(state)}", "given"), TIMES, sign("["), *each, sign("]")]
            for (share, _, state), each in zip(outcomes, targets, strict=True)
        ]
        return [self._toward([whole]), [Term("T", self.show(target), "mean target", "sum"), EQUALS, *_summed(summands)]]


_RAISED, _LOWERED = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹"), str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")


def _summed(summands: list[Line]) -> Line:
    return [term for summand in summands for term in (PLUS, *summand)][1:]


def _joined(parts: Iterable[str]) -> str:
    return " ".join(filter(None, parts)).replace("[ ", "[").replace(" ]", "]")


def digits_for(old: float, new: float) -> int:
    """Four, or up to six where fewer would hide the change."""
    change = abs(new - old)
    if not 0 < change < math.inf:
        return 4
    return min(max(4, math.ceil(math.log10(max(abs(old), abs(new)) / change)) + 2), 6)


def rule_source(algorithm: str) -> str:
    """The code that really runs."""
    learner, (rule, at_end, _) = ALGORITHMS[algorithm], LOOPS[algorithm]
    parts: list[Any] = [rule, *[rules.update_oldest] * learner.n_step, *[at_end] * learner.whole_episodes]
    parts += [rules.update_with_traces] if learner.traces else [rules.td_target] * (not learner.averages)
    return "\n".join(inspect.getsource(part).removeprefix("@inlined\n") for part in parts)
