"""What the checks found, each with its remedy one click away."""

from functools import partial

import streamlit as st

from swarmfit.notes import Note, sentences
from swarmfit.study.checks.check import Check
from ui.state.visitor import Visitor
from ui.widgets import show
from ui.widgets.controls import button, data_fields
from ui.widgets.text import plain

MOST_CARDS = 6
REMEDIES = {
    "errors": ("Weigh rows by it", "Ignore it"),
    "time": ("Use time order", "Shuffle instead"),
    "groups": ("Test on new groups", "Shuffle instead"),
}


def show_checks(visitor: Visitor, notes: list[Note]) -> None:
    data, fields = visitor.study.data, data_fields(visitor)
    if visitor.memory.target_is_a_guess:
        with _card(
            "guess", f"{data.target!r} is a guess at the column to predict. If it is wrong, choose the Target.", False
        ):
            button("Yes, predict it", "confirm_target", partial(visitor.retarget, data.target))
    codes = [note for note in notes if note.kind == "code_as_missing"]
    if codes or data.keep_codes:
        said = " ".join(sentences(codes)) or "Codes such as -999 are taken for real numbers."
        with _card("missing_codes", said, heeded=not data.keep_codes):
            label = "Treat as missing" if data.keep_codes else "Keep as numbers"
            button(label, "toggle_codes", partial(fields.set, keep_codes=not data.keep_codes))
    # The weightiest first. A long tail of constant columns is only listed.
    checks = sorted(visitor.source.checks_for(data), key=lambda check: check.kind == "idle")
    for number, check in enumerate(checks[:MOST_CARDS]):
        _show_check(visitor, check, number)
    show.notes([*(note for note in notes if note not in codes), *(check.note(data) for check in checks[MOST_CARDS:])])


def _show_check(visitor: Visitor, check: Check, number: int) -> None:
    data = visitor.study.data
    question, is_heeded = check.question(data), check.is_heeded(data)
    labels = ("No, leave it out", "Yes, use it") if question else REMEDIES.get(check.kind, ("Switch off", "Switch on"))
    with _card(f"check_{number}", f"{check.note(data)} {question or ''}", is_heeded):
        remedy = partial(data_fields(visitor).set, **check.toggle(data))
        button(labels[is_heeded], f"remedy_{number}", remedy)
        if check.kind == "target":
            others = [*data.other_targets, *check.columns]
            button("Predict all", f"all_targets_{number}", partial(visitor.add_targets, others))


def _card(key: str, sentence: str, heeded: bool) -> st.delta_generator.DeltaGenerator:
    card = st.container(key=key, border=True, horizontal=True, vertical_alignment="center")
    mark = ":green[:material/verified_user:]" if heeded else ":orange[:material/warning:]"
    card.markdown(f"{mark} {plain(sentence)}", width="stretch")
    return card
