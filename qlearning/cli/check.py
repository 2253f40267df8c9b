"""`qlearning check`."""

import sys
from dataclasses import asdict
from pathlib import Path
from typing import Any

from qlearning.cli.flags import add_command, opened
from qlearning.cli.output import coded, outcome, print_json
from qlearning.problems import InputError, words
lazy from qlearning.api.marking import check
lazy from qlearning.files.hand_ins import sheet_csv
lazy from qlearning.marking.marking import Marking
lazy from qlearning.marking.sheets import Sheet


def declare(commands: Any) -> None:
    parser = add_command(commands, "check", run, learns=False)
    parser.add_argument("tables", metavar="TABLE", nargs="+", help="files, folders or zips, or - for standard input")
    parser.add_argument("--holds", choices=("q", "values", "policy"), help="what the tables hold, if it is unclear")
    parser.add_argument("--order", metavar="MOVES", help="the moves in the tables' columns, such as left,down,right,up")
    parser.add_argument("--csv", metavar="FILE", help="save a sheet with a row for each table")


def run(
    source: str, tables: list[str], holds: str | None, order: str | None, csv: str | None, as_json: bool, **options: Any
) -> None:
    """mark a Q-table, state values or a policy from your own code, or those of a whole class"""
    given = [sys.stdin.buffer if table == "-" else Path(table) for table in tables]
    marked = check(
        opened(source, options).experiment,
        given if csv or given[1:] else given[0],
        holds=holds,
        order=order,
        sheet=options.get("sheet"),
    )
    if not isinstance(marked, Sheet):
        _print_marking(marked, as_json)
        return
    _print_sheet(marked, as_json)
    if csv:
        try:
            Path(csv).write_bytes(sheet_csv(marked))
        except OSError as error:
            raise InputError(f"{csv} cannot be written: {error.strerror}.") from None


def _print_marking(marking: Marking, as_json: bool) -> None:
    worst = marking.differences.head(20)
    if as_json:
        entries = worst.astype(object).where(worst.notna(), None).to_dict("records")
        counts = {"wrong_entries": len(marking.differences), "share_right": marking.share_right, "differences": entries}
        print_json(outcome(marking) | {"causes": coded(marking.causes), "notes": marking.notes} | counts)
        return
    print("\n".join([marking.headline, *marking.remarks]))
    if len(worst):
        print(worst.to_string(index=False, na_rep="–", float_format=words.number))


def _print_sheet(sheet: Sheet, as_json: bool) -> None:
    if as_json:
        print_json({"rows": list(map(asdict, sheet.rows))})
        return
    lines = [["file", "optimal", "value", "right", "identical to", "cause"]]
    for row in sheet.rows:
        value = "–" if row.value is None else words.number(row.value)
        marks = (
            ["–"] * 3 if row.error else ["yes" if row.optimal else "no", value, f"{int(100 * (row.share_right or 0))}%"]
        )
        lines.append([_printable(cell) for cell in (row.file, *marks, row.identical_to, row.error or row.cause)])
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    print(
        "\n".join([sheet.headline, *("  ".join(map(str.ljust, line, widths, strict=True)).rstrip() for line in lines)])
    )


def _printable(text: str) -> str:
    """A file's name must not steer the terminal."""
    return "".join(sign if sign.isprintable() else "?" for sign in text)
