"""Find a part of a plan in the text. sqlglot records where names are, but not clauses."""

from bisect import bisect_right
from functools import lru_cache

import sqlglot
from sqlglot import exp
from sqlglot.tokenizer_core import TokenType

_JOIN_WORDS = frozenset(
    ["left", "right", "full", "inner", "outer", "cross", "natural", "asof", "semi", "anti"]
)
_STARTS = (TokenType.JOIN, TokenType.COMMA, TokenType.FROM)
_ENDS = frozenset(
    [
        *("join", ",", ";", "where", "group by", "having", "qualify", "window", "order by"),
        *("limit", "union", "intersect", "except"),
    ]
)
_DEPTH = {
    TokenType.L_PAREN: 1,
    TokenType.L_BRACKET: 1,
    TokenType.R_PAREN: -1,
    TokenType.R_BRACKET: -1,
}


def span_of(node: exp.Expr, sql: str, dialect: str) -> tuple[int, int] | None:
    """Half-open offsets of a whole call or join, or None if it was not written as such."""
    return _tokens_of(sql, dialect).span(node)


def locate(node: exp.Expr | None) -> tuple[int, int] | None:
    """From the first to the last name or literal of `node`, as offsets into the SQL."""
    parts = list(node.walk()) if node else []
    places = [each.meta for each in parts if "start" in each.meta and each.arg_key != "table"]
    # A table's name that was not written beside its column keeps the place that it was copied from.
    starts = {each["start"] for each in places}
    tables = (each.meta for each in parts if each.arg_key == "table")
    places += [each for each in tables if each.get("end", -9) + 2 in starts]
    if not places:
        return None
    return min(each["start"] for each in places), max(each["end"] for each in places) + 1


class _Tokens:
    def __init__(self, sql: str, dialect: str) -> None:
        self._sql = sql
        self._tokens = sqlglot.tokenize(sql, dialect=dialect)
        self._starts = [token.start for token in self._tokens]

    def span(self, node: exp.Expr) -> tuple[int, int] | None:
        if isinstance(node, exp.Join | exp.Lateral):
            return self._join(node.this if isinstance(node, exp.Join) else node)
        first = self._token_of(node)
        if first is None:
            return None
        if "start" not in node.meta:
            # Only an argument's place is known: go back to the bracket that opens the call.
            while first > 0 and self._word(first + 1) != "(":
                first -= 1
        last, depth = first + 1, 0
        while last < len(self._tokens) and (depth := depth + self._step(last)) > 0:
            last += 1
        return self._offsets(first, last)

    def _join(self, item: exp.Expr) -> tuple[int, int] | None:
        alias = item.args.get("alias")
        anchor = self._token_of(alias) if alias else None
        if anchor is None and (anchor := self._token_of(item)) is None:
            return None
        first, depth = anchor, 0
        while first > 0 and (depth < 0 or self._tokens[first].token_type not in _STARTS):
            depth += self._step(first)
            first -= 1
        if self._word(first) != "join":
            first += 1
        while self._word(first - 1) in _JOIN_WORDS:
            first -= 1
        last, depth = first, 0
        while last + 1 < len(self._tokens) and (depth := depth + self._step(last + 1)) >= 0:
            word = self._word(last + 1)
            ends = word in _ENDS or (word in _JOIN_WORDS and self._word(last + 2) != "(")
            if ends and depth == 0 and last >= anchor:
                break
            last += 1
        return self._offsets(first, last)

    def _token_of(self, node: exp.Expr) -> int | None:
        starts = [each.meta["start"] for each in node.walk() if "start" in each.meta]
        start = node.meta.get("start", min(starts, default=None))
        return None if start is None else bisect_right(self._starts, start) - 1

    def _word(self, index: int) -> str:
        if not 0 <= index < len(self._tokens):
            return ""
        token = self._tokens[index]
        return " ".join(self._sql[token.start : token.end + 1].lower().split())

    def _step(self, index: int) -> int:
        return _DEPTH.get(self._tokens[index].token_type, 0)

    def _offsets(self, first: int, last: int) -> tuple[int, int]:
        return self._tokens[first].start, self._tokens[min(last, len(self._tokens) - 1)].end + 1


@lru_cache(maxsize=2)
def _tokens_of(sql: str, dialect: str) -> _Tokens:
    """The statements of one script share its text."""
    return _Tokens(sql, dialect)
