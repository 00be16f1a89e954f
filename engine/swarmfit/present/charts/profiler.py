"""What-if views: the response along one input, and over two."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import plotly.graph_objects as go

from swarmfit.arrays import Floats
from swarmfit.present.charts.intervals import band
from swarmfit.present.charts.style import AXIS, GREEN, GREY, GUIDE, RED, canvas, faded, styled, text
from swarmfit.present.digits import number_format
from swarmfit.use.answers import Requirement

# The chances of meeting a requirement that a map marks.
ODDS = {0.5: "Met at even odds", 0.9: "Met with 90% chance"}
MOST_TICKS = 16


def _is_category(values: Sequence[Any]) -> bool:
    return isinstance(values[0], str)


def _places(values: Sequence[Any]) -> list[Any]:
    return [text(value, len(value)) if isinstance(value, str) else value for value in values]


def _ticks(values: Sequence[Any]) -> dict[str, Any]:
    """Only the ticks are shortened, or categories that begin alike would fall on one place."""
    if not _is_category(values):
        return {}
    if len(values) > MOST_TICKS:  # their names would overlap, and the pointer gives each
        return {"type": "category", "showticklabels": False}
    return {"type": "category", "tickvals": _places(values), "ticktext": [text(value, 16) for value in values]}


def common_span(mean: Floats, intervals: Floats, requirement: Requirement | None) -> tuple[float, float]:
    """One scale for all curves, so that a steeper curve is a stronger input. The first row is the point itself."""
    ends = [mean.min(), mean.max(), *intervals[0], *np.quantile(intervals, [0.03, 0.97])]
    if requirement:
        ends += [end for end in requirement if end is not None]
    return min(ends) - 0.05 * np.ptp(ends), max(ends) + 0.05 * np.ptp(ends)


def response(
    values: Sequence[Any],
    now: tuple[Any, float],
    mean: Floats,
    intervals: Floats,
    colour: str,
    span: tuple[float, float],
    requirement: Requirement | None,
    title: str = "",
) -> go.Figure:
    """Built in one call, since a control redraws one of these for every input."""
    x = _places(values)
    curve = {"x": x, "y": mean, "hovertemplate": f"%{{x}}: %{{y:{number_format(intervals)}}}<extra></extra>"}
    if _is_category(values):
        bars = {"array": intervals[:, 1] - mean, "arrayminus": mean - intervals[:, 0], "color": colour}
        traces = [curve | {"mode": "markers", "marker": {"color": colour, "size": 8}, "error_y": bars}]
    else:
        traces = [
            band(np.array(x), intervals[:, 0], intervals[:, 1], colour, ""),
            curve | {"mode": "lines", "line": {"color": colour, "width": 2.5}},
        ]
    here = {
        "x": _places([now[0]]),
        "y": [now[1]],
        "mode": "markers",
        "marker": {"color": RED, "size": 10},
        "hoverinfo": "skip",
    }
    shapes = []
    if requirement:
        low, high = np.clip(requirement.ends, *span)
        zone = {"xref": "paper", "x0": 0, "x1": 1, "y0": low, "y1": high, "layer": "below"}
        shapes.append(zone | {"type": "rect", "fillcolor": faded(GREEN, 0.16), "line": {"width": 0}})
    layout = {
        "template": {},
        "height": 150 if title else 180,
        "showlegend": False,
        "margin": {"l": 38, "r": 14, "t": 22 if title else 8, "b": 32},
        "title": {"text": text(title, 34), "font": {"size": 12}, "x": 0, "y": 1, "yanchor": "top", "pad": {"t": 4}},
        "xaxis": AXIS | _ticks(values),
        "yaxis": AXIS | {"range": span},
        "dragmode": False,
        "shapes": shapes,
    }
    return go.Figure([*traces, here], layout, _validate=False)


def contour_map(
    across: tuple[str, Sequence[Any]],
    up: tuple[str, Sequence[Any]],
    now: tuple[Any, Any],
    mean: Floats,
    intervals: Floats,
    chance: Floats | None,
    target: str,
) -> go.Figure:
    """The predictions run along `across` for each value of `up`. Nothing lies between categories, so they get cells."""
    grid, shape = {"x": _places(across[1]), "y": _places(up[1])}, (len(up[1]), len(across[1]))
    surface = grid | {
        "z": mean.reshape(shape),
        "colorscale": [[0, "#F4F7FB"], [1, "#9CC0EA"]],
        "colorbar": {"title": {"text": text(target, 40), "side": "right"}, "thickness": 14, "minexponent": 6},
        "hovertemplate": f"%{{x}}, %{{y}}: %{{z:{number_format(intervals)}}}<extra></extra>",
    }
    if _is_category(across[1]) or _is_category(up[1]):
        figure = canvas(go.Heatmap(**surface, xgap=3 * _is_category(across[1]), ygap=3 * _is_category(up[1])))
        mark = _cells_met
    else:
        figure = canvas(go.Contour(**surface, line={"width": 0.5, "color": "#1B2330"}, contours_showlabels=True))
        mark = _region_met
    if chance is not None:
        figure.add_traces([mark(grid, chance.reshape(shape), odds) for odds in ODDS])
    marker = {"color": RED, "size": 12, "line": {"color": GREY, "width": 1}}
    figure.add_scatter(x=_places([now[0]]), y=_places([now[1]]), mode="markers", marker=marker, name="Current point")
    return styled(figure, across[0], up[0], height=480, showlegend=True, xaxis=_ticks(across[1]), yaxis=_ticks(up[1]))


def _region_met(grid: dict[str, list[Any]], chance: Floats, odds: float) -> go.Contour:
    return go.Contour(
        **grid,
        z=chance,
        name=ODDS[odds],
        # Plotly shades the side of a constraint that does not hold.
        contours={"type": "constraint", "operation": "<", "value": odds},
        fillcolor=faded(GREEN, 0.22),
        line=({"width": 2} if odds == max(ODDS) else GUIDE) | {"color": GREEN},
        hoverinfo="skip",
        showlegend=True,
    )


def _cells_met(grid: dict[str, list[Any]], chance: Floats, odds: float) -> go.Scatter:
    rows, columns = np.nonzero(chance >= odds)
    return go.Scatter(
        x=[grid["x"][column] for column in columns],
        y=[grid["y"][row] for row in rows],
        name=ODDS[odds],
        mode="markers",
        marker={"color": GREEN, "size": 8, "symbol": "circle" if odds == max(ODDS) else "circle-open"},
        hoverinfo="skip",
    )
