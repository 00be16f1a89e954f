"""Move an input and see the response: as curves, or as a map of two inputs."""

import zlib
from itertools import product
from typing import Any

import numpy as np
import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from swarmfit.fitted.distribution import Distribution
from swarmfit.present import findings
from swarmfit.present.charts import profiler
from swarmfit.present.charts.style import MODEL_COLOURS
from swarmfit.use.what_if import Dial, nearest_rows
from ui.state.bench import Bench
from ui.widgets import show
from ui.widgets.text import plain

MOST_CURVES = 8
SLIDER_YEARS = range(1700, 2250)  # Streamlit's slider counts microseconds in a JavaScript number


def _dial_key(bench: Bench, dial: Dial) -> str:
    return f"dial_{bench.results.source.digest[:8]}_{zlib.crc32(dial.column.name.encode())}"


def _point(bench: Bench, dials: list[Dial]) -> dict[str, Any]:
    return {dial.column.name: st.session_state.get(_dial_key(bench, dial), dial.start) for dial in dials}


def _dial(bench: Bench, dial: Dial) -> None:
    label = plain(dial.column.name)
    options: dict[str, Any] = {"key": _dial_key(bench, dial), "persist_state": "session"}
    low, high = dial.values[0], dial.values[-1]
    is_far = dial.column.kind == "date" and not {low.year, high.year} <= set(SLIDER_YEARS)
    widget: Any = st.selectbox if dial.column.kind == "category" or low == high or is_far else st.slider
    if widget is st.selectbox:
        choices = list(dict.fromkeys([*dial.values, dial.start]))
        widget(label, choices, index=choices.index(dial.start), **options)
    elif dial.column.kind == "date":
        widget(label, low, high, dial.start, (high - low) / 200, **options)
    else:
        step = 10.0 ** np.floor(np.log10((high - low) / 100))
        digits = int(np.clip(np.log10(max(abs(low), abs(high)) / step) + 1, 3, 15))
        widget(label, low, high, dial.start, float(step), format=f"%.{digits}g", **options)


def _state(bench: Bench, predicted: Distribution, caution: str) -> None:
    """The prediction for the point itself, which is the first."""
    here = predicted.take(np.arange(1))
    show.finding(findings.prediction(here, bench.model.target, bench.level, bench.requirement))
    warning = f":orange[:material/warning: **{plain(caution)}.**] Nothing like it was measured."
    st.caption(warning if caution else "Rows like this one were measured.")


@st.fragment
def curves(bench: Bench, dials: list[Dial], top: DeltaGenerator) -> None:
    point = _point(bench, dials)
    start = show.page_picker("Inputs", len(dials), MOST_CURVES) if len(dials) > MOST_CURVES else 0
    shown = dials[start : start + MOST_CURVES]
    predicted, caution = bench.around(point, [{dial.column.name: value} for dial in shown for value in dial.values])
    with top:
        _state(bench, predicted, caution)

    mean, intervals = predicted.mean, predicted.interval(bench.level)
    span, colour = profiler.common_span(mean, intervals, bench.requirement), MODEL_COLOURS[bench.task.method]
    ends = np.cumsum([1, *(len(dial.values) for dial in shown)])
    with st.grid(min_column_width=260, border=True):
        for place, (dial, first, last) in enumerate(zip(shown, ends, ends[1:], strict=False), start):
            name, rows = dial.column.name, slice(first, last)
            now = point[name], mean[0]
            curve = profiler.response(dial.values, now, mean[rows], intervals[rows], colour, span, bench.requirement)
            with st.container(key=f"what_if_{place}", gap=None):
                _dial(bench, dial)
                show.chart(
                    curve, f"response_{place}", f"Predicted {bench.model.target} as {name} varies", toolbar=False
                )
    show.heading("The nearest rows really measured")
    st.dataframe(
        nearest_rows(bench.dataset, point, [dial.column.name for dial in shown]),
        alt="Measured rows closest to this point",
    )


def contour(bench: Bench, dials: list[Dial], top: DeltaGenerator) -> None:
    varying = {dial.column.name: dial.values for dial in dials if len(set(dial.values)) > 1}
    if len(varying) < 2:
        with top:
            show.finding("A map needs two inputs that vary.")
        return
    point = _point(bench, dials)
    with st.container(horizontal=True):
        across = st.selectbox("Across", list(varying), width=280)
        up = st.selectbox("Up", [name for name in varying if name != across], width=280)
    predicted, caution = bench.around(point, [{across: a, up: b} for b, a in product(varying[up], varying[across])])
    with top:
        _state(bench, predicted, caution)

    shape = len(varying[up]), len(varying[across])
    chance = bench.requirement.chance(predicted)[1:].reshape(shape) if bench.requirement else None
    axes, now = ((across, varying[across]), (up, varying[up])), (point[across], point[up])
    surface = profiler.contour_map(*axes, now, predicted.mean[1:].reshape(shape), chance, bench.model.target)
    show.chart(surface, "contour_map", f"Predicted {bench.model.target} over two inputs")
    st.caption("The other inputs stay where the What-if controls put them.")
