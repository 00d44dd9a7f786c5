"""Put a query to other stored rows than the ones that it asks for.

The query's own text is left as it is. Each of its tables is read through a subquery that moves
the rows instead, so two queries are moved alike however they spell their conditions.
"""

from collections.abc import Callable
from functools import lru_cache

from sqlglot import exp

from ledgerbench_adapter.project.model import Column, Project, Relation
from ledgerbench_adapter.sql.effects.terms import ColumnKey
from ledgerbench_adapter.sql.parse import named_tables, parse_statement

Move = Callable[[Relation, Column], exp.Expr | None]
"""What to read in place of a column, or None to leave it."""

# A date outside these years stands for "always" or "never", and queries test for it as such.
_REAL_YEARS = (1901, 2199)


@lru_cache(maxsize=1_024)
def shift_days(days: int) -> Move:
    """Whole days keep keys unique, lengths of time as they are, and a date on its timestamp."""

    def move(_: Relation, column: Column) -> exp.Expr | None:
        if not column.is_temporal:
            return None
        step = exp.Interval(this=exp.Literal.string(abs(days)), unit=exp.var("DAY"))
        shifted: exp.Expr = (exp.Add if days > 0 else exp.Sub)(this=stored(column), expression=step)
        if column.family == "date":
            shifted = exp.cast(shifted, "date")
        year = exp.Extract(this=exp.var("YEAR"), expression=stored(column))
        is_real = year.between(*_REAL_YEARS, copy=False)
        return exp.case().when(is_real, shifted, copy=False).else_(stored(column), copy=False)

    return move


def swap_values(key: ColumnKey, one: exp.Expr, other: exp.Expr) -> Move:
    def move(relation: Relation, column: Column) -> exp.Expr | None:
        if (relation.id, column.name) != key:
            return None
        return exp.case(stored(column)).when(one, other).when(other, one).else_(stored(column))

    return move


def moved(sql: str, move: Move, project: Project) -> str:
    """Raises `QueryError` where `sql` does not parse."""
    tree = parse_statement(sql, project.dialect)
    edits = []
    for table in named_tables(tree):
        relation = project.find_relation(table.name, table.db, table.catalog)
        if relation and (rows := _moved_rows(relation, move, project.dialect)):
            alias = "" if table.alias else f" AS {table.this.sql(project.dialect)}"
            start, end = table.parts[0].meta["start"], table.parts[-1].meta["end"] + 1
            edits.append((start, end, f"({rows}){alias}"))
    for start, end, text in sorted(edits, reverse=True):
        sql = sql[:start] + text + sql[end:]
    return sql


def unrounded(sql: str, dialect: str) -> str:
    """Without the rounding of totals. Rounding each row before it is added is arithmetic."""
    tree = parse_statement(sql, dialect).copy()
    for node in list(tree.find_all(exp.Round)):
        is_last = node.parent_select is tree or node.find(exp.AggFunc)
        if is_last and not node.find_ancestor(exp.AggFunc, exp.Where, exp.Group, exp.Having):
            node.replace(exp.paren(node.this, copy=False))
    return tree.sql(dialect)


def stored(column: Column) -> exp.Column:
    return exp.column(column.quoted_name or column.name, quoted=True)


# Gold and each answer to it are moved alike, and most shifts recur.
@lru_cache(maxsize=1_024)
def _moved_rows(relation: Relation, move: Move, dialect: str) -> str | None:
    changes = [(stored(each), move(relation, each)) for each in relation.columns]
    if not any(change for _, change in changes):
        return None
    outputs = (change.as_(name.this, copy=False) if change else name for name, change in changes)
    columns = ", ".join(each.sql(dialect, copy=False) for each in outputs)
    return f"SELECT {columns} FROM {relation.sql_name}"
