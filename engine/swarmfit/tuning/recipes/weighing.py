"""How much of the blend each tuned candidate gets."""

from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from scipy.special import softmax

from swarmfit.arrays import Floats
from swarmfit.fitted.blend import Member
from swarmfit.fitted.calibration import FINEST
from swarmfit.models.folds import CrossValidation
from swarmfit.models.form import Rows
from swarmfit.models.solver import condition
from swarmfit.tuning.problem import Problem

# A candidate's weight falls by a factor of e with this much less log evidence, or this much more log error.
EVIDENCE_SOFTNESS = 5.0
ERROR_SOFTNESS = 0.125
# Members with less of the blend than this are not worth their cost.
LEAST_WEIGHT = 0.05
FORECAST_BLOCKS = 3
STEEP = 5.0


class Candidate(NamedTuple):
    member: Member
    cost: float  # negative log evidence


def weigh(candidates: list[Candidate], problem: Problem) -> tuple[Member, ...]:
    """Half of each weight follows the evidence, and half the leave-one-out error: each alone can be misled.

    Both are softened, since near-equal optima predict better together than any does alone.
    """
    members = [candidate.member for candidate in candidates]
    if len(members) == 1:
        return tuple(members)
    costs = np.array([candidate.cost for candidate in candidates])
    sizes = np.array([len(member.vector) for member in members])
    # The rows that are left out also tuned the parameters, so each parameter is charged for.
    errors = np.log([max(_held_out_rmse(member, problem), FINEST) for member in members]) + sizes / len(problem.rows)
    siblings = [sum(other.form == member.form for other in members) for member in members]
    weights = (
        softmax(-costs / EVIDENCE_SOFTNESS - np.log(siblings)) + softmax(-errors / ERROR_SOFTNESS - np.log(siblings))
    ) / 2
    return _weightiest(members, weights)


def weigh_forward(candidates: list[Candidate], problem: Problem) -> tuple[Member, ...]:
    """By the error on later rows alone. The likelihood rewards filling gaps, which says little of forecasting."""
    members = [candidate.member for candidate in candidates]
    errors = np.log([max(forward_rmse(member, problem), FINEST) for member in members])
    return _weightiest(members, softmax(-errors / ERROR_SOFTNESS))


def _weightiest(members: list[Member], weights: Floats) -> tuple[Member, ...]:
    # Members are mixed in the leader's units. A plain one may predict below zero, which a log-like one cannot take.
    is_steep = np.array([_is_steep(member) for member in members])
    weights = weights * (is_steep == (weights[is_steep].sum() > 0.5))
    order = np.argsort(-weights, kind="stable")[: np.sum(weights >= LEAST_WEIGHT)]
    return tuple(replace(members[i], weight=weights[i] / weights[order].sum()) for i in order)


def _is_steep(member: Member) -> bool:
    return member.form.transform is not None and member.form.transform.steepness(member.vector[-1]) > STEEP


def _held_out_rmse(member: Member, problem: Problem) -> float:
    """For new groups, a row's siblings must not predict it."""
    if problem.by_groups:
        with suppress(np.linalg.LinAlgError):
            folds = CrossValidation(problem.rows, problem.scheme.folds(10, problem.seed))
            return float(np.sqrt(np.average(folds.residuals(member.form, member.vector) ** 2, weights=folds.weights)))
    return leave_one_out_rmse(member, problem.rows)


def leave_one_out_rmse(member: Member, rows: Rows) -> float:
    """Of the scaled target."""
    form, vector = member.form, member.vector
    predicted = form.observed(vector, form.latent(vector, rows.y) - condition(form, vector, rows).leave_one_out()[0])
    return float(np.sqrt(np.average((rows.y - predicted) ** 2, weights=rows.weights)))


def forward_rmse(member: Member, problem: Problem) -> float:
    """Of the scaled target, over a few long blocks of later rows."""
    residuals, weights = [], []
    for rows, held in problem.scheme.folds(FORECAST_BLOCKS, problem.seed):
        latent = condition(member.form, member.vector, problem.rows.take(rows)).predict(problem.rows.x[held])[0]
        residuals.append(problem.rows.y[held] - member.form.observed(member.vector, latent))
        weights.append(problem.rows.weights[held])
    return float(np.sqrt(np.average(np.concatenate(residuals) ** 2, weights=np.concatenate(weights))))
