"""A first look at the table."""

from typing import Any

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from swarmfit.arrays import thinned
from swarmfit.data.cells import as_dates, as_labels, as_numbers, kind_of
from swarmfit.present.charts.style import BLUE, canvas, faded, styled, text

GAP = "empty"
MOST_BARS = 15
# A page holds several of these charts, and a browser draws each point.
MOST_POINTS = 300


def distribution(column: pd.Series) -> go.Figure:
    """Counted here, so that the browser receives a few bars and not every row."""
    x: list[Any]
    if kind_of(column) == "category":
        top = as_labels(column).fillna(GAP).value_counts()[:MOST_BARS]
        x, counts = [text(name, 20) for name in top.index], top.to_numpy()
    else:
        values = as_numbers(column)
        values = values[np.isfinite(values)]
        # Binned on 0 to 1, since NumPy refuses a range that is tiny beside its ends.
        low, width = (values.min(), np.ptp(values)) if len(values) else (0.0, 0.0)
        counts, edges = np.histogram((values - low) / (width or 1.0), bins=24, range=(0, 1))
        middles = low + width * (edges[:-1] + edges[1:]) / 2
        x = as_dates(middles) if kind_of(column) == "date" else middles.tolist()
    bars = go.Bar(x=x, y=counts, marker_color=BLUE, hovertemplate="%{x}: %{y} rows<extra></extra>")
    return _small(canvas(bars), column, "Rows").update_layout(bargap=0.08)


def against_target(column: pd.Series, target: pd.Series) -> go.Figure:
    rows = thinned(len(column), MOST_POINTS)
    shown = column.iloc[rows]
    if kind_of(column) == "category":
        shown = as_labels(shown).fillna(GAP).map(lambda name: text(name, 20))
    points = go.Scatter(
        x=shown,
        y=as_numbers(target.iloc[rows]),
        customdata=rows + 1,
        mode="markers",
        marker={"color": faded(BLUE, 0.45), "size": 5},
        hovertemplate="Row %{customdata}<br>%{x}, %{y}<extra></extra>",
    )
    return _small(canvas(points), column, str(target.name))


def _small(figure: go.Figure, column: pd.Series, y: str) -> go.Figure:
    figure = styled(figure, height=230)
    layout = figure.layout
    layout.margin.t = 10
    layout.xaxis.title.text = text(column.name, 36)
    layout.yaxis.title.text = text(y, 22)
    if kind_of(column) == "category":
        layout.xaxis.type = "category"
    return figure
