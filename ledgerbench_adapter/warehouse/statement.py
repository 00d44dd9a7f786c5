"""Make sure that what goes to a server is one query."""

import sqlglot
from sqlglot.errors import SqlglotError
from sqlglot.tokenizer_core import TokenType

from ledgerbench_adapter.errors import QueryError

_STARTS = {
    TokenType[name] for name in ("SELECT", "WITH", "L_PAREN", "VALUES", "FROM", "PIVOT", "UNPIVOT")
}


def single_query(sql: str, dialect: str) -> str:
    """`sql` without the semicolons and comments around it, so that it can be wrapped."""
    if "\0" in sql:
        raise QueryError("the SQL holds a NUL character")
    try:
        tokens = sqlglot.tokenize(sql, dialect)
    except SqlglotError as error:
        raise QueryError(f"the SQL does not parse: {error}") from error
    kept = [place for place, token in enumerate(tokens) if token.token_type != TokenType.SEMICOLON]
    if not kept or kept[-1] - kept[0] >= len(kept) or tokens[kept[0]].token_type not in _STARTS:
        raise QueryError("only a single SELECT is allowed")
    return sql[tokens[kept[0]].start : tokens[kept[-1]].end + 1]
