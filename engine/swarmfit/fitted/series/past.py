"""The latest rows that a model was given, and where new rows belong among them."""

from collections.abc import Collection
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np
import pandas as pd

from swarmfit.arrays import Flags, Floats, Indices
from swarmfit.data.calendar import Calendar
from swarmfit.data.encoding import Column
from swarmfit.fitted.series.ageing import Ageing
from swarmfit.fitted.series.log import Log

# Besides those that the model looks back over.
KEPT_ROWS = 1000


class Joined(NamedTuple):
    """The remembered rows and a table's, as one log."""

    log: Log
    places: Indices  # of the table's rows in it
    is_news: Flags  # whether each has a measurement that the model has not had
    is_astray: Flags  # whether each falls among the remembered rows, but is none of them


@dataclass(frozen=True, eq=False)
class Past:
    log: Log
    clock: Column | None
    spacing: int = 1  # the usual number of rows from one measurement of the target to the next
    # For a model that looks back on its target: when the other inputs are known, and when they are held.
    ageing: Ageing | None = None
    blind_ageing: Ageing | None = None

    @cached_property
    def calendar(self) -> Calendar:
        clock = self.clock or Column("", "number")
        return Calendar.of(self.log.times, clock.kind == "date", clock.zone)

    def remembering(self, log: Log, reach: int) -> "Past":
        """However long ago the last measurement was, it is kept."""
        last = np.flatnonzero(~np.isnan(log.y))[-1:].sum()
        first = max(min(len(log) - KEPT_ROWS, last - 3 * self.spacing) - reach, 0)
        return replace(self, log=log.take(np.arange(first, len(log))))

    def overlap(self, new: Log, current: Flags) -> Floats | None:
        """Times for rows that have none, if some of them are a run of the remembered rows. `current` inputs tell."""
        ours, theirs = (_labels(each.x[:, current] if current.any() else each.y[:, None]) for each in (self.log, new))
        is_single = ~ours.duplicated(keep=False)
        found = ours[is_single].get_indexer(theirs)
        if not (found >= 0).any():
            return None
        first = int(np.argmax(found >= 0))
        places = np.arange(len(new)) + np.flatnonzero(is_single)[found[first]] - first
        shared = (places >= 0) & (places < len(self.log))
        is_same = ours[places[shared]] == theirs[shared]
        if not (is_same | (np.isnan(new.y[shared] + self.log.y[places[shared]]) & ~current.any())).all():
            return None
        before = self.log.times[0] - self.calendar.tick * np.arange(max(-places[0], 0), 0, -1)
        after = self.calendar.following(max(int(places[-1]) + 1 - len(self.log), 1))
        return np.asarray(np.concatenate([before, self.log.times, after])[places + len(before)])

    def joined(self, new: Log, current: Flags) -> Joined:
        """A row with the time and the `current` inputs of a remembered one is that row. A value may fill its blank."""
        old = self.log
        ours, theirs = (_counted(np.column_stack([each.times.round(8), each.x[:, current]])) for each in (old, new))
        twins = ours.get_indexer(theirs)
        has_twin, is_early = twins >= 0, new.times < old.times[0]
        had = np.where(has_twin[:, None], old.values[twins], np.nan)
        merged = replace(new, values=np.where(np.isnan(new.values), had, new.values))
        ranks = np.r_[np.setdiff1d(np.arange(len(old)), twins), np.where(has_twin, twins, len(old))]
        log = old.take(ranks[: -len(new)]) + merged
        order = np.lexsort([ranks, log.times.round(8)])
        is_news = ~np.isnan(new.y) & np.isnan(had[:, 0]) & ~is_early
        is_astray = ~has_twin & ~is_early & (new.times < old.times[-1])
        return Joined(log.take(order), np.argsort(order)[-len(new) :], is_news, is_astray)

    def holding(self, new: Log, owners: list[str], names: Collection[str]) -> Log:
        """With these inputs as they last were."""
        held = np.isin(owners, list(names))
        x, doubt = np.where(held, self.log.x[-1], new.x), np.where(held, self.log.doubt[-1], new.doubt)
        return replace(new, x=x, doubt=doubt)


def _labels(rows: Floats) -> "pd.Index[int]":
    """Equal rows get equal ones, whichever way their numbers were rounded on the way."""
    return pd.Index(pd.util.hash_pandas_object(pd.DataFrame(rows.astype(np.float32) + 0.0), index=False).to_numpy())


def _counted(rows: Floats) -> pd.MultiIndex:
    """A label for each row, in which rows that repeat are counted. The first column is compared in full."""
    labels = pd.DataFrame({"time": rows[:, 0], "rest": _labels(rows)})
    return pd.MultiIndex.from_frame(labels.assign(count=labels.groupby(["time", "rest"]).cumcount()))
