"""Finding and changing the parts of a recipe's own query."""

from datetime import date

from sqlglot import exp

from ledgerbench_adapter.gold.filters import split_and
from ledgerbench_adapter.project.model import Project, Relation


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


def spelling(column: exp.Column) -> tuple[str, ...]:
    return tuple(part.name for part in column.parts)


def days_in(node: exp.Expr) -> list[tuple[exp.Literal, date]]:
    found = []
    for literal in node.find_all(exp.Literal, bfs=False):
        try:
            found.append((literal, date.fromisoformat(literal.name[:10])))
        except ValueError:
            continue
    return [(literal, day) for literal, day in found if literal.is_string and "-" in literal.name]
