"""Which columns of a query's result may hold cells of a column that is marked personal."""

from collections.abc import Iterator, Set

from sqlglot import exp

from ledgerbench_adapter.errors import QueryError
from ledgerbench_adapter.project.model import Project
from ledgerbench_adapter.sql.parse import parse_query
from ledgerbench_adapter.sql.plan import QueryPlan, branches
from ledgerbench_adapter.sql.recent import per_query

# No cell comes out of a tally or a test, nor of what only picks or orders rows.
_OPAQUE = (
    *(exp.Count, exp.CountIf, exp.ApproxDistinct, exp.Sum, exp.Avg, exp.Predicate),
    *(exp.Where, exp.Join, exp.Group, exp.Having, exp.Order),
)
# These move cells between columns without naming them.
_UNTRACEABLE = (exp.Columns, exp.Pivot, exp.PositionalColumn, exp.TableColumn, exp.Star)


@per_query
def reads_personal_table(sql: str, project: Project) -> bool:
    """By its text alone, so that it holds for a query that cannot be analysed."""
    text = sql.lower()
    named = (each for each in project.relations.values() if each.identifier.lower() in text)
    return any(column.personal for relation in named for column in relation.columns)


@per_query
def personal_outputs(sql: str, project: Project, width: int) -> Set[int]:
    """Their positions. Where cells cannot be followed through the query, all of them."""
    if not reads_personal_table(sql, project):
        return set()
    try:
        plan = parse_query(sql, project)
    except QueryError:
        return set(range(width))
    if not any(column.personal for relation in plan.relations for column in relation.columns):
        return set()
    outputs = plan.tree.selects
    if len(outputs) != width or not _is_traceable(plan.tree):
        return set(range(width))
    flow = _flow_in(sql, project)
    return {
        place
        for branch in branches(plan.tree)
        for place, output in enumerate(branch.selects)
        if flow.carries(output)
    }


@per_query
def personal_literals(sql: str, project: Project) -> Set[str]:
    """The texts that `sql` looks for in a personal column."""
    if not reads_personal_table(sql, project):
        return set()
    try:
        plan = parse_query(sql, project)
    except QueryError:
        return set()
    return {
        side.name
        for test in plan.tree.find_all(exp.EQ, exp.NEQ, exp.In)
        for side in test.iter_expressions()
        if side.is_string and any(map(_flow_in(sql, project).carries, test.iter_expressions()))
    }


@per_query
def _flow_in(sql: str, project: Project) -> "_Flow":
    return _Flow(parse_query(sql, project))


class _Flow:
    """Goes by names: where two steps of a query share one, both are taken to be personal."""

    def __init__(self, plan: QueryPlan) -> None:
        tables = list(plan.tree.find_all(exp.Table))
        self._marked = {
            (qualifier, column.name)
            for table in tables
            if (relation := plan.relation_of(table))
            for column in relation.columns
            if column.personal
            for qualifier in (table.alias_or_name, "")
        }
        derived = [
            *(table.alias_or_name for table in tables if not plan.relation_of(table)),
            *(each.alias for each in plan.tree.find_all(exp.Subquery, exp.Lateral, exp.Unnest)),
        ]
        named = [(name, _columns_out_of(value)) for name, value in _named_values(plan.tree)]
        while carried := [name for name, columns in named if columns & self._marked]:
            self._marked.update((source, name) for source in (*derived, "") for name in carried)
            named = [each for each in named if each[0] not in carried]

    def carries(self, value: exp.Expr) -> bool:
        return bool(_columns_out_of(value) & self._marked)


def _columns_out_of(value: exp.Expr) -> set[tuple[str, str]]:
    columns = (each for each in value.walk(prune=_is_opaque) if isinstance(each, exp.Column))
    return {(each.table, each.name) for each in columns if not _is_opaque(each)}


def _is_opaque(node: exp.Expr) -> bool:
    # In `string_agg(name order by id)`, the order wraps the value.
    is_wrapper = isinstance(node, exp.Order) and node.this is not None
    return (isinstance(node, _OPAQUE) and not is_wrapper) or node.arg_key == "partition_by"


def _is_traceable(tree: exp.Query) -> bool:
    sources = {each.name for each in tree.find_all(exp.TableAlias)}
    whole_rows = (c for c in tree.find_all(exp.Column) if not c.table and c.name in sources)
    unnamed = (
        n for n in tree.find_all(*_UNTRACEABLE) if not n.find_ancestor(exp.Count, exp.Exists)
    )
    by_name = (each for each in tree.find_all(exp.SetOperation) if each.args.get("by_name"))
    renamed = (each for each in tree.find_all(exp.Table) if each.name and each.alias_column_names)
    return not any(True for nodes in (whole_rows, unnamed, by_name, renamed) for _ in nodes)


def _named_values(tree: exp.Query) -> Iterator[tuple[str, exp.Expr]]:
    for query in tree.find_all(exp.Select, exp.SetOperation):
        for branch in branches(query):
            names = (each.alias_or_name for each in query.selects)
            yield from zip(names, branch.selects, strict=False)
    for alias in tree.find_all(exp.TableAlias):
        yield from ((column.name, alias.parent or alias) for column in alias.columns)
