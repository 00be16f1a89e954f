import streamlit as st

from swarmfit.data.examples import EXAMPLES
from swarmfit.errors import InputError
from swarmfit.notes import note
from swarmfit.present import terms
from swarmfit.present.charts import columns
from swarmfit.words import count, joined
from ui.data.checks import show_checks
from ui.data.roles import pick_columns, pick_split, pick_validation
from ui.data.source import pick_table, show_refused
from ui.navigation import enter, open_screen, screen
from ui.widgets import show
from ui.widgets.running import estimate, run_button
from ui.widgets.saving import save_menu
from ui.widgets.text import plain

CHARTS_A_PAGE = 9
PREVIEW_ROWS = 2000

visitor = enter()
source, data = visitor.source, visitor.study.data

if visitor.opened and st.session_state.get("model_shown") != visitor.opened.key:
    st.session_state["model_shown"] = visitor.opened.key
    open_screen("predict")

top = st.container()
controls, view = st.columns([1, 2.6], gap="large")
with controls:
    pick_table(visitor)
if visitor.refused:
    with top:
        show_refused(visitor, visitor.refused)
    st.stop()

with top, st.container(horizontal=True, vertical_alignment="center"):
    inputs, size = count(len(data.inputs), "input"), count(source.rows_to_learn_from(data), "row")
    show.finding(f"Predict {joined(data.targets)} from {inputs}, with {size} to learn from.")
    with st.container(horizontal=True, width="content"):
        save_menu(visitor)
        run_button(visitor)

with controls:
    pick_columns(visitor)
    pick_validation(visitor)
    show.folded("Split, codes, limits and errors", "split_settings", lambda: pick_split(visitor))

with view:
    with st.container():
        notes = list(source.notes)
        try:
            dataset = visitor.dataset()
        except InputError as error:
            st.error(plain(error), icon=":material/error:")
            if visitor.has_too_few_rows:
                st.page_link(screen("design"), label="Plan more experiments", icon=":material/science:")
        else:
            about = EXAMPLES[visitor.example].about if visitor.example else f"From {source.name}."
            st.markdown(
                f"A run tunes {joined(visitor.study.settings(model).label for model in visitor.study.models)} on "
                f"{count(len(dataset.train), 'row')}, and tests on the other {len(dataset.test):,}. It takes "
                f"{estimate(visitor)}.",
                help="\n\n".join(terms.MODELS[model] for model in visitor.study.models),
            )
            st.caption(plain(about))
            notes += dataset.notes
        if data.validation == "time" and not (data.delay or data.time_column):
            notes.append(note("delay_helps"))
        show_checks(visitor, notes)

    against, spread, preview = st.tabs(
        ["Inputs against target", "Distributions", "Table"], key="view", on_change="rerun"
    )
    if preview.open:
        with preview:
            rows = source.frame.head(PREVIEW_ROWS)
            st.dataframe(rows.set_axis(rows.index + 1), height=520, placeholder="", alt="The table as it was read")
            if len(rows) < len(source.frame):
                st.caption(f"The first {PREVIEW_ROWS:,} rows.")
    else:
        with against if against.open else spread:
            cleaned = source.cleaned(data)
            names = list(data.inputs) if against.open else [data.target, *data.inputs]
            start = show.page_picker("Columns", len(names), CHARTS_A_PAGE) if len(names) > CHARTS_A_PAGE else 0
            with st.grid(min_column_width=230):
                for place, name in enumerate(names[start : start + CHARTS_A_PAGE]):
                    if against.open:
                        figure = columns.against_target(cleaned[name], cleaned[data.target])
                    else:
                        figure = columns.distribution(cleaned[name])
                    show.chart(figure, f"column_{place}", f"Values of {name}", toolbar=False)
            if against.open and len(source.frame) > columns.MOST_POINTS:
                st.caption(f"{columns.MOST_POINTS} rows are drawn, evenly spaced through the table.")
