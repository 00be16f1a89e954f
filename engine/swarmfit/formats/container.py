"""A zip file of one JSON document and its arrays. Nothing in it is ever run: docs/formats.md has the layout."""

import io
import json
import os
import zipfile
import zlib
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from importlib.metadata import version
from typing import Annotated, Any, Literal, TypeVar

import numpy as np
from pydantic import BaseModel, ConfigDict
from pydantic_core import core_schema

from swarmfit.arrays import Floats, Indices
from swarmfit.errors import InputError

FORMAT_VERSION = 2
MAX_UNPACKED_BYTES = 500_000_000
MAX_JSON_BYTES = 50_000_000
# An array is stored once, however often it is named. This many numbers may be named in all.
MAX_NUMBERS = 500_000_000
# What reading a damaged file can raise.
DAMAGE = (
    zipfile.BadZipFile,
    zlib.error,
    OSError,
    EOFError,
    ValueError,
    LookupError,
    TypeError,
    AttributeError,
    ArithmeticError,
    StopIteration,
    RuntimeError,
    MemoryError,
)
MANIFEST = "swarmfit.json"

Kind = Literal["model", "study"]
Fetch = Callable[[str], np.ndarray]


class Document(BaseModel):
    """A part of a file. Its declared types alone decide what is built on reading."""

    model_config = ConfigDict(ser_json_inf_nan="strings", from_attributes=True)


@dataclass(frozen=True)
class _Stored:
    """Tells pydantic to save and fetch an array by name, through the function that is given as its context."""

    dtype: type

    def __get_pydantic_core_schema__(self, source: Any, handler: Any) -> Any:
        def load(value: Any, info: Any) -> Any:
            array = value if isinstance(value, np.ndarray) else info.context(value)
            return array.astype(self.dtype, casting="same_kind", copy=False)

        save = core_schema.plain_serializer_function_ser_schema(lambda array, info: info.context(array), info_arg=True)
        return core_schema.with_info_plain_validator_function(load, serialization=save)


Numbers = Annotated[Floats, _Stored(np.float64)]
Wholes = Annotated[Indices, _Stored(np.intp)]
Content = TypeVar("Content", bound=Document)


def pack(kind: Kind, document: Document) -> bytes:
    buffer = io.BytesIO()
    names: dict[bytes, str] = {}
    sizes: list[int] = []
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:

        def store(array: np.ndarray) -> str:
            sizes.append(array.size)
            np.save(content := io.BytesIO(), np.ascontiguousarray(array), allow_pickle=False)
            if (key := content.getvalue()) not in names:
                names[key] = f"arrays/{len(names)}.npy"
                archive.writestr(names[key], key)
            return names[key]

        content = json.loads(document.model_dump_json(context=store))
        manifest = {
            "format": f"swarmfit {kind}",
            "version": FORMAT_VERSION,
            "written_by": version("swarmfit"),
            "content": content,
        }
        archive.writestr(MANIFEST, json.dumps(manifest, ensure_ascii=False))
        _check_size(archive)
        _check_numbers(sum(sizes))
    return buffer.getvalue()


def holds_a_model(content: bytes) -> bool:
    """Rather than a study. What is wrong with a damaged file is left for `unpack` to say."""
    with suppress(*DAMAGE), zipfile.ZipFile(io.BytesIO(content)) as archive:
        _check_size(archive)
        return bool(json.loads(archive.read(MANIFEST))["format"] == "swarmfit model")
    return False


def unpack(
    source: str | os.PathLike[str] | bytes,
    kind: Kind,
    schema: type[Content],
    migrations: Mapping[int, Callable[[Any, Fetch], Any]],
) -> Content:
    """Each migration takes the content of its version to that of the next."""
    named = 0
    try:
        with zipfile.ZipFile(io.BytesIO(source) if isinstance(source, bytes) else source) as archive:
            _check_size(archive)
            manifest, arrays = json.loads(archive.read(MANIFEST)), {}
            _check_header(manifest, kind)

            def fetch(name: str) -> np.ndarray:
                nonlocal named
                if name not in arrays:  # a name used many times is read once
                    arrays[name] = np.load(io.BytesIO(archive.read(name)), allow_pickle=False)
                array = np.asarray(arrays[name])
                require(array.itemsize == 8 and array.ndim in (1, 2))  # narrower numbers would grow on reading
                _check_numbers(named := named + max(array.size, *array.shape))
                return array

            content = manifest["content"]
            for old in range(manifest["version"], FORMAT_VERSION):
                content = migrations[old](content, fetch)
            return schema.model_validate(content, context=fetch)
    except InputError:
        raise
    except (FileNotFoundError, IsADirectoryError, PermissionError) as error:
        raise InputError(f"{error.filename} cannot be opened: {error.strerror}.") from None
    except DAMAGE:
        raise InputError(f"This is not a Swarmfit {kind} file, or it is damaged.") from None


def require(condition: object) -> None:
    if not condition:
        raise ValueError


@contextmanager
def fitting_together(kind: Kind) -> Iterator[None]:
    """Around the building of what a file holds, each part of which may be sound by itself."""
    try:
        yield
    except (ValueError, LookupError, TypeError, StopIteration):
        raise InputError(f"The {kind} file is damaged: its parts do not fit together.") from None


def _check_numbers(numbers: int) -> None:
    if numbers > MAX_NUMBERS:
        raise InputError(f"The file is too large: it stands for more than {MAX_NUMBERS:,} numbers.")


def _check_size(archive: zipfile.ZipFile) -> None:
    if (
        sum(entry.file_size for entry in archive.infolist()) > MAX_UNPACKED_BYTES
        or archive.getinfo(MANIFEST).file_size > MAX_JSON_BYTES
    ):
        raise InputError(
            f"The file is too large: the limits are {MAX_UNPACKED_BYTES // 10**6} MB unpacked, and "
            f"{MAX_JSON_BYTES // 10**6} MB of text."
        )


def _check_header(manifest: Any, kind: Kind) -> None:
    if manifest["version"] > FORMAT_VERSION:
        raise InputError(
            f"The file has format version {manifest['version']:g}, from a newer Swarmfit. Upgrade to open it."
        )
    other = "study" if kind == "model" else "model"
    if manifest["format"] == f"swarmfit {other}":
        raise InputError(f"This file holds a {other}, not a {kind}. Both open on the dashboard's Data screen.")
    if manifest["format"] != f"swarmfit {kind}" or manifest["version"] < 1:
        raise ValueError
