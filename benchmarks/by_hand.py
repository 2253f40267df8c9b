"""Learning from given episodes, and answering a key press in a drive."""

import random

from benchmarks.common import heading, row, scattered, timed
from qlearning import replay
from qlearning.experiment.by_hand.driving import Drive
from qlearning.experiment.by_hand.episodes import Lesson
from qlearning.experiment.stepping.steppers import LessonStepper
from qlearning.experiment.stepping.working import Working
from qlearning.figures import steps as figures
from qlearning.learning.settings import Settings


def log(rows):
    draw = random.Random(0)
    states = [draw.randrange(500) for _ in range(rows + 1)]
    lines = (
        f"{at // 50},s{states[at]},a{draw.randrange(4)},{draw.randrange(5)},s{states[at + 1]}" for at in range(rows)
    )
    return "\n".join(["episode,state,action,reward,next_state", *lines])


def key_presses(problem, moves):
    drive, draw = Drive(problem), random.Random(0)
    stepper = LessonStepper(Lesson(drive.episodes, Settings()))

    def move():
        drive.take(int(problem.model.action[draw.choice(drive.moves)]))

    def answer(act):
        act()
        stepper.follow(Lesson(drive.episodes, Settings()))
        step = stepper.step(stepper.steps)
        working = Working(step, 0)
        return figures.equation(working), figures.Excerpt(step, working, 0).html(), figures.board(step, drive.state)

    for _ in range(moves):
        move()
    answer(move)
    return [1000 * timed(lambda act=act: answer(act))[0] for act in (move, drive.undo)]


def main(_):
    replay(log(10))
    heading("given rows (s)", "q-learning", "dyna-q")
    for rows in (100, 20_000):
        text = log(rows)
        row(
            f"{rows:,}", *(timed(lambda n=name, t=text: replay(t, algorithm=n))[0] for name in ("q-learning", "dyna-q"))
        )
    heading("drive (ms)", "a move", "undo")
    for side, moves in ((8, 10), (8, 1990), (300, 10), (1000, 10)):
        row(f"{side}×{side} maze, after {moves:,} moves", *key_presses(scattered(side), moves))
