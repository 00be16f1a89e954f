"""Numbers that loggers and people write in place of a missing value."""

import re

import numpy as np
import pandas as pd

from swarmfit.arrays import Floats

NINES = re.compile(r"-?9{2,}(\.9+|\.25)?|-?3276[78]|65535")
ROUND = re.compile(r"-?(\d\d?0*|(\d)\2+|\d(\.\d+)?e\+\d+)")
# Among fewer distinct values than this, a far one is likelier to be a level of a design, such as 365 days.
MEASURED = 10


def missing_codes(frame: pd.DataFrame) -> dict[str, list[float]]:
    """For each column of numbers, the table's codes that lie far from its values. It may not hold them yet."""
    columns = {
        str(name): each.to_numpy(float, na_value=np.nan) for name, each in frame.items() if each.dtype.kind in "iuf"
    }
    columns = {name: values[np.isfinite(values)] for name, values in columns.items()}
    codes = {end for values in columns.values() if len(values) for end in _codes_of(values)}
    rest = {name: values[~np.isin(values, list(codes))] for name, values in columns.items()} if codes else {}
    found = {name: [code for code in sorted(codes) if _is_foreign(code, values)] for name, values in rest.items()}
    return {name: own for name, own in found.items() if own}


def _codes_of(values: Floats) -> list[float]:
    ends = [float(end) for end in (values.min(), values.max()) if end]
    spelt = [end for end in ends if NINES.fullmatch(f"{end:.12g}") or ROUND.fullmatch(f"{end:.12g}")]
    return [
        end
        for end in spelt
        if _is_code(end, values[(values != end) & (np.abs(values) != abs(end))], np.sum(values == end))
    ]


def _is_code(code: float, others: Floats, repeats: int) -> bool:
    is_nines = bool(NINES.fullmatch(f"{code:.12g}"))
    if (repeats < 2 and not (is_nines and abs(code) > 900)) or not len(others) or not _is_foreign(code, others):
        return False
    gap, span, distinct = np.abs(others - code).min(), np.ptp(others), len(np.unique(others))
    if is_nines:
        return bool(distinct > 2 and (repeats > 1 or code < 0 or gap > 3 * span))
    # A change in per cent can be -100 again and again, so that takes a wider gap.
    return bool(distinct >= MEASURED and (gap > 3 * span or code < -100 if code < 0 else gap > 10 * span))


def _is_foreign(code: float, others: Floats) -> bool:
    """Far beyond the others, or well below zero where they never are."""
    if not len(others):
        return False
    low, high = others.min(), others.max()
    return bool(max(low - code, code - high) > high - low or (code <= -9 and low >= 0))
