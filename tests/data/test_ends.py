import numpy as np
import pytest

from swarmfit.data.ends import natural_ends

SPREAD = np.linspace(12, 95, 40)


def ends(name, y):
    return tuple(end and end.value for end in natural_ends(name, np.asarray(y, dtype=float)))


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        *((name, (0, 100)) for name in ("Yield (%)", "yield", "conversion_pct", "Relative humidity", "产率")),
        *((name, (0, None)) for name in ("Slump (cm)", "Yield strength", "yield (t/ha)", "Elongation (%)", "cost")),
        *((name, (None, None)) for name in ("y", "Mass change (%)", "log conductivity", "Temperature", "discount")),
    ],
)
def test_a_name_states_limits(name, expected):
    assert ends(name, SPREAD) == expected


def test_a_stated_limit_counts_only_where_the_rows_keep_it_and_come_near_it():
    assert ends("yield", SPREAD / 100) == (0, 1)
    assert ends("yield (%)", SPREAD + 10) == (0, None)
    assert ends("yield (%)", SPREAD - 20) == (None, 100)
    assert ends("strength", SPREAD + 500) == (None, None)


def test_a_pile_is_a_limit_but_rounding_and_replicates_are_not():
    assert ends("y", np.clip(SPREAD, 25, 80)) == (25, 80)
    assert ends("y", np.geomspace(0.01, 50, 40)) == (0, None)
    assert ends("y", np.repeat([21, 22, 23, 24, 25], 8)) == (None, None)
    assert ends("y", np.full(9, 3)) == (None, None)


def test_ordinary_targets_seldom_get_a_limit():
    random = np.random.default_rng(0)
    draws = (random.normal(random.uniform(-5, 5), 1, random.integers(10, 300)).round(1) for _ in range(500))
    assert np.mean([ends("y", y) != (None, None) for y in draws]) < 0.02
