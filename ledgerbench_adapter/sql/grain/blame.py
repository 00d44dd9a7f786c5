"""Find the join or unnest that repeats a row, and a repair for it."""

from typing import NamedTuple

from sqlglot import exp

from ledgerbench_adapter.sql.grain.facts import Closure
from ledgerbench_adapter.sql.grain.tables import Link, Rows, Table


class Culprit(NamedTuple):
    cause: str
    """Completes "is repeated by"."""
    repair: str
    node: exp.Expr | None = None


def blame(rows: Rows, closure: Closure) -> Culprit:
    """`closure` holds what two rows share when they carry one source row."""
    suspects = [
        link
        for link in rows.links
        if (link.left in closure) != (link.right in closure)
        and not any(fact in closure for fact in link.repaired_by)
    ]
    if not suspects:
        return Culprit(
            "a subquery or window that gives the same value to several rows",
            "Aggregate it at its own grain.",
        )
    # A side that has one row anyway says nothing about where the source row is.
    link = min(suspects, key=lambda each: each.left.known or each.right.known)
    tables = link.right_tables if link.left in closure else link.left_tables
    many = [(alias, table) for alias, table in tables if table.rows.same not in closure]
    if not many or many[0][1].is_list:
        return Culprit(
            "an unnest, which gives a row for each element",
            "Test the list with EXISTS or IN, or de-duplicate on the row's key first.",
            link.node,
        )
    joined = {column.table for column in link.node.find_all(exp.Column)}
    alias, table = min(many, key=lambda each: each[0] not in joined)
    return _join(link, alias, table, closure)


def _join(link: Link, alias: str, table: Table, closure: Closure) -> Culprit:
    name = table.name or alias
    if nullable := _nullable_part(table, closure):
        return Culprit(
            f"the join to {name}, whose key does not tell rows apart where {nullable} is NULL, "
            "as it is in the data",
            f"Fill {nullable}, or leave out the rows where it is NULL.",
            link.node,
        )
    keys = ", ".join(_join_columns(link, alias, table, closure))
    several = f"has several rows per {keys}" if keys else "can match several rows"
    repair = f"Filter with EXISTS, or reduce {name} to {keys or 'one row for each match'} first."
    if any(value.variable.edges for value in table.columns.seen.values()):
        repair = (
            "Join to one period, with start <= day and day < end (or no end), "
            "or keep the current rows only."
        )
    return Culprit(f"the join to {name}, which {several}", repair, link.node)


def _nullable_part(table: Table, closure: Closure) -> str | None:
    """The part of a key whose NULLs are all that keeps the key from giving one row."""
    for _, _, relation, columns in table.rows.units:
        if not relation or not columns:
            continue
        for key in relation.keys:
            if key.holds_null and closure.covers(columns[n].variable.same for n in key.columns):
                unfilled = {n: columns[n].variable.filled for n in key.holds_null}
                names = [n for n, fact in unfilled.items() if fact not in closure]
                if names and table.rows.same in Closure((*closure.derived, *unfilled.values())):
                    return f"{relation.name}.{names[0]}"
    return None


def _join_columns(link: Link, alias: str, table: Table, closure: Closure) -> list[str]:
    """The columns of `table` that the query holds equal to another table's."""
    select = link.node.parent_select
    clauses = [link.node.args.get("on"), select and select.args.get("where")]
    names = []
    for equality in (each for clause in clauses if clause for each in clause.find_all(exp.EQ)):
        columns = list(equality.find_all(exp.Column))
        if len({column.table for column in columns}) > 1:
            names += [column.name for column in columns if column.table == alias]
    seen = table.columns.seen
    return [n for n in dict.fromkeys(names) if n in seen and seen[n].variable.same in closure]
