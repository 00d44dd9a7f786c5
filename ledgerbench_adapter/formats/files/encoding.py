"""Read a text file in the encodings that editors and spreadsheets save."""

import math
from pathlib import Path

from charset_normalizer import from_bytes

from ledgerbench_adapter import limits
from ledgerbench_adapter.errors import InputError

# In order of preference. The library's own ranking takes some short UTF-8 files for Windows-1252.
_ENCODINGS = ["utf_8", "utf_16", "utf_32", "cp1252"]
_NOT_TEXT = (
    "this is not text in UTF-8, Windows-1252, or UTF-16 with a byte-order mark. "
    "Remove any stray character, and save the file as UTF-8."
)


def read_text(path: Path) -> str:
    """The file's text, with every line ending as a line feed."""
    return decode(read_bytes(path), str(path))


def read_bytes(path: Path) -> bytes:
    too_large = InputError(f"{path} is over {limits.MAX_FILE_BYTES:,} bytes. Split it.")
    try:
        if path.stat().st_size > limits.MAX_FILE_BYTES:
            raise too_large
        with path.open("rb") as file:
            # A pipe has no size until it is read.
            content = file.read() if path.is_file() else file.read(limits.MAX_FILE_BYTES + 1)
    except OSError as error:
        raise InputError(f"{path} cannot be read: {error.strerror}. Check the path.") from error
    if len(content) > limits.MAX_FILE_BYTES:
        raise too_large
    return content


def decode(content: bytes, name: str) -> str:
    # No threshold: a file of codes and figures is text, however little it looks like a language.
    readings = from_bytes(content, cp_isolation=_ENCODINGS, threshold=math.inf)
    best = min(readings, key=lambda each: _ENCODINGS.index(each.encoding), default=None)
    if best is None:
        raise InputError(f"{name}: {_NOT_TEXT}")
    text = str(best).replace("\r\n", "\n").replace("\r", "\n")
    if (position := text.find("\0")) >= 0:
        line = text.count("\n", 0, position) + 1
        raise InputError(f"{name}, line {line}: {_NOT_TEXT}")
    return text
