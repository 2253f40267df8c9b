"""What differs between a comparison's rows, by more than the luck of the seeds explains."""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

import numpy as np
from scipy.special import stdtr

from qlearning.experiment.trials import Trial
from qlearning.problems import words
from qlearning.problems.model import Floats
lazy from qlearning.experiment.comparison import Comparison

DOUBT = 0.01  # the chance of naming a difference between rows that are really alike


class Statistic(NamedTuple):
    """A number for each seed, and how to say that a row leads in it."""

    of: Callable[[Trial], float | None]
    leads: str
    lower_leads: bool = False
    unit: str = ""


class Difference(NamedTuple):
    statistic: Statistic
    leader: int
    last: int
    means: tuple[float, float]

    @property
    def size(self) -> float:
        return abs(self.means[0] - self.means[1]) / max(map(abs, self.means))


OPTIMAL = Statistic(lambda trial: trial.verdict == "optimal", "ends optimal more often", unit="% of seeds")
SOONER = Statistic(
    lambda trial: trial.optimal_from and trial.optimal_from[1], "gets to optimal sooner", True, " updates on average"
)


def _statistics(comparison: Comparison, measure: str) -> list[Statistic]:
    costs = comparison.base.problem.numbers == "cost"
    earns = "pays less" if costs else "earns more"
    if measure == "total":
        return [Statistic(lambda trial: trial.total_reward, f"{earns} in all", costs)] * comparison.has_set_lengths
    if measure == "distance":
        return [Statistic(lambda trial: trial.distance, "ends closer to Q*", True, " on average")]
    if measure == "value":
        better = "ends with a cheaper greedy policy" if costs else "ends with a better greedy policy"
        return [Statistic(lambda trial: trial.value, better, costs)]
    leads, lower_leads, unit = {
        "return": (earns, costs, " an episode"),
        "steps": ("takes fewer steps", True, " an episode"),
        "success": ("reaches a goal more often", False, "% of episodes"),
        "action": (f"takes {comparison.watched_name} more often", False, "% of visits"),
    }[measure]
    late = Statistic(lambda trial: trial.late[measure], f"{leads} late in training", lower_leads, unit)
    overall = Statistic(lambda trial: trial.overall[measure], f"{leads} over the whole run", lower_leads, unit)
    return [late, overall] if comparison.has_set_lengths else [late]


def difference(statistic: Statistic, rows: Sequence[Sequence[Trial]]) -> Difference | None:
    """Between the first and last row by a statistic that every seed has, if Welch's test bears it out."""
    samples = {at: np.array([statistic.of(trial) for trial in row], float) for at, row in enumerate(rows) if row[1:]}
    if len(samples) < 2 or not all(np.isfinite(sample).all() for sample in samples.values()):
        return None
    ranked = sorted(samples, key=lambda at: samples[at].mean() * (1 if statistic.lower_leads else -1))
    first, last = samples[ranked[0]], samples[ranked[-1]]
    pairs = len(samples) * (len(samples) - 1) / 2  # the extremes of many rows differ more easily
    if _chance_of_luck(first, last) * pairs > DOUBT:
        return None
    return Difference(statistic, ranked[0], ranked[-1], (float(first.mean()), float(last.mean())))


def _chance_of_luck(first: Floats, second: Floats) -> float:
    gap = abs(first.mean() - second.mean())
    if gap <= 1e-9 * max(abs(first.mean()), abs(second.mean())):
        return 1.0
    errors = np.array([(sample / gap).var(ddof=1) / len(sample) for sample in (first, second)])
    if errors.sum() < 1e-18:  # each row agrees with itself, as a few seeds may by chance
        return 2.0 ** (1 - len(first) - len(second))
    freedom = errors.sum() ** 2 / (errors**2 / [len(first) - 1, len(second) - 1]).sum()
    return float(2 * stdtr(freedom, -(errors.sum() ** -0.5)))


def _sentence(comparison: Comparison, found: Difference) -> str:
    statistic, labels = found.statistic, [contender.label for contender in comparison.contenders]
    sign = "%" * statistic.unit.startswith("%")
    first, last = words.apart(*(mean * (100 if sign else 1) for mean in found.means))
    numbers = f"{first}{statistic.unit}, against {last}{sign}"
    return f"{labels[found.leader]} {statistic.leads}: {numbers} for {labels[found.last]}"


def sentences(comparison: Comparison, measure: str) -> Iterator[str]:
    """First what differs in the measure, then in how the runs end. There is always at least one."""
    rows = comparison.trials
    found = [each for statistic in _statistics(comparison, measure) if (each := difference(statistic, rows))]
    arrived = [[trial for trial in row if trial.optimal_from] for row in rows]
    ending = difference(OPTIMAL, rows) or difference(SOONER, arrived)
    for each in filter(None, [max(found, key=lambda each: each.size, default=None), ending]):
        yield _sentence(comparison, each)
    if not (found or ending):
        verdicts = [trial.verdict for row in rows for trial in row]
        optimal = f"{verdicts.count('optimal'):,} of {words.count(len(verdicts), 'run')} ended optimal"
        yield f"No clear difference: {optimal}" if rows[1:] else f"{comparison.contenders[0].label}: {optimal}"
