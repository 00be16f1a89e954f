"""What a fit found, in terms that can be shown."""

from dataclasses import dataclass, field
from typing import NamedTuple

from swarmfit.fitted.settings import ModelSettings
from swarmfit.models.solver import condition
from swarmfit.search.loop import Search
from swarmfit.search.objectives import FITNESSES
from swarmfit.search.space import Dimension
from swarmfit.tuning.fitting import Fit
from swarmfit.tuning.problem import Found, Member, Stage
from swarmfit.tuning.recipes.spaces import kernel_labels
from swarmfit.tuning.recipes.weighing import leave_one_out_rmse
from swarmfit.tuning.relevance import relevance_of_inputs, target_correlations
from swarmfit.tuning.remarks import advice_on
from swarmfit.tuning.selection.subsets import Subset
from swarmfit.tuning.training import Training
from swarmfit.words import listing


class Choice(NamedTuple):
    feature: str
    chosen: str
    textbook: str


class Gain(NamedTuple):
    """A stage's model, scored on the rows that tuned it."""

    stage: str
    log_likelihood: float
    rmse: float  # leave-one-out, in the target's units


@dataclass(frozen=True, eq=False)
class Report:
    fitness: str
    search: Search | None
    searched: tuple[Dimension, ...]
    evaluations: int
    found: tuple[Found, ...] = ()
    choices: tuple[Choice, ...] = ()
    gains: tuple[Gain, ...] = ()
    relevance: dict[str, float] = field(default_factory=dict)  # the most relevant input has 1
    advice: tuple[str, ...] = ()
    front: tuple[Subset, ...] = ()
    chosen_inputs: tuple[str, ...] = ()
    race: dict[str, float] = field(default_factory=dict)
    correlations: tuple[float, ...] = ()  # of this target with each target of a joint model

    @property
    def hyperparameters(self) -> dict[str, float]:
        return {dimension.label: dimension.real(value) for dimension, value in self.found}


def report(fit: Fit, training: Training, settings: ModelSettings) -> Report:
    tuned = fit.tuned
    stages = (*tuned.stages, Stage("After refinement", tuned.members[0])) if tuned.stages and not fit.cancelled else ()
    return Report(
        FITNESSES[settings.chosen("fitness")].label,
        tuned.search,
        tuned.searched,
        fit.evaluations,
        tuned.found,
        _choices(fit, settings),
        tuple(_gain(stage, fit) for stage in stages),
        {} if fit.cancelled else relevance_of_inputs(fit),
        tuple(advice_on(fit, settings)),
        fit.selection.front if fit.selection else (),
        fit.selection.chosen if fit.selection else (),
        fit.race,
        target_correlations(fit),
    )


def _choices(fit: Fit, settings: ModelSettings) -> tuple[Choice, ...]:
    members = fit.tuned.members
    form, power = members[0].form, members[0].vector[-1]
    scales = {True: "One for each input", False: "One for all inputs"}
    transform = "Log" if power == 0 else f"Box-Cox, power {power:.2f}"
    solver = "Exact" if len(fit.tuned_on.rows) == len(fit.predictor.rows) else "Exact, tuned on subsets"
    blend = ", ".join(f"{member.weight:.0%} {_kind(member)}" for member in members)
    return (
        Choice("Kernel", " + ".join(kernel_labels(form)) or "None", "RBF"),
        Choice("Length scales", scales[form.per_input], scales[settings.model == "gpr"]),
        Choice("Input warping", _warping(members[0], fit.tuned_on.names), "None"),
        Choice("Target transform", transform if form.transform else "None", "None"),
        Choice("Trend", "Quadratic" if form.quadratic else "Linear" if form.trend else "None", "None"),
        Choice("Gross outliers", f"{len(fit.outliers) or 'None'} set aside", "None set aside"),
        Choice("Solver", "Nearest neighbours" if fit.predictor.local else solver, "Exact"),
        Choice("Models blended", blend if len(members) > 1 else "One", "One"),
    )


def _warping(member: Member, names: tuple[str, ...]) -> str:
    if not member.form.bends:
        return "None"
    sizes = member.vector[member.form.places("bend")]
    strong = [names[column] for (column, _, _), size in zip(member.form.bends, sizes, strict=True) if abs(size) > 0.5]
    return f"Learned; strong on {listing(strong)}" if strong else "Learned; mild"


def _kind(member: Member) -> str:
    form = member.form
    if not form.kernels:
        return "quadratic" if form.quadratic else "linear"
    return "rich" if len(form.kernels) > 1 else "warped" if form.bends else "plain" if form.per_input else "one-scale"


def _gain(stage: Stage, fit: Fit) -> Gain:
    rows, unit = fit.tuned_on.rows, fit.predictor.target.unit
    likelihood = -condition(stage.member.form, stage.member.vector, rows).negative_log_likelihood()
    return Gain(stage.name, likelihood, unit * leave_one_out_rmse(stage.member, rows))
