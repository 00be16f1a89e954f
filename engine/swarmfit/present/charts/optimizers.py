"""Optimisers side by side."""

from itertools import product
from typing import Any

import numpy as np
import plotly.graph_objects as go

from swarmfit import words
from swarmfit.analysis.paired import SIGNIFICANCE
from swarmfit.present.charts.intervals import band
from swarmfit.present.charts.style import BLUE, GREY, ORANGE, canvas, faded, optimizer_line, styled
from swarmfit.study.comparison.contest import SOLVED, Contest


def _lines(contest: Contest) -> list[tuple[str, str, dict[str, Any]]]:
    return [(name, label, optimizer_line(name)) for name, label in zip(contest.entries, contest.labels, strict=True)]


def _axis(contest: Contest) -> str:
    return "linear" if contest.on_data else "log"


def convergence(contest: Contest, by_seconds: bool) -> go.Figure:
    """The mean over repeats, in a band from the best repeat to the worst."""
    figure, starts, ends = canvas(), [], []
    for name, label, line in _lines(contest):
        axis, curves = contest.curves(name, by_seconds)
        curves = np.where(np.isfinite(curves), curves if contest.on_data else np.maximum(curves, SOLVED), np.nan)
        spread = band(axis, curves.min(axis=0), curves.max(axis=0), line["color"], label, 0.1)
        figure.add_trace(spread.update(showlegend=False, legendgroup=name))
        figure.add_scatter(x=axis, y=curves.mean(axis=0), name=label, legendgroup=name, mode="lines", line=line)
        starts.append(curves[:, 0].mean())
        ends.append(curves[:, -1])
    figure = styled(figure, "Seconds" if by_seconds else "Evaluations", contest.search_label, yaxis_type=_axis(contest))
    # A grid starts in a corner, far above the rest, and would flatten them.
    low, high = np.min(ends), max(np.nanmedian(starts), np.max(ends))
    if contest.on_data and high > low:
        figure.update_yaxes(range=[low - 0.05 * (high - low), high + 0.3 * (high - low)])
    return figure


def repeats(contest: Contest) -> go.Figure:
    figure = canvas()
    for (_, label, line), fitness in zip(_lines(contest), contest.matrix("fitness").T, strict=True):
        values = fitness if contest.on_data else np.maximum(fitness, SOLVED)
        figure.add_box(
            y=values, name=label, boxpoints="all", pointpos=0, jitter=0.5, marker_color=line["color"], line_width=1.5
        )
    return styled(figure, None, contest.fitness_label, showlegend=False, yaxis_type=_axis(contest))


def validation_against_test(contest: Contest) -> go.Figure:
    figure = canvas()
    for (name, label, line), fitness, test in zip(
        _lines(contest), contest.matrix("fitness").T, contest.matrix("rmse").T, strict=True
    ):
        marker = {"color": faded(line["color"], 0.8), "size": 10, "symbol": list(contest.entries).index(name)}
        figure.add_scatter(x=fitness, y=test, name=label, mode="markers", marker=marker)
    return styled(figure, f"Validation fitness: {contest.fitness_label}", "Test RMSE")


def pairwise_map(contest: Contest) -> go.Figure:
    """Strong colour for a clear difference, pale for one that is more than chance but too small to matter."""
    order = np.argsort(contest.logs.mean(axis=0), kind="stable")
    cells, labels = np.ix_(order, order), [contest.labels[i] for i in order]
    change, p = contest.pairwise.change[cells], contest.pairwise.p[cells]
    beats = contest.pairwise.beats(contest.results.study.comparison.margin)[cells]
    strength = -np.sign(change) * np.where(beats | beats.T, 1.0, 0.35 * (p < SIGNIFICANCE))
    marks = np.where(beats, "▲ ", np.where(beats.T, "▼ ", ""))
    texts = [
        "" if i == j else f"{marks[i, j]}{words.change(change[i, j])}<br>{_p_value(p[i, j])}"
        for i, j in product(range(len(order)), repeat=2)
    ]
    scale = [[0, faded(ORANGE, 0.5)], [0.5, faded(GREY, 0.1)], [1, faded(BLUE, 0.5)]]
    grid = go.Heatmap(
        z=strength,
        x=labels,
        y=labels,
        zmin=-1,
        zmax=1,
        colorscale=scale,
        showscale=False,
        xgap=2,
        ygap=2,
        hoverinfo="skip",
    )
    figure = canvas(
        grid,
        go.Scatter(x=labels * len(labels), y=np.repeat(labels, len(labels)), text=texts, mode="text", hoverinfo="skip"),
    )
    figure = styled(figure, height=max(380, 80 + 42 * len(labels)), showlegend=False)
    figure.update_xaxes(side="top", showgrid=False, range=[-0.5, len(labels) - 0.5])
    return figure.update_yaxes(showgrid=False, range=[len(labels) - 0.5, -0.5])


def _p_value(p: float) -> str:
    return "p < 0.001" if p < 0.001 else f"p {p:.3f}"


def diversity(contest: Contest) -> go.Figure:
    figure = canvas()
    for name, label, line in _lines(contest):
        if name == "grid":  # it has no population
            continue
        searches = contest.searches[name]
        length = min(len(search.spent) for search in searches)
        generations = searches[0].spent[:length] / contest.results.study.comparison.population - 1
        figure.add_scatter(
            x=generations,
            y=np.mean([search.diversity[:length] for search in searches], axis=0),
            name=label,
            mode="lines",
            line=line,
        )
    return styled(figure, "Generation", "Spread, as a share of the range", height=440, yaxis_tickformat=".0%")
