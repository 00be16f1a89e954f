"""Writing a file without losing another."""

import os
import secrets
import stat
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from itertools import combinations, product
from pathlib import Path
from typing import BinaryIO

from swarmfit.errors import InputError


def check_outputs(outputs: Iterable[Path | None], reads: Iterable[Path | None]) -> None:
    """Before the work, so that neither it nor a file is lost to a mistyped path."""
    paths = list(filter(None, outputs))
    for output, read in product(paths, filter(None, reads)):
        if _is_same(output, read):
            raise InputError(f"{output} is one of the files being read. Write to another.")
    for one, other in combinations(paths, 2):
        if _is_same(one, other):
            raise InputError(f"Two outputs would both be written to {other}. Give each its own file.")
    for path in paths:
        with _explained(path):
            if not _is_stream(path):
                with _beside(Path(os.path.realpath(path))):
                    pass


def write_atomically(path: str | os.PathLike[str], content: bytes) -> None:
    """The file is the old one or the new one, whole, whatever happens meanwhile. A link is followed."""
    with _explained(path):
        if _is_stream(Path(path)):
            Path(path).write_bytes(content)
            return
        with _beside(destination := Path(os.path.realpath(path))) as file:
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
            file.close()
            os.replace(file.name, destination)


def _is_same(one: Path, other: Path) -> bool:
    with suppress(OSError):  # one of them is yet to be made
        return one.samefile(other)
    return os.path.normcase(os.path.realpath(one)) == os.path.normcase(os.path.realpath(other))


def _is_stream(path: Path) -> bool:
    return path.is_char_device() or path.is_fifo()


@contextmanager
def _beside(destination: Path) -> Iterator[BinaryIO]:
    """A temporary file with the destination's permissions. One from another folder would carry that folder's."""
    old = None
    with suppress(FileNotFoundError), destination.open("r+b"):  # fails on a folder, or a file that is protected
        old = destination.stat()
    temporary = destination.with_name(f".swarmfit-{secrets.token_hex(8)}")
    try:
        with open(temporary, "xb", opener=lambda name, flags: os.open(name, flags, 0o600 if old else 0o666)) as file:
            if old:
                with suppress(AttributeError, OSError):  # only some systems, and some users, can
                    os.chown(temporary, old.st_uid, old.st_gid)
                temporary.chmod(stat.S_IMODE(old.st_mode))
            yield file
    finally:
        temporary.unlink(missing_ok=True)


@contextmanager
def _explained(path: str | os.PathLike[str]) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise InputError(f"{path} cannot be written: {error.strerror}.") from None
