"""The pieces that every screen is made of."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, Literal

import pandas as pd
import plotly.graph_objects as go
import streamlit as st

from swarmfit.errors import InputError
from swarmfit.notes import Note, sentences
from swarmfit.notes.wording import Weight
from swarmfit.present.charts import accuracy
from swarmfit.present.charts.style import CONFIG, for_paper, thinning_note
from swarmfit.present.digits import number_format
from swarmfit.words import count
from ui.widgets.text import advice, plain

ROWS_IN_VIEW, ROW_PIXELS = 6, 35
NOTES_IN_VIEW = 3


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
    # Static, or it would take a swipe for dragging its columns.
    st.plotly_chart(accuracy.table(cells, stressed, text_columns), key=key, alt=alt, config={"staticPlot": True})


def clickable_chart(figure: go.Figure, key: str, alt: str) -> float | None:
    """The x of the point that was clicked, if one was. A touch screen has buttons for the points instead."""
    with st.container(key=f"clickable_{key}"):
        event = st.plotly_chart(
            figure, key=key, alt=alt, config={"displayModeBar": False}, on_select="rerun", selection_mode="points"
        )
        tapped = st.pills(plain(figure.layout.xaxis.title.text), list(figure.data[0].x), key=f"tappable_{key}")
    return next((float(point["x"]) for point in event["selection"]["points"]), tapped)


def paper_switch() -> None:
    help = "Black on white, with ruled axes. The camera above any chart saves it as SVG."
    st.toggle("Style charts for a paper", key="paper", persist_state="session", help=help)


def download(label: str, name: str, make: Callable[[], bytes], **options: Any) -> None:
    """The file is made apart from any page, so why one was refused can only be shown when the page is next drawn."""
    refusals: list[str] = st.session_state.setdefault(f"refused_{name}", [])

    def made() -> bytes:
        try:
            return make()
        except InputError as error:
            refusals.append(str(error))
            raise

    if refusals:
        st.error(plain(refusals.pop()), icon=":material/error:")
    st.download_button(
        label,
        made,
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
    """Of many, only the first of each weighty kind stays in view, so that they do not push the results down."""
    said = list(said)
    if not (every := sentences(said)):
        return
    leading = every if len(every) <= NOTES_IN_VIEW + 1 else _leading(said)
    with st.container(key=key, gap="xsmall"):
        st.info(_bullets(leading) if len(leading) > 1 else advice(leading[0]), icon=":material/info:")
        if rest := [sentence for sentence in every if sentence not in leading]:
            st.expander(count(len(rest), "more note"), type="compact").markdown(_bullets(rest))


def _leading(said: Sequence[Note]) -> list[str]:
    """No grave kind is left out."""
    kinds: dict[str, list[Note]] = {}
    for note in sorted(said, key=lambda note: -note.weight):
        kinds.setdefault(note.kind, []).append(note)
    return [
        sentences(alike)[0]
        for place, alike in enumerate(kinds.values())
        if place < NOTES_IN_VIEW or alike[0].weight == Weight.GRAVE
    ]


def _bullets(lines: Iterable[str]) -> str:
    return "\n".join(f"- {advice(line)}" for line in lines)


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


def answer_columns(answers: pd.DataFrame) -> dict[str, Any]:
    """Column settings for predictions: the digits of their intervals, chances in percent, and room for any words.

    A number takes its digits from the next pair of columns named Lower and Upper, or else from the last.
    """
    settings: dict[str, Any] = {}
    names = list(answers.columns)
    lowers = [place for place, name in enumerate(names) if name.startswith("Lower")]
    for place, name in enumerate(names):
        if name.startswith("Chance"):
            settings[name] = st.column_config.NumberColumn(format="percent", step=0.001)
        elif pd.api.types.is_float_dtype(answers[name]):
            lower = next((lower for lower in lowers if place <= lower + 1), lowers[-1])
            form = number_format(answers.iloc[:, lower : lower + 2].to_numpy())
            settings[name] = st.column_config.NumberColumn(format=f"%{form}")
        elif pd.api.types.is_string_dtype(answers[name]):
            # Left to itself, a dataframe sizes a column by its first rows.
            settings[name] = st.column_config.TextColumn(width=accuracy.column_pixels(answers[[name]])[0])
    return settings


def height_of(rows: int, row_pixels: int = ROW_PIXELS) -> int | Literal["content"]:
    """For a dataframe that may be long. Half a row peeps out, to show that it scrolls."""
    return "content" if rows <= ROWS_IN_VIEW + 1 else int(ROW_PIXELS + row_pixels * (ROWS_IN_VIEW + 0.5))


def thinning(rows: int) -> None:
    if note := thinning_note(rows):
        st.caption(note)
