"""The small pieces of SQL that gold adds, in the warehouse's dialect."""

import re
from collections.abc import Callable, Iterator, Sequence
from datetime import date
from functools import cache, lru_cache
from textwrap import indent

from sqlglot import exp

from ledgerbench_adapter.english.periods import DAY, GRAINS, Period
from ledgerbench_adapter.project.expressions import (
    column_family,
    columns_in,
    parse_expression,
    shared_expression,
)
from ledgerbench_adapter.project.model import Relation
from ledgerbench_adapter.project.roles import WITH_TIME_OF_DAY, TypeFamily, type_family
from ledgerbench_adapter.warehouse.engines import engine_speaking

_COLUMN = re.compile(r'[\w."`]+')
_BINDS_LOOSELY = re.compile(r"\bx?or\b", re.IGNORECASE)
# `//` opens a comment on Snowflake, and `#` on BigQuery.
_LAST_COMMENT = re.compile(r"(--|//|#).*\Z")
# These see other rows than their own, or other columns.
_OWN_SCOPES = (exp.Query, exp.Window, exp.AggFunc, exp.Lambda, exp.Star, exp.Alias, exp.Command)
_UNNAMED_COLUMNS = (exp.Columns, exp.PositionalColumn)


def date_literal(day: date, dialect: str) -> str:
    return cast(f"'{day.isoformat()}'", "date", dialect)


def time_bound(day: date, dialect: str) -> str:
    """Midnight of `day`, comparable with both dates and timestamps."""
    if engine_speaking(dialect).compares_timestamps_with_dates:
        return date_literal(day, dialect)
    return f"'{day.isoformat()}'"


def period_bounds(moment: str, period: Period, dialect: str, cut: str | None = None) -> list[str]:
    """That `moment` is in the period. `cut` is an operator that ends it as its last day begins."""
    conditions = []
    if period.start:
        conditions.append(f"{moment} >= {time_bound(period.start, dialect)}")
    if period.end and period.end < date.max:
        last = period.end if cut else period.end + DAY
        conditions.append(f"{moment} {cut or '<'} {time_bound(last, dialect)}")
    return conditions


def cast(sql: str, to: str, dialect: str) -> str:
    return f"CAST({sql} AS {_type(to, dialect)})"


@cache
def _type(name: str, dialect: str) -> str:
    return exp.DataType.build(name).sql(dialect)


def as_fraction(sql: str, dialect: str) -> str:
    """A number that is not divided or averaged as an integer."""
    return (engine_speaking(dialect).fraction or "{}").format(sql)


@lru_cache(maxsize=4096)
def with_true_division(sql: str, dialect: str) -> str:
    """A formula in which 1 / 2 is a half and 1 / 0 is NULL, on every engine."""
    tree = parse_expression(sql, dialect) if "/" in sql else None
    if tree is None:
        return sql
    for division in reversed(list(tree.find_all(exp.Div))):
        divisor = division.expression
        if not isinstance(divisor.unnest(), exp.Literal | exp.Nullif):
            division.set("expression", exp.Nullif(this=divisor, expression=exp.Literal.number(0)))
        division.set("this", exp.Var(this=as_fraction(division.this.sql(dialect), dialect)))
    return tree.sql(dialect)


def column_sql(relation: Relation, name: str, dialect: str) -> str:
    column = relation.column(name)
    spelling = column.quoted_name if column else None
    return exp.to_identifier(spelling or name, quoted=True if spelling else None).sql(dialect)


def closed(sql: str) -> str:
    """End a trailing comment, so that more SQL may follow."""
    return f"{sql}\n" if _LAST_COMMENT.search(sql) else sql


def bracketed(query: str) -> str:
    # Indenting would change a string literal that spans lines.
    spans_lines = any(line.count("'") % 2 for line in query.split("\n"))
    return f"(\n{query if spans_lines else indent(query, '  ')}\n)"


def select(columns: Sequence[str], source: str, where: Sequence[str] = (), keys: int = 0) -> str:
    """It is grouped by its first `keys` columns."""
    lines = [f"SELECT {', '.join(columns)}", f"FROM {source}"]
    lines += [f"{'  AND' if place else 'WHERE'} {each}" for place, each in enumerate(where)]
    lines += [f"GROUP BY {', '.join(map(str, range(1, keys + 1)))}"] if keys else []
    return "\n".join(lines)


def operand(sql: str) -> str:
    """An expression that may stand beside any operator."""
    return sql if _COLUMN.fullmatch(sql) else f"({closed(sql)})"


def conjunct(sql: str) -> str:
    """A condition that may stand beside AND."""
    return f"({closed(sql)})" if _BINDS_LOOSELY.search(sql) else closed(sql)


def with_columns(sql: str, dialect: str, change: Callable[[str, str], str | None]) -> str | None:
    """An expression on one row, with its columns changed and the rest exactly as written.

    `change` is given a name in lower case, and as written. If it returns None, so does this.
    """
    tree = shared_expression(sql, dialect)
    if tree is None or tree.find(*_OWN_SCOPES, *_UNNAMED_COLUMNS):
        return None
    if any(change(name, name) for name in _doubtful_words(tree)):
        return None
    # The first part, since the rest of `address.city` names a field.
    firsts = (each.parts[0] for each in tree.find_all(exp.Column))
    names = {each.meta.get("start", -1): each for each in firsts}
    for start, name in sorted(names.items(), reverse=True):
        end = name.meta.get("end", 0) + 1
        if start < 0 or (changed := change(name.name.lower(), sql[start:end])) is None:
            return None
        sql = sql[:start] + changed + sql[end:]
    return closed(sql.strip())


def _doubtful_words(tree: exp.Expr) -> Iterator[str]:
    """Those that may or may not be columns: `city.upper()`, `trunc(paid_on, month)`."""
    for call in tree.find_all(exp.Anonymous):
        names = {each.name.lower() for each in call.expressions if isinstance(each, exp.Column)}
        yield from names.intersection(GRAINS)
    for node in tree.find_all(exp.Dot, exp.Var):
        word = node.this.unnest() if isinstance(node, exp.Dot) else node
        is_unit = isinstance(node, exp.Var) and node.name.lower() in GRAINS
        if isinstance(word, exp.Identifier | exp.Var) and not is_unit:
            yield word.name.lower()


@lru_cache(maxsize=4096)
def in_time_zone(sql: str, relation: Relation, zone: str | None, dialect: str) -> str:
    """Convert a time dimension's timestamps from UTC. Dates are left alone.

    The columns are converted rather than the result, which may already be cut to a day.
    """
    if not zone or zone.upper() in ("UTC", "ETC/UTC"):
        return sql
    families = {name: column_family(relation, name, dialect) for name in columns_in(sql, dialect)}
    tree = parse_expression(sql, dialect)
    if tree is None or tree.find(exp.AtTimeZone, exp.ConvertTimezone, exp.FromTimeZone):
        return sql
    if all(family == "other" for family in families.values()):
        # Text that is cast to a timestamp.
        to = tree.to.sql(dialect) if isinstance(tree, exp.Cast) else "unknown"
        return _to_local(sql, type_family(to, dialect), zone, dialect)
    if not any(family in WITH_TIME_OF_DAY for family in families.values()):
        return sql

    def convert(node: exp.Expr) -> exp.Expr:
        if not isinstance(node, exp.Column):
            return node
        family = families[node.name.lower()]
        return exp.Var(this=_to_local(node.sql(dialect), family, zone, dialect))

    return tree.transform(convert).sql(dialect)


def _to_local(sql: str, family: TypeFamily, zone: str, dialect: str) -> str:
    if family not in WITH_TIME_OF_DAY:
        return sql
    form = engine_speaking(dialect).to_local_time[family == "instant"]
    before, after = form.split(":at")
    name = exp.Literal.string(zone).sql(dialect)
    return f"({before.replace(':zone', name)}{sql}{after.replace(':zone', name)})"
