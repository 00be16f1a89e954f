"""What an empty cell means: none of that ingredient, a value that is unknown, or a sign in itself."""

from dataclasses import replace

import numpy as np
import pandas as pd

from swarmfit.analysis import quick
from swarmfit.arrays import Floats, thinned
from swarmfit.data.cells import as_numbers
from swarmfit.data.gaps import completed
from swarmfit.fitted.preparation import Preparation

MOST_ROWS = 1000
MOST_COLUMNS = 30
FEWEST_BLANKS = 3
# In twice the log likelihood: for one reading of the blanks over another, and for one more input.
CLEAR, TELLING = 6.0, 12.0
SAME_SUM = 0.02


def zero_blanks(preparation: Preparation, frame: pd.DataFrame, cells: pd.DataFrame, targets: Floats) -> tuple[str, ...]:
    """Of the training rows: the columns of a mixture that then sums to a constant, or that then predict better."""
    numbers = {column.name: as_numbers(cells[column.name]) for column in preparation.columns if column.kind == "number"}
    amounts = {name: values for name, values in numbers.items() if name in frame and not np.any(values < 0)}
    # Where zeros are written out as well, a blank is something else.
    blanks = [
        name
        for name, values in amounts.items()
        if 0 < frame[name].isna().sum() == np.isnan(values).sum()
        and np.sum(values == 0) <= 0.2 * np.isnan(values).sum()
    ]
    if not blanks:
        return ()
    mixture = _mixture(amounts, blanks)
    rest = [name for name in blanks if name not in mixture and _reaches_down(amounts[name])][:MOST_COLUMNS]
    rows = thinned(len(cells), MOST_ROWS)
    x, owners = preparation.encode(cells.iloc[rows]).x, np.array(preparation.owners)
    for name in mixture:
        x[:, owners == name] = np.nan_to_num(amounts[name][rows, None])
    found = {
        name for y in targets[rows].T for name in _better_as_zero(x[:, ~np.isin(owners, rest)], amounts, rest, rows, y)
    }
    return tuple(name for name in amounts if name in found or name in mixture)


def _reaches_down(values: Floats) -> bool:
    """None of it must be a likely amount, which it is not for a temperature of 900 to 1,100."""
    known = values[~np.isnan(values)]
    return (
        len(values) - len(known) >= FEWEST_BLANKS
        and len(known) > 0
        and bool(known.min() <= 0.6 * known.max() or not np.ptp(known))
    )


def _mixture(amounts: dict[str, Floats], blanks: list[str]) -> list[str]:
    parts = np.nan_to_num(np.column_stack(list(amounts.values())))
    shares = np.linalg.lstsq(parts, np.ones(len(parts)))[0]
    size = np.abs(shares * parts.mean(axis=0))
    members = np.abs(shares - shares[size.argmax()]) < 0.2 * shares[size.argmax()]
    names = [name for name, is_member in zip(amounts, members, strict=True) if is_member]
    if len(names) < 2 or not (own := [name for name in names if name in blanks]):
        return []
    sums = parts[:, members].sum(axis=1)
    is_whole, has_blank = (
        np.abs(sums - np.median(sums)) <= SAME_SUM * np.median(sums),
        np.isnan([amounts[name] for name in own]).any(axis=0),
    )
    return names if min(is_whole.mean(), is_whole[has_blank].mean()) >= 0.9 else []


def _better_as_zero(
    others: Floats, amounts: dict[str, Floats], names: list[str], rows: np.ndarray, y: Floats
) -> list[str]:
    """All together first, since a table keeps to one habit; then each by itself."""
    known = ~np.isnan(y)
    if not names or known.sum() < 10:
        return []
    values = np.column_stack([amounts[name][rows[known]] for name in names])

    def error(zero: np.ndarray) -> float:
        return quick.error(others[known], y[known], straight=np.where(zero & np.isnan(values), 0.0, values))

    none, every = np.zeros(len(names), dtype=bool), np.ones(len(names), dtype=bool)
    zero = every if quick.gain(error(none), error(every), len(values)) > CLEAR else none
    for flip in np.eye(len(names), dtype=bool):
        zero = zero ^ flip if quick.gain(error(zero), error(zero ^ flip), len(values)) > CLEAR else zero
    return [name for name, is_zero in zip(names, zero, strict=True) if is_zero]


def with_telling_gaps(preparation: Preparation, cells: pd.DataFrame, targets: Floats) -> Preparation:
    """A column gets one more input where the target differs in the rows that lack it."""
    rows = thinned(len(cells), MOST_ROWS)
    empty = cells.iloc[rows].isna().to_numpy()
    places = [
        j for j, column in enumerate(preparation.columns) if not column.back and 5 <= empty[:, j].sum() <= len(rows) - 5
    ]
    if not places:
        return preparation
    x, telling = completed(preparation.encode(cells.iloc[rows]), np.arange(len(rows))), set()
    for y in targets[rows].T:
        if (known := ~np.isnan(y)).sum() < 10:
            continue
        misses = quick.misses(x[known], y[known, None])[:, 0]
        for place in places:
            with_gap, without = misses[empty[known, place]], misses[~empty[known, place]]
            if min(len(with_gap), len(without)) >= 5:
                variance = max(with_gap.var(ddof=1), without.var()) / len(with_gap) + without.var() / len(without)
                telling |= {place} if (with_gap.mean() - without.mean()) ** 2 > TELLING * variance else set()
    columns = (
        replace(each, flags_gaps=True, fill=(*each.fill, 0.0)) if j in telling else each
        for j, each in enumerate(preparation.columns)
    )
    return replace(preparation, columns=tuple(columns))
