"""The scikit-learn face of both models."""

import os
import warnings
from collections.abc import Mapping, Sequence
from typing import Any, ClassVar, Literal, Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, RegressorMixin
from sklearn.utils import check_array, check_consistent_length, check_random_state, column_or_1d
from sklearn.utils.validation import check_is_fitted, validate_data

from swarmfit.analysis.importance import permutation_importance
from swarmfit.arrays import Floats
from swarmfit.data.encoding import Encoding
from swarmfit.data.scaling import ScalingKind
from swarmfit.errors import InputError
from swarmfit.estimators.tables import fit_table, scheme_for, trainings_of
from swarmfit.fitted.calibration import level_statement
from swarmfit.fitted.distribution import Distribution
from swarmfit.fitted.model import FittedModel
from swarmfit.fitted.settings import Model, ModelSettings, Preset, Solver, Transform
from swarmfit.formats.model_file import pack_models
from swarmfit.formats.writing import write_atomically
from swarmfit.tuning.training import FEWEST_ROWS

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
        select_inputs: bool | Literal["pareto"] | int = False,
        joint: bool = False,
        warm_start: bool = False,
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
        self.select_inputs = select_inputs
        self.joint = joint
        self.warm_start = warm_start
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
        frame, targets = self._training_table(X, y)
        known = targets.notna().any(axis=1).to_numpy()
        encoding = Encoding.fit(frame[known], self.categories or ())
        check_consistent_length(frame, groups)
        labels = None if groups is None else column_or_1d(groups)
        scheme, order = scheme_for(frame, encoding.apply(frame), self.validation, self.gap, labels)
        trainings = trainings_of(frame, targets, encoding, scheme, order, self._seed())
        fitted = fit_table(frame, encoding, trainings, self._settings(len(trainings)), self.n_jobs)
        models, reports = zip(*fitted, strict=True)
        self.report_ = reports[0] if len(reports) == 1 else list(reports)
        return self.adopt(models, named=hasattr(self, "feature_names_in_"))

    def adopt(self, models: tuple[FittedModel, ...], named: bool) -> Self:
        """Become the face of models that are already fitted."""
        self.models_ = models
        self.n_features_in_ = len(models[0].inputs)
        self.n_evaluations_ = sum(model.evaluations for model in models)
        self.hyperparameters_ = (
            models[0].hyperparameters if len(models) == 1 else [model.hyperparameters for model in models]
        )
        self.notes_ = list(dict.fromkeys(note for model in models for note in model.notes))
        if named:
            self.feature_names_in_ = np.array(models[0].inputs, dtype=object)
        return self

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write a file for `swarmfit.load` and `swarmfit predict`. It contains the training rows."""
        check_is_fitted(self)
        write_atomically(path, pack_models(*self.models_, named=hasattr(self, "feature_names_in_")))

    def predict(self, X: Table, return_std: bool = False) -> Floats | tuple[Floats, Floats]:
        """The mean of each new observation, and on request its standard deviation, noise included."""
        each = self._distributions(X)
        mean = _by_target([distribution.mean for distribution in each])
        return (mean, _by_target([distribution.std for distribution in each])) if return_std else mean

    def predict_interval(self, X: Table, level: float = 0.95) -> Floats:
        """The lower and upper ends, shape (rows, 2), of intervals that should hold `level` of new observations."""
        intervals = _by_target([distribution.interval(level) for distribution in self._distributions(X)])
        if statement := level_statement(self.models_[0].predictor.calibration.rows, level):
            warnings.warn(statement, stacklevel=2)
        return intervals

    def predict_distribution(self, X: Table) -> Any:
        """Each row's `mean`, `std`, `quantiles`, `interval` and `cdf`. For several targets, a list of them."""
        each = self._distributions(X)
        return each[0] if len(each) == 1 else each

    def permutation_importance(self, X: Table, y: ArrayLike) -> pd.DataFrame:
        """The RMSE that shuffling each input adds on these rows, which should be held-out ones. One column a target."""
        check_is_fitted(self)
        frame = self._named(X)
        columns = np.asarray(y, dtype=float).reshape(len(np.asarray(y)), -1).T
        return pd.DataFrame(
            {
                model.target: permutation_importance(
                    model.predictor.roughly, model.prepare(frame)[0], actual, model.encoding.owners
                )
                for model, actual in zip(self.models_, columns, strict=True)
            }
        )

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.target_tags.multi_output = True
        return tags

    def _distributions(self, X: Table) -> list[Distribution]:
        check_is_fitted(self)
        frame, distributions = self._named(X), []
        for model in self.models_:
            x, said = model.prepare(frame)
            for note in said:
                warnings.warn(note, stacklevel=3)
            distributions.append(model.predictor.predict(x))
        return distributions

    def _named(self, X: Table) -> pd.DataFrame:
        names = self.models_[0].inputs
        if not isinstance(X, pd.DataFrame):
            return pd.DataFrame(validate_data(self, X, reset=False, dtype=np.float64), columns=names)
        if hasattr(self, "feature_names_in_"):
            return X
        return pd.DataFrame(validate_data(self, X, reset=False, skip_check_array=True)).set_axis(names, axis=1)

    def _training_table(self, X: Table, y: ArrayLike) -> tuple[pd.DataFrame, pd.DataFrame]:
        """An array must be all numbers. A DataFrame may hold text, dates and gaps, and rows with no target."""
        frame, _ = validate_data(self, X, y, skip_check_array=True)
        if isinstance(X, pd.DataFrame):
            if X.columns.empty:
                raise InputError("X has no columns. A model needs at least one input.")
            frame = frame.rename(columns=str)
        else:
            x = validate_data(self, X, dtype=np.float64, ensure_min_samples=FEWEST_ROWS)
            frame = pd.DataFrame(x, columns=[f"x{j}" for j in range(x.shape[1])])
        gaps = "allow-nan" if isinstance(X, pd.DataFrame) or np.asarray(y).ndim == 2 else True
        values = check_array(y, dtype=np.float64, ensure_2d=False, ensure_all_finite=gaps, input_name="y")
        check_consistent_length(frame, values)
        values = values.reshape(len(values), -1)
        usual = [getattr(y, "name", None) or "y"] if values.shape[1] == 1 else [f"y{j}" for j in range(values.shape[1])]
        targets = pd.DataFrame(values, columns=[str(name) for name in getattr(y, "columns", usual)])
        if targets.columns.has_duplicates:
            raise InputError("Two targets have the same name.")
        return frame, targets

    def _settings(self, targets: int) -> list[ModelSettings]:
        given = {
            name: value
            for name, value in self.get_params().items()
            if value is not None and name in ModelSettings.model_fields
        }
        settings = ModelSettings.checked({"model": self.model} | given)
        earlier = getattr(self, "models_", ()) if self.warm_start else ()
        return (
            [settings.changed(start=model.hyperparameters) for model in earlier]
            if len(earlier) == targets
            else [settings] * targets
        )

    def _seed(self) -> int:
        random = check_random_state(self.random_state)
        return int(self.random_state if isinstance(self.random_state, int | np.integer) else random.randint(2**31 - 1))


def _by_target(parts: list[Floats]) -> Floats:
    """Several targets make the second axis."""
    return parts[0] if len(parts) == 1 else np.stack(parts, axis=1)
