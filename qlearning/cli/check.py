"""`qlearning check`."""

import math
import sys
from typing import Any

import qlearning
from qlearning.cli.flags import add_command, opened
from qlearning.cli.output import coded, outcome, print_json
from qlearning.problems import words


def declare(commands: Any) -> None:
    parser = add_command(commands, "check", run, learns=False)
    parser.add_argument("q_table", metavar="Q_TABLE", help="a file, or - for standard input")


def run(source: str, q_table: str, as_json: bool, **options: Any) -> None:
    """mark a Q-table from your own code"""
    marking = qlearning.check(opened(source, options).experiment, sys.stdin.buffer if q_table == "-" else q_table)
    worst = marking.differences.head(20)
    if as_json:
        entries = [row | {"yours": None} if math.isnan(row["yours"]) else row for row in worst.to_dict("records")]
        counts = {"wrong_entries": len(marking.differences), "differences": entries}
        print_json(outcome(marking) | {"causes": coded(marking.causes)} | counts)
        return
    print("\n".join([marking.headline, *(cause.message for cause in marking.causes)]))
    if len(worst):
        print(worst.to_string(index=False, na_rep="–", float_format=words.number))
