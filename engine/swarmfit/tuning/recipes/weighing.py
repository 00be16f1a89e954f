"""How much of the blend each tuned candidate gets."""

from contextlib import suppress
from dataclasses import replace

import numpy as np
from scipy.special import softmax

from swarmfit.arrays import Floats
from swarmfit.fitted.blend import Member
from swarmfit.fitted.calibration import FINEST
from swarmfit.models.folds import CrossValidation, misses
from swarmfit.models.form import Rows
from swarmfit.models.solver import condition
from swarmfit.tuning.problem import Problem
from swarmfit.tuning.recipes.refining import Candidate
from swarmfit.tuning.series.origins import forecast_weights

# A candidate's weight falls by a factor of e with this much less log evidence, or this much more log error.
EVIDENCE_SOFTNESS = 5.0
ERROR_SOFTNESS = 0.125
# These two are in log error times the root of the rows, since more rows tell smaller differences apart.
HELD_OUT_SOFTNESS = 1.5
CLEARLY_BEHIND = 2.5  # then a candidate's evidence comes from describing the noise well, and not the mean
# Members with less of the blend than this are not worth their cost.
LEAST_WEIGHT = 0.05
MOST_MEMBERS = 5
FORECAST_BLOCKS = 3
STEEP, STEEP_ALONE = 5.0, 0.85
CHARGE = 0.5
_SCORES, _CHANCES = np.polynomial.hermite_e.hermegauss(5)


def weigh(candidates: list[Candidate], problem: Problem) -> tuple[Member, ...]:
    members = [candidate.member for candidate in candidates]
    if len(members) == 1:
        return tuple(members)
    return _weightiest(members, shares(candidates, held_out_errors(candidates, problem), problem))


def shares(candidates: list[Candidate], errors: Floats, problem: Problem) -> Floats:
    """Half of each follows the evidence, and half the held-out error: each alone can be misled.

    Both are softened, since near-equal optima predict better together than any does alone.
    """
    forms, costs = [each.member.form for each in candidates], np.array([each.cost for each in candidates])
    crowding, behind = np.log([forms.count(form) for form in forms]), _behind(errors, errors, problem)
    by_error: Floats = softmax(-behind / HELD_OUT_SOFTNESS - crowding)
    is_heard = (behind <= CLEARLY_BEHIND) & (transform_losses(candidates, errors, problem) == 0)
    by_evidence = softmax(np.where(is_heard, -costs / EVIDENCE_SOFTNESS - crowding, -np.inf))
    return by_error if problem.is_piled else (by_evidence + by_error) / 2


def transform_losses(candidates: list[Candidate], errors: Floats, problem: Problem) -> Floats:
    """How far each steep transform is behind the best form without one; otherwise 0.

    The likelihood loves a steep transform for evening out the noise, whatever that does to the mean. So one must
    win on the held-out error, in the user's units, before its evidence is heard.
    """
    is_steep = np.array([_is_steep(each.member) for each in candidates])
    return np.where(is_steep, np.maximum(_behind(errors, errors[~is_steep], problem), 0.0), 0.0)


def _behind(errors: Floats, rivals: Floats, problem: Problem) -> Floats:
    return np.asarray((errors - rivals.min(initial=np.inf)) * np.sqrt(len(problem.rows)))


def held_out_errors(candidates: list[Candidate], problem: Problem) -> Floats:
    """In logs. The rows that are left out also tuned the parameters, so each one that they decided is charged for."""
    errors = [max(_held_out_rmse(each.member, problem), FINEST) for each in candidates]
    return np.asarray(np.log(errors) + np.array([each.pinned for each in candidates]) * CHARGE / len(problem.rows))


def weigh_forward(candidates: list[Candidate], problem: Problem) -> tuple[Member, ...]:
    """By the error on later rows alone. The likelihood rewards filling gaps, which says little of forecasting."""
    members = [candidate.member for candidate in candidates]
    if problem.time is not None or problem.own_past:
        best = {each.member.form: each for each in sorted(candidates, key=lambda each: -each.cost)}.values()
        members, costs = [each.member for each in best], np.array([each.cost for each in best])
        return _weightiest(members, forecast_weights(members, costs, problem))
    errors = np.log([max(forward_rmse(member, problem), FINEST) for member in members])
    return _weightiest(members, softmax(-errors / ERROR_SOFTNESS))


def _weightiest(members: list[Member], weights: Floats) -> tuple[Member, ...]:
    """Members are mixed in the leader's units. A plain one may predict below zero, which a log-like one cannot take.

    So a steep one leads only where the plain ones are too light to miss.
    """
    is_steep = np.array([_is_steep(member) for member in members])
    weights = weights * is_steep if weights[is_steep].sum() > STEEP_ALONE else weights
    leader = np.argmax(weights * ~is_steep if weights[~is_steep].any() else weights)
    others = [i for i in np.argsort(-weights, kind="stable") if i != leader and weights[i] >= LEAST_WEIGHT]
    kept = [leader, *others][:MOST_MEMBERS]
    return tuple(replace(members[i], weight=weights[i] / weights[kept].sum()) for i in kept)


def _is_steep(member: Member) -> bool:
    return member.form.transform is not None and member.form.transform.steepness(member.vector[-1]) > STEEP


def _held_out_rmse(member: Member, problem: Problem) -> float:
    """For new groups, a row's siblings must not predict it."""
    if problem.by_groups:
        with suppress(np.linalg.LinAlgError):
            folds = CrossValidation(problem.rows, problem.scheme.folds(10, problem.seed), problem.log_zero)
            return float(np.sqrt(np.average(folds.residuals(member.form, member.vector) ** 2, weights=folds.weights)))
    return leave_one_out_rmse(member, problem.rows, problem.log_zero)


def leave_one_out_rmse(member: Member, rows: Rows, log_zero: float | None = None) -> float:
    residuals, variances = condition(member.form, member.vector, rows).leave_one_out()
    latent = member.form.latent(member.vector, rows.y) - residuals
    return weighted_rmse(rows, mean_of(member, latent, variances), log_zero)


def mean_of(member: Member, latent: Floats, variances: Floats) -> Floats:
    """Of the scaled target. Under a transform it is not the median."""
    outcomes = member.form.observed(member.vector, latent + np.outer(_SCORES, np.sqrt(variances)))
    return np.asarray(_CHANCES / _CHANCES.sum() @ outcomes)


def weighted_rmse(rows: Rows, predicted: Floats, log_zero: float | None) -> float:
    return float(np.sqrt(np.average(misses(rows.y, predicted, log_zero) ** 2, weights=rows.weights)))


def forward_rmse(member: Member, problem: Problem) -> float:
    """Of the scaled target, over a few long blocks of later rows."""
    residuals, weights = [], []
    for rows, held in problem.scheme.folds(FORECAST_BLOCKS, problem.seed):
        latent = condition(member.form, member.vector, problem.rows.take(rows)).predict(problem.rows.x[held])[0]
        residuals.append(problem.rows.y[held] - member.form.observed(member.vector, latent))
        weights.append(problem.rows.weights[held])
    return float(np.sqrt(np.average(np.concatenate(residuals) ** 2, weights=np.concatenate(weights))))
