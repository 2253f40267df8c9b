"""Controls that show the session's state and write back to it, and text that stays text."""

import zlib
from collections.abc import Callable
from html import escape
from typing import Any

import streamlit as st

from qlearning.problems import InputError
from qlearning.problems.record import Record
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
    """A widget that shows `shown` and hands each change to `write`. What that refuses stays, with the reason."""
    visitor = session.current()
    key = f"{visitor.page}.{key}"  # the same key on another page would be a new, blank widget
    if widget in (st.pills, st.segmented_control):  # these remember a choice by its label, which may change
        key += f" {zlib.crc32(repr(list(map(style.get('format_func', str), style['options']))).encode())}"

    def changed() -> None:
        visitor.delivered[key] = st.session_state[key]
        visitor.on_its_way.pop(key, None)
        try:
            write(st.session_state[key])
        except InputError as error:
            visitor.refused = {key: str(error)}

    refusal = visitor.refused.get(key)
    retypable = refusal and widget in (st.text_input, st.text_area, st.number_input)
    # A run that is overtaken may never reach the browser, so a value is sent until a run has ended with it.
    if key not in st.session_state or not (
        retypable or st.session_state[key] == shown == visitor.delivered.get(key, ...)
    ):
        st.session_state[key] = visitor.on_its_way[key] = shown
        visitor.delivered.pop(key, None)
    widget(label, key=key, on_change=action(changed), **style)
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
        widget, style = (
            st.selectbox,
            {"options": choices, "index": None if optional else 0, "filter_mode": None} | style,
        )
    else:
        number = int if int in kinds else float
        low, high = (None if end is None or abs(end) >= 1e15 else number(end) for end in record.bounds(name))
        widget, value = st.number_input, None if value is None else number(value)
        style |= {"min_value": low, "max_value": high, "value": None if optional else "min"}
        style |= {} if number is int else {"format": "%g", "step": 0.05 if high == 1 else 0.5}
    bound(
        widget,
        info.title or name,
        f"{prefix}.{name}",
        value,
        lambda new: change(**{name: new}),
        help=info.description,
        **style,
    )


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
