"""Where a query's rows and columns come from."""

from sqlglot import exp

from ledgerbench_adapter.gold.units import TRANSPARENT, Unit, column_unit, common_unit, unit_of
from ledgerbench_adapter.project.model import Project, Relation
from ledgerbench_adapter.sql.parse import named_tables, parse_statement
from ledgerbench_adapter.sql.plan import QueryPlan


def relations_read(sql: str, project: Project) -> list[Relation]:
    return relations_in(parse_statement(sql, project.dialect), project)


def relations_in(tree: exp.Query, project: Project) -> list[Relation]:
    """Those of the project that a query names, each once."""
    found = (project.find_relation(each.name, each.db, each.catalog) for each in named_tables(tree))
    return list({relation.id: relation for relation in found if relation}.values())


class Lineage:
    """A pass over a plan: what each column is, followed back to the stored ones."""

    def __init__(self, plan: QueryPlan) -> None:
        self._plan = plan
        self.outputs: list[exp.Expr] = list(plan.tree.selects)

    def unit(self, node: exp.Expr) -> Unit:
        return unit_of(node, self._look_up)

    def is_key(self, node: exp.Expr) -> bool:
        """A number that its query groups by."""
        value = node.unalias()
        select = node.find_ancestor(exp.Select)
        group = select.args.get("group") if select else None
        if group and not value.find(exp.AggFunc, exp.Window, exp.Subquery):
            return bool(value.find(exp.Column))
        if isinstance(value, exp.Column) and len(self.outputs) > 1 and self._relation(value):
            # A listing of rows is aligned on its identifiers.
            relation = self._relation(value)
            return bool(relation and any(value.name in key.columns for key in relation.keys))
        parts = [value.this] if isinstance(value, exp.Coalesce | exp.Cast) else [value]
        return any(self.is_key(each) for part in parts for each in self._plan.definitions(part))

    def is_sum(self, node: exp.Expr) -> bool:
        if isinstance(node, (*TRANSPARENT, exp.Round, exp.Cast, exp.Coalesce)):
            return self.is_sum(node.this)
        found = self._plan.definitions(node)
        return all(map(self.is_sum, found)) if found else isinstance(node, exp.Sum | exp.Count)

    def _look_up(self, node: exp.Expr) -> Unit:
        if isinstance(node, exp.Column) and (relation := self._relation(node)):
            return column_unit(relation, node.name, self._plan.project.dialect)
        return common_unit([self.unit(each) for each in self._plan.definitions(node)])

    def _relation(self, column: exp.Column) -> Relation | None:
        item = self._plan.source_of(column)
        return item.content if item and isinstance(item.content, Relation) else None
