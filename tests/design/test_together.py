"""Covariances, joint draws and joint chances, against scikit-learn and SciPy."""

import numpy as np
import pandas as pd
import pytest
from scipy.special import ndtr
from scipy.stats import multivariate_normal
from sklearn.gaussian_process import GaussianProcessRegressor
from sklearn.gaussian_process.kernels import RBF, ConstantKernel

from swarmfit import BSALSSVM, PSOGPR, load
from swarmfit.data.scaling import Scaling
from swarmfit.models.form import Form, Rows
from swarmfit.models.neighbours import NeighbourPosterior
from swarmfit.models.solver import Posterior
from swarmfit.use.together import between_targets, chance_of_all

RANDOM = np.random.default_rng(0)
X = pd.DataFrame(RANDOM.uniform(size=(80, 2)), columns=["a", "b"])
NOISE = 0.1 * RANDOM.multivariate_normal([0, 0], [[1, -0.8], [-0.8, 1]], len(X))
Y = pd.DataFrame({"y": np.sin(4 * X["a"]), "z": X["a"] * X["b"]}) + NOISE
NEW = pd.DataFrame({"a": [0.5, 1.6, 1.62], "b": [0.5, 0.2, 0.2]})


@pytest.mark.parametrize("solver", [Posterior, NeighbourPosterior])
@pytest.mark.parametrize("bias", [False, True])
def test_the_posterior_covariance_is_scikit_learns(solver, bias):
    form, rows = Form(2, bias=bias), Rows(X.to_numpy(), Y["y"].to_numpy())
    vector = np.array([{"length": np.log10(0.4), "signal": 0.0, "noise": -2.0}[slot.role] for slot in form.slots])
    kernel = RBF(0.4) + ConstantKernel(1e5 if bias else 1e-12)
    theirs = GaussianProcessRegressor(kernel, alpha=0.01, optimizer=None).fit(rows.x, rows.y)
    ours = solver(form, vector, rows).covariance(NEW.to_numpy()) / Posterior(form, vector, rows).solution.scale
    assert ours == pytest.approx(theirs.predict(NEW.to_numpy(), return_cov=True)[1], abs=1e-5)


@pytest.mark.parametrize("kind", [PSOGPR, BSALSSVM])
def test_draws_covariance_and_intervals_agree(kind):
    model = kind(n_jobs=1).fit(X, Y["y"])
    (mean, cov), (_, std) = model.predict(NEW, return_cov=True), model.predict(NEW, return_std=True)
    draws, (low, high) = model.sample_y(NEW, 20_000), model.predict_interval(NEW, 0.9).T
    assert np.sqrt(cov.diagonal()) == pytest.approx(std)
    assert np.abs((draws.mean(axis=1) - mean) / std).max() < 0.05
    assert np.mean((low <= draws.T) & (high >= draws.T), axis=0) == pytest.approx([0.9] * 3, abs=0.01)
    assert np.corrcoef(draws) == pytest.approx(cov / np.outer(std, std), abs=0.04)
    assert np.corrcoef(draws)[1, 2] > 0.7 > 0.2 > abs(np.corrcoef(draws)[0, 1])
    assert (model.sample_y(NEW, 3, random_state=1) == model.sample_y(NEW, 3, random_state=1)).all()
    with pytest.raises(ValueError, match="not both"):
        model.predict(NEW, return_std=True, return_cov=True)


def test_targets_whose_errors_go_together_are_drawn_so_also_from_a_file(tmp_path):
    PSOGPR("fast", n_jobs=1).fit(X, Y).save(tmp_path / "model")
    model = load(tmp_path / "model")
    assert between_targets(model.models_)[0, 1] == pytest.approx(-0.8, abs=0.15)
    assert model.predict(NEW, return_cov=True)[1].shape == (3, 3, 2)
    draws = model.sample_y(NEW, 4000)
    assert draws.shape == (3, 2, 4000)
    assert np.corrcoef(draws[0])[0, 1] == pytest.approx(-0.8, abs=0.15)


def test_the_chance_of_all_is_scipys():
    correlations = np.array([[1, 0.8, -0.4], [0.8, 1, -0.2], [-0.4, -0.2, 1]])
    low = np.array([[-1.0, -np.inf, 0.3], [-2.0, -1.5, -np.inf], [0.5, 0.0, -1.0]])
    high = np.array([[np.inf, 0.5, 2.0], [np.inf, np.inf, 1.7], [1.0, np.inf, 1.0]])
    theirs = [multivariate_normal(cov=correlations).cdf(b, lower_limit=a) for a, b in zip(low, high, strict=True)]
    ours = chance_of_all(list(zip(ndtr(low.T), ndtr(high.T), strict=True)), correlations)
    assert ours == pytest.approx(theirs, abs=0.003)


def test_scaling_is_undone_also_for_wild_values_and_constants():
    x = np.column_stack([np.r_[np.arange(30.0), 1e6], np.ones(31), np.arange(31.0)])
    scaling = Scaling.fit(x)
    assert scaling.wild.any()
    assert scaling.undo(scaling.apply(x)) == pytest.approx(x)
