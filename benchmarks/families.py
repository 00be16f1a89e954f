"""Awkward tables, simulated. Each family draws training rows and test rows; the last column is the target."""

from collections.abc import Callable
from itertools import product

import numpy as np
import pandas as pd
from numpy.random import Generator
from scipy.special import expit

from swarmfit.arrays import Floats

NEW = 500
Draw = tuple[pd.DataFrame, pd.DataFrame]


def parted(x: Floats | pd.DataFrame, y: Floats, name: str = "y") -> Draw:
    frame = (x if isinstance(x, pd.DataFrame) else pd.DataFrame(x).add_prefix("x")).assign(**{name: y})
    return frame.iloc[:-NEW], frame.iloc[-NEW:]


def orthogonal_array(random: Generator) -> Draw:
    """An L9 array run three times, and asked about every combination of its levels."""
    l9 = np.array([(a, b, (a + b) % 3, (a + 2 * b) % 3) for a, b in product(range(3), repeat=2)])
    x = np.vstack([l9, l9, l9, random.integers(3, size=(NEW, 4))]).astype(float)
    y = 50 + x @ random.normal(0, 4, 4) + (x - 1) ** 2 @ random.normal(0, 0.5, 4)
    return parted(x, y + random.normal(0, 0.5, len(x)))


def two_levels(random: Generator) -> Draw:
    """A replicated two-level factorial, asked about the settings between its levels."""
    corners = np.array(list(product((-1.0, 1.0), repeat=3)))
    x = np.vstack([corners, corners, corners, random.uniform(-1, 1, (NEW, 3))])
    y = 20 + x @ random.normal(0, 3, 3) + random.normal() * x[:, 0] * x[:, 1]
    return parted(x, y + random.normal(0, 0.4, len(x)))


def many_decades(random: Generator) -> Draw:
    x = random.uniform(size=(100 + NEW, 3))
    decades = 9 - random.uniform(3, 6) * x[:, 0] - 1.5 * x[:, 1] ** 2 + np.sin(3 * x[:, 2])
    return parted(x, 10 ** (decades + random.normal(0, 0.15, len(x))))


def beyond_the_data(random: Generator) -> Draw:
    x = random.uniform(size=(60 + NEW, 3))
    x[-NEW:, 0] = random.uniform(1, 1.6, NEW)
    y = 10 + 4 * x[:, 0] + np.sin(random.uniform(2, 5) * x[:, 1]) + x[:, 0] * x[:, 2]
    return parted(x, y + random.normal(0, 0.2, len(x)))


def steps(random: Generator) -> Draw:
    x = random.uniform(size=(150 + NEW, 4))
    above = x[:, :3] > random.uniform(0.3, 0.7, 3)
    y = 5 * above[:, 0] + 3 * (above[:, 1] & above[:, 2]) + x[:, 3]
    return parted(x, y + random.normal(0, 0.3, len(x)))


def skewed(random: Generator) -> Draw:
    x = random.normal(size=(120 + NEW, 4))
    return parted(x, np.exp(np.sin(2 * x[:, 0]) + np.tanh(x[:, 1]) + random.normal(0, 0.7, len(x))))


def floor(random: Generator) -> Draw:
    x = random.uniform(-1, 1, (80 + NEW, 4))
    y = 3 + x @ random.normal(0, 6, 4) + 4 * x[:, 0] * x[:, 1]
    return parted(x, np.maximum(y + random.normal(0, 1, len(x)), 0), "slump")


def ceiling(random: Generator) -> Draw:
    x = random.uniform(-1, 1, (60 + NEW, 3))
    y = 100 * expit(2 + x @ random.normal(0, 2.5, 3) - 2 * x[:, 0] ** 2 + random.normal(0, 0.3, len(x)))
    return parted(x, y, "yield (%)")


def mixture(random: Generator) -> Draw:
    x = random.dirichlet(np.full(5, 0.6), 50 + NEW)
    y = x @ random.uniform(10, 40, 5) + np.sum(x @ np.triu(random.normal(0, 30, (5, 5)), 1) * x, axis=1)
    return parted(x, y + random.normal(0, 0.7, len(x)))


def many_categories(random: Generator) -> Draw:
    supplier, dose = random.integers(60, size=300 + NEW), random.uniform(size=300 + NEW)
    y = random.normal(0, 2, 60)[supplier] + 3 * dose + random.normal(0, 0.3, len(dose))
    return parted(pd.DataFrame({"supplier": [f"S{each}" for each in supplier], "dose": dose}), y)


def two_regimes(random: Generator) -> Draw:
    """A rare category changes how a number acts, and now and then a row costs far more."""
    x, is_rare = random.uniform(size=(200 + NEW, 3)), random.uniform(size=200 + NEW) < 0.2
    y = np.exp(0.5 + 2 * x[:, 0]) + is_rare * (12 + 20 * (x[:, 1] > 0.5)) + random.exponential(0.3, len(x))
    y += (random.uniform(size=len(x)) < 0.08) * random.uniform(8, 20, len(x))
    return parted(pd.DataFrame(x).add_prefix("x").assign(kind=np.where(is_rare, "rare", "usual")), y)


def heavy_tails(random: Generator) -> Draw:
    x = random.normal(size=(60 + NEW, 4))
    return parted(x, 2 * np.sin(x[:, 0]) + x[:, 1] + 0.5 * random.standard_t(2.5, len(x)))


def a_dozen_rows(random: Generator) -> Draw:
    x = random.uniform(size=(12 + NEW, 3))
    return parted(x, 5 + x @ random.normal(0, 2, 3) + 2 * x[:, 0] ** 2 + random.normal(0, 0.3, len(x)))


def only_noise(random: Generator) -> Draw:
    return parted(random.normal(size=(40 + NEW, 8)), random.lognormal(0, 0.8, 40 + NEW))


def fingerprints(random: Generator) -> Draw:
    """1,100 yes/no columns, most of them rare. Molecules come in series that share most of their bits."""
    rates = random.beta(0.4, 4, 1100)
    series = (random.uniform(size=(12, 1100)) < rates)[random.integers(12, size=110 + NEW)]
    x = np.where(random.uniform(size=series.shape) < 0.4, random.uniform(size=series.shape) < rates, series) * 1.0
    acting = random.choice(np.flatnonzero(x.mean(axis=0) > 0.1), 12, replace=False)
    y = x[:, acting] @ (random.normal(0, 1, 12) * 0.8 ** np.arange(12)) + x[:, acting[0]] * x[:, acting[1]]
    return parted(x, y + random.normal(0, 0.3, len(x)))


FAMILIES: dict[str, Callable[[Generator], Draw]] = {
    family.__name__: family
    for family in (
        *(orthogonal_array, two_levels, many_decades, beyond_the_data, steps, skewed, floor, ceiling, mixture),
        *(many_categories, two_regimes, heavy_tails, a_dozen_rows, only_noise),
    )
}
