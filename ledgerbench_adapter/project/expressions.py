"""The columns behind the SQL expressions that YAML declarations hold."""

import re
from functools import lru_cache

import sqlglot
from sqlglot import exp
from sqlglot.errors import SqlglotError

from ledgerbench_adapter.project.artifacts import column_name
from ledgerbench_adapter.project.model import Column, Relation
from ledgerbench_adapter.project.roles import WITH_TIME_OF_DAY, TypeFamily, type_family

_PLAIN_NAME = re.compile(r'\s*([^\W\d]\w*|"[^"]+"|`[^`]+`)\s*')
_CAST = re.compile(r"(?i)\s*(?:cast\(\s*(\w+)\s+as\s+\w+\s*\)|(\w+)::\w+)\s*")


def parse_expression(text: str, dialect: str) -> exp.Expr | None:
    try:
        return sqlglot.parse_one(text, dialect=dialect)
    except SqlglotError:
        return None


@lru_cache(maxsize=4096)
def shared_expression(text: str, dialect: str) -> exp.Expr | None:
    """Parsed once, for those who only read the tree."""
    return parse_expression(text, dialect)


@lru_cache(maxsize=4096)
def columns_in(text: str, dialect: str) -> tuple[str, ...]:
    """The columns that an expression reads; none where it cannot be parsed."""
    if _PLAIN_NAME.fullmatch(text):
        return (column_name(text),)
    tree = parse_expression(text, dialect)
    return column_names(tree) if tree else ()


def column_names(tree: exp.Expr) -> tuple[str, ...]:
    columns = tree.find_all(exp.Column, bfs=False)
    return tuple(dict.fromkeys(column.name.lower() for column in columns))


@lru_cache(maxsize=4096)
def value_columns_in(text: str, dialect: str) -> tuple[str, ...]:
    """Like `columns_in`, less the columns that only choose a branch of a `case`."""
    tree = None if _PLAIN_NAME.fullmatch(text) else parse_expression(text, dialect)
    if tree is None:
        return columns_in(text, dialect)
    for choice in list(tree.find_all(exp.If, exp.Case)):
        choice.set("this", None)
    return column_names(tree)


def uncast(text: str) -> str:
    """The name of a column that may be quoted or inside a bare cast."""
    found = _CAST.fullmatch(text)
    return column_name((found[1] or found[2]) if found else text)


def is_plain_name(text: str) -> bool:
    return bool(_PLAIN_NAME.fullmatch(text))


def quoted_column(column: Column, table: str | None = None) -> exp.Column:
    """Quoted, since a column may be named by a keyword."""
    return exp.column(exp.to_identifier(column.quoted_name or column.name, quoted=True), table)


def column_family(relation: Relation, name: str, dialect: str) -> TypeFamily:
    column = relation.column(name)
    return type_family(column.data_type, dialect) if column else "other"


def has_time_of_day(sql: str, relation: Relation, dialect: str) -> bool:
    tree = shared_expression(sql, dialect)
    if isinstance(tree, exp.Cast):
        return type_family(tree.to.sql(dialect), dialect) in WITH_TIME_OF_DAY
    return isinstance(tree, exp.Column | exp.Coalesce) and any(
        column_family(relation, name, dialect) in WITH_TIME_OF_DAY
        for name in columns_in(sql, dialect)
    )
