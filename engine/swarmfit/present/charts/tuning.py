"""How a search went, and what it found."""

from collections.abc import Mapping, Sequence

import numpy as np
import plotly.graph_objects as go
from numpy.typing import ArrayLike

from swarmfit.present.charts.style import MODEL_COLOURS, RED, canvas, styled, text
from swarmfit.study.runs import ModelRun
from swarmfit.study.tasks import ModelTask
from swarmfit.tuning.selection.subsets import Subset

MOST_RANKED = 12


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
    names = sorted(by_input, key=by_input.__getitem__)[-MOST_RANKED:]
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


def pareto_front(front: Sequence[Subset], chosen: int, colour: str) -> go.Figure:
    sizes = [len(subset.inputs) for subset in front]
    marker = {
        "size": [16 if size == chosen else 10 for size in sizes],
        "color": [RED if size == chosen else colour for size in sizes],
    }
    names = [text(", ".join(subset.inputs), 90) for subset in front]
    points = go.Scatter(
        x=sizes,
        y=[subset.rmse for subset in front],
        mode="lines+markers",
        line_color=colour,
        marker=marker,
        text=names,
        hovertemplate="%{text}<extra>%{y:.3g}</extra>",
    )
    return styled(
        canvas(points),
        "Number of inputs",
        "Validation RMSE",
        height=280,
        margin_t=10,
        xaxis_dtick=max(1, max(sizes) // 8),
    )


def importance(runs: Sequence[tuple[ModelTask, ModelRun]], target: str) -> go.Figure | None:
    """The first model sets the order. None if no model ranks its inputs."""
    if not (runs := [(task, run) for task, run in runs if any(run.importance.values())]):
        return None
    first = runs[0][1].importance
    names = sorted(first, key=first.__getitem__, reverse=True)[:MOST_RANKED]
    figure = canvas()
    for task, run in runs:
        heights, colour = [run.importance[name] for name in names], MODEL_COLOURS[task.method]
        figure.add_bar(y=heights, name=text(task.label), marker_color=colour, hovertemplate="%{y:.3g}")
    figure = styled(figure, None, f"RMSE added: {target}", height=360, showlegend=True)
    return figure.update_xaxes(
        tickvals=list(range(len(names))), ticktext=[text(name, 20) for name in names], ticklabeloverflow="allow"
    )
