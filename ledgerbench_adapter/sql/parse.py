"""Parse and qualify a query once, for every analysis that follows."""

from dataclasses import dataclass
from functools import lru_cache

import sqlglot
from sqlglot import exp
from sqlglot.errors import ParseError, SqlglotError
from sqlglot.optimizer.qualify import qualify
from sqlglot.optimizer.scope import traverse_scope
from sqlglot.schema import MappingSchema
from sqlglot.tokens import Token, TokenType

from ledgerbench_adapter import limits
from ledgerbench_adapter.errors import QueryError
from ledgerbench_adapter.project.model import Project, Relation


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


@lru_cache(maxsize=512)
def parse_query(sql: str, project: Project) -> Query:
    """Raises `QueryError` where `sql` is not one query that can be understood."""
    tree = parse_statement(sql, project.dialect).copy()
    for identifier in tree.find_all(exp.Identifier):
        identifier.set("this", identifier.name.lower())
    try:
        relations = _resolve_relations(tree, project)
        qualified = qualify(
            tree,
            dialect=project.dialect,
            schema=_schema(relations, project),
            validate_qualify_columns=False,
            quote_identifiers=False,
        )
    except (SqlglotError, RecursionError) as error:
        raise QueryError(f"its names could not be resolved: {error}") from error
    return Query(sql, project, qualified, relations)


@lru_cache(maxsize=512)
def parse_statement(sql: str, dialect: str) -> exp.Query:
    """The one query in `sql`, as written. The tree is shared: copy it before changing it."""
    if len(sql) > limits.MAX_SQL_CHARACTERS:
        raise QueryError(f"the SQL is over {limits.MAX_SQL_CHARACTERS:,} characters")
    grammar = sqlglot.Dialect.get_or_raise(dialect)
    try:
        tokens = grammar.tokenize(sql)
        _check_size(tokens)
        parsed = grammar.parser().parse(tokens, sql)
    except RecursionError as error:
        raise QueryError("the SQL is nested too deeply") from error
    except SqlglotError as error:
        raise QueryError(f"the SQL does not parse: {_describe(error)}") from error
    statements = [each for each in parsed if each and not isinstance(each, exp.Semicolon)]
    if len(statements) != 1:
        raise QueryError(f"expected one query, found {len(statements)} statements")
    if not isinstance(statements[0], exp.Query):
        raise QueryError("the statement is not a query: only SELECT is allowed")
    return statements[0]


def named_tables(tree: exp.Query) -> list[exp.Table]:
    """The table nodes that name a stored table, rather than a CTE in scope or a function."""
    cte_references = {
        id(table)
        for scope in traverse_scope(tree)
        for table in scope.tables
        if not table.db and table.name.lower() in map(str.lower, scope.cte_sources)
    }
    return [
        table
        for table in tree.find_all(exp.Table)
        if isinstance(table.this, exp.Identifier) and id(table) not in cte_references
    ]


def _check_size(tokens: list[Token]) -> None:
    depth = joins = 0
    for token in tokens:
        depth += (token.token_type is TokenType.L_PAREN) - (token.token_type is TokenType.R_PAREN)
        joins += token.token_type is TokenType.JOIN
        if depth > limits.MAX_SQL_NESTING:
            raise QueryError(f"the SQL is nested more than {limits.MAX_SQL_NESTING} deep")
    if joins > limits.MAX_SQL_JOINS:
        raise QueryError(f"the SQL has more than {limits.MAX_SQL_JOINS} joins")


def _describe(error: SqlglotError) -> str:
    if isinstance(error, ParseError) and error.errors:
        first = error.errors[0]
        return f"{first['description']} at line {first['line']}, column {first['col']}"
    return str(error)


def _resolve_relations(tree: exp.Query, project: Project) -> tuple[Relation, ...]:
    found: dict[str, Relation] = {}
    for table in named_tables(tree):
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
    return MappingSchema(mapping, dialect=project.dialect)
