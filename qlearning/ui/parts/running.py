"""The controls of a job: its bar and Stop while it runs, and the way to go on when it does not."""

import time

import streamlit as st

from qlearning.ui.parts import widgets
from qlearning.ui.visitor.jobs import Job
lazy from qlearning import compiling

SILENT_SECONDS = 0.25  # quicker work shows no progress
REPORT_SECONDS = 0.1
WIDTH = 320


class Bar:
    def __init__(self, job: Job) -> None:
        self.job, self._reported = job, 0.0
        self._bar = st.progress(job.progress, job.done_so_far, width=WIDTH)
        st.button("Stop", icon=":material/stop:", on_click=widgets.action(job.stop))

    def follow(self) -> None:
        """Do the work that is wanted, and then draw the page afresh."""
        self.job.run(self._report)
        st.rerun()

    def _report(self) -> bool:
        """This is where Streamlit interrupts, if the visitor does anything else."""
        if time.perf_counter() > self._reported + REPORT_SECONDS:
            job, self._reported = self.job, time.perf_counter()
            text = "Compiling, once…" if compiling.is_compiling() else f"{job.done_so_far} in {job.seconds:.0f} s"
            self._bar.progress(job.progress, text, width=WIDTH)
        return True


def drive(job: Job, doing: str) -> None:
    """Do the work that is wanted here and now, with a bar if it takes a while."""
    job.run_silently(SILENT_SECONDS)
    if job.wanted:
        widgets.verdict(doing)
        Bar(job).follow()


def offer(job: Job, begin: str = "Run") -> None:
    if job.finished:
        return
    if job.spent:
        widgets.note("This has used up one visitor's budget. Run it from Python to go further.")
    else:
        label = "Continue" if job.progress else begin
        st.button(label, type="primary", icon=":material/play_arrow:", on_click=widgets.action(job.start))
