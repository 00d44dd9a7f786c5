"""Read a text file in the encodings that editors and spreadsheets save."""

import codecs
from pathlib import Path

from ledgerbench_adapter import limits
from ledgerbench_adapter.errors import InputError

# UTF-32 first: its little-endian mark begins with UTF-16's.
_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
    (codecs.BOM_UTF8, "utf-8-sig"),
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
    for encoding in _encodings(content):
        try:
            text = content.decode(encoding)
        except UnicodeError:
            continue
        if "\0" not in text:
            return text.replace("\r\n", "\n").replace("\r", "\n")
    raise InputError(f"{name} is not text in UTF-8, UTF-16 or Windows-1252. Save it as UTF-8.")


def _encodings(content: bytes) -> tuple[str, ...]:
    for mark, encoding in _MARKS:
        if content.startswith(mark):
            return (encoding,)
    if content[:2].count(0) == 1:
        return ("utf-16-be" if content[0] == 0 else "utf-16-le",)
    return "utf-8", "cp1252"
