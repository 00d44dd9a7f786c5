"""Wrong readings of a recipe that is a query, derived from its text."""

from collections import Counter
from collections.abc import Callable, Iterator
from datetime import date

from sqlglot import exp

from ledgerbench_adapter.formats.suite import Trap
from ledgerbench_adapter.gold import wording
from ledgerbench_adapter.gold.expressions import column_family
from ledgerbench_adapter.gold.filters import split_and
from ledgerbench_adapter.gold.joins import fan_outs, has_key, may_repeat, repeats
from ledgerbench_adapter.gold.misreading import Misreading, distinct
from ledgerbench_adapter.gold.periods import DAY
from ledgerbench_adapter.project.model import Project, Relation, Relationship

_Found = Iterator[Misreading[exp.Query]]
_Edit = Callable[[exp.Expr], object]
_BOUNDS = (exp.LT, exp.LTE, exp.GT, exp.GTE, exp.Between)
_PLACE = "place"


def query_mistakes(tree: exp.Query, project: Project) -> list[Misreading[exp.Query]]:
    """Numbers the nodes of `tree`, so that each change finds its place in the copy it edits."""
    for place, node in enumerate(tree.walk()):
        node.meta[_PLACE] = place
    finders = (_dropped_filters, _joins, _rows_counted, _last_day_cut, _other_dates)
    return distinct(each for find in finders for each in find(tree, project))


def _editing(
    name: str, says: str, trap: Trap, nodes: list[exp.Expr], edit: _Edit, touches: str = ""
) -> Misreading[exp.Query]:
    places = {node.meta[_PLACE] for node in nodes}

    def change(tree: exp.Query) -> exp.Query:
        for node in [node for node in tree.walk() if node.meta.get(_PLACE) in places]:
            edit(node)
        return tree

    return Misreading(name, says, trap, change, (touches or name,))


def _conjuncts(tree: exp.Expr) -> list[exp.Expr]:
    return [part for where in tree.find_all(exp.Where, bfs=False) for part in split_and(where.this)]


def _spelling(column: exp.Column) -> tuple[str, ...]:
    return tuple(part.name for part in column.parts)


def _drop(condition: exp.Expr) -> None:
    while isinstance(condition.parent, exp.Paren):
        condition = condition.parent
    parent = condition.parent
    if isinstance(parent, exp.And):
        parent.replace(parent.right if condition is parent.left else parent.left)
    elif isinstance(parent, exp.Where) and isinstance(parent.parent, exp.Select):
        parent.pop()
    else:
        condition.replace(exp.true())


def _relation_of(
    column: exp.Column, project: Project, select: exp.Select | None = None
) -> Relation | None:
    select = select or column.find_ancestor(exp.Select)
    for table in _tables(select) if select else ():
        relation = project.find_relation(table.name, table.db, table.catalog)
        is_named = column.table.lower() in ("", table.alias_or_name.lower())
        if relation and is_named and relation.column(column.name):
            return relation
    return None


def _tables(select: exp.Select) -> list[exp.Table]:
    clauses = [select.args.get("from_"), *(select.args.get("joins") or ())]
    return [each.this for each in clauses if each and isinstance(each.this, exp.Table)]


def _only_relation(select: exp.Expr | None, project: Project) -> Relation | None:
    if not isinstance(select, exp.Select) or select.args.get("joins") or not _tables(select):
        return None
    table = _tables(select)[0]
    return project.find_relation(table.name, table.db, table.catalog)


def _dropped_filters(tree: exp.Query, project: Project) -> _Found:
    groups: dict[str, list[exp.Expr]] = {}
    for condition in _conjuncts(tree):
        # Two columns make a join, and a day makes the period.
        if condition.find(exp.Select) or _days(condition):
            continue
        if len(set(map(_spelling, condition.find_all(exp.Column)))) == 1:
            groups.setdefault(condition.sql(project.dialect), []).append(condition)
    seen: Counter[str] = Counter()
    sayings = []
    for text, conditions in groups.items():
        column = next(conditions[0].find_all(exp.Column))
        name, relation = column.name.lower(), _relation_of(column, project)
        seen[name] += 1
        says = relation and wording.lets_in(conditions[0], name, relation.name)
        sayings.append(says or f"ignores the filter {text}")
        label = name if seen[name] == 1 else f"{name}_{seen[name]}"
        yield _editing(f"filter_dropped:{label}", sayings[-1], "definitional", conditions, _drop)
    if len(groups) > 1:
        every = [condition for conditions in groups.values() for condition in conditions]
        yield _editing("filter_dropped", wording.all_of(sayings), "definitional", every, _drop)


def _joins(tree: exp.Query, project: Project) -> _Found:
    for condition in _conjuncts(tree):
        select = condition.find_ancestor(exp.Select)
        found = _semi_join(condition)
        child = found and _only_relation(found[0], project)
        if not (select and found and child and _adds_rows(select)):
            continue
        inner, outer = zip(*found[1], strict=True)
        parent = _relation_of(outer[0], project, select)
        if parent and may_repeat(child, [column.name.lower() for column in inner]):
            name = f"fan_out:{child.name}"
            yield _editing(name, repeats(parent, child), "grain", [condition], _to_join)
    parent = _only_relation(tree, project)
    if parent and isinstance(tree, exp.Select) and _adds_rows(tree):
        for link in fan_outs(parent, project):
            child = project.relations[link.child]
            edit = _joining(link, child, project.dialect)
            yield _editing(f"fan_out:{child.name}", repeats(parent, child), "grain", [tree], edit)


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
    own = {"", *(table.alias_or_name.lower() for table in _tables(select))}
    pairs = []
    if isinstance(condition, exp.In):
        pairs.append((select.expressions[0].unalias(), condition.this))
    for part in _conjuncts(select):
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
            _drop(inner.parent)
    _drop(condition)
    _add_join(outer, select, pairs, "inner")


def _joining(link: Relationship, child: Relation, dialect: str) -> _Edit:
    def edit(select: exp.Expr) -> None:
        assert isinstance(select, exp.Select)
        parent = exp.column(link.parent_column, _tables(select)[0].alias_or_name)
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


def _rows_counted(tree: exp.Query, project: Project) -> _Found:
    counts = [each for each in tree.find_all(exp.Count) if isinstance(each.this, exp.Distinct)]
    if not counts:
        return
    counted = counts[0].this.expressions[0]
    relation = _only_relation(tree, project) if isinstance(counted, exp.Column) else None
    if relation and has_key(relation, [counted.name.lower()]):
        return
    is_whole = [each.unalias() for each in tree.selects if each.find(exp.AggFunc)] == counts
    is_seen = relation and has_key(relation) and is_whole

    def edit(count: exp.Expr) -> None:
        value = count.this.expressions[0]
        count.set("this", exp.Star() if isinstance(value, exp.Column) else value)

    says = f"counts rows instead of distinct {counted.sql(project.dialect)}"
    yield _editing("not_distinct", says, "grain" if is_seen else "definitional", [*counts], edit)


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
    bounds = (each for each in _conjuncts(tree) if isinstance(each, _BOUNDS))
    return [b for b in bounds if b.this.find(exp.Column) and _days(b) and not b.find(exp.Select)]


def _last_day_cut(tree: exp.Query, project: Project) -> _Found:
    def edit(bound: exp.Expr) -> None:
        literal, day = _days(bound.args.get("high") or bound.expression)[-1]
        column = next(bound.this.find_all(exp.Column))
        relation = _relation_of(column, project)
        family = relation and column_family(relation, column.name, project.dialect)
        has_time = family in ("timestamp", "instant") and not isinstance(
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
        yield _editing("last_day_cut", "cuts off the last day of the period", "period", ends, edit)


def _other_dates(tree: exp.Query, project: Project) -> _Found:
    columns = [column for bound in _bounds(tree) for column in bound.this.find_all(exp.Column)]
    relation = _relation_of(columns[0], project) if columns else None
    if relation is None:
        return
    used = columns[0].name.lower()
    uses: list[exp.Expr] = [each for each in columns if _spelling(each) == _spelling(columns[0])]
    for other in relation.columns:
        family = column_family(relation, other.name, project.dialect)
        if family in ("date", "timestamp", "instant") and other.name != used:
            says = f"dates {relation.name} by {other.name} instead of {used}"
            edit = _renaming(exp.to_identifier(other.quoted_name or other.name))
            yield _editing(f"other_date:{other.name}", says, "period", uses, edit, "date")


def _renaming(name: exp.Identifier) -> _Edit:
    return lambda column: column.set("this", name.copy())
