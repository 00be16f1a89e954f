"""What the checks found, each with its remedy one click away."""

from functools import partial

import streamlit as st

from swarmfit.notes import Note
from swarmfit.words import joined
from ui.state.visitor import Visitor
from ui.widgets import show
from ui.widgets.controls import attempt, data_fields
from ui.widgets.text import plain

MOST_CARDS = 6


def show_checks(visitor: Visitor, other_notes: list[Note]) -> None:
    data, upload = visitor.study.data, visitor.upload
    fields = data_fields(visitor)
    if upload and upload.table and (codes := upload.table.missing_codes):
        other_notes = [note for note in other_notes if note.kind != "missing_code"]
        with _card(
            "missing_codes", f"The table holds {joined(codes)}, which often stands for a missing value.", heeded=False
        ):
            missing = (*upload.options.missing, *codes)
            st.button(
                "Treat as missing",
                key="treat_as_missing",
                on_click=attempt,
                args=(lambda: visitor.reread(missing=missing),),
            )
    # The weightiest first. A long tail of constant columns is only listed.
    checks = sorted(visitor.source.checks_for(data), key=lambda check: check.kind == "idle")
    for number, check in enumerate(checks[:MOST_CARDS]):
        question = " Which do you want to predict?" if check.kind == "target" else ""
        with _card(f"check_{number}", f"{check.note(data)}{question}", check.is_heeded(data)):
            for place, name in enumerate(check.columns if question else ()):
                st.button(
                    f"Predict {plain(name)}",
                    key=f"retarget_{number}_{place}",
                    on_click=attempt,
                    args=(visitor.retarget, name),
                )
            if question:
                st.button(
                    "Predict all",
                    key=f"all_targets_{number}",
                    on_click=attempt,
                    args=(visitor.add_targets, check.columns),
                )
            labels = ("Use time order", "Shuffle instead") if check.kind == "time" else ("Switch off", "Switch on")
            label, changes = labels[check.is_heeded(data)], check.toggle(data)
            st.button(label, key=f"remedy_{number}", on_click=attempt, args=(partial(fields.set, **changes),))
    show.notes([*other_notes, *(check.note(data) for check in checks[MOST_CARDS:])])


def _card(key: str, sentence: str, heeded: bool) -> st.delta_generator.DeltaGenerator:
    card = st.container(key=key, border=True, horizontal=True, vertical_alignment="center")
    mark = ":green[:material/verified_user:]" if heeded else ":orange[:material/warning:]"
    card.markdown(f"{mark} {plain(sentence)}", width="stretch")
    return card
