"""Inputs as numbers in, a distribution in the user's units out."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Protocol

import numpy as np

from swarmfit.arrays import Flags, Floats, Indices
from swarmfit.data.gaps import DRAWS, Encoded, Filler
from swarmfit.data.scaling import Scaling
from swarmfit.data.splits import number_rows
from swarmfit.fitted.blend import Blend
from swarmfit.fitted.calibration import Calibration
from swarmfit.fitted.distribution import Distribution, TargetMap
from swarmfit.fitted.tracking import Tracking
from swarmfit.parallel.blas import one_blas_thread

GAP_ROWS_AT_ONCE = 1000


class Response(Protocol):
    """The target as a function of scaled inputs."""

    def predict(self, x: Floats, weights: Floats | float = 1.0) -> tuple[Floats, Floats]:
        """The latent centre and spread of new observations, which have these weights."""
        ...

    def median(self, x: Floats) -> Floats:
        """Of the scaled target."""
        ...

    def shared_error(self, x: Floats) -> Floats:
        """The correlations of new observations' errors. The diagonal is each one's share that is not its own noise."""
        ...


@dataclass(frozen=True, eq=False)
class Families:
    """Where training rows come in families, a row of a known one and a row of a new one are calibrated apart."""

    inputs: Indices  # that a family's rows agree in
    other: Calibration  # for the kind of row that the model's own is not for
    other_is_new: bool

    def apply(self, own: Distribution, spread: Floats, is_known: Flags) -> Distribution:
        """The other kind's rows keep the shape of `own`, and take the width of their own 95% intervals."""
        reach = self.other.spreads(own.centre, spread) * self.other.shape.reach
        return replace(own, spread=np.where(is_known != self.other_is_new, reach / own.shape.reach, own.spread))


@dataclass(frozen=True, eq=False)
class Predictor:
    scaling: Scaling
    response: Response
    calibration: Calibration
    target: TargetMap
    known: Floats  # the training rows' scaled inputs
    time: int = 0  # the input along which a forecast's intervals grow
    horizon: float = 0.0  # how far beyond the training rows that input was tried
    families: Families | None = None
    # Each input's share of training cells that were measured. Without it, a gap's stand-in is taken as it comes.
    observed: Floats | None = None
    tracking: Tracking | None = None  # once it has been updated

    def predict(self, x: Floats, doubt: Floats | None = None) -> Distribution:
        scaled = self.scaling.apply(x)
        gaps = np.flatnonzero(doubt.any(axis=1)) if doubt is not None else np.arange(0)
        with one_blas_thread():
            if len(gaps) and doubt is not None and self.observed is not None:
                scaled = self._filler.filled(scaled, doubt)
            centre, spread = self.response.predict(scaled)
            ahead = np.maximum(scaled[:, self.time] - self.known[:, self.time].max(), 0.0)
            predicted = self.calibration.apply(centre, spread, self.target, ahead)
            if self.families:
                predicted = self.families.apply(predicted, spread, self._is_of_known_family(scaled))
            if tracking := self.tracking:
                predicted = replace(predicted, centre=centre + tracking.correction(scaled)).widened(tracking.widening)
            if len(gaps) and doubt is not None:
                predicted = self._widened(predicted, scaled, doubt, gaps)
            return predicted.near_its_limits()

    def roughly(self, x: Floats) -> Floats:
        """Several times quicker than the distribution, and close to its mean."""
        with one_blas_thread():
            return self._median(self.scaling.apply(x))

    def _median(self, scaled: Floats) -> Floats:
        y = self.target.centre + self.target.unit * self.response.median(scaled)
        return self.target.observed(self.target.latent(y) + self.tracking.correction(scaled)) if self.tracking else y

    def scaled_target(self, y: Floats) -> Floats:
        return (y - self.target.centre) / self.target.unit

    def completed(self, rows: Encoded) -> Floats:
        """Scaled, with each gap filled from the other inputs."""
        scaled = self.scaling.apply(rows.x)
        return self._filler.filled(scaled, rows.doubt) if rows.doubt.any() else scaled

    @property
    def wanders(self) -> bool:
        return isinstance(self.response, Blend) and self.response.members[0].form.wander is not None

    def shared_error(self, x: Floats) -> Floats:
        with one_blas_thread():
            return self.response.shared_error(self.scaling.apply(x))

    @cached_property
    def groups(self) -> Indices | None:
        return number_rows(self.known[:, self.families.inputs]) if self.families else None

    def _is_of_known_family(self, scaled: Floats) -> Flags:
        assert self.families is not None
        mix = np.random.default_rng(0).uniform(1, 2, len(self.families.inputs))
        known, new = np.sort(self.known[:, self.families.inputs] @ mix), scaled[:, self.families.inputs] @ mix
        return np.searchsorted(known, new + 1e-10) > np.searchsorted(known, new - 1e-10)

    @cached_property
    def _filler(self) -> Filler:
        return Filler(self.known, self.observed)

    def _widened(self, predicted: Distribution, scaled: Floats, doubt: Floats, gaps: Indices) -> Distribution:
        """By how far the prediction moves over the values that the unknown inputs are likely to have."""
        centre, spread = predicted.centre.copy(), predicted.spread.copy()
        for rows in np.array_split(gaps, -(-len(gaps) // GAP_ROWS_AT_ONCE)):
            draws = self.target.latent(self._median(self._filler.draws(scaled[rows], doubt[rows]))).reshape(DRAWS, -1)
            if self.observed is not None:
                centre[rows] = draws.mean(axis=0)
            moves = doubt[rows].max(axis=1) * np.sqrt(np.mean((draws - centre[rows]) ** 2, axis=0))
            spread[rows] = np.hypot(spread[rows], 2 * moves / predicted.shape.reach)
        return replace(predicted, centre=centre, spread=spread)
