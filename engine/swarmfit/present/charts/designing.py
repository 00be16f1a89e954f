"""Recipes side by side, a front of two aims, and a campaign's best so far."""

from typing import Any

import numpy as np
import plotly.graph_objects as go

from swarmfit.arrays import Floats, thinned
from swarmfit.present.charts.style import BLUE, GREEN, GREY, MOST_POINTS, ORANGE, RED, canvas, faded, styled
from swarmfit.present.recommending import MEASURED, titles
from swarmfit.use.design.recipes import Recipes
from swarmfit.use.design.runs.batch import Progress

_HOVER = "%{text}: %{x}, %{y}<extra></extra>"
_STAR = {"color": ORANGE, "size": 13, "symbol": "star"}


def axes_of(recipes: Recipes) -> tuple[str | None, str]:
    """The measures across and up: the aims first, and a price across. With only one, the recipes are across."""
    goal = recipes.goal
    names = list(dict.fromkeys([*(aim.name for aim in goal.aims), *goal.requirements]))[:2]
    names.sort(key=lambda name: name in recipes.intervals)
    return (names[0] if len(names) > 1 else None), names[-1]


def recipes_chart(recipes: Recipes, chosen: int = 0) -> go.Figure:
    """The recipes are the first trace, so that a click gives their place."""
    (across, up), values, measured = axes_of(recipes), recipes.values, recipes.measured
    numbers, has_best = np.arange(len(values)) + 1, len(measured) > 0
    figure = canvas(
        go.Scatter(
            x=values[across] if across else titles(recipes),
            y=values[up],
            error_x=_bars(recipes, across),
            error_y=_bars(recipes, up),
            showlegend=False,
            mode="markers+text",
            text=list(map(str, numbers)),
            textfont={"color": "white", "size": 11},
            marker={"color": np.where(numbers == chosen + 1, RED, BLUE), "size": 20},
            unselected={"marker": {"opacity": 1}, "textfont": {"color": "white"}},
            hovertemplate="Recipe " + (_HOVER if across else "%{text}: %{y}<extra></extra>"),
        )
    )
    if has_best:
        x = measured[across] if across else [MEASURED]
        figure.add_scatter(x=x, y=measured[up], name=MEASURED, mode="markers", marker=_STAR, hoverinfo="name+x+y")
    if (wanted := recipes.goal.requirements.get(up)) and up in recipes.intervals:
        ends = [*recipes.intervals[up].ravel(), *measured[up].dropna(), *(end for end in wanted if end is not None)]
        low, high = np.clip(wanted.ends, min(ends), max(ends) + 0.05 * np.ptp(ends))
        figure.add_hrect(low, high, fillcolor=faded(GREEN, 0.16), line_width=0, layer="below")
    return styled(figure, across, up, height=340, showlegend=True)


def _bars(recipes: Recipes, name: str | None) -> dict[str, Any] | None:
    if name not in recipes.intervals:
        return None
    (low, high), middle = recipes.intervals[name].T, recipes.values[name].to_numpy()
    return {"array": high - middle, "arrayminus": middle - low, "color": faded(BLUE, 0.5), "width": 0}


def progress_chart(progress: Progress) -> go.Figure:
    aim, values, counts, best, gain = progress
    rows, some = np.arange(len(values)) + 1, thinned(len(values), MOST_POINTS)
    steps = np.unique(np.r_[np.flatnonzero(np.diff(np.nan_to_num(best), prepend=np.inf)), len(best) - 1])
    hover = "Row %{x}: %{y}<extra></extra>"
    kinds = ("Measured", some[counts[some]], "circle"), ("Outside the goal", some[~counts[some]], "circle-open")
    figure = canvas(
        *(
            go.Scatter(
                x=rows[own],
                y=values[own],
                name=name,
                mode="markers",
                marker={"color": GREY, "symbol": symbol},
                hovertemplate=hover,
            )
            for name, own, symbol in kinds
        ),
        go.Scatter(
            x=rows[steps],
            y=best[steps],
            name="Best so far",
            mode="lines",
            line={"color": BLUE, "width": 2.5, "shape": "hv"},
            hovertemplate=hover,
        ),
    )
    if gain:
        figure.add_scatter(
            x=[len(rows), 1.04 * len(rows)],
            y=_towards(progress, gain),
            name="Still to be gained",
            mode="lines+markers",
            line={"color": GREEN, "dash": "dot"},
            hovertemplate="%{y}<extra></extra>",
        )
    return styled(figure, "Measured rows, in order", aim.name, height=320, showlegend=True)


def _towards(progress: Progress, gain: float) -> Floats:
    aim, now = progress.aim, progress.best[-1]
    side = np.sign(aim.value - now) if aim.way == "hit" else 1 if aim.way == "maximize" else -1
    return np.array([now, now + side * gain])
