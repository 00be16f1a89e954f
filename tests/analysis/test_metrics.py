import numpy as np
import pytest
from scipy.stats import binomtest, norm
from sklearn import metrics as sk

from swarmfit.analysis import metrics
from swarmfit.analysis.bins import by_bin, cut
from swarmfit.analysis.novelty import Novelty

ACTUAL, PREDICTED = np.random.default_rng(0).normal(5, 1, (2, 200))


def test_errors_match_scikit_learn():
    assert metrics.errors(ACTUAL, PREDICTED) == pytest.approx(
        {
            "rmse": sk.root_mean_squared_error(ACTUAL, PREDICTED),
            "mae": sk.mean_absolute_error(ACTUAL, PREDICTED),
            "mape": 100 * sk.mean_absolute_percentage_error(ACTUAL, PREDICTED),
            "r2": sk.r2_score(ACTUAL, PREDICTED),
        }
    )


def test_interval_score_is_a_sum_of_two_pinball_losses():
    low, high = PREDICTED - 1, PREDICTED + 1
    pinball = sk.mean_pinball_loss(ACTUAL, low, alpha=0.05) + sk.mean_pinball_loss(ACTUAL, high, alpha=0.95)
    assert metrics.interval_score(ACTUAL, np.column_stack([low, high]), 0.9) == pytest.approx(20 * pinball)


def test_crps_matches_the_closed_form_for_a_normal():
    z, probabilities = ACTUAL - PREDICTED, (np.arange(50) + 0.5) / 50
    exact = np.mean(z * (2 * norm.cdf(z) - 1) + 2 * norm.pdf(z) - np.pi**-0.5)
    quantiles = PREDICTED[:, None] + norm.ppf(probabilities)
    assert metrics.crps(ACTUAL, quantiles, probabilities) == pytest.approx(exact, rel=0.002)


@pytest.mark.parametrize("hits", [0, 17, 20])
def test_binomial_range_matches_scipy(hits):
    assert metrics.binomial_range(hits, 20) == pytest.approx(tuple(binomtest(hits, 20).proportion_ci()))


def test_bins_hold_equal_counts_or_equal_widths():
    values = np.arange(100.0) ** 2
    intervals = np.column_stack([values - 1, values + 3])
    table = by_bin(cut(values, 4), values, values + 2, intervals)
    assert table[["count", "bias", "rmse", "coverage", "width"]].to_numpy().tolist() == [[25, 2, 2, 1, 4]] * 4
    assert by_bin(cut(values, 4, equal_counts=False), values, values, intervals)["count"].tolist() == [50, 21, 15, 14]


def test_a_new_combination_is_noticed_though_each_value_is_in_range():
    line = np.linspace(0, 1, 100)
    inside, across, beyond = Novelty(np.column_stack([line, line]), ["a", "b"]).reasons(
        np.array([[0.5, 0.5], [0.1, 0.9], [2, 1]])
    )
    assert not inside
    assert "combination" in across
    assert beyond == "Outside the training range of 'a'"
