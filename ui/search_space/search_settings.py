"""The controls for one model's search: its optimiser, its fitness and its folds."""

from collections.abc import Mapping
from functools import partial
from typing import Any

import streamlit as st

from swarmfit.fitted.settings import MOST_GENERATIONS, MOST_POPULATION, ModelSettings
from swarmfit.optimizers.registry import OPTIMIZERS
from swarmfit.present import terms
from swarmfit.search.objectives import FITNESSES
from ui.search_space.model_settings import choice_or_preset
from ui.state.visitor import Visitor
from ui.widgets import show
from ui.widgets.controls import Fields, choice, control


def pick_optimizer(fields: Fields) -> None:
    settings: ModelSettings = fields.settings
    name = settings.chosen("optimizer")
    labels = {name: kind.label for name, kind in OPTIMIZERS.items()}
    choice(
        "Optimiser",
        f"{fields.prefix}_optimizer",
        name,
        lambda new: fields.set(optimizer=new),
        labels,
        help=show.explained(terms.OPTIMIZERS),
    )

    def size(field: str, least: int, most: int, help: str) -> None:
        key, value = f"{fields.prefix}_{field}", settings.chosen(field)
        limits = {"min_value": least, "max_value": most}
        control(
            st.number_input, field.capitalize(), key, value, lambda new: fields.set(**{field: new}), help=help, **limits
        )

    with st.container(horizontal=True):
        size("population", 4, MOST_POPULATION, "Candidates in each generation.")
        size("generations", 1, MOST_GENERATIONS, "Rounds after the first.")
    optimizer_options(fields.visitor, name, fields.prefix, settings.optimizer_options)


def optimizer_options(visitor: Visitor, name: str, prefix: str, values: Mapping[str, float]) -> None:
    """One control for each setting that the optimiser declares."""

    def change(field: str, value: float) -> None:
        visitor.study = visitor.study.with_optimizer(name, **{field: value})

    for field, option in OPTIMIZERS[name].options.items():
        key, value = f"{prefix}_{name}_{field}", values.get(field, option.default)
        if isinstance(option.default, bool):
            control(st.toggle, option.label, key, bool(value), partial(change, field), help=option.help)
        else:
            limits = {
                "min_value": float(option.low),
                "max_value": float(option.high),
                "step": 0.05 if option.high <= 4 else 1.0,
            }
            control(
                st.number_input, option.label, key, float(value), partial(change, field), help=option.help, **limits
            )


def pick_fitness(fields: Fields) -> None:
    names = {name: fitness.label for name, fitness in FITNESSES.items()}
    choice_or_preset(fields, "Fitness", "fitness", names, "What the optimiser minimises. Errors are cross-validated.")
    folds: dict[Any, str] = {count: f"{count} folds" for count in range(3, 11)}
    uses_folds = FITNESSES[fields.settings.chosen("fitness")].loss is not None
    fields.choice(
        "Folds",
        "folds",
        folds | {"loo": "Leave one out"},
        disabled=not uses_folds,
        help="The likelihood needs no folds.",
    )


def pick_every_optimizer(visitor: Visitor) -> None:
    labels = {name: kind.label for name, kind in OPTIMIZERS.items() if kind.options}
    name = st.pills(
        "Optimiser", list(labels), default=next(iter(labels)), required=True, format_func=labels.__getitem__
    )
    with st.grid(min_column_width=220, vertical_alignment="bottom"):
        optimizer_options(visitor, name, "all", visitor.study.optimizer_settings.get(name, {}))
