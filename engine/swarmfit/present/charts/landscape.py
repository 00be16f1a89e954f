"""The search itself: where one run looked."""

import numpy as np
import plotly.graph_objects as go

from swarmfit.arrays import Floats, thinned
from swarmfit.present.charts.style import BLUE, GREY, RED, canvas, faded, styled, text
from swarmfit.search.space import Dimension
from swarmfit.study.comparison.contest import Contest

CELLS = 50
MOST_FRAMES = 40
MOST_LINES = 400


def _title(dimension: Dimension) -> str:
    return f"log10 {dimension.label}" if dimension.log else dimension.label


def _ranks(fitness: Floats) -> Floats:
    return np.searchsorted(np.sort(fitness), fitness) / len(fitness)


def landscape(contest: Contest, name: str, repeat: int) -> go.Figure:
    """The candidates of each generation, moving over a surface drawn from every point tried on that problem."""
    from scipy.interpolate import griddata

    (task, run), (first, second) = contest.entries[name][repeat], contest.dimensions
    searches = [other.search for _, other in contest.same_problem(task)]
    points = np.vstack([each.points for each in searches])
    fitness = np.concatenate([each.fitness for each in searches])
    lower = np.array([first.low, second.low])
    width = np.maximum([first.high - first.low, second.high - second.low], 1e-9)
    # One point for each small cell: a crowd at the optimum adds nothing, and makes this slow.
    _, kept = np.unique(np.round((points - lower) / width * 2 * CELLS) @ [1, 1000], return_index=True)
    known = (points[kept] - lower) / width
    values = np.minimum(fitness[kept], fitness[np.isfinite(fitness)].max())
    unit = np.linspace(0, 1, CELLS)
    mesh = tuple(np.meshgrid(unit, unit))
    surface = griddata(known, values, mesh, method="nearest")
    if len(known) > 3 and np.linalg.matrix_rank(known - known[0], tol=1e-6) == 2:
        between = griddata(known, values, mesh)
        surface = np.where(np.isnan(between), surface, between)
    ticks = np.array([0.0, 0.25, 0.5, 0.75, 0.999])
    contour = go.Contour(
        x=lower[0] + width[0] * unit,
        y=lower[1] + width[1] * unit,
        z=_ranks(surface.ravel()).reshape(surface.shape),
        colorscale="Viridis",
        opacity=0.85,
        line_width=0,
        ncontours=20,
        hoverinfo="skip",
        colorbar={
            "tickvals": ticks,
            "ticktext": [f"{value:.3g}" for value in np.quantile(surface, ticks)],
            "thickness": 12,
        },
    )
    search = run.search
    ends = [0, *search.spent]
    shown = [i for i in thinned(len(search.spent), MOST_FRAMES) if i == 0 or ends[i + 1] - ends[i] > 1]
    moves = {str(ends[i + 1]): search.points[ends[i] : ends[i + 1]] for i in shown}
    swarm = {"color": "white", "size": 8, "line": {"color": "black", "width": 1}}
    star = {"color": RED, "size": 16, "symbol": "star", "line": {"color": "white", "width": 1}}
    figure = canvas(
        contour,
        go.Scatter(
            x=search.points[: ends[1], 0],
            y=search.points[: ends[1], 1],
            mode="markers",
            name="Candidates",
            marker=swarm,
        ),
        go.Scatter(x=search.best_point[:1], y=search.best_point[1:], mode="markers", name="Best found", marker=star),
    )
    figure.frames = [
        {"name": spent, "traces": [1], "data": [{"type": "scatter", "x": at[:, 0], "y": at[:, 1]}]}
        for spent, at in moves.items()
    ]
    pace = {"frame": {"duration": 250, "redraw": False}, "transition": {"duration": 200}, "mode": "immediate"}
    steps = [{"label": spent, "method": "animate", "args": [[spent], pace]} for spent in moves]
    play = {"label": "▶ Play", "method": "animate", "args": [None, pace]}
    return styled(
        figure,
        _title(first),
        _title(second),
        height=440,
        xaxis_range=[first.low, first.high],
        yaxis_range=[second.low, second.high],
        sliders=[{"steps": steps, "x": 0.16, "len": 0.84, "y": -0.12, "currentvalue": {"prefix": "Evaluations: "}}],
        updatemenus=[
            {"type": "buttons", "buttons": [play], "x": 0, "xanchor": "left", "y": -0.24, "showactive": False}
        ],
    )


def parallel_coordinates(contest: Contest, name: str, repeat: int) -> go.Figure:
    """Plain lines, since Plotly's own chart of this kind cannot be saved as a vector image."""
    search, dimensions = contest.searches[name][repeat], contest.dimensions
    lower, upper = np.array([(each.low, each.high) for each in dimensions]).T
    rows = thinned(len(search.points), MOST_LINES)
    points, ranks = search.points[rows], _ranks(search.fitness[rows])
    figure = canvas()
    for label, chosen, colour, width in (
        ("Other candidates", points[ranks >= 0.15], faded(GREY, 0.15), 1),
        ("The best 15%", points[ranks < 0.15], faded(BLUE, 0.5), 1),
        ("Best found", search.best_point[None], RED, 3),
    ):
        # A gap after each candidate lets one trace draw them all.
        y = np.pad((chosen - lower) / np.maximum(upper - lower, 1e-9), ((0, 0), (0, 1)), constant_values=np.nan)
        x = np.tile(np.arange(y.shape[1]), len(y))
        figure.add_scatter(
            x=x, y=y.ravel(), name=label, mode="lines", line={"color": colour, "width": width}, hoverinfo="skip"
        )
    figure = styled(figure, height=440).update_yaxes(tickvals=[0, 1], ticktext=["Lower bound", "Upper bound"])
    names = [text((each.column or each.label), 16) for each in dimensions]
    return figure.update_xaxes(
        tickvals=list(range(len(names))), ticktext=names, showgrid=True, range=[-0.2, len(names) - 0.8]
    )
