"""What an engine must say of itself, and what every open warehouse offers."""

import re
import threading
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from datetime import date, datetime
from decimal import Decimal
from functools import partial
from pathlib import Path
from typing import Any

import sqlglot
from sqlglot import exp
from sqlglot.errors import SqlglotError
from sqlglot.tokenizer_core import TokenType

from ledgerbench_adapter import limits
from ledgerbench_adapter.errors import QueryError
from ledgerbench_adapter.formats.table import Kind, Table
from ledgerbench_adapter.project.model import Project, Relation
from ledgerbench_adapter.warehouse.overlap import aside

# A column's name and type, as the warehouse spells them.
ColumnType = tuple[str, str]

# What engines and their extensions call the functions that reach a file, a model or another
# service, and the schemas that they keep them in. They cost money, and carry rows outside.
_REFUSED_EVERYWHERE = (
    r"(ai|llm|http|read)_[^.]*|http|(generate_)?embedding|vector_search|predict(_row)?",
    r"(ai|ml|llm)\..*",
    r"nextval|setval",
)
_STARTS = {
    TokenType[name] for name in ("SELECT", "WITH", "L_PAREN", "VALUES", "FROM", "PIVOT", "UNPIVOT")
}

REFUSAL_FIX = "Let the target run this query: raise its limit, or grant its role access."
TOO_LARGE = f"the result is over {limits.MAX_RESULT_CHARACTERS:,} characters"
# bool before int and datetime before date, since each is a subclass of the other.
_KINDS: tuple[tuple[type, Kind], ...] = (
    (bool, "boolean"),
    (int, "integer"),
    (Decimal, "decimal"),
    (float, "float"),
    (datetime, "timestamp"),
    (date, "date"),
)


class Warehouse(ABC):
    """The class says what is particular to an engine. An instance is a read-only connection
    that several threads may use at once.

    Only the two names have no default.
    """

    adapter_type: str
    """dbt's name for the engine."""
    dialect: str
    """sqlglot's name for its SQL."""

    # Writing SQL.
    metricflow: tuple[str, str] | None = None
    """MetricFlow's name for the engine, and its renderer under `metricflow.sql.render`."""
    fraction: str | None = None
    """Where 1 / 2 is 0, the form that makes the number `{}` divide as a fraction."""
    to_local_time = ("(:at AT TIME ZONE 'UTC') AT TIME ZONE :zone", ":at AT TIME ZONE :zone")
    """Wall-clock time from a UTC timestamp, and from an instant. sqlglot does not translate
    these between engines, whose functions of the same name mean different things."""
    compares_timestamps_with_dates = True

    # Guarding. These hold whatever the target is, since one engine can attach another, and a
    # machine may hold the credentials of several.
    refused_functions: tuple[str, ...] = ()
    """Patterns of those that act on the server, reveal its settings, run text as a query or
    call a service. One with a dot is matched together with the function's schema."""
    driver_variables: tuple[str, ...] = ()
    """Patterns of the environment variables from which its driver takes credentials."""
    variable_prefixes: tuple[str, ...] = ()
    """Under these, and under its own name, a variable named like a credential is the engine's."""

    shared_variables: tuple[str, ...] = ()
    """Withheld only when it is the target: elsewhere they are the key to an agent's model."""

    # Publishing results.
    is_local = False
    """If so, a target that cannot be opened is bad input, and no outage."""
    publishing_statements: tuple[str, ...] = ()
    creates_schema_in_database = True
    table_layout = ""
    """What follows the columns in `create table`, given the `{column}` that rows are removed by."""
    row_removal = "delete from {table} where {condition}"
    escape_string_prefix: str | None = None
    """What comes before a string that may hold Unicode escapes, if the engine has them."""

    def __init__(self) -> None:
        self.query_count = 0
        self._count_lock = threading.Lock()

    @classmethod
    def open(cls, profile: Any, project_dir: Path) -> "Warehouse":
        """Connect to the target of dbt's `Profile`."""
        raise NotImplementedError

    @classmethod
    @contextmanager
    def publishing(cls, profile: Any, project_dir: Path) -> Iterator[Any]:
        """The credentials with which dbt's adapter may write, for as long as the block lasts."""
        yield profile.credentials

    @classmethod  # noqa: B027
    def check_text(cls, sql: str) -> None:
        """Raise `QueryError` where the engine would read `sql` otherwise than sqlglot does."""

    @classmethod
    def refuses(cls, function: str) -> bool:
        """`function` is in lower case, and may have its schema before a dot."""
        refused = "|".join((*_REFUSED_EVERYWHERE, *cls.refused_functions))
        return any(re.fullmatch(refused, name) for name in (function, function.split(".")[-1]))

    @classmethod
    def truncated(cls, time: str, grain: str) -> str:
        """The start of the day, week, month, quarter or year, as MetricFlow writes it."""
        return f"DATE_TRUNC('{grain}', {time})"

    @classmethod
    def text(cls, value: str) -> str:
        return exp.Literal.string(value).sql(cls.dialect)

    @classmethod
    def quoted(cls, name: str) -> str:
        return exp.to_identifier(name, quoted=True).sql(cls.dialect)

    def query(
        self,
        sql: str,
        *,
        timeout_s: float = limits.OWN_QUERY_SECONDS,
        max_rows: int = limits.MAX_RESULT_ROWS,
    ) -> Table:
        """Run trusted SQL, or an agent's SQL that the gate admitted.

        Raises `QueryError` where the query is at fault, and `UnreachableError` in an outage.
        """
        with self._count_lock:
            self.query_count += 1
        return aside(partial(self._run, sql, timeout_s, max_rows))

    def check_functions(self, sql: str, project: Project) -> None:  # noqa: B027
        """Raise `QueryError` where the catalogue shows that a call could read past the project."""

    @abstractmethod
    def columns(self, relations: Sequence[Relation]) -> dict[str, list[ColumnType]]:
        """The real columns of each relation that exists, by relation id."""

    @abstractmethod
    def close(self) -> None: ...

    @abstractmethod
    def _run(self, sql: str, timeout_s: float, max_rows: int) -> Table: ...


def single_query(sql: str, dialect: str) -> str:
    """`sql` without the semicolons and comments around it, so that it can be wrapped."""
    if "\0" in sql:
        raise QueryError("the SQL holds a NUL character")
    try:
        tokens = sqlglot.tokenize(sql, dialect)
    except SqlglotError as error:
        raise QueryError(f"the SQL does not parse: {error}") from error
    kept = [place for place, token in enumerate(tokens) if token.token_type != TokenType.SEMICOLON]
    if not kept or kept[-1] - kept[0] >= len(kept) or tokens[kept[0]].token_type not in _STARTS:
        raise QueryError("only a single SELECT is allowed")
    return sql[tokens[kept[0]].start : tokens[kept[-1]].end + 1]


def to_table(names: Sequence[str], rows: Iterable[Sequence[object]], max_rows: int) -> Table:
    """Take at most `max_rows` rows; one more marks the table as truncated."""
    kinds: list[Kind | None] = [None] * len(names)
    kept: list[tuple[str | None, ...]] = []
    characters = 0
    truncated = False
    for row in rows:
        if truncated := len(kept) == max_rows:
            break
        cells = tuple(map(_text, row))
        characters += sum(len(cell) for cell in cells if cell)
        if characters > limits.MAX_RESULT_CHARACTERS:
            raise QueryError(TOO_LARGE)
        kinds = [kind or _kind(value) for kind, value in zip(kinds, row, strict=True)]
        kept.append(cells)
    return Table(
        columns=tuple(names),
        kinds=tuple(kind or "text" for kind in kinds),
        rows=tuple(kept),
        truncated=truncated,
    )


def _kind(value: object) -> Kind | None:
    if value is None:
        return None
    return next((kind for python_type, kind in _KINDS if isinstance(value, python_type)), "text")


def _text(value: object) -> str | None:
    if value is None:
        return None
    if isinstance(value, bool):
        return "true" if value else "false"
    if isinstance(value, date):
        return value.isoformat()
    return format(value, "f") if isinstance(value, Decimal) else str(value)


class TimeLimitError(QueryError):
    pass


def past_limit(timeout_s: float) -> QueryError:
    return TimeLimitError(f"the query ran past its limit of {timeout_s:.3g} s")
