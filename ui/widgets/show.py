"""The pieces that every screen is made of."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, Literal

import pandas as pd
import plotly.graph_objects as go
import streamlit as st

from swarmfit.notes import Note, sentences
from swarmfit.present.charts import accuracy
from swarmfit.present.charts.style import CONFIG, for_paper, thinning_note
from ui.widgets.text import plain

ROWS_IN_VIEW, ROW_PIXELS = 6, 35


def finding(sentence: str) -> None:
    with st.container(key="finding"):
        st.header(plain(sentence), anchor=False)


def heading(title: str, help: str | None = None) -> None:
    st.subheader(title, anchor=False, help=help)


def chart(figure: go.Figure, key: str, alt: str, toolbar: bool = True) -> None:
    config = CONFIG | {
        "displayModeBar": "hover" if toolbar else False,
        "toImageButtonOptions": {"format": "svg", "filename": key},
    }
    paper = toolbar and st.session_state.get("paper", False)
    st.plotly_chart(
        for_paper(figure) if paper else figure, theme=None if paper else "streamlit", key=key, alt=alt, config=config
    )


def scores(cells: pd.DataFrame, stressed: Sequence[bool], key: str, alt: str, text_columns: int = 1) -> None:
    """A Plotly table. It would crush its columns on a phone, so there it scrolls sideways."""
    least = sum(accuracy.column_pixels(cells))
    st.html(f"<style>.st-key-{key} {{overflow: auto hidden}} .st-key-{key} > div {{min-width: {least}px}}</style>")
    chart(accuracy.table(cells, stressed, text_columns), key, alt, toolbar=False)


def clickable_chart(figure: go.Figure, key: str, alt: str) -> float | None:
    """The x of the point that was clicked, if one was."""
    event = st.plotly_chart(
        figure, key=key, alt=alt, config={"displayModeBar": False}, on_select="rerun", selection_mode="points"
    )
    return next((float(point["x"]) for point in event["selection"]["points"]), None)


def paper_switch() -> None:
    help = "Black on white, with ruled axes. The camera above any chart saves it as SVG."
    st.toggle("Style charts for a paper", key="paper", persist_state="session", help=help)


def download(label: str, name: str, make: Callable[[], bytes], **options: Any) -> None:
    st.download_button(
        label,
        make,
        name,
        key=f"download_{name.replace('.', '_')}",
        on_click="ignore",
        icon=":material/download:",
        **options,
    )


def page_picker(label: str, total: int, size: int) -> int:
    """Where the chosen page of a long list starts."""
    return st.selectbox(
        label, range(0, total, size), format_func=lambda i: f"{i + 1} to {min(i + size, total)}", width=200
    )


def table(cells: pd.DataFrame, alt: str) -> None:
    """A short table of text, which wraps on a narrow screen."""
    st.table(cells.map(plain).rename(columns=plain), hide_index=True, border="horizontal", alt=alt)


def notes(said: Iterable[Note], key: str = "notes") -> None:
    if lines := [f"- {plain(sentence)}" for sentence in sentences(said)]:
        with st.container(key=key):
            st.info("\n".join(lines) if len(lines) > 1 else lines[0][2:], icon=":material/info:")


def folded(title: str, key: str, draw: Callable[[], None]) -> None:
    """Drawn only while it is open. A browser builds hidden controls too, and a page of them is slow."""
    expander = st.expander(title, key=key, on_change="rerun")
    if expander.open:
        with expander:
            draw()


def glossary(title: str, meanings: Mapping[str, str]) -> None:
    with st.expander(title, type="compact"):
        st.markdown(explained(meanings))


def explained(meanings: Mapping[str, str]) -> str:
    return "\n".join(f"- **{term}.** {meaning}" for term, meaning in meanings.items())


def digits(columns: Iterable[str]) -> dict[str, Any]:
    """Column settings for a dataframe, to show these numbers to four significant digits."""
    return {name: st.column_config.NumberColumn(format="%.4g") for name in columns}


def height_of(rows: int) -> int | Literal["content"]:
    """For a dataframe that may be long. Half a row peeps out, to show that it scrolls."""
    return "content" if rows <= ROWS_IN_VIEW + 1 else int(ROW_PIXELS * (ROWS_IN_VIEW + 1.5))


def thinning(rows: int) -> None:
    if note := thinning_note(rows):
        st.caption(note)
