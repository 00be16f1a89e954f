import numpy as np
import pytest
from scipy.stats import ttest_rel

from swarmfit.analysis.paired import Pairwise, holm, paired, paired_on_rows
from swarmfit.search.functions import Shifted
from swarmfit.search.optimizing import create_optimizer, first_population


def test_the_paired_test_matches_scipy_and_overlap_makes_it_stricter():
    a, b = np.random.default_rng(0).normal([[0], [1]], size=(2, 8))
    assert paired(a - b).p == pytest.approx(ttest_rel(a, b).pvalue)
    assert paired(a - b, overlap=0.25).p > paired(a - b).p


def test_holm_on_a_worked_example():
    assert holm(np.array([0.01, 0.04, 0.03, 0.005])) == pytest.approx([0.03, 0.06, 0.06, 0.02])


def test_a_steady_difference_within_the_rows_noise_is_not_significant():
    random = np.random.default_rng(0)
    by_row = random.normal(size=100)
    differences = by_row - by_row.mean() + 0.05 + 1e-4 * random.normal(size=(5, 100))
    assert paired(differences.mean(axis=1)).p < 1e-6
    assert paired_on_rows(differences).p > 0.5


def final_fitness(name, repeat, stream, budget):
    function = Shifted("sphere", 2, repeat)
    optimizer = create_optimizer(
        name,
        function.lower,
        function.upper,
        first_population(repeat, 8, function.lower, function.upper),
        budget,
        stream,
    )
    best = np.inf
    while len(points := optimizer.ask()):
        fitness = np.sum((points - function.optimum) ** 2, axis=1)
        optimizer.tell(fitness)
        best = min(best, fitness.min())
    return best


def called_different(names, simulations, budget):
    """The share of five-repeat studies that name a clear winner. Each entrant has its own random stream."""
    calls = 0
    for repeats in np.arange(5 * simulations).reshape(-1, 5):
        fitness = [
            [final_fitness(name, repeat, 10**6 * side + repeat, budget) for side, name in enumerate(names)]
            for repeat in repeats
        ]
        calls += Pairwise.of(np.log(fitness)).beats(margin=0.01).any()
    return calls / simulations


def test_two_copies_of_one_optimiser_are_rarely_called_different():
    assert 0.005 < called_different(["pso", "pso"], 1000, budget=40) <= 0.07


def test_a_truly_worse_optimiser_is_caught():
    assert called_different(["pso", "random"], 20, budget=600) >= 0.9
