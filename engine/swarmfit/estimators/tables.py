"""A DataFrame and its targets in, fitted models out: what the scikit-learn estimators do."""

from functools import partial

import numpy as np
import pandas as pd

from swarmfit.arrays import Floats, Indices
from swarmfit.data.clocks import runs_one_way, time_order
from swarmfit.data.encoding import Encoding, as_numbers, kind_of
from swarmfit.data.splits import Scheme
from swarmfit.errors import InputError
from swarmfit.fitted.model import FittedModel
from swarmfit.fitted.settings import ModelSettings
from swarmfit.parallel.spreading import spread
from swarmfit.parallel.workers import Workers
from swarmfit.search.monitor import Monitor
from swarmfit.tuning.fitting import Fit, fit
from swarmfit.tuning.joint import fit_jointly
from swarmfit.tuning.remarks import notes
from swarmfit.tuning.report import Report, report
from swarmfit.tuning.training import Training
from swarmfit.words import count, listing


def scheme_for(
    frame: pd.DataFrame, x: Floats, validation: str, gap: int, groups: np.ndarray | None
) -> tuple[Scheme, Indices]:
    """How rows are held out, and the order in which to take them."""
    if validation not in ("auto", "random", "time") or gap < 0:
        raise InputError("validation is 'auto', 'random' or 'time', and gap is 0 or more. Groups go to fit.")
    rows = np.arange(len(x))
    if groups is not None:
        return Scheme(pd.factorize(groups, use_na_sentinel=False)[0]), rows
    dates = (name for name in frame.columns if kind_of(frame[name]) == "date")
    clock = next((name for name in dates if runs_one_way(as_numbers(frame[name]))), None)
    if validation == "time" or (validation == "auto" and clock):
        return Scheme(rows, ordered=True, gap=gap), time_order(frame, clock)
    return Scheme.at_random(x), rows


def trainings_of(
    frame: pd.DataFrame, targets: pd.DataFrame, encoding: Encoding, scheme: Scheme, order: Indices, seed: int
) -> dict[str, Training]:
    """A target that is missing in a row leaves that row out of its model."""
    x, labels, owners = encoding.apply(frame), tuple(encoding.labels), tuple(encoding.owners)
    trainings = {}
    for name, y in zip(targets.columns, targets.to_numpy().T, strict=True):
        rows = order[~np.isnan(y[order])]
        trainings[name] = Training(x[rows], y[rows], labels, rows + 1, scheme.take(rows), seed, owners)
    return trainings


def fit_table(
    frame: pd.DataFrame,
    encoding: Encoding,
    trainings: dict[str, Training],
    each: list[ModelSettings],
    n_jobs: int | None,
) -> list[tuple[FittedModel, Report]]:
    """`each` holds the settings for each target."""
    if unknown := {key.partition(":")[2] for key in each[0].bounds} - {"", *encoding.labels}:
        raise InputError(f"The bounds name {listing(unknown)}, but the inputs are {listing(encoding.labels)}.")

    def finished(name: str, settings: ModelSettings, fitted: Fit) -> tuple[FittedModel, Report]:
        training = trainings[name]
        said, found = encoding.notes(frame) + notes(fitted, training), report(fitted, training, settings)
        if training.scheme.ordered:
            said.append("The rows were taken to be in time order, so the intervals are for later rows.")
        if missing := len(frame) - len(training.y):
            said.append(f"{count(missing, 'row')} had no value of {name!r}.")
        fitted.predictor.predict(training.x[:1])  # the last solve belongs to fitting
        model = FittedModel(
            name,
            settings,
            encoding,
            fitted.predictor,
            hyperparameters=found.hyperparameters,
            evaluations=fitted.evaluations,
            notes=tuple(said),
        )
        return model, found

    with Workers(n_jobs) as workers:
        return list(map(finished, trainings, each, _fits(list(trainings.values()), each, workers)))


def _fits(trainings: list[Training], each: list[ModelSettings], workers: Workers) -> list[Fit]:
    if len(trainings) == 1:
        return [fit(trainings[0], each[0], workers, Monitor())]
    if each[0].joint:
        return fit_jointly(trainings, each[0], workers, Monitor())
    calls = [partial(fit, *pair, Workers(), Monitor()) for pair in zip(trainings, each, strict=True)]
    fits = dict(spread(calls, workers.count, None))
    return [fits[place] for place in sorted(fits)]
