"""The record of how one file was read."""

from dataclasses import dataclass, field
from typing import Any

from swarmfit.errors import InputError
from swarmfit.notes import Note, note
from swarmfit.words import listing

from .known import Known
from .options import ReadOptions
from .spellings import Texts, as_typed


@dataclass
class Reading:
    """One file being read: what was asked for, and what each step settled on and has to tell."""

    asked: ReadOptions
    known: Known = field(default_factory=Known)
    used: dict[str, Any] = field(default_factory=dict)
    notes: list[Note] = field(default_factory=list)
    sheets: tuple[str, ...] = ()
    durations: list[str] = field(default_factory=list)
    row_noun: str = "row"

    @property
    def missing(self) -> set[str]:
        return {code.strip().lower() for code in self.asked.missing}

    def columns_with(self, kind: str) -> tuple[str, ...]:
        return tuple(each.values["column"] for each in self.notes if each.kind == kind)

    def tell(self, kind: str, /, **values: Any) -> None:
        self.notes.append(note(kind, **values))

    def quote(self, cells: Texts, count: int = 0) -> dict[str, Any]:
        """The first few of `count` texts and where they are, as a note holds them."""
        first = [[line, as_typed(text)[:100]] for line, text in zip(cells.index[:5].tolist(), cells, strict=False)]
        return {"noun": self.row_noun, "first": first, "count": count or len(cells)}

    def place(self, number: object) -> str:
        """Where a row is, as the user's editor or spreadsheet counts."""
        return f"{self.row_noun} {number}"

    def choose_sheet(self, sheets: list[str], default: str) -> str:
        self.sheets = tuple(sheets)
        sheet = default if self.asked.sheet is None else self.asked.sheet
        if sheet not in sheets:
            raise InputError(f"The file has no data under {sheet!r}. Set sheet to one of: {listing(sheets, 20)}.")
        if self.asked.sheet is None and len(sheets) > 1:
            self.tell("sheet_chosen", sheet=sheet, others=[other for other in sheets if other != sheet])
        self.used["sheet"] = sheet
        return sheet
