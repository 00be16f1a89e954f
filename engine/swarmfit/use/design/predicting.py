"""Recipes as each model's inputs. A search asks thousands of times, so this goes round pandas."""

from collections.abc import Sequence
from copy import copy
from dataclasses import replace

import numpy as np
import pandas as pd

from swarmfit.arrays import Floats
from swarmfit.data.gaps import Encoded
from swarmfit.fitted.calibration import Calibration
from swarmfit.fitted.distribution import Distribution, Shape
from swarmfit.fitted.model import FittedModel
from swarmfit.use.design.space.levers import Lever, place_of

# With this many held-out rows, a calibration counts half.
TRUSTED_ROWS = 100
NORMAL = Shape(np.array([0.0, 40.0]), np.array([0.0, 40.0]))


class Oracle:
    def __init__(self, model: FittedModel, levers: Sequence[Lever]) -> None:
        self.model = model
        self._parts = []
        for column in model.preparation.columns:
            lever = levers[place := place_of(levers, column.name)]
            examples = pd.Series(lever.levels) if lever.is_category else lever.cells(np.array([lever.low]))
            self._parts.append((place, lever, column, column.encode(examples)))

    def tempered(self) -> "Oracle":
        """With normal errors, whose widths follow the calibration only as far as it has rows to go by.

        From a few dozen rows its stretch is more noise than signal, and its far tails a guess that a gain would chase.
        """
        predictor, other = self.model.predictor, copy(self)
        families = predictor.families and replace(predictor.families, other=_tempered(predictor.families.other))
        predictor = replace(predictor, calibration=_tempered(predictor.calibration), families=families)
        other.model = replace(self.model, predictor=predictor)
        return other

    def encoded(self, points: Floats) -> Encoded:
        parts = []
        for place, lever, column, examples in self._parts:
            if lever.is_category:
                parts.append(examples.take(points[:, place].astype(np.intp)))
            elif lever.kind == "date":
                parts.append(column.encode(lever.cells(points[:, place])))
            else:  # the value itself, then any flag for a gap
                parts.append(examples.take(np.zeros(len(points), dtype=np.intp)))
                parts[-1].x[:, 0] = points[:, place]
        return Encoded(np.hstack([part.x for part in parts]), np.hstack([part.doubt for part in parts]))

    def predict(self, points: Floats) -> Distribution:
        return self.model.predictor.predict(*self.encoded(points))

    def outlook(self, points: Floats) -> tuple[Distribution, Floats]:
        """The predictions, and how far their errors are shared."""
        rows = self.encoded(points)
        return self.model.predictor.predict(*rows), self.model.predictor.shared_error(rows.x)

    def remoteness(self, points: Floats) -> Floats:
        return self.model.novelty.remoteness(self.model.predictor.scaling.apply(self.encoded(points).x))


def _tempered(calibration: Calibration) -> Calibration:
    trust = 1 / (1 + (TRUSTED_ROWS / max(calibration.rows, 1)) ** 2)
    stretch = calibration.widened(float(calibration.shape.size(np.array(1.0)))).coefficients
    return replace(calibration, coefficients=trust * stretch, shape=NORMAL)
