"""What all figures share. The colours suit light and dark pages, and colour-blind readers."""

from typing import Any

import plotly.graph_objects as go

from swarmfit.optimizers.registry import OPTIMIZERS
from swarmfit.study.tasks import ABLATED

BLUE, ORANGE, GREEN, PINK, SKY, RED, GREY = (
    "#2B7BD6",
    "#E08A00",
    "#009E73",
    "#CC79A7",
    "#56B4E9",
    "#D5491F",
    "#8B929C",
)
MODEL_COLOURS = {
    "gpr": BLUE,
    "lssvm": ORANGE,
    "mean": "#B3B8C0",
    "linear": "#6F7782",
    "untuned_gp": PINK,
    "gradient_gp": GREEN,
    "boosting": SKY,
    "joint": RED,
    "last": "#8C6BD9",
}
PALETTE = (BLUE, GREEN, ORANGE, PINK, SKY, RED, "#8C6BD9", "#A3A316", GREY, "#9C6644")
CONFIG = {"displaylogo": False, "showSendToCloud": False, "toImageButtonOptions": {"format": "svg"}}
GUIDE = {"color": GREY, "width": 1, "dash": "dash"}
# More points than this slow the browser and show nothing more.
MOST_POINTS = 500

# Room for the usual labels and a legend. Each time that Plotly has to make more, it draws the whole chart again.
MARGIN = {"l": 70, "r": 16, "t": 46, "b": 62}
# Plain ticks up to a million, so that 32767.8 is not written 32.7678k.
AXIS = {"automargin": True, "zeroline": False, "minexponent": 6}
_ENTITIES = {ord(character): f"&#{ord(character)};" for character in "&<>${"}


def optimizer_line(name: str) -> dict[str, Any]:
    """By its place in the registry. A variant of an optimiser has the same colour, and its own dashes."""
    optimizer, _, variant = name.partition("-")
    place = list(OPTIMIZERS).index(optimizer)
    dash = (
        ("dash", "dot", "dashdot")[list(ABLATED).index(variant)]
        if variant
        else ("solid", "dash")[place // len(PALETTE) % 2]
    )
    return {"color": PALETTE[place % len(PALETTE)], "width": 2, "dash": dash}


def for_paper(figure: go.Figure) -> go.Figure:
    """Black on white with ruled axes, in fonts that cover Chinese too, whatever the page's theme."""
    font = {
        "family": "Arial, Helvetica, 'Noto Sans CJK SC', 'Microsoft YaHei', 'PingFang SC', sans-serif",
        "color": "black",
        "size": 13,
    }
    return figure.update_layout(template="simple_white", font=font, paper_bgcolor="white", plot_bgcolor="white")


def text(value: object, most: int = 60) -> str:
    """A user's text, with nothing left that Plotly would read as a tag, a formula or a template."""
    plain, tail = str(value), most * 2 // 5
    if len(plain) > most:  # the end stays, since a unit or what tells two names apart is usually there
        plain = f"{plain[: most - tail - 1].rstrip()}…{plain[-tail:].lstrip()}"
    return plain.translate(_ENTITIES)


def faded(colour: str, opacity: float) -> str:
    red, green, blue = bytes.fromhex(colour[1:])
    return f"rgba({red},{green},{blue},{opacity})"


def thinning_note(rows: int) -> str:
    if rows <= MOST_POINTS:
        return ""
    return f"Charts draw {MOST_POINTS} of these {rows:,} rows, evenly spaced. The scores count them all."


def styled(
    figure: go.Figure, x: str | None = None, y: str | None = None, height: int = 380, **layout: Any
) -> go.Figure:
    """Axis titles are plain text."""
    x_axis, y_axis = (AXIS | {"title": {"text": title and text(title, most)}} for title, most in ((x, 60), (y, 48)))
    legend = {"orientation": "h", "x": 0, "y": 1.02, "yanchor": "bottom"}
    figure.layout = {"template": {}, "height": height, "margin": MARGIN, "legend": legend} | {
        "xaxis": x_axis,
        "yaxis": y_axis,
        "shapes": figure.layout.shapes,
        "dragmode": False,  # or a swipe would zoom the chart, and not scroll the page. The toolbar turns zooming on.
    }
    return figure.update_layout(**layout) if layout else figure


def canvas(*traces: Any) -> go.Figure:
    """With no template of its own, a figure takes the page's theme, and is several times quicker to build."""
    return go.Figure(list(traces), layout={"template": {}})
