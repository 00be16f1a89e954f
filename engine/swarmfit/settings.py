"""The base of every group of settings: frozen, strict about names, and plain in its complaints."""

import tomllib
from pathlib import Path
from typing import Annotated, Any, Self

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from swarmfit.errors import InputError

Seed = Annotated[int, Field(ge=0, le=10**9)]
# TOML has no null, and a pair of limits may need one.
NOTHING = "none"


class Settings(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)

    @classmethod
    def checked(cls, values: dict[str, Any]) -> Self:
        try:
            return cls.model_validate(values)
        except ValidationError as error:
            first = error.errors()[0]
            if first["type"] == "value_error":
                raise InputError(str(first["ctx"]["error"])) from None
            name = ".".join(str(part) for part in first["loc"] if "[" not in str(part))
            reason = first["msg"].replace("Input should", "it should")
            raise InputError(f"{name} cannot be {first['input']!r:.60}: {reason}.") from None

    def changed(self, **changes: Any) -> Self:
        return self.checked(dict(self) | changes)


def read_toml(source: Path | bytes) -> dict[str, Any]:
    try:
        return tomllib.loads((source.read_bytes() if isinstance(source, Path) else source).decode("utf-8-sig"))
    except (OSError, ValueError) as error:
        raise InputError(f"{source if isinstance(source, Path) else 'That'} cannot be read as TOML: {error}") from None
