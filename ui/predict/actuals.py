"""New rows that hold the target: a check of the model against them, and taking them in."""

import secrets
from collections.abc import Sequence
from functools import partial

import pandas as pd
import streamlit as st

from swarmfit.present.charts import series
from swarmfit.present.series import running_scores
from swarmfit.use.series.checking import Check, checks
from swarmfit.use.series.updating import tuning_due, update_all
from swarmfit.words import count
from ui.state.bench import UPDATE, Desk, ask_all, ask_once
from ui.state.records import Updated
from ui.state.visitor import Visitor
from ui.widgets import show
from ui.widgets.controls import button


def checks_of(desks: Sequence[Desk], frame: pd.DataFrame) -> dict[str, Check]:
    return ask_once("checks", desks, checks, frame=frame, level=desks[0].level)


def show_check(desk: Desk, check: Check) -> None:
    target, (scores, window) = desk.model.target, running_scores(check, desk.level)
    figure = series.check_chart(check, target, desk.colour, desk.level)
    show.chart(figure, "check", f"Measurements of {target} beside their predictions")
    show.thinning(len(check.actual))
    if len(check.actual) >= 2 * window:
        models, x = [(f"Last {window:,} rows", desk.colour, scores)], str(check.times.name)
        left, right = st.columns(2)
        with left:
            show.chart(series.error_chart(models, x), "running_error", "The error over time")
        with right:
            show.chart(series.coverage_chart(models, x, desk.level), "running_coverage", "The coverage over time")


def offer_update(visitor: Visitor, desks: Sequence[Desk], frame: pd.DataFrame, rows: int) -> None:
    def take_in() -> None:
        for desk, done in zip(desks, ask_all(desks, partial(update_all, frame=frame)), strict=True):
            notes = [each for each in done.notes if each.kind in ("gross_news", "rows_let_go", "follows_on")]
            visitor.updated[desk.fit] = Updated(done.model, f"{desk.fit}{UPDATE}{secrets.token_hex(8)}", notes)

    help = "The model learns from them, corrects its bias and adapts its intervals. It is not tuned again."
    button(
        f"Take in {count(rows, 'measurement')}", "take_in", take_in, type="primary", icon=":material/update:", help=help
    )


def show_updates(visitor: Visitor, desk: Desk) -> None:
    """On every tab, since it changes every answer."""
    if not (tracking := desk.model.predictor.tracking):
        return
    updated = visitor.updated.get(desk.fit)
    with st.container(horizontal=True, vertical_alignment="center", key="updates"):
        keep = " Save the model to keep that." if updated else ""
        st.caption(f"It has since taken in {count(tracking.rows, 'new measurement')}.{keep}", width="content")
        if updated:
            st.button("Undo", "undo_updates", on_click=visitor.updated.clear, type="tertiary", icon=":material/undo:")
    show.notes([*tuning_due(desk.model), *(updated.notes if updated else [])], "update_notes")
