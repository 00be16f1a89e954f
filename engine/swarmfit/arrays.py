"""The kinds of array that every layer passes around."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Annotated, Any

import numpy as np
from numpy.typing import NDArray


@dataclass(frozen=True)
class _Stored:
    """Tells pydantic to save an array by name, through the function that is given as its context."""

    dtype: type

    def __get_pydantic_core_schema__(self, source: Any, handler: Any) -> Any:
        from pydantic_core import core_schema as schema

        def load(value: Any, info: Any) -> Any:
            return (
                value
                if info.context is None
                else info.context(value).astype(self.dtype, casting="same_kind", copy=False)
            )

        save = schema.plain_serializer_function_ser_schema(lambda array, info: info.context(array), info_arg=True)
        return schema.with_info_plain_validator_function(load, serialization=save)


Floats = Annotated[NDArray[np.float64], _Stored(np.float64)]
Indices = Annotated[NDArray[np.intp], _Stored(np.intp)]
Flags = NDArray[np.bool_]

# Training rows, then validation rows. Random, grouped and forward schemes all take this shape.
Fold = tuple[Indices, Indices]
Folds = Sequence[Fold]


def thinned(count: int, most: int) -> Indices:
    """At most `most` places among `count`, evenly spaced."""
    return np.unique(np.linspace(0, count - 1, min(count, most)).astype(np.intp))
