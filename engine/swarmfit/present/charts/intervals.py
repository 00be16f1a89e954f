"""Whether the intervals hold."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
import plotly.graph_objects as go
from scipy.special import ndtri

from swarmfit.analysis.metrics import binomial_range, covered
from swarmfit.arrays import Floats, thinned
from swarmfit.present.charts.accuracy import Shown, points
from swarmfit.present.charts.style import GREY, GUIDE, MOST_POINTS, RED, canvas, faded, styled, text

LEVELS = np.r_[np.arange(0.05, 0.96, 0.05), 0.99]


def band(x: Floats, low: Floats, high: Floats, colour: str, name: str, opacity: float = 0.2) -> go.Scatter:
    outline = {"x": np.concatenate([x, x[::-1]]), "y": np.r_[high, low[::-1]]}
    return go.Scatter(
        **outline,
        name=name,
        mode="lines",
        line_width=0,
        fill="toself",
        fillcolor=faded(colour, opacity),
        hoverinfo="skip",
    )


def ordered_intervals(model: Shown, level: float, target: str, clock: pd.Series | None = None) -> go.Figure:
    """In order of the prediction or, given every row's time, against that."""
    predicted = model.predicted
    places = predicted.distribution.mean if clock is None else clock.to_numpy()[predicted.rows]
    order = np.argsort(places, kind="stable")[thinned(len(predicted.rows), MOST_POINTS)]
    mean = predicted.distribution.mean[order]
    actual = predicted.actual[order]
    intervals = predicted.distribution.take(order).interval(level)
    rank = np.arange(1.0, len(order) + 1) if clock is None else places[order]
    held = covered(actual, intervals)
    figure = canvas(
        band(rank, intervals[:, 0], intervals[:, 1], model.colour, f"{100 * level:g}% interval", 0.25),
        go.Scatter(
            x=rank, y=mean, name="Predicted", mode="lines", line={"color": model.colour, "width": 2}, hoverinfo="skip"
        ),
    )
    details = np.column_stack([predicted.rows[order] + 1, intervals])
    value, low, high = map(model.hover, ("y", "customdata[1]", "customdata[2]"))
    hover = f"Row %{{customdata[0]}}<br>Actual {value}<br>Interval {low} to {high}"
    for name, rows, marker in (
        ("Actual, inside", held, {"color": GREY, "size": 5}),
        ("Actual, missed", ~held, {"color": RED, "size": 9, "symbol": "x"}),
    ):
        figure.add_scatter(
            x=rank[rows],
            y=actual[rows],
            customdata=details[rows],
            name=name,
            mode="markers",
            marker=marker,
            hovertemplate=hover,
        )
    return styled(
        figure, "Rows, in order of their prediction" if clock is None else str(clock.name), target, height=400
    )


def calibration_curve(models: Sequence[Shown]) -> go.Figure:
    rows = len(models[0].predicted.rows)
    low, high = np.array([binomial_range(round(level * rows), rows) for level in LEVELS]).T
    figure = canvas(
        band(LEVELS, low, high, GREY, "Within chance"),
        go.Scatter(x=[0, 1], y=[0, 1], mode="lines", line=GUIDE, showlegend=False),
    )
    for label, colour, predicted in models:
        sizes = np.sort(np.abs(predicted.distribution.normal_scores(predicted.actual)))
        held = np.searchsorted(sizes, ndtri((1 + LEVELS) / 2), side="right") / rows
        figure.add_scatter(
            x=LEVELS,
            y=held,
            name=text(label),
            mode="lines+markers",
            line_color=colour,
            hovertemplate="%{x:.0%} stated, %{y:.1%} held",
        )
    return styled(figure, "Level stated", "Share of rows held", xaxis_tickformat=".0%", yaxis_tickformat=".0%")


def residuals_against_predicted(models: Sequence[Shown]) -> go.Figure:
    figure = canvas()
    for model in models:
        mean = model.predicted.distribution.mean
        hover = f"Predicted {model.hover('x')}, off by {model.hover('y')}"
        figure.add_trace(points(model, mean, model.predicted.actual - mean, hover))
    return styled(figure.add_hline(0, line=GUIDE), "Predicted", "Actual less predicted", showlegend=True)


def quantile_plot(models: Sequence[Shown]) -> go.Figure:
    """Each residual over its predicted standard deviation, against the normal quantile of its rank."""
    count = len(models[0].predicted.rows)
    normal = ndtri((np.arange(count) + 0.5) / count)
    figure = canvas(
        go.Scatter(x=normal[[0, -1]], y=normal[[0, -1]], mode="lines", line=GUIDE, showlegend=False, hoverinfo="skip")
    )
    for model in models:
        distribution = model.predicted.distribution
        scores = (model.predicted.actual - distribution.mean) / np.maximum(distribution.std, 1e-300)
        figure.add_trace(points(model, normal[scores.argsort().argsort()], scores, "%{y:.2f} standard deviations"))
    return styled(figure, "Normal quantile", "Residual in standard deviations", showlegend=True)
