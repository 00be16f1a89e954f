"""What a fit found, in terms that can be shown."""

from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from swarmfit.analysis.metrics import errors
from swarmfit.arrays import Floats
from swarmfit.estimators.calibration import rows_needed
from swarmfit.estimators.fitting import Fit, Training
from swarmfit.estimators.problem import Found, Member, Stage
from swarmfit.estimators.selection import Subset
from swarmfit.estimators.settings import ModelSettings
from swarmfit.estimators.spaces import kernel_labels
from swarmfit.estimators.weighing import leave_one_out_rmse
from swarmfit.models.kernels import KERNELS
from swarmfit.models.solver import condition
from swarmfit.search.loop import Search
from swarmfit.search.objectives import FITNESSES
from swarmfit.search.space import Dimension
from swarmfit.words import count, figure, listing

# The population has collapsed when its spread is this share of the ranges; early, before this share of the budget.
COLLAPSED = 0.005
EARLY = 0.35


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
        _relevance(fit),
        tuple(_advice(fit, settings)),
        fit.selection.front if fit.selection else (),
        fit.selection.chosen if fit.selection else (),
        fit.race,
        _correlations(fit),
    )


def notes(fit: Fit, training: Training) -> list[str]:
    """What was set aside or changed, and what should not be believed."""
    scaling, names, said = fit.predictor.scaling, np.array(training.names), list(fit.tuned.notes)
    if fit.cancelled:
        said.append("The run was cancelled. This is the best model so far, and its intervals may be too narrow.")
    if len(fit.copies):
        said.append(f"{count(len(fit.copies), 'training row')} only repeated an earlier row, and counted once.")
    if len(fit.outliers):
        rows = ", ".join(str(number) for number in training.row_numbers[fit.outliers][:10])
        said.append(
            f"The target looks grossly wrong in {count(len(fit.outliers), 'training row')} (row {rows}"
            f"{', ...' * (len(fit.outliers) > 10)}). The rest are predicted better without them, so they were set "
            "aside. The intervals describe rows without such errors."
        )
    if np.isinf(scaling.unit).any():
        said.append(f"Constant in the training rows, and so ignored: {listing(names[np.isinf(scaling.unit)])}.")
    if period := (form := fit.tuned.members[0].form).period:
        said.append(
            f"The target repeats every {figure(period * scaling.unit[fit.predictor.columns[form.time]], 4)} along "
            f"{fit.tuned_on.names[form.time]!r} (in days, for a date)."
        )
    if fit.selection:
        said.append(
            f"Inputs chosen: {listing(fit.selection.chosen, 30)}. The validation rows had a say in that, so judge by "
            "the test rows."
        )
    if fit.race:
        said.append(
            "The kernel race, by validation RMSE: "
            f"{', '.join(f'{KERNELS[name].label} {figure(rmse)}' for name, rmse in fit.race.items())}."
        )
    if fit.tuned_on.settings.start:
        said.append(
            "The search began from an earlier optimum. If rows that tuned it are now test rows, the test scores are "
            "slightly flattered."
        )
    if fit.widening > 1:
        said.append(
            "On later training rows the intervals did not hold as far ahead as a quarter of the series, so they were "
            f"widened {fit.widening:.1f} times. Further ahead than that, they are untested."
        )
    if scaling.wild.any():
        said.append(f"Values far beyond the rest were drawn in, in {listing(names[scaling.wild > 0])}. Check them.")
    sound = ~np.isin(fit.held_rows, fit.outliers)
    if not np.ptp(training.y):
        said.append("The target is the same in every training row, so there is nothing to learn.")
    elif not learned(training.y[fit.held_rows][sound], fit.held_out.mean[sound]):
        said.append("There is nothing to learn here: on held-out rows, the model is not clearly better than the mean.")
    if statement := level_statement(fit.predictor.calibration.rows, 0.95):
        said.append(statement)
    return said


def learned(actual: Floats, held_out: Floats) -> bool:
    """Whether held-out predictions beat the mean by more than a tuned model manages on pure noise."""
    return errors(actual, held_out)["r2"] > min(max(12 / len(actual), 0.02), 0.25)


def level_statement(calibration_rows: int, level: float) -> str | None:
    if calibration_rows >= rows_needed(level):
        return None
    return (
        f"Too few rows to support {100 * level:g}% intervals: that takes {rows_needed(level):,}, and there are "
        f"{calibration_rows:,}. Their width is an extrapolation."
    )


def _choices(fit: Fit, settings: ModelSettings) -> tuple[Choice, ...]:
    members = fit.tuned.members
    form, vector = members[0].form, members[0].vector
    bent = [
        fit.tuned_on.names[column]
        for (column, _, _), size in zip(form.bends, vector[form.places("bend")], strict=True)
        if abs(size) > 0.5
    ]
    transform = "None" if not form.transform else "Log" if vector[-1] == 0 else f"Box-Cox, power {vector[-1]:.2f}"
    blend = ", ".join(f"{member.weight:.0%} {_kind(member)}" for member in members)
    per_input = {True: "One for each input", False: "One for all inputs"}
    return (
        Choice("Kernel", " + ".join(kernel_labels(form)) or "None", "RBF"),
        Choice("Length scales", per_input[form.per_input], per_input[settings.model == "gpr"]),
        Choice(
            "Input warping",
            "None" if not form.bends else f"Learned; strong on {listing(bent)}" if bent else "Learned; mild",
            "None",
        ),
        Choice("Target transform", transform, "None"),
        Choice("Trend", "Quadratic" if form.quadratic else "Linear" if form.trend else "None", "None"),
        Choice(
            "Gross outliers",
            f"{len(fit.outliers)} set aside" if len(fit.outliers) else "None set aside",
            "None set aside",
        ),
        Choice(
            "Solver",
            "Nearest neighbours"
            if fit.predictor.local
            else "Exact"
            if len(fit.tuned_on.rows) == len(fit.predictor.rows)
            else "Exact, tuned on subsets",
            "Exact",
        ),
        Choice("Models blended", blend if len(members) > 1 else "One", "One"),
    )


def _kind(member: Member) -> str:
    form = member.form
    if not form.kernels:
        return "quadratic" if form.quadratic else "linear"
    return "rich" if len(form.kernels) > 1 else "warped" if form.bends else "plain" if form.per_input else "one-scale"


def _gain(stage: Stage, fit: Fit) -> Gain:
    rows, unit = fit.tuned_on.rows, fit.predictor.target.unit
    likelihood = -condition(stage.member.form, stage.member.vector, rows).negative_log_likelihood()
    return Gain(stage.name, likelihood, unit * leave_one_out_rmse(stage.member, rows))


def _relevance(fit: Fit) -> dict[str, float]:
    """How far the length scales and the trend let the target move when one input takes another row's value."""
    if not any(member.form.per_input for member in fit.tuned.members):
        return {}
    rows, names = fit.tuned_on.rows, fit.tuned_on.names
    x, variance = rows.x[:, : len(names)], np.zeros(len(names))
    for member in fit.tuned.members:
        form, vector = member.form, member.vector
        solution, bent = condition(form, vector, rows).solution, form.bent(vector, rows.x)
        gaps = bent - np.random.default_rng(0).permutation(bent)
        slopes = form.value(vector, "trend") / form.inputs * (solution.weights @ x)
        variance += member.weight * slopes**2 * x.var(axis=0)
        for term, name in enumerate(form.kernels):
            kept = KERNELS[name].values(
                -0.5 * (gaps / form.lengths(vector, term)) ** 2, form.value(vector, "shape", term)
            )
            variance += (
                member.weight
                * solution.scale
                * form.value(vector, "signal", term)
                * np.maximum(1 - kept.mean(axis=0), 0)
            )
    sizes = np.sqrt(variance)
    return dict(zip(names, (sizes / (sizes.max() or 1.0)).tolist(), strict=True))


def _correlations(fit: Fit) -> tuple[float, ...]:
    """Between the targets' signals, noise left out."""
    if fit.predictor.task is None:
        return ()
    covariance = np.zeros((fit.tuned_on.tasks,) * 2)
    for member in fit.tuned.members:
        for term in range(len(member.form.kernels)):
            factor = member.form.mixing(member.vector, term)
            covariance += member.weight * member.form.value(member.vector, "signal", term) * factor @ factor.T
    sizes = np.sqrt(covariance.diagonal())
    return tuple((covariance / np.outer(sizes, sizes))[fit.predictor.task].tolist())


def _advice(fit: Fit, settings: ModelSettings) -> list[str]:
    advice, search = [], fit.tuned.search
    pressed = [found.dimension for found in fit.tuned.found if found.dimension.side(found.value)]
    if settings.preset == "classic" and pressed:
        advice.append(
            f"On a bound: {listing(dimension.label for dimension in pressed)}. A better value may lie beyond, so "
            "widen the bounds and run again. A length scale on its upper bound means that its input matters little."
        )
    if settings.preset == "classic" and search is not None and search.diversity[0] > COLLAPSED:
        collapsed = search.spent[search.diversity < COLLAPSED]
        if len(collapsed) and collapsed[0] < EARLY * settings.budget:
            advice.append(
                f"The population collapsed onto one point after {collapsed[0] / settings.budget:.0%} of the budget, "
                f"at a fitness of {figure(search.best_fitness)}. Fewer generations would do as well. To rule out a "
                "better optimum elsewhere, try a larger population or another seed."
            )
    return advice
