from dataclasses import replace

import numpy as np
import pytest
from scipy.optimize import approx_fprime
from scipy.stats import boxcox as scipy_boxcox
from scipy.stats import multivariate_normal
from sklearn.gaussian_process import GaussianProcessRegressor
from sklearn.gaussian_process import kernels as sk
from sklearn.model_selection import GroupKFold, KFold, LeaveOneOut, TimeSeriesSplit

from swarmfit.models.folds import CrossValidation
from swarmfit.models.form import Form, Rows
from swarmfit.models.kernels import KERNELS
from swarmfit.models.likelihood import likelihood_slope
from swarmfit.models.neighbours import NeighbourPosterior
from swarmfit.models.solver import Posterior
from swarmfit.models.wander import Wander
from swarmfit.models.warps import BoxCox, bend
from swarmfit.parallel.blas import one_blas_thread

RANDOM = np.random.default_rng(0)
X, NEW = RANDOM.normal(size=(61, 3)), RANDOM.normal(size=(300, 3))
Y = np.sin(X[:, 0]) + X[:, 1] ** 2 + 0.1 * RANDOM.normal(size=61)
ROWS = Rows(X, Y)
RICH = Form(
    3,
    ("rbf", "matern32"),
    bias=True,
    trend=True,
    time=1,
    period=0.7,
    quadratic=True,
    bends=((0, -2.0, 2.0), (2, -3.0, 2.5)),
    transform=BoxCox.around(Y, -2.0),
)


def some_vector(form):
    vector = np.random.default_rng(1).uniform(-0.2, 0.4, len(form.slots))
    vector[form.places("noise")] = -1.3
    return vector


@pytest.mark.parametrize("per_input", [True, False])
@pytest.mark.parametrize("kernel", KERNELS)
def test_mean_variance_and_likelihood_match_scikit_learn(kernel, per_input):
    form = Form(3, (kernel,), per_input=per_input)
    vector = some_vector(form)
    ours = Posterior(form, vector, ROWS)
    correlation = {
        "rbf": sk.RBF(),
        "matern32": sk.Matern(nu=1.5),
        "matern52": sk.Matern(nu=2.5),
        "rational_quadratic": sk.RationalQuadratic(alpha=form.value(vector, "shape", 0)),
    }[kernel]
    unscaled = form.value(vector, "signal", 0) * correlation + sk.WhiteKernel(form.value(vector, "noise"))
    lengths = form.lengths(vector, 0)
    theirs = GaussianProcessRegressor(ours.solution.scale * unscaled, alpha=0, optimizer=None).fit(X / lengths, Y)

    mean, variance = ours.predict(NEW)
    their_mean, their_std = theirs.predict(NEW / lengths, return_std=True)
    assert mean == pytest.approx(their_mean, abs=1e-8)
    assert variance == pytest.approx(their_std**2, abs=1e-8)
    assert ours.negative_log_likelihood() == pytest.approx(-theirs.log_marginal_likelihood(), abs=1e-8)


def test_periodic_linear_and_quadratic_terms_match_scikit_learn():
    form, time = Form(1, (), trend=True, period=0.7, quadratic=True), X[:, :1]
    length, signal, linear, quadratic, _ = 10 ** some_vector(form)
    theirs = (
        signal * sk.ExpSineSquared(length, 0.7)(time)
        + linear * sk.DotProduct(0)(time)
        + quadratic * (sk.DotProduct(0) ** 2)(time)
    )
    assert form.covariance(some_vector(form), time, time) == pytest.approx(theirs, abs=1e-10)


def test_amplitudes_likenesses_and_uneven_noise_follow_their_formulas():
    form = Form(3, ("matern32",), categories=((1, 2),), levels=(1, 2), amplifying=(0,), uneven=True)
    number, category, signal, *likeness, amplitude, scatter, noise = 10 ** (vector := some_vector(form))
    kernel, level = sk.Matern([number, *(category * np.array(likeness))], nu=1.5), 2.5 * np.tanh(X[:, 0] / 2.5)
    expected = signal * kernel(X) * np.outer(amplitude**level, amplitude**level)
    assert form.covariance(vector, X, X) == pytest.approx(expected, abs=1e-10)
    assert form.prior_variance(vector, X) == pytest.approx(expected.diagonal())
    assert form.noise(vector, X) == pytest.approx(noise * scatter**level)


def test_a_coregionalised_model_is_the_kronecker_gp_less_its_missing_values():
    form = Form(3, ("matern52",), tasks=2)
    vector, seen = some_vector(form), np.arange(122) % 3 > 0
    vector[form.places("noise")] = -1.0, -2.0
    stacked, y = np.column_stack([np.tile(X, (2, 1)), np.repeat([0, 1], 61)]), np.append(Y, X[:, 2] - Y)
    ours = Posterior(form, vector, Rows(stacked[seen], y[seen]))

    factor, kernel = (
        form.mixing(vector, 0),
        form.value(vector, "signal", 0) * sk.Matern(form.lengths(vector, 0), nu=2.5),
    )
    coupling = factor @ factor.T
    matrix = (np.kron(coupling, kernel(X)) + np.kron(np.diag([0.1, 0.01]), np.eye(61)))[np.ix_(seen, seen)]
    cross = np.kron(coupling[1], kernel(NEW, X))[:, seen]
    mean, variance = ours.predict(np.column_stack([NEW, np.ones(len(NEW))]))
    assert mean == pytest.approx(cross @ np.linalg.solve(matrix, y[seen]), abs=1e-8)
    expected = coupling[1, 1] * kernel.diag(NEW) + 0.01 - np.sum(cross * np.linalg.solve(matrix, cross.T).T, axis=1)
    assert variance == pytest.approx(ours.solution.scale * expected, abs=1e-8)
    likelihood = multivariate_normal(cov=ours.solution.scale * matrix).logpdf(y[seen])
    assert ours.negative_log_likelihood() == pytest.approx(-likelihood, abs=1e-8)


def test_a_long_table_is_built_in_strips_and_its_neighbours_nearly_agree():
    random = np.random.default_rng(2)
    x = random.normal(size=(600, 3))
    form, rows = Form(3, ("rbf", "matern32"), trend=True), Rows(x, np.sin(x[:, 0]) + 0.1 * random.normal(size=600))
    vector = some_vector(form)
    whole = form.covariance(vector, x, x) + form.value(vector, "noise") * np.eye(600)
    assert np.abs(np.tril(form.noisy_covariance(vector, rows) - whole)).max() < 1e-10
    exact, local = (kind(form, vector, rows).predict(NEW)[0] for kind in (Posterior, NeighbourPosterior))
    assert np.sqrt(np.mean((exact - local) ** 2)) < 0.013  # an approximation, good to an eighth of the noise


def test_lssvm_solves_the_bordered_system():
    gam, sig2 = 30.0, 2.0
    ours = Posterior(Form(3, per_input=False, bias=True), np.log10([np.sqrt(sig2), 1, 1 / gam]), ROWS)
    kernel = sk.RBF(np.sqrt(sig2))
    system = np.block([[0, np.ones(61)], [np.ones((61, 1)), kernel(X) + np.eye(61) / gam]])
    border = np.column_stack([np.ones(len(NEW)), kernel(NEW, X)])

    mean, variance = ours.predict(NEW)
    assert mean == pytest.approx(border @ np.linalg.solve(system, np.r_[0, Y]), abs=1e-8)
    kriging = 1 + 1 / gam - np.sum(border * np.linalg.solve(system, border.T).T, axis=1)
    assert variance == pytest.approx(ours.solution.scale * kriging, abs=1e-8)


@pytest.mark.parametrize("form", [Form(3), Form(3, bias=True), RICH], ids=["gpr", "lssvm", "rich"])
@pytest.mark.parametrize(
    "splitter",
    [
        KFold(3),
        KFold(5, shuffle=True, random_state=0),
        KFold(10),
        LeaveOneOut(),
        GroupKFold(4),
        TimeSeriesSplit(4, gap=2),
    ],
    ids=str,
)
def test_fold_residuals_match_refitting(form, splitter):
    folds = list(splitter.split(X, groups=np.arange(61) % 7 if isinstance(splitter, GroupKFold) else None))
    vector, rows = some_vector(form), ROWS
    refitted = [
        Y[held] - form.observed(vector, Posterior(form, vector, rows.take(training)).predict(X[held])[0])
        for training, held in folds
    ]
    residuals = CrossValidation(rows, folds).residuals(form, vector)
    assert residuals == pytest.approx(np.concatenate(refitted), abs=1e-8)


@pytest.mark.parametrize(
    "form",
    [
        *(Form(3, (kernel,)) for kernel in KERNELS),
        Form(3, per_input=False, bias=True),
        RICH,
        replace(RICH, kernel_inputs=(0, 2)),
        Form(3, bends=RICH.bends, family=(1,)),
        Form(3, ("rbf", "rational_quadratic"), bends=RICH.bends, tasks=3),
        Form(3, bias=True, wander=Wander(0.2, 0.5, ("level", "slope", "swing", "season", "long_season"), (4, 6.5))),
        replace(RICH, amplifying=(0, 1), uneven=True),
        Form(3, ("rbf", "matern32"), categories=((0, 2),), levels=(0, 2), amplifying=(0, 1, 2), family=(1,)),
        Form(3, per_input=False, categories=((1, 2),), levels=(1, 2)),
    ],
    ids=[
        *KERNELS,
        "one length",
        "rich",
        "sifted",
        "families",
        "three targets",
        "wandering",
        "uneven",
        "levels",
        "alike",
    ],
)
@one_blas_thread()
def test_gradient_matches_finite_differences(form):
    vector, rows = (
        some_vector(form),
        Rows(
            np.column_stack([NEW[:210], np.arange(210) % 3])[:, : 3 + bool(form.tasks)],
            np.resize(Y, 210),
            0.5 + np.arange(210) % 4,
        ),
    )
    slope = likelihood_slope(form, vector, rows)

    def likelihood(point):
        return Posterior(form, point, rows).negative_log_likelihood()

    assert slope.value == pytest.approx(likelihood(vector), abs=1e-8)
    central = (approx_fprime(vector, likelihood, 1e-5) + approx_fprime(vector, likelihood, -1e-5)) / 2
    assert slope.gradient == pytest.approx(central, abs=1e-5)
    assert np.linalg.eigvalsh(slope.curvature).min() > -1e-8


@pytest.mark.parametrize("power", [-0.5, 0.0, 0.4, 1.0, 2.0])
def test_box_cox_matches_scipy_and_maps_every_value_back(power):
    transform = BoxCox.around(Y, -2.0)
    assert np.corrcoef(transform.forward(Y, power), scipy_boxcox(Y + 2.0, power))[0, 1] == pytest.approx(1)
    far = np.linspace(-50, 50, 101)
    assert transform.inverse(transform.forward(far, power), power) == pytest.approx(far)


@pytest.mark.parametrize("w", [-5.0, 0.0, 3.0])
def test_a_bend_rises_everywhere_and_keeps_its_ends(w):
    assert np.all(np.diff(bend(np.linspace(-2, 3, 200), np.array(w))) > 0)
    assert bend(np.array([0.0, 1.0]), np.array(w)) == pytest.approx([0, 1])


@pytest.mark.parametrize("count", [5, 61])
def test_weights_divide_the_noise_as_scikit_learns_alpha_does(count):
    weights, vector = 0.2 + np.arange(61) % 5, np.log10([0.7, 1.0, 2.0, 1.5, 0.1])
    rows, kernel = Rows(X, Y, weights), 1.5 * sk.RBF([0.7, 1.0, 2.0])

    def theirs(among, new):
        return (
            GaussianProcessRegressor(kernel, alpha=0.1 / weights[among], optimizer=None)
            .fit(X[among], Y[among])
            .predict(new)
        )

    assert Posterior(Form(3), vector, rows).mean(NEW) == pytest.approx(theirs(np.arange(61), NEW), abs=1e-8)
    folds = list(KFold(count, shuffle=True, random_state=0).split(X))
    expected = np.concatenate([Y[held] - theirs(among, X[held]) for among, held in folds])
    assert CrossValidation(rows, folds).residuals(Form(3), vector) == pytest.approx(expected, abs=1e-8)
