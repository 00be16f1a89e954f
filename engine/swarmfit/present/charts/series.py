"""Forecasts, and how errors and coverage run with time or with the distance ahead."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from swarmfit.analysis.metrics import covered
from swarmfit.arrays import Floats, thinned
from swarmfit.present.charts.intervals import band
from swarmfit.present.charts.style import GREY, GUIDE, MOST_POINTS, RED, canvas, styled, text
from swarmfit.present.digits import number_format
from swarmfit.use.answers import Requirement
from swarmfit.use.series.checking import Check
from swarmfit.use.series.forecast import Forecast

# The history drawn is this many times as long as the forecast, or this many rows if that is more.
HISTORY, FEWEST_ROWS = 4, 60
# A label, a colour, and a table of `rmse`, `promised` and `coverage` by place on the x axis.
Scores = tuple[str, str, pd.DataFrame]


def _places(times: "pd.Series[Any] | pd.Index[Any]") -> Any:
    """Plotly knows no zones and no durations."""
    index = pd.Index(times)
    if isinstance(index, pd.TimedeltaIndex):
        return index.total_seconds().to_numpy() / 3600
    return (index.tz_localize(None) if isinstance(index, pd.DatetimeIndex) else index).to_numpy()


def _prediction(x: Any, values: Floats, colour: str, level: float, name: str) -> list[go.Scatter]:
    """`values` has the mean and the two ends."""
    form = number_format(values[:, 1:])
    hover = f"%{{x}}<br>%{{y:{form}}}, between %{{customdata[0]:{form}}} and %{{customdata[1]:{form}}}<extra></extra>"
    mean, low, high = values.T
    line = {"x": x, "y": mean, "name": name, "customdata": values[:, 1:], "hovertemplate": hover}
    if len(x) == 1:
        bars = {"array": high - mean, "arrayminus": mean - low, "color": colour}
        return [go.Scatter(**line, mode="markers", marker={"color": colour, "size": 8}, error_y=bars)]
    return [
        band(x, low, high, colour, f"{100 * level:g}% interval", 0.25),
        go.Scatter(**line, mode="lines", line={"color": colour, "width": 2}),
    ]


def forecast_chart(
    history: tuple[pd.Series, pd.Series],
    forecast: Forecast,
    target: str,
    colour: str,
    level: float,
    requirement: Requirement | None,
) -> go.Figure:
    """Every step is drawn: thinning would turn a season into a false wave."""
    times, values = (each.tail(max(HISTORY * len(forecast.times), FEWEST_ROWS)) for each in history)
    line = {"color": GREY, "width": 1.5}
    figure = canvas(
        go.Scatter(
            x=_places(times),
            y=values,
            name="Measured",
            mode="lines",
            line=line,
            hovertemplate="%{x}<br>%{y}<extra></extra>",
        ),
        *_prediction(_places(forecast.times), forecast.table.iloc[:, :3].to_numpy(), colour, level, "Forecast"),
    )
    for end in filter(np.isfinite, requirement.ends if requirement else ()):
        figure.add_hline(end, line=GUIDE)
    return styled(figure, str(forecast.times.name), target, height=420)


def check_chart(check: Check, target: str, colour: str, level: float) -> go.Figure:
    some = thinned(len(check.actual), MOST_POINTS)
    x, actual, predicted = _places(check.times), check.actual[some], check.predicted.take(some)
    intervals = predicted.interval(level)
    figure, held = (
        canvas(*_prediction(x[some], np.c_[predicted.mean, intervals], colour, level, "Predicted")),
        covered(actual, intervals),
    )
    for name, rows, marker in (
        ("Measured", held, {"color": GREY, "size": 5}),
        ("Missed", ~held, {"color": RED, "size": 7, "symbol": "x"}),
    ):
        figure.add_scatter(x=x[some][rows], y=actual[rows], name=name, mode="markers", marker=marker)
    if check.start is not None:
        start = pd.Series(x)[check.start]
        figure.add_shape(
            type="line", x0=start, x1=start, y0=0, y1=1, yref="paper", line=GUIDE | {"color": RED, "width": 2}
        )
    return styled(figure, str(check.times.name), target, height=340)


def _curve(scores: pd.Series, name: str, line: dict[str, Any], form: str) -> go.Scatter:
    scores = scores.iloc[thinned(len(scores), MOST_POINTS)]
    mode, hover = "lines+markers" if len(scores) <= 12 and "dash" not in line else "lines", f"%{{x}}: %{{y:{form}}}"
    return go.Scatter(x=_places(scores.index), y=scores, name=text(name), mode=mode, line=line, hovertemplate=hover)


def error_chart(models: Sequence[Scores], x: str) -> go.Figure:
    """Beside what the first model promised."""
    _, colour, first = models[0]
    curves = [_curve(table["rmse"], label, {"color": own}, ".3g") for label, own, table in models]
    figure = canvas(
        *curves, _curve(first["promised"], "Promised", {"color": colour, "dash": "dash", "width": 1}, ".3g")
    )
    return styled(figure, x, "Typical error (RMSE)", height=330, yaxis_rangemode="tozero")


def coverage_chart(models: Sequence[Scores], x: str, level: float) -> go.Figure:
    figure = canvas(*(_curve(table["coverage"], label, {"color": own}, ".0%") for label, own, table in models))
    axis = {"yaxis_tickformat": ".0%", "yaxis_range": [-0.03, 1.03]}
    return styled(figure.add_hline(level, line=GUIDE), x, "Share of rows held", 330, showlegend=True, **axis)
