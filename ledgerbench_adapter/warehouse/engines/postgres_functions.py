"""Refuse a query by what PostgreSQL's catalogue says of the functions that it calls.

A read-only transaction stops writes, but not sleeping, locking, signalling or reaching out, nor
reading a table that the query does not name.
"""

import re
import string
from collections.abc import Iterator
from itertools import pairwise
from typing import Any

import sqlglot
from sqlglot.dialects.postgres import Postgres
from sqlglot.errors import SqlglotError
from sqlglot.tokenizer_core import Token, TokenType

from ledgerbench_adapter.errors import QueryError
from ledgerbench_adapter.project.model import Project
from ledgerbench_adapter.warehouse.gate import is_unsafe_function

# Volatile only because each call gives a new value.
_HARMLESS = [
    *("random", "random_normal", "clock_timestamp", "timeofday", "array_shuffle", "array_sample"),
    *("gen_random_uuid", "uuidv4", "uuidv7"),
]
_LOWER = str.maketrans(string.ascii_uppercase, string.ascii_lowercase)
_TEXT = (TokenType.STRING, TokenType.BYTE_STRING, TokenType.HEREDOC_STRING, TokenType.NUMBER)
# The functions that the names could mean. `value.name` calls name(value), unless it is a column.
_CALLED = """
from unnest(%s::name[], %s::name[], %s::boolean[]) as used(qualifier, name, has_brackets)
join pg_proc p on p.proname = used.name
join pg_namespace n on n.oid = p.pronamespace
left join pg_aggregate a on a.aggfnoid = p.oid
join pg_proc step on step.oid in (p.oid, a.aggtransfn::oid, a.aggfinalfn::oid)
where p.prorettype not in ('trigger'::regtype, 'tsm_handler'::regtype)
  and (
    used.has_brackets
    or p.pronargs > 0 and p.pronargs - p.pronargdefaults <= 1
      and not exists (select from pg_attribute where attname = used.name)
  )
"""
_FIRST_VOLATILE = f"""
select p.proname {_CALLED}
  and (n.nspname = used.qualifier or pg_function_is_visible(p.oid))
  and step.provolatile = 'v'
  and not (n.nspname = 'pg_catalog' and p.proname = any(%s::name[]))
limit 1
"""
# A function may set its own search path, so the calls inside one are looked for in every schema.
_OWN_DEFINITIONS = f"""
select distinct p.proname, step.prosrc, pg_get_functiondef(step.oid),
  (select lanname from pg_language where oid = step.prolang)
{_CALLED}
  and (%s or n.nspname = used.qualifier or pg_function_is_visible(p.oid))
  and n.nspname != 'pg_catalog'
  and step.prolang not in (select oid from pg_language where lanname in ('c', 'internal'))
"""
_TABLES_NAMED = """
select n.nspname, c.relname from pg_class c join pg_namespace n on n.oid = c.relnamespace
where c.relkind in ('r', 'p', 'v', 'm', 'f') and c.relname = any(%(names)s::name[])
  and (n.nspname = any(%(names)s::name[]) or pg_table_is_visible(c.oid) or %(has_own_path)s)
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


def refuse_outside_reads(cursor: Any, sql: str, project: Project) -> None:
    """Read the team's own functions that `sql` calls, and those that they call in turn."""
    # An agent must be able to compute a metric as it is defined.
    declared = _functions_in_metrics(project)
    calls = {call for call in _possible_calls(_tokens(sql)) if call[1] not in declared}
    seen: set[tuple[str, str, bool]] = set()
    while calls:
        cursor.execute(_OWN_DEFINITIONS, [*map(list, zip(*calls, strict=True)), bool(seen)])
        seen |= calls
        for name, source, definition, language in cursor.fetchall():
            # A body in the standard's form, `begin atomic` or `return`, has no source of its own.
            body = _tokens(source or definition) if language in ("sql", "plpgsql") else []
            if _may_read_outside(cursor, body, "SET search_path" in definition, project):
                raise QueryError(
                    f"the function {name} is not allowed: it may read tables outside this project"
                )
            calls.update(_possible_calls(body))
        calls -= seen


def _may_read_outside(cursor: Any, body: list[Token], has_own_path: bool, project: Project) -> bool:
    """An empty `body` is one that cannot be read."""
    names = {_name(token) for token in body if token.token_type not in _TEXT}
    calls = (name for _, name, has_brackets in _possible_calls(body) if has_brackets)
    if not body or "execute" in names or any(map(is_unsafe_function, calls)):
        return True
    if names.isdisjoint({"from", "table"}):
        return False
    cursor.execute(_TABLES_NAMED, {"names": list(names), "has_own_path": has_own_path})
    found = (project.find_relation(table, schema) for schema, table in cursor.fetchall())
    return any(relation is None or relation.hidden for relation in found)


def _tokens(body: str) -> list[Token]:
    try:
        tokens = sqlglot.tokenize(body, "postgres")
    except SqlglotError:
        return []
    # After a word that it takes for a command, such as `fetch`, sqlglot reads the rest as a string.
    unread = [
        rest.text
        for word, rest in pairwise(tokens)
        if rest.token_type is TokenType.STRING and word.token_type in Postgres.Tokenizer.COMMANDS
    ]
    return tokens + [token for rest in unread for token in _tokens(rest)]


def _functions_in_metrics(project: Project) -> set[str]:
    metrics, models = project.metrics.values(), project.semantic_models.values()
    texts = [
        *(text for each in metrics for text in (*each.filters, each.expr or "")),
        *(each.measure.expr for each in metrics if each.measure),
        *(dimension.expr for each in models for dimension in each.dimensions),
        *(entity.expr for each in models for entity in each.entities),
    ]
    return set(re.findall(r"(\w+)\s*\(", " ".join(texts).lower()))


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
