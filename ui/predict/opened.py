"""The Predict screen for a model that came from a file, without its table."""

from functools import partial

import streamlit as st

from swarmfit.formats.model_file import pack_models
from swarmfit.words import count
from ui.predict.actuals import show_updates
from ui.predict.asking import pick_question
from ui.predict.new_rows import show_new_rows
from ui.predict.views import show_views
from ui.state.bench import opened_desks
from ui.state.records import OpenedModels
from ui.state.visitor import Visitor
from ui.widgets import show
from ui.widgets.running import pick_target
from ui.widgets.text import plain


def show_opened(visitor: Visitor, opened: OpenedModels) -> None:
    models, top = {model.target: model for model in opened.saved.models}, st.container()
    with st.container(horizontal=True, vertical_alignment="bottom"):
        target = pick_target(visitor, list(models))
        pick_question(visitor, target, list(models))
        st.space("stretch")
        desks = dict(zip(models, opened_desks(visitor), strict=True))
        if visitor.updated:
            saved = opened.saved._replace(models=tuple(desk.model for desk in desks.values()))
            show.download("Save the model", "model.swarmfit", lambda: pack_models(saved))
        st.button("Close this model", key="close_model", on_click=setattr, args=(visitor, "opened", None))
    rows = count(len(models[target].seen) or len(models[target].predictor.known), "row")
    st.caption(plain(f"From {opened.name}, fitted on {rows}. Scores and what-if curves need the saved study."))
    show_updates(visitor, desks[target])
    views = {"New rows": partial(show_new_rows, visitor, list(desks.values()), top, desks[target])}
    show_views(visitor, list(desks.values()), desks[target], top, views)
