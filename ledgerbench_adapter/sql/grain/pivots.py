"""PIVOT is a GROUP BY with filtered aggregates; UNPIVOT gives a row for each column."""

from sqlglot import exp

from ledgerbench_adapter.sql.grain.facts import Fact, conjunction, imply
from ledgerbench_adapter.sql.grain.grouping import group_by
from ledgerbench_adapter.sql.grain.scope import Scope
from ledgerbench_adapter.sql.grain.tables import Columns, NotUnderstoodError, Rows, Table, Unit
from ledgerbench_adapter.sql.grain.values import Value, either, notes_of, provided
from ledgerbench_adapter.sql.grain.variables import Variable, determined_by


def read_pivot(node: exp.Pivot, scope: Scope) -> Table:
    """`scope` holds the one table that is pivoted."""
    (columns,) = scope.tables.values()
    if columns.is_open:
        raise NotUnderstoodError("a pivot covers columns that are not known")
    if node.args.get("unpivot"):
        return _unpivot(node, columns, scope)
    # DuckDB's own form is `pivot t on ... using ...`.
    measures, spread = node.expressions, node.args.get("fields") or []
    if node.this:
        measures, spread = node.args.get("using") or [], node.expressions
    used = {column.name for each in (*measures, *spread) for column in each.find_all(exp.Column)}
    kept = [name for name in columns.names if name not in used]
    if group := node.args.get("group"):
        kept = [each.name for each in group.expressions]
    keys = [columns[name] for name in kept]
    headings = [scope.value(each.this if isinstance(each, exp.In) else each) for each in spread]
    cells = group_by([*keys, *headings], scope)
    results = [cells.value(each) for each in measures]
    grouped = group_by(keys, scope)
    one_heading = Fact()
    imply((one_heading,), *(heading.variable.same for heading in headings))
    terms = provided(either(*(result.terms for result in results)), one_heading)

    def read(name: str) -> Value:
        if name in kept and grouped.grouping:
            return grouped.grouping.see(columns[name])
        return Value(determined_by(grouped.rows.same), terms, notes_of(results))

    made = [each.name for each in node.args.get("columns") or ()] or ["*"]
    # sqlglot cannot expand a star over DuckDB's form, so its cells may be read without a name.
    rows = grouped.rows.filtered(notes_of(results)) if node.this else grouped.rows
    return Table(rows, Columns((*kept, *made), read, is_open=True))


def _unpivot(node: exp.Pivot, columns: Columns, scope: Scope) -> Table:
    fields = node.args.get("fields") or []
    if len(fields) != 1 or len(node.expressions) != 1 or isinstance(node.expressions[0], exp.Tuple):
        raise NotUnderstoodError("this form of UNPIVOT is not known")
    names = [each.unalias().name for each in fields[0].expressions]
    values = [columns[name] for name in names]
    heading = Variable()
    row = conjunction(scope.rows.same, heading.same)
    terms = provided(either(*(value.terms for value in values)), heading.same)
    named = [(name, columns[name]) for name in columns.names if name not in names]
    named.append((fields[0].this.name, Value(heading)))
    named.append((node.expressions[0].name, Value(determined_by(row), terms, notes_of(values))))
    rows = Rows(row, scope.rows.notes, (*scope.rows.units, Unit((row,))), scope.rows.links)
    return Table(rows, Columns.of(named))
