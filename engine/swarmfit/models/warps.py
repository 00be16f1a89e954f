"""Monotone curves that bend an input or the target."""

from dataclasses import dataclass

import numpy as np
from scipy.special import boxcox, inv_boxcox

from swarmfit.arrays import Floats

# The power law holds this many times nearer to zero than the lowest row, and further from it than the highest.
ROOM_BELOW, ROOM_ABOVE = 20.0, 2.0


def bend(u: Floats, w: Floats) -> Floats:
    """log(1 + (e^w - 1) u) / w on [0, 1], continued as a straight line; e^w is the ratio of its end slopes."""
    w = np.where(np.abs(w) < 1e-9, 1e-9, w)
    inside = np.clip(u, 0.0, 1.0)
    growth = np.expm1(w)
    curve: Floats = (np.log1p(growth * inside) + (u - inside) * growth / (1.0 + growth * inside)) / w
    return curve


@dataclass(frozen=True)
class BoxCox:
    """The power transform of a standardised target, measured from `zero`, a point below every row.

    It is scaled so that its Jacobian is 1 on average, so likelihoods compare across powers.
    Beyond `low` and `high` it continues as a straight line, so that every value maps back.
    A power above 1 is almost flat at `low`. A line as flat would map a small error back to a huge one.
    """

    zero: float
    typical: float  # the geometric mean of the distances from zero
    low: float
    high: float

    @classmethod
    def around(cls, y: Floats, zero: float) -> "BoxCox":
        typical = float(np.exp(np.log(y - zero).mean()))
        return cls(zero, typical, (y.min() - zero) / typical / ROOM_BELOW, (y.max() - zero) / typical * ROOM_ABOVE)

    def forward(self, y: Floats, power: float) -> Floats:
        ratio = (y - self.zero) / self.typical
        inside = np.clip(ratio, self.low, self.high)
        return self.typical * (boxcox(inside, power) + (ratio - inside) * self._slope_beyond(inside, power))

    def inverse(self, z: Floats, power: float) -> Floats:
        z = z / self.typical
        inside = np.clip(z, boxcox(self.low, power), boxcox(self.high, power))
        ratio = np.asarray(inv_boxcox(inside, power), dtype=float)
        return np.asarray(self.zero + self.typical * (ratio + (z - inside) / self._slope_beyond(ratio, power)))

    @staticmethod
    def _slope_beyond(end: Floats, power: float) -> Floats:
        return np.asarray((np.maximum(end, 1.0) if power > 1 else end) ** (power - 1.0))

    @property
    def ends(self) -> tuple[float, float]:
        """The distances from zero of the lowest row and the highest."""
        return self.typical * self.low * ROOM_BELOW, self.typical * self.high / ROOM_ABOVE

    def steepness(self, power: float) -> float:
        """How many times steeper it is at one end of the rows than at the other."""
        return float((self.ends[1] / self.ends[0]) ** abs(power - 1.0))

    def log_jacobian(self, y: Floats, power: float) -> float:
        return float((power - 1.0) * np.log(np.clip((y - self.zero) / self.typical, self.low, self.high)).sum())
