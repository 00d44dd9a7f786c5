"""Table and column names, spelt as a query must spell them."""

import re
from functools import lru_cache

from sqlglot import Dialect, exp
from sqlglot.errors import SqlglotError

from ledgerbench_adapter.project.model import Column, Project, Relation

_PLAIN = re.compile(r"[A-Za-z_][A-Za-z0-9_]*")


def table_name(project: Project, relation: Relation) -> str:
    """The shortest name that the warehouse resolves to `relation`."""
    try:
        parts = exp.to_table(relation.sql_name, dialect=project.dialect).parts
    except (SqlglotError, ValueError):
        return relation.sql_name or relation.identifier
    if (relation.database or project.default_database) == project.default_database:
        is_default = relation.schema.lower() == project.default_schema.lower()
        parts = parts[-1:] if is_default else parts[-2:]
    return ".".join(
        _quoted_if_needed(part.name, project.dialect) if part.args.get("quoted") else part.name
        for part in parts
    )


def column_name(project: Project, column: Column) -> str:
    return _quoted_if_needed(column.quoted_name or column.name, project.dialect)


def queryable(project: Project, relations: tuple[Relation, ...]) -> list[Relation]:
    """The visible ones in order of name, less any source that describes a table built here."""
    return sorted(
        (
            relation
            for relation in relations
            if not relation.hidden
            and project.find_relation(relation.identifier, relation.schema, relation.database or "")
            in (relation, None)
        ),
        key=lambda relation: (relation.identifier.lower(), relation.schema.lower(), relation.id),
    )


@lru_cache(maxsize=65_536)
def _quoted_if_needed(name: str, dialect: str) -> str:
    grammar = Dialect.get_or_raise(dialect)
    is_plain = _PLAIN.fullmatch(name) and name.lower() not in _reserved_words(dialect)
    if is_plain and not grammar.case_sensitive(name):
        return name
    return exp.to_identifier(name, quoted=True).sql(dialect)


@lru_cache(maxsize=16)
def _reserved_words(dialect: str) -> frozenset[str]:
    # sqlglot has no list for some dialects. DuckDB's is close to the standard's.
    lists = (Dialect.get_or_raise(each).generator_class for each in (dialect, "duckdb"))
    return frozenset({"user"}.union(*(generator.RESERVED_KEYWORDS for generator in lists)))
