"""What a model keeps of its series, and how its errors grow as the target's last value ages."""

from collections.abc import Callable
from dataclasses import replace
from itertools import pairwise

import numpy as np

from swarmfit.arrays import Floats, Indices, thinned
from swarmfit.data.encoding import Column
from swarmfit.fitted.predictor import Predictor, Response
from swarmfit.fitted.preparation import Preparation
from swarmfit.fitted.series.ageing import Ageing, Lags, ages_of, latest
from swarmfit.fitted.series.following import Follower
from swarmfit.fitted.series.log import Log, clock_of, times_of
from swarmfit.fitted.series.past import Past
from swarmfit.tuning.dataset import Dataset
from swarmfit.tuning.problem import EXACT_ROWS
from swarmfit.tuning.series.origins import REACH

# Each third of the later half is forecast by the model as it stood before it. These shares of the rows are left.
LEFT = (1 / 2, 1 / 3, 1 / 6, 0)
ORIGINS, FURTHEST, SCORED = 16, 120, 16


def log_of(dataset: Dataset, preparation: Preparation) -> tuple[Log, Column | None]:
    """Every row of the table, as these inputs and in time order; and its clock."""
    frame, clock = dataset.frame, clock_of(dataset.frame, preparation)
    times = times_of(clock, frame[clock.source]) if clock else np.argsort(dataset.order).astype(float) + 1
    own = np.isin(dataset.preparation.owners, preparation.owners)
    rows = dataset.encoded._replace(x=dataset.encoded.x[:, own], doubt=dataset.encoded.doubt[:, own])
    return Log.of(frame, rows, times, preparation, dataset.data.target).take(dataset.order), clock


def remembered(
    dataset: Dataset, preparation: Preparation, predictor: Predictor, before: Callable[[Indices], Response]
) -> Past:
    """It ends with the last training row; or for a model that looks back, with the rows that await their target.

    `before` gives the model as it would be with only some of the training rows.
    """
    (log, clock), measured = log_of(dataset, preparation), np.argsort(dataset.order)[dataset.train]
    log = log if preparation.reach and not len(dataset.test) else log.take(slice(measured.max() + 1))
    past = Past(log, clock, int(np.quantile(np.diff(measured), 0.5, method="higher")))
    if len(Lags.of(preparation, dataset.data.target).backs):
        follower = Follower(past, preparation, predictor, dataset.data.target)
        cuts = len(measured) - (np.array(LEFT) * min(len(measured), EXACT_ROWS)).astype(int)
        blocks = []
        for first, last in pairwise(np.unique(cuts)):
            places = np.arange(first)[-EXACT_ROWS:]
            known = predictor.scaling.apply(log.x[measured[places]])
            blocks.append((replace(predictor, response=before(places), known=known), measured[first:last]))
        usual = int(np.quantile(ages_of(log.y, follower.lags.backs.min())[measured], 0.5, method="higher"))
        ageing, blind_ageing = (_ageing(follower, blocks, usual, is_blind) for is_blind in (False, True))
        past = replace(past, ageing=ageing, blind_ageing=blind_ageing)
    return past.remembering(log.take(np.argsort(log.times, kind="stable")), preparation.reach)


def _ageing(follower: Follower, blocks: list[tuple[Predictor, Indices]], usual: int, is_blind: bool) -> Ageing:
    """Each block of measured rows comes with a predictor that has not seen it."""
    log, span = follower.past.log, int(blocks[-1][1][-1] - blocks[0][1][0])
    furthest = usual + min(int(REACH * span / LEFT[0]), FURTHEST * follower.past.spacing)
    fresh, ages, sizes = [], [], []
    for predictor, measured in blocks:
        origins = measured[thinned(len(measured), ORIGINS)]
        x, rows, ahead = rolled_out(replace(follower, predictor=predictor), log, origins, furthest, is_blind)
        fresh.append(_sizes(predictor, log.x[measured], log.y[measured]))
        ages.append(ahead)
        sizes.append(_sizes(predictor, x, log.y[rows]))
    unit = max(float(np.sqrt(np.mean(np.concatenate(fresh) ** 2))), 1e-9)
    return Ageing.fit(usual, np.concatenate(ages), np.concatenate(sizes) / unit, span)


def _sizes(predictor: Predictor, x: Floats, y: Floats) -> Floats:
    if not len(y):
        return y
    predicted = predictor.predict(x)
    return np.asarray(np.abs(predictor.target.latent(y) - predicted.centre) / predicted.spread)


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
