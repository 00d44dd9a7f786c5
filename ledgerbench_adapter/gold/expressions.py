"""The small pieces of SQL that gold adds, in the warehouse's dialect."""

from datetime import date
from functools import lru_cache

from sqlglot import exp

from ledgerbench_adapter.project.expressions import parse_expression
from ledgerbench_adapter.project.model import Relation
from ledgerbench_adapter.warehouse.engines import engine_speaking


@lru_cache(maxsize=4096)
def date_literal(day: date, dialect: str) -> str:
    text = exp.Literal.string(day.isoformat())
    return exp.cast(text, "date").sql(dialect)


def time_bound(day: date, dialect: str) -> str:
    """Midnight of `day`, comparable with both dates and timestamps."""
    if engine_speaking(dialect).compares_timestamps_with_dates:
        return date_literal(day, dialect)
    return f"'{day.isoformat()}'"


def cast(sql: str, to: str, dialect: str) -> str:
    return f"CAST({sql} AS {_type_name(to, dialect)})"


def as_fraction(sql: str, dialect: str) -> str:
    """A number that is not divided or averaged as an integer."""
    return (engine_speaking(dialect).fraction or "{}").format(sql)


@lru_cache(maxsize=1024)
def with_true_division(sql: str, dialect: str) -> str:
    """A formula in which 1 / 2 is a half, on the engines where it would be 0."""
    truncates = engine_speaking(dialect).fraction and "/" in sql
    tree = parse_expression(sql, dialect) if truncates else None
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
