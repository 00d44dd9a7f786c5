"""Make a query's clock show the day of the run, whenever the query is executed."""

import re
from datetime import date

import sqlglot
from sqlglot import exp
from sqlglot.tokenizer_core import Token, TokenType

CLOCKS = {
    **dict.fromkeys(("currentdate", "today", "curdate"), "date"),
    **dict.fromkeys(("currenttimestamp", "now", "getcurrenttimestamp"), "timestamptz"),
    **dict.fromkeys(("localtimestamp", "currentdatetime", "getdate", "sysdate"), "timestamp"),
}
"""The type that each function returns, by its name without underscores."""
_NEEDS_NO_BRACKETS = re.compile(r"current_(date|timestamp|datetime)|localtimestamp|sysdate")
_MAY_READ_A_CLOCK = re.compile(r"current_|now|today|date\s*\(|localtime|sysdate")


def reading(clock: str, day: date) -> exp.Cast:
    """Noon is on the same day in nearly every time zone."""
    kind = CLOCKS[clock]
    return exp.cast(exp.Literal.string(day if kind == "date" else f"{day} 12:00:00"), kind)


def on_day(sql: str, day: date | None, dialect: str) -> str:
    """`sql`, which must parse, with a constant for each clock. The rest stays as written."""
    if day is None or not _MAY_READ_A_CLOCK.search(sql.lower()):
        return sql
    tokens = sqlglot.tokenize(sql, dialect=dialect)
    for place in reversed(range(1, len(tokens))):
        token = tokens[place]
        # From the text, so that a quoted name or a string keeps its quotes and is no clock.
        name = sql[token.start : token.end + 1].lower()
        clock = name.replace("_", "")
        if clock not in CLOCKS or tokens[place - 1].token_type in (TokenType.DOT, TokenType.ALIAS):
            continue
        closing = _end_of_call(tokens[place + 1 : place + 4])
        if closing or _NEEDS_NO_BRACKETS.fullmatch(name):
            after = sql[(closing or token).end + 1 :]
            sql = sql[: token.start] + reading(clock, day).sql(dialect) + after
    return sql


def _end_of_call(following: list[Token]) -> Token | None:
    """A clock takes at most a precision or a time zone."""
    if not following or following[0].token_type is not TokenType.L_PAREN:
        return None
    return next((each for each in following if each.token_type is TokenType.R_PAREN), None)
