"""Least-squares support vector regression, tuned by improved backtracking search."""

from swarmfit.estimators.base import TunedRegressor


class BSALSSVM(TunedRegressor):
    """LS-SVM with an unpenalised bias and calibrated prediction intervals.

    The kernel is exp(-|x - x'|^2 / (2 sig2)) on standardised inputs, and the ridge is 1 / gam, as in
    LS-SVMlab. `hyperparameters_` holds both. docs/library.md describes every parameter.
    """

    model = "lssvm"
