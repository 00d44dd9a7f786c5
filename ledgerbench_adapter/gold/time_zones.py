"""Timestamps in the reporting time zone, in the warehouse's dialect."""

from functools import lru_cache

from sqlglot import exp

from ledgerbench_adapter.project.expressions import column_family, columns_in, parse_expression
from ledgerbench_adapter.project.model import Relation
from ledgerbench_adapter.project.roles import WITH_TIME_OF_DAY, TypeFamily, type_family
from ledgerbench_adapter.warehouse.engines import engine_speaking


def in_time_zone(sql: str, relation: Relation, zone: str | None, dialect: str) -> str:
    """Convert a time dimension's timestamps from UTC. Dates are left alone.

    The columns are converted rather than the result, which may already be cut to a day.
    """
    if not zone or zone.upper() in ("UTC", "ETC/UTC"):
        return sql
    families = tuple(
        (name, column_family(relation, name, dialect)) for name in columns_in(sql, dialect)
    )
    return _convert(sql, families, zone, dialect)


@lru_cache(maxsize=1024)
def _convert(
    sql: str, families: tuple[tuple[str, TypeFamily], ...], zone: str, dialect: str
) -> str:
    tree = parse_expression(sql, dialect)
    if tree is None or tree.find(exp.AtTimeZone, exp.ConvertTimezone, exp.FromTimeZone):
        return sql
    if all(family == "other" for _, family in families):
        # Text that is cast to a timestamp.
        to = tree.to.sql(dialect) if isinstance(tree, exp.Cast) else "unknown"
        return _to_local(sql, type_family(to, dialect), zone, dialect)
    if not any(family in WITH_TIME_OF_DAY for _, family in families):
        return sql

    def convert(node: exp.Expr) -> exp.Expr:
        if not isinstance(node, exp.Column):
            return node
        family = dict(families)[node.name.lower()]
        return exp.Var(this=_to_local(node.sql(dialect), family, zone, dialect))

    return tree.transform(convert).sql(dialect)


def _to_local(sql: str, family: TypeFamily, zone: str, dialect: str) -> str:
    if family not in WITH_TIME_OF_DAY:
        return sql
    form = engine_speaking(dialect).to_local_time[family == "instant"]
    before, after = form.split(":at")
    name = exp.Literal.string(zone).sql(dialect)
    return f"({before.replace(':zone', name)}{sql}{after.replace(':zone', name)})"
