"""What names mean at one place in a query."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from sqlglot import exp

from ledgerbench_adapter.sql.grain.facts import ALWAYS, Closure, Fact, Facts, Tally, Variable, imply
from ledgerbench_adapter.sql.grain.values import (
    Code,
    Columns,
    Identity,
    Problem,
    Rows,
    Source,
    Table,
    Value,
    note_of,
    obscure,
    provided,
)
from ledgerbench_adapter.sql.plan import Cte, QueryPlan

_TRANSPARENT = (exp.Alias, exp.Paren, exp.Ordered)


class Doubt(NamedTuple):
    """Something that may be true. A verdict that rests on it is unknown."""

    code: Code
    says: str
    keyless: Table | None = None


class Thinning(NamedTuple):
    """Only one row is kept for each value of some expressions."""

    when: Fact
    variables: tuple[Variable, ...]
    amounts: frozenset[Source]
    """The stored columns among them, however they are used later."""
    follows: Closure
    """What the expressions determined before."""
    might_follow: Closure
    """The same, with the benefit of every doubt."""


class GoldCounts(NamedTuple):
    shown: tuple[Identity, ...] = ()
    filtering: tuple[Identity, ...] = ()
    regroups_distinct: bool = False
    obscure: str = ""
    """Why gold's SQL could not be followed."""


@dataclass(eq=False)
class Analysis:
    """The state of one pass over one query."""

    plan: QueryPlan
    # Queries hold expressions and expressions hold queries, so the two readers meet here.
    read_query: Callable[[exp.Expr, Scope], Table]
    read_value: Callable[[exp.Expr, Scope], Value]
    gold_counts: Callable[[], GoldCounts] | None
    """None while gold itself is being read."""
    doubts: dict[Fact, Doubt] = field(default_factory=dict)
    conditions: dict[object, Fact] = field(default_factory=dict)
    """The parts of conditional keys that must be repeated word for word."""
    scalars: dict[exp.Expr, tuple[object, Variable]] = field(default_factory=dict)
    """Uncorrelated scalar subqueries, each with the CTEs that it could see."""
    thinnings: list[Thinning] = field(default_factory=list)
    tallies: list[Tally] = field(default_factory=list)
    """Those of stored relations."""
    work: int = 0

    def doubt(self, code: Code, says: str, keyless: Table | None = None) -> Fact:
        fact = Fact()
        self.doubts[fact] = Doubt(code, says, keyless)
        return fact


@dataclass(eq=False)
class Boundary:
    """The edge of a subquery or of an outer join's condition.

    What is learnt inside about an outer column holds outside only where a row was `reached`.
    """

    outside: Scope
    reached: Fact = field(default_factory=Fact)
    same: Fact = field(default_factory=Fact)
    """Both rows come from one evaluation of the inside."""
    imports: dict[Variable, Variable] = field(default_factory=dict)

    def bring_in(self, value: Value) -> Value:
        outer = value.variable
        if outer.literal is not None:
            return value
        if outer not in self.imports:
            inner = self.imports[outer] = outer.alike()
            inner.imported = (outer, self.reached)
            inner.edges = tuple(replace(e, guard=(*e.guard, self.reached)) for e in outer.edges)
            imply((self.same,), inner.same)
            imply((outer.same,), inner.same)
            imply((outer.filled,), inner.filled)
            imply((inner.same, self.reached), outer.same)
            imply((inner.filled, self.reached), outer.filled)
        return Value(self.imports[outer], value.terms, value.notes)

    def bring_out(self, value: Value) -> Value:
        return value._replace(terms=provided(value.terms, self.reached)) if self.imports else value

    def close(self) -> None:
        imply((inner.same for inner in self.imports.values()), self.same)


class Grouping(NamedTuple):
    inside: Scope
    """Where the arguments of aggregates are read."""
    keys: tuple[Variable, ...]
    """Those that every grouping set has."""
    see: Callable[[Value], Value]
    """Turns a value of the input into what it is after grouping."""


@dataclass(eq=False)
class Scope:
    analysis: Analysis
    ctes: Mapping[Cte, Callable[[], Table]] = field(default_factory=dict)
    boundary: Boundary | None = None
    tables: Mapping[str, Columns] = field(default_factory=dict)
    rows: Rows = field(default_factory=lambda: Rows(ALWAYS))
    select: exp.Select | None = None
    grouping: Grouping | None = None
    unnested: tuple[exp.Expr, Fact] | None = None
    """The select list's first unnest, and "both rows are at one position in it"."""
    known: dict[int, tuple[exp.Expr, Value]] = field(default_factory=dict)
    """By the id of the node, which is held so that no other can take its id."""

    @property
    def run(self) -> Facts:
        """Both rows come from one evaluation of this query, which matters if it is correlated."""
        return (self.boundary.same,) if self.boundary else ()

    def over(self, tables: Mapping[str, Columns], rows: Rows) -> Scope:
        return Scope(self.analysis, self.ctes, self.boundary, tables, rows, self.select)

    def enclosed(self, boundary: Boundary) -> Scope:
        return Scope(self.analysis, self.ctes, boundary)

    def value(self, node: exp.Expr) -> Value:
        while isinstance(node, _TRANSPARENT):
            node = node.this
        known = self.known.get(id(node))
        if known is None:
            known = self.known[id(node)] = (node, self.analysis.read_value(node, self))
        return known[1]

    def subquery(self, node: exp.Expr) -> tuple[Table, Boundary]:
        boundary = Boundary(self)
        table = self.analysis.read_query(node, self.enclosed(boundary))
        boundary.close()
        return table, boundary

    def thin(self, values: Sequence[Value], when: Fact) -> None:
        """Call this before stating that one row is kept for each of `values`."""
        same = [f for v in values for f in (v.variable.same, v.variable.unpadded().filled)]
        follows = Closure(same)
        hopeful = Closure((*same, *self.analysis.doubts)) if values[1:] else follows
        variables = tuple(value.variable.unpadded() for value in values)
        amounts = frozenset(
            source
            for unit in self.rows.units
            for value in (unit.columns.seen.values() if unit.columns else ())
            if value.variable in variables and not value.variable.temporal
            for term in value.terms
            for source in term.sources
        )
        self.analysis.thinnings.append(Thinning(when, variables, amounts, follows, hopeful))

    def column(self, node: exp.Column) -> Value:
        found = self._find(node.text("table"), node.text("this"))
        if found is None and not node.table:
            found = self._select_alias(node) or self._guess(node.name)
        if found is not None:
            return found
        reason = f"the column {node.sql()} was not found"
        imply((self.analysis.doubt("not_understood", reason),), self.rows.same)
        if not self.analysis.plan.tree.find(exp.AggFunc):
            return obscure(reason)
        # It may stand for an aggregate, whose problems would be lost.
        problem = Problem("unknown", "not_understood", f"The SQL cannot be analysed: {reason}.")
        return obscure(reason)._replace(notes=(note_of(problem),))

    def is_foreign(self, node: exp.Expr) -> bool:
        """Whether an expression reads nothing but columns from outside the boundary."""
        found = False
        for each in node.walk():
            if isinstance(each, exp.Column):
                if not each.table or each.table in self.tables:
                    return False
                found = True
            elif isinstance(each, exp.Query | exp.AggFunc | exp.Window | exp.UDTF | exp.Anonymous):
                return False
        return found

    def _find(self, table: str, name: str) -> Value | None:
        if table in self.tables:
            return self._seen(self.tables[table].get(name))
        if not table:
            for columns in self.tables.values():
                if name in columns.names:
                    return self._seen(columns[name])
        if self.boundary and (outer := self.boundary.outside._find(table, name)):
            return self.boundary.bring_in(outer)
        return None

    def _guess(self, name: str) -> Value | None:
        """A bare name that no known column has belongs to the one table of unknown columns."""
        candidates = [columns for columns in self.tables.values() if columns.is_open]
        if name in self.tables and self.tables[name].is_open:
            candidates = [self.tables[name]]
        return self._seen(candidates[0][name]) if len(candidates) == 1 else None

    def _select_alias(self, node: exp.Column) -> Value | None:
        for projection in self.select.expressions if self.select else ():
            if projection.alias == node.name:
                columns = projection.find_all(exp.Column)
                # Only an alias of qualified columns, so that two aliases cannot chase each other.
                return self.value(projection.this) if all(c.table for c in columns) else None
        return None

    def _seen(self, value: Value | None) -> Value | None:
        return self.grouping.see(value) if self.grouping and value else value
