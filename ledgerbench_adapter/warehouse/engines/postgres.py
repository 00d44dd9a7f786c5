"""PostgreSQL: each query is a server-side cursor in a read-only transaction that is rolled back.

That stops writes, but not sleeping, locking, signalling or reaching out, nor reading a table that
the query does not name. So a query is also refused by what the catalogue says of its functions.
"""

import logging
import math
import re
import string
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from itertools import pairwise
from time import monotonic
from typing import Any

import sqlglot
from sqlglot.dialects.postgres import Postgres
from sqlglot.errors import SqlglotError
from sqlglot.tokenizer_core import Token, TokenType

from ledgerbench_adapter import limits
from ledgerbench_adapter.errors import QueryError
from ledgerbench_adapter.formats.table import Table
from ledgerbench_adapter.project.model import Project, Relation
from ledgerbench_adapter.warehouse.base import TOO_LARGE, to_table
from ledgerbench_adapter.warehouse.dbt_adapter import QUERY_TAG, AdapterWarehouse, cursor_of

_log = logging.getLogger("ledgerbench_adapter")
# SQLSTATE: a lost connection, a conflict with a writer or with replication, too many connections,
# a table that stays locked, a server that is shutting down, an I/O error.
_OUTAGES = ("08", "40", "53300", "55P03", "57P", "58")
# Opened this way, the server itself refuses a text that holds more than one statement.
_OPEN_CURSOR = (
    "declare result refcursor := 'result'; begin open result no scroll for execute %s; end"
)
# The driver takes in a whole row before we see it, so the server measures each. Plain SQL raises
# an error only by a failed cast. `offset 0` keeps the check behind the query's own filters.
_SIZE_CHECKED = f"""
select * from (select * from ({{sql}}
) as given offset 0) as measured
where (
  case when pg_column_size(measured.*) > {limits.MAX_ROW_BYTES} then '{TOO_LARGE}' else 'true' end
)::boolean
"""
_COULD_WRITE = """
select current_user, has_database_privilege(current_database(), 'create') or exists (
  select from pg_namespace n
  where n.nspname !~ '^(pg_|information_schema$)' and has_schema_privilege(n.oid, 'usage') and (
    n.nspname != 'public' and has_schema_privilege(n.oid, 'create') or exists (
      select from pg_class c
      where c.relnamespace = n.oid and c.relkind in ('r', 'p', 'v', 'f') and (
        has_table_privilege(c.oid, 'delete, truncate')
        or has_any_column_privilege(c.oid, 'insert, update')
      )
    )
  )
)
"""

# Small at first, so that a result with huge cells is refused before much of it has arrived.
_FIRST_BATCH_ROWS = 2
_GROWTH = 16
# The most that a single-node Redshift gives at once.
_MAX_BATCH_ROWS = 1000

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


class PostgresWarehouse(AdapterWarehouse):
    adapter_type = dialect = "postgres"
    metricflow = ("POSTGRES", "postgres.PostgresSQLSqlPlanRenderer")
    # This way, decimals stay exact.
    fraction = "({} * 1.0)"
    refused_functions = (
        "current_setting|set_config",
        "(pg_(?!typeof$)|lo_|dblink|query_to_|table_to_|schema_to_|database_to_)[^.]*",
        r"(pgml|google_ml|aws_(lambda|s3|bedrock|sagemaker|comprehend))\..*",
        r"azure_(ai|ml|openai|cognitive|storage)\..*",
    )
    driver_variables = ("PG(PASSFILE|SERVICEFILE|SSLKEY)",)
    variable_prefixes = ("PG_", "PGPASS", "PGSSL", "POSTGRESQL_")
    publishing_statements = ("set lock_timeout = '60s'",)
    creates_schema_in_database = False
    escape_string_prefix = "E"

    def __init__(self, profile: Any) -> None:
        super().__init__(profile)
        [(role, could_write)] = self.catalogue(_COULD_WRITE)
        if could_write == "true":
            _log.warning(
                "The role '%s' could write to this database. Queries run read-only, but a role "
                "that can only read is safer: see docs/warehouses.md for the grants.",
                role,
            )

    def open_handle(self) -> Any:
        handle = super().open_handle()
        # Keeps the profile's `role`, which dbt sets in a transaction that it leaves open.
        handle.commit()
        handle.set_session(readonly=True, autocommit=False)
        handle.set_client_encoding("UTF8")
        return handle

    def limit_statements(self, timeout_s: float, max_rows: int) -> Sequence[str]:
        # All local to the transaction, so that they hold behind a connection pooler too.
        others = self.credentials.search_path or "public"
        path = self.text(f"{self.quoted(self.credentials.schema)}, {others}")
        return (
            time_limit(timeout_s),
            # Sooner than the time limit: waiting for someone else's lock is not the query's fault.
            f"set local lock_timeout = {_milliseconds(timeout_s * 0.9)}",
            f"set local application_name = '{QUERY_TAG}'",
            "set local time zone 'UTC'",
            # The server must end a string where the gate's parser did.
            "set local standard_conforming_strings = on",
            "set local cursor_tuple_fraction = 1",
            f"select pg_catalog.set_config('search_path', {path}, true)",
        )

    def check_functions(self, sql: str, project: Project) -> None:
        def check(handle: Any) -> None:
            with self._transaction(handle, limits.OWN_QUERY_SECONDS) as cursor:
                _refuse_outside_reads(cursor, sql, project)

        self.with_connection(check)

    def fetch(self, handle: Any, sql: str, timeout_s: float, max_rows: int) -> Table:
        deadline = monotonic() + timeout_s
        with self._transaction(handle, timeout_s) as cursor:
            _refuse_volatile_calls(cursor, sql)
            opening = cursor.mogrify(_OPEN_CURSOR, [_SIZE_CHECKED.format(sql=sql)])
            cursor.execute("do %s", [opening.decode()])
            return read_server_cursor(cursor, "result", deadline, max_rows)

    def is_outage(self, handle: Any, error: Exception) -> bool:
        return bool(handle.closed) or (getattr(error, "pgcode", None) or "").startswith(_OUTAGES)

    def reason(self, error: Exception) -> str:
        # The whole message goes on to repeat the query and the cursor around it.
        details = getattr(error, "diag", None)
        if details is None or not details.message_primary:
            return super().reason(error)
        if TOO_LARGE in details.message_primary:
            return TOO_LARGE
        return ". ".join(filter(None, (details.message_primary, details.message_hint)))

    def column_rows(
        self, database: str | None, relations: Sequence[Relation]
    ) -> Iterator[Sequence[Any]]:
        if not self.is_own_database(database):
            return
        # information_schema leaves out materialized views.
        yield from self.catalogue(
            "select n.nspname, c.relname, a.attname, format_type(a.atttypid, a.atttypmod) "
            "from pg_attribute a join pg_class c on c.oid = a.attrelid "
            "join pg_namespace n on n.oid = c.relnamespace "
            "where a.attnum > 0 and not a.attisdropped and c.relkind in ('r', 'p', 'v', 'm', 'f') "
            "and has_schema_privilege(n.oid, 'usage') "
            "and has_column_privilege(c.oid, a.attnum, 'select') "
            f"and {self.among(relations, 'n.nspname', 'c.relname')} order by a.attnum"
        )

    @contextmanager
    def _transaction(self, handle: Any, timeout_s: float) -> Iterator[Any]:
        try:
            with cursor_of(handle) as cursor:
                cursor.execute("; ".join(self.limit_statements(timeout_s, limits.MAX_RESULT_ROWS)))
                yield cursor
        finally:
            with suppress(Exception):
                handle.rollback()


def read_server_cursor(cursor: Any, name: str, deadline: float, max_rows: int) -> Table:
    """Read in batches, since the driver buffers all that a statement returns."""

    def fetch(size: int) -> Sequence[Sequence[object]]:
        # The server times each fetch apart, so each gets only the time that is left.
        cursor.execute(time_limit(deadline - monotonic()))
        cursor.execute(f"fetch forward {size} from {name}")
        return list(cursor.fetchall())

    size = min(_FIRST_BATCH_ROWS, max_rows + 1)
    first = fetch(size)
    names = [column[0] for column in cursor.description]
    return to_table(names, _rows(first, size, fetch, max_rows + 1), max_rows)


def time_limit(seconds: float) -> str:
    return f"set local statement_timeout = {_milliseconds(seconds)}"


def _milliseconds(seconds: float) -> int:
    """Never 0, which would mean no limit, nor more than a server's integer holds."""
    return max(1, math.ceil(min(seconds * 1000, 2**31 - 1)))


def _rows(
    batch: Sequence[Sequence[object]],
    size: int,
    fetch: Callable[[int], Sequence[Sequence[object]]],
    wanted: int,
) -> Iterator[Sequence[object]]:
    yield from batch
    while len(batch) == size and (wanted := wanted - size):
        size = min(size * _GROWTH, _MAX_BATCH_ROWS, wanted)
        batch = fetch(size)
        yield from batch


def _refuse_volatile_calls(cursor: Any, sql: str) -> None:
    tokens = sqlglot.tokenize(sql, "postgres")
    _refuse_unreadable(tokens, sql)
    if uses := set(_possible_calls(tokens)):
        cursor.execute(_FIRST_VOLATILE, [*map(list, zip(*uses, strict=True)), _HARMLESS])
        if found := cursor.fetchone():
            raise QueryError(
                f"the function {found[0]} is not allowed: it is marked volatile, so it may have "
                "side effects. If it has none, declare it stable"
            )


def _refuse_outside_reads(cursor: Any, sql: str, project: Project) -> None:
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
    if not body or "execute" in names or any(map(PostgresWarehouse.refuses, calls)):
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
