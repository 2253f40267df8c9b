"""Marking an answer, and the worked answers."""

import math
from collections.abc import Iterator
from typing import Literal

from qlearning.experiment.stepping import story
from qlearning.experiment.stepping.steppers import Stepper
from qlearning.experiment.stepping.working import Working


def mark(working: Working, typed: float) -> Literal["right", "too rough", "wrong"]:
    """Right is to three digits, or as near as the numbers that are shown allow, and not just the old value."""
    update = working.update
    read = max(abs(number or 0) for number in (update.old, update.target, update.reward, update.next_value))
    shown = 10.0 ** (1 - working.digits) * max(abs(update.old), update.alpha * read)
    third_digit = 10.0 ** (math.floor(math.log10(abs(update.new))) - 2) if 0 < abs(update.new) < math.inf else 0
    if not (miss := abs(typed - update.new)) <= 0.501 * third_digit + shown:
        return "wrong"
    return "too rough" if miss > shown and abs(typed - update.old) <= miss else "right"


def worked_answers(stepper: Stepper, steps: range) -> Iterator[str]:
    """Lines of text."""
    for step in map(stepper.step, steps):
        yield from (story.title(step), story.story(step))
        for working in (Working(step, index) for index in range(len(step.updates))):
            yield from (f"  {line}" for line in (story.aside(working), *working.text()) if line)
        if not step.updates or step.unlisted:
            yield f"  … and {step.unlisted:,} more." if step.unlisted else f"  {story.waiting(step)}"
        yield ""
