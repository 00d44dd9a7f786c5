"""The little Markdown that the rulebook needs. A project's own text never adds structure to it."""

import re
from collections.abc import Iterable

_LINE_COMMENT = re.compile(r"('(?:[^']|'')*')|--[^\n]*")


def section(heading: str, *blocks: str) -> str:
    """Nothing at all where every block is empty."""
    body = "\n\n".join(filter(None, blocks))
    return f"{heading}\n\n{body}" if body else ""


def bullets(lines: Iterable[str]) -> str:
    return "\n".join(f"- {one_line(line)}" for line in dict.fromkeys(lines) if line.strip())


def sentence(text: str) -> str:
    text = one_line(text).lstrip("# ")
    return text if not text or text[-1] in ".?!:" else f"{text}."


def code(text: str) -> str:
    return f"`` {text} ``" if "`" in text else f"`{text}`"


def one_line(text: str) -> str:
    # Runs of spaces are kept, since they may be inside a SQL string.
    return " ".join(filter(None, map(str.strip, text.splitlines())))


def one_line_sql(text: str) -> str:
    """On one line, where a line comment would swallow the rest."""
    return one_line(_LINE_COMMENT.sub(lambda match: match[1] or "", text))
