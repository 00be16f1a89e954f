"""A scored model's errors on its test rows, by how far ahead each was forecast."""

from typing import NamedTuple

import numpy as np

from swarmfit.arrays import Floats, Indices, thinned
from swarmfit.fitted.blend import Blend
from swarmfit.fitted.distribution import Distribution
from swarmfit.fitted.model import FittedModel
from swarmfit.models.form import Rows
from swarmfit.parallel.blas import one_blas_thread
from swarmfit.tuning.dataset import Dataset
from swarmfit.tuning.problem import EXACT_ROWS
from swarmfit.tuning.series.origins import ORIGINS, pairs
from swarmfit.tuning.series.remembering import FURTHEST, log_of, rolled_out


class Horizons(NamedTuple):
    """Forecasts from rolling origins. Each is of a row so many `steps` after the last measurement that it knew."""

    steps: Indices
    actual: Floats
    distribution: Distribution


def by_horizon(model: FittedModel, dataset: Dataset) -> Horizons | None:
    """None unless distance can matter: the model reads the time, or its target's past."""
    follower, predictor = model.follower, model.predictor
    if follower is None or not (follower.past.ageing or predictor.horizon):
        return None
    log, place = log_of(dataset, model.preparation)[0], np.argsort(dataset.order)
    test, last = np.sort(place[dataset.test])[:EXACT_ROWS], place[dataset.train].max()
    starts = np.r_[last, test[:-1]]
    if ageing := follower.past.ageing:
        furthest = int(ageing.ages[0]) + min(int(np.ptp(test)) // 2, FURTHEST * follower.past.spacing)
        x, rows, steps = rolled_out(follower, log, starts[thinned(len(starts), ORIGINS)], furthest, False)
        return Horizons(steps, log.y[rows], predictor.predict(x).widened(ageing.at(steps))) if len(rows) else None

    blend, x = predictor.response, predictor.scaling.apply(log.x[test])
    if not isinstance(blend, Blend) or blend.local:  # it takes in no rows, so it has one origin
        return Horizons(test - last, log.y[test], predictor.predict(*log.rows.take(test)))
    known, later = pairs(thinned(len(test), ORIGINS) + 1, 0, max(len(test) // 2, 1), len(test) + 1)
    known, later, old = known - 1, later - 1, len(blend.rows)
    with one_blas_thread():
        longer = blend.with_rows(Rows(x, predictor.scaled_target(log.y[test])), old + len(test))
        centre, spread = longer.from_first_rows(old + known, old + later)
    time = longer.rows.x[:, predictor.time]
    predicted = predictor.calibration.apply(centre, spread, predictor.target, time[old + later] - time[old + known - 1])
    return Horizons(test[later] - starts[known], log.y[test[later]], predicted)
