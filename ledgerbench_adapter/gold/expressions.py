"""The small pieces of SQL that gold adds, in the warehouse's dialect."""

from datetime import date
from functools import lru_cache
from typing import Literal

from sqlglot import exp
from sqlglot.errors import SqlglotError

from ledgerbench_adapter.project.expressions import columns_in, parse_expression, shared_expression
from ledgerbench_adapter.project.model import Relation

TypeFamily = Literal["integer", "decimal", "float", "date", "timestamp", "instant", "other"]

_Type = exp.DataType.Type
_ZONED = (_Type.TIMESTAMPTZ, _Type.TIMESTAMPLTZ)
_UNZONED = (
    *(_Type.TIMESTAMP, _Type.TIMESTAMPNTZ, _Type.DATETIME),
    *(_Type.TIMESTAMP_S, _Type.TIMESTAMP_MS, _Type.TIMESTAMP_NS),
)
# Local wall-clock time from a UTC timestamp, and from an instant. sqlglot does not translate
# these between engines, whose functions of the same name mean different things.
_AT_TIME_ZONE = ("(:at AT TIME ZONE 'UTC') AT TIME ZONE :zone", ":at AT TIME ZONE :zone")
_SPARK = (
    "CONVERT_TIMEZONE('UTC', :zone, :at)",
    "CONVERT_TIMEZONE(CURRENT_TIMEZONE(), :zone, CAST(:at AS TIMESTAMP_NTZ))",
)
# PostgreSQL keeps exact decimals this way. The other two would keep too few places.
_FRACTIONS = {
    "postgres": "({} * 1.0)",
    "redshift": "CAST({} AS DOUBLE PRECISION)",
    "trino": "CAST({} AS DOUBLE)",
}
_TO_LOCAL = {
    "bigquery": ("DATETIME(TIMESTAMP(:at), :zone)", "DATETIME(:at, :zone)"),
    "databricks": _SPARK,
    "redshift": ("CONVERT_TIMEZONE('UTC', :zone, :at)", ":at AT TIME ZONE :zone"),
    "snowflake": (
        "CONVERT_TIMEZONE('UTC', :zone, :at)",
        "CAST(CONVERT_TIMEZONE(:zone, :at) AS TIMESTAMP_NTZ)",
    ),
    "spark": _SPARK,
    "trino": (
        "CAST(AT_TIMEZONE(WITH_TIMEZONE(:at, 'UTC'), :zone) AS TIMESTAMP(6))",
        "CAST(AT_TIMEZONE(:at, :zone) AS TIMESTAMP(6))",
    ),
}


@lru_cache(maxsize=1024)
def type_family(data_type: str, dialect: str) -> TypeFamily:
    """An instant is a timestamp with a time zone."""
    try:
        parsed = exp.DataType.build(data_type, dialect=dialect)
    except (SqlglotError, ValueError):
        return "other"
    if parsed.is_type(_Type.DATE):
        return "date"
    if parsed.is_type(*_ZONED):
        return "instant"
    if parsed.is_type(*_UNZONED):
        return "timestamp"
    if parsed.is_type(*exp.DataType.INTEGER_TYPES):
        return "integer"
    if parsed.is_type(*exp.DataType.FLOAT_TYPES):
        return "float"
    if parsed.is_type(*exp.DataType.REAL_TYPES):
        sizes = [size.name for size in parsed.expressions]
        return "integer" if sizes[1:] == ["0"] else "decimal"
    return "other"


def column_family(relation: Relation, name: str, dialect: str) -> TypeFamily:
    column = relation.column(name)
    return type_family(column.data_type, dialect) if column and column.data_type else "other"


def has_time_of_day(sql: str, relation: Relation, dialect: str) -> bool:
    tree = shared_expression(sql, dialect)
    if isinstance(tree, exp.Cast):
        return type_family(tree.to.sql(dialect), dialect) in ("timestamp", "instant")
    return isinstance(tree, exp.Column | exp.Coalesce) and any(
        column_family(relation, name, dialect) in ("timestamp", "instant")
        for name in columns_in(sql, dialect)
    )


def in_time_zone(sql: str, relation: Relation, zone: str | None, dialect: str) -> str:
    """Convert a time dimension's timestamps from UTC. Dates are left alone.

    The columns are converted rather than the result, which may already be cut to a day.
    """
    if not zone or zone.upper() in ("UTC", "ETC/UTC"):
        return sql
    families = tuple(
        (name, column_family(relation, name, dialect)) for name in columns_in(sql, dialect)
    )
    return _convert(sql, families, zone, dialect)


@lru_cache(maxsize=4096)
def date_literal(day: date, dialect: str) -> str:
    text = exp.Literal.string(day.isoformat())
    return exp.cast(text, _Type.DATE).sql(dialect)


def time_bound(day: date, dialect: str) -> str:
    """Midnight of `day`, comparable with both dates and timestamps."""
    # BigQuery compares a TIMESTAMP with text, but not with a DATE.
    return f"'{day.isoformat()}'" if dialect == "bigquery" else date_literal(day, dialect)


def cast(sql: str, to: str, dialect: str) -> str:
    return f"CAST({sql} AS {_type_name(to, dialect)})"


def as_fraction(sql: str, dialect: str) -> str:
    """A number that is not divided or averaged as an integer."""
    return _FRACTIONS.get(dialect, "{}").format(sql)


@lru_cache(maxsize=1024)
def with_true_division(sql: str, dialect: str) -> str:
    """A formula in which 1 / 2 is a half, on the engines where it would be 0."""
    tree = parse_expression(sql, dialect) if dialect in _FRACTIONS and "/" in sql else None
    if tree is None:
        return sql
    for division in reversed(list(tree.find_all(exp.Div))):
        division.set("this", exp.Var(this=as_fraction(division.this.sql(dialect), dialect)))
    return tree.sql(dialect)


def column_sql(relation: Relation, name: str, dialect: str) -> str:
    column = relation.column(name)
    spelling = column.quoted_name if column else None
    return exp.to_identifier(spelling or name, quoted=True if spelling else None).sql(dialect)


def closed(sql: str) -> str:
    """End a trailing comment, so that more SQL may follow."""
    return f"{sql}\n" if "--" in sql.rsplit("\n", 1)[-1] else sql


@lru_cache(maxsize=64)
def _type_name(name: str, dialect: str) -> str:
    return exp.DataType.build(name).sql(dialect)


@lru_cache(maxsize=1024)
def _convert(
    sql: str, families: tuple[tuple[str, TypeFamily], ...], zone: str, dialect: str
) -> str:
    tree = parse_expression(sql, dialect)
    if tree is None or tree.find(exp.AtTimeZone, exp.ConvertTimezone, exp.FromTimeZone):
        return sql
    if all(family == "other" for _, family in families):
        # Text that is cast to a timestamp.
        to = tree.to.sql(dialect) if isinstance(tree, exp.Cast) else "unknown"
        return _to_local(sql, type_family(to, dialect), zone, dialect)
    if not any(family in ("timestamp", "instant") for _, family in families):
        return sql

    def convert(node: exp.Expr) -> exp.Expr:
        if not isinstance(node, exp.Column):
            return node
        family = dict(families)[node.name.lower()]
        return exp.Var(this=_to_local(node.sql(dialect), family, zone, dialect))

    return tree.transform(convert).sql(dialect)


def _to_local(sql: str, family: TypeFamily, zone: str, dialect: str) -> str:
    if family not in ("timestamp", "instant"):
        return sql
    form = _TO_LOCAL.get(dialect, _AT_TIME_ZONE)[family == "instant"]
    before, after = form.split(":at")
    name = exp.Literal.string(zone).sql(dialect)
    return f"({before.replace(':zone', name)}{sql}{after.replace(':zone', name)})"
