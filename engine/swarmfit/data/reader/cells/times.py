"""Lengths of time, which are always given in hours, and the times of day that complete a date."""

from typing import Any

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from ..reading import Reading
from ..spellings import DURATION, Texts

HOURS_IN = {"weeks": 168, "days": 24, "hours": 1, "minutes": 1 / 60, "seconds": 1 / 3600}
AMOUNT = r"\d+(?:\.\d+)?"
PARTS = (
    rf"^(?P<sign>-?)p?(?:(?P<weeks>{AMOUNT}) ?w[a-z]*,? ?)?(?:(?P<days>{AMOUNT}) ?d[a-su-z]*,? ?)?t?"
    rf"(?:(?P<hours>{AMOUNT}) ?h[a-z]* ?)?(?:(?P<minutes>{AMOUNT}) ?m[a-z]* ?)?(?:(?P<seconds>{AMOUNT}) ?s[a-z]*)?$"
)
SIXTY = "[0-5][0-9]"
TIME_OF_DAY = rf"(?:[01]?[0-9]|2[0-4])(?::{SIXTY}(?::{SIXTY}(?:[.,][0-9]+)?)?|\.{SIXTY}\.{SIXTY})(?: ?[apAP][mM])?"


def parse_durations(name: str, cells: Texts, reading: Reading) -> "pd.Series[float] | None":
    """The cells that are lengths of time, or None if the column is not one of them."""
    kind = reading.known.kinds.get(name)
    is_duration = cells.str.fullmatch(DURATION)
    if kind != "duration" and 2 * is_duration.sum() <= len(cells):
        return None
    texts = cells[is_duration]
    if kind != "duration" and (not _are_durations(texts, kind == "number")):
        return None
    hours = _hours(texts)
    if len(hours):
        reading.tell("durations", column=name, text=texts.loc[hours.index[0]], hours=float(hours.iloc[0]))
    return hours


def _are_durations(texts: Texts, is_number: bool) -> bool:
    if texts.str.fullmatch(r"[\d:.]+").all():
        if is_number:
            return True
        # Below 24 they are times of day, and 50:50 beside 60:40 is a ratio.
        parts = texts.iloc[:200].str.split(":", expand=True).astype(float)
        is_varied = texts.str.contains(":0", regex=False).any() or texts.nunique() > 8
        return bool(_hours(texts.drop_duplicates()).max() > 24 and is_varied and parts.sum(axis=1).nunique() > 1)
    # One unit throughout leaves the numbers as written.
    units = texts.str.replace(r"^-?[\d.,]+ ?", "", regex=True).unique()
    return len(units) > 1 or any(map(str.isdigit, units[0]))


def _hours(texts: Texts) -> "pd.Series[float]":
    texts = texts.str.lower().str.replace(r"(\d),(\d)", r"\1.\2", regex=True)
    texts = texts.str.replace(r"(\d+):(\d\d):([\d.]+)(?: ?h)?$", r"\1h\2m\3s", regex=True)
    texts = texts.str.replace(r"(\d+):(\d\d)(?: ?h)?$", r"\1h\2m", regex=True)
    texts = texts[texts.str.fullmatch(PARTS)]
    parts = pc.extract_regex(pa.array(texts), PARTS)
    seconds = sum(
        pc.utf8_lpad(pc.struct_field(parts, unit), 1, "0").cast(pa.float64()).to_numpy() * round(3600 * hours)
        for unit, hours in HOURS_IN.items()
    )
    hours = pd.Series(seconds, texts.index, float) / 3600
    return hours.mask(texts.str.startswith("-"), -hours)


def join_times(columns: "dict[str, pd.Series[Any]]", reading: Reading) -> None:
    """Add to each column of days the times of day that stand beside it."""
    names = list(columns)
    for place, name in enumerate(names):
        days = columns.get(name)
        if days is None or days.dtype.kind != "M" or (days.dropna() != days.dropna().dt.normalize()).any():
            continue
        for other in names[place + 1 : place + 2] + names[max(place - 1, 0) : place]:
            if other not in columns or columns[other].dtype != "str":
                continue
            cells = columns[other].dropna()
            if not cells.iloc[:20].str.fullmatch(TIME_OF_DAY).any():
                continue
            times = cells[cells.str.fullmatch(TIME_OF_DAY)]
            if 2 * len(times) <= len(cells):
                continue
            # 18.00.00 may also be a code, so that column stays. One that a model asks for was never joined.
            stays = not times.str.contains(":", regex=False).any()
            if other in reading.known.kinds and not stays:
                continue
            if days.loc[times.index].isna().any():  # a log may name the day only when it changes
                days = days.fillna(days.ffill().loc[times.index])
                reading.tell("days_repeated", column=name)
            columns[name] = days + _since_midnight(times).reindex(days.index, fill_value=pd.Timedelta(0))
            columns[name] = columns[name].dt.as_unit("us")
            reading.tell("times_joined", column=name, times=other)
            if len(times) < len(cells):
                reading.tell("not_dates", column=other, cells=reading.quote(cells.drop(times.index)))
            if not stays:
                del columns[other]
            break


def _since_midnight(times: Texts) -> "pd.Series[pd.Timedelta]":
    distinct = pd.Series(times.unique(), times.unique(), "str").str.lower()
    clock = distinct.str.replace(r"^(\d+)\.(\d\d)\.", r"\1:\2:", regex=True).str.replace(" ?[ap]m", "", regex=True)
    hours = _hours(clock)
    hours = hours.mask(distinct.str.endswith("m"), hours % 12 + 12 * distinct.str.endswith("pm"))
    return pd.to_timedelta((times.map(hours) * 3.6e9).round(), unit="us")
