"""Monotone curves that bend an input or the target."""

from dataclasses import dataclass

import numpy as np
from scipy.special import boxcox, inv_boxcox

from swarmfit.arrays import Floats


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
    """

    zero: float
    typical: float  # the geometric mean of the distances from zero
    low: float
    high: float

    @classmethod
    def around(cls, y: Floats, zero: float) -> "BoxCox":
        typical = float(np.exp(np.log(y - zero).mean()))
        return cls(zero, typical, (y.min() - zero) / typical / 20.0, (y.max() - zero) / typical * 2.0)

    def forward(self, y: Floats, power: float) -> Floats:
        ratio = (y - self.zero) / self.typical
        inside = np.clip(ratio, self.low, self.high)
        return self.typical * (boxcox(inside, power) + (ratio - inside) * inside ** (power - 1.0))

    def inverse(self, z: Floats, power: float) -> Floats:
        z = z / self.typical
        inside = np.clip(z, boxcox(self.low, power), boxcox(self.high, power))
        ratio = inv_boxcox(inside, power)
        return self.zero + self.typical * (ratio + (z - inside) * ratio ** (1.0 - power))

    def log_jacobian(self, y: Floats, power: float) -> float:
        return float((power - 1.0) * np.log(np.clip((y - self.zero) / self.typical, self.low, self.high)).sum())
