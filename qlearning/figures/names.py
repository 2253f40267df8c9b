"""Long names, cut to fit."""

from collections import Counter
from collections.abc import Sequence


def told_apart(names: Sequence[str], most: int) -> dict[str, str]:
    """Each name that is longer than `most`, cut so as to keep where it differs from the one most like it."""
    ordered, cut = ["", *sorted(names), ""], {}
    for before, name, after in zip(ordered, ordered[1:], ordered[2:], strict=False):
        if len(name) > most:
            shared = max(_shared_letters(name, other) for other in (before, after))
            room = most - most // 4 - 1
            tail = _cut(name[max(name.rfind(" ", 0, shared + 1) + 1, shared - room + 3) :], room)
            cut[name] = _cut(name, most) if shared < most - 2 else f"{name[: most - len(tail) - 1].rstrip()}…{tail}"
    twins = Counter([cut.get(name, name) for name in names])
    for position, name in enumerate(names, 1):
        if twins[cut.get(name, "")] > 1:
            cut[name] = f"{_cut(name, most - len(str(position)) - 1)}#{position}"
    return cut


def _shared_letters(name: str, other: str) -> int:
    return next((at for at, letter in enumerate(name) if letter != other[at : at + 1]), len(name))


def _cut(text: str, most: int) -> str:
    return text if len(text) <= most else text[: most - 1].rstrip() + "…"
