"""A message as a row of passages: sentences, list items, tables and queries."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

from markdown_it import MarkdownIt
from markdown_it.tree import SyntaxTreeNode

from ledgerbench_adapter.english.numbers import plain_text
from ledgerbench_adapter.english.phrasing import SMALL_NUMBERS
from ledgerbench_adapter.english.sentences import plain

_PARSER = MarkdownIt("commonmark", {"html": False}).enable("table")
# Chat tools take a fence anywhere in a line; Markdown takes one only on a line of its own.
_FENCED = re.compile(
    r"`{3,}(?:(?!select\b|with\b)([\w+-]*)[ \t]*\r?\n|sql )?(.*?)`{3,}", re.I | re.S
)
_TAGS = re.compile(r"<summary>.{0,200}?</summary>|</?(?:details|p|div)(?: \w+)?>", re.S)
_STRESS_TAG = re.compile(r"</?(?:b|strong)>")
_SQL = re.compile(
    r"(?:\s|\(|--.*\n|/\*.*?\*/)*(?:select\s|with\s[^(]{1,200}\bas\s*\("
    r"|\{\{\s*semantic_layer)",
    re.I,
)
_SQL_MARK = re.compile(r"[(*=_;]|\b(?:SELECT|FROM)\b|\bfrom\s+\S+\s*$")
_SQL_LINE = re.compile(r"^(?:(?i:sql|query): *)?(?=SELECT\s|WITH\s|select\s|with \w+ as\b)", re.M)
_SQL_GOES_ON = re.compile(
    r"[\s(),]|--|[A-Z]{2,}\b|(?:select|from|where|join|left|inner|group|order|union|\w+ as \()"
)
_SENTENCE_END = re.compile(
    r"(?<=[.!?])(?<!\bvs\.)(?<!\b[A-Z][a-z]\.)(\**) +(?=[*\"(]*[A-Z\d$€£])|(?<=[?!]) +"
    r"|(?:[,;]| ?[—–]| -) ?(?=(?:want|shall I|let me know) )"
)
_BULLET = re.compile(r"^(?:[^\w\s$€£¥*\"'(~≈+-]+|:\w+:) +")
# Smaller numbers are as often mere words, as in "two ways".
_TEENS = ["thirteen", "fourteen", "fifteen", "sixteen", "seventeen", "eighteen", "nineteen"]
_TENS = ["twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety"]
_LARGE = dict(zip([*_TEENS, *_TENS], [*range(13, 20), *range(20, 100, 10)], strict=True))
_IN_WORDS = re.compile(
    rf"(?<!and )(?<!hundred )\b({'|'.join(_LARGE)})"
    r"(?:[- ](one|two|three|four|five|six|seven|eight|nine))?\b(?!-)",
    re.IGNORECASE,
)
_UNIT = re.compile(r"\((?:in |[A-Z]{3} |[$€£] ?)*(%|[Kk]|M|thousand|million|billion)s?\)")
_RANK = re.compile(r"#|no\.?|rank|position|place|", re.I)

Kind = Literal["sentence", "item", "table", "query"]


@dataclass(frozen=True)
class Passage:
    kind: Kind
    text: str
    block: int
    """Shared by the passages of one paragraph or list."""
    stressed: tuple[str, ...] = ()
    rows: tuple[tuple[str, ...], ...] = ()
    """Of a table, with its header first."""

    @cached_property
    def plain(self) -> str:
        """As figures and labels are read."""
        return plain_text(self.text)

    @cached_property
    def words(self) -> str:
        """As patterns of wording are read."""
        return plain(self.text)


def passages(message: str) -> list[Passage]:
    message = _STRESS_TAG.sub("**", _TAGS.sub("\n\n", message))
    message = _FENCED.sub(r"\n\n```\1\n\2\n```\n\n", message)
    if "```" not in message:
        message = _with_sql_fenced(message)
    blocks = SyntaxTreeNode(_PARSER.parse(message)).children
    return [each for n, block in enumerate(blocks) for each in _read(block, n, "sentence")]


def _is_sql(text: str) -> bool:
    return bool(_SQL.match(text) and _SQL_MARK.search(text))


def _with_sql_fenced(message: str) -> str:
    """Bare SQL runs on over blank lines, until a paragraph of prose."""
    found = _SQL_LINE.search(message)
    start, end = (0, 0) if _SQL.match(message) else found.span() if found else (None, None)
    first, *rest = message[end:].split("\n\n")
    while rest and _SQL_GOES_ON.match(rest[0]) and not first.rstrip().endswith(";"):
        first += f"\n\n{rest.pop(0)}"
    if start is None or not _is_sql(first):
        return message
    return "\n\n".join((message[:start], f"```\n{first}\n```", *rest))


def _read(node: SyntaxTreeNode, block: int, kind: Kind) -> Iterator[Passage]:
    if node.type in ("fence", "code_block"):
        yield from _code(node.content.strip(), block)
    elif node.type == "table":
        rows = (each for each in node.walk() if each.type == "tr")
        yield _table([[_inline(cell) for cell in row.children] for row in rows], block)
    elif node.type == "inline":
        spans = [each.content for each in node.walk() if each.type == "code_inline"]
        queries = [each for each in spans if _is_sql(each) and " from " in each.lower()]
        text = _inline(node)
        for query in queries:
            text = text.replace(query, "")
        for line in text.splitlines():
            bare = _BULLET.sub("", line.strip())
            yield from _sentences(bare, block, kind if bare == line.strip() else "item")
        yield from (Passage("query", each, block) for each in queries)
    else:
        for child in node.children:
            yield from _read(child, block, "item" if node.type == "list_item" else kind)


def _code(code: str, block: int) -> Iterator[Passage]:
    """SQL, or else its printed output."""
    if _is_sql(code):
        statements = re.split(r";[ \t]*(?:--.*)?\n", code)
        parts = statements if all(map(_is_sql, statements)) else [code]
        yield from (Passage("query", each.strip().rstrip("; \n"), block) for each in parts)
    elif not code.startswith(("{", "[")):
        lines = (line.strip(" |│") for line in code.splitlines() if re.search(r"\w", line))
        yield from (Passage("item", " ".join(each.split()), block) for each in lines)


def _inline(node: SyntaxTreeNode) -> str:
    """Its text, with emphasis of any kind as `**`."""
    if node.type in ("softbreak", "hardbreak"):
        return "\n"
    text = "".join(map(_inline, node.children)) if node.children else node.content
    return f"**{text.replace('**', '')}**" if node.type in ("strong", "em") else text


def _sentences(line: str, block: int, kind: Kind) -> Iterator[Passage]:
    for text in _SENTENCE_END.sub("\\1\n", _IN_WORDS.sub(_in_digits, line)).splitlines():
        if re.search(r"\w", text):
            yield Passage(kind, text.replace("**", "").strip(), block, _stressed(text))


def _in_digits(match: re.Match[str]) -> str:
    return str(_LARGE[match[1].lower()] + SMALL_NUMBERS.get((match[2] or "").lower(), 0))


def _stressed(text: str) -> tuple[str, ...]:
    return tuple(map(plain_text, text.split("**")[1::2]))


def _table(cells: Sequence[Sequence[str]], block: int) -> Passage:
    rows = [tuple(cell.replace("**", "") for cell in row) for row in cells]
    places = [row[0].rstrip(".") for row in rows[1:]]
    if len(rows[0]) > 1 and _RANK.fullmatch(rows[0][0]) and places[:1] == ["1"]:
        rows = [row[1:] for row in rows]
    rows[1:] = [tuple(map(_with_unit, row, rows[0])) for row in rows[1:]]
    stressed = tuple(each for row in cells for cell in row for each in _stressed(cell))
    return Passage("table", as_markdown(rows), block, stressed, tuple(rows))


def _with_unit(cell: str, heading: str) -> str:
    """A scale or a percent sign that the heading gives for its whole column."""
    unit = _UNIT.search(heading)
    is_bare = re.fullmatch(r"[-$€£]*[\d,.]+", cell)
    return f"{cell} {unit[1]}" if unit and is_bare else cell


def as_markdown(rows: Sequence[Sequence[str]]) -> str:
    ruled = (rows[0], ["---"] * len(rows[0]), *rows[1:])
    return "\n".join(f"| {' | '.join(row)} |" for row in ruled)
