"""Small pieces of the sentences that users read."""

import math
from collections.abc import Iterable


def count(number: int | float, noun: str) -> str:
    return f"{number:,.0f} {noun}{'' if number == 1 else 's'}"


def joined(parts: Iterable[str]) -> str:
    *first, last = parts
    return f"{', '.join(first)} and {last}" if first else last


def listed(parts: Iterable[str], most: int = 5) -> str:
    """Cut short when there are many."""
    every = list(parts)
    return joined(every if len(every) <= most else [*every[:most], f"{len(every) - most:,} more"])


def listing(names: Iterable[object], most: int = 5) -> str:
    """A user's names or texts, quoted, and short enough for a one-line message."""
    return listed((repr(text if len(text) <= 80 else f"{text[:77]}...") for text in map(str, names)), most)


def figure(value: float, digits: int = 3) -> str:
    """A number to so many significant digits, with an exponent only when it is very large or small."""
    if not math.isfinite(value):
        return "n/a"
    if value == 0 or not 1e-4 <= abs(value) < 1e9:
        return f"{value:.{digits}g}"
    rounded = float(f"{value:.{digits}g}")
    return f"{value:,.{max(0, digits - 1 - math.floor(math.log10(abs(rounded))))}f}"


def among(value: float, spread: float) -> str:
    """With enough digits to tell it from others that scatter so much."""
    return figure(value, min(3 + math.ceil(math.log10(max(abs(value) / spread, 1))), 15) if spread > 0 else 4)


def exactly(value: float) -> str:
    """A number as it was typed."""
    return f"{value:g}" if float(f"{value:g}") == value else f"{value:.15g}"


def odds(chance: float) -> str:
    return "over 99%" if chance > 0.99 else "under 1%" if chance < 0.01 else f"{chance:.0%}"


def duration(seconds: float) -> str:
    if seconds < 90:
        return f"{max(seconds, 1):.0f} s"
    return f"{seconds / 60:.0f} min" if seconds < 5400 else f"{seconds / 3600:.1f} h"


def change(share: float) -> str:
    """In percent, or as a factor once it is tenfold."""
    if -0.9 < share < 9:
        return f"{share:+z.2%}" if abs(share) < 0.1 else f"{share:+.0%}"
    factor = max(1 + share, 1e-300)
    return f"× {figure(factor, 2)}" if share > 0 else f"÷ {figure(1 / factor, 2)}"
