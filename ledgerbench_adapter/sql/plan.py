"""The plan of a query: what each name in it stands for, and how its rows are put together.

Grain, effects and gold's lineage are passes over it, and none resolves a name of its own.
sqlglot's scopes have by now named the source of each column. They are not asked about CTEs, since
the gate needs that answer for a tree that is not qualified, and there must be only one.

    plan = parse_query("with t as (select fee from loans) select sum(fee) from t", project)
    plan.from_clause(plan.tree).first.content      # the Cte t
    plan.definitions(plan.tree.find(exp.Column))   # [loans.fee AS fee]
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from sqlglot import exp

from ledgerbench_adapter.project.model import Project, Relation


@dataclass(eq=False)
class Cte:
    name: str
    columns: list[str]
    """The names that its heading gives to its first columns."""
    body: exp.Expr
    uses: int = 0
    is_recursive: bool = False


class Item(NamedTuple):
    """One table, subquery or function in FROM."""

    node: exp.Expr
    alias: str
    content: Relation | Cte | exp.Expr | None
    """Or else the subquery, VALUES or call; or the name of a table that the project lacks."""
    is_back_reference: bool = False
    """It is a recursive CTE, read from inside itself."""


class Join(NamedTuple):
    """A join in any of its spellings: a comma, APPLY and LATERAL VIEW too."""

    node: exp.Expr
    right: From
    side: str
    kind: str
    method: str
    on: exp.Expr | None


class From(NamedTuple):
    first: Item
    joins: tuple[Join, ...] = ()
    """Each joins all that came before it."""

    def items(self) -> Iterator[Item]:
        yield self.first
        for join in self.joins:
            yield from join.right.items()


@dataclass(eq=False)
class QueryPlan:
    """It is shared between passes, so none may change its tree.

    What a name stands for is noted on its node, so the plan answers for a copy of the node too.
    """

    sql: str
    project: Project
    tree: exp.Query
    """Names are lower case, stars are expanded, and columns name their source where known."""
    relations: tuple[Relation, ...]
    """Those of the project that it names, in unused CTEs too."""
    _ctes: list[Cte] = field(init=False, default_factory=list)

    def __post_init__(self) -> None:
        for node in self.tree.find_all(exp.CTE):
            node.meta["cte"] = len(self._ctes)
            self._ctes.append(Cte(node.alias, node.alias_column_names, node.this))
        for table in self.tree.find_all(exp.Table):
            if table.db or not table.name:
                continue
            around = list(_ctes_around(table))
            # Some engines take a CTE that names itself as recursive without being told.
            itself = (e for e in around if e.alias == table.name and _is_union(e.this))
            if found := visible_cte(table) or next(itself, None):
                table.meta["cte"] = found.meta["cte"]
                cte = self._ctes[found.meta["cte"]]
                cte.uses += 1
                if any(each is found for each in around):
                    cte.is_recursive = table.meta["back_reference"] = True

    def relation_of(self, node: exp.Expr) -> Relation | None:
        """None for a CTE, a table function or a table that the project does not have."""
        return self.project.relations.get(node.meta.get("relation", ""))

    def cte_of(self, node: exp.Expr) -> Cte | None:
        return self._ctes[node.meta["cte"]] if "cte" in node.meta else None

    def ctes_defined(self, query: exp.Expr) -> list[Cte]:
        clause = query.args.get("with_")
        return [self._ctes[each.meta["cte"]] for each in clause.expressions] if clause else []

    def from_clause(self, query: exp.Expr) -> From | None:
        """Of a SELECT, or of DuckDB's `pivot t on ...`."""
        if isinstance(query, exp.Pivot):
            return self._from(query.this)
        if not (clause := query.args.get("from_")):
            return None
        first, joins = self._from(clause.this)
        return From(first, (*joins, *self._joins(query)))

    def item_named(self, alias: str, select: exp.Expr) -> Item | None:
        clause = self.from_clause(select)
        items = clause.items() if clause else ()
        return next((each for each in items if each.alias == alias), None)

    def source_of(self, column: exp.Column) -> Item | None:
        """In its own SELECT, or in one that it is correlated with."""
        select = column.parent_select
        while select:
            if item := self.item_named(column.table, select):
                return item
            select = select.parent_select
        return None

    def definitions(self, node: exp.Expr) -> list[exp.Expr]:
        """What a column or a scalar subquery selects, in each branch of a union."""
        if isinstance(node, exp.Subquery):
            return [each for select in branches(node) for each in select.selects[:1]]
        item = self.source_of(node) if isinstance(node, exp.Column) else None
        if item is None:
            return []
        query, heading = item.content, item.node.alias_column_names
        if isinstance(query, Cte):
            heading = [*heading, *query.columns[len(heading) :]]
            query = query.body
        if not isinstance(query, exp.Query):
            return []
        names = [*heading, *query.named_selects[len(heading) :]]
        if node.name not in names:
            return []
        place = names.index(node.name)
        # Followed into itself, a recursive CTE would never end, so its anchor stands for it.
        selects = branches(query)[: 1 if item.is_back_reference else None]
        return [each for select in selects for each in select.selects[place : place + 1]]

    def _from(self, node: exp.Expr) -> From:
        is_bracket = isinstance(node, exp.Subquery) and not node.alias
        if is_bracket and isinstance(node.this, exp.Table | exp.Subquery):
            first, joins = self._from(node.this)
            return From(first, (*joins, *self._joins(node)))
        return From(self._item(node), self._joins(node))

    def _item(self, node: exp.Expr) -> Item:
        alias = node.alias_or_name
        if isinstance(node, exp.Lateral) and not node.alias:
            alias = node.this.alias
        elif isinstance(node.this, exp.Pivot) and not node.alias:
            alias = node.this.this.alias_or_name
        inner = node.this if isinstance(node, exp.Table | exp.Lateral | exp.TableFromRows) else node
        content = self.relation_of(node) or self.cte_of(node) or inner
        return Item(node, alias, content, "back_reference" in node.meta)

    def _joins(self, node: exp.Expr) -> tuple[Join, ...]:
        found = []
        for join in (*(node.args.get("joins") or ()), *(node.args.get("laterals") or ())):
            item = join.this if isinstance(join, exp.Join) else join
            side, kind, method = (join.text(part).upper() for part in ("side", "kind", "method"))
            if item.args.get("outer") or item.args.get("cross_apply") is False:
                side = "LEFT"
            found.append(Join(join, self._from(item), side, kind, method, join.args.get("on")))
        return tuple(found)


def visible_cte(table: exp.Table) -> exp.CTE | None:
    """The CTE that a table's name stands for. The tree need not be qualified."""
    if table.db:
        return None
    name = table.name.lower()
    path: list[exp.Expr] = [table]
    while node := path[-1].parent:
        if isinstance(node, exp.With):
            # A CTE sees those before it, and itself only from the later part of a recursive union.
            position = path[-1].index or 0
            visible = node.expressions[: position + _is_recursive_part(node, path)]
        else:
            clause = node.args.get("with_")
            visible = clause.expressions if clause and clause is not path[-1] else []
        for cte in reversed(visible):
            if isinstance(cte, exp.CTE) and cte.alias.lower() == name:
                return cte
        path.append(node)
    return None


def operands(node: exp.SetOperation) -> list[exp.Expr]:
    """A chain of like unions is one operation, however long it is."""
    found, left = [node.expression], node.this
    while (
        isinstance(node, exp.Union)
        and isinstance(left, exp.Union)
        and all(left.args.get(part) == node.args.get(part) for part in ("distinct", "by_name"))
        and not any(left.args.get(part) for part in ("with_", "limit"))
    ):
        found.append(left.expression)
        left = left.this
    return [left, *reversed(found)]


def branches(query: exp.Expr) -> list[exp.Select]:
    """The SELECTs of a query, from left to right, through brackets and every set operation."""
    if isinstance(query, exp.SetOperation):
        return [select for each in operands(query) for select in branches(each)]
    if isinstance(query, exp.Subquery | exp.Paren):
        return branches(query.this)
    return [query] if isinstance(query, exp.Select) else []


def conjuncts(node: exp.Expr) -> list[exp.Expr]:
    found, pending = [], [node]
    while pending:
        part = bare(pending.pop())
        if isinstance(part, exp.And):
            pending += (part.expression, part.this)
        else:
            found.append(part)
    return found


def bare(node: exp.Expr) -> exp.Expr:
    while isinstance(node, exp.Paren):
        node = node.this
    return node


def _ctes_around(node: exp.Expr) -> Iterator[exp.CTE]:
    while cte := node.find_ancestor(exp.CTE):
        yield cte
        node = cte


def _is_recursive_part(clause: exp.With, path: list[exp.Expr]) -> bool:
    """Whether `path`, which leads up from a table to a CTE, comes out of a union's right side."""
    if not clause.args.get("recursive") or not isinstance(path[-1], exp.CTE):
        return False
    body = path[-1].this.unnest()
    return isinstance(body, exp.Union) and any(node is body.expression for node in path)


def _is_union(query: exp.Expr) -> bool:
    return isinstance(query.unnest(), exp.Union)
