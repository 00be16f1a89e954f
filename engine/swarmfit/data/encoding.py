"""One column of any kind into plain numbers, learned from the training rows alone."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import timezone

import numpy as np
import pandas as pd
from scipy.special import stdtrit

from swarmfit.arrays import Floats
from swarmfit.data.cells import Kind, as_labels, as_numbers, kind_of
from swarmfit.data.gaps import Encoded
from swarmfit.errors import InputError
from swarmfit.notes import Note, note
from swarmfit.words import count

# Each level is a column of numbers, so a long table keeps only as many of the commonest as fit in this many cells.
MOST_CELLS = 10_000_000
LEAST_LEVELS = 30
MOST_DOUBT = 3.0
TRUTH = ("true", "false")
# A date's place in a cycle becomes an input when the training rows cover that cycle well. Its name, and its days.
CYCLES = {"day": ("time of day", 1.0), "week": ("day of week", 7.0), "year": ("time of year", 365.2425)}
CYCLES_NEEDED = 1.5


@dataclass(frozen=True)
class Column:
    """How one of the user's columns, or its value some rows back, becomes one or more inputs."""

    source: str
    kind: Kind
    back: int = 0
    fill: tuple[float, ...] = ()  # for each input, what stands in for a missing value
    levels: tuple[str, ...] = ()
    cycles: tuple[str, ...] = ()
    zone: str | None = None
    flags_gaps: bool = False  # whether it is empty is one more input

    def fitted(self, values: pd.Series) -> "Column":
        column = self
        if self.kind == "category":
            room = max(MOST_CELLS // max(len(values), 1), LEAST_LEVELS)
            levels = tuple(as_labels(values).value_counts().sort_index().nlargest(room).index)
            column = replace(self, levels=TRUTH if _are_truths(levels) else levels)
        elif self.kind == "date":
            days = np.unique(as_numbers(values.dropna()))
            span, step = (np.ptp(days), np.median(np.diff(days))) if len(days) > 1 else (0.0, np.inf)
            cycles = tuple(name for name, (_, size) in CYCLES.items() if 3 * step <= size <= span / CYCLES_NEEDED)
            column = replace(self, cycles=cycles, zone=_zone_of(values))
        numbers = column.numbers(values)
        known = numbers[~np.isnan(numbers[:, 0])]
        middle = np.mean if self.kind == "category" else np.median
        return replace(column, fill=tuple(middle(known, axis=0).tolist() if len(known) else [0.0] * numbers.shape[1]))

    @property
    def name(self) -> str:
        return f"{self.source}, {count(self.back, 'row')} back" if self.back else self.source

    @property
    def labels(self) -> list[str]:
        """Its inputs' names. Bounds and warm starts are keyed by them, so they are never reworded."""
        return self._own_labels + [f"{self.name}, empty"] * self.flags_gaps

    @property
    def _own_labels(self) -> list[str]:
        if self.kind == "category" and self.levels not in ((), TRUTH):
            return [f"{self.name} = {level}" for level in (self.levels[:1] if len(self.levels) == 2 else self.levels)]
        waves = (f"{self.name}, {CYCLES[cycle][0]} ({wave})" for cycle in self.cycles for wave in ("sin", "cos"))
        return [self.name, *waves]

    def numbers(self, values: pd.Series) -> Floats:
        """One row a value, NaN where it is missing or an unknown category."""
        if self.kind == "category":
            levels, labels = pd.Index(self.levels, dtype="str"), as_labels(values)
            if _are_truths(self.levels):
                levels, labels = levels.str.lower(), labels.str.lower().replace({"1": "true", "0": "false"})
            codes = levels.get_indexer(pd.Index(labels))[:, None]
            return np.where(codes < 0, np.nan, codes == np.arange(len(self._own_labels)))
        numbers = as_numbers(self._typed(values))
        if np.isinf(numbers).any():
            raise InputError(f"{self.name!r} is infinite in row {np.isinf(numbers).argmax() + 1}.")
        angles = [2 * np.pi * numbers / CYCLES[cycle][1] for cycle in self.cycles]
        return np.column_stack([numbers, *(wave(angle) for angle in angles for wave in (np.sin, np.cos))])

    def encode(self, values: pd.Series) -> Encoded:
        numbers, doubt = self.numbers(values), np.ones((1, 1))
        if self.flags_gaps:
            numbers = np.column_stack([numbers, values.isna()])
        unknown = np.isnan(numbers)
        if self.kind == "category":
            # A new category may differ more than the known ones do, the more so the fewer they are.
            known = max(len(self.levels), 2)
            beyond = min(stdtrit(known - 1, 0.975) / 1.96 * np.sqrt((known + 1) / (known - 1)), MOST_DOUBT)
            doubt = np.where(values.isna(), 1.0, beyond)[:, None]
        return Encoded(np.where(unknown, self.fill, numbers), unknown * doubt)

    def _typed(self, values: pd.Series) -> pd.Series:
        if self.kind == "date":
            dates = values if kind_of(values) == "date" else _parsed_dates(values)
            if self.zone and not dates.dt.tz:  # a time with no zone is on the training rows' clock
                dates = dates.dt.tz_localize(self.zone, np.ones(len(dates), dtype=bool), nonexistent="shift_forward")
            return dates if self.zone else dates.dt.tz_localize(None)
        is_text = pd.api.types.is_string_dtype(values.dtype)
        if self.kind == "duration" and is_text and kind_of(values) == "category":
            return pd.to_timedelta(values, errors="coerce")
        # Between a number and a date or a duration, the unit would be a guess.
        given = "number" if is_text or values.dtype.kind not in "mM" else kind_of(values)
        if given != self.kind and values.notna().any():
            raise InputError(f"{self.name!r} held {self.kind}s when the model was fitted, and now holds {given}s.")
        return values.astype("str").str.lower().replace({"true": "1", "false": "0"}) if is_text else values

    def notes(self, values: pd.Series) -> Iterator[Note]:
        """On what will be filled in or guessed."""
        is_category = self.kind == "category"
        if missing := values.isna().sum():
            yield note("telling_gaps" if self.flags_gaps else "gaps", column=self.name, rows=missing)
        unusable = np.isnan(self.numbers(values)[:, 0]) & values.notna().to_numpy()
        if unusable.any():
            found = {"values": as_labels(values[unusable]).unique()[:100], "first": unusable.argmax() + 1}
            kind = "unseen_category" if is_category else "unusable_value"
            yield note(kind, column=self.name, rows=unusable.sum(), expected=self.kind, **found)
        if self.kind == kind_of(values) == "date" and values.dt.tz and not self.zone:
            yield note("zone_dropped", column=self.name)


def _are_truths(levels: tuple[str, ...]) -> bool:
    return sorted(level.lower() for level in levels) in (["true"], ["false"], ["false", "true"])


def _zone_of(dates: pd.Series) -> str | None:
    """By its name, or else by its offset."""
    if not dates.dt.tz or dates.isna().all():
        return None
    return getattr(dates.dt.tz, "key", None) or str(timezone(dates.dropna().iloc[0].utcoffset()))


def _parsed_dates(texts: pd.Series) -> pd.Series:
    has_zone = texts.astype("str").str.contains(r":\d\d.*(?:Z|[-+]\d\d:?\d\d)$").any()
    return pd.to_datetime(texts, errors="coerce", format="ISO8601", utc=bool(has_zone))
