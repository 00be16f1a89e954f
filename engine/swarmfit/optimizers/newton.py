"""Damped Newton descent inside a box, for a function that supplies a positive semi-definite curvature."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from swarmfit.arrays import Floats

# A point in; its value, gradient and curvature out. A point that cannot be evaluated has value infinity.
Quadratic = tuple[float, Floats, Floats]
Smooth = Callable[[Floats], Quadratic]

LONGEST_STEP = 1.0
# A slow stretch is often a plateau and not the bottom, so it takes this many slow steps in a row to stop.
SLOW_STEPS = 2


@dataclass(frozen=True)
class Descent:
    """Where a descent stands. It can be put aside, and taken up again in another process."""

    point: Floats
    local: Quadratic | None = None
    damping: float = 1.0
    slow_steps: int = 0
    evaluations: int = 0

    @property
    def value(self) -> float:
        return self.local[0] if self.local else np.inf

    @property
    def settled(self) -> bool:
        return self.slow_steps >= SLOW_STEPS


def descend(function: Smooth, state: Descent, lower: Floats, upper: Floats, steps: int, tolerance: float) -> Descent:
    """Take up to `steps` Levenberg-Marquardt steps, stopping once they gain less than `tolerance`."""
    if state.local is None:
        state = replace(state, local=function(state.point), evaluations=state.evaluations + 1)
    for _ in range(steps):
        if state.settled or state.local is None or not np.isfinite(state.value):
            break
        value, gradient, curvature = state.local
        step = newton_step(state, lower, upper)
        expected = -float(gradient @ step + 0.5 * step @ curvature @ step)
        trial = function(state.point + step)
        gain = value - trial[0]
        slow = abs(gain) < tolerance and expected < tolerance
        state = replace(state, evaluations=state.evaluations + 1, slow_steps=state.slow_steps + 1 if slow else 0)
        if gain > 0:
            factor = 0.25 if gain > 0.6 * expected else 1.0 if gain > 0.25 * expected else 2.0
            state = replace(state, point=state.point + step, local=trial, damping=state.damping * factor)
        else:
            state = replace(state, damping=max(state.damping * 4.0, expected / max(float(step @ step), 1e-12)))
    return state


def newton_step(state: Descent, lower: Floats, upper: Floats) -> Floats:
    """The damped step, with the coordinates that press against a bound held there."""
    assert state.local is not None
    point, (_, gradient, curvature), damping = state.point, state.local, state.damping
    free = ~(((point <= lower) & (gradient > 0)) | ((point >= upper) & (gradient < 0)))
    strengths, directions = np.linalg.eigh(curvature[np.ix_(free, free)])
    pull, step = directions.T @ gradient[free], np.zeros(len(point))
    while True:
        step[free] = -directions @ (pull / (np.maximum(strengths, 0.0) + damping))
        if np.abs(step).max() <= LONGEST_STEP:
            bounded: Floats = np.clip(point + step, lower, upper) - point
            return bounded
        damping = max(2.0 * damping, 1e-3)
