"""Where a query's rows and columns come from."""

from sqlglot import exp
from sqlglot.optimizer.scope import Scope, traverse_scope

from ledgerbench_adapter.gold.units import TRANSPARENT, Unit, column_unit, common_unit, unit_of
from ledgerbench_adapter.project.model import Project, Relation
from ledgerbench_adapter.sql.parse import Query, named_tables, parse_statement


def relations_read(sql: str, project: Project) -> list[Relation]:
    return relations_in(parse_statement(sql, project.dialect), project)


def relations_in(tree: exp.Query, project: Project) -> list[Relation]:
    """Those of the project that a query names, each once."""
    found = (project.find_relation(each.name, each.db, each.catalog) for each in named_tables(tree))
    return list({relation.id: relation for relation in found if relation}.values())


class Lineage:
    """Follows a qualified query's columns through CTEs, subqueries and unions."""

    def __init__(self, query: Query) -> None:
        self._query = query
        self._scopes = {id(scope.expression): scope for scope in traverse_scope(query.tree)}
        self.outputs: list[exp.Expr] = list(query.tree.selects)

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
        return any(self.is_key(each) for part in parts for each in self._definitions(part))

    def is_sum(self, node: exp.Expr) -> bool:
        if isinstance(node, (*TRANSPARENT, exp.Round, exp.Cast, exp.Coalesce)):
            return self.is_sum(node.this)
        found = self._definitions(node)
        return all(map(self.is_sum, found)) if found else isinstance(node, exp.Sum | exp.Count)

    def _look_up(self, node: exp.Expr) -> Unit:
        if isinstance(node, exp.Column) and (relation := self._relation(node)):
            return column_unit(relation, node.name, self._query.project.dialect)
        return common_unit([self.unit(each) for each in self._definitions(node)])

    def _relation(self, column: exp.Column) -> Relation | None:
        source = self._source(column)
        return self._query.relation_of(source) if isinstance(source, exp.Table) else None

    def _definitions(self, node: exp.Expr) -> list[exp.Expr]:
        """What a column or a scalar subquery selects, in each branch of a union."""
        if isinstance(node, exp.Subquery):
            return _selected(node, 0)
        source = self._source(node) if isinstance(node, exp.Column) else None
        if not (isinstance(source, Scope) and isinstance(source.expression, exp.Query)):
            return []
        named = source.expression.named_selects
        return _selected(source.expression, named.index(node.name)) if node.name in named else []

    def _source(self, column: exp.Column) -> object:
        select = column.find_ancestor(exp.Select)
        scope = self._scopes.get(id(select))
        while scope and column.table not in scope.sources:
            scope = scope.parent
        return scope.sources[column.table] if scope else None


def _selected(query: exp.Expr, position: int) -> list[exp.Expr]:
    query = query.unnest()
    if isinstance(query, exp.SetOperation):
        return _selected(query.left, position) + _selected(query.right, position)
    return list(query.selects[position : position + 1]) if isinstance(query, exp.Select) else []
