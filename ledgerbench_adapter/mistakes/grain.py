"""Mistakes about what a row stands for.

The trap is `grain` only where declared keys let the grain axis see the fault.
"""

from collections.abc import Collection
from dataclasses import replace

from sqlglot import exp

from ledgerbench_adapter.gold.definitions import Definitions
from ledgerbench_adapter.gold.plan import Aggregate, Plan
from ledgerbench_adapter.mistakes.kind import (
    Advice,
    Asking,
    Edit,
    InPlan,
    InQuery,
    Kind,
    NodeEdit,
    editable,
    editing,
    everywhere,
    measuring,
)
from ledgerbench_adapter.mistakes.queries import (
    drop,
    only_relation,
    own_tables,
    relation_of,
    where_parts,
)
from ledgerbench_adapter.project.expressions import columns_in, is_plain_name, value_columns_in
from ledgerbench_adapter.project.model import Project, Relation, Relationship

_CHANGED_BY_REPEATS = ("sum", "sum_boolean", "count", "average", "median", "percentile")


def _fan_out(plan: Plan, definitions: Definitions) -> InPlan:
    project = definitions.project
    for aggregate in editable(plan):
        relation = project.relations[aggregate.relation]
        if aggregate.measure.agg in _CHANGED_BY_REPEATS:
            for link in _fan_outs(relation, project):
                child = project.relations[link.child]
                says = _repeats(relation, child)
                yield everywhere(says, _repeated_by(link), child.name, f"relation:{child.name}")


def _fan_out_in_query(tree: exp.Query, project: Project) -> InQuery:
    """A semi-join made a join, a child not reduced before its join, or a child table joined on."""
    for condition in where_parts(tree):
        select = condition.find_ancestor(exp.Select)
        found = _semi_join(condition)
        child = found and only_relation(found[0], project)
        if not (select and found and child and _adds_rows(select)):
            continue
        inner, outer = zip(*found[1], strict=True)
        parent = relation_of(outer[0], project, select)
        if parent and _may_repeat(child, [column.name.lower() for column in inner]):
            yield editing(_repeats(parent, child), [condition], _to_join, child.name)
    if not (isinstance(tree, exp.Select) and _adds_rows(tree) and own_tables(tree)):
        return
    first = own_tables(tree)[0]
    parent = project.find_relation(first.name, first.db, first.catalog)
    for join in tree.args.get("joins") or ():
        rows = join.this.unnest()
        child = _reduced_child(rows, project) if isinstance(rows, exp.Select) else None
        if parent and child:
            yield editing(_repeats(parent, child), [rows], _unreduce, child.name)
    if parent and all(each.side == "LEFT" for each in tree.args.get("joins") or ()):
        for link in _fan_outs(parent, project):
            child = project.relations[link.child]
            edit = _joining(link, child, project.dialect)
            yield editing(_repeats(parent, child), [tree], edit, child.name)


# Questions for it come from the relationships between tables, which make the join tempting.
FAN_OUT = Kind(
    "fan_out",
    "grain",
    in_plan=_fan_out,
    in_query=_fan_out_in_query,
    grain_code="fan_out",
    asking=None,
    is_repeatable=True,
    is_per_input=True,
    is_join=True,
    advice=Advice(
        title="repeats rows through a join",
        agent="Tell it to aggregate the many side to the join key before joining, or to filter "
        "with EXISTS. Run `ledgerbench-dbt lint` on its SQL before it answers.",
        documentation='Begin each model\'s description with its grain, as "One row per ...".',
        model="Roll what is needed from the child table up into the parent mart, so that no join"
        " is needed.",
    ),
)


def _snapshots_summed(plan: Plan, definitions: Definitions) -> InPlan:
    project = definitions.project
    for aggregate in editable(plan):
        measure, relation = aggregate.measure, project.relations[aggregate.relation]
        if not measure.non_additive_dimension:
            continue
        summed = set(value_columns_in(measure.expr, project.dialect))
        is_declared = any(summed & set(each.columns) for each in relation.semi_additive)
        is_seen = is_declared and measure.agg == "sum" and not relation.hidden
        verb = "adds up" if measure.agg.startswith("sum") else "takes in"
        yield everywhere(
            f"{verb} every snapshot in the period, instead of taking one",
            lambda each: measuring(each, non_additive_dimension=None),
            touches="snapshot",
            trap="grain" if is_seen else "definitional",
        )


SNAPSHOTS_SUMMED = Kind(
    "snapshots_summed",
    "grain",
    in_plan=_snapshots_summed,
    grain_code="semi_additive",
    asking=Asking(3),
    also_under=("definitional", "grain", "period"),
    advice=Advice(
        title="adds a balance across snapshots",
        agent="Tell it to take a balance from the last snapshot in the period, never to sum it "
        "over time.",
        documentation="Say in the column's description that it is a balance on a date, and "
        "cannot be added across dates.",
        model="Add a flag for each period's last snapshot, or a mart with period-end rows only.",
    ),
)


def _not_distinct(plan: Plan, definitions: Definitions) -> InPlan:
    project = definitions.project
    for aggregate in editable(plan):
        measure, relation = aggregate.measure, project.relations[aggregate.relation]
        if measure.agg != "count_distinct":
            continue
        counted, is_plain = columns_in(measure.expr, project.dialect), is_plain_name(measure.expr)
        if is_plain and _has_key(relation, counted):
            continue
        # The grain axis knows what gold counts only where that is one thing.
        is_seen = is_plain and _has_key(relation) and not relation.hidden and plan.root is aggregate
        yield everywhere(
            f"counts rows of {relation.name} instead of distinct {', '.join(counted)}",
            _counting_rows,
            touches="measure",
            trap="grain" if is_seen else "definitional",
        )


def _counting_rows(aggregate: Aggregate) -> Aggregate:
    measure = aggregate.measure
    if measure.agg != "count_distinct":
        return aggregate
    return measuring(
        aggregate, agg="count", expr="*" if is_plain_name(measure.expr) else measure.expr
    )


def _not_distinct_in_query(tree: exp.Query, project: Project) -> InQuery:
    counts = [each for each in tree.find_all(exp.Count) if isinstance(each.this, exp.Distinct)]
    if not counts:
        return
    counted = counts[0].this.expressions[0]
    relation = only_relation(tree, project) if isinstance(counted, exp.Column) else None
    if relation and _has_key(relation, [counted.name.lower()]):
        return
    is_whole = [each.unalias() for each in tree.selects if each.find(exp.AggFunc)] == counts
    is_seen = relation and _has_key(relation) and is_whole

    def edit(count: exp.Expr) -> None:
        value = count.this.expressions[0]
        count.set("this", exp.Star() if isinstance(value, exp.Column) else value)

    says = f"counts rows instead of distinct {counted.sql(project.dialect)}"
    yield editing(says, counts, edit, trap="grain" if is_seen else "definitional")


NOT_DISTINCT = Kind(
    "not_distinct",
    "grain",
    in_plan=_not_distinct,
    in_query=_not_distinct_in_query,
    grain_code="count_grain",
    asking=Asking(2),
    also_under=("definitional", "grain"),
    advice=Advice(
        title="counts rows instead of distinct things",
        agent="Tell it to count the distinct key of the thing asked about, unless the table has "
        "one row for each.",
        documentation="State the model's grain, and which key identifies the thing that is "
        "counted.",
    ),
)


def _fan_outs(parent: Relation, project: Project) -> list[Relationship]:
    """One link to each visible table that may hold several rows for a row of `parent`."""
    links = {
        link.child: link
        for link in reversed(project.relationships)
        if link.parent == parent.id != link.child
        and _has_key(parent, [link.parent_column])
        and _may_repeat(project.relations[link.child], [link.child_column])
    }
    return [] if parent.hidden else sorted(links.values(), key=lambda link: link.child)


def _may_repeat(child: Relation, columns: Collection[str]) -> bool:
    """With no key at all, or a broken one, the grain axis could only say `unknown`."""
    is_trusted = _has_key(child) and not any(key.broken for key in child.keys)
    return is_trusted and not child.hidden and not _has_key(child, columns)


def _has_key(relation: Relation, within: Collection[str] | None = None) -> bool:
    return any(
        not (key.where or key.broken) and (within is None or set(key.columns) <= set(within))
        for key in relation.keys
    )


def _repeats(parent: Relation, child: Relation) -> str:
    return f"repeats {parent.name} once for each row of {child.name}"


def _repeated_by(link: Relationship) -> Edit:
    def edit(aggregate: Aggregate) -> Aggregate:
        if aggregate.relation != link.parent:
            return aggregate
        return replace(aggregate, repeated_by=(*aggregate.repeated_by, link))

    return edit


def _adds_rows(select: exp.Select) -> bool:
    totals = (
        total
        for each in select.expressions
        for total in each.find_all(exp.Sum, exp.Count, exp.Avg)
        if total.find_ancestor(exp.Select) is select
    )
    return any(not isinstance(total.this, exp.Distinct) for total in totals)


def _semi_join(
    condition: exp.Expr,
) -> tuple[exp.Select, list[tuple[exp.Column, exp.Column]]] | None:
    """The subquery of an IN or an EXISTS, and the inner and outer columns that it matches."""
    query = condition.args.get("query") if isinstance(condition, exp.In) else condition.this
    select = query.unnest() if query and isinstance(condition, exp.In | exp.Exists) else None
    if not isinstance(select, exp.Select) or any(
        map(select.args.get, ("group", "having", "limit"))
    ):
        return None
    own = {"", *(table.alias_or_name.lower() for table in own_tables(select))}
    pairs = []
    if isinstance(condition, exp.In):
        pairs.append((select.expressions[0].unalias(), condition.this))
    for part in where_parts(select):
        if any(column.table.lower() not in own for column in part.find_all(exp.Column)):
            if not isinstance(part, exp.EQ) or isinstance(condition, exp.In):
                return None
            is_inner = isinstance(part.left, exp.Column) and part.left.table.lower() in own
            pairs.append((part.left, part.right) if is_inner else (part.right, part.left))
    is_plain = all(isinstance(side, exp.Column) for pair in pairs for side in pair)
    return (select, pairs) if pairs and is_plain else None


def _reduced_child(rows: exp.Select, project: Project) -> Relation | None:
    """The table that a DISTINCT, or a grouping with plain totals, takes several rows of at once."""
    tables, values = own_tables(rows), [each.unalias() for each in rows.selects]
    child = tables and project.find_relation(tables[0].name, tables[0].db, tables[0].catalog)
    is_plain = all(isinstance(each, exp.Column | exp.Sum | exp.Count) for each in values)
    is_reduced = rows.args.get("distinct") or (
        rows.args.get("group") and not rows.find(exp.Distinct)
    )
    kept = [each.name.lower() for each in values if isinstance(each, exp.Column)]
    if child and is_plain and is_reduced and not rows.args.get("having"):
        return child if _may_repeat(child, kept) else None
    return None


def _unreduce(rows: exp.Expr) -> None:
    rows.set("distinct", None)
    rows.set("group", None)
    for total in list(rows.find_all(exp.Sum, exp.Count)):
        total.replace(total.this if isinstance(total, exp.Sum) else exp.Literal.number(1))


def _to_join(condition: exp.Expr) -> None:
    found, outer = _semi_join(condition), condition.find_ancestor(exp.Select)
    assert found and outer
    select, pairs = found
    if isinstance(condition, exp.Exists):
        for inner, _ in pairs:
            assert inner.parent
            drop(inner.parent)
    drop(condition)
    _add_join(outer, select, pairs, "inner")


def _joining(link: Relationship, child: Relation, dialect: str) -> NodeEdit:
    def edit(select: exp.Expr) -> None:
        assert isinstance(select, exp.Select)
        parent = exp.column(link.parent_column, own_tables(select)[0].alias_or_name)
        rows = exp.select("*").from_(child.sql_name, dialect=dialect)
        _add_join(select, rows, [(exp.column(link.child_column), parent)], "left")

    return edit


def _add_join(
    outer: exp.Select, rows: exp.Select, pairs: list[tuple[exp.Column, exp.Column]], kind: str
) -> None:
    """Join only the matched columns, under new names, so that no name becomes ambiguous."""
    alias = f"child_{len(outer.args.get('joins') or ()) + 1}"
    names = [f"{alias}_key_{index}" for index in range(1, len(pairs) + 1)]
    named = list(zip(names, pairs, strict=True))
    rows = rows.select(*(pair[0].as_(name) for name, pair in named), append=False)
    rows.set("distinct", None)
    matches = [exp.column(name, alias).eq(pair[1].copy()) for name, pair in named]
    outer.join(
        rows.subquery(alias, copy=False),
        on=exp.and_(*matches, copy=False),
        join_type=kind,
        copy=False,
    )
