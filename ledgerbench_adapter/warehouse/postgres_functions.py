"""Refuse a query that calls a function which PostgreSQL's catalogue marks as volatile.

A read-only transaction stops writes, but not sleeping, locking, signalling or reaching out.
"""

import string
from collections.abc import Iterator
from itertools import pairwise
from typing import Any

import sqlglot
from sqlglot.tokenizer_core import Token, TokenType

from ledgerbench_adapter.errors import QueryError

# Volatile only because each call gives a new value.
_HARMLESS = [
    *("random", "random_normal", "clock_timestamp", "timeofday", "array_shuffle", "array_sample"),
    *("gen_random_uuid", "uuidv4", "uuidv7"),
]
_LOWER = str.maketrans(string.ascii_uppercase, string.ascii_lowercase)
_TEXT = (TokenType.STRING, TokenType.BYTE_STRING, TokenType.HEREDOC_STRING, TokenType.NUMBER)
# `value.name` calls name(value), unless `name` is a column.
_FIRST_VOLATILE = """
select p.proname
from unnest(%s::name[], %s::name[], %s::boolean[]) as used(qualifier, name, has_brackets)
join pg_proc p on p.proname = used.name
join pg_namespace n on n.oid = p.pronamespace
left join pg_aggregate a on a.aggfnoid = p.oid
where exists (
    select from pg_proc step
    where step.oid in (p.oid, a.aggtransfn::oid, a.aggfinalfn::oid) and step.provolatile = 'v'
  )
  and not (n.nspname = 'pg_catalog' and p.proname = any(%s::name[]))
  and p.prorettype not in ('trigger'::regtype, 'tsm_handler'::regtype)
  and (n.nspname = used.qualifier or pg_function_is_visible(p.oid))
  and (
    used.has_brackets
    or p.pronargs > 0 and p.pronargs - p.pronargdefaults <= 1
      and not exists (select from pg_attribute where attname = used.name)
  )
limit 1
"""


def refuse_volatile_calls(cursor: Any, sql: str) -> None:
    tokens = sqlglot.tokenize(sql, "postgres")
    _refuse_unreadable(tokens, sql)
    if uses := set(_possible_calls(tokens)):
        cursor.execute(_FIRST_VOLATILE, [*map(list, zip(*uses, strict=True)), _HARMLESS])
        if found := cursor.fetchone():
            raise QueryError(
                f"the function {found[0]} is not allowed: it is marked volatile, so it may have "
                "side effects. If it has none, declare it stable"
            )


def _possible_calls(tokens: list[Token]) -> Iterator[tuple[str, str, bool]]:
    """Each name before a bracket or after a dot, with the name before the dot."""
    kinds = [*(token.token_type for token in tokens), None]
    for place, token in enumerate(tokens):
        has_brackets = kinds[place + 1] is TokenType.L_PAREN
        follows_dot = place > 1 and kinds[place - 1] is TokenType.DOT
        if (has_brackets or follows_dot) and token.token_type not in _TEXT:
            yield _name(tokens[place - 2]) if follows_dot else "", _name(token), has_brackets


def _name(token: Token) -> str:
    return token.text if token.token_type is TokenType.IDENTIFIER else token.text.translate(_LOWER)


def _refuse_unreadable(tokens: list[Token], sql: str) -> None:
    """Two rare spellings that the server reads differently from sqlglot."""
    for before, token in pairwise(tokens):
        if token.token_type is TokenType.IDENTIFIER and sql[: token.start].endswith(("u&", "U&")):
            raise QueryError('a name may not be written with Unicode escapes (U&"...")')
        if (before.token_type, token.token_type) == (TokenType.BYTE_STRING, TokenType.STRING):
            raise QueryError("an escape string (E'...') may not be continued on another line")
