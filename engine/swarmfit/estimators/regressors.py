"""The estimators, and their parameters."""

import os
from collections.abc import Mapping, Sequence
from typing import ClassVar, Literal

import numpy as np

from swarmfit.data.scaling import ScalingKind
from swarmfit.errors import InputError
from swarmfit.estimators.face import OF_THE_TABLE, Regressor
from swarmfit.fitted.settings import Model, ModelSettings, Preset, Solver, Transform
from swarmfit.formats.model_file import unpack_models
from swarmfit.tuning.baselines import BASELINES, PLAIN
from swarmfit.words import listing


class TunedRegressor(Regressor):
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
        keep_codes: bool = False,
        blank_is_zero: Sequence[str] | None = None,
        errors: str | Sequence[str] | None = None,
        validation: Literal["auto", "random", "time"] = "auto",
        time_column: str | None = None,
        delay: int | None = None,
        history: int | None = None,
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
        self.keep_codes = keep_codes
        self.blank_is_zero = blank_is_zero
        self.errors = errors
        self.validation = validation
        self.time_column = time_column
        self.delay = delay
        self.history = history
        self.gap = gap
        self.random_state = random_state
        self.n_jobs = n_jobs

    def _method(self) -> tuple[None, ModelSettings]:
        given = {name: value for name, value in self.get_params().items() if name in ModelSettings.model_fields}
        return None, ModelSettings.checked({"model": self.model} | {k: v for k, v in given.items() if v is not None})


class PSOGPR(TunedRegressor):
    """Gaussian process regression with calibrated prediction intervals, tuned by a particle swarm.

    `accurate` chooses and blends the model's form from the rows, `fast` fits one Matern kernel, and
    `classic` is the textbook swarm over an RBF kernel. docs/library.md describes every parameter.
    """

    model = "gpr"


class BSALSSVM(TunedRegressor):
    """LS-SVM with an unpenalised bias and calibrated prediction intervals, tuned by improved backtracking search.

    The kernel is exp(-|x - x'|^2 / (2 sig2)) on standardised inputs, and the ridge is 1 / gam, as in
    LS-SVMlab. `hyperparameters_` holds both. docs/library.md describes every parameter.
    """

    model = "lssvm"


class Baseline(Regressor):
    """One of the simple models that the tuned ones are compared with, and what a saved one opens as."""

    def __init__(
        self,
        method: str = "linear",
        *,
        limits: tuple[float | None, float | None] | None = None,
        categories: Sequence[str] | None = None,
        keep_codes: bool = False,
        blank_is_zero: Sequence[str] | None = None,
        errors: str | Sequence[str] | None = None,
        validation: Literal["auto", "random", "time"] = "auto",
        time_column: str | None = None,
        delay: int | None = None,
        history: int | None = None,
        gap: int = 0,
        random_state: int | np.random.RandomState | None = 0,
    ) -> None:
        self.method, self.limits, self.categories, self.validation = method, limits, categories, validation
        self.time_column, self.delay, self.history, self.gap = time_column, delay, history, gap
        self.keep_codes, self.blank_is_zero, self.random_state = keep_codes, blank_is_zero, random_state
        self.errors = errors

    def _method(self) -> tuple[str, ModelSettings]:
        if self.method not in BASELINES:
            raise InputError(f"There is no baseline named {self.method!r}. There are {listing(BASELINES, 20)}.")
        return self.method, PLAIN.changed(limits=self.limits or (None, None))


def load(path: str | os.PathLike[str]) -> Regressor:
    """The model as it was saved, by the library, the command or the dashboard."""
    saved = unpack_models(path)
    model, data = saved.models[0], saved.models[0].data
    estimator = (
        Baseline(model.baseline) if model.baseline else PSOGPR() if model.settings.model == "gpr" else BSALSSVM()
    )
    given = dict(model.settings) | {name: getattr(data, name) for name in OF_THE_TABLE}
    given = {name: value for name, value in given.items() if value not in ((), {}, (None, None))}
    given |= {"validation": "time" if data.validation == "time" else "random", "random_state": model.seed}
    given |= {"errors": [dict(data.errors).get(each.target, "") for each in saved.models]} if data.errors else {}
    estimator.set_params(**{k: v for k, v in (given | dict(saved.parameters)).items() if k in estimator.get_params()})
    return estimator.adopt(saved)
