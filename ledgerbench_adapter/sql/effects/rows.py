"""Derive each query's rows bottom-up: its outputs and the conditions that its rows meet."""

from collections.abc import Mapping
from dataclasses import replace
from itertools import count

from sqlglot import exp

from ledgerbench_adapter.errors import QueryError
from ledgerbench_adapter.sql.effects.evaluate import Evaluator, as_moment
from ledgerbench_adapter.sql.effects.terms import (
    ONE,
    UNRESOLVED,
    Field,
    Rows,
    Term,
    conjuncts,
    make,
    matched,
    stored_column,
)
from ledgerbench_adapter.sql.effects.translate import Translator, is_link
from ledgerbench_adapter.sql.parse import Query

# A CTE is derived again at each use, and joined unions multiply.
_MAX_STEPS = 1_500
_MAX_BRANCHES = 64
_MAX_LISTED_ROWS = 24

_Ctes = Mapping[str, tuple[exp.CTE, "_Ctes"]]
_Source = tuple[Rows, Term | None]
"""A table in `from`, and the condition on which an outer join finds its row."""
_Sources = Mapping[str, _Source]


class RowDeriver:
    """Walks one query. An unused CTE is never visited, so it has no effect."""

    def __init__(self, query: Query) -> None:
        self._query = query
        self._steps = count(1)
        self.reads: list[Field] = []
        self.written: set[int] = set()
        """The reads whose rows the query spells out, as `values` does."""
        self.links: list[Term] = []
        self.groups: list[Term] = []

    def derive(self, node: exp.Expr, ctes: _Ctes, outer: _Sources) -> list[Rows]:
        step = next(self._steps)
        if step > _MAX_STEPS:
            raise QueryError("it is too large to analyse")
        if isinstance(node, exp.Query):
            for cte in node.ctes:
                ctes = {**ctes, cte.alias: (cte, ctes)}
        if isinstance(node, exp.Select):
            joined = self._from(node, ctes, outer)
            return [self._select(node, rows, sources, ctes) for rows, sources in joined]
        if isinstance(node, exp.SetOperation):
            return self._set_operation(node, ctes, outer)
        if isinstance(node, exp.Subquery | exp.Lateral) and isinstance(node.this, exp.Query):
            return _renamed(self.derive(node.this, ctes, outer), node.alias_column_names)
        if isinstance(node, exp.Table) and not node.db and node.name in ctes:
            cte, visible = ctes[node.name]
            return _renamed(self.derive(cte.this, visible, {}), cte.alias_column_names)
        if isinstance(node, exp.Values) and 0 < len(node.expressions) <= _MAX_LISTED_ROWS:
            translate = self._translator(Rows(), outer, ctes)
            listed = (map(translate, row.expressions or [row]) for row in node.expressions)
            branches = [Rows({f"col{n}": term for n, term in enumerate(row)}) for row in listed]
            if all(map(_is_a_day_or_a_label, branches)):
                return _renamed(branches, node.alias_column_names)
        if isinstance(node, exp.Subquery) and isinstance(node.this, exp.Pivot):
            # What it reads is known, though not what it makes of the rows.
            self.derive(node.this.this, ctes, outer)
        relation = self._query.relation_of(node) if isinstance(node, exp.Table) else None
        read = Field(relation.id if relation else node.name or node.key, "", step)
        self.reads.append(read)
        if isinstance(node, exp.Values | exp.Unnest) and not node.find(exp.Column, exp.Table):
            self.written.add(step)
        return [Rows(reads=(read,), stored=read)]

    def _set_operation(self, node: exp.SetOperation, ctes: _Ctes, outer: _Sources) -> list[Rows]:
        left, right = (self.derive(side, ctes, outer) for side in (node.this, node.expression))
        if isinstance(node, exp.Union):
            names = [] if node.args.get("by_name") else list(left[0].outputs)
            branches = left + _renamed(right, names)
        else:
            found = make("or", *(make("and", matched(r.reads), *r.conditions) for r in right))
            test = make("not", found, node=node) if isinstance(node, exp.Except) else found
            branches = [replace(rows, conditions=(*rows.conditions, test)) for rows in left]
        if node.args.get("distinct"):
            return [replace(rows, unique_on=tuple(rows.outputs.values())) for rows in branches]
        return branches

    def _from(self, node: exp.Select, ctes: _Ctes, outer: _Sources) -> list[tuple[Rows, _Sources]]:
        start = node.args.get("from_")
        if not start:
            return [(Rows(), outer)]
        joined: list[tuple[Rows, _Sources]] = [
            (rows, {**outer, start.this.alias_or_name: (rows, None)})
            for rows in self.derive(start.this, ctes, outer)
        ]
        for join in node.args.get("joins") or ():
            # One read serves every branch, so that their measures can be told to be the same.
            is_lateral = len(joined) > 1 and join.this.find(exp.Lateral)
            shared = [] if is_lateral else self.derive(join.this, ctes, joined[0][1])
            joined = [
                self._join(join, left, right, sources, ctes)
                for left, sources in joined
                for right in shared or self.derive(join.this, ctes, sources)
            ]
            if len(joined) > _MAX_BRANCHES:
                raise QueryError("it joins too many unions to analyse")
        return joined

    def _join(
        self, join: exp.Join, left: Rows, right: Rows, sources: _Sources, ctes: _Ctes
    ) -> tuple[Rows, _Sources]:
        alias = join.this.alias_or_name
        both = {**sources, alias: (right, None)}
        test = join.args.get("on")
        on = conjuncts(self._translator(left, both, ctes)(test)) if test else []
        self.links += on
        reads = left.reads + right.reads
        if join.kind == "ANTI":
            absent = make("not", _found(right, on), node=test)
            return replace(left, conditions=(*left.conditions, absent)), sources
        if not join.side or join.kind == "SEMI":
            conditions = (*left.conditions, *right.conditions, *on, matched(right.reads))
            unique = left.unique_on or (right.unique_on if len(left.reads) <= 1 else ())
            return Rows({}, conditions, reads, unique), both
        if join.side != "RIGHT":
            both[alias] = (right, _found(right, on if join.side == "LEFT" else []))
        if join.side == "LEFT":
            return Rows({}, left.conditions, reads, left.unique_on), both
        guard = _found(left, on if join.side == "RIGHT" else [])
        for name, (rows, earlier) in sources.items():
            both[name] = (rows, earlier or guard)
        return Rows({}, right.conditions if join.side == "RIGHT" else (), reads), both

    def _select(self, node: exp.Select, rows: Rows, sources: _Sources, ctes: _Ctes) -> Rows:
        if where := node.args.get("where"):
            tests = conjuncts(self._translator(rows, sources, ctes)(where.this))
            self.links += filter(is_link, tests)
            rows = replace(rows, conditions=(*rows.conditions, *tests))
        outputs: dict[str, Term] = {}
        translate = self._translator(rows, sources, ctes, outputs)
        stored = None
        for index, each in enumerate(node.expressions):
            if each.is_star:
                for source, _ in sources.values():
                    outputs.update(source.outputs)
                    stored = stored or source.stored
            else:
                name = each.alias_or_name
                outputs[f"{index}" if name in outputs else name] = translate(each)
        conditions = list(rows.conditions)
        for clause in filter(None, map(node.args.get, ("having", "qualify"))):
            conditions += conjuncts(translate(clause.this))
        if (limit := node.args.get("limit")) and (order := node.args.get("order")):
            first = order.expressions[0]
            rank = make("rank", translate(first), value=bool(first.args.get("desc")))
            size = translate(limit.args.get("expression") or limit.args.get("count"))
            conditions.append(make("lte", rank, size, node=limit))
        keys = self._keys(node, outputs, translate)
        if not keys and any(t.has("aggregate") for t in outputs.values()) and _aggregates(node):
            # One row whatever its input, so a join to it filters nothing.
            return Rows(outputs, tuple(conditions[len(rows.conditions) :]))
        unique = keys or _first_of_each(conditions) or rows.unique_on
        return Rows(outputs, tuple(dict.fromkeys(conditions)), rows.reads, unique, stored)

    def _keys(
        self, node: exp.Select, outputs: dict[str, Term], translate: Translator
    ) -> tuple[Term, ...]:
        if group := node.args.get("group"):
            keys = tuple(map(translate, group.expressions)) or tuple(
                term for term in outputs.values() if not term.has("aggregate")
            )
            self.groups += keys
            return keys
        if distinct := node.args.get("distinct"):
            on = distinct.args.get("on")
            return tuple(map(translate, on.expressions) if on else outputs.values())
        return ()

    def _translator(
        self, rows: Rows, sources: _Sources, ctes: _Ctes, aliases: dict[str, Term] | None = None
    ) -> Translator:
        return Translator(
            lambda column: _resolve(column, sources, aliases or {}),
            lambda query: self.derive(query, ctes, sources),
            rows,
        )


def _resolve(column: exp.Column, sources: _Sources, aliases: dict[str, Term]) -> Term:
    name, table = column.name.lower(), column.table
    if not table and name in aliases:
        return aliases[name]
    if table in sources:
        candidates = [sources[table]]
    else:
        candidates = sorted(sources.values(), key=lambda source: name not in source[0].outputs)
    for rows, guard in candidates:
        term = rows.outputs.get(name)
        if term is None and rows.stored:
            term = stored_column(Field(rows.stored.relation, name, rows.stored.read))
        if term:
            return make("optional", guard, term) if guard else term
    return UNRESOLVED


def _found(rows: Rows, on: list[Term]) -> Term:
    """When an outer join finds a row. Conditions that span both sides only pair rows up."""
    own = {field.read for field in rows.reads}
    sides = [(each, {field.read in own for field in each.value_fields()}) for each in on]
    tests = [each for each, side in sides if len(side) < 2 or each.has("aggregate")]
    inner = [each for each in rows.conditions if not is_link(each) and each.op != "matched"]
    return make("and", matched(rows.reads), *inner, *tests)


def _is_a_day_or_a_label(row: Rows) -> bool:
    """A list of these chooses stored rows, so each is followed as a branch."""
    first = Evaluator({})(row.outputs["col0"])
    return bool(as_moment(first)) or (isinstance(first, str) and len(row.outputs) == 1)


def _renamed(branches: list[Rows], names: list[str]) -> list[Rows]:
    if not names:
        return branches
    return [
        replace(rows, outputs=rows.outputs | dict(zip(names, rows.outputs.values(), strict=False)))
        if len(names) < len(rows.outputs)
        else replace(rows, outputs=dict(zip(names, rows.outputs.values(), strict=False)))
        for rows in branches
    ]


def _aggregates(node: exp.Select) -> bool:
    return any(
        isinstance(each, exp.AggFunc)
        for output in node.expressions
        for each in output.walk(prune=lambda part: isinstance(part, exp.Window | exp.Query))
    )


def _first_of_each(conditions: list[Term]) -> tuple[Term, ...]:
    for each in conditions:
        if each.op == "eq" and each.args[0].op == "rank" and each.args[1].value == ONE.value:
            return each.args[0].args[1:]
    return ()
