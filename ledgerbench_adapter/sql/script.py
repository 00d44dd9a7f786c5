"""Find the queries in a script of several statements."""

import logging
import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import groupby

import sqlglot
from sqlglot import exp
from sqlglot.errors import ParseError, SqlglotError, TokenError
from sqlglot.tokenizer_core import Token, TokenType

from ledgerbench_adapter import limits
from ledgerbench_adapter.errors import QueryError
from ledgerbench_adapter.sql.bounded import parse_tokens
from ledgerbench_adapter.sql.parse import as_query, named_tables

# Statements of these kinds vary too much between warehouses to insist that they parse.
_HOUSEKEEPING = re.compile(
    "alter|analyze|attach|begin|call|checkpoint|comment|commit|copy|create|detach|drop|end|grant"
    "|install|load|pragma|refresh|reset|revoke|rollback|set|show|start|truncate|unset|use|vacuum",
    re.IGNORECASE,
)
_SELECT = re.compile(r"\bselect\b", re.IGNORECASE)
_MAY_HOLD_QUERY = re.compile(r"\bselect\b|\bas\b.*\bfrom\b", re.IGNORECASE | re.DOTALL)
_CHANGES = (exp.Insert, exp.Update, exp.Merge, exp.Alter, exp.Drop, exp.Copy)


@dataclass(frozen=True)
class Statement:
    """A query, or why a statement could not be read. Places are those of the whole script."""

    line: int
    tree: exp.Query | None = None
    problem: str = ""
    is_malformed: bool = False
    """It does not parse, as opposed to being of a kind that is not followed."""


def read_script(sql: str, dialect: str) -> list[Statement]:
    """A table or view that the script makes becomes a CTE of the later queries that read it."""
    grammar = sqlglot.Dialect.get_or_raise(dialect)
    tokenizer = grammar.tokenizer()
    try:
        tokens = tokenizer.tokenize(sql)
    except TokenError:
        end = tokenizer.tokens[-1].end + 1 if tokenizer.tokens else 0
        line = sql.count("\n", 0, len(sql) - len(sql[end:].lstrip())) + 1
        return [Statement(line, problem="a quote or a comment is never closed", is_malformed=True)]
    made = _MadeTables()
    statements = []
    for is_separator, run in groupby(tokens, lambda each: each.token_type is TokenType.SEMICOLON):
        if not is_separator:
            statements += _read_statement(list(run), sql, grammar, made)
    return statements


class _MadeTables:
    def __init__(self) -> None:
        self._ctes: list[exp.CTE] = []
        self._needs: dict[str, set[str]] = {}
        self._aliases: dict[tuple[str, str], str] = {}

    def resolve(self, tree: exp.Query) -> tuple[exp.Query, set[str]]:
        """Point `tree` at the CTEs that stand for made tables, and say which it needs."""
        needed: set[str] = set()
        for table in named_tables(tree):
            if alias := self._aliases.get(_name(table)):
                needed |= {alias, *self._needs[alias]}
                if not table.alias:
                    table.set("alias", exp.TableAlias(this=table.this.copy()))
                table.set("this", exp.to_identifier(alias))
                table.set("db", None)
                table.set("catalog", None)
        return tree, needed

    def complete(self, tree: exp.Query, needed: set[str]) -> exp.Query:
        return _with_ctes(tree.copy(), [cte for cte in self._ctes if cte.alias in needed])

    def record(self, node: exp.Expr, queries: list[tuple[exp.Query, set[str]]]) -> None:
        target = node.find(exp.Table) if isinstance(node, (exp.Create, *_CHANGES)) else None
        if target is None:
            return
        self._aliases.pop(_name(target), None)
        if isinstance(node, exp.Create) and node.kind in ("TABLE", "VIEW") and len(queries) == 1:
            alias = target.name.lower()
            if alias in self._needs or target.db:
                alias = f"{alias}_{len(self._ctes) + 1}"
            listed = node.this.expressions if isinstance(node.this, exp.Schema) else []
            columns = [exp.to_identifier(each.name) for each in listed]
            tree, self._needs[alias] = queries[0]
            heading = exp.TableAlias(this=exp.to_identifier(alias), columns=columns)
            self._ctes.append(exp.CTE(this=tree, alias=heading))
            self._aliases[_name(target)] = alias


def _read_statement(
    tokens: list[Token], sql: str, grammar: sqlglot.Dialect, made: _MadeTables
) -> list[Statement]:
    line, text = tokens[0].line, sql[tokens[0].start : tokens[-1].end + 1]
    is_optional = _HOUSEKEEPING.fullmatch(tokens[0].text) and not _MAY_HOLD_QUERY.search(text)
    try:
        node = _parse(tokens, sql, grammar)
        queries = [made.resolve(tree) for tree in _queries(node)]
    except ParseError as error:
        first = error.errors[0] if error.errors else {}
        problem = f"the SQL does not parse near '{first.get('highlight') or tokens[0].text}'"
        failed = Statement(first.get("line") or line, problem=problem, is_malformed=True)
        return [] if is_optional else [failed]
    except (QueryError, SqlglotError) as error:
        return [Statement(line, problem=str(error))]
    except RecursionError:
        return [Statement(line, problem="the SQL is nested too deeply")]
    if not queries and _SELECT.search(text) and node.find(exp.Command, exp.Heredoc):
        return [Statement(line, problem=f"this form of {tokens[0].text.upper()} is not known")]
    if not queries and isinstance(node, exp.Condition | exp.Alias) and not is_optional:
        problem = f"'{tokens[0].text}' does not start a SQL statement"
        return [Statement(line, problem=problem, is_malformed=True)]
    found = [Statement(line, made.complete(*query)) for query in queries]
    made.record(node, queries)
    return found


def _parse(tokens: list[Token], sql: str, grammar: sqlglot.Dialect) -> exp.Expr:
    if tokens[-1].end - tokens[0].start > limits.MAX_SQL_CHARACTERS:
        raise QueryError(f"the statement is over {limits.MAX_SQL_CHARACTERS:,} characters")
    with _quiet_parser():
        nodes = parse_tokens(tokens, sql, grammar)
    if not nodes or nodes[0] is None:
        raise ParseError("no statement")
    return nodes[0]


@contextmanager
def _quiet_parser() -> Iterator[None]:
    """sqlglot warns of each statement that it keeps as plain text."""
    logger = logging.getLogger("sqlglot")
    level = logger.level
    logger.setLevel(logging.ERROR)
    try:
        yield
    finally:
        logger.setLevel(level)


def _queries(node: exp.Expr) -> list[exp.Query]:
    """The outermost queries of a statement, each with the CTEs that it can see."""
    if query := as_query(node):
        return [query.copy()]
    clause = node.args.get("with_")
    parts = [each for each in node.iter_expressions() if each is not clause]
    found = [query for part in parts for query in _queries(part)]
    return [_with_ctes(query, clause.expressions if clause else []) for query in found]


def _with_ctes(tree: exp.Query, ctes: list[exp.CTE]) -> exp.Query:
    while isinstance(tree, exp.Subquery) and isinstance(tree.this, exp.Query):
        tree = tree.this.pop()
    if ctes:
        own = tree.args.get("with_")
        clauses = [own, *(cte.parent for cte in ctes)]
        recursive = any(each and each.args.get("recursive") for each in clauses)
        every = [*(cte.copy() for cte in ctes), *(own.expressions if own else ())]
        tree.set("with_", exp.With(expressions=every, recursive=recursive))
    return tree


def _name(table: exp.Table) -> tuple[str, str]:
    return table.db.lower(), table.name.lower()
