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
    text = _decoded(content).replace("\r\n", "\n").replace("\r", "\n")
    if (position := text.find("\0")) >= 0:
        line = text.count("\n", 0, position) + 1
        raise InputError(
            f"{name}, line {line}: this is not text in UTF-8, UTF-16 or Windows-1252. "
            "Remove any stray or cut character there, and save the file as UTF-8."
        )
    return text


def _decoded(content: bytes) -> str:
    """Where the content stops being text, the result has a NUL."""
    if encoding := _wide_encoding(content):
        return _decoded_as(content, encoding)
    content = content.removeprefix(codecs.BOM_UTF8)
    try:
        return content.decode()
    except UnicodeError:
        # Line by line, since one program may have added to what another wrote.
        return "".join(map(_decoded_line, content.splitlines(keepends=True)))


def _decoded_line(line: bytes) -> str:
    try:
        return line.decode()
    except UnicodeError:
        return _decoded_as(line, "cp1252")


def _decoded_as(content: bytes, encoding: str) -> str:
    try:
        return content.decode(encoding)
    except UnicodeDecodeError as error:
        return content[: error.start].decode(encoding, "ignore") + "\0"


def _wide_encoding(content: bytes) -> str | None:
    for mark, encoding in _MARKS:
        if content.startswith(mark):
            return encoding
    if content[:2].count(0) == 1:
        return "utf-16-be" if content[0] == 0 else "utf-16-le"
    return None
