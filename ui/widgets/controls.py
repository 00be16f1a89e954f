"""Widgets that show a value kept elsewhere, and hand back each change.

Streamlit forgets a widget's value on a page switch, so the visitor's study is the one source of truth.
A change that the engine refuses leaves a complaint, and the widget springs back.
"""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from typing import Any

import streamlit as st

from swarmfit.data.reader import FILE_TYPES
from swarmfit.errors import InputError
from swarmfit.study.spec import Study
from ui.state.visitor import Visitor


def attempt(action: Callable[..., object], *arguments: Any) -> None:
    try:
        action(*arguments)
    except InputError as error:
        st.session_state["complaint"] = str(error)


def control(
    widget: Callable[..., Any], label: str, key: str, value: Any, change: Callable[[Any], object], **options: Any
) -> None:
    # On every run: a browser that missed the value once would show the widget's default, and send that back.
    st.session_state[key] = value
    widget(label, key=key, on_change=lambda: attempt(change, st.session_state[key]), **options)


def choice(
    label: str,
    key: str,
    value: Any,
    change: Callable[[Any], object],
    names: Mapping[Any, str],
    widget: Callable[..., Any] = st.selectbox,
    **options: Any,
) -> None:
    """One of several values, None among them if need be, each shown by its name."""
    values = {name: value for value, name in names.items()}
    control(widget, label, key, names[value], lambda name: change(values[name]), options=list(values), **options)


@dataclass(frozen=True)
class Fields:
    """Controls for the fields of one group of the study's settings."""

    visitor: Visitor
    prefix: str
    settings: Any
    with_changes: Callable[..., Study]

    def set(self, **changes: Any) -> None:
        # From the study as it is now: several controls can change in one interaction.
        self.visitor.study = self.with_changes(self.visitor.study, **changes)

    def control(self, widget: Callable[..., Any], label: str, name: str, **options: Any) -> None:
        value = getattr(self.settings, name)
        value = list(value) if isinstance(value, tuple) else value
        control(widget, label, f"{self.prefix}_{name}", value, lambda new: self.set(**{name: new}), **options)

    def choice(self, label: str, name: str, names: Mapping[Any, str], **options: Any) -> None:
        choice(
            label,
            f"{self.prefix}_{name}",
            getattr(self.settings, name),
            lambda new: self.set(**{name: new}),
            names,
            **options,
        )


def data_fields(visitor: Visitor) -> Fields:
    """Each table has its own widgets, so a click while a new one loads cannot send back the old one's choices."""
    return Fields(visitor, f"data_{visitor.source.digest[:8]}", visitor.study.data, Study.with_data)


def file_box(
    label: str, key: str, receive: Callable[[str, bytes], None], types: Iterable[str] = FILE_TYPES, **options: Any
) -> None:
    def on_change() -> None:
        if file := st.session_state[key]:
            attempt(receive, file.name, file.getvalue())

    st.file_uploader(label, type=list(types), key=key, on_change=on_change, **options)


def paste_box(key: str, receive: Callable[[str, bytes], None]) -> None:
    def on_click() -> None:
        attempt(receive, "pasted.txt", st.session_state[f"pasted_{key}"].encode())

    with st.form(f"paste_{key}", border=False, clear_on_submit=True):
        st.text_area("Cells from a spreadsheet, with their names in the first row", key=f"pasted_{key}", height=100)
        st.form_submit_button("Use these rows", key=f"use_{key}", on_click=on_click)
