"""How a search went, and what it found."""

from collections.abc import Mapping

import numpy as np
import plotly.graph_objects as go
from numpy.typing import ArrayLike

from swarmfit.charts.style import canvas, styled, text

MOST_INPUTS = 20


def convergence(spent: ArrayLike, best: ArrayLike, fitness: str, colour: str, budget: int | None = None) -> go.Figure:
    values = np.asarray(best, dtype=float)
    line = go.Scatter(
        x=spent,
        y=np.where(np.isfinite(values), values, np.nan),
        mode="lines+markers" if len(values) < 30 else "lines",
        line={"color": colour, "width": 2.5, "shape": "hv"},
        hovertemplate="%{y:.5g} after %{x} candidates<extra></extra>",
    )
    figure = styled(canvas(line), "Candidates tried", fitness, height=260, margin_t=10)
    return figure.update_xaxes(range=[0, budget] if budget else None, rangemode="tozero")


def relevance(by_input: Mapping[str, float], colour: str) -> go.Figure:
    names = sorted(by_input, key=by_input.__getitem__)[-MOST_INPUTS:]
    bars = go.Bar(
        x=[by_input[name] for name in names],
        orientation="h",
        marker_color=colour,
        hovertemplate="%{x:.2f}<extra></extra>",
    )
    figure = styled(canvas(bars), "Relevance (the largest is 1)", height=90 + 24 * len(names), margin_t=10)
    return figure.update_yaxes(
        tickvals=list(range(len(names))), ticktext=[text(name, 32) for name in names], showgrid=False
    )
