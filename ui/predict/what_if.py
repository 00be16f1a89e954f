"""Move an input and see the response: as curves, or as a map of two inputs."""

from collections.abc import Callable
from datetime import datetime
from functools import partial
from itertools import product
from typing import Any

import numpy as np
import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from swarmfit.present import findings
from swarmfit.present.charts import profiler
from swarmfit.present.charts.style import MODEL_COLOURS
from swarmfit.use.what_if import Around, Dial, dials, nearest_rows
from swarmfit.words import odds
from ui.state.bench import Bench, around
from ui.state.sessions import current_visitor
from ui.widgets import show
from ui.widgets.controls import control, key_of
from ui.widgets.text import plain

# On one page: inputs, and curves in all.
MOST_INPUTS, MOST_CURVES = 8, 18
# Streamlit's slider counts microseconds in a JavaScript number.
EARLIEST, LATEST = datetime(1700, 1, 1), datetime(2250, 1, 1)
FURTHEST = 1e100  # the square of a distance must not overflow


def all_dials(benches: list[Bench]) -> list[Dial]:
    """Of every input that any target's model uses, in the first one's order."""
    found: dict[str, Dial] = {}
    for bench in benches:
        if not set(bench.model.preparation.owners) <= set(found):
            found |= {
                own.column.name: found.get(own.column.name, own) for own in dials(bench.dataset, bench.run.importance)
            }
    return list(found.values())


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
    key = f"{bench.results.source.digest[:8]}_{dial.column.kind}_{key_of(name)}"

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


def _state(benches: list[Bench], found: Around) -> None:
    """The predictions for the point itself, which is the first."""
    first, *others = (
        findings.prediction(predicted.take(np.arange(1)), bench.model.target, bench.level, bench.requirement)
        for bench, predicted in zip(benches, found.predicted, strict=True)
    )
    warning = f":orange[:material/warning: **{plain(found.caution)}.**] Nothing like it was measured."
    with st.container(key="what_if_answer", gap=None):
        if found.all_met is None:
            show.finding(first)
        else:
            show.finding(f"The chance of meeting every requirement is {odds(found.all_met[0])}.")
        if lines := others if found.all_met is None else [first, *others]:
            st.markdown("  \n".join(map(plain, lines)))
        st.caption(warning if found.caution else "Rows like this one were measured.")


@st.fragment
def curves(benches: list[Bench], dials: list[Dial], top: DeltaGenerator) -> None:
    """The first of the benches is the target that is shown."""
    (point, every), bench = _placed(dials), benches[0]
    size = int(np.clip(MOST_CURVES // len(benches), 1, MOST_INPUTS))
    start = show.page_picker("Inputs", len(every), size) if len(every) > size else 0
    shown = every[start : start + size]
    found = around(benches, point, [{dial.column.name: value} for dial in shown for value in dial.values])
    with top:
        _state(benches, found)

    ends, cards = np.cumsum([1, *(len(dial.values) for dial in shown)]), []
    with st.grid(min_column_width=260, border=True):
        for place, dial in enumerate(shown, start):
            cards.append(st.container(key=f"what_if_{place}", gap="xsmall"))
            with cards[-1]:
                _dial(bench, dial, point[dial.column.name])
    for order, (own, predicted) in enumerate(zip(benches, found.predicted, strict=True)):
        mean, intervals, target = predicted.mean, predicted.interval(own.level), own.model.target
        span, colour = profiler.common_span(mean, intervals, own.requirement), MODEL_COLOURS[own.task.method]
        for place, (card, dial, first, last) in enumerate(zip(cards, shown, ends, ends[1:], strict=False), start):
            name, rows, title = dial.column.name, slice(first, last), target if len(benches) > 1 else ""
            now = point[name], mean[0]
            curve = profiler.response(
                dial.values, now, mean[rows], intervals[rows], colour, span, own.requirement, title
            )
            with card:
                key = f"response_{place}" + f"_{order}" * bool(order)
                show.chart(curve, key, f"Predicted {target} as {name} varies", toolbar=False)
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


def contour(benches: list[Bench], dials: list[Dial], top: DeltaGenerator) -> None:
    (point, every), bench = _placed(dials), benches[0]
    varying = {dial.column.name: dial.values for dial in every if len(set(dial.values)) > 1}
    if len(varying) < 2:
        with top:
            show.finding("A map needs two inputs that vary.")
        return
    with st.container(horizontal=True):
        across = st.selectbox("Across", list(varying))
        up = st.selectbox("Up", [name for name in varying if name != across])
    found = around(benches, point, [{across: a, up: b} for b, a in product(varying[up], varying[across])])
    with top:
        _state(benches, found)

    predicted = found.predicted[0]
    chance = bench.requirement.chance(predicted)[1:] if bench.requirement else None
    chance = chance if found.all_met is None else found.all_met[1:]
    axes, now = ((across, varying[across]), (up, varying[up])), (point[across], point[up])
    intervals = predicted.interval(bench.level)[1:]
    surface = profiler.contour_map(*axes, now, predicted.mean[1:], intervals, chance, bench.model.target)
    show.chart(surface, "contour_map", f"Predicted {bench.model.target} over two inputs")
    together = "" if found.all_met is None else " The marks are for meeting every requirement at once."
    st.caption(f"The other inputs stay where the What-if controls put them.{together}")
