"""The editable table of bounds."""

import textwrap

import pandas as pd
import streamlit as st

from swarmfit.errors import InputError
from swarmfit.fitted.settings import WIDEST_BOUND
from swarmfit.search.space import Dimension, log_of
from ui.widgets import show
from ui.widgets.controls import Fields, attempt, complaint

# In pixels. Together they fit half of a page 1280 wide, with a scroll bar.
WIDTHS = {"Parameter": 175, "Lower": 66, "Upper": 66, "Lower log10": 100, "Upper log10": 100}
LINE_CHARACTERS, LINE_PIXELS = 26, 21


def _row_height(names: list[str]) -> int:
    """Enough for the longest name. Streamlit wraps text only in rows that are three lines tall."""
    lines = max(len(textwrap.wrap(name, LINE_CHARACTERS)) for name in names)
    return show.ROW_PIXELS if lines == 1 else LINE_PIXELS * min(max(lines, 3), 6)


def _check(row: Dimension, low: float, high: float) -> None:
    if max(abs(low), abs(high)) > WIDEST_BOUND:
        raise InputError(f"{row.label} must lie between {row.real(-WIDEST_BOUND):g} and {row.real(WIDEST_BOUND):g}.")
    if low > high:
        raise InputError(f"The lower bound of {row.label}, {row.real(low):g}, is above the upper, {row.real(high):g}.")


def edit_bounds(fields: Fields, dimensions: tuple[Dimension, ...]) -> None:
    """Either the log10 or the real value of a bound can be typed; the other follows."""
    rows = list({dimension.key: dimension._replace(kernel=None) for dimension in dimensions}.values())
    cells = pd.DataFrame(
        {
            "Parameter": row.label,
            "Lower": row.real(row.low),
            "Upper": row.real(row.high),
            "Lower log10": row.low if row.log else None,
            "Upper log10": row.high if row.log else None,
        }
        for row in rows
    )
    # A new key after each edit, so that the editor shows the settings and not its own memory.
    edits = f"{fields.prefix}_edits"
    key = f"{fields.prefix}_bounds_{st.session_state.setdefault(edits, 0)}"

    def apply() -> None:
        st.session_state[edits] += 1
        bounds = dict(fields.settings.bounds)
        for number, changes in st.session_state[key]["edited_rows"].items():
            row = rows[int(number)]
            ends = {"Lower": row.low, "Upper": row.high}
            for heading, value in changes.items():
                if value is None:
                    raise InputError(f"A bound of {row.label} cannot be empty.")
                ends[heading[:5]] = log_of(value, row) if heading in ends else value
            _check(row, ends["Lower"], ends["Upper"])
            # A row for all inputs stands for any bounds that each had before.
            bounds = {name: each for name, each in bounds.items() if not name.startswith(f"{row.key}:")}
            bounds[row.key] = (ends["Lower"], ends["Upper"])
        fields.set(bounds=bounds)

    row_height = _row_height([row.label for row in rows])
    st.data_editor(
        cells,
        key=key,
        on_change=lambda: attempt(edits, apply),
        hide_index=True,
        height=show.height_of(len(rows), row_height),
        row_height=row_height,
        disabled=["Parameter"],
        placeholder="",
        column_config={"Parameter": st.column_config.Column(width=WIDTHS["Parameter"])}
        | {name: st.column_config.NumberColumn(format="%.4g", width=WIDTHS[name]) for name in cells.columns[1:]},
        alt="Bounds of the search, in real values and in log10",
    )
    complaint(edits)
