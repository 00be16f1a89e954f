"""Measurements that come with more than a number: a limit, a spread, a range or a footnote."""

from dataclasses import dataclass, field

import pandas as pd

from ..reading import Reading
from ..spellings import ABOVE, BELOW, LETTER, NUMBER, SPREAD, Texts

RANGE = rf"^({NUMBER}) ?(?:-|~|to|\.\.\.?|…) ?({NUMBER})$"
# Each is a kind of note, and a pattern whose groups make up the number with its unit.
SPREADS = (
    ("spread_dropped", rf"^\(?({NUMBER}) ?{SPREAD}(?: ?%)?\)?([^\d.,].*|)$"),
    ("spread_dropped", r"^(-?\d+[.,]\d+) ?\([\d.,]+\)()$"),
    ("spread_dropped", r"^(-?\d+) ?\(\d+[.,]\d+\)()$"),
)
# These pass for numbers only beside bare ones. Alone, "<18" and ">65" are classes.
LIMITS = (
    ("below_limit", rf"^{BELOW} ?({NUMBER})(.*)$"),
    ("above_limit", rf"^{ABOVE} ?({NUMBER})(.*)$"),
    ("remark_dropped", rf"^(?:[~≈]|ca?\.|approx\.?|about) ?({NUMBER})(.*)$"),
    ("remark_dropped", rf"^({NUMBER}) ?(?:[*†‡?]+|\({LETTER}[^()\d]*\)|\[\w+\])()$"),
)


@dataclass
class Qualifiers:
    """The cells of a column that had each kind, as they were typed."""

    cells: dict[str, Texts] = field(default_factory=dict)

    def strip(self, texts: Texts, rules: tuple[tuple[str, str], ...]) -> Texts:
        for kind, pattern in rules:
            if len(found := texts[texts.str.fullmatch(pattern)]):
                self.cells[kind] = pd.concat([self.cells[kind], found]) if kind in self.cells else found
                texts = texts.str.replace(pattern, r"\1\2", regex=True)
        return texts

    def strip_limits(self, texts: Texts) -> Texts:
        """A limit with no number, as in <LOD, is taken to be zero."""
        is_vague = texts.str.fullmatch(f"{BELOW} ?{LETTER}(?:{LETTER}|[.]){{1,5}}")
        if is_vague.any():
            self.cells["below_detection"] = texts[is_vague]
        return self.strip(texts.mask(is_vague, "0"), LIMITS)

    def centre_ranges(self, texts: Texts) -> Texts:
        ranges = texts[texts.str.fullmatch(RANGE)]
        if ranges.empty:
            return texts
        ends = (ranges.str.replace(RANGE, end, regex=True).str.replace(",", ".") for end in (r"\1", r"\2"))
        low, high = (pd.to_numeric(end, errors="coerce") for end in ends)
        # 17-4 is a grade, and 1,000-2,000 could be either of two ranges.
        middles = ((low + high) / 2)[(low < high) & ~ranges.str.contains(r"[1-9]\d*[.,]\d{3}\b")]
        if len(middles):
            self.cells["range_centred"] = ranges[middles.index]
        return texts.mask(texts.index.isin(middles.index), middles.map("{:.15g}".format).astype("str"))

    def apply(self, name: str, values: "pd.Series[float]", reading: Reading) -> "pd.Series[float]":
        for kind, cells in self.cells.items():
            if len(cells := cells[cells.index.isin(values.index)].sort_index()):
                reading.tell(kind, column=name, cells=reading.quote(cells))
            if kind == "below_limit":
                values = values.mask(values.index.isin(cells.index) & (values > 0), values / 2)
        return values
