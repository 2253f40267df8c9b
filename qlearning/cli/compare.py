"""`qlearning compare`."""

from pathlib import Path
from typing import Any

from qlearning.cli.flags import add_command, opened, save
from qlearning.cli.output import coded, print_json, progress_bar
from qlearning.experiment.comparison_setup import MEASURES, ComparisonSetup, sweep_values
from qlearning.files.documents import Document, query
from qlearning.problems import words
lazy from qlearning.experiment.comparison import Comparison
lazy from qlearning.files.exports import table_csv


def declare(commands: Any) -> None:
    parser = add_command(commands, "compare", run, learns=True)
    parser.add_argument("--algorithms", default=(), metavar="A,B", help="the learners to compare")
    parser.add_argument("--runs", type=int, metavar="N", help="seeds for each (default 30)")
    parser.add_argument("--sweep", action="append", default=[], metavar="NAME=A,B", help="a setting and its values")
    parser.add_argument("--measure", choices=MEASURES, help="what the headline compares, and the link's chart shows")
    parser.add_argument("--state", help="for the measure action: the state; the start unless given")
    parser.add_argument("--action", help="for the measure action: the action")
    parser.add_argument("--csv", type=Path, metavar="FILE", help="write a row for each run")
    parser.add_argument("--html", type=Path, metavar="FILE", help="write a web page of the comparison")


def run(source: str, as_json: bool, sweep: list[str], csv: Path | None, html: Path | None, **options: Any) -> None:
    """run learners or settings over many seeds"""
    asked = {name: options.pop(name) for name in ComparisonSetup.model_fields if name in options}
    experiment, linked = opened(source, options)
    texts = {name.replace("-", "_"): text for name, _, text in (each.partition("=") for each in sweep)}
    swept = {name: sweep_values(name, text) for name, text in texts.items()}
    comparison = Comparison(experiment, (linked or ComparisonSetup()).overridden(**asked, sweep=swept))
    with progress_bar() as watch:
        comparison.run(watch=watch)
    if as_json:
        said = {"headline": comparison.headline, "findings": coded(comparison.findings)}
        print_json({"summary": comparison.rows(), **said, "link": query(Document(experiment, comparison.setup))})
    else:
        shown = comparison.summary.drop(columns=["algorithm", *comparison.setup.sweep]).astype(float)
        print(shown.rename_axis(None).to_string(na_rep="–", float_format=words.number))
        notes = [finding.message for finding in comparison.findings]
        print("\n".join([comparison.headline, *comparison.remarks, *notes, comparison.what_ran]))
    if csv:
        save(csv, table_csv(comparison.runs, index=False))
    if html:
        save(html, comparison.to_html().encode())
