"""The scikit-learn face of both models."""

import os
import warnings
from collections.abc import Mapping, Sequence
from typing import Any, ClassVar, Literal, Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, RegressorMixin
from sklearn.utils import check_consistent_length, check_random_state, column_or_1d
from sklearn.utils.validation import check_is_fitted, validate_data

from swarmfit.arrays import Floats
from swarmfit.data.encoding import Encoding, kind_of
from swarmfit.data.scaling import ScalingKind
from swarmfit.data.splits import Scheme
from swarmfit.errors import InputError
from swarmfit.estimators.distribution import Distribution
from swarmfit.estimators.fitting import FEWEST_ROWS, Training, fit
from swarmfit.estimators.model import FittedModel, pack_models
from swarmfit.estimators.report import level_statement, notes, report
from swarmfit.estimators.settings import Model, ModelSettings, Preset, Solver, Transform
from swarmfit.search.monitor import Monitor
from swarmfit.search.workers import Workers
from swarmfit.storage.container import write_atomically
from swarmfit.words import count, listing

Table = pd.DataFrame | ArrayLike


class TunedRegressor(RegressorMixin, BaseEstimator):  # type: ignore[misc]
    """Parameters left at None follow the preset. docs/library.md describes each of them."""

    model: ClassVar[Model]

    def __init__(
        self,
        preset: Preset = "accurate",
        *,
        kernel: str | None = None,
        per_input: bool | None = None,
        warp_inputs: bool | None = None,
        target_transform: Transform | None = None,
        trend: bool | None = None,
        periodic: bool | None = None,
        quadratic: bool | None = None,
        outliers: bool | None = None,
        solver: Solver | None = None,
        scaling: ScalingKind = "standard",
        limits: tuple[float | None, float | None] | None = None,
        optimizer: str | None = None,
        optimizer_settings: Mapping[str, float] | None = None,
        population: int | None = None,
        generations: int | None = None,
        fitness: str | None = None,
        folds: int | Literal["loo"] = 5,
        bounds: Mapping[str, tuple[float, float]] | None = None,
        categories: Sequence[str] | None = None,
        validation: Literal["auto", "random", "time"] = "auto",
        gap: int = 0,
        random_state: int | np.random.RandomState | None = 0,
        n_jobs: int | None = -1,
    ) -> None:
        self.preset = preset
        self.kernel = kernel
        self.per_input = per_input
        self.warp_inputs = warp_inputs
        self.target_transform = target_transform
        self.trend = trend
        self.periodic = periodic
        self.quadratic = quadratic
        self.outliers = outliers
        self.solver = solver
        self.scaling = scaling
        self.limits = limits
        self.optimizer = optimizer
        self.optimizer_settings = optimizer_settings
        self.population = population
        self.generations = generations
        self.fitness = fitness
        self.folds = folds
        self.bounds = bounds
        self.categories = categories
        self.validation = validation
        self.gap = gap
        self.random_state = random_state
        self.n_jobs = n_jobs

    def fit(self, X: Table, y: ArrayLike, groups: ArrayLike | None = None) -> Self:
        """Rows that share a value of `groups` are held out together, so intervals are for new groups."""
        given = {name: value for name, value in self.get_params().items() if value is not None}
        settings = ModelSettings.checked(
            {"model": self.model} | {name: given[name] for name in given if name in ModelSettings.model_fields}
        )
        frame, target, known = self._training_table(X, y)
        encoding = Encoding.fit(frame[known], self.categories or ())
        if unknown := {key.partition(":")[2] for key in settings.bounds} - {"", *encoding.labels}:
            raise InputError(f"The bounds name {listing(unknown)}, but the inputs are {listing(encoding.labels)}.")
        x = encoding.apply(frame[known])
        scheme = self._scheme(frame[known], x, None if groups is None else column_or_1d(groups), known)
        training = Training(x, target[known], tuple(encoding.labels), np.flatnonzero(known) + 1, scheme, self._seed())
        with Workers(self.n_jobs) as workers:
            fitted = fit(training, settings, workers, Monitor())
            self.report_ = report(fitted, training, settings)
            fitted.predictor.predict(x[:1])  # the last solve belongs to fitting
        said = encoding.notes(frame) + notes(fitted, training)
        if scheme.ordered:
            said.append("The rows were taken to be in time order, so the intervals are for later rows.")
        if not known.all():
            said.append(f"{count(np.sum(~known), 'row')} had no target, and played no part.")
        found = {
            "hyperparameters": self.report_.hyperparameters,
            "evaluations": fitted.evaluations,
            "notes": tuple(said),
        }
        model = FittedModel(str(getattr(y, "name", None) or "y"), settings, encoding, fitted.predictor, **found)  # type: ignore[arg-type]
        return self.adopt((model,), named=hasattr(self, "feature_names_in_"))

    def adopt(self, models: tuple[FittedModel, ...], named: bool) -> Self:
        """Become the face of models that are already fitted."""
        (model,) = self.models_ = models
        self.n_features_in_, self.n_evaluations_ = len(model.inputs), model.evaluations
        self.hyperparameters_, self.notes_ = model.hyperparameters, list(model.notes)
        if named:
            self.feature_names_in_ = np.array(model.inputs, dtype=object)
        return self

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write a file for `swarmfit.load` and `swarmfit predict`. It contains the training rows."""
        check_is_fitted(self)
        write_atomically(path, pack_models(*self.models_, named=hasattr(self, "feature_names_in_")))

    def predict(self, X: Table, return_std: bool = False) -> Floats | tuple[Floats, Floats]:
        """The mean of each new observation, and on request its standard deviation, noise included."""
        distribution = self.predict_distribution(X)
        return (distribution.mean, distribution.std) if return_std else distribution.mean

    def predict_interval(self, X: Table, level: float = 0.95) -> Floats:
        """The lower and upper ends, shape (rows, 2), of intervals that should hold `level` of new observations."""
        intervals = self.predict_distribution(X).interval(level)
        if statement := level_statement(self.models_[0].predictor.calibration.rows, level):
            warnings.warn(statement, stacklevel=2)
        return intervals

    def predict_distribution(self, X: Table) -> Distribution:
        """Everything predicted of each row: `mean`, `std`, `quantiles`, `interval` and `cdf`."""
        check_is_fitted(self)
        (model,) = self.models_
        if not isinstance(X, pd.DataFrame):
            frame = pd.DataFrame(validate_data(self, X, reset=False, dtype=np.float64), columns=model.inputs)
        elif hasattr(self, "feature_names_in_"):
            frame = X
        else:
            frame = validate_data(self, X, reset=False, skip_check_array=True).set_axis(model.inputs, axis=1)
        x, said = model.prepare(frame)
        for note in said:
            warnings.warn(note, stacklevel=3)
        return model.predictor.predict(x)

    def _training_table(self, X: Table, y: ArrayLike) -> tuple[pd.DataFrame, Floats, Any]:
        """An array must be all numbers. A DataFrame may hold text, dates and gaps, and rows with no target."""
        if isinstance(X, pd.DataFrame) and X.shape[1]:
            frame, y = validate_data(self, X, y, skip_check_array=True)
            target = column_or_1d(y, dtype=np.float64, warn=True)
            check_consistent_length(frame, target)
            if np.isinf(target).any():
                raise InputError(f"The target is infinite in row {np.isinf(target).argmax() + 1}.")
            return frame.rename(columns=str), target, ~np.isnan(target)
        x, target = validate_data(self, X, y, dtype=np.float64, y_numeric=True, ensure_min_samples=FEWEST_ROWS)
        frame = pd.DataFrame(x, columns=[f"x{j}" for j in range(x.shape[1])])
        return frame, target.astype(np.float64), np.ones(len(x), dtype=bool)

    def _scheme(self, frame: pd.DataFrame, x: Floats, groups: Any, known: Any) -> Scheme:
        if self.validation not in ("auto", "random", "time") or self.gap < 0:
            raise InputError("validation is 'auto', 'random' or 'time', and gap is 0 or more. Groups go to fit.")
        if groups is not None:
            check_consistent_length(groups, known)
            return Scheme(pd.factorize(groups[known], use_na_sentinel=False)[0])
        dates = (frame[name] for name in frame.columns if kind_of(frame[name]) == "date")
        dated = self.validation == "auto" and any(
            each.is_monotonic_increasing and each.nunique() >= 10 for each in dates
        )
        return Scheme(np.arange(len(x)), True, self.gap) if dated or self.validation == "time" else Scheme.at_random(x)

    def _seed(self) -> int:
        random = check_random_state(self.random_state)
        return int(self.random_state if isinstance(self.random_state, int | np.integer) else random.randint(2**31 - 1))
