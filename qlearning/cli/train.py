"""`qlearning train`."""

from pathlib import Path
from typing import Any

import qlearning
from qlearning.cli.flags import add_command, opened, save
from qlearning.cli.output import coded, outcome, print_json, progress_bar
from qlearning.learning.settings import summary
from qlearning.problems import words


def declare(commands: Any) -> None:
    parser = add_command(commands, "train", run, learns=True)
    parser.add_argument("--html", type=Path, metavar="FILE", help="write a web page of the run")


def run(source: str, as_json: bool, html: Path | None, **options: Any) -> None:
    """train, and judge the result against the exact answer"""
    experiment = opened(source, options).experiment
    with progress_bar() as watch:
        result = qlearning.train(experiment, watch=watch)
    if html:
        save(html, result.to_html().encode())
    if as_json:
        work = {name: getattr(result, name) for name in ("episodes", "updates", "seconds")}
        rest = {"findings": coded(result.findings), "settings": result.settings, "link": qlearning.link(result)}
        print_json(outcome(result) | work | rest)
        return
    lines = [result.headline, result.assistance, *(finding.message for finding in result.findings), result.drawing()]
    lines.append(f"{words.count(result.updates, 'update')} in {result.seconds:.3f} s of {summary(result.settings)}")
    print("\n".join(filter(None, lines)))
