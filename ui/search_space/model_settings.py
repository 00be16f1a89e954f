"""The controls for one model's preset and form, on the Search space screen."""

from collections.abc import Mapping
from typing import Any

import streamlit as st

from swarmfit.fitted.settings import PRESETS, RACE, Model, ModelSettings
from swarmfit.models.kernels import KERNELS
from ui.state.visitor import Visitor
from ui.widgets.controls import Fields, control

PRESET_NAMES = {"accurate": "Accurate", "fast": "Fast", "classic": "Classic"}
PRESET_ABOUT = {
    "gpr": {
        "accurate": "The model's form is chosen from the rows. A swarm explores, and gradients refine what it finds.",
        "fast": "One Matern kernel, a brief swarm and a refinement.",
        "classic": "The textbook recipe: a swarm tunes an RBF kernel by cross-validation, to its full budget.",
    },
    "lssvm": {
        "accurate": (
            "The kernel's shape is chosen from the rows. The search stops when it stalls, and is then polished."
        ),
        "fast": "As Accurate, with a brief search and no warping.",
        "classic": "The textbook recipe: improved BSA tunes gam and sig2 by cross-validation, to its full budget.",
    },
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
    st.caption(PRESET_ABOUT[settings.model][settings.preset])


def choice_or_preset(fields: Fields, label: str, name: str, names: Mapping[Any, str], help: str) -> None:
    """A choice whose first option leaves it to the preset."""
    usual = PRESETS[fields.settings.model, fields.settings.preset].get(name)
    fields.choice(label, name, {None: "Automatic" if usual is None else f"{names[usual]} (preset)", **names}, help=help)


def pick_kernel(fields: Fields) -> None:
    settings: ModelSettings = fields.settings
    offered = [*KERNELS, *(SUMS if settings.model == "gpr" else ()), *filter(None, ["+".join(settings.kernels)])]
    names = {name: " + ".join(KERNELS[part].label for part in name.split("+")) for name in offered}
    choice_or_preset(
        fields,
        "Kernel",
        "kernel",
        names | {RACE: "Race: try each, keep the best"},
        "How smooth the response is taken to be. RBF is the smoothest.",
    )


def pick_form(fields: Fields) -> None:
    _pick_inputs(fields)
    scales = {True: "One for each input", False: "One for all inputs"}
    choice_or_preset(
        fields, "Length scales", "per_input", scales, "How far an input must move before the target changes."
    )
    choice_or_preset(
        fields, "Warp the inputs", "warp_inputs", YES_NO, "Learn a curve, much like a logarithm, for each skewed input."
    )
    transforms = {"none": "None", "log": "Log", "boxcox": "Box-Cox"}
    choice_or_preset(
        fields, "Transform the target", "target_transform", transforms, "Helps when errors grow with the target."
    )
    choice_or_preset(fields, "Linear trend", "trend", YES_NO, "Lets predictions keep a slope beyond the data.")
    if fields.visitor.study.data.validation == "time":
        choice_or_preset(
            fields,
            "Periodic term",
            "periodic",
            YES_NO,
            "A season, whose period is found from the rows. Time must be an input.",
        )
        choice_or_preset(
            fields, "Quadratic trend", "quadratic", YES_NO, "A trend in time that bends. Time must be an input."
        )
    solvers = {
        "exact": "Exact throughout",
        "subsets": "Tune on subsets, fit exactly",
        "neighbours": "Nearest neighbours",
    }
    choice_or_preset(fields, "Solver", "solver", solvers, "Chosen from the number of rows and the memory at hand.")
    outliers = {True: "Set aside where validation agrees", False: "Keep every row"}
    choice_or_preset(
        fields, "Gross outliers", "outliers", outliers, "Rows whose target is far from all their neighbours'."
    )


def _pick_inputs(fields: Fields) -> None:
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
    if found := _earlier_optima(visitor, settings.model):

        def start(is_on: bool) -> None:
            for target, optimum in found.items():
                own = visitor.study.for_target(target).with_model(settings.model, start=optimum if is_on else {})
                visitor.study = visitor.study.taking(own)

        help = "For a table that has gained rows. Fresh particles search beside it."
        label = "Start from the earlier run's optimum"
        control(st.toggle, label, f"{fields.prefix}_start", bool(settings.start), start, help=help)


def _earlier_optima(visitor: Visitor, model: Model) -> dict[str, dict[str, float]]:
    """By target: those of the last run, if the table has changed since, or else those in use."""
    study, earlier = visitor.study, visitor.tuning.results
    found = {target: study.for_target(target).settings(model).start for target in study.data.targets}
    if earlier and earlier.source.digest != visitor.source.digest:
        runs = [(task.target, run.report) for task, run in earlier.tuned if task.method == model]
        found |= {target: report.hyperparameters for target, report in runs if report and target in found}
    return {target: optimum for target, optimum in found.items() if optimum}
