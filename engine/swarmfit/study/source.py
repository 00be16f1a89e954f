"""The table that a study is about."""

import hashlib
from dataclasses import dataclass
from functools import cached_property

import pandas as pd


@dataclass(frozen=True, eq=False)
class Source:
    name: str
    frame: pd.DataFrame
    notes: tuple[str, ...] = ()

    @cached_property
    def digest(self) -> str:
        """Of every cell, so that no edit can be served an old result."""
        cells = pd.util.hash_pandas_object(self.frame, index=False).to_numpy().tobytes()
        return hashlib.sha256(repr(list(self.frame.dtypes.items())).encode() + cells).hexdigest()
