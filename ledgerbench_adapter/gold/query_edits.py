"""Finding and changing the parts of a recipe's own query."""

from collections.abc import Callable, Iterator

from sqlglot import exp

from ledgerbench_adapter.formats.suite import Trap
from ledgerbench_adapter.gold.filters import split_and
from ledgerbench_adapter.gold.misreading import Misreading
from ledgerbench_adapter.project.model import Project, Relation

Found = Iterator[Misreading[exp.Query]]
NodeEdit = Callable[[exp.Expr], object]
_PLACE = "place"


def number_nodes(tree: exp.Query) -> None:
    """So that a change finds its place in a copy, even after another change."""
    for place, node in enumerate(tree.walk()):
        node.meta[_PLACE] = place


def editing(
    name: str, says: str, trap: Trap, nodes: list[exp.Expr], edit: NodeEdit, touches: str = ""
) -> Misreading[exp.Query]:
    places = {node.meta[_PLACE] for node in nodes}

    def change(tree: exp.Query) -> exp.Query:
        for node in [node for node in tree.walk() if node.meta.get(_PLACE) in places]:
            edit(node)
        return tree

    return Misreading(name, says, trap, change, (touches or name,))


def where_parts(tree: exp.Expr) -> list[exp.Expr]:
    return [part for where in tree.find_all(exp.Where, bfs=False) for part in split_and(where.this)]


def drop(condition: exp.Expr) -> None:
    while isinstance(condition.parent, exp.Paren):
        condition = condition.parent
    parent = condition.parent
    if isinstance(parent, exp.And):
        parent.replace(parent.right if condition is parent.left else parent.left)
    elif isinstance(parent, exp.Where) and isinstance(parent.parent, exp.Select):
        parent.pop()
    else:
        condition.replace(exp.true())


def relation_of(
    column: exp.Column, project: Project, select: exp.Select | None = None
) -> Relation | None:
    select = select or column.find_ancestor(exp.Select)
    for table in own_tables(select) if select else ():
        relation = project.find_relation(table.name, table.db, table.catalog)
        is_named = column.table.lower() in ("", table.alias_or_name.lower())
        if relation and is_named and relation.column(column.name):
            return relation
    return None


def own_tables(select: exp.Select) -> list[exp.Table]:
    clauses = [select.args.get("from_"), *(select.args.get("joins") or ())]
    return [each.this for each in clauses if each and isinstance(each.this, exp.Table)]


def only_relation(select: exp.Expr | None, project: Project) -> Relation | None:
    if not isinstance(select, exp.Select) or select.args.get("joins") or not own_tables(select):
        return None
    table = own_tables(select)[0]
    return project.find_relation(table.name, table.db, table.catalog)
