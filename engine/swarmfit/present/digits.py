"""How many digits a prediction deserves. Its interval decides that, not its size."""

import numpy as np

from swarmfit.arrays import Floats

WIDTH_DIGITS = 3
MOST_DIGITS = 15
MOST_DECIMALS = 6
# Beyond this ratio of widths, as for a target that spans decades, no one number of decimals suits every row.
UNEVEN = 1000


def number_format(intervals: Floats) -> str:
    """For the values in and around these intervals. Python, Plotly and printf all read it alike."""
    widths, sizes = intervals[:, 1] - intervals[:, 0], np.abs(intervals).max(axis=1)
    has_width = np.isfinite(widths) & (widths > 0)
    if not has_width.any():
        return f".{MOST_DIGITS}g"
    widths, sizes = widths[has_width], sizes[has_width]
    decimals = WIDTH_DIGITS - 1 - np.floor(np.log10(widths))
    if decimals.max() <= MOST_DECIMALS and sizes.max() < 1e9 and widths.max() < UNEVEN * widths.min():
        return f".{max(decimals.max(), 0):.0f}f"
    digits = np.max(np.floor(np.log10(sizes)) + 1 + decimals)
    return f".{np.clip(digits, WIDTH_DIGITS, MOST_DIGITS):.0f}g"


def written(value: float, form: str) -> str:
    return f"{value:z,{form}}" if np.isfinite(value) else "n/a"
