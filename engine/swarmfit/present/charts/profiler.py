"""What-if views: the response along one input, and over two."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import plotly.graph_objects as go

from swarmfit.arrays import Floats
from swarmfit.present.charts.intervals import band
from swarmfit.present.charts.style import GREEN, GREY, GUIDE, RED, canvas, faded, styled, text
from swarmfit.use.answers import Requirement


def _axis(values: Sequence[Any]) -> list[Any]:
    return [text(value, 16) if isinstance(value, str) else value for value in values]


def common_span(mean: Floats, intervals: Floats, requirement: Requirement | None) -> tuple[float, float]:
    """One scale for all curves, so that a steeper curve is a stronger input. The first row is the point itself."""
    ends = [mean.min(), mean.max(), *intervals[0], *np.quantile(intervals, [0.03, 0.97])]
    if requirement:
        ends.append(requirement.value)
    return min(ends) - 0.05 * np.ptp(ends), max(ends) + 0.05 * np.ptp(ends)


def response(
    values: Sequence[Any],
    now: tuple[Any, float],
    mean: Floats,
    intervals: Floats,
    colour: str,
    span: tuple[float, float],
    requirement: Requirement | None,
) -> go.Figure:
    """Built in one call, since a control redraws one of these for every input."""
    x, is_category = _axis(values), isinstance(values[0], str)
    curve = {"x": x, "y": mean, "hovertemplate": "%{x}: %{y:.4g}<extra></extra>"}
    if is_category:
        bars = {"array": intervals[:, 1] - mean, "arrayminus": mean - intervals[:, 0], "color": colour}
        traces = [curve | {"mode": "markers", "marker": {"color": colour, "size": 8}, "error_y": bars}]
    else:
        traces = [
            band(np.array(x), intervals[:, 0], intervals[:, 1], colour, ""),
            curve | {"mode": "lines", "line": {"color": colour, "width": 2.5}},
        ]
    here = {
        "x": _axis([now[0]]),
        "y": [now[1]],
        "mode": "markers",
        "marker": {"color": RED, "size": 10},
        "hoverinfo": "skip",
    }
    shapes = []
    if requirement:
        edge = span[1] if requirement.at_least else span[0]
        zone = {"xref": "paper", "x0": 0, "x1": 1, "y0": requirement.value, "y1": edge, "layer": "below"}
        shapes.append(zone | {"type": "rect", "fillcolor": faded(GREEN, 0.16), "line": {"width": 0}})
    layout = {
        "template": {},
        "height": 180,
        "showlegend": False,
        "margin": {"l": 38, "r": 14, "t": 8, "b": 32},
        "xaxis": {"automargin": True, "zeroline": False} | ({"type": "category"} if is_category else {}),
        "yaxis": {"automargin": True, "zeroline": False, "range": span},
        "shapes": shapes,
    }
    return go.Figure([*traces, here], layout, _validate=False)


def contour_map(
    across: tuple[str, Sequence[Any]],
    up: tuple[str, Sequence[Any]],
    now: tuple[Any, Any],
    mean: Floats,
    chance: Floats | None,
    target: str,
) -> go.Figure:
    """`mean` and `chance` have a row for each value of `up`."""
    grid = {"x": _axis(across[1]), "y": _axis(up[1])}
    colours = {
        "colorscale": [[0, "#F4F7FB"], [1, "#9CC0EA"]],
        "colorbar": {"title": {"text": text(target, 40), "side": "right"}, "thickness": 14},
    }
    figure = canvas(
        go.Contour(
            **grid,
            **colours,
            z=mean,
            line={"width": 0.5, "color": "#1B2330"},
            contours_showlabels=True,
            hovertemplate="%{x}, %{y}: %{z:.4g}<extra></extra>",
        )
    )
    for odds, name, line in (
        ((0.5, "Met at even odds", GUIDE), (0.9, "Met with 90% chance", {"width": 2})) if chance is not None else ()
    ):
        # Plotly shades the side of a constraint that does not hold.
        where = {"type": "constraint", "operation": "<", "value": odds}
        figure.add_contour(
            **grid,
            z=chance,
            name=name,
            contours=where,
            fillcolor=faded(GREEN, 0.22),
            line=line | {"color": GREEN},
            hoverinfo="skip",
            showlegend=True,
        )
    marker = {"color": RED, "size": 12, "line": {"color": GREY, "width": 1}}
    figure.add_scatter(x=_axis([now[0]]), y=_axis([now[1]]), mode="markers", marker=marker, name="Current point")
    return styled(figure, across[0], up[0], height=480, showlegend=True)
