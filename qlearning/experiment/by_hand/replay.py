"""What a learner makes of given episodes."""

lazy import pandas as pd

from qlearning.experiment.by_hand.episodes import Lesson
from qlearning.experiment.progress import Progress
from qlearning.experiment.run import Run
from qlearning.problems import words

CHECK_GROWTH = 1.04  # a table is scored after each of the first episodes, and then ever more rarely


class Replay:
    def __init__(self, lesson: Lesson) -> None:
        self.lesson, self.problem, self.settings = lesson, lesson.problem, lesson.settings
        learner, run, due = lesson.fresh(), None if lesson.given.seen else Run(lesson.problem), 1
        for episode, step in enumerate(lesson.bounds[1:], 1):
            lesson.advance(learner, step)
            if run and episode >= due:
                run.take(learner.snapshot())
                due = int(episode * CHECK_GROWTH) + 1
        self.episodes, self.steps, self.updates = learner.episodes, learner.steps, learner.updates
        self._entries = self.problem.model.shown(learner.q.copy())
        logs = learner.returns, learner.lengths, learner.successes, learner.visits
        #: With a problem: the table's verdict, route and curves, as `train` gives them.
        self.progress = run and Progress(run, learner.snapshot(), *logs, lesson.era.initial)
        #: What was skipped, or taken for granted.
        self.remarks = [*lesson.given.remarks, *remarks_on(lesson)]

    @property
    def q(self) -> dict[str, dict[str, float]]:
        """By state and action."""
        problem, model = self.problem, self.problem.model
        actions, rows = problem.actions, dict[int, dict[str, float]]()
        for state, action, entry in zip(
            *(each.tolist() for each in (model.state_of, model.action, self._entries)), strict=True
        ):
            rows.setdefault(state, {})[actions[action]] = entry
        return {problem.key(state): row for state, row in rows.items()}

    @property
    def q_table(self) -> pd.DataFrame:
        return self.problem.table(self._entries)

    @property
    def headline(self) -> str:
        work = f"{words.count(self.steps, 'step')} in {words.count(self.episodes, 'episode')}"
        return f"{work} · {self.progress.headline}" if self.progress else work

    def __repr__(self) -> str:
        return f"<Replay: {self.headline}>"


def remarks_on(lesson: Lesson) -> list[str]:
    if not lesson.guesses:
        return []
    return [
        f"{lesson.algorithm.title} needs the next action where an episode stops short of an ending, so it chose one "
        f"itself {words.count(lesson.guesses, 'time')}. A next_action column can say which."
    ]
