"""Move an input and see the response: as curves, or as a map of two inputs."""

import zlib
from collections.abc import Callable
from datetime import datetime
from functools import partial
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
from ui.state.sessions import current_visitor
from ui.widgets import show
from ui.widgets.controls import control
from ui.widgets.text import plain

MOST_CURVES = 8
# Streamlit's slider counts microseconds in a JavaScript number.
EARLIEST, LATEST = datetime(1700, 1, 1), datetime(2250, 1, 1)
FURTHEST = 1e100  # the square of a distance must not overflow


def _placed(dials: list[Dial]) -> tuple[dict[str, Any], list[Dial]]:
    """The visitor's point, and dials that reach it."""
    chosen = current_visitor().what_if
    point = {
        dial.column.name: value if dial.takes(value := chosen.get(dial.column.name)) else dial.start for dial in dials
    }
    return point, [dial.reaching(point[dial.column.name]) for dial in dials]


def _dial(bench: Bench, dial: Dial, value: Any) -> None:
    """A box to type any value in, and a slider over the curve."""
    name, low, high = dial.column.name, dial.values[0], dial.values[-1]
    key = f"{bench.results.source.digest[:8]}_{dial.column.kind}_{zlib.crc32(name.encode())}"

    def choose(new: Any) -> None:
        if new is not None:  # an emptied box springs back
            current_visitor().what_if[name] = new

    def offer(widget: Callable[..., Any], role: str, **options: Any) -> None:
        control(widget, plain(name), f"{role}_{key}", value, choose, **options)

    slider = partial(offer, st.slider, "dial", label_visibility="collapsed")
    is_date = dial.column.kind == "date"
    if dial.column.kind == "category" or low == high or (is_date and not EARLIEST <= low < high <= LATEST):
        offer(st.selectbox, "choice", options=list(dict.fromkeys([*dial.values, value])))
    elif is_date:
        offer(st.datetime_input, "typed", min_value=EARLIEST, max_value=LATEST)
        slider(min_value=low, max_value=high, step=(high - low) / 200)
    else:
        digits = int(np.clip(np.log10(max(abs(low), abs(high)) / dial.step) + 1, 3, 15))
        furthest = max(FURTHEST, abs(low), abs(high))
        # What the visitor typed is shown in full.
        typed = f"%.{digits if value == dial.start else 15}g"
        offer(st.number_input, "typed", min_value=-furthest, max_value=furthest, step=dial.step, format=typed)
        slider(min_value=dial.ends[0], max_value=dial.ends[1], step=dial.step, format=f"%.{digits}g")


def _state(bench: Bench, predicted: Distribution, caution: str) -> None:
    """The prediction for the point itself, which is the first."""
    here = predicted.take(np.arange(1))
    warning = f":orange[:material/warning: **{plain(caution)}.**] Nothing like it was measured."
    with st.container(key="what_if_answer", gap=None):
        show.finding(findings.prediction(here, bench.model.target, bench.level, bench.requirement))
        st.caption(warning if caution else "Rows like this one were measured.")


@st.fragment
def curves(bench: Bench, dials: list[Dial], top: DeltaGenerator) -> None:
    point, dials = _placed(dials)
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
            with st.container(key=f"what_if_{place}", gap="xsmall"):
                _dial(bench, dial, point[name])
                show.chart(
                    curve, f"response_{place}", f"Predicted {bench.model.target} as {name} varies", toolbar=False
                )
    if chosen := current_visitor().what_if:
        st.button(
            "Back to a typical row", "what_if_reset", on_click=chosen.clear, type="tertiary", icon=":material/undo:"
        )
    show.heading("The nearest rows really measured")
    st.dataframe(
        nearest_rows(bench.dataset, point, [dial.column.name for dial in shown]),
        placeholder="",
        alt="Measured rows closest to this point",
    )


def contour(bench: Bench, dials: list[Dial], top: DeltaGenerator) -> None:
    point, dials = _placed(dials)
    varying = {dial.column.name: dial.values for dial in dials if len(set(dial.values)) > 1}
    if len(varying) < 2:
        with top:
            show.finding("A map needs two inputs that vary.")
        return
    with st.container(horizontal=True):
        across = st.selectbox("Across", list(varying))
        up = st.selectbox("Up", [name for name in varying if name != across])
    predicted, caution = bench.around(point, [{across: a, up: b} for b, a in product(varying[up], varying[across])])
    with top:
        _state(bench, predicted, caution)

    chance = bench.requirement.chance(predicted)[1:] if bench.requirement else None
    axes, now = ((across, varying[across]), (up, varying[up])), (point[across], point[up])
    intervals = predicted.interval(bench.level)[1:]
    surface = profiler.contour_map(*axes, now, predicted.mean[1:], intervals, chance, bench.model.target)
    show.chart(surface, "contour_map", f"Predicted {bench.model.target} over two inputs")
    st.caption("The other inputs stay where the What-if controls put them.")
