import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.optimize import rosen, rosen_der

from swarmfit.errors import InputError
from swarmfit.optimizers.newton import Descent, descend
from swarmfit.optimizers.registry import OPTIMIZERS
from swarmfit.parallel.workers import Workers
from swarmfit.search.loop import search
from swarmfit.search.monitor import Monitor
from swarmfit.search.optimizing import create_optimizer


class Bowl:
    seconds = 1e-6

    def __call__(self, point):
        return float(np.sum((point - 0.7) ** 2))


def run(name, lower, upper, size, budget, seed, settings=None):
    random = np.random.default_rng(seed)
    first = random.uniform(lower, upper, (size, len(lower)))
    return search(Bowl(), create_optimizer(name, lower, upper, first, budget, seed, settings), Workers(), Monitor())


@pytest.mark.parametrize("name", OPTIMIZERS)
@given(
    box=st.lists(st.tuples(st.floats(-5, 5), st.sampled_from([0, 0.01, 1, 8])), min_size=1, max_size=4),
    size=st.integers(4, 9),
    extra=st.integers(0, 40),
    seed=st.integers(0, 99),
)
def test_within_bounds_and_budget_never_rising_and_repeatable(name, box, size, extra, seed):
    lower, widths = np.array(box).T
    first, second = (run(name, lower, lower + widths, size, size + extra, seed) for _ in range(2))
    assert np.all((lower <= first.points) & (first.points <= lower + widths))
    assert len(first.points) == size + extra or (name == "grid" and len(first.points) < size + extra)
    assert np.all(np.diff(first.curve) <= 0)
    assert np.array_equal(first.points, second.points)


@pytest.mark.parametrize("name", ["pso", "bsa", "ibsa", "ga", "de", "gwo", "woa"])
def test_it_finds_the_bottom_of_a_bowl(name):
    assert run(name, np.full(3, -3.0), np.full(3, 3.0), 30, 3030, 0).best_fitness < 1e-3


def test_improved_bsa_takes_short_steps_and_nudges_its_best_every_tenth_generation():
    lower, upper, random = np.full(2, -9.0), np.full(2, 9.0), np.random.default_rng(0)
    optimizer = create_optimizer("ibsa", lower, upper, random.uniform(-9, 9, (8, 2)), 400, 0)
    sizes = []
    while len(candidates := optimizer.ask()):
        sizes.append(len(candidates))
        optimizer.tell(np.array([Bowl()(point) for point in candidates]))
        assert 0 < optimizer.step_size() < 1
    assert sizes[:13] == [8] * 11 + [1, 8]


def test_a_setting_out_of_range_is_refused_by_name():
    with pytest.raises(InputError, match="Pull to its own best must be between 0 and 4"):
        OPTIMIZERS["pso"].checked({"c1": 9})


def test_newton_descent_reaches_the_bottom_of_a_valley_or_the_bound_before_it():
    def valley(point):
        jacobian = np.array([[-1, 0], [-20 * point[0], 10]])
        return rosen(point), rosen_der(point), 2 * jacobian.T @ jacobian

    lower, start = np.full(2, -2.0), Descent(np.array([-1.2, 1.0]))
    assert descend(valley, start, lower, np.full(2, 2.0), 100, 1e-12).point == pytest.approx([1, 1], abs=1e-5)
    assert descend(valley, start, lower, np.array([0.5, 2]), 100, 1e-12).point == pytest.approx([0.5, 0.25], abs=1e-5)
