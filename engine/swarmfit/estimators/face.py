"""What every estimator does with its fitted models: one for each target."""

import os
import warnings
from dataclasses import replace
from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, RegressorMixin
from sklearn.utils import check_random_state
from sklearn.utils.validation import check_consistent_length, check_is_fitted, validate_data

from swarmfit.analysis.importance import permutation_importance
from swarmfit.arrays import Floats
from swarmfit.data.clocks import find_clock
from swarmfit.errors import InputError
from swarmfit.estimators import designing
from swarmfit.estimators.inputs import as_frame, as_targets, attach, without_own_past
from swarmfit.estimators.parameters import check_bounds, idle_settings, warm_starts
from swarmfit.fitted.distribution import Distribution
from swarmfit.fitted.roles import DataSettings
from swarmfit.fitted.settings import ModelSettings
from swarmfit.formats.model_file import SavedModels, pack_models
from swarmfit.formats.writing import write_atomically
from swarmfit.notes import note, sentences
from swarmfit.notes.wording import Weight
from swarmfit.parallel.blas import one_blas_thread
from swarmfit.search.space import label_of
from swarmfit.tuning.dataset import prepare
from swarmfit.tuning.fitting import fit_targets
from swarmfit.tuning.posing import Request
from swarmfit.tuning.problem import FEWEST_ROWS
from swarmfit.tuning.report import report
from swarmfit.use.series.checking import check
from swarmfit.use.series.forecast import as_table, forecasts
from swarmfit.use.series.updating import update_all
from swarmfit.use.together import between_targets, covariance, joint_scores
from swarmfit.words import count

Table = pd.DataFrame | ArrayLike
# The parameters that describe the table, which `DataSettings` has under the same names.
OF_THE_TABLE = ("categories", "keep_codes", "blank_is_zero", "time_column", "delay", "history", "gap")


class Regressor(RegressorMixin, BaseEstimator):  # type: ignore[misc]
    def _method(self) -> tuple[str | None, ModelSettings]:
        """Which baseline this is, if it is one, and its settings."""
        raise NotImplementedError

    def fit(
        self, X: Table, y: ArrayLike, sample_weight: ArrayLike | None = None, groups: ArrayLike | None = None
    ) -> Self:
        """A row's noise variance is inversely proportional to its weight. Rows of one group are held out together."""
        (baseline, settings), table = self._method(), as_frame(X)
        frame, data, names = self._table(X if table is None else table, y, sample_weight, groups)
        datasets = [prepare(frame, data.for_target(name), "nothing") for name in data.targets]
        check_bounds(settings, [*datasets[0].preparation.owners, *datasets[0].preparation.labels])
        for sentence in idle_settings(settings, len(names)):
            warnings.warn(sentence, stacklevel=2)
        starts = warm_starts(getattr(self, "models_", ()) if getattr(self, "warm_start", False) else (), names)
        requests = [Request(each, settings.changed(start=start)) for each, start in zip(datasets, starts, strict=True)]

        fits = fit_targets(requests, getattr(self, "n_jobs", 1), self._seed(), baseline)
        said = (note("time_order"),) if data.validation == "time" else ()
        models = [
            replace(fit.model, target=name, notes=fit.model.notes + said) for fit, name in zip(fits, names, strict=True)
        ]
        with one_blas_thread():
            if not baseline:
                self.report_ = _one_or_all(list(map(report, fits)))
            for model in models:  # the last solve belongs to fitting
                model.predictor.response.median(model.predictor.known[:1])
        return self.adopt(SavedModels(tuple(models), named=table is not None))

    def adopt(self, saved: SavedModels) -> Self:
        """Become the face of models that are already fitted."""
        self.models_, self._is_named, inputs = saved.models, saved.named, saved.models[0].data.inputs
        self.n_features_in_ = len(inputs)
        self.n_evaluations_ = sum(model.evaluations for model in saved.models)
        self.hyperparameters_ = _one_or_all(
            [{label_of(key): value for key, value in model.hyperparameters.items()} for model in saved.models]
        )
        self.notes_ = sentences(each for model in saved.models for each in model.notes)
        self.__dict__.pop("feature_names_in_", None)
        if saved.named and not all(map(str.isdigit, inputs)):
            self.feature_names_in_ = np.array(inputs, dtype=object)
        return self

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write a file for `swarmfit.load` and `swarmfit predict`. It contains the training rows."""
        check_is_fitted(self)
        given = {name: np.asarray(value).tolist() for name, value in self.get_params().items() if name in _KEPT}
        if not isinstance(given.get("random_state"), int | None):
            given["random_state"] = self.models_[0].seed
        write_atomically(path, pack_models(SavedModels(self.models_, self._is_named, given)))

    def predict(self, X: Table, return_std: bool = False, return_cov: bool = False) -> Floats | tuple[Floats, Floats]:
        """The mean of each new observation; on request their standard deviations or covariance, noise included."""
        if return_std and return_cov:
            raise InputError("Ask for return_std or return_cov, not both.")
        each = self._distributions(X)
        mean = _by_target([distribution.mean for distribution in each])
        if return_cov:
            pairs = zip(each, self._shared_errors(X), strict=True)
            return mean, _by_target([covariance(*pair) for pair in pairs], axis=2)
        return (mean, _by_target([distribution.std for distribution in each])) if return_std else mean

    def predict_interval(self, X: Table, level: float = 0.95) -> Floats:
        """The lower and upper ends, shape (rows, 2), of intervals that should hold `level` of new observations."""
        intervals = _by_target([distribution.interval(level) for distribution in self._distributions(X)])
        for sentence in sentences(each for model in self.models_ for each in model.predictor.calibration.notes(level)):
            warnings.warn(sentence, stacklevel=2)
        return intervals

    def predict_distribution(self, X: Table) -> Any:
        """Each row's `mean`, `std`, `quantiles`, `interval` and `cdf`. For several targets, a list of them."""
        return _one_or_all(self._distributions(X))

    def sample_y(self, X: Table, n_samples: int = 1, random_state: int | np.random.RandomState | None = 0) -> Floats:
        """Joint draws of new observations, shape (rows, n_samples). Several targets make the second axis."""
        if not isinstance(n_samples, int | np.integer) or n_samples < 1:
            raise InputError(f"n_samples must be a whole number of 1 or more, not {n_samples!r}.")
        each, random = self._distributions(X), check_random_state(random_state)
        normal = random.standard_normal((len(each), n_samples, len(each[0])))
        scores = joint_scores(normal, self._shared_errors(X), between_targets(self.models_))
        return _by_target([one.at_scores(own).T for one, own in zip(each, scores, strict=True)])

    def design(self, n: int = 5, **goal: Any) -> pd.DataFrame:
        """Distinct recipes for a goal, the best first: the inputs, then what is predicted. See docs/design.md."""
        check_is_fitted(self)
        return designing.design(self.models_, n, goal)

    def suggest(self, n: int = 4, candidates: Table | None = None, **goal: Any) -> pd.DataFrame:
        """The next experiments, chosen together. Candidates keep their index. Before any fit, they fill the space."""
        if not hasattr(self, "models_"):
            return designing.suggest((), n, candidates, as_frame(candidates), goal, self._seed())
        return designing.suggest(
            self.models_, n, candidates, None if candidates is None else self._new_rows(candidates), goal
        )

    def forecast(self, steps: int, X: Table | None = None, level: float = 0.95) -> pd.DataFrame:
        """The steps that follow the last row, with their times and intervals. `X` has any inputs known for them."""
        check_is_fitted(self)
        inputs = None if X is None else self._new_rows(X)
        table, notes = as_table(forecasts(self.models_, steps, inputs, level, [None] * len(self.models_)))
        for sentence in sentences(notes):
            warnings.warn(sentence, stacklevel=2)
        return table

    def check(self, X: Table, y: ArrayLike, level: float = 0.95) -> Any:
        """Against later measurements: whether it has `drifted`, and the `verdict`. For several targets, a list."""
        frame = self._measured(X, y)
        checks = [check(model, frame, level) for model in self.models_]
        if not any(checks):
            raise InputError("These rows hold no measurement that is new to the model, so they cannot check it.")
        return _one_or_all(checks)

    def update(self, X: Table, y: ArrayLike) -> Self:
        """Take in new measurements without tuning again. A warning says when a full fit is due."""
        frame = self._measured(X, y)
        updates = update_all(self.models_, frame)
        notes = [note for each in updates for note in each.notes]
        self.adopt(SavedModels(tuple(each.model for each in updates), self._is_named))
        self.notes_ += sentences(notes)
        for sentence in sentences(each for each in notes if each.weight == Weight.GRAVE):
            warnings.warn(sentence, stacklevel=2)
        return self

    def permutation_importance(self, X: Table, y: ArrayLike) -> pd.DataFrame:
        """The RMSE that shuffling each input adds on these rows, which should be held-out ones. One column a target."""
        frame, rises = self._new_rows(X), {}
        for model, (_, actual) in zip(self.models_, as_targets(y, allows_gaps=False).items(), strict=True):
            x, owners = model.read(frame)[0].x, model.preparation.owners
            found = permutation_importance(model.predictor.roughly, x, actual.to_numpy(), owners)
            rises[model.target] = dict.fromkeys(model.data.inputs, 0.0) | found
        return pd.DataFrame(rises)

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.target_tags.multi_output = True
        return tags

    def _table(self, X: Table, y: Any, weights: Any, groups: Any) -> tuple[pd.DataFrame, DataSettings, list[str]]:
        """One frame, what its columns are for, and the targets' names. An array must be all numbers."""
        validate_data(self, np.empty((0, 1)), y, skip_check_array=True)  # names a missing y in scikit-learn's words
        targets = as_targets(y, allows_gaps=isinstance(X, pd.DataFrame))
        if not isinstance(frame := X, pd.DataFrame):
            frame = pd.DataFrame(validate_data(self, X, dtype=np.float64, ensure_min_samples=FEWEST_ROWS)).add_prefix(
                "x"
            )
        elif frame.columns.empty and not self.delay:
            raise InputError("X has no columns. A model needs at least one input.")
        frame = without_own_past(frame, targets) if self.delay else frame
        if self.validation not in ("auto", "random", "time"):
            raise InputError("validation is 'auto', 'random' or 'time'. Groups go to fit.")
        inputs, given = list(frame.columns), {name: getattr(self, name) for name in OF_THE_TABLE}
        for name in ("categories", "blank_is_zero"):
            given[name] = None if given[name] is None else list(map(str, given[name]))
        clock = find_clock(frame) if self.validation != "random" and groups is None else None
        given["time_column"] = clock if self.time_column is None else str(self.time_column)
        target, *others = (attach(frame, name, targets[name]) for name in targets.columns)
        given["weight_by"] = attach(frame, "sample_weight", weights)
        given["group_by"] = None if groups is None else [attach(frame, "groups", groups)]
        data = DataSettings.checked({"target": target, "other_targets": others, "inputs": inputs})
        if self.errors is not None:
            data = data.with_error_columns(list(map(str, np.atleast_1d(self.errors))))
        asked = "groups" if groups is not None and self.validation != "time" else self.validation
        return frame, data.told(None if asked == "auto" else asked, **given), list(targets.columns)

    def _new_rows(self, X: Table) -> pd.DataFrame:
        check_is_fitted(self)
        names, frame = self.models_[0].data.inputs, as_frame(X)
        if frame is None:
            return pd.DataFrame(validate_data(self, X, reset=False, dtype=np.float64), columns=names)
        if self._is_named or set(names) <= set(frame.columns):
            return frame
        places = [str(place) for place in range(len(names))]
        frame = frame[places] if set(frame.columns) == set(places) else frame
        validate_data(self, np.empty((0, frame.shape[1])), reset=False, skip_check_array=True)
        return frame.set_axis(names, axis=1)

    def _measured(self, X: Table, y: ArrayLike) -> pd.DataFrame:
        frame, targets = self._new_rows(X), as_targets(np.atleast_1d(y) if np.ndim(y) == 0 else y, allows_gaps=True)
        check_consistent_length(frame, targets)
        names = [model.target for model in self.models_]
        if targets.shape[1] != len(names):
            raise InputError(f"The model has {count(len(names), 'target')}, and y has {targets.shape[1]}.")
        targets = targets[names] if set(names) == set(targets.columns) else targets
        pairs = zip(self.models_, targets.to_numpy().T, strict=True)
        return frame.assign(**{model.data.target: values for model, values in pairs})

    def _distributions(self, X: Table) -> list[Distribution]:
        frame = self._new_rows(X)
        distributions, notes = zip(*(model.predict(frame) for model in self.models_), strict=True)
        for sentence in sentences(each for own in notes for each in own):
            warnings.warn(sentence, stacklevel=3)
        return list(distributions)

    def _shared_errors(self, X: Table) -> list[Floats]:
        frame = self._new_rows(X)
        return [model.predictor.shared_error(model.read(frame)[0].x) for model in self.models_]

    def _seed(self) -> int:
        random = check_random_state(self.random_state)
        return int(self.random_state if isinstance(self.random_state, int | np.integer) else random.randint(2**31 - 1))


_KEPT = (*OF_THE_TABLE, "errors", "validation", "random_state", "warm_start", "n_jobs")


def _one_or_all(by_target: list[Any]) -> Any:
    return by_target[0] if len(by_target) == 1 else by_target


def _by_target(parts: list[Floats], axis: int = 1) -> Floats:
    """Several targets make one more axis."""
    return parts[0] if len(parts) == 1 else np.stack(parts, axis=axis)
