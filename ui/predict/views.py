"""The tabs of the Predict screen."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from ui.predict.forecast import show_forecast
from ui.state.bench import Desk
from ui.state.visitor import Visitor


def show_views(
    visitor: Visitor, desks: Sequence[Desk], shown: Desk, top: DeltaGenerator, views: Mapping[str, Callable[[], None]]
) -> None:
    """A series also gets a forecast, which comes first if it has a clock. Only the open tab is drawn."""
    if all(desk.model.past for desk in desks):
        forecast = {"Forecast": partial(show_forecast, visitor, desks, shown, top)}
        views = {**forecast, **views} if shown.model.preparation.time_column else {**views, **forecast}
    if len(views) == 1:
        return next(iter(views.values()))()
    tabs = st.tabs(list(views), key="predict_view", on_change="rerun")
    tab, draw = next(
        (pair for pair in zip(tabs, views.values(), strict=True) if pair[0].open), (tabs[0], next(iter(views.values())))
    )
    with tab:
        return draw()
