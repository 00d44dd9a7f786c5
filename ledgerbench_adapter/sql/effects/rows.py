"""Derive each query's rows bottom-up: its outputs and the conditions that its rows meet."""

from collections.abc import Mapping
from dataclasses import replace
from itertools import count

from sqlglot import exp

from ledgerbench_adapter.errors import QueryError
from ledgerbench_adapter.project.model import Relation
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
from ledgerbench_adapter.sql.plan import Cte, From, Item, Join, QueryPlan, operands

# A CTE is derived again at each use, and joined unions multiply.
_MAX_STEPS = 1_500
_MAX_BRANCHES = 64
_MAX_LISTED_ROWS = 24

_Source = tuple[Rows, Term | None]
"""A table in `from`, and the condition on which an outer join finds its row."""
_Sources = Mapping[str, _Source]
_Joined = tuple[Rows, _Sources]
"""The rows of some joins, and the tables that they are made of."""


class RowDeriver:
    """A pass over one plan. An unused CTE is never visited, so it has no effect."""

    def __init__(self, plan: QueryPlan) -> None:
        self._plan = plan
        self._steps = count(1)
        self.reads: list[Field] = []
        self.written: set[int] = set()
        """The reads whose rows the query spells out, as `values` does."""
        self.links: list[Term] = []
        self.groups: list[Term] = []

    def derive(self, node: exp.Expr, outer: _Sources) -> list[Rows]:
        step = self._step()
        if isinstance(node, exp.Select):
            clause = self._plan.from_clause(node)
            joined = self._from(clause, outer) if clause else [(Rows(), {})]
            return [self._select(node, rows, {**outer, **own}) for rows, own in joined]
        if isinstance(node, exp.SetOperation):
            return self._set_operation(node, outer)
        if isinstance(node, exp.Subquery) and isinstance(node.this, exp.Query):
            return self.derive(node.this, outer)
        if isinstance(node, exp.Values) and 0 < len(node.expressions) <= _MAX_LISTED_ROWS:
            translate = self._translator(Rows(), outer)
            listed = (map(translate, row.expressions or [row]) for row in node.expressions)
            branches = [Rows({f"col{n}": term for n, term in enumerate(row)}) for row in listed]
            if all(map(_is_a_day_or_a_label, branches)):
                return branches
        # What a pivot reads is known, though not what it makes of the rows.
        is_pivot = isinstance(node, exp.Subquery) and isinstance(node.this, exp.Pivot)
        if is_pivot and (clause := self._plan.from_clause(node.this)):
            self._from(clause, outer)
        if isinstance(node, exp.Values | exp.Unnest) and not node.find(exp.Column, exp.Table):
            self.written.add(step)
        return self._read(node.name or node.key, step)

    def _step(self) -> int:
        step = next(self._steps)
        if step > _MAX_STEPS:
            raise QueryError("it is too large to analyse")
        return step

    def _read(self, relation: str, step: int) -> list[Rows]:
        read = Field(relation, "", step)
        self.reads.append(read)
        return [Rows(reads=(read,), stored=read)]

    def _item(self, item: Item, outer: _Sources) -> list[Rows]:
        content = item.content
        if isinstance(content, Relation):
            return self._read(content.id, self._step())
        if isinstance(content, Cte) and not item.is_back_reference:
            branches = _renamed(self.derive(content.body, {}), content.columns)
        else:
            branches = self.derive(content if isinstance(content, exp.Query) else item.node, outer)
        return _renamed(branches, item.node.alias_column_names)

    def _set_operation(self, node: exp.SetOperation, outer: _Sources) -> list[Rows]:
        left, *others = (self.derive(each, outer) for each in operands(node))
        right = [rows for each in others for rows in each]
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

    def _from(self, clause: From, outer: _Sources) -> list[_Joined]:
        first = clause.first
        joined: list[_Joined] = [
            (rows, {first.alias: (rows, None)}) for rows in self._item(first, outer)
        ]
        for join in clause.joins:
            # One read serves every branch, so that their measures can be told to be the same.
            is_lateral = len(joined) > 1 and join.right.first.node.find(exp.Lateral)
            shared = [] if is_lateral else self._from(join.right, {**outer, **joined[0][1]})
            joined = [
                self._join(join, left, right, outer)
                for left in joined
                for right in shared or self._from(join.right, {**outer, **left[1]})
            ]
            if len(joined) > _MAX_BRANCHES:
                raise QueryError("it joins too many unions to analyse")
        return joined

    def _join(self, join: Join, before: _Joined, added: _Joined, outer: _Sources) -> _Joined:
        (left, lefts), (right, rights) = before, added
        translate = self._translator(left, {**outer, **lefts, **rights})
        on = conjuncts(translate(join.on)) if join.on else []
        self.links += on
        reads = left.reads + right.reads
        if join.kind == "ANTI":
            absent = make("not", _found(right, on), node=join.on)
            return replace(left, conditions=(*left.conditions, absent)), lefts
        if not join.side or join.kind == "SEMI":
            conditions = (*left.conditions, *right.conditions, *on, matched(right.reads))
            unique = left.unique_on or (right.unique_on if len(left.reads) <= 1 else ())
            return Rows({}, conditions, reads, unique), {**lefts, **rights}
        if join.side == "LEFT":
            rows = Rows({}, left.conditions, reads, left.unique_on)
            return rows, {**lefts, **_optional(added, on)}
        if join.side == "RIGHT":
            return Rows({}, right.conditions, reads), {**_optional(before, on), **rights}
        return Rows({}, (), reads), {**_optional(before, []), **_optional(added, [])}

    def _select(self, node: exp.Select, rows: Rows, sources: _Sources) -> Rows:
        if where := node.args.get("where"):
            tests = conjuncts(self._translator(rows, sources)(where.this))
            self.links += filter(is_link, tests)
            rows = replace(rows, conditions=(*rows.conditions, *tests))
        outputs: dict[str, Term] = {}
        translate = self._translator(rows, sources, outputs)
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
        self, rows: Rows, sources: _Sources, aliases: dict[str, Term] | None = None
    ) -> Translator:
        return Translator(
            lambda column: _resolve(column, sources, aliases or {}),
            lambda query: self.derive(query, sources),
            rows,
            self._plan.project.as_of,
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


def _optional(side: _Joined, on: list[Term]) -> _Sources:
    """The tables of the side that an outer join may not find."""
    guard = _found(side[0], on)
    return {alias: (rows, earlier or guard) for alias, (rows, earlier) in side[1].items()}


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
