"""`qlearning replay`."""

import sys
from typing import Any

import qlearning
from qlearning.cli.flags import add_flags, answered
from qlearning.cli.output import outcome, print_json
from qlearning.learning.settings import summary
from qlearning.problems import limits, words
lazy from qlearning.experiment.stepping.quiz import worked_answers
lazy from qlearning.experiment.stepping.steppers import LessonStepper

MOST_ROWS = 120  # JSON has them all


def declare(commands: Any) -> None:
    parser = commands.add_parser("replay", help=run.__doc__, description=run.__doc__)
    parser.set_defaults(command=run)
    parser.add_argument(
        "episodes_file",
        metavar="EPISODES",
        help="a file, or - for standard input, with the columns state, action, reward and next_state",
    )
    parser.add_argument("--problem", metavar="SOURCE", help="check each row against this problem, and judge the table")
    output = parser.add_mutually_exclusive_group()
    output.add_argument("--json", dest="as_json", action="store_true", help="print one JSON object")
    output.add_argument("--worked", action="store_true", help="print every update with its numbers")
    add_flags(parser, learns=True)


def run(episodes_file: str, problem: str | None, as_json: bool, worked: bool, **options: Any) -> None:
    """learn from given episodes, with or without a problem"""
    data = sys.stdin.buffer.read(limits.FILE_BYTES + 1) if episodes_file == "-" else episodes_file
    learned = answered(lambda answers: qlearning.replay(data, problem, **options | answers))
    for remark in learned.remarks:
        print(f"qlearning: {remark}", file=sys.stderr)
    if as_json:
        work = {name: getattr(learned, name) for name in ("q", "updates", "steps", "episodes", "settings")}
        print_json(work | (outcome(learned.progress) if learned.progress else {}))
        return
    if worked:
        steps = range(1, learned.steps + 1)
        for line in worked_answers(LessonStepper(learned.lesson), steps):
            print(line)
    table = learned.q_table.dropna(how="all").rename_axis(index=lambda _: None)
    print(learned.headline)
    print(table.to_string(na_rep="", float_format=words.number, max_rows=MOST_ROWS, max_cols=20, sparsify=False))
    print(summary(learned.settings))
