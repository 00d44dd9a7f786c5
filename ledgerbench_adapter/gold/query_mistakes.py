"""Wrong readings of a recipe that is a query, derived from its text."""

from collections import Counter
from datetime import date

from sqlglot import exp

from ledgerbench_adapter.english.periods import DAY
from ledgerbench_adapter.gold import wording
from ledgerbench_adapter.gold.joins import has_key
from ledgerbench_adapter.gold.misreading import Misreading, distinct
from ledgerbench_adapter.gold.query_edits import (
    Found,
    NodeEdit,
    drop,
    editing,
    number_nodes,
    only_relation,
    relation_of,
    where_parts,
)
from ledgerbench_adapter.gold.query_joins import join_mistakes
from ledgerbench_adapter.project.expressions import column_family
from ledgerbench_adapter.project.model import Project
from ledgerbench_adapter.project.roles import TEMPORAL, WITH_TIME_OF_DAY

_BOUNDS = (exp.LT, exp.LTE, exp.GT, exp.GTE, exp.Between)


def query_mistakes(tree: exp.Query, project: Project) -> list[Misreading[exp.Query]]:
    """Each change edits the copy of `tree` that it is given."""
    number_nodes(tree)
    finders = (_dropped_filters, join_mistakes, _rows_counted, _last_day_cut, _other_dates)
    return distinct(each for find in finders for each in find(tree, project))


def _spelling(column: exp.Column) -> tuple[str, ...]:
    return tuple(part.name for part in column.parts)


def _dropped_filters(tree: exp.Query, project: Project) -> Found:
    groups: dict[str, list[exp.Expr]] = {}
    for condition in where_parts(tree):
        # Two columns make a join, and a day makes the period.
        if condition.find(exp.Select) or _days(condition):
            continue
        if len(set(map(_spelling, condition.find_all(exp.Column)))) == 1:
            groups.setdefault(condition.sql(project.dialect), []).append(condition)
    seen: Counter[str] = Counter()
    sayings = []
    for text, conditions in groups.items():
        column = next(conditions[0].find_all(exp.Column))
        name, relation = column.name.lower(), relation_of(column, project)
        seen[name] += 1
        says = relation and wording.lets_in(conditions[0], name, relation.name)
        sayings.append(says or f"ignores the filter {text}")
        label = name if seen[name] == 1 else f"{name}_{seen[name]}"
        yield editing(f"filter_dropped:{label}", sayings[-1], "definitional", conditions, drop)
    if len(groups) > 1:
        every = [condition for conditions in groups.values() for condition in conditions]
        yield editing("filter_dropped", wording.all_of(sayings), "definitional", every, drop)


def _rows_counted(tree: exp.Query, project: Project) -> Found:
    counts = [each for each in tree.find_all(exp.Count) if isinstance(each.this, exp.Distinct)]
    if not counts:
        return
    counted = counts[0].this.expressions[0]
    relation = only_relation(tree, project) if isinstance(counted, exp.Column) else None
    if relation and has_key(relation, [counted.name.lower()]):
        return
    is_whole = [each.unalias() for each in tree.selects if each.find(exp.AggFunc)] == counts
    is_seen = relation and has_key(relation) and is_whole

    def edit(count: exp.Expr) -> None:
        value = count.this.expressions[0]
        count.set("this", exp.Star() if isinstance(value, exp.Column) else value)

    says = f"counts rows instead of distinct {counted.sql(project.dialect)}"
    yield editing("not_distinct", says, "grain" if is_seen else "definitional", [*counts], edit)


def _days(node: exp.Expr) -> list[tuple[exp.Literal, date]]:
    found = []
    for literal in node.find_all(exp.Literal, bfs=False):
        try:
            found.append((literal, date.fromisoformat(literal.name[:10])))
        except ValueError:
            continue
    return [(literal, day) for literal, day in found if literal.is_string and "-" in literal.name]


def _bounds(tree: exp.Query) -> list[exp.Expr]:
    """The comparisons of a column, on the left, with a day."""
    bounds = (each for each in where_parts(tree) if isinstance(each, _BOUNDS))
    return [b for b in bounds if b.this.find(exp.Column) and _days(b) and not b.find(exp.Select)]


def _last_day_cut(tree: exp.Query, project: Project) -> Found:
    def edit(bound: exp.Expr) -> None:
        literal, day = _days(bound.args.get("high") or bound.expression)[-1]
        column = next(bound.this.find_all(exp.Column))
        relation = relation_of(column, project)
        family = relation and column_family(relation, column.name, project.dialect)
        has_time = family in WITH_TIME_OF_DAY and not isinstance(
            bound.this, exp.Cast | exp.Date | exp.TimestampTrunc | exp.DateTrunc
        )
        if isinstance(bound, exp.LT):
            literal.set("this", (day - DAY).isoformat())
            if has_time:
                bound.replace(exp.LTE(this=bound.this, expression=bound.expression))
        else:
            literal.set("this", (day if has_time else day - DAY).isoformat())

    ends = [
        bound
        for bound in _bounds(tree)
        if not isinstance(bound, exp.GT | exp.GTE)
        and _days(bound.args.get("high") or bound.expression)
    ]
    if ends:
        yield editing("last_day_cut", "cuts off the last day of the period", "period", ends, edit)


def _other_dates(tree: exp.Query, project: Project) -> Found:
    columns = [column for bound in _bounds(tree) for column in bound.this.find_all(exp.Column)]
    relation = relation_of(columns[0], project) if columns else None
    if relation is None:
        return
    used = columns[0].name.lower()
    uses: list[exp.Expr] = [each for each in columns if _spelling(each) == _spelling(columns[0])]
    for other in relation.columns:
        family = column_family(relation, other.name, project.dialect)
        if family in TEMPORAL and other.name != used:
            says = f"dates {relation.name} by {other.name} instead of {used}"
            edit = _renaming(exp.to_identifier(other.quoted_name or other.name))
            yield editing(f"other_date:{other.name}", says, "period", uses, edit, "date")


def _renaming(name: exp.Identifier) -> NodeEdit:
    return lambda column: column.set("this", name.copy())
