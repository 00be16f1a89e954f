"""Names for the array shapes that every layer passes around."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Indices = NDArray[np.intp]
Flags = NDArray[np.bool_]

# Training rows, then validation rows. Random, grouped and forward schemes all take this shape.
Fold = tuple[Indices, Indices]
Folds = Sequence[Fold]
