"""What a model knows of its columns, so that new rows are read as its training table was."""

import re
import unicodedata
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from typing import Self, get_args

from swarmfit.data.cells import Kind
from swarmfit.errors import InputError
from swarmfit.words import listing


def loose_name(name: object) -> str:
    """The same for names that differ only in case, spaces, underscores or the width of their characters."""
    return re.sub(r"[\s_]", "", unicodedata.normalize("NFKC", str(name))).casefold()


@dataclass(frozen=True)
class Known:
    kinds: dict[str, Kind] = field(default_factory=dict)
    levels: dict[str, tuple[str, ...]] = field(default_factory=dict)
    day_first: bool | None = None

    @classmethod
    def checked(cls, kinds: Mapping[str, Kind], levels: Mapping[str, Iterable[str]], day_first: bool | None) -> Self:
        for name, kind in kinds.items():
            if kind not in get_args(Kind):
                raise InputError(f"The kind of {name!r} cannot be {kind!r}. Give one of {listing(get_args(Kind))}.")
        categories: dict[str, Kind] = dict.fromkeys(levels, "category")
        return cls(categories | dict(kinds), {name: tuple(map(str, levels[name])) for name in levels}, day_first)

    def under(self, names: list[str]) -> Self:
        """The same, under a file's names. A loose match is taken if it is the only one."""
        if not self.kinds:
            return self
        spare: dict[str, list[str]] = {}
        for name in names:
            if name not in self.kinds:
                spare.setdefault(loose_name(name), []).append(name)
        found = {name: [name] if name in names else spare.get(loose_name(name), []) for name in self.kinds}
        own = {name: matches[0] for name, matches in found.items() if len(matches) == 1}
        return replace(
            self,
            kinds={own[name]: self.kinds[name] for name in own},
            levels={own[name]: self.levels[name] for name in own if name in self.levels},
        )
