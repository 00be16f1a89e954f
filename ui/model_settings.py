"""The controls for one model on the Search space screen."""

from collections.abc import Mapping
from functools import partial
from typing import Any

import pandas as pd
import streamlit as st

from swarmfit.errors import InputError
from swarmfit.estimators.settings import MOST_GENERATIONS, MOST_POPULATION, PRESETS, Model, ModelSettings
from swarmfit.models.kernels import KERNELS
from swarmfit.optimizers.registry import OPTIMIZERS
from swarmfit.search.objectives import FITNESSES
from swarmfit.search.space import Dimension, log_of
from ui import show
from ui.controls import Fields, attempt, choice, control
from ui.visitor import Visitor

PRESET_NAMES = {"accurate": "Accurate", "fast": "Fast", "classic": "Classic"}
PRESET_ABOUT = {
    (
        "gpr",
        "accurate",
    ): "A swarm explores, gradients refine its best particles, and the model's form is chosen from the rows.",
    ("gpr", "fast"): "One Matern kernel, a brief swarm and a refinement.",
    ("gpr", "classic"): "The textbook recipe: a swarm tunes an RBF kernel by cross-validation, to its full budget.",
    (
        "lssvm",
        "accurate",
    ): "Validation picks the kernel's shape. The search stops when it stalls, and is then polished.",
    ("lssvm", "fast"): "As Accurate, with a brief search and no warping.",
    (
        "lssvm",
        "classic",
    ): "The textbook recipe: improved BSA tunes gam and sig2 by cross-validation, to its full budget.",
}
SUMS = ("rbf+matern32", "rbf+matern52+matern32")
YES_NO = {True: "Yes", False: "No"}


def model_fields(visitor: Visitor, model: Model) -> Fields:
    return Fields(
        visitor, model, visitor.study.settings(model), lambda study, **changes: study.with_model(model, **changes)
    )


def pick_preset(fields: Fields) -> None:
    settings: ModelSettings = fields.settings
    fields.choice("Preset", "preset", PRESET_NAMES, widget=st.segmented_control, required=True)
    st.caption(PRESET_ABOUT[settings.model, settings.preset])


def _or_preset(fields: Fields, label: str, name: str, names: Mapping[Any, str], help: str) -> None:
    """A choice whose first option leaves it to the preset."""
    usual = PRESETS[fields.settings.model, fields.settings.preset].get(name)
    fields.choice(label, name, {None: "Automatic" if usual is None else f"{names[usual]} (preset)", **names}, help=help)


def pick_kernel(fields: Fields) -> None:
    settings: ModelSettings = fields.settings
    offered = [*KERNELS, *(SUMS if settings.model == "gpr" else ()), *filter(None, [settings.kernel])]
    names = {name: " + ".join(KERNELS[part].label for part in name.split("+")) for name in offered}
    _or_preset(fields, "Kernel", "kernel", names, "How smooth the response is taken to be. RBF is the smoothest.")


def pick_form(fields: Fields) -> None:
    scales = {True: "One for each input", False: "One for all inputs"}
    _or_preset(fields, "Length scales", "per_input", scales, "How far an input must move before the target changes.")
    _or_preset(
        fields, "Warp the inputs", "warp_inputs", YES_NO, "Learn a curve, much like a logarithm, for each skewed input."
    )
    transforms = {"none": "None", "log": "Log", "boxcox": "Box-Cox"}
    _or_preset(
        fields, "Transform the target", "target_transform", transforms, "Helps when errors grow with the target."
    )
    _or_preset(fields, "Linear trend", "trend", YES_NO, "Lets predictions keep a slope beyond the data.")
    if fields.visitor.study.data.validation == "time":
        _or_preset(
            fields,
            "Periodic term",
            "periodic",
            YES_NO,
            "A season, whose period is found from the rows. Time must be an input.",
        )
        _or_preset(fields, "Quadratic trend", "quadratic", YES_NO, "A trend in time that bends. Time must be an input.")
    solvers = {
        "exact": "Exact throughout",
        "subsets": "Tune on subsets, fit exactly",
        "neighbours": "Nearest neighbours",
    }
    _or_preset(fields, "Solver", "solver", solvers, "Chosen from the number of rows and the memory at hand.")
    outliers = {True: "Set aside where validation agrees", False: "Keep every row"}
    _or_preset(fields, "Gross outliers", "outliers", outliers, "Rows whose target is far from all their neighbours'.")


def pick_optimizer(fields: Fields) -> None:
    settings: ModelSettings = fields.settings
    name = settings.chosen("optimizer")
    labels = {name: kind.label for name, kind in OPTIMIZERS.items()}
    choice("Optimiser", f"{fields.prefix}_optimizer", name, lambda new: fields.set(optimizer=new), labels)
    for column, (size, least, most, help) in zip(
        st.columns(2),
        [
            ("population", 4, MOST_POPULATION, "Candidates in each generation."),
            ("generations", 1, MOST_GENERATIONS, "Rounds after the first."),
        ],
        strict=True,
    ):
        with column:
            change = partial(lambda size, value: fields.set(**{size: value}), size)
            key = f"{fields.prefix}_{size}"
            control(
                st.number_input,
                size.capitalize(),
                key,
                settings.chosen(size),
                change,
                min_value=least,
                max_value=most,
                help=help,
            )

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
    _or_preset(fields, "Fitness", "fitness", names, "What the optimiser minimises. Errors are cross-validated.")
    folds: dict[Any, str] = {count: f"{count} folds" for count in range(3, 11)}
    uses_folds = FITNESSES[fields.settings.chosen("fitness")].loss is not None
    fields.choice(
        "Folds",
        "folds",
        folds | {"loo": "Leave one out"},
        disabled=not uses_folds,
        help="The likelihood needs no folds.",
    )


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
            bounds[row.key] = (ends["Lower"], ends["Upper"])
        fields.set(bounds=bounds)

    st.data_editor(
        cells,
        key=key,
        on_change=lambda: attempt(apply),
        hide_index=True,
        disabled=["Parameter"],
        placeholder="",
        column_config=show.digits(cells.columns[1:]) | {"Parameter": st.column_config.Column(width=190)},
        alt="Bounds of the search, in real values and in log10",
    )
