"""Run sqlglot within limits, so that a huge query costs one item and not the process."""

import threading
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from math import prod

import sqlglot
from sqlglot import exp
from sqlglot.tokenizer_core import Token, TokenType

from ledgerbench_adapter import limits
from ledgerbench_adapter.errors import QueryError

# Compiled sqlglot recurses on the machine's stack, where Python's recursion limit does not reach.
_TOKENS_FOR_ANY_STACK = 1_000
_LARGE_STACK_BYTES = 200 * 2**20
_stack_size_lock = threading.Lock()
_TOKENS_REREAD = 200_000
_OPENERS = frozenset({TokenType.L_PAREN, TokenType.L_BRACKET})
_CLOSERS = frozenset({TokenType.R_PAREN, TokenType.R_BRACKET})
_SEPARATORS = frozenset(
    TokenType[name] for name in ("COMMA", "AND", "OR", "WHEN", "THEN", "SELECT", "FROM", "WHERE")
)


def parse_tokens(tokens: list[Token], sql: str, grammar: sqlglot.Dialect) -> list[exp.Expr | None]:
    _check_tokens([token.token_type for token in tokens])
    parse = grammar.parser().parse
    if len(tokens) <= _TOKENS_FOR_ANY_STACK:
        return parse(tokens, sql)
    with ThreadPoolExecutor(1) as pool:
        with _stack_size_lock:
            usual = threading.stack_size(_LARGE_STACK_BYTES)
            try:
                parsing = pool.submit(parse, tokens, sql)
            finally:
                threading.stack_size(usual)
        statements = parsing.result()
    _check_depth([each for each in statements if each])
    return statements


def check_alias_growth(nodes: list[exp.Expr]) -> None:
    """An alias that is used twice by the next one, and so on, doubles the tree each time.

    `nodes` are all those of one query, with its root first.
    """
    uses = Counter(node.name for node in nodes if isinstance(node, exp.Column) and not node.table)
    # A rough bound, which clears most queries.
    most = len(nodes) * prod(1 + uses[node.alias] for node in nodes if isinstance(node, exp.Alias))
    if most > limits.MAX_SQL_NODES and _size_written_out(nodes[0]) > limits.MAX_SQL_NODES:
        raise QueryError(
            f"its names could not be resolved: with its aliases written out, it has over "
            f"{limits.MAX_SQL_NODES:,} parts"
        )


def _check_tokens(kinds: list[TokenType]) -> None:
    if kinds.count(TokenType.JOIN) > limits.MAX_SQL_JOINS:
        raise QueryError(f"the SQL has more than {limits.MAX_SQL_JOINS} joins")
    # For each open bracket, where the latest operand inside it began.
    starts = [0]
    reread = 0
    for place, kind in enumerate(kinds):
        if kind in _SEPARATORS:
            starts[-1] = place
        elif kind in _OPENERS:
            # At `x[1]` or `x.f()`, the parser goes over all of `x` again.
            if kind is TokenType.L_BRACKET or kinds[place - 2] is TokenType.DOT:
                reread += place - starts[-1]
            starts.append(place)
            if len(starts) > limits.MAX_SQL_NESTING + 1:
                raise QueryError(f"the SQL is nested more than {limits.MAX_SQL_NESTING} deep")
        elif kind in _CLOSERS and len(starts) > 1:
            starts.pop()
    if reread > _TOKENS_REREAD:
        raise QueryError("the SQL chains too many subscripts or method calls")


def _check_depth(level: list[exp.Expr]) -> None:
    for _ in range(limits.MAX_SQL_CHAIN):
        level = [child for node in level for child in node.iter_expressions()]
        if not level:
            return
    raise QueryError(f"the SQL chains more than {limits.MAX_SQL_CHAIN:,} operations")


def _size_written_out(query: exp.Expr) -> int:
    outputs = query.expressions if isinstance(query, exp.Select) else []
    bodies: dict[str, list[exp.Expr]] = {}
    for each in outputs:
        if isinstance(each, exp.Alias):
            bodies.setdefault(each.alias, []).append(each.this)
    alias_sizes: dict[str, int] = {}
    inner_sizes: dict[int, int] = {}

    def is_inner(node: exp.Expr) -> bool:
        return isinstance(node, exp.Select) and node is not query

    def size(root: exp.Expr) -> int:
        return sum(map(weight, root.walk(prune=is_inner)))

    def weight(node: exp.Expr) -> int:
        if is_inner(node):
            if id(node) not in inner_sizes:
                inner_sizes[id(node)] = _size_written_out(node)
            return inner_sizes[id(node)]
        if not isinstance(node, exp.Column) or node.table or node.name not in bodies:
            return 1
        if node.name not in alias_sizes:
            # Inside its own definition, a name counts once. Each redefinition builds on the last.
            alias_sizes[node.name] = 1
            for body in bodies[node.name]:
                alias_sizes[node.name] = max(alias_sizes[node.name], size(body))
        return alias_sizes[node.name]

    return size(query)
