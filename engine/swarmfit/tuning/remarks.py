"""What a fit set aside or changed, what should not be believed, and what to try next."""

from collections.abc import Iterator

import numpy as np

from swarmfit.analysis.metrics import errors
from swarmfit.arrays import Floats
from swarmfit.fitted.calibration import level_statement
from swarmfit.fitted.settings import ModelSettings
from swarmfit.models.kernels import KERNELS
from swarmfit.tuning.fitting import Fit
from swarmfit.tuning.training import Training
from swarmfit.words import count, figure, listed, listing

# The population has collapsed when its spread is this share of the ranges; early, before this share of the budget.
COLLAPSED = 0.005
EARLY = 0.35


def notes(fit: Fit, training: Training) -> list[str]:
    return [*fit.tuned.notes, *_on_rows(fit, training), *_on_choices(fit), *_on_trust(fit, training)]


def _on_rows(fit: Fit, training: Training) -> Iterator[str]:
    scaling, names = fit.predictor.scaling, np.array(training.names)
    if len(fit.copies):
        yield f"{count(len(fit.copies), 'training row')} only repeated an earlier row, and counted once."
    if len(fit.outliers):
        rows = listed(map(str, training.row_numbers[fit.outliers]), most=10)
        yield (
            f"The target looks grossly wrong in {count(len(fit.outliers), 'training row')} (row {rows}). The rest are "
            "predicted better without them, so they were set aside. The intervals describe rows without such errors."
        )
    if np.isinf(scaling.unit).any():
        yield f"Constant in the training rows, and so ignored: {listing(names[np.isinf(scaling.unit)])}."
    if scaling.wild.any():
        yield f"Values far beyond the rest were drawn in, in {listing(names[scaling.wild > 0])}. Check them."


def _on_choices(fit: Fit) -> Iterator[str]:
    form, names = fit.tuned.members[0].form, fit.tuned_on.names
    if form.period:
        period = form.period * fit.predictor.scaling.unit[fit.predictor.columns[form.time]]
        yield f"The target repeats every {figure(period, 4)} along {names[form.time]!r} (in days, for a date)."
    if form.kernel_inputs and form.kernels:
        yield (
            f"Of {len(names):,} inputs, a curved effect is fitted to {listing((names[j] for j in form.columns), 8)}. "
            "The rest showed none, and count in a straight line at most."
        )
    if fit.selection:
        yield (
            f"Inputs chosen: {listing(fit.selection.chosen, 30)}. The validation rows had a say in that, so judge by "
            "the test rows."
        )
    if fit.race:
        ranking = ", ".join(f"{KERNELS[name].label} {figure(rmse)}" for name, rmse in fit.race.items())
        yield f"The kernel race, by validation RMSE: {ranking}."


def _on_trust(fit: Fit, training: Training) -> Iterator[str]:
    if fit.cancelled:
        yield "The run was cancelled. This is the best model so far, and its intervals may be too narrow."
    if fit.tuned_on.settings.start:
        yield (
            "The search began from an earlier optimum. If rows that tuned it are now test rows, the test scores are "
            "slightly flattered."
        )
    if fit.widening > 1.05:
        how = "with the distance ahead, to" if fit.predictor.calibration.drift else "to"
        yield (
            "On later training rows the intervals did not hold as far ahead as a quarter of the series, so they were "
            f"widened {how} {fit.widening:.1f} times there. Further ahead than that, they are untested."
        )
    sound = ~np.isin(fit.held_rows, fit.outliers)
    if not np.ptp(training.y):
        yield "The target is the same in every training row, so there is nothing to learn."
    elif not (fit.cancelled or learned(training.y[fit.held_rows][sound], fit.held_out.mean[sound])):
        yield "There is nothing to learn here: on held-out rows, the model is not clearly better than the mean."
    if statement := level_statement(fit.predictor.calibration.rows, 0.95):
        yield statement


def learned(actual: Floats, held_out: Floats) -> bool:
    """Whether held-out predictions beat the mean by more than a tuned model manages on pure noise."""
    return errors(actual, held_out)["r2"] > min(max(12 / len(actual), 0.02), 0.25)


def advice_on(fit: Fit, settings: ModelSettings) -> list[str]:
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
