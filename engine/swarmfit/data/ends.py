"""The least and the most that a target can be, where its name states that or its values pile up there."""

import re
from typing import Literal, NamedTuple

import numpy as np

from swarmfit.arrays import Floats
from swarmfit.data.units import unit_of


def _words(choices: str) -> re.Pattern[str]:
    return re.compile(rf"(?<![a-z])({choices})(?![a-z])", re.IGNORECASE)


_PERCENT = re.compile(r"%|％|(?<![a-z])(percent(age)?|pct)(?![a-z])", re.IGNORECASE)
_PART = (
    "yield|conversion|purity|selectivity|efficiency|recovery|removal|humidity|porosity|fraction|share|probability|"
    "产率|收率|转化率|纯度"
)
_OF_A_WHOLE = _words(_PART)
_AMOUNT = _words(
    _PART
    + "|slump|strength|toughness|hardness|modulus|mass|weight|length|width|thickness|diameter|area|volume|density|"
    "concentration|content|impurity|conductivity|viscosity|solubility|roughness|wear|duration|lifetime|life|count|"
    "cost|price|rainfall|强度|坍落度|浓度"
)
# These turn a part or an amount into something that can be negative, or pass the whole.
_SIGNED = _words(
    "change|delta|diff(erence)?|error|bias|deviation|residual|gain|loss|growth|increase|excess|net|return|log(10)?|ln|z|Δ"
)
_OPEN_ENDED = _words(
    "strength|stress|point|load|crop|grain|elongation|strain|swelling|uptake|absorption|moisture|relative(?! humidity)"
)

FEWEST_IN_A_PILE = 4
PILE_SHARE = 0.03
NEAR_ZERO = 0.03  # of the range


class End(NamedTuple):
    value: float
    reason: Literal["named", "piled"]


def natural_ends(name: str, y: Floats) -> tuple[End | None, End | None]:
    """The floor and the ceiling. One that a row breaks, or that lies too far from the rows to matter, is left out."""
    span = float(np.ptp(y))
    floor, ceiling = _stated(name, float(y.max()))
    if floor is None and np.sum(np.unique(y) < NEAR_ZERO * span) >= FEWEST_IN_A_PILE and y.min() >= 0:
        floor = End(0.0, "piled")
    floor = _pile(y, y.min()) or (floor if floor and 0 <= y.min() - floor.value < span else None)
    ceiling = _pile(y, y.max()) or (ceiling if ceiling and 0 <= ceiling.value - y.max() < span else None)
    return floor, ceiling


def _stated(name: str, highest: float) -> tuple[End | None, End | None]:
    is_percent = bool(_PERCENT.search(name))
    if _SIGNED.search(name) or not (is_percent or _AMOUNT.search(name)):
        return None, None
    has_whole = is_percent or (_OF_A_WHOLE.search(name) and not unit_of(name) and not re.search(r"/|_per_", name))
    whole = End(100.0 if is_percent or highest > 2 else 1.0, "named")
    return End(0.0, "named"), whole if has_whole and not _OPEN_ENDED.search(name) else None


def _pile(y: Floats, end: float) -> End | None:
    """Far more rows have this value than have those beside it, so it is neither rounding nor a level of a design."""
    _, counts = np.unique(np.abs(y - end), return_counts=True)
    enough = max(FEWEST_IN_A_PILE, PILE_SHARE * len(y), 2.5 * counts[1:-1][:3].max(initial=0))
    return End(float(end), "piled") if enough <= counts[0] < len(y) else None
