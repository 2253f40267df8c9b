"""How compiled code is built, cached, and stood in for while it compiles."""

import hashlib
import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from functools import cache
from pathlib import Path
from typing import Any

import numba
import numpy as np
from numba.extending import overload, register_jitable

index: Any = np.uint32  # unsigned, so that no lookup has to allow for counting from the end

# Without reference counting, a tuple of arrays costs nothing to pass on. In return, compiled code
# cannot allocate: callers hand it every array.
_OPTIONS = {"_nrt": False, "error_model": "numpy"}
_interpreting = ContextVar("interpreting", default=False)
_waited = ContextVar("waited", default=0.0)
_wanted: dict[Kernel, tuple[Any, ...]] = {}
_compiling: list[Kernel] = []
_compiler = ThreadPoolExecutor(1, "compiler")
_lock = threading.Lock()


def inlined[Function: Callable[..., Any]](function: Function) -> Function:
    """Plain Python when Python calls it, and part of the machine code when a kernel does."""
    return register_jitable(forceinline=True, **_OPTIONS)(function)


def interpreted_only[Function: Callable[..., Any]](function: Function) -> Function:
    """Plain Python when Python calls it, and nothing at all in a kernel."""
    overload(function, strict=False, jit_options=_OPTIONS | {"forceinline": True})(lambda *types: lambda *values: None)
    return function


@cache
def _digest(folder: Path) -> str:
    """Of the files in a folder that hold compiled code."""
    sources = (path.read_bytes() for path in sorted(folder.glob("*.py")))
    return hashlib.sha256(b"".join(text for text in sources if __name__.encode() in text)).hexdigest()[:12]


class Kernel:
    """A function that is compiled on first use, kept on disk, and run without the interpreter's lock.

    Numba's cache notices changes in the function's own file only. So its name there holds a digest of the
    files beside it, and all that a kernel calls has to be in its own folder.
    """

    def __init__(self, function: Callable[..., Any]) -> None:
        function.__qualname__ = f"{function.__name__}_{_digest(Path(function.__code__.co_filename).parent)}"
        self.function = function
        try:
            self.compiled = self._dispatcher(cache=True)
        except RuntimeError:  # no folder is writable, so each process compiles for itself
            self.compiled = self._dispatcher(cache=False)

    def _dispatcher(self, cache: bool) -> Any:
        return numba.njit(self.function, cache=cache, nogil=True, **_OPTIONS)

    def compile(self, types: tuple[Any, ...]) -> None:
        try:
            self.compiled.compile(types)
        except Exception:  # a damaged cache can raise anything; a fault of ours is raised again below
            if self.ready:  # it only could not be saved
                return
            with suppress(OSError):
                self.compiled.recompile()  # empties the cache
                self.compiled.compile(types)
            if not self.ready:
                self.compiled = self._dispatcher(cache=False)
                self.compiled.compile(types)

    @property
    def ready(self) -> bool:
        return bool(getattr(self.compiled, "overloads", True))  # there are none to have with Numba switched off

    def __call__(self, *arguments: Any) -> Any:
        if self.ready:
            return self.compiled(*arguments)
        types = tuple(map(numba.typeof, arguments))
        if not _interpreting.get():
            began = time.perf_counter()
            _compiling.append(self)
            try:
                self.compile(types)
            finally:
                _compiling.remove(self)
            _waited.set(_waited.get() + time.perf_counter() - began)
            return self.compiled(*arguments)
        with _lock:
            _wanted[self] = types
        with np.errstate(over="ignore", invalid="ignore"):  # the random generator wraps around on purpose
            return self.function(*arguments)


def is_compiling() -> bool:
    """Whether any thread is waiting for a kernel."""
    return bool(_compiling)


def seconds_waited() -> float:
    """How long this thread has spent compiling or loading kernels, which is not training time."""
    return _waited.get()


@contextmanager
def without_waiting() -> Iterator[None]:
    """Run kernels that are not yet compiled as plain Python, which gives the same bits, slowly."""
    token = _interpreting.set(True)
    try:
        yield
    finally:
        _interpreting.reset(token)


def compile_in_background() -> list[Future[Any]]:
    """Start on the kernels that had to be run as plain Python."""
    with _lock:
        jobs = [_compiler.submit(kernel.compile, types) for kernel, types in _wanted.items()]
        _wanted.clear()
    return jobs
