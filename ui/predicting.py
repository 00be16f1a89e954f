"""The parts of the Predict screen. A process beside the server does the arithmetic."""

import hashlib
from dataclasses import dataclass
from functools import partial
from itertools import product
from typing import Any

import numpy as np
import pandas as pd
import streamlit as st

from swarmfit.arrays import Floats
from swarmfit.charts import profiler
from swarmfit.charts.style import MODEL_COLOURS
from swarmfit.data.reader import FILE_TYPES
from swarmfit.errors import InputError
from swarmfit.estimators.distribution import Distribution
from swarmfit.estimators.model import FittedModel, Requirement, beside
from swarmfit.study import exports, using
from swarmfit.study.findings import amount
from swarmfit.study.results import Results
from swarmfit.words import count, figure
from ui import show
from ui.controls import attempt
from ui.hosting import runner
from ui.text import plain
from ui.visitor import Visitor

MOST_CURVES = 12
SHOWN_ROWS = 5000
PIECE = 1500


@dataclass(frozen=True)
class Bench:
    """The model in use, and what is asked of it."""

    results: Results
    model: FittedModel
    key: str  # names the fit, for the process that keeps it warm
    level: float
    requirement: Requirement | None

    def predict(self, x: Floats) -> Distribution:
        return runner().ask(partial(using.predict_warm, self.key, self.model, x))

    def answers(self, x: Floats) -> pd.DataFrame:
        """In pieces, so that other visitors' questions get in between; and only once for the same rows."""
        question = self.key, self.level, self.requirement, hashlib.sha256(x.tobytes()).digest()
        if st.session_state.get("question") != question:
            answer = partial(using.answer_warm, self.key, self.model, level=self.level, requirement=self.requirement)
            with st.spinner("Predicting…"):
                pieces = [runner().ask(partial(answer, x[start : start + PIECE])) for start in range(0, len(x), PIECE)]
            st.session_state.update(question=question, answers=pd.concat(pieces, ignore_index=True))
        return pd.DataFrame(st.session_state["answers"])


def _dial_key(bench: Bench, place: int) -> str:
    return f"dial_{place}_{bench.results.source.digest[:8]}_{abs(hash(bench.model.encoding.columns[place].name))}"


def current_point(bench: Bench, dials: list[using.Dial]) -> dict[str, Any]:
    return {
        dial.column.name: st.session_state.get(_dial_key(bench, place), dial.start) for place, dial in enumerate(dials)
    }


def _dial(bench: Bench, place: int, dial: using.Dial) -> None:
    label = plain(dial.column.name)
    options: dict[str, Any] = {"key": _dial_key(bench, place), "persist_state": "session"}
    low, high = dial.values[0], dial.values[-1]
    widget: Any = st.selectbox if dial.column.kind == "category" or low == high else st.slider
    if widget is st.selectbox:
        widget(label, list(dict.fromkeys(dial.values)), index=dial.values.index(dial.start), **options)
    elif dial.column.kind == "date":
        widget(label, low, high, dial.start, (high - low) / 200, **options)
    else:
        step = 10.0 ** np.floor(np.log10((high - low) / 100))
        digits = int(np.clip(np.log10(max(abs(low), abs(high)) / step) + 1, 3, 15))
        widget(label, low, high, dial.start, float(step), format=f"%.{digits}g", **options)


def state_prediction(bench: Bench, x: Floats, here: Distribution) -> None:
    target, (low, high) = bench.model.target, here.interval(bench.level)[0]
    # Enough digits to tell the two ends apart.
    digits = int(np.clip(np.log10(max(abs(low), abs(high), 1e-300) / max(high - low, 1e-300)) + 3, 3, 12))
    sentence = (
        f"{target} is predicted at {amount(here.mean[0], target, digits)}, {100 * bench.level:g}% likely between "
        f"{figure(low, digits)} and {figure(high, digits)}."
    )
    if bench.requirement:
        chance = bench.requirement.chance(here)[0]
        sentence += (
            f" The chance of {bench.requirement} is "
            f"{'over 99%' if chance > 0.99 else 'under 1%' if chance < 0.01 else f'{chance:.0%}'}."
        )
    show.finding(sentence)
    reason = bench.model.novelty.reasons(bench.model.predictor.scaled(x))[0]
    st.caption(
        f":orange[:material/warning: **{plain(reason)}.**] Nothing like it was measured."
        if reason
        else "Rows like this one were measured."
    )


@st.fragment
def what_if(bench: Bench, dials: list[using.Dial]) -> None:
    point, start = current_point(bench, dials), 0
    top = st.container()
    if len(dials) > MOST_CURVES:
        start = show.page_picker("Inputs", len(dials), MOST_CURVES)
    shown = list(enumerate(dials))[start : start + MOST_CURVES]
    x = using.varied(
        bench.model, point, [{}, *({dial.column.name: value} for _, dial in shown for value in dial.values)]
    )
    predicted = bench.predict(x)
    mean, intervals = predicted.mean, predicted.interval(bench.level)
    with top:
        state_prediction(bench, x[:1], predicted.take(np.arange(1)))

    # One scale for all curves, so that a steeper curve is a stronger input.
    ends = [
        mean.min(),
        mean.max(),
        *intervals[0],
        *np.quantile(intervals, [0.03, 0.97]),
        *(bench.requirement[:1] if bench.requirement else ()),
    ]
    span, row = (min(ends) - 0.05 * np.ptp(ends), max(ends) + 0.05 * np.ptp(ends)), 1
    colour = MODEL_COLOURS[bench.model.settings.model]
    with st.grid(min_column_width=260, border=True):
        for place, dial in shown:
            rows, row = slice(row, row + len(dial.values)), row + len(dial.values)
            curve = profiler.response(
                dial.values,
                (point[dial.column.name], mean[0]),
                mean[rows],
                intervals[rows],
                colour,
                span,
                bench.requirement,
            )
            with st.container(key=f"what_if_{place}", gap=None):
                _dial(bench, place, dial)
                show.chart(
                    curve,
                    f"response_{place}",
                    f"Predicted {bench.model.target} as {dial.column.name} varies",
                    toolbar=False,
                )
    show.heading("The nearest rows really measured")
    encoded = bench.results.dataset.encoding.apply(pd.DataFrame([point], columns=bench.results.dataset.inputs.columns))
    st.dataframe(using.nearest_rows(bench.results, encoded[0]), alt="Measured rows closest to this point")


def contour(bench: Bench, dials: list[using.Dial]) -> None:
    varying = {dial.column.name: dial.values for dial in dials if len(set(dial.values)) > 1}
    if len(varying) < 2:
        st.caption("A map needs two inputs that vary.")
        return
    point = current_point(bench, dials)
    with st.container(horizontal=True):
        across = st.selectbox("Across", list(varying), width=280)
        up = st.selectbox("Up", [name for name in reversed(varying) if name != across], width=280)
    predicted = bench.predict(
        using.varied(bench.model, point, [{across: a, up: b} for b, a in product(varying[up], varying[across])])
    )
    shape = len(varying[up]), len(varying[across])
    chance = bench.requirement.chance(predicted).reshape(shape) if bench.requirement else None
    surface = profiler.contour_map(
        (across, varying[across]),
        (up, varying[up]),
        (point[across], point[up]),
        predicted.mean.reshape(shape),
        chance,
        bench.model.target,
    )
    show.chart(surface, "contour_map", f"Predicted {bench.model.target} over two inputs")
    st.caption("The other inputs stay where the What-if controls put them.")


def new_rows(visitor: Visitor, bench: Bench) -> None:
    def open_upload() -> None:
        if file := st.session_state["new_rows"]:
            attempt(visitor.open_new_rows, file.name, file.getvalue())

    left, right = st.columns(2)
    left.file_uploader(
        "Rows to predict",
        type=list(FILE_TYPES),
        key="new_rows",
        on_change=open_upload,
        help="Columns are matched by name, in any order.",
    )
    with right:
        show.paste_box("new", lambda content: attempt(visitor.open_new_rows, "pasted.txt", content))
    try:
        frame, x, notes = _rows(visitor, bench)
    except InputError as error:
        st.error(plain(error), icon=":material/error:")
        return
    if frame.empty:
        st.caption(plain(f"Give rows with these columns: {', '.join(bench.model.inputs)}."))
        return
    answers = bench.answers(x)
    table = beside(frame, answers)
    show.notes([*notes, *bench.model.cautions(answers, bench.level)], "new_notes")
    with st.container(horizontal=True, vertical_alignment="center"):
        show.download("CSV", "predictions.csv", lambda: exports.to_csv(table))
        show.download("Excel", "predictions.xlsx", lambda: exports.to_excel({"Predictions": table}))
        st.caption(f"{count(len(table), 'row')} predicted.")
    added = list(table.columns[frame.shape[1] :])
    st.dataframe(
        table.head(SHOWN_ROWS),
        column_order=[*added, *frame.columns],
        column_config=show.digits(added[:-1]),
        hide_index=True,
        alt="New rows with their predictions",
    )


def _rows(visitor: Visitor, bench: Bench) -> tuple[pd.DataFrame, Floats, list[str]]:
    """The rows that the visitor gave, or else those of the table that have no target."""
    if table := visitor.new_rows:
        x, notes = bench.model.prepare(table.frame)
        return table.frame, x, [*table.notes, *notes]
    dataset = bench.results.dataset
    rows = np.flatnonzero(np.isnan(dataset.y))
    return (
        bench.results.source.frame.iloc[rows],
        bench.model.encoding.apply(dataset.inputs.iloc[rows]),
        ["These rows of your table have no target."],
    )
