"""Training rows in the user's units, and the scaled problem that they pose."""

from dataclasses import dataclass

import numpy as np

from swarmfit.arrays import Floats, Fold, Indices
from swarmfit.data.scaling import Scaling
from swarmfit.data.splits import Scheme
from swarmfit.errors import InputError
from swarmfit.fitted.distribution import TargetMap
from swarmfit.fitted.settings import ModelSettings
from swarmfit.models.form import Rows
from swarmfit.tuning import large
from swarmfit.tuning.problem import Problem

FEWEST_ROWS = 3
CALIBRATION_ROWS = 1500  # held out, in one fold, from a long table
CALIBRATION_FOLDS = 5


@dataclass(frozen=True, eq=False)
class Training:
    """The training rows as numbers, in the user's units."""

    x: Floats
    y: Floats
    names: tuple[str, ...]
    row_numbers: Indices  # as the user counts them
    scheme: Scheme
    seed: int = 0
    owners: tuple[str, ...] = ()  # the user's column behind each input, where that is not the input itself

    def calibration_folds(self) -> list[Fold]:
        """The same for every model, and drawn apart from the folds that tune."""
        if len(self.y) > large.EXACT_ROWS:
            return [self.scheme.split(min(0.25, CALIBRATION_ROWS / len(self.y)), self.seed + 1)]
        return self.scheme.folds(CALIBRATION_FOLDS, self.seed + 1)


def pose(training: Training, settings: ModelSettings, search_seed: int = 0) -> tuple[Problem, Scaling, TargetMap]:
    """Check and scale the rows."""
    y, (floor, ceiling) = training.y, settings.limits
    if len(y) < FEWEST_ROWS:
        raise InputError(f"A model needs at least {FEWEST_ROWS} training rows, and there are {len(y):,}.")
    if (floor is not None and y.min() < floor) or (ceiling is not None and y.max() > ceiling):
        raise InputError(f"The target runs from {y.min():g} to {y.max():g}, which breaks the limits stated for it.")
    scaling = Scaling.fit(training.x, settings.scaling)
    of_target = Scaling.fit(y[:, None], settings.scaling)
    centre, unit = float(of_target.centre[0]), float(of_target.unit[0])
    if np.isinf(unit):
        centre, unit = float(y[0]), abs(float(y[0])) or 1.0
    rows = Rows(scaling.apply(training.x), (y - centre) / unit)
    problem = Problem(rows, training.scheme, settings, training.names, unit, -centre / unit, training.seed, search_seed)
    return problem, scaling, TargetMap(centre, unit, limits=settings.limits)
