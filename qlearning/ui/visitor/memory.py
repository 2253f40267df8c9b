"""One budget for all that visitors make the server hold."""

import contextlib
import os
import threading
import weakref
from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

from qlearning.problems import InputError

MB = 2**20
CONTAINER_LIMIT = Path("/sys/fs/cgroup/memory.max")
IDLE_SERVER = 350 * MB  # Python, Streamlit, compiled learners and a class's small problems
SMALL = MB  # no one is refused for this little, so ordinary work goes on when the budget is spent
# Bytes at their peak, as tracemalloc counts them.
PER_ROW = 350  # of a problem's edges or outcomes
PER_TRAINED_MOVE = {"maze": 120, "graph": 320, "mdp": 320}
PER_BYTE_READ = 18


class _Holding(NamedTuple):
    size: int
    release: Callable[[Any], bool] | None


_held: weakref.WeakKeyDictionary[Any, _Holding] = weakref.WeakKeyDictionary()
_lock = threading.RLock()


def budget() -> float:
    """What QLEARNING_MEMORY_MB or else the container allows the server, less what it needs when idle."""
    if given := os.environ.get("QLEARNING_MEMORY_MB"):
        return float(given) * MB - IDLE_SERVER
    with contextlib.suppress(OSError, ValueError):  # no container, or a limit of "max"
        return int(CONTAINER_LIMIT.read_text()) - IDLE_SERVER
    return 2048 * MB


def hold(owner: Any, size: int, release: Callable[[Any], bool] | None = None) -> None:
    """Count `size` bytes for as long as `owner` lives, in place of what it held before, or refuse.

    `release(owner)` is for what can be made again. It frees the memory unless that is in use, and says if it did.
    """
    with _lock:
        before = _held.pop(owner, _Holding(0, None))
        others = list(_held.items())  # the oldest first
        excess = sum(holding.size for _, holding in others) + size - budget()
        if size > before.size + SMALL:
            if excess <= sum(holding.size for _, holding in others if holding.release):
                for other, holding in others:
                    if excess > 0 and holding.release and holding.release(other):
                        excess -= _held.pop(other).size
            if excess > 0:
                _held[owner] = before
                later = "Try again when it is less busy, or run" if size <= budget() else "Run"
                raise InputError(
                    f"This needs about {size // MB:,} MB, which the server does not have free. "
                    f"{later} qlearning on your own computer."
                )
        _held[owner] = _Holding(size, release)
