"""Controls that show the session's state and write back to it, and text that stays text."""

from collections.abc import Callable
from html import escape
from typing import Any

import streamlit as st

from qlearning.files.tables import cell_text
from qlearning.problems import InputError
from qlearning.problems.record import Record
from qlearning.ui.parts.sheets import cells
from qlearning.ui.visitor import session


def action(act: Callable[..., object], *arguments: Any, **named: Any) -> Callable[[], None]:
    """A callback whose refusal is shown, with the work left as it was."""

    def callback() -> None:
        visitor = session.current()
        with visitor.lock:
            session.current()  # Streamlit ends a run here if the next has overtaken it meanwhile
            visitor.error, visitor.refused = "", {}
            try:
                act(*arguments, **named)
            except InputError as error:
                visitor.error = str(error)

    return callback


def bound(
    widget: Callable[..., Any], label: str, key: str, shown: Any, write: Callable[[Any], object], **style: Any
) -> None:
    """A widget that shows `shown` and hands each change to `write`. What that refuses stays, with the reason.

    Streamlit takes the report of a widget that is behind for a change. So no widget's value is ever set from here:
    one that has to show another value is replaced, and only the person can make it differ from what it was.
    """
    visitor, options = session.current(), list(style.get("options", ()))
    key, labels = f"{visitor.page}.{key}", list(map(style.get("format_func", str), options))
    known, refusal = visitor.controls.get(key), visitor.refused.get(key)
    retypable = refusal and widget in (st.text_input, st.text_area, st.number_input)
    stays = known and known.labels == labels and (retypable or known.value == shown)
    control = visitor.controls[key] = known if known and stays else session.Control(shown, labels)

    def changed() -> None:
        if (given := st.session_state.get(control.key, control.value)) != control.value:
            control.value = given
            try:
                write(given)
            except InputError as error:
                visitor.refused = {key: str(error)}

    if widget in (st.selectbox, st.radio):
        style["index"] = options.index(shown) if shown in options else None
    else:
        style["default" if "options" in style else "value"] = control.value
    held = widget(label, key=control.key, on_change=action(changed), **style)
    if not stays:
        control.value = held
    elif held != control.value:  # the run that was to hand this change on was overtaken
        action(changed)()
        st.rerun()
    if refusal:
        note(refusal, "error")


def field(record: Record, name: str, change: Callable[..., object], prefix: str, **style: Any) -> None:
    """The control for one field of a record, with the label, help and bounds that it declares."""
    info, value = type(record).model_fields[name], getattr(record, name)
    kinds, choices = record.types(name), record.choices(name)
    optional = type(None) in kinds
    widget: Callable[..., Any]
    if bool in kinds:
        widget, value = st.toggle, bool(value)
        style.pop("placeholder", None)
    elif choices:
        title, left_out = style.get("format_func", str), style.get("placeholder", "auto")
        style["format_func"] = lambda choice: left_out if choice is None else title(choice)
        widget, style = st.selectbox, style | {"options": [None] * optional + choices, "filter_mode": None}
    elif optional:  # a number input that begins with a number cannot be emptied
        widget, value = st.text_input, cell_text(value)
    else:
        number = int if int in kinds else float
        low, high = (None if end is None or abs(end) >= 1e15 else number(end) for end in record.bounds(name))
        widget, value = st.number_input, number(value)
        style |= {"min_value": low, "max_value": high}
        style |= {} if number is int else {"format": "%g", "step": 0.05 if high == 1 else 0.5}

    def write(new: Any) -> None:
        change(**{name: cells.number(new.strip()) if widget is st.text_input else new})

    bound(widget, info.title or name, f"{prefix}.{name}", value, write, help=info.description, **style)


def menu(label: str, icon: str, key: str, **style: Any) -> Any:
    """A popover whose `open` says whether it is worth filling."""
    return st.popover(label, icon=f":material/{icon}:", key=key, on_change=action(lambda: None), **style)


def dialog(title: str) -> Callable[[Callable[[], None]], Callable[[], None]]:
    """Like `st.dialog`, but it stays open through reruns, until it is dismissed or opens a problem."""

    def decorate(fill: Callable[[], None]) -> Callable[[], None]:
        close = action(lambda: setattr(session.current(), "dialog", None))
        shown = st.dialog(title, width="large", on_dismiss=close)(fill)
        return lambda: setattr(session.current(), "dialog", shown)

    return decorate


# Markdown would act on what people type, even when escaped, so their text goes in as HTML.


def verdict(text: str, mood: str = "") -> None:
    st.html(f'<h1 class="verdict {mood}" role="status">{escape(text)}</h1>')


def note(text: str, mood: str = "") -> None:
    role = ' role="alert"' if mood == "error" else ""
    st.html(f'<p class="note {mood}"{role}>{escape(text)}</p>')


def show_error() -> None:
    if error := session.current().error:
        note(error, "error")
