"""What the commands print alike."""

import json
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

lazy from tqdm import tqdm

from qlearning.problems import words


@contextmanager
def progress_bar() -> Iterator[Callable[[Any], None] | None]:
    if not sys.stderr.isatty():
        yield None
        return

    with tqdm(total=1, bar_format="{percentage:3.0f}%|{bar}| {elapsed} {desc}", leave=False, delay=0.2) as bar:

        def watch(work: Any) -> None:
            bar.set_description_str(words.count(work.updates, "update"), refresh=False)
            bar.update(work.progress - bar.n)

        yield watch


def print_json(content: dict[str, Any]) -> None:
    print(json.dumps(content, allow_nan=False))


def outcome(answer: Any) -> dict[str, Any]:
    return {name: getattr(answer, name) for name in ("verdict", "path", "reaches_goal", "goal_chance", "value", "best")}


def coded(notes: Sequence[Any]) -> list[dict[str, str]]:
    return [{"code": note.code, "message": note.message} for note in notes]
