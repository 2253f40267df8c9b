"""The audit's report, for a terminal and for a notebook."""

import textwrap
from html import escape

from qlearning.marking.audit.diagnosis import Diagnosis

NO_CAUSE = (
    "The audit names no cause for this step. A reward that the loop changes, planning, replay, traces or a second "
    "table would all show like this, and so would a mistake that it does not know."
)


class Report(Diagnosis):
    def _paragraphs(self) -> list[tuple[str, str]]:
        """Each with the line of code that goes with it, if any."""
        paragraphs = [(f"{fault.code}: {fault.message} Write:", fault.line) for fault in self.faults]
        if self.unexplained:
            paragraphs.append((f"{self.unexplained.message} {NO_CAUSE}", ""))
        return paragraphs

    def __repr__(self) -> str:
        parts = [textwrap.fill(text, 100) + f"\n    {line}" * bool(line) for text, line in self._paragraphs()]
        return "\n\n".join([self.headline, *parts])

    def _repr_html_(self) -> str:
        parts = [
            f"<p>{escape(text)}</p>" + f"<pre>{escape(line)}</pre>" * bool(line) for text, line in self._paragraphs()
        ]
        return f"<p><b>{escape(self.headline)}</b></p>{''.join(parts)}"
