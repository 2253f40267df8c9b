"""The command line. Each command is a module that declares its own flags."""

import argparse
import os
import pkgutil
import re
import sys
from collections.abc import Sequence
from importlib import import_module

from qlearning.cli import app
from qlearning.problems import InputError


def main(arguments: Sequence[str] | None = None) -> int:
    for stream in (sys.stdout, sys.stderr):  # redirected on Windows, they would have no − or α
        if hasattr(stream, "reconfigure"):
            stream.reconfigure(encoding="utf-8", errors="replace")
    options = vars(_parser().parse_args(_with_negatives_attached(sys.argv[1:] if arguments is None else arguments)))
    command = options.pop("command", app.run)
    try:
        command(**options)
    except InputError as error:
        print(f"qlearning: {error}", file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        return 130
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    return 0


def _with_negatives_attached(arguments: Sequence[str]) -> list[str]:
    """argparse would take the value in `--no-edge -inf` or `--initial-q -1e6` for a flag."""
    joined: list[str] = []
    for argument in arguments:
        if joined and re.fullmatch(r"--[\w-]+", joined[-1]) and re.match(r"-(\d|\.\d|inf)", argument, re.IGNORECASE):
            joined[-1] += f"={argument}"
        else:
            joined.append(argument)
    return joined


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser("qlearning", description="See Q-learning work. Alone, opens the dashboard.")
    commands = parser.add_subparsers(metavar="COMMAND")
    for module in (import_module(f"{__name__}.{found.name}") for found in pkgutil.iter_modules(__path__)):
        if hasattr(module, "declare"):
            module.declare(commands)
    return parser
