"""Writes that leave the earlier file, or a folder's earlier files, whole when they fail."""

import os
import shutil
import tempfile
import uuid
from collections.abc import Collection, Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from itertools import count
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


@contextmanager
def restored_on_failure(
    folder: Path, names: Collection[str], aside: Mapping[str, str]
) -> Iterator[None]:
    """Put `names` back as they were if a write fails. They may be replaced, never edited.

    The new files in `aside` may have cost money, so they are kept under their other name.
    """
    with explained(Path("The temporary folder (TMPDIR)")):
        # Not in `folder`, where an agent could read them.
        kept = Path(tempfile.mkdtemp(prefix="ledgerbench-"))
    is_whole = True
    try:
        with explained(kept):
            for name in (name for name in names if (folder / name).is_file()):
                _link(folder / name, kept / name)
        try:
            yield
        except WriteError as error:
            is_whole = False
            note = "".join(_set_aside(folder / old, folder / new) for old, new in aside.items())
            try:
                _restore(folder, kept, names)
            except OSError:
                raise WriteError(f"{error} The earlier results are in {kept}.{note}") from error
            is_whole = True
            raise WriteError(f"{error} The earlier results are as they were.{note}") from error
    finally:
        if is_whole:
            shutil.rmtree(kept, ignore_errors=True)


def keep_a_copy(path: Path) -> Path:
    """Under a name that is not taken. `path` may then be replaced, never edited."""
    names = (f"{path.name}.bak{number or ''}" for number in count())
    copy = next(path.with_name(name) for name in names if not os.path.lexists(path.with_name(name)))
    with explained(copy):
        _link(path, copy)
    return copy


def _link(source: Path, target: Path) -> None:
    try:
        # A second name takes no space, which matters most when the disk is nearly full.
        os.link(source, target)
    except OSError:
        shutil.copy2(source, target)


def _set_aside(log: Path, aside: Path) -> str:
    with suppress(OSError):
        if log.stat().st_size:
            os.replace(log, aside)
            return f" The new replies are in {aside.name}."
    return ""


def _restore(folder: Path, kept: Path, names: Collection[str]) -> None:
    # All are removed first, to make room where the earlier ones come back as copies.
    for name in names:
        if (folder / name).is_file():
            (folder / name).unlink()
    for path in kept.iterdir():
        _link(path, folder / path.name)
