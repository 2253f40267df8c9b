"""One step on the page: the way to others, the board, the equation and the table."""

from collections.abc import Callable

import streamlit as st

from qlearning.experiment.stepping import story
from qlearning.experiment.stepping.step import Step
from qlearning.experiment.stepping.steppers import Stepper
from qlearning.experiment.stepping.working import Working, rule_source
from qlearning.figures import steps as figures
from qlearning.ui.pages.steps import place, quiz
from qlearning.ui.pages.steps.source import Source
from qlearning.ui.parts import components, widgets


class Explanation:
    def __init__(self, source: Source, stepper: Stepper) -> None:
        self.source, self.stepper, self.place = source, stepper, place.current()
        self.step: Step = stepper.step(min(self.place.step, stepper.steps))
        self.index = min(self.place.update, max(len(self.step.updates) - 1, 0))
        self.working = Working(self.step, self.index) if self.step.updates else None
        self.is_latest = self.step.number == stepper.steps
        came_to = self.step.taken.next_state if self.step.taken else self.step.problem.model.start
        self.agent = source.agent if self.is_latest and source.agent is not None else came_to

    @property
    def title(self) -> str:
        return story.title(self.step)

    @property
    def _lists_updates(self) -> bool:
        """Whether this learner's steps may make several, which stand under the board."""
        learner = self.step.algorithm
        return learner.traces or learner.plans or learner.n_step or learner.whole_episodes

    def _is_hidden(self, index: int) -> bool:
        return self.place.quiz and index < len(self.step.updates) and quiz.answer_to(self.step, index) is None

    def controls(self) -> None:
        stepper, step = self.stepper, self.step

        def shift(by: int) -> None:  # from where the last click led, which may not have been drawn yet
            place.go(min(min(place.current().step, stepper.steps) + by, stepper.steps))

        # A quiz asks about each update in turn, but for those that are only recalled.
        asks_more = self.place.quiz and self.index + 1 < len(step.updates) and not step.algorithm.plans

        def onward() -> None:
            place.go(step.number, self.index + 1) if asks_more else shift(1)

        def button(label: str, icon: str, act: Callable[[], None], disabled: bool, **style: str) -> None:
            st.button(label, icon=f":material/{icon}:", on_click=widgets.action(act), disabled=disabled, **style)  # type: ignore[arg-type]

        def counter(name: str, value: int, least: int, most: int | None, write: Callable[[int], None]) -> None:
            label, most = (name, None) if most is None or most < value else (f"{name}, of {most:,}", most)
            widgets.bound(st.number_input, label, name, value, write, min_value=least, max_value=most, width=124)

        length = int(stepper.lengths[step.episode - 1]) if step.episode <= len(stepper.lengths) else None
        within = step.taken.within if step.taken else 0
        with st.container(width="content"):
            if len(step.updates) > 1:
                counter("Update", self.index + 1, 1, len(step.updates), lambda nth: place.go(step.number, nth - 1))
        counter("Episode", step.episode, 1, stepper.episodes, lambda episode: place.go(stepper.locate(episode)))
        counter("Step", within, 0, length, lambda within: place.go(stepper.locate(step.episode, within)))
        with st.container(horizontal=True, gap="xsmall", width="content"):  # at the edge, where nothing shifts them
            button("Back", "chevron_left", lambda: shift(-1), not step.number)
            button("Next", "chevron_right", onward, self.is_latest and not asks_more, type="primary")
            button("Next change", "last_page", lambda: place.go(stepper.next_change(step.number)), self.is_latest)

    def board(self) -> None:
        step, source = self.step, self.source
        hidden = any(map(self._is_hidden, range(len(step.updates))))
        shown = figures.board(step, self.agent, hidden, source.seen)
        shown |= {"height": 290 if self._lists_updates else 470} | source.board
        components.board(f"steps-{self.place.source}", shown, edits=source.edits)

    def update(self) -> None:
        step, working, hidden = self.step, self.working, self._is_hidden(self.index)
        widgets.note(story.story(step), "story")
        with st.container(gap="xsmall"):  # one slot, whatever it holds
            if aside := story.aside(working) if working else step.taken and story.waiting(step):
                widgets.note(aside, "aside")
            if working:
                st.html(figures.equation(working, hidden))
            if working and self.place.quiz:
                quiz.show(working)
            widgets.show_error()
            if self.is_latest and self.source.note:
                widgets.note(self.source.note, "turn")
        state = int(step.state_of[step.taken.move]) if step.taken else self.agent
        st.html(figures.Excerpt(step, working, state, hidden).html())
        costs = " The rule sees costs as negative rewards, and so does this table." * step.problem.model.costs
        st.caption(self.source.caption + costs)
        with st.expander("The code that makes this update", type="compact"):
            st.code(rule_source(step.era.settings.algorithm))

    def other_updates(self) -> None:
        if len(self.step.updates) > 1:
            st.html(figures.updates(self.step, self.index, self._is_hidden))
