"""One budget for all that visitors make the server hold."""

import contextlib
import ctypes
import gc
import mmap
import os
import platform
import threading
import weakref
from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

from qlearning.problems import InputError, Problem

MB = 2**20
CONTAINER_LIMIT = Path("/sys/fs/cgroup/memory.max")
IDLE_SERVER = 400 * MB  # Python, Streamlit, compiled learners and a class's small problems
RESERVE = 65 * MB  # for what comes unannounced, such as an upload on its way
SMALL = MB  # no one is refused for this little, so ordinary work goes on when the budget is spent
# Bytes at their peak, as tracemalloc counts them.
PER_ROW = 350  # of a problem's edges or outcomes
PER_TRAINED_MOVE = {"maze": 120, "graph": 320, "mdp": 320}
PER_BYTE_READ = 18

# Left to itself, glibc keeps what is freed, in a heap for each thread, and the server outgrows what is counted here.
_glibc = ctypes.CDLL("libc.so.6") if platform.libc_ver()[0] == "glibc" else None
M_MMAP_THRESHOLD = -3
if _glibc:
    _glibc.mallopt(M_MMAP_THRESHOLD, MB)


class _Holding(NamedTuple):
    size: int
    release: Callable[[Any], bool] | None


_held: weakref.WeakKeyDictionary[Any, _Holding] = weakref.WeakKeyDictionary()
_lock = threading.RLock()


def budget() -> float:
    """What QLEARNING_MEMORY_MB or else the container allows the server, less what it needs anyway."""
    if given := os.environ.get("QLEARNING_MEMORY_MB"):
        return float(given) * MB - IDLE_SERVER - RESERVE
    with contextlib.suppress(OSError, ValueError):  # no container, or a limit of "max"
        return int(CONTAINER_LIMIT.read_text()) - IDLE_SERVER - RESERVE
    return 2048 * MB


def size_of(problem: Problem) -> int:
    return len(getattr(problem, problem.content)) * PER_ROW


def size_trained(problem: Problem) -> int:
    """A slippery maze's moves have three outcomes each. The other kinds count their outcomes as moves."""
    return problem.size * PER_TRAINED_MOVE[problem.kind] * (2 if problem.kind == "maze" and problem.stochastic else 1)


def hold(owner: Any, size: int, release: Callable[[Any], bool] | None = None) -> None:
    """Count `size` bytes for as long as `owner` lives, in place of what it held before, or refuse.

    `release(owner)` is for what can be made again. It frees the memory unless that is in use, and says if it did.
    """
    with _lock:
        before = _held.pop(owner, _Holding(0, None))
        if size > before.size + SMALL and not _make_room(size, before.size):
            _held[owner] = before
            later = "Try again when it is less busy, or run" if size <= budget() else "Run"
            raise InputError(
                f"This needs about {size // MB:,} MB, which the server does not have free. "
                f"{later} qlearning on your own computer."
            )
        _held[owner] = _Holding(size, release)


def resident() -> int:
    """The server's own size, where the system tells."""
    with contextlib.suppress(OSError):
        return int(Path("/proc/self/statm").read_text().split()[1]) * mmap.PAGESIZE
    return 0


def _make_room(size: int, present: int) -> bool:
    """Release the oldest first, and none in vain. `present` is the part of `size` that is in memory already."""

    def lacking() -> float:
        counted = sum(holding.size for holding in _held.values())
        return max(counted, resident() - IDLE_SERVER - present) + size - budget()

    if (lack := lacking()) <= 0 or size > budget():
        return lack <= 0
    spare = {other: holding for other, holding in _held.items() if holding.release and holding.size > SMALL}
    if lack <= sum(holding.size for holding in spare.values()):
        for other, holding in spare.items():
            if lack > 0 and holding.release and holding.release(other):
                lack -= _held.pop(other).size
    spare.clear()
    if lacking() > 0:
        gc.collect()  # what was released, and the work of visitors who have left, is held in cycles
        if _glibc:
            _glibc.malloc_trim(0)
    return lacking() <= 0
