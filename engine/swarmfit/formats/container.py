"""A zip file of one JSON document and its arrays. Nothing in it is ever run: docs/formats.md has the layout."""

import io
import json
import os
import zipfile
import zlib
from importlib.metadata import version
from typing import Any, Literal, TypeVar

import numpy as np
from pydantic import BaseModel, ConfigDict

from swarmfit.errors import InputError

FORMAT_VERSION = 1
MAX_UNPACKED_BYTES = 500_000_000
MAX_JSON_BYTES = 50_000_000
MANIFEST = "swarmfit.json"

Kind = Literal["model", "study"]


class Document(BaseModel):
    """What a file holds. Its declared types alone decide what is built on reading."""

    model_config = ConfigDict(ser_json_inf_nan="strings")


Content = TypeVar("Content", bound=Document)


def pack(kind: Kind, document: Document) -> bytes:
    buffer = io.BytesIO()
    names: dict[bytes, str] = {}
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:

        def store(array: np.ndarray) -> str:
            content = io.BytesIO()
            np.save(content, array, allow_pickle=False)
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
    return buffer.getvalue()


def unpack(source: str | os.PathLike[str] | bytes, kind: Kind, schema: type[Content]) -> Content:
    try:
        with zipfile.ZipFile(io.BytesIO(source) if isinstance(source, bytes) else source) as archive:
            _check_size(archive)
            manifest, arrays = json.loads(archive.read(MANIFEST)), {}
            _check_header(manifest, kind)

            def fetch(name: str) -> np.ndarray:
                if name not in arrays:  # a name used many times is read once
                    arrays[name] = np.load(io.BytesIO(archive.read(name)), allow_pickle=False)
                return np.asarray(arrays[name])

            return schema.model_validate(manifest["content"], context=fetch)
    except InputError:
        raise
    except (FileNotFoundError, IsADirectoryError, PermissionError) as error:
        raise InputError(f"{error.filename} cannot be opened: {error.strerror}.") from None
    except (
        zipfile.BadZipFile,
        zlib.error,
        OSError,
        EOFError,
        ValueError,
        LookupError,
        TypeError,
        RuntimeError,
        MemoryError,
    ):
        raise InputError(f"This is not a Swarmfit {kind} file, or it is damaged.") from None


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
        raise InputError(
            f"This file holds a {other}, not a {kind}. A study opens on the Data screen, and a model with swarmfit "
            "predict."
        )
    if manifest["format"] != f"swarmfit {kind}" or manifest["version"] < 1:
        raise ValueError
