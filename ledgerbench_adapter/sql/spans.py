"""Find a part of a plan in the text. sqlglot records where names are, but not clauses."""

from bisect import bisect_right
from collections.abc import Collection, Iterator
from functools import lru_cache
from itertools import islice

import sqlglot
from sqlglot import exp
from sqlglot.errors import SqlglotError
from sqlglot.tokenizer_core import TokenType

from ledgerbench_adapter.errors import QueryError
from ledgerbench_adapter.sql.bounded import parse_tokens
from ledgerbench_adapter.sql.plan import visible_cte

Span = tuple[int, int]
"""Half-open offsets into the SQL. An empty one is the place where something is missing."""

# How far an expression may reach beyond its names and literals, and how long it may be.
_MAX_REACH = 8
_MAX_TOKENS = 400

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
_AFTER_WHERE = _ENDS - {"join", ",", "where"} | {"fetch", "offset"}
_DEPTH = {
    TokenType.L_PAREN: 1,
    TokenType.L_BRACKET: 1,
    TokenType.R_PAREN: -1,
    TokenType.R_BRACKET: -1,
}


def span_of(node: exp.Expr, sql: str, dialect: str) -> tuple[int, int] | None:
    """Half-open offsets of a whole call or join, or None if it was not written as such."""
    return _tokens_of(sql, dialect).span(node)


class Marker:
    """Places in one query to show a reader. Each is None where it is not certain."""

    def __init__(self, sql: str, dialect: str) -> None:
        self._tokens = _tokens_of(sql, dialect)

    def clause(self, node: exp.Expr | None) -> Span | None:
        """A whole condition or aggregate."""
        if node and isinstance(node.parent, exp.Filter) and node.arg_key == "this":
            node = node.parent
        return self._tokens.expression(node) if node else None

    def table(self, node: exp.Expr | None, relations: Collection[str]) -> Span | None:
        """The name of the one table among `relations` that `node` takes its rows from."""
        return _name_of_one(_tables_under(node, relations))

    def gap(self, node: exp.Expr | None, own: Collection[str], tested: str | None) -> Span | None:
        """The end of the `where` that reads `tested`, or else the `own` table of an aggregate."""
        tables = _tables_under(node, [tested]) if tested else []
        if node and tested and not tables:
            tables = [
                each
                for each in node.root().find_all(exp.Table)
                if each.meta.get("relation") == tested and each.find_ancestor(exp.Exists, exp.In)
            ]
        name = _name_of_one(tables or _tables_under(node, own))
        return self._tokens.end_of_where(name[0]) if name else None


def _name_of_one(tables: list[exp.Table]) -> Span | None:
    return _extent(tables[0].this) if len(tables) == 1 else None


def _tables_under(node: exp.Expr | None, relations: Collection[str]) -> list[exp.Table]:
    select = node.find_ancestor(exp.Select) if node else None
    pending: list[exp.Expr] = [select] if select else []
    seen, found = set(), []
    while pending:
        if id(part := pending.pop()) in seen:
            continue
        seen.add(id(part))
        if isinstance(part, exp.Table) and part.meta.get("relation") in relations:
            found.append(part)
        elif isinstance(part.parent, exp.Join) and part.parent.side == "LEFT":
            # A condition inside the optional side would drop no row.
            continue
        elif isinstance(part, exp.Table) and (cte := visible_cte(part)):
            pending.append(cte.this)
        elif isinstance(part, exp.Select):
            sources = (part.args.get("from_"), *(part.args.get("joins") or ()))
            pending += [each.this for each in sources if each]
        elif isinstance(part, exp.Subquery | exp.SetOperation):
            pending += filter(None, (part.this, part.expression))
    return found


def _extent(node: exp.Expr) -> Span | None:
    """From the first to the last name or literal of `node`."""
    parts = list(node.walk())
    places = [each.meta for each in parts if "start" in each.meta and each.arg_key != "table"]
    # A table's name that was not written beside its column keeps the place that it was copied from.
    starts = {each["start"] for each in places}
    tables = (each.meta for each in parts if each.arg_key == "table")
    places += [each for each in tables if each.get("end", -9) + 2 in starts]
    if not places:
        return None
    return min(each["start"] for each in places), max(each["end"] for each in places) + 1


def _outline(node: exp.Expr) -> list[str]:
    """The same for an expression as written, and with its names qualified."""
    parts = node.walk(prune=lambda each: isinstance(each, exp.Query | exp.Column))
    return [each.key for each in parts]


class _Tokens:
    def __init__(self, sql: str, dialect: str) -> None:
        self._sql = sql
        self._grammar = sqlglot.Dialect.get_or_raise(dialect)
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

    def expression(self, node: exp.Expr) -> Span | None:
        """Widen from its names and literals until the text parses to the same expression."""
        if (extent := _extent(node)) is None:
            return None
        start, end = (bisect_right(self._starts, each) - 1 for each in (extent[0], extent[1] - 1))
        outline = _outline(node)
        for first in range(start, max(start - _MAX_REACH, -1), -1):
            for last in islice(self._balanced(first, end), _MAX_REACH):
                span = self._offsets(first, last)
                if self._outline_of(self._sql[slice(*span)]) == outline:
                    return span
        return None

    def end_of_where(self, offset: int) -> Span:
        """In the `select` that names a table at `offset`."""
        last, depth = bisect_right(self._starts, offset) - 1, 0
        while last + 1 < len(self._tokens) and (depth := depth + self._step(last + 1)) >= 0:
            if depth == 0 and self._word(last + 1) in _AFTER_WHERE and self._word(last) != ".":
                break
            last += 1
        end = self._tokens[last].end + 1
        return end, end

    def _balanced(self, first: int, least: int) -> Iterator[int]:
        """The tokens from `least` on at which every bracket since `first` is closed."""
        depth = 0
        for last in range(first, min(first + _MAX_TOKENS, len(self._tokens))):
            if (depth := depth + self._step(last)) < 0:
                return
            if depth == 0 and last >= least:
                yield last

    def _outline_of(self, text: str) -> list[str] | None:
        sql = f"select {text}"
        try:
            query = parse_tokens(self._grammar.tokenize(sql), sql, self._grammar)[0]
        except (SqlglotError, QueryError, RecursionError):
            return None
        return _outline(query.expressions[0]) if query and query.expressions else None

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
