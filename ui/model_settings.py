"""The controls for one model on the Search space screen."""

from collections.abc import Mapping
from functools import partial
from typing import Any

import streamlit as st

from swarmfit.estimators.settings import MOST_GENERATIONS, MOST_POPULATION, PRESETS, RACE, Model, ModelSettings
from swarmfit.models.kernels import KERNELS
from swarmfit.optimizers.registry import OPTIMIZERS
from swarmfit.search.objectives import FITNESSES
from swarmfit.study.tasks import RunKey
from ui.controls import Fields, choice, control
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
    offered = [*KERNELS, *(SUMS if settings.model == "gpr" else ()), *filter(None, ["+".join(settings.kernels)])]
    names = {name: " + ".join(KERNELS[part].label for part in name.split("+")) for name in offered}
    _or_preset(
        fields,
        "Kernel",
        "kernel",
        names | {RACE: "Race: try each, keep the best"},
        "How smooth the response is taken to be. RBF is the smoothest.",
    )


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


def pick_inputs(fields: Fields) -> None:
    current = fields.settings.select_inputs
    ways: dict[str, Any] = {
        "Use them all": False,
        "Search for the best subset": True,
        "Trade error against number": "pareto",
    }
    if not isinstance(current, bool | str):
        ways[f"The best {current} from that trade-off"] = current
    shown = next(name for name, value in ways.items() if value == current and type(value) is type(current))
    help = "Inputs are switched on and off along with the kernel's width. The trade-off shows as a chart on Run."
    control(
        st.selectbox,
        "Choice of inputs",
        f"{fields.prefix}_select_inputs",
        shown,
        lambda name: fields.set(select_inputs=ways[name]),
        options=list(ways),
        help=help,
    )


def pick_extras(fields: Fields) -> None:
    """Only those that apply now."""
    visitor, settings = fields.visitor, fields.settings
    if settings.model == "gpr" and visitor.study.data.other_targets:
        fields.control(
            st.toggle,
            "Also fit one joint GP to all targets",
            "joint",
            help="It learns how the targets go together, and helps most where some are missing.",
        )
    earlier, found = visitor.tuning.results, settings.start
    if earlier and earlier.source.digest != visitor.source.digest:
        key = RunKey(visitor.study.data.target, settings.model, settings.chosen("optimizer"))
        found = run.report.hyperparameters if (run := earlier.runs.get(key)) and run.report else found
    if found:
        help = "For a table that has gained rows. Fresh particles search beside it."
        control(
            st.toggle,
            "Start from the earlier run's optimum",
            f"{fields.prefix}_start",
            bool(settings.start),
            lambda on: fields.set(start=found if on else {}),
            help=help,
        )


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
