from functools import partial

import streamlit as st

from swarmfit.errors import InputError
from swarmfit.fitted.settings import MODELS, RACE
from swarmfit.present import terms
from swarmfit.study.spec import Study
from swarmfit.tuning.fitting import searched_dimensions
from swarmfit.words import count, joined
from ui.navigation import enter
from ui.search_space import model_settings, search_settings
from ui.search_space.bounds import edit_bounds
from ui.widgets import show
from ui.widgets.controls import Fields, button
from ui.widgets.running import estimate, need_dataset, run_button, start_run
from ui.widgets.text import plain

visitor = enter()
study = visitor.study
dataset = need_dataset(visitor)

with st.container(horizontal=True, vertical_alignment="center"):
    show.finding(
        f"Tuning {joined(study.settings(model).label for model in study.models)} will take {estimate(visitor)}."
    )
    run_button(visitor)

with st.container(horizontal=True, vertical_alignment="bottom", gap="medium"):
    fields = Fields(visitor, "study", study, Study.changed)
    fields.control(st.pills, "Models", "models", options=list(MODELS), format_func=MODELS.get, selection_mode="multi")
    fields.control(
        st.number_input, "Seed", "seed", min_value=0, step=1, width=140, help="The same seed gives the same result."
    )

models = [model for model in MODELS if model in study.models]
for model, column in zip(models, st.columns(len(models)), strict=True):
    settings, fields = study.settings(model), model_settings.model_fields(visitor, model)
    with column, st.container(border=True, key=f"settings_{model}"):
        show.heading(settings.label)
        st.caption(terms.MODELS[model])
        model_settings.pick_preset(fields)
        with st.container(horizontal=True, vertical_alignment="bottom"):
            model_settings.pick_kernel(fields)
            if st.button(
                "Race the kernels",
                key=f"race_{model}",
                help="Runs now: a search for each kernel, ranked on validation.",
                disabled=visitor.tuning.running,
            ):
                fields.set(kernel=RACE)
                start_run(visitor)
        model_settings.pick_extras(fields)
        show.folded("Form of the model", f"{model}_form", partial(model_settings.pick_form, fields))
        show.folded("Optimiser", f"{model}_search", partial(search_settings.pick_optimizer, fields))
        show.folded("Fitness and folds", f"{model}_scoring", partial(search_settings.pick_fitness, fields))
        try:
            dimensions = searched_dimensions(dataset, settings)
        except InputError as error:
            st.error(plain(error), icon=":material/error:")
        else:
            size = f"{count(settings.budget, 'candidate')}, over {count(len(dimensions), 'parameter')}"
            st.caption(f"Up to {size} within these bounds. Click a bound to change it.", help=terms.FITNESS)
            edit_bounds(fields, dimensions)
            show.glossary("What the parameters are", terms.PARAMETERS[model])
        if study.as_preset(model) != study:
            reset = partial(Fields(visitor, model, settings, Study.as_preset).set, model=model)
            button("Back to the preset", f"reset_{model}", reset, type="tertiary", icon=":material/undo:")

show.folded(
    "Settings of every optimiser, for comparing them",
    "optimizers",
    partial(search_settings.pick_every_optimizer, visitor),
)
