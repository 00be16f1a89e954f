"""What is wanted of a recipe, and what it may be made of."""

import math
from collections.abc import Collection, Iterable, Mapping
from datetime import date, timedelta
from typing import Annotated, Any, Literal, NamedTuple, Self

import numpy as np
import pandas as pd
from pydantic import BeforeValidator, ConfigDict, Field, PlainSerializer, model_validator

from swarmfit.errors import InputError
from swarmfit.settings import NOTHING, Settings
from swarmfit.use.answers import Requirement
from swarmfit.words import exactly, listing

# What a bare list of prices is called.
COST, VALUE = "Cost", "Value"
_END_NAMES = {"min": "low", "at_least": "low", "max": "high", "at_most": "high"}


def _plain(value: Any) -> Any:
    """A cell as TOML can hold it. A duration is in seconds."""
    if isinstance(value, bool | np.bool_):
        return str(value).lower()
    if isinstance(value, timedelta | np.timedelta64):
        return pd.Timedelta(value).total_seconds()
    return str(value) if isinstance(value, date | np.datetime64) else value


def _end(value: Any) -> Any:
    return None if value in (NOTHING, "") or (isinstance(value, float) and math.isinf(value)) else _plain(value)


def _named_ends(given: Mapping[str, Any]) -> dict[str, Any]:
    return {_END_NAMES.get(name, name): value for name, value in given.items()}


def _pair(value: Any) -> Any:
    if isinstance(value, Mapping) and set(ends := _named_ends(value)) <= {"low", "high"}:
        return ends.get("low"), ends.get("high")
    if not isinstance(value, list | tuple | np.ndarray) or len(value) != 2:
        raise InputError(f"A range is a low end and a high end, such as (50, None), not {value!r:.60}.")
    return value


Cell = Annotated[float | str, BeforeValidator(_plain)]
End = Annotated[
    float | None, BeforeValidator(_end), PlainSerializer(lambda end: NOTHING if end is None else end, when_used="json")
]
Range = Annotated[tuple[End, End], BeforeValidator(_pair)]
Label = Annotated[str, BeforeValidator(_plain)]
# For each input, the price of one unit; for a category, that of each level.
Prices = dict[str, float | dict[Label, float]]


class Limit(Settings):
    """low <= the weighted sum of some inputs <= high."""

    weights: dict[str, float]
    low: End = None
    high: End = None

    @model_validator(mode="before")
    @classmethod
    def _from_any_form(cls, given: Any) -> Any:
        if isinstance(given, list | tuple) and len(given) == 3:
            return dict(zip(("weights", "low", "high"), given, strict=True))
        if not isinstance(given, Mapping | cls):
            raise InputError("A constraint is weights, a low end and a high end, such as ({'a': 1, 'b': 1}, None, 5).")
        return _named_ends(given) if isinstance(given, Mapping) else given

    @model_validator(mode="after")
    def _check(self) -> Self:
        if not any(self.weights.values()) or not Requirement.of(self.low, self.high):
            raise InputError("A constraint needs an input with a weight, and a low end or a high one.")
        return self

    @classmethod
    def of_ratio(
        cls, above: Mapping[str, float], below: Iterable[str], low: float | None, high: float | None
    ) -> list[Self]:
        """For a sum over a sum of amounts, which are not negative. With nothing `below`, for the sum itself."""
        if not (below := list(below)) or not above or not Requirement.of(low, high):
            return [cls.checked({"weights": above, "low": low, "high": high})]
        return [
            cls.checked({"weights": dict(above) | {name: above.get(name, 0) - ratio for name in below}, side: 0})
            for side, ratio in (("low", low), ("high", high))
            if ratio is not None
        ]

    def __str__(self) -> str:
        above = {name: weight for name, weight in self.weights.items() if weight > 0}
        below = {name: 1.0 for name, weight in self.weights.items() if weight < 0}
        ratios = {-self.weights[name] for name in below}
        if above and len(ratios) == 1 and {self.low, self.high} == {0, None}:
            ratio, sums = ratios.pop(), (f"({_sum(each)})" if len(each) > 1 else _sum(each) for each in (above, below))
            return f"{' ÷ '.join(sums)} is {Requirement(None, ratio) if self.low is None else Requirement(ratio)}"
        ends = exactly(self.low) if self.low is not None and self.low == self.high else Requirement(self.low, self.high)
        return f"{_sum(self.weights)} is {ends}"


def _sum(weights: Mapping[str, float]) -> str:
    terms = (
        f"{'−' if weight < 0 else '+'} {'' if abs(weight) == 1 else f'{exactly(abs(weight))} × '}{name}"
        for name, weight in weights.items()
    )
    return " ".join(terms).removeprefix("+ ")


class Aim(NamedTuple):
    name: str  # of a target, a list of prices or an input
    way: Literal["minimize", "maximize", "hit"]
    value: float = 0.0

    def loss(self, values: Any) -> Any:
        return np.abs(values - self.value) if self.way == "hit" else values if self.way == "minimize" else -values


class Goal(Settings):
    """docs/design.md describes each part."""

    model_config = ConfigDict(coerce_numbers_to_str=True)

    minimize: tuple[str, ...] = ()
    maximize: tuple[str, ...] = ()
    hit: dict[str, float] = Field(default_factory=dict)
    require: dict[str, Range] = Field(default_factory=dict)
    chance: Annotated[float, Field(gt=0, lt=1)] = 0.9
    prices: dict[str, Prices] = Field(default_factory=dict)
    fixed: dict[str, Cell] = Field(default_factory=dict)
    bounds: dict[str, Range] = Field(default_factory=dict)
    steps: dict[str, Annotated[float, Field(ge=0)]] = Field(default_factory=dict)  # 0 for any value
    allowed: dict[str, Annotated[tuple[Label, ...], Field(min_length=1)]] = Field(default_factory=dict)
    constraints: tuple[Limit, ...] = ()
    mixture: bool = True  # keep each constant sum that the rows have
    extrapolate: bool = False
    pending: tuple[dict[str, Cell], ...] = ()  # runs under way

    @model_validator(mode="before")
    @classmethod
    def _from_short_forms(cls, given: Any) -> Any:
        if not isinstance(given, Mapping):
            return given
        if unknown := set(given) - set(cls.model_fields):
            raise InputError(f"A goal has no part {listing(unknown)}. It has {listing(cls.model_fields, 20)}.")
        parts = {name: value for name, value in given.items() if value is not None}
        for way, title in (("minimize", COST), ("maximize", VALUE)):
            aims = parts.get(way, ())
            parts[way] = []
            for aim in aims if isinstance(aims, list | tuple) else [aims]:
                if isinstance(aim, Mapping | pd.Series):
                    prices = dict(parts.get("prices", {}))
                    name = f"{title} {len(prices) + 1}" if title in prices else title
                    parts["prices"], aim = prices | {name: dict(aim)}, name
                parts[way].append(aim)
        if isinstance(pending := parts.get("pending"), pd.DataFrame):
            parts["pending"] = [row.dropna().to_dict() for _, row in pending.astype(object).iterrows()]
        return parts

    @model_validator(mode="after")
    def _check(self) -> Self:
        names = [aim.name for aim in self.aims]
        if twice := {name for name in names if names.count(name) > 1}:
            raise InputError(f"{listing(twice)} has two aims. Raise it, lower it, or hit a value.")
        for name, ends in (*self.require.items(), *self.bounds.items()):
            try:
                Requirement.of(*ends)
            except InputError as error:
                raise InputError(f"The range of {name!r} is empty. {error}") from None
        return self

    @property
    def aims(self) -> list[Aim]:
        return [
            *(Aim(name, "minimize") for name in self.minimize),
            *(Aim(name, "maximize") for name in self.maximize),
            *(Aim(name, "hit", value) for name, value in self.hit.items()),
        ]

    @property
    def requirements(self) -> dict[str, Requirement]:
        return {name: wanted for name, ends in self.require.items() if (wanted := Requirement.of(*ends))}

    @property
    def ranges(self) -> dict[str, Requirement]:
        return {name: wanted for name, ends in self.bounds.items() if (wanted := Requirement.of(*ends))}

    def targets_named(self, inputs: Collection[str]) -> list[str]:
        named = dict.fromkeys([*(aim.name for aim in self.aims), *self.require])
        return [name for name in named if name not in (*inputs, *self.prices)]

    def with_pending(self, runs: pd.DataFrame) -> Self:
        return self.changed(pending=[*self.pending, *self.changed(pending=runs).pending])

    @property
    def wants_something(self) -> bool:
        return bool(self.aims or self.requirements)

    def with_entry(self, part: str, name: str, value: Any) -> Self:
        """None removes it."""
        entries = getattr(self, part) | {name: value}
        return self.changed(**{part: {key: each for key, each in entries.items() if each not in (None, (None, None))}})

    def with_aim(self, name: str, way: str | None, value: float = 0.0) -> Self:
        aims = [aim for aim in self.aims if aim.name != name]
        ways = {each: [aim.name for aim in aims if aim.way == each] + [name] * (way == each) for each in _WAYS}
        return (
            self.with_entry("hit", name, None).changed(**ways).with_entry("hit", name, value if way == "hit" else None)
        )

    def require_columns(self, inputs: Collection[str], targets: Collection[str]) -> None:
        named = [*self.fixed, *self.bounds, *self.steps, *self.allowed]
        named += [name for prices in self.prices.values() for name in prices]
        named += [name for limit in self.constraints for name in limit.weights]
        if unknown := [name for name in dict.fromkeys(named) if name not in inputs]:
            raise InputError(
                f"The goal takes {listing(unknown)} for an input, but the inputs are {listing(inputs, 12)}."
            )
        if unknown := [name for name in self.targets_named(inputs) if name not in targets]:
            raise InputError(f"The goal names {listing(unknown)}, but the model predicts {listing(targets, 12)}.")
        if taken := set(self.prices) & {*targets, *inputs}:
            raise InputError(f"{listing(taken)} names a column, so give the list of prices another name.")

    def within(self, inputs: Collection[str], targets: Collection[str]) -> Self:
        """Without whatever names a column that no longer has its role."""

        def of(entries: Mapping[str, Any], names: Collection[str]) -> dict[str, Any]:
            return {name: value for name, value in entries.items() if name in names}

        prices = {name: own for name, each in self.prices.items() if (own := of(each, inputs))}
        measures = {*targets, *prices, *inputs}
        return self.changed(
            **{way: [name for name in getattr(self, way) if name in measures] for way in _WAYS},
            **{part: of(getattr(self, part), measures) for part in ("hit", "require")},
            **{part: of(getattr(self, part), inputs) for part in ("fixed", "bounds", "steps", "allowed")},
            prices=prices,
            constraints=[limit for limit in self.constraints if set(limit.weights) <= set(inputs)],
        )


_WAYS = ("minimize", "maximize")
