"""From text to a plan: parse a query and qualify its names, once for every pass that follows."""

from typing import NamedTuple

import sqlglot
from sqlglot import exp
from sqlglot.errors import ParseError, SqlglotError
from sqlglot.optimizer.qualify_columns import qualify_columns
from sqlglot.optimizer.qualify_tables import qualify_tables
from sqlglot.schema import MappingSchema

from ledgerbench_adapter import limits
from ledgerbench_adapter.errors import QueryError
from ledgerbench_adapter.project.model import Project, Relation
from ledgerbench_adapter.sql.bounded import check_alias_growth, parse_tokens
from ledgerbench_adapter.sql.plan import QueryPlan, visible_cte
from ledgerbench_adapter.sql.recent import per_query


class _Shape(NamedTuple):
    """All that qualifying needs of a relation."""

    id: str
    schema: str
    identifier: str
    columns: tuple[str, ...]


# For each stored table that a query names, in order. None where the project lacks it.
_Shapes = tuple[_Shape | None, ...]


@per_query
def parse_query(sql: str, project: Project) -> QueryPlan:
    """Raises `QueryError` where `sql` is not one query that can be understood."""
    relations, shapes = _resolve(parse_statement(sql, project.dialect), project)
    return QueryPlan(sql, project, _qualified_text(sql, shapes, project.dialect), relations)


def qualify_query(tree: exp.Query, sql: str, project: Project) -> QueryPlan:
    """`tree` was parsed from some part of `sql`, and is left as it is."""
    relations, shapes = _resolve(tree, project)
    return QueryPlan(sql, project, _qualified(tree, shapes, project.dialect), relations)


# Checking keys and masking each make a new project, in which a query's names mean the same.
@per_query
def _qualified_text(sql: str, shapes: _Shapes, dialect: str) -> exp.Query:
    return _qualified(parse_statement(sql, dialect), shapes, dialect)


def _qualified(tree: exp.Query, shapes: _Shapes, dialect: str) -> exp.Query:
    tree = tree.copy()
    nodes = list(tree.walk())
    if any(isinstance(node, exp.SemanticView) for node in nodes):
        raise QueryError("it reads a semantic view, whose joins and filters are the warehouse's")
    _lower_names(nodes)
    for table, shape in zip(named_tables(tree), shapes, strict=True):
        if shape:
            table.meta["relation"] = shape.id
            # One spelling for each relation, so that the schema needs two levels only.
            table.set("catalog", None)
            table.set("db", exp.to_identifier(shape.schema))
    schema = _schema(shapes, dialect)
    try:
        check_alias_growth(nodes)
        return qualify_columns(qualify_tables(tree, dialect=schema.dialect), schema)
    # sqlglot's optimizer trips over some trees that its parser accepts.
    except (SqlglotError, RecursionError, AssertionError, AttributeError, LookupError) as error:
        raise QueryError(f"its names could not be resolved: {error}") from error


@per_query
def parse_statement(sql: str, dialect: str) -> exp.Query:
    """The one query in `sql`, as written. The tree is shared: copy it before changing it."""
    if len(sql) > limits.MAX_SQL_CHARACTERS:
        raise QueryError(f"the SQL is over {limits.MAX_SQL_CHARACTERS:,} characters")
    grammar = sqlglot.Dialect.get_or_raise(dialect)
    try:
        parsed = parse_tokens(grammar.tokenize(sql), sql, grammar)
    except RecursionError as error:
        raise QueryError("the SQL is nested too deeply") from error
    except SqlglotError as error:
        raise QueryError(f"the SQL does not parse: {_describe(error)}") from error
    statements = [each for each in parsed if each and not isinstance(each, exp.Semicolon)]
    if len(statements) != 1:
        raise QueryError(f"expected one query, found {len(statements)} statements")
    query = as_query(statements[0])
    if query is None:
        raise QueryError("the statement is not a query: only SELECT is allowed")
    for table in query.find_all(exp.Table):
        # Snowflake's `db..table`.
        if table.catalog and not table.db:
            table.set("db", exp.to_identifier("PUBLIC"))
    return query


def as_query(node: exp.Expr) -> exp.Query | None:
    """DuckDB's `pivot t on ...` is a query too, though sqlglot does not class it as one."""
    if isinstance(node, exp.Pivot) and node.this:
        pivot = node.copy()
        ctes = pivot.args.pop("with_", None)
        query = exp.select("*").from_(exp.Subquery(this=pivot), copy=False)
        query.set("with_", ctes)
        return query
    return node if isinstance(node, exp.Query) else None


def named_tables(tree: exp.Query) -> list[exp.Table]:
    return [table for table in tree.find_all(exp.Table) if is_stored(table)]


def is_stored(table: exp.Table) -> bool:
    """False for a CTE in scope, a function and a semantic view."""
    is_named = isinstance(table.this, exp.Identifier) and visible_cte(table) is None
    return is_named and not (isinstance(table.parent, exp.SemanticView) and table.arg_key == "this")


def _lower_names(nodes: list[exp.Expr]) -> None:
    for node in nodes:
        if isinstance(node, exp.Identifier) and node.this != (name := node.name.lower()):
            node.set("this", name)


def _describe(error: SqlglotError) -> str:
    if isinstance(error, ParseError) and error.errors:
        first = error.errors[0]
        return f"{first['description']} at line {first['line']}, column {first['col']}"
    return str(error)


def _resolve(tree: exp.Query, project: Project) -> tuple[tuple[Relation, ...], _Shapes]:
    found = [project.find_relation(e.name, e.db, e.catalog) for e in named_tables(tree)]
    relations = {each.id: each for each in found if each}
    return tuple(relations.values()), tuple(_shape(each) if each else None for each in found)


def _shape(relation: Relation) -> _Shape:
    columns = tuple([each.name for each in relation.columns])
    return _Shape(relation.id, relation.schema.lower(), relation.identifier.lower(), columns)


def _schema(shapes: _Shapes, dialect: str) -> MappingSchema:
    mapping: dict[str, dict[str, dict[str, str]]] = {}
    for shape in shapes:
        if shape and shape.columns:
            tables = mapping.setdefault(shape.schema, {})
            tables[shape.identifier] = dict.fromkeys(shape.columns, "unknown")
    # Snowflake would otherwise put the names that it makes up in upper case.
    dialect = f"{dialect}, normalization_strategy=lowercase"
    return MappingSchema(dict(mapping), dialect=dialect, normalize=False)
