"""Keep a folder's files whole, as a set, while they are being replaced."""

import os
import shutil
from collections.abc import Collection, Iterator
from contextlib import contextmanager, suppress
from itertools import count
from pathlib import Path

from ledgerbench_adapter.files.writing import WriteError, explained


@contextmanager
def restored_on_failure(folder: Path, names: Collection[str], log: str) -> Iterator[None]:
    """Put `names` back as they were if a write fails. They may be replaced, never edited.

    A new `log` may have cost money, so it is kept beside the earlier one.
    """
    kept = folder / ".earlier"
    shutil.rmtree(kept, ignore_errors=True)
    is_whole = True
    try:
        with explained(folder):
            kept.mkdir()
            for name in (name for name in names if (folder / name).is_file()):
                _link(folder / name, kept / name)
        try:
            yield
        except WriteError as error:
            is_whole = False
            with explained(folder):
                note = _set_aside(folder / log, kept / log) if log in names else ""
                _restore(folder, kept, names)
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


def _set_aside(log: Path, earlier: Path) -> str:
    aside = log.with_suffix(f".unfinished{log.suffix}")
    with suppress(OSError):
        if log.stat().st_size and not (earlier.exists() and log.samefile(earlier)):
            os.replace(log, aside)
            return f" The new replies are in {aside.name}."
    return ""


def _restore(folder: Path, kept: Path, names: Collection[str]) -> None:
    for name in names:
        if (kept / name).exists():
            os.replace(kept / name, folder / name)
        elif (folder / name).is_file():
            (folder / name).unlink()
