"""The record of how one file was read."""

from dataclasses import dataclass, field
from typing import Any

from swarmfit.errors import InputError
from swarmfit.words import listing

from .options import ReadOptions


@dataclass
class Reading:
    """One file being read: what was asked for, and what each step settled on and has to tell."""

    asked: ReadOptions
    used: dict[str, Any] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)
    sheets: tuple[str, ...] = ()
    row_noun: str = "row"

    def place(self, number: object) -> str:
        """Where a row is, as the user's editor or spreadsheet counts."""
        return f"{self.row_noun} {number}"

    def choose_sheet(self, sheets: list[str], default: str) -> str:
        self.sheets = tuple(sheets)
        sheet = default if self.asked.sheet is None else self.asked.sheet
        if sheet not in sheets:
            raise InputError(f"The file has no data under {sheet!r}. Set sheet to one of: {listing(sheets, 20)}.")
        if self.asked.sheet is None and len(sheets) > 1:
            others = listing([other for other in sheets if other != sheet])
            self.notes.append(f"Read {sheet!r}. The file also holds {others}; set sheet to choose.")
        self.used["sheet"] = sheet
        return sheet
