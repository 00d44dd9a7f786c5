"""From text to a plan: parse a query and qualify its names, once for every pass that follows."""

from functools import lru_cache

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

# The gate, the key checks and each grader read the same query, each in a pass of its own.
RECENT_QUERIES = 512


@lru_cache(maxsize=RECENT_QUERIES)
def parse_query(sql: str, project: Project) -> QueryPlan:
    """Raises `QueryError` where `sql` is not one query that can be understood."""
    return qualify_query(parse_statement(sql, project.dialect), sql, project)


def qualify_query(tree: exp.Query, sql: str, project: Project) -> QueryPlan:
    """`tree` was parsed from some part of `sql`, and is left as it is."""
    tree = tree.copy()
    nodes = list(tree.walk())
    if any(isinstance(node, exp.SemanticView) for node in nodes):
        raise QueryError("it reads a semantic view, whose joins and filters are the warehouse's")
    _lower_names(nodes)
    tables = [node for node in nodes if isinstance(node, exp.Table)]
    relations = _resolve_relations(tables, project)
    schema = _schema(relations, project)
    try:
        check_alias_growth(nodes)
        tree = qualify_tables(tree, dialect=schema.dialect)
        tree = qualify_columns(tree, schema)
    # sqlglot's optimizer trips over some trees that its parser accepts.
    except (SqlglotError, RecursionError, AssertionError, AttributeError, LookupError) as error:
        raise QueryError(f"its names could not be resolved: {error}") from error
    return QueryPlan(sql, project, tree, relations)


@lru_cache(maxsize=RECENT_QUERIES)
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


def _resolve_relations(tables: list[exp.Table], project: Project) -> tuple[Relation, ...]:
    found: dict[str, Relation] = {}
    for table in filter(is_stored, tables):
        if relation := project.find_relation(table.name, table.db, table.catalog):
            found[relation.id] = relation
            table.meta["relation"] = relation.id
            # One spelling for each relation, so that the schema needs two levels only.
            table.set("catalog", None)
            table.set("db", exp.to_identifier(relation.schema.lower()))
    return tuple(found.values())


def _schema(relations: tuple[Relation, ...], project: Project) -> MappingSchema:
    mapping: dict[str, dict[str, dict[str, str]]] = {}
    for relation in relations:
        if relation.columns:
            tables = mapping.setdefault(relation.schema.lower(), {})
            tables[relation.identifier.lower()] = {c.name: "unknown" for c in relation.columns}
    # Snowflake would otherwise put the names that it makes up in upper case.
    dialect = f"{project.dialect}, normalization_strategy=lowercase"
    return MappingSchema(dict(mapping), dialect=dialect, normalize=False)
