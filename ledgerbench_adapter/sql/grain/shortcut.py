"""Pass the commonest queries without the full analysis, which costs several times as much.

They add up one relation's own columns, after nothing but filters and joins to keys. Whatever
passes here must pass there too, so any syntax that is not listed is left to it.
"""

from collections.abc import Iterable, Mapping, Sequence
from enum import IntEnum
from functools import lru_cache
from typing import Any, NamedTuple

from sqlglot import exp

from ledgerbench_adapter.project.model import Project, Relation
from ledgerbench_adapter.sql.grain.syntax import conjuncts
from ledgerbench_adapter.sql.parse import Query

_CLAUSES = {
    *("with_", "expressions", "distinct", "from_", "joins"),
    *("where", "group", "having", "order", "limit"),
}
_CONSTANTS = {exp.Literal, exp.Null, exp.Boolean, exp.Var, exp.DataType}
_TESTS = {
    *(exp.EQ, exp.NEQ, exp.LT, exp.LTE, exp.GT, exp.GTE, exp.Between, exp.In, exp.Is),
    *(exp.Like, exp.ILike, exp.And, exp.Or, exp.Not, exp.Exists),
}
_SCALARS = {
    *(exp.Add, exp.Sub, exp.Mul, exp.Div, exp.Neg, exp.Abs, exp.Round, exp.Floor, exp.Ceil),
    *(exp.Case, exp.If, exp.Coalesce, exp.Nullif, exp.Greatest, exp.Least),
    *(exp.Lower, exp.Upper, exp.Trim, exp.Replace, exp.Substring, exp.Concat, exp.DPipe),
    *(exp.DateTrunc, exp.TimestampTrunc, exp.Extract, exp.Year, exp.Quarter, exp.Month, exp.Day),
    *(exp.Interval, exp.AtTimeZone, exp.Date, exp.DateAdd, exp.DateDiff, exp.TimeToStr),
}
_WRAPPERS = {exp.Alias, exp.Paren, exp.Cast, exp.TryCast, exp.Where}
_AGGREGATES = {exp.Sum, exp.Avg, exp.Median, exp.Count, exp.Min, exp.Max}


class _Sum(IntEnum):
    """What a sum of some value would be. An expression is the worst of its operands."""

    OWN = 0
    MAY_COUNT = 1
    MAY_REPEAT = 2


class _Flow(NamedTuple):
    """The rows of a table or a subquery."""

    columns: Mapping[str, _Sum]
    relation: Relation | None = None
    """Each row comes from a different row of this, if there is such a relation."""
    keys: Sequence[set[str]] = ()


class _NotPlainError(Exception):
    pass


def counted_if_plain(query: Query) -> set[str] | None:
    """The ids of the relations whose rows it may count, or None if it needs the full analysis."""
    counted: set[str] = set()
    try:
        _Select(query, {}, counted).read(query.tree)
    except (_NotPlainError, RecursionError):
        return None
    return counted


class _Select:
    """Reads one SELECT."""

    def __init__(self, query: Query, ctes: Mapping[str, _Flow], counted: set[str]) -> None:
        self._query, self._ctes, self._counted = query, dict(ctes), counted
        self._tables: dict[str, Mapping[str, _Sum]] = {}
        self._outer: dict[str, Mapping[str, _Sum]] = {}
        # The first table in FROM, for as long as no join may repeat its rows.
        self._first_alias, self._first = "", _Flow({})
        self._aggregates = 0

    def read(self, select: exp.Expr) -> _Flow:
        _require(type(select) is exp.Select)
        clauses = _parts(select, _CLAUSES)
        for cte in clauses["with_"].expressions if "with_" in clauses else ():
            _require(not cte.alias_column_names)
            self._ctes[cte.alias] = self._inner().read(cte.this)
        if "from_" in clauses:
            self._first_alias, self._first = self._item(clauses["from_"].this)
            self._tables[self._first_alias] = self._first.columns
        for join in clauses.get("joins", ()):
            self._join(join)
        if "where" in clauses:
            self._value(clauses["where"])
        if "group" in clauses:
            self._worst(clauses["group"].iter_expressions())
        _require(not self._aggregates)
        if "distinct" in clauses:
            _parts(clauses["distinct"], set())
        outputs = {each.alias_or_name: each.unalias() for each in select.expressions}
        _require(len(outputs) == len(select.expressions))
        columns = {name: self._value(node) for name, node in outputs.items()}
        if "having" in clauses:
            self._value(clauses["having"].this)
        for ordered in clauses["order"].expressions if "order" in clauses else ():
            key = ordered.this
            if type(key) is not exp.Column or key.table or key.name not in columns:
                self._value(key)
        is_reduced = self._aggregates or "group" in clauses or "distinct" in clauses
        relation = None if is_reduced else self._first.relation
        return _Flow(columns, relation, self._keys(outputs, clauses.get("group")))

    def _inner(self) -> "_Select":
        return _Select(self._query, self._ctes, self._counted)

    def _keys(self, outputs: Mapping[str, exp.Expr], group: exp.Expr | None) -> list[set[str]]:
        """The keys of the result, by the names of its columns."""
        if group:
            is_listed = group.expressions and not group.args.get("all")
            keys = [[_column(each) for each in group.expressions]] if is_listed else []
        elif self._aggregates:
            keys = [[]]
        else:
            keys = [[(self._first_alias, name) for name in key] for key in self._first.keys]
        names = {column: name for name, node in outputs.items() if (column := _column(node))}
        return [
            {names[each] for each in key if each}
            for key in keys
            if all(each in names for each in key)
        ]

    def _item(self, item: exp.Expr) -> tuple[str, _Flow]:
        _parts(item, {"this", "db", "alias"})
        alias = item.alias
        _require(bool(alias) and alias not in self._tables and not item.alias_column_names)
        if type(item) is exp.Subquery:
            return alias, self._inner().read(item.this)
        if type(item) is not exp.Table:
            raise _NotPlainError
        if relation := self._query.relation_of(item):
            return alias, _stored(relation.id, self._query.project)
        _require(not item.db and item.name in self._ctes)
        return alias, self._ctes[item.name]

    def _join(self, join: exp.Join) -> None:
        on = _parts(join, {"this", "on", "side", "kind"}).get("on")
        _require(join.kind in ("", "INNER", "OUTER", "CROSS"))
        alias, joined = self._item(join.this)
        self._tables[alias] = _repeated(joined.columns)
        fixed = set()
        if on:
            self._value(on)
            fixed = _equated(on, alias)
        if join.side not in ("", "LEFT") or not any(key <= fixed for key in joined.keys):
            self._first = _Flow({})

    def _value(self, node: exp.Expr) -> _Sum:
        kind = type(node)
        if kind is exp.Column:
            table = node.text("table")
            columns = self._tables[table] if table in self._tables else self._outer.get(table, {})
            found = columns.get(node.text("this"))
            if found is None:
                raise _NotPlainError
            return found
        if kind in _WRAPPERS:
            return self._value(node.this)
        if kind in _CONSTANTS:
            return _Sum.MAY_COUNT
        if kind in _TESTS:
            self._worst(node.iter_expressions())
            return _Sum.MAY_COUNT
        if kind in _SCALARS:
            return self._worst(node.iter_expressions())
        if kind is exp.Subquery:
            self._value(_parts(node, {"this"})["this"])
        elif kind is exp.Select:
            inner = self._inner()
            inner._outer = self._outer | {a: _repeated(each) for a, each in self._tables.items()}
            inner.read(node)
        else:
            self._aggregate(node)
        return _Sum.MAY_REPEAT

    def _worst(self, nodes: Iterable[exp.Expr]) -> _Sum:
        return max(map(self._value, nodes), default=_Sum.MAY_COUNT)

    def _aggregate(self, node: exp.Expr) -> None:
        before = self._aggregates
        if type(node) is exp.Filter:
            self._value(node.expression)
            node = node.this
        kind, argument = type(node), node.this
        _require(kind in _AGGREGATES and argument is not None and not node.expressions)
        if kind in (exp.Min, exp.Max):
            self._value(argument)
        elif kind is not exp.Count:
            self._add_up(self._value(argument))
        elif type(argument) is exp.Distinct:
            self._worst(argument.expressions)
        elif column := _column(argument):
            # Any other column may point at something coarser, which gold counts.
            _require(column[0] == self._first_alias and {column[1]} in self._first.keys)
            self._add_up(self._value(argument))
        else:
            _require(type(argument) in (exp.Star, exp.Literal))
            self._add_up(_Sum.MAY_COUNT)
        _require(self._aggregates == before)
        self._aggregates += 1

    def _add_up(self, value: _Sum) -> None:
        relation = self._first.relation
        if relation is None or value is _Sum.MAY_REPEAT:
            raise _NotPlainError
        if value is _Sum.MAY_COUNT:
            self._counted.add(relation.id)


@lru_cache(maxsize=1_024)
def _stored(relation_id: str, project: Project) -> _Flow:
    relation = project.relations[relation_id]
    balances = {name for each in relation.semi_additive for name in each.columns}
    names = (column.name for column in relation.columns)
    columns = {name: _Sum.MAY_REPEAT if name in balances else _Sum.OWN for name in names}
    keys = [set(key.columns) for key in relation.keys if not key.where and not key.broken]
    return _Flow(columns, relation, keys)


def _repeated(columns: Iterable[str]) -> dict[str, _Sum]:
    return dict.fromkeys(columns, _Sum.MAY_REPEAT)


def _equated(on: exp.Expr, alias: str) -> set[str]:
    """The columns of `alias` that `on` holds equal to a column of another table."""
    names = set()
    for part in conjuncts(on):
        if type(part) is exp.EQ:
            left, right = _column(part.this), _column(part.expression)
            if left and right and left[0] != right[0]:
                names |= {name for table, name in (left, right) if table == alias}
    return names


def _column(node: exp.Expr) -> tuple[str, str] | None:
    return (node.text("table"), node.text("this")) if type(node) is exp.Column else None


def _parts(node: exp.Expr, allowed: set[str]) -> dict[str, Any]:
    parts = {name: part for name, part in node.args.items() if part}
    _require(parts.keys() <= allowed)
    return parts


def _require(holds: bool) -> None:
    if not holds:
        raise _NotPlainError
