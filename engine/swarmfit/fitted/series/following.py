"""New rows, read as a continuation of those that a model remembers."""

from collections.abc import Collection
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd

from swarmfit.arrays import Flags, Floats, Indices
from swarmfit.data.clocks import time_order
from swarmfit.data.gaps import Encoded
from swarmfit.fitted.predictor import Predictor
from swarmfit.fitted.preparation import Preparation
from swarmfit.fitted.series.ageing import Lags, Stale, ages_of, carried, latest
from swarmfit.fitted.series.log import Log, times_of, uneven_notes
from swarmfit.fitted.series.past import Joined, Past
from swarmfit.notes import Note, note

# A hole in time is stepped through, up to this many rows. The age counts it in full.
LONGEST_HOLE = 200


@dataclass(frozen=True, eq=False)
class Follower:
    past: Past
    preparation: Preparation
    predictor: Predictor
    target: str  # its column's name

    @cached_property
    def lags(self) -> Lags:
        return Lags.of(self.preparation, self.target)

    def has_clock(self, frame: pd.DataFrame) -> bool:
        names = [self.past.clock.source] if self.past.clock else []
        return bool(self.preparation.named(frame, names)[0].filter(names).notna().to_numpy().any())

    def join(self, frame: pd.DataFrame, must: bool, held: Collection[str] = ()) -> tuple[Joined, list[Note]]:
        """Rows that cannot be placed stand alone; unless they `must` follow on, or have no past of their own."""
        past, preparation = self.past, self.preparation
        frame, notes = preparation.named(frame, [self.target, *([past.clock.source] if past.clock else [])])
        frame = frame if self.target in frame else frame.assign(**{self.target: np.nan})
        rows, said = preparation.new_rows(frame)
        notes += [each for each in said if each.kind != "looks_back"]
        clock = past.clock if self.has_clock(frame) else None
        times = times_of(clock, frame[clock.source]) if clock else np.arange(float(len(frame)))
        order = time_order(pd.DataFrame({"time": times}), "time")
        new = Log.of(frame, rows, times, preparation, self.target).take(order)
        new = past.holding(new, preparation.owners, held) if held else new
        current = np.array([not column.back for column in preparation.columns for _ in column.labels])

        placed = new.times if clock else None if held else past.overlap(new, current)
        if placed is None and (must or np.isnan(new.y).all()):
            placed = past.calendar.following(len(new))
            notes += [note("follows_on")] * bool(preparation.reach)
        elif clock and preparation.reach:
            notes += uneven_notes(new.times, order, past.calendar)
        joined = None if placed is None else past.joined(replace(new, times=placed), current)
        if joined is None or (joined.is_astray.any() and not must):
            alone = new if clock else replace(new, times=past.calendar.following(len(new)))
            joined = Joined(alone, np.arange(len(new)), ~np.isnan(new.y), np.zeros(len(new), dtype=bool))
        if joined.places[0] < preparation.reach:
            notes.append(note("looks_back", rows=preparation.reach))
        back = np.argsort(order)
        log = joined.log.looking_back(preparation, self.target)
        return Joined(log, joined.places[back], joined.is_news[back], joined.is_astray[back]), notes

    def read(self, log: Log, places: Indices, is_blind: bool = False) -> tuple[Encoded, Stale]:
        """Some of the log's rows, with predictions where the target's earlier values are overdue."""
        past = self.past
        if not (past.ageing and past.blind_ageing and len(places)):
            return log.rows.take(places), Stale.none(len(places))
        first = max(latest(~np.isnan(log.y))[max(places.min() - self.preparation.reach, 0)] - self.preparation.reach, 0)
        log, places = log.take(slice(first, places.max() + 1)), places - first
        steps = np.ones(len(log), dtype=np.intp)
        if past.calendar.is_regular:
            steps[1:] = np.clip(np.rint(np.diff(past.calendar.counts(log.times))), 1, 1e9)
        copies = np.minimum(steps, max(LONGEST_HOLE, self.lags.backs.max() + 1))
        rows, own = np.repeat(np.arange(len(log)), copies), np.cumsum(copies) - 1
        y = np.full(len(rows), np.nan)
        y[own] = log.y
        x = self.carried(log.x[rows], y)[own[places]]

        ages = ages_of(y, self.lags.backs.min())[own]
        since = rows[own - ages]
        missed, skipped = (np.cumsum(each) - np.cumsum(each)[since] for each in (steps - 1, steps - copies))
        ages = (ages + skipped)[places]
        # Through a hole, the other inputs are unknown too.
        unseen: Flags = is_blind | (2 * missed[places] > ages)
        growth = np.maximum(past.ageing.at(ages), unseen * past.blind_ageing.at(ages))
        is_overdue = ages > max(past.ageing.ages[0], self.lags.backs.min() + past.spacing - 1)
        return Encoded(x, log.doubt[places]), Stale(ages * is_overdue, growth)

    def carried(self, x: Floats, y: Floats) -> Floats:
        """A prediction that feeds on itself can run away, so it is held within a span of what was measured."""
        known = np.r_[self.past.log.y, y]
        low, high = np.nanmin(known), np.nanmax(known)

        def predict(rows: Floats) -> Floats:
            return np.clip(self.predictor.roughly(rows), 2 * low - high, 2 * high - low)

        return carried(x, y, self.lags, self.past.spacing, predict)
