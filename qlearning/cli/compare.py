"""`qlearning compare`."""

from pathlib import Path
from typing import Any

import qlearning
from qlearning.cli.flags import add_command, opened
from qlearning.cli.output import print_json, progress_bar
from qlearning.files.documents import Document, query
from qlearning.problems import InputError, words


def declare(commands: Any) -> None:
    parser = add_command(commands, "compare", run, learns=True)
    parser.add_argument("--algorithms", default=(), metavar="A,B", help="the learners to compare")
    parser.add_argument("--runs", type=int, metavar="N", help="seeds for each (default 30)")
    parser.add_argument("--sweep", action="append", default=[], metavar="NAME=A,B", help="a setting and its values")
    parser.add_argument("--csv", type=Path, metavar="FILE", help="write a row for each run")


def run(
    source: str, as_json: bool, algorithms: str, runs: int | None, sweep: list[str], csv: Path | None, **options: Any
) -> None:
    """run learners or settings over many seeds"""
    from qlearning.files.exports import table_csv

    experiment, linked = opened(source, options)
    swept: dict[str, Any] = {
        name.replace("-", "_"): values.split(",") for name, _, values in (s.partition("=") for s in sweep)
    }
    if linked:
        algorithms, runs, swept = (
            algorithms or ",".join(linked.algorithms),
            runs or linked.runs,
            swept or linked.sweep,
        )
    with progress_bar() as watch:
        comparison = qlearning.compare(experiment, algorithms or (), runs, swept, watch=watch)
    if as_json:
        print_json({"summary": comparison.rows(), "link": query(Document(experiment, comparison.setup))})
    else:
        shown = comparison.summary.drop(columns=["algorithm", *comparison.setup.sweep]).astype(float)
        print(shown.rename_axis(None).to_string(na_rep="–", float_format=words.number))
    if csv:
        try:
            csv.write_bytes(table_csv(comparison.runs, index=False))
        except OSError as error:
            raise InputError(f"{csv} cannot be written: {error.strerror}.") from None
