"""The kinds of array that every layer passes around."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Indices = NDArray[np.intp]
Flags = NDArray[np.bool_]

# Training rows, then validation rows. Random, grouped and forward schemes all take this shape.
Fold = tuple[Indices, Indices]
Folds = Sequence[Fold]


def thinned(count: int, most: int) -> Indices:
    """At most `most` places among `count`, evenly spaced."""
    return np.unique(np.linspace(0, count - 1, min(count, most)).astype(np.intp))
