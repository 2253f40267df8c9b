"""Work that is tried for a moment unasked, and after that goes on only on request and within a budget."""

import contextlib
import threading
import time
from abc import ABC, abstractmethod
from collections.abc import Callable

import streamlit as st

from qlearning.ui.parts import widgets
from qlearning.ui.visitor.training import BUDGET_SECONDS
lazy from qlearning import compiling

SILENT_SECONDS = 0.25  # quicker work shows no progress
UNASKED_SECONDS = 1.5
REPORT_SECONDS = 0.1


class _Pause(Exception):
    pass


class Job(ABC):
    """A rerun may begin while the last one still works, so what is worked on is touched only under `lock`."""

    def __init__(self, small: bool) -> None:
        self.seconds = 0.0
        self.allowed = UNASKED_SECONDS if small else 0.0  # it runs until it has taken this long
        self.lock = threading.RLock()

    @property
    @abstractmethod
    def progress(self) -> float:
        """From 0 to 1, and 1 only when it is done."""

    @property
    @abstractmethod
    def done_so_far(self) -> str: ...

    @abstractmethod
    def work(self, watch: Callable[[object], None]) -> None:
        """Carry on to the end, calling `watch` often. If that raises, keep what is done."""

    @property
    def wanted(self) -> bool:
        return self.progress < 1 and self.seconds < self.allowed

    def start(self) -> None:
        self.allowed = BUDGET_SECONDS

    def stop(self) -> None:
        self.allowed = 0.0

    def run(self, carry_on: Callable[[], bool]) -> None:

        last = waited = 0.0

        def watch(_: object) -> None:
            nonlocal last, waited
            now, before, waited = time.perf_counter(), waited, compiling.seconds_waited()
            if not compiling.is_compiling():  # that wait is not the visitor's work
                self.seconds += max(now - last - (waited - before), 0)
            last = now
            if self.progress < 1 and not (self.wanted and carry_on()):
                raise _Pause

        with self.lock, contextlib.suppress(_Pause):
            last, waited = time.perf_counter(), compiling.seconds_waited()
            if self.wanted:
                self.work(watch)


def drive(job: Job, doing: str) -> None:
    """Do the work that is wanted. If it takes a while, show a bar and Stop, and draw the page afresh afterwards."""

    with job.lock:  # an interrupted rerun may still be putting its work away
        silent_until = time.perf_counter() + SILENT_SECONDS
    job.run(lambda: time.perf_counter() < silent_until and job.allowed <= UNASKED_SECONDS)
    if not job.wanted:
        return
    widgets.verdict(doing)
    bar, reported = st.progress(job.progress, job.done_so_far, width=320), 0.0
    st.button("Stop", icon=":material/stop:", on_click=widgets.action(job.stop))

    def report() -> bool:
        """This is where Streamlit interrupts, if the visitor does anything else."""
        nonlocal reported
        if time.perf_counter() > reported + REPORT_SECONDS:
            reported = time.perf_counter()
            text = "Compiling, once…" if compiling.is_compiling() else f"{job.done_so_far} in {job.seconds:.0f} s"
            bar.progress(job.progress, text, width=320)
        return True

    job.run(report)
    st.rerun()


def offer(job: Job) -> None:
    """The way to go on with unfinished work."""
    if job.seconds >= BUDGET_SECONDS:
        widgets.note("This has used up one visitor's budget. Run it from Python to go further.")
    else:
        label = "Continue" if job.progress else "Run"
        st.button(label, type="primary", icon=":material/play_arrow:", on_click=widgets.action(job.start))
