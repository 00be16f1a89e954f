"""A DataFrame and its targets in, fitted models out: what the scikit-learn estimators do."""

from functools import partial

import numpy as np
import pandas as pd

from swarmfit.arrays import Floats
from swarmfit.data.encoding import Encoding, kind_of
from swarmfit.data.splits import Scheme
from swarmfit.errors import InputError
from swarmfit.estimators.fitting import Fit, Training, fit
from swarmfit.estimators.joint import fit_jointly
from swarmfit.estimators.model import FittedModel
from swarmfit.estimators.report import Report, notes, report
from swarmfit.estimators.settings import ModelSettings
from swarmfit.search.monitor import Monitor
from swarmfit.search.spreading import spread
from swarmfit.search.workers import Workers
from swarmfit.words import count, listing


def scheme_for(frame: pd.DataFrame, x: Floats, validation: str, gap: int, groups: np.ndarray | None) -> Scheme:
    if validation not in ("auto", "random", "time") or gap < 0:
        raise InputError("validation is 'auto', 'random' or 'time', and gap is 0 or more. Groups go to fit.")
    if groups is not None:
        return Scheme(pd.factorize(groups, use_na_sentinel=False)[0])
    dates = (frame[name] for name in frame.columns if kind_of(frame[name]) == "date")
    dated = validation == "auto" and any(each.is_monotonic_increasing and each.nunique() >= 10 for each in dates)
    return Scheme(np.arange(len(x)), True, gap) if dated or validation == "time" else Scheme.at_random(x)


def fit_table(
    frame: pd.DataFrame,
    targets: pd.DataFrame,
    encoding: Encoding,
    scheme: Scheme,
    each: list[ModelSettings],
    seed: int,
    n_jobs: int | None,
) -> list[tuple[FittedModel, Report]]:
    """`each` holds the settings for each target. A target that is missing in a row leaves that row out of its model."""
    if unknown := {key.partition(":")[2] for key in each[0].bounds} - {"", *encoding.labels}:
        raise InputError(f"The bounds name {listing(unknown)}, but the inputs are {listing(encoding.labels)}.")
    x, trainings = encoding.apply(frame), []
    for y in targets.to_numpy().T:
        rows = np.flatnonzero(~np.isnan(y))
        trainings.append(
            Training(
                x[rows], y[rows], tuple(encoding.labels), rows + 1, scheme.take(rows), seed, tuple(encoding.owners)
            )
        )

    with Workers(n_jobs) as workers:
        if len(trainings) == 1:
            fits = [fit(trainings[0], each[0], workers, Monitor())]
        elif each[0].joint:
            fits = fit_jointly(trainings, each[0], workers, Monitor())
        else:
            calls = [
                partial(fit, training, settings, Workers(), Monitor())
                for training, settings in zip(trainings, each, strict=True)
            ]
            fits = [fitted for _, fitted in sorted(spread(calls, workers.count, None), key=lambda pair: pair[0])]

        def finished(name: str, training: Training, settings: ModelSettings, fitted: Fit) -> tuple[FittedModel, Report]:
            said = encoding.notes(frame) + notes(fitted, training)
            found = report(fitted, training, settings)
            if scheme.ordered:
                said.append("The rows were taken to be in time order, so the intervals are for later rows.")
            if missing := len(frame) - len(training.y):
                said.append(f"{count(missing, 'row')} had no value of {name!r}.")
            fitted.predictor.predict(x[:1])  # the last solve belongs to fitting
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

        return list(map(finished, targets.columns, trainings, each, fits))
