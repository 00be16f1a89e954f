"""Training rows that would mislead the fit: copies, and gross errors in the target."""

import math
from contextlib import suppress
from dataclasses import replace

import numpy as np

from swarmfit.arrays import Flags, Floats, Fold
from swarmfit.data.splits import Scheme, number_rows
from swarmfit.fitted.settings import ModelSettings, Solver
from swarmfit.models.folds import CrossValidation
from swarmfit.models.form import Form
from swarmfit.models.solver import condition
from swarmfit.optimizers.newton import Descent
from swarmfit.tuning.problem import CALIBRATION_FOLDS, CALIBRATION_ROWS, EXACT_ROWS, FEWEST_ROWS, Problem, Screened
from swarmfit.tuning.recipes.refining import Refiner
from swarmfit.tuning.recipes.spaces import make_form

JUDGE = ModelSettings(model="gpr")  # the same plain model, whatever the user chose
FEWEST_TO_JUDGE = 20
SCREEN_ROWS = 250
LOT_ROWS = 2000
# A gross error misses by this many robust standard deviations of the errors, and this share of the target's.
GROSS = 5.0
GROSS_SHARE = 0.5
MOST_OUTLIERS = 0.1
NEIGHBOURS = 8
FEW_LEVELS = 10
FEWEST_IN_A_TAIL = 4
EVENT_REACH = 20.0
# Setting rows aside must cut the others' held-out error to this share, or they stay.
NEEDED_GAIN = 0.95


def screen(problem: Problem, solver: Solver, calibrating: bool = True, suspicious: bool = True) -> Screened:
    repeated, outliers = np.zeros((2, len(problem.rows)), dtype=bool)
    for name, rows in problem.rows_of_targets.items():
        own = problem.of_target(name)
        again = copies(own.rows.x, own.rows.y)
        repeated[rows] = again = again & (np.sum(~again) >= FEWEST_ROWS)
        if suspicious and problem.settings.chosen("outliers") is not False:
            outliers[rows[~again]] = gross_outliers(own.take(np.flatnonzero(~again)))
    kept, is_long = ~repeated & ~outliers, len(problem.rows) > EXACT_ROWS and not problem.tasks
    folds = calibration_folds(problem, problem.scheme, kept) if calibrating else []
    return Screened(repeated, outliers, solver, folds, is_tuned_apart=calibrating and is_long and solver != "exact")


def calibration_folds(problem: Problem, scheme: Scheme, kept: Flags) -> list[Fold]:
    """The same for every model, and drawn apart from those that tune."""
    if len(kept) > EXACT_ROWS and not problem.tasks:
        folds = [scheme.split(min(0.25, CALIBRATION_ROWS / len(kept)), problem.seed + 1)]
    else:
        folds = scheme.folds(CALIBRATION_FOLDS, problem.seed + 1)
    return [(rows[kept[rows]], held) for rows, held in folds if kept[rows].any()]


def copies(x: Floats, y: Floats) -> Flags:
    """Rows that repeat an earlier one exactly. They would pass for proof that there is no noise.

    Where the same inputs also gave another target, equal rows are real replicates, and stay.
    """
    inputs, whole = number_rows(x), number_rows(np.column_stack([x, y]))
    first = np.zeros(len(y), dtype=bool)
    first[np.unique(whole, return_index=True)[1]] = True
    one_target: Flags = np.bincount(inputs[first])[inputs] == 1
    return ~first & one_target


def gross_outliers(problem: Problem) -> Flags:
    """Rows whose target is far from both a rough model and their neighbours, if the rest do better without them."""
    none = np.zeros(len(problem.rows), dtype=bool)
    if len(none) < FEWEST_TO_JUDGE or not np.ptp(problem.rows.y):
        return none
    if len(none) > LOT_ROWS:
        return _lot_by_lot(problem)
    problem = replace(problem, settings=JUDGE)
    suspects, _ = _judge(problem, none, is_lenient=False)
    if not suspects.any():
        return none
    outliers, errors_without = _judge(problem, suspects, is_lenient=True)
    if not outliers.any():
        return none
    errors = _judge(problem, none, is_lenient=True)[1]
    helps = np.abs(errors_without[~outliers]).mean() < NEEDED_GAIN * np.abs(errors[~outliers]).mean()
    is_a_tail = _is_a_tail(problem.rows.y, outliers, errors_without)
    return outliers if helps and outliers.mean() <= MOST_OUTLIERS and not is_a_tail else none


def _is_a_tail(y: Floats, suspects: Flags, errors: Floats) -> bool:
    """Several misses, all one way, at values that other rows have too. Such rows are real, and will come again."""
    if suspects.sum() < FEWEST_IN_A_TAIL:
        return False
    is_usual = (y[suspects] > y[~suspects].min()) & (y[suspects] < y[~suspects].max())
    return bool(abs(np.sign(errors[suspects]).mean()) > 0.7 and is_usual.mean() > 2 / 3)


def _lot_by_lot(problem: Problem) -> Flags:
    """A long table is judged in lots. If the first is clean, the rest is taken to be."""
    rows = np.random.default_rng(problem.seed).permutation(len(problem.rows))
    outliers = np.zeros(len(rows), dtype=bool)
    for lot in np.array_split(rows, math.ceil(len(rows) / LOT_ROWS)):
        outliers[lot] = gross_outliers(problem.take(lot))
        if not outliers.any():
            break
    return outliers


def shuffled_residuals(problem: Problem) -> Floats:
    """A rough model's errors under shuffled folds, in the order of the rows."""
    folds, residuals = problem.folds(), np.zeros(len(problem.rows))
    with suppress(np.linalg.LinAlgError):  # only on data with no noise, and so no errors
        shuffled = CrossValidation(problem.rows, folds).residuals(*rough_model(problem))
        residuals[np.concatenate([held for _, held in folds])] = shuffled
    return residuals


def rough_model(problem: Problem, is_lenient: bool = False) -> tuple[Form, Floats]:
    """A lenient one allows for skew, and for regions where the target swings more. Neither is an error."""
    rows, inputs = problem.size
    has_rows = min(rows, SCREEN_ROWS) > 10 * inputs
    form = make_form(
        problem,
        ("matern52",),
        trend=True,
        transform="boxcox" if is_lenient else "none",
        per_input=has_rows,
        warp_inputs=is_lenient and has_rows,
        supple=True,
    )
    form = replace(form, uneven=bool(form.amplifying))
    refiner = Refiner.of(form, problem, SCREEN_ROWS)
    return form, refiner.advance(Descent(refiner.usual_starts()[0]), 15).point


def _judge(problem: Problem, aside: Flags, is_lenient: bool) -> tuple[Flags, Floats]:
    """Fit without the rows set aside; return the rows that look grossly wrong, and every row's held-out error."""
    x, y, kept = problem.rows.x, problem.rows.y, problem.take(np.flatnonzero(~aside))
    form, vector = rough_model(kept, is_lenient)
    posterior, z = condition(form, vector, kept.rows), form.latent(vector, y)

    residuals, variances = np.empty((2, len(y)))
    residuals[~aside], variances[~aside] = posterior.leave_one_out()
    mean, variances[aside] = posterior.predict(x[aside], problem.rows.weights[aside])
    residuals[aside] = z[aside] - mean
    scores = np.abs(residuals) / np.sqrt(variances)
    spread = np.ptp(np.quantile(z, [0.1, 0.9])) / 2.56
    gross = (scores > GROSS * 1.48 * np.median(scores)) & (np.abs(residuals) > GROSS_SHARE * spread)
    low, high = np.quantile(y, [0.05, 0.95])
    if len(np.unique(y)) <= FEW_LEVELS:  # on a scale of a few grades, a common grade is no error
        gross &= (y < low) | (y > high)
    elif problem.is_piled:  # the pile is easy to predict, which makes any real success look gross
        gross &= np.abs(y - np.clip(y, low, high)) > high - low
    away = np.abs(y - np.median(y))
    if np.median(away) == 0:  # where most rows are zero, say, the others are events and not errors
        gross &= away > EVENT_REACH * np.quantile(away[away > 0], 0.75)

    # Beside a step or a steep edge, the model misses but some neighbours agree with the row.
    scaled = x / form.lengths(vector, 0)
    for row in np.flatnonzero(gross):
        near = np.argsort(np.sum((scaled - scaled[row]) ** 2, axis=1), kind="stable")[: NEIGHBOURS + 1]
        beyond = np.sort(np.sign(residuals[row]) * (z[row] - z[near[near != row]]))
        gross[row] = beyond[1] > 0.3 * abs(residuals[row])
    return gross, y - form.observed(vector, z - residuals)
