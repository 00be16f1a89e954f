"""Widgets that show a value kept elsewhere, and hand back each change.

Streamlit forgets a widget's value on a page switch, so the visitor's study is the one source of truth.
A change that the engine refuses leaves a complaint beside its control, and the widget springs back.
"""

import math
import zlib
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from functools import partial
from typing import Any

import streamlit as st

from swarmfit.data.reader import FILE_TYPES
from swarmfit.errors import InputError
from swarmfit.study.spec import Study
from ui.state.hosting import limits
from ui.state.visitor import Visitor
from ui.widgets.text import advice


def key_of(name: str) -> int:
    """For a widget's key, which cannot hold a user's text."""
    return zlib.crc32(name.encode())


def attempt(key: str, action: Callable[..., object], *arguments: Any) -> None:
    """A refusal is shown by `complaint`, under the same key."""
    st.session_state.pop(f"complaint_{key}", None)
    try:
        action(*arguments)
    except InputError as error:
        st.session_state[f"complaint_{key}"] = str(error)


def complaint(key: str, stays: bool = False) -> None:
    if message := (st.session_state.get if stays else st.session_state.pop)(f"complaint_{key}", None):
        show_refusal(message)


def show_refusal(message: str) -> None:
    st.error(advice(message), icon=":material/error:")


def button(label: str, key: str, action: Callable[[], object], **options: Any) -> None:
    st.button(label, key=key, on_click=attempt, args=(key, action), **options)
    complaint(key)


def control(
    widget: Callable[..., Any], label: str, key: str, value: Any, change: Callable[[Any], object], **options: Any
) -> None:
    # On every run: a browser that missed the value once would show the widget's default, and send that back.
    st.session_state[key] = value
    widget(label, key=key, on_change=lambda: attempt(key, change, st.session_state[key]), **options)
    complaint(key)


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
    label: str,
    name: str,
    receive: Callable[[str, bytes], None],
    types: Iterable[str] = FILE_TYPES,
    on_remove: Callable[[], None] = lambda: None,
    **options: Any,
) -> None:
    """A refusal stays for as long as its file does."""
    key, most = _box_key(name), limits().upload_bytes

    def on_change() -> None:
        file = st.session_state[key]
        attempt(key, partial(receive, file.name, file.getvalue()) if file else on_remove)

    megabytes = math.ceil(most / 1e6) if math.isfinite(most) else None
    file = st.file_uploader(label, list(types), key=key, on_change=on_change, max_upload_size=megabytes, **options)
    complaint(key, stays=file is not None)


def empty_box(name: str) -> None:
    """So that no file's name stands over what came from elsewhere. Only a new key empties a box."""
    if st.session_state.get(_box_key(name)):
        st.session_state[f"emptied_{name}"] = st.session_state.get(f"emptied_{name}", 0) + 1


def forget_complaint(box: str) -> None:
    st.session_state.pop(f"complaint_{_box_key(box)}", None)


def _box_key(name: str) -> str:
    return f"{name}{st.session_state.get(f'emptied_{name}', '')}"


def paste_box(key: str, receive: Callable[[str, bytes], None], instead_of: str) -> None:
    def on_click() -> None:
        empty_box(instead_of)
        attempt(f"use_{key}", receive, "pasted.txt", st.session_state[f"pasted_{key}"].encode())

    with st.form(f"paste_{key}", border=False, clear_on_submit=True):
        st.text_area("Cells from a spreadsheet, with their names in the first row", key=f"pasted_{key}", height=100)
        st.form_submit_button("Use these rows", key=f"use_{key}", on_click=on_click)
    complaint(f"use_{key}")
