import numpy as np
import pytest

from swarmfit import BSALSSVM, PSOGPR
from swarmfit.analysis.metrics import covered
from swarmfit.data.examples import reference_problem
from swarmfit.fitted.calibration import Calibration
from swarmfit.fitted.distribution import TargetMap


@pytest.mark.parametrize("kind", [PSOGPR, BSALSSVM])
def test_classic_intervals_hold_on_the_reference_problem(kind):
    """The search is cut short for speed. benchmarks/interval_coverage.py runs it to its full budget."""
    fresh, shares = reference_problem(5000, seed=1000).to_numpy(), []
    for seed in range(20):
        rows = reference_problem(320, seed).to_numpy()
        model = kind("classic", population=10, generations=12, random_state=seed).fit(rows[:, :3], rows[:, 3])
        shares.append(covered(fresh[:, 3], model.predict_interval(fresh[:, :3])).mean())
    assert 0.93 <= np.mean(shares) <= 0.97


@pytest.mark.parametrize("rows", [25, 300])
@pytest.mark.parametrize("level", [0.5, 0.8, 0.95])
def test_calibration_holds_for_heavy_tails_and_a_wrong_spread(rows, level):
    random, shares = np.random.default_rng(0), []
    for _ in range(300):
        centre, spread = random.normal(size=rows + 200), random.uniform(1, 2, rows + 200)
        actual = centre + 7 * spread * random.standard_t(3, rows + 200)
        calibration = Calibration.fit(actual[:rows], centre[:rows], spread[:rows])
        intervals = calibration.apply(centre[rows:], spread[rows:], TargetMap(0, 1)).interval(level)
        shares.append(covered(actual[rows:], intervals).mean())
    assert np.mean(shares) == pytest.approx(level, abs=0.02)


@pytest.mark.parametrize("kind", [PSOGPR, BSALSSVM])
def test_widths_follow_noise_that_grows_with_the_target(kind):
    random, shares = np.random.default_rng(0), []
    for _ in range(6):
        x = random.uniform(size=(3300, 2))
        signal = 1 + 4 * x[:, 0] + 2 * x[:, 1] ** 2
        y = signal * (1 + 0.1 * random.normal(size=3300))
        model = kind("fast").fit(x[:300], y[:300])
        held = covered(y[300:], model.predict_interval(x[300:]))
        shares.append([third.mean() for third in np.array_split(held[np.argsort(model.predict(x[300:]))], 3)])
    assert np.all((np.mean(shares, axis=0) > 0.91) & (np.mean(shares, axis=0) < 0.98))


def test_a_fold_that_claims_no_spread_does_not_make_every_interval_vast():
    actual, spread = np.random.default_rng(0).normal(size=50), np.repeat([1e-9, 1, 1, 1, 1], 10)
    calibration = Calibration.fit(actual, np.zeros(50), spread)
    ordinary, sure = np.ptp(calibration.apply(np.zeros(2), np.array([1.0, 0.0]), TargetMap(0, 1)).interval(), axis=1)
    assert 3 < ordinary < 12
    assert sure > 1
