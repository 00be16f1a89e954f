"""What a user can say about a file."""

from typing import Any, Literal

from pydantic import ConfigDict, NonNegativeInt, field_validator

from swarmfit.settings import Settings

WHITESPACE = "whitespace"


class ReadOptions(Settings):
    """How to read a file. None means "work it out"."""

    model_config = ConfigDict(coerce_numbers_to_str=True)

    sheet: str | None = None
    encoding: str | None = None
    separator: str | None = None
    decimal: Literal[".", ","] | None = None
    header_row: NonNegativeInt | None = None
    day_first: bool | None = None
    transpose: bool | None = None
    missing: tuple[str, ...] = ()

    def for_other_files(self) -> dict[str, Any]:
        """What was said of numbers, dates and codes holds for a test file, or for rows to predict, too."""
        return self.model_dump(include={"decimal", "day_first", "missing"})

    @field_validator("encoding")
    @classmethod
    def _known_encoding(cls, encoding: str | None) -> str | None:
        try:
            "a".encode("utf-8" if encoding is None else encoding)
        except (LookupError, ValueError):
            raise ValueError(
                f"There is no encoding named {encoding!r}. Name one such as utf-8, cp1252 or gbk."
            ) from None
        return encoding

    @field_validator("separator")
    @classmethod
    def _one_character(cls, separator: str | None) -> str | None:
        if separator is None:
            return None
        separator = {"tab": "\t", "\\t": "\t", " ": WHITESPACE}.get(separator, separator)
        if separator != WHITESPACE and (len(separator) != 1 or separator in '"\r\n\0'):
            raise ValueError(f"The separator cannot be {separator!r}. Give one character, or {WHITESPACE!r}.")
        return separator

    @field_validator("missing", mode="before")
    @classmethod
    def _several_codes(cls, codes: object) -> object:
        if codes is None:
            return ()
        return (codes,) if isinstance(codes, str | int | float) else codes
