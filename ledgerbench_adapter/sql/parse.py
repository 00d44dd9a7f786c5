"""Parse and qualify a query once, for every analysis that follows."""

from collections import Counter
from dataclasses import dataclass
from functools import cached_property, lru_cache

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

# The gate, the key checks and each grader read the same query, one soon after another.
RECENT_QUERIES = 64


@dataclass(frozen=True, eq=False)
class Query:
    """A qualified query. It is shared between analyses, so none may change its tree."""

    sql: str
    project: Project
    tree: exp.Query
    """Names are lower case, stars are expanded, and columns name their source where known."""
    relations: tuple[Relation, ...]
    """Those of the project that it names, in unused CTEs too."""

    def relation_of(self, table: exp.Table) -> Relation | None:
        """None for a CTE, a table function or a table that the project does not have."""
        return self.project.relations.get(table.meta.get("relation", ""))

    @cached_property
    def times_named(self) -> Counter[str]:
        """How often each table or CTE is read."""
        return Counter(table.name for table in self.tree.find_all(exp.Table))


@lru_cache(maxsize=RECENT_QUERIES)
def parse_query(sql: str, project: Project) -> Query:
    """Raises `QueryError` where `sql` is not one query that can be understood."""
    return qualify_query(parse_statement(sql, project.dialect), sql, project)


def qualify_query(tree: exp.Query, sql: str, project: Project) -> Query:
    """`tree` was parsed from some part of `sql`, and is left as it is."""
    tree = tree.copy()
    nodes = list(tree.walk())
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
    return Query(sql, project, tree, relations)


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
    """False for a CTE in scope, and for a function."""
    if not isinstance(table.this, exp.Identifier):
        return False
    if table.db:
        return True
    name = table.name.lower()
    path: list[exp.Expr] = [table]
    while node := path[-1].parent:
        if isinstance(node, exp.With):
            # A CTE sees those before it, and itself only from the later part of a recursive union.
            position = path[-1].index or 0
            visible = node.expressions[: position + _is_recursive_part(node, path)]
        else:
            clause = node.args.get("with_")
            visible = clause.expressions if clause and clause is not path[-1] else []
        if any(cte.alias.lower() == name for cte in visible):
            return False
        path.append(node)
    return True


def _is_recursive_part(clause: exp.With, path: list[exp.Expr]) -> bool:
    """Whether `path`, which leads up from a table to a CTE, comes out of a union's right side."""
    if not clause.args.get("recursive") or not isinstance(path[-1], exp.CTE):
        return False
    body = path[-1].this.unnest()
    return isinstance(body, exp.Union) and any(node is body.expression for node in path)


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
