"""`qlearning gallery`."""

from pathlib import Path
from typing import Any

from qlearning.cli.flags import save
lazy from qlearning.publishing.gallery import site


def declare(commands: Any) -> None:
    parser = commands.add_parser("gallery", help=run.__doc__, description=run.__doc__)
    parser.add_argument("folder", type=Path, metavar="FOLDER", help="where to write it")
    parser.set_defaults(command=run)


def run(folder: Path) -> None:
    """write a static web site of all the examples"""
    for name, content in site():
        save(folder / name, content)
        print(folder / name, flush=True)
