"""All that predicting needs."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from swarmfit.arrays import Floats, Indices
from swarmfit.data.scaling import Scaling
from swarmfit.fitted.blend import Blend
from swarmfit.fitted.calibration import Calibration
from swarmfit.fitted.distribution import Distribution, TargetMap
from swarmfit.models.form import Rows
from swarmfit.models.kernels import KERNELS
from swarmfit.parallel.blas import one_blas_thread
from swarmfit.tuning.large import MOST_EXACT_ROWS
from swarmfit.tuning.problem import Member


@dataclass(frozen=True, eq=False)
class Predictor:
    scaling: Scaling
    columns: Indices  # the inputs that are used
    target: TargetMap
    rows: Rows
    members: tuple[Member, ...]
    calibration: Calibration
    local: bool = False  # predict from the nearest rows only
    task: int | None = None  # which target of a coregionalised model this is

    @cached_property
    def blend(self) -> Blend:
        return Blend(self.members, self.rows, self.members[0], self.local)

    def scaled(self, x: Floats) -> Floats:
        return self.scaling.apply(x)[:, self.columns]

    def predict(self, x: Floats) -> Distribution:
        rows, time = self._rows(x), self.members[0].form.time
        ahead = np.maximum(rows[:, time] - self.rows.x[:, time].max(), 0.0)
        with one_blas_thread():
            return self.calibration.apply(*self.blend.predict(rows), self.target, ahead)

    def roughly(self, x: Floats) -> Floats:
        """The members' medians, blended: several times quicker than the distribution, and close to its mean."""
        with one_blas_thread():
            return self.target.centre + self.target.unit * self.blend.median(self._rows(x))

    def _rows(self, x: Floats) -> Floats:
        return self.scaled(x) if self.task is None else np.column_stack([self.scaled(x), np.full(len(x), self.task)])

    def is_consistent(self, inputs: int) -> bool:
        """Whether the parts fit together, as those from a file may not."""
        rows = len(self.rows.y)
        shape = self.calibration.shape
        forms = [member.form for member in self.members]
        return (
            {array.shape for array in vars(self.scaling).values()} == {(inputs,)}
            and set(self.columns.ravel().tolist()) <= set(range(inputs))
            and self.rows.x.shape == (rows, len(self.columns) + (self.task is not None))
            and 0 < rows <= (rows if self.local else MOST_EXACT_ROWS)
            and {form.inputs for form in forms} == {len(self.columns)}
            and all(set(form.kernels) <= set(KERNELS) and form.tasks <= rows for form in forms)
            and all({bend[0] for bend in form.bends} <= set(form.columns) <= set(range(form.inputs)) for form in forms)
            and all(member.vector.shape == (len(member.form.slots),) for member in self.members)
            and all(0 <= form.time < form.inputs for form in forms)
            and shape.scores.shape == shape.sizes.shape
        )

    def __getstate__(self) -> dict[str, Any]:
        """The factors are large, and quick to make again."""
        return {name: value for name, value in vars(self).items() if name != "blend"}
