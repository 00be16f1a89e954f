"""Models side by side."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from swarmfit.arrays import Floats, thinned
from swarmfit.present.charts.style import BLUE, GREY, GUIDE, MODEL_COLOURS, MOST_POINTS, canvas, faded, styled, text
from swarmfit.present.digits import number_format
from swarmfit.study.runs import ModelRun, Part, Predicted
from swarmfit.study.tasks import ModelTask

ROW_HEIGHT = 32


class Shown(NamedTuple):
    """One model's predictions, as a chart names and colours them."""

    label: str
    colour: str
    predicted: Predicted

    def hover(self, field: str) -> str:
        """A place in a hover template for a value of the target."""
        return f"%{{{field}:{number_format(self.predicted.distribution.interval())}}}"


def shown(pairs: Sequence[tuple[ModelTask, ModelRun]], part: Part) -> list[Shown]:
    return [Shown(task.label, MODEL_COLOURS[task.method], run.parts[part]) for task, run in pairs]


def column_pixels(cells: pd.DataFrame) -> list[int]:
    """Enough for each column's longest text to stay on one line."""
    return [28 + 7 * max(map(len, [name, *cells[name]])) for name in cells.columns]


def table(cells: pd.DataFrame, stressed: Sequence[bool], text_columns: int = 1) -> go.Figure:
    """Cells that are already text, with some rows picked out."""
    align = ["left"] * text_columns + ["right"] * (cells.shape[1] - text_columns)
    rule = {"color": faded(GREY, 0.25), "width": 1}
    grid = go.Table(
        columnwidth=column_pixels(cells),
        header={
            "values": [f"<b>{text(name)}</b>" for name in cells],
            "align": align,
            "height": ROW_HEIGHT,
            "line": rule,
            "fill_color": faded(GREY, 0.14),
        },
        cells={
            "values": [[text(cell) for cell in cells[name]] for name in cells],
            "align": align,
            "height": ROW_HEIGHT,
            "line": rule,
            "fill_color": [[faded(BLUE, 0.13 * stress) for stress in stressed]],
        },
    )
    return canvas(grid).update_layout(
        height=ROW_HEIGHT * (len(cells) + 1) + 12, margin={"l": 1, "r": 1, "t": 2, "b": 2}, font_size=13
    )


def points(model: Shown, x: Floats, y: Floats, template: str) -> go.Scatter:
    """One marker a row, which names the row on hover."""
    rows = thinned(len(x), MOST_POINTS)
    return go.Scatter(
        x=x[rows],
        y=y[rows],
        customdata=model.predicted.rows[rows] + 1,
        name=text(model.label),
        mode="markers",
        marker={"color": faded(model.colour, 0.65), "size": 6},
        hovertemplate="Row %{customdata}<br>" + template,
    )


def predicted_against_actual(models: Sequence[Shown], target: str) -> go.Figure:
    actual = models[0].predicted.actual
    ends = [actual.min(), actual.max()]
    figure = canvas(go.Scatter(x=ends, y=ends, mode="lines", line=GUIDE, showlegend=False, hoverinfo="skip"))
    for model in models:
        hover = f"Actual {model.hover('x')}, predicted {model.hover('y')}"
        figure.add_trace(points(model, actual, model.predicted.distribution.mean, hover))
    return styled(figure, f"Actual: {target}", "Predicted")


def by_row(models: Sequence[Shown], target: str, clock: pd.Series | None = None) -> go.Figure:
    """Against the row's number, or against its time."""
    first = models[0].predicted
    places = (first.rows + 1).astype(float) if clock is None else clock.to_numpy()[first.rows]
    rows = np.argsort(places, kind="stable")[thinned(len(places), MOST_POINTS)]
    style = {
        "mode": "lines+markers",
        "line": {"color": faded(GREY, 0.7), "width": 1},
        "marker": {"color": GREY, "size": 4},
    }
    figure = canvas(go.Scatter(x=places[rows], y=first.actual[rows], name="Actual", **style))
    for model in models:
        hover = f"Predicted {model.hover('y')}"
        figure.add_trace(points(model, places, model.predicted.distribution.mean, hover).update(marker_size=4))
    return styled(figure, "Row number" if clock is None else str(clock.name), target)


def by_bin(models: Sequence[Shown], tables: Sequence[pd.DataFrame], measure: str, x: str, y: str) -> go.Figure:
    """Grouped bars of one column of each model's table of bins."""
    figure = canvas()
    for model, bins in zip(models, tables, strict=True):
        bars = go.Bar(
            x=[text(name) for name in bins["bin"]], y=bins[measure], customdata=bins["count"], name=text(model.label)
        )
        height = {"coverage": "%{y:.1%}", "count": "%{y}"}.get(measure, "%{y:.3g}")
        hover = "%{x}: " + height + " on %{customdata} rows"
        figure.add_trace(bars.update(marker_color=model.colour, hovertemplate=hover))
        if measure == "coverage":
            above = bins["coverage_high"] - bins["coverage"]
            below = bins["coverage"] - bins["coverage_low"]
            figure.data[-1].error_y = {
                "array": np.asarray(above),
                "arrayminus": np.asarray(below),
                "color": GREY,
                "thickness": 1.2,
            }
    figure = styled(figure, x, y, height=340, showlegend=True, bargap=0.25).update_xaxes(type="category")
    return figure.update_yaxes(tickformat=".0%" if measure == "coverage" else None)
