"""Keep a folder's files whole, as a set, while they are being replaced."""

import os
import shutil
import tempfile
from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager, suppress
from itertools import count
from pathlib import Path

from ledgerbench_adapter.formats.files.writing import WriteError, explained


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
