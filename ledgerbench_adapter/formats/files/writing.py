"""Writes that leave the earlier file whole when they fail."""

import os
import uuid
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from pydantic import BaseModel

from ledgerbench_adapter.errors import InputError


class WriteError(InputError):
    """The disk is full, or the place is read-only."""


def write_text(path: Path, text: str) -> None:
    write_pieces(path, [text])


def write_pieces(path: Path, pieces: Iterable[str]) -> None:
    """Write text as it is made, so that a large file is never whole in memory."""
    with (
        _replacing(path) as destination,
        destination.open("w", encoding="utf-8", errors="replace", newline="") as file,
    ):
        file.writelines(pieces)


def write_bytes(path: Path, content: bytes) -> None:
    with _replacing(path) as destination:
        destination.write_bytes(content)


def write_lines(path: Path, records: Iterable[BaseModel], *, sparse: bool = False) -> None:
    """Write JSON Lines, one at a time. `sparse` leaves out the fields that hold their default."""
    with _replacing(path) as destination, destination.open("wb") as file:
        for record in records:
            file.write(record.model_dump_json(exclude_defaults=sparse).encode() + b"\n")


def make_ignored_folder(path: Path) -> None:
    """A folder that we make holds warehouse rows, which do not belong in git."""
    if not path.is_dir():
        write_text(path / ".gitignore", "*\n")


def drafts_of(path: Path) -> list[Path]:
    """The half-written copies of `path` that a killed process left."""
    return list(path.parent.glob(f".{path.name}.{'[0-9a-f]' * 32}"))


@contextmanager
def _replacing(path: Path) -> Iterator[Path]:
    """Where to write, so that `path` changes only once all of it is written."""
    with explained(path):
        if path.exists() and not path.is_file():
            # A device or a pipe, such as /dev/stdout, cannot be replaced.
            yield path
            return
        path.parent.mkdir(parents=True, exist_ok=True)
        draft = path.with_name(f".{path.name}.{uuid.uuid4().hex}")
        try:
            yield draft
            os.replace(draft, path)
        finally:
            with suppress(OSError):
                draft.unlink()


@contextmanager
def explained(path: Path) -> Iterator[None]:
    """Turn a failure to write `path` into a message."""
    try:
        yield
    except OSError as error:
        raise WriteError(
            f"{path} cannot be written: {error.strerror or error}. "
            "Free some space, or choose a folder that you can write to."
        ) from error
