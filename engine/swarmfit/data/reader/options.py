"""What a user can say about a file."""

from typing import Any, Literal

from pydantic import BaseModel, ConfigDict, NonNegativeInt, ValidationError, field_validator

from swarmfit.errors import InputError

WHITESPACE = "whitespace"


class ReadOptions(BaseModel):
    """How to read a file. None means "work it out"."""

    model_config = ConfigDict(frozen=True, extra="forbid", coerce_numbers_to_str=True)

    sheet: str | None = None
    encoding: str | None = None
    separator: str | None = None
    decimal: Literal[".", ","] | None = None
    header_row: NonNegativeInt | None = None
    day_first: bool | None = None
    transpose: bool | None = None
    missing: tuple[str, ...] = ()

    def __init__(self, **options: Any) -> None:
        try:
            super().__init__(**options)
        except ValidationError as error:
            first = error.errors()[0]
            cause = first["msg"].removeprefix("Value error, ")
            raise InputError(f"The option {first['loc'][0]} cannot be {first['input']!r}. {cause}.") from None

    @field_validator("encoding")
    @classmethod
    def _known_encoding(cls, encoding: str | None) -> str | None:
        try:
            "a".encode("utf-8" if encoding is None else encoding)
        except (LookupError, ValueError):
            raise ValueError("Name an encoding such as utf-8, cp1252 or gbk") from None
        return encoding

    @field_validator("separator")
    @classmethod
    def _one_character(cls, separator: str | None) -> str | None:
        if separator is None:
            return None
        separator = {"tab": "\t", "\\t": "\t", " ": WHITESPACE}.get(separator, separator)
        if separator != WHITESPACE and (len(separator) != 1 or separator in '"\r\n\0'):
            raise ValueError(f"Give one character, or {WHITESPACE!r}")
        return separator

    @field_validator("missing", mode="before")
    @classmethod
    def _several_codes(cls, codes: object) -> object:
        if codes is None:
            return ()
        return (codes,) if isinstance(codes, str | int | float) else codes
