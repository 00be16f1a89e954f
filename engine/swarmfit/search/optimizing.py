"""Make an optimiser by name."""

from collections.abc import Mapping

import numpy as np

from swarmfit.arrays import Floats
from swarmfit.optimizers.base import Optimizer
from swarmfit.optimizers.registry import OPTIMIZERS


def create_optimizer(
    name: str,
    lower: Floats,
    upper: Floats,
    first: Floats,
    budget: int,
    random: np.random.Generator,
    settings: Mapping[str, float] | None = None,
) -> Optimizer:
    return OPTIMIZERS[name](lower, upper, first, budget, random, settings)
