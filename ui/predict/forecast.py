"""The next steps of a series."""

from collections.abc import Sequence
from functools import partial

import pandas as pd
import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from swarmfit.errors import InputError
from swarmfit.notes import Note
from swarmfit.present import exports
from swarmfit.present.charts.series import forecast_chart
from swarmfit.present.series import forecast_finding
from swarmfit.use.series.forecast import (
    MOST_STEPS,
    Forecast,
    as_table,
    forecasts,
    future_inputs,
    history,
    past_of,
    to_fill_in,
    usual_steps,
)
from ui.predict.given import pick_date_order, read_given
from ui.state.bench import Desk, ask_once
from ui.state.visitor import Visitor
from ui.widgets import show
from ui.widgets.controls import control, empty_box, file_box, show_refusal


def show_forecast(visitor: Visitor, desks: Sequence[Desk], shown: Desk, top: DeltaGenerator) -> None:
    model, ahead = shown.model, visitor.ahead
    step, steps = past_of(model).calendar.step, ahead.steps or usual_steps(model)
    bar = st.container(horizontal=True, vertical_alignment="bottom")
    with bar:
        label, choose = f"{step.capitalize()}s ahead", partial(setattr, ahead, "steps")
        control(st.number_input, label, "forecast_steps", steps, choose, min_value=1, max_value=MOST_STEPS, width=170)
        if any(future_inputs(desk.model) for desk in desks):
            _ask_for_inputs(visitor, desks, steps)

    notes: list[Note] = []
    try:
        given = read_given(visitor, desks, ahead.inputs) if ahead.inputs else None
        found, notes = _forecasts(desks, steps, given.frame if given else None), given.notes if given else []
    except InputError as error:
        show_refusal(str(error))
        with top:
            show.finding(f"{model.target} could not be forecast.")
        return

    table, said = as_table(found)
    with top:
        show.finding(forecast_finding(found[model.target], model.target, step, shown.level))
    with bar:
        show.download("CSV", "forecast.csv", lambda: exports.to_csv(table))
        show.download("Excel", "forecast.xlsx", lambda: exports.to_excel({"Forecast": table}))
    figure = forecast_chart(
        history(model), found[model.target], model.target, shown.colour, shown.level, shown.requirement
    )
    show.chart(figure, "forecast", f"The history of {model.target}, and its forecast with an interval")
    show.notes([*notes, *said], "forecast_notes")
    columns = show.answer_columns(table.iloc[:, 1:])
    if table.iloc[:, 0].dtype.kind == "M" and (table.iloc[:, 0].dt.normalize() == table.iloc[:, 0]).all():
        columns[table.columns[0]] = st.column_config.DateColumn()
    st.dataframe(table, column_config=columns, hide_index=True, alt="The forecast, step by step")


def _forecasts(desks: Sequence[Desk], steps: int, inputs: pd.DataFrame | None) -> dict[str, Forecast]:
    wanted = [desk.requirement for desk in desks]
    return ask_once("forecast", desks, forecasts, steps=steps, inputs=inputs, level=desks[0].level, wanted=wanted)


def _ask_for_inputs(visitor: Visitor, desks: Sequence[Desk], steps: int) -> None:
    ahead, models = visitor.ahead, [desk.model for desk in desks]
    label = "Future inputs: given" if ahead.inputs else "Future inputs: assumed"
    with st.popover(label, icon=":material/edit_calendar:", key="future_inputs"), st.container(width=320):
        show.download("A sheet to fill in", "future_inputs.csv", lambda: exports.to_csv(to_fill_in(models, steps)))
        forget = partial(setattr, ahead, "inputs", None)
        file_box("The inputs that you know or plan", "future_rows", visitor.open_future_inputs, on_remove=forget)
        if ahead.inputs:
            pick_date_order(visitor, desks)
            st.button("Assume them instead", "forget_future", on_click=_forget, args=(visitor,), type="tertiary")


def _forget(visitor: Visitor) -> None:
    visitor.ahead.inputs = None
    empty_box("future_rows")
