import numpy as np
import pytest
from scipy.linalg import block_diag, expm

from swarmfit.models.form import Form, Rows
from swarmfit.models.rolling import extended, from_first_rows
from swarmfit.models.solver import Posterior
from swarmfit.models.wander import Wander

VALUES = {"level": 0.3, "slope": 0.05, "slope_memory": 6, "swing": 0.8, "swing_memory": 2.5, "season": 2}
VALUES |= {"season_memory": 9, "season_smoothness": 1.5, "noise": 0.4}
FORM = Form(1, (), bias=True, wander=Wander(7.0, 1.0, ("level", "slope", "swing", "season"), (5.0,)))
VECTOR = np.log10([VALUES[slot.role] for slot in FORM.slots])
ROWS = Rows(np.arange(60.0)[:, None], np.random.default_rng(0).normal(size=60).cumsum())


def kalman_forecast(y, steps):
    """The same model in state space: level and slope, a swing, and two turning pairs. Stepped by Van Loan's method."""
    weights, fading = np.array([1, 2**-1.5]) / (1 + 2**-1.5), 1 / (5 * 9)
    turns = [[[-fading, 2 * np.pi * k / 5], [-2 * np.pi * k / 5, -fading]] for k in (1, 2)]
    rates, settled = (
        block_diag([[0, 1], [0, -1 / 6]], [[-1 / 2.5]], *turns),
        np.r_[0.05, 0.8, np.repeat(2 * weights, 2)],
    )
    shocks = np.diag(np.r_[0.3, -2 * rates.diagonal()[1:] * settled])
    both = expm(np.block([[-rates, shocks], [np.zeros((7, 7)), rates.T]]))
    move, seen = both[7:, 7:].T, np.array([1.0, 0, 1, 1, 0, 1, 0])
    state, doubt, found = np.zeros(7), np.diag(np.r_[1e8, settled]), []
    for value in [*y, *[None] * steps]:
        found.append((mean := seen @ state, variance := seen @ doubt @ seen + 0.4))
        if value is not None:
            gain = doubt @ seen / variance
            state, doubt = state + gain * (value - mean), doubt - np.outer(gain, gain) * variance
        state, doubt = move @ state, move @ doubt @ move.T + move @ both[:7, 7:]
    return np.array(found[len(y) :]).T


@pytest.mark.parametrize("steps", [1, 30])
def test_forecasts_match_a_kalman_filter(steps):
    posterior = Posterior(FORM, VECTOR, ROWS)
    mean, variance = posterior.predict(60 + np.arange(float(steps))[:, None])
    assert np.array([mean, variance / posterior.solution.scale]) == pytest.approx(kalman_forecast(ROWS.y, steps), 1e-5)


@pytest.mark.parametrize("form", [FORM, Form(1)], ids=["with a bias", "without"])
def test_rolling_origins_and_added_rows_match_solving_again(form):
    vector = np.resize(VECTOR, len(form.slots))
    whole, first = Posterior(form, vector, ROWS), Posterior(form, vector, ROWS.take(np.arange(40)))
    later = np.array([40, 41, 55])
    mean, variance = from_first_rows(whole, np.full(3, 40), later)
    assert mean == pytest.approx(first.predict(ROWS.x[later])[0])
    assert variance / whole.solution.scale == pytest.approx(first.predict(ROWS.x[later])[1] / first.solution.scale)
    assert np.array(extended(first, ROWS).predict(ROWS.x + 9)) == pytest.approx(np.array(whole.predict(ROWS.x + 9)))
