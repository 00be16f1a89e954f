"""What a model keeps of its series, and how its errors grow as the target's last value ages."""

from dataclasses import replace
from itertools import pairwise

import numpy as np

from swarmfit.arrays import Floats, Indices, thinned
from swarmfit.data.encoding import Column
from swarmfit.fitted.blend import Blend
from swarmfit.fitted.predictor import Predictor
from swarmfit.fitted.preparation import Preparation
from swarmfit.fitted.series.ageing import Ageing, Lags, ages_of, latest
from swarmfit.fitted.series.following import Follower
from swarmfit.fitted.series.log import Log, clock_of, times_of
from swarmfit.fitted.series.past import Past
from swarmfit.parallel.blas import one_blas_thread
from swarmfit.tuning.dataset import Dataset
from swarmfit.tuning.problem import EXACT_ROWS
from swarmfit.tuning.series.origins import REACH

# Each third of the later half is forecast by the model as it stood before that third.
STARTS = (1 / 2, 2 / 3, 5 / 6, 1)
ORIGINS, FURTHEST, SCORED = 16, 120, 16


def log_of(dataset: Dataset, preparation: Preparation) -> tuple[Log, Column | None]:
    """Every row of the table, as these inputs and in time order; and its clock."""
    frame, clock = dataset.frame, clock_of(dataset.frame, preparation)
    times = times_of(clock, frame[clock.source]) if clock else np.argsort(dataset.order).astype(float) + 1
    own = np.isin(dataset.preparation.owners, preparation.owners)
    rows = dataset.encoded._replace(x=dataset.encoded.x[:, own], doubt=dataset.encoded.doubt[:, own])
    return Log.of(frame, rows, times, preparation, dataset.data.target).take(dataset.order), clock


def remembered(dataset: Dataset, preparation: Preparation, predictor: Predictor) -> Past:
    """It ends with the last training row; or for a model that looks back, with the rows that await their target."""
    (log, clock), measured = log_of(dataset, preparation), np.argsort(dataset.order)[dataset.train]
    log = log if preparation.reach and not len(dataset.test) else log.take(slice(measured.max() + 1))
    past = Past(log, clock, int(np.quantile(np.diff(measured), 0.5, method="higher")))
    if len(Lags.of(preparation, dataset.data.target).backs):
        follower = Follower(past, preparation, predictor, dataset.data.target)
        past = replace(past, ageing=_ageing(follower, measured, False), blind_ageing=_ageing(follower, measured, True))
    return past.remembering(log.take(np.argsort(log.times, kind="stable")), preparation.reach)


def _ageing(follower: Follower, measured: Indices, is_blind: bool) -> Ageing:
    log, predictor, measured = follower.past.log, follower.predictor, measured[-EXACT_ROWS:]
    usual = int(np.quantile(ages_of(log.y, follower.lags.backs.min())[measured], 0.5, method="higher"))
    furthest = usual + min(int(REACH * np.ptp(measured)), FURTHEST * follower.past.spacing)
    cuts, fresh, ages, sizes = (np.array(STARTS) * len(measured)).astype(int), [], [], []
    for first, last in pairwise(cuts):
        if first == last:
            continue
        earlier = replace(follower, predictor=_without_last(predictor, len(measured) - first))
        origins = measured[first:last][thinned(last - first, ORIGINS)]
        x, rows, ahead = rolled_out(earlier, log, origins, furthest, is_blind)
        fresh.append(_sizes(earlier.predictor, log.x[measured[first:last]], log.y[measured[first:last]]))
        ages.append(ahead)
        sizes.append(_sizes(earlier.predictor, x, log.y[rows]))
    unit = max(float(np.sqrt(np.mean(np.concatenate(fresh) ** 2))), 1e-9)
    return Ageing.fit(usual, np.concatenate(ages), np.concatenate(sizes) / unit, int(np.ptp(measured[cuts[0] :])))


def _without_last(predictor: Predictor, rows: int) -> Predictor:
    """A baseline has too few parameters to remember rows by."""
    if not isinstance(blend := predictor.response, Blend):
        return predictor
    kept = np.arange(max(len(blend.rows) - rows, 2))[-EXACT_ROWS:]
    return replace(predictor, response=replace(blend, rows=blend.rows.take(kept), local=False))


def _sizes(predictor: Predictor, x: Floats, y: Floats) -> Floats:
    if not len(y):
        return y
    with one_blas_thread():
        centre, spread = predictor.response.predict(predictor.scaling.apply(x))
    return np.asarray(np.abs(predictor.target.latent(y) - centre) / predictor.calibration.spreads(centre, spread))


def rolled_out(
    follower: Follower, log: Log, origins: Indices, furthest: int, is_blind: bool
) -> tuple[Floats, Indices, Indices]:
    """As if each origin were the last measurement: the inputs of some later measured rows, those rows, and their ages.

    When blind, no input but the time is known after the origin either.
    """
    preparation, delay = follower.preparation, int(follower.lags.backs.min())
    ahead = np.arange(-preparation.reach, furthest + 1)
    rows = np.clip(origins[:, None] + ahead, 0, len(log) - 1)
    x, y = log.x[rows], np.where(ahead > 0, np.nan, log.y[rows])
    y[:, 0] = log.y[np.maximum(latest(~np.isnan(log.y))[rows[:, 0]], 0)]  # or it would read the window before
    if is_blind:
        of_columns = [np.inf if each.source == preparation.time_column else each.back for each in preparation.columns]
        backs = np.repeat(of_columns, [len(column.labels) for column in preparation.columns])
        x = log.x[np.minimum(rows[..., None], origins[:, None, None] + backs).astype(np.intp), np.arange(len(backs))]
    x = follower.carried(x.reshape(-1, log.x.shape[1]), y.ravel()).reshape(x.shape)

    is_scored = (ahead >= delay) & (origins[:, None] + ahead < len(log)) & ~np.isnan(log.y[rows])
    turns = np.cumsum(is_scored, axis=1)
    is_scored &= np.isin(turns, np.geomspace(1, max(turns.max(), 1), SCORED).round())
    return x[is_scored], rows[is_scored], np.broadcast_to(ahead, rows.shape)[is_scored]
