"""Fan-outs of a recipe that is a query: a semi-join made a join, or a child table joined on."""

from sqlglot import exp

from ledgerbench_adapter.gold.joins import fan_outs, may_repeat, repeats
from ledgerbench_adapter.gold.query_edits import (
    Found,
    NodeEdit,
    drop,
    editing,
    only_relation,
    own_tables,
    relation_of,
    where_parts,
)
from ledgerbench_adapter.project.model import Project, Relation, Relationship


def join_mistakes(tree: exp.Query, project: Project) -> Found:
    for condition in where_parts(tree):
        select = condition.find_ancestor(exp.Select)
        found = _semi_join(condition)
        child = found and only_relation(found[0], project)
        if not (select and found and child and _adds_rows(select)):
            continue
        inner, outer = zip(*found[1], strict=True)
        parent = relation_of(outer[0], project, select)
        if parent and may_repeat(child, [column.name.lower() for column in inner]):
            name = f"fan_out:{child.name}"
            yield editing(name, repeats(parent, child), "grain", [condition], _to_join)
    parent = only_relation(tree, project)
    if parent and isinstance(tree, exp.Select) and _adds_rows(tree):
        for link in fan_outs(parent, project):
            child = project.relations[link.child]
            edit = _joining(link, child, project.dialect)
            yield editing(f"fan_out:{child.name}", repeats(parent, child), "grain", [tree], edit)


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
