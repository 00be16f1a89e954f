"""Rolling origins: forecasts from many points of a series, each made from only the rows before it."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from scipy.special import ndtri, softmax, stdtrit

from swarmfit.arrays import Flags, Floats, Indices, thinned
from swarmfit.fitted.blend import Blend, Member
from swarmfit.fitted.calibration import FINEST, Calibration
from swarmfit.models.rolling import from_first_rows
from swarmfit.models.solver import condition
from swarmfit.tuning.problem import CALIBRATION_FOLDS, EXACT_ROWS, Problem, Screened

# Forecasts are tried this share of the series ahead.
REACH = 0.25
ORIGINS, HORIZONS = 60, 24
# Errors are compared in blocks. A form that is a third worse, by three standard errors, keeps 40% of its weight.
BLOCKS, LENIENCE = 8, 3.0
# A form keeps a third of its weight with this much less log evidence than the best.
FAR_BEHIND = 25.0
DOUBTER = 0.06
TURNS = 7  # the degrees of freedom with which the wandering of a slope is taken to be known


def pairs(origins: Indices, gap: int, reach: int, rows: int) -> tuple[Indices, Indices]:
    """How many rows are known, and which row is forecast: from each origin, up to `reach` rows ahead."""
    later = origins[:, None] + thinned(max(reach, 1), HORIZONS)
    return np.broadcast_to(np.maximum(origins[:, None] - gap, 1), later.shape)[later < rows], later[later < rows]


def forecast_weights(members: Sequence[Member], costs: Floats, problem: Problem) -> Floats:
    """Even shares, but for the forms that forecast both surely and much worse than the best, or fit far worse.

    A series holds few independent forecasts, so weights that followed the errors closely would follow their luck.
    """
    rows, count = problem.rows, len(problem.rows)
    origins = count // 2 + thinned(count - count // 2, ORIGINS)
    known, later = pairs(origins, problem.scheme.gap, int(REACH * count), count)
    blocks = np.array_split(np.argsort(later, kind="stable"), min(BLOCKS, len(later)))
    errors = np.empty((len(members), len(blocks)))
    for own, member in zip(errors, members, strict=True):
        latent, _ = from_first_rows(condition(member.form, member.vector, rows), known, later)
        misses = np.abs(rows.y[later] - member.form.observed(member.vector, latent)) * np.sqrt(rows.weights[later])
        own[:] = [max(misses[block].mean(), FINEST) for block in blocks]
    best = errors[errors.mean(axis=1).argmin()]
    surely = (errors - best).mean(axis=1) / ((errors - best).std(axis=1) + FINEST) * np.sqrt(len(blocks) - 1)
    weights = np.exp(-(surely**2) * np.log(errors.mean(axis=1) / best.mean()) / LENIENCE)
    if not problem.scheme.gap:  # errors that overlap would pass for evidence
        weights = softmax(np.log(weights + 1e-300) - ((costs - costs.min()) / FAR_BEHIND) ** 2)
    # However well a fixed trend has held, the best form whose slope wanders stays, to cast doubt on it.
    if sloping := [place for place, member in enumerate(members) if member.form.places("slope")]:
        doubter = sloping[weights[sloping].argmax()]
        weights[doubter] = max(weights[doubter], DOUBTER * weights.sum())
    return np.asarray(weights / weights.sum())


def by_rolling_origins(
    lead: Member, of_folds: Sequence[tuple[Member, ...]], problem: Problem, screened: Screened
) -> tuple[Calibration, float]:
    """For a model that wanders; and by how much more than its own its intervals grow, at the furthest tried.

    The next row's errors are many and all but independent, so they give the width and the shape. The model says how
    that grows, and a drift is added if its forecasts strayed further.
    """
    problem = problem.take(kept := np.flatnonzero(screened.kept)[-EXACT_ROWS:])
    blocks = [np.flatnonzero(np.isin(kept, held)) for _, held in screened.folds]
    parts = [
        _forecasts(lead, members, problem, block) for members, block in zip(of_folds, blocks, strict=True) if len(block)
    ]
    known, later, centre, spread, is_next = map(np.concatenate, zip(*parts, strict=True))
    actual, time = lead.form.latent(lead.vector, problem.rows.y)[later], problem.rows.x[:, lead.form.time]

    calibration = Calibration.fit(actual[is_next], centre[is_next], spread[is_next], even=True)
    far, ahead = ~is_next, time[later] - time[known - 1]
    needed = calibration.drift_needed(actual[far], centre[far], spread[far], ahead[far], 0.95)
    share, spreads = (later - known + 1) / np.max(later - known + 1), calibration.spreads(centre, spread)
    widening = np.hypot(1.0, needed * ahead / spreads)[share > 0.75]
    doubt = _doubt_of_slope(np.maximum(spread, spreads), np.maximum(ahead, problem.tick), share, is_next)
    return replace(calibration, drift=float(np.hypot(needed, doubt))), float(np.median(widening))


def _doubt_of_slope(spreads: Floats, ahead: Floats, share: Floats, is_next: Flags) -> float:
    """A drift for the variance that grows faster than a random walk's. `share` is of the furthest distance tried.

    Every row tells of a walk's steps, but a series holds only a few turns of its slope. So that part is widened, as a
    deviation from few values is in Student's interval.
    """
    rates = (spreads**2 - np.median(spreads[is_next]) ** 2) / ahead
    far, near = share > 0.75, share <= max(0.4, share.min())
    faster = max(np.median(rates[far]) - np.quantile(rates[near], 0.75), 0.0) / np.median(ahead[far])
    return float(np.sqrt(faster * ((stdtrit(TURNS, 0.975) / ndtri(0.975)) ** 2 - 1)))


def _forecasts(
    lead: Member, members: tuple[Member, ...], problem: Problem, block: Indices
) -> tuple[Indices, Indices, Floats, Floats, Flags]:
    """From origins in this block, by parameters tuned before it: of each next row, and of rows further on."""
    gap, count = problem.scheme.gap, len(problem.rows)
    some = block[thinned(len(block), ORIGINS // CALIBRATION_FOLDS)]
    near, far = pairs(block, gap, 1, count), pairs(some, gap, int(REACH * count), count)
    known, later = np.concatenate([near, far], axis=1)
    centre, spread = Blend(members, problem.rows, reference=lead).from_first_rows(known, later)
    return known, later, centre, spread, np.arange(len(later)) < len(block)
