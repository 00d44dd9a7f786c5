"""Turn one sqlglot expression into a term over stored columns."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from datetime import date
from decimal import Decimal, InvalidOperation
from typing import Any

from sqlglot import exp

from ledgerbench_adapter.project.roles import is_identifier
from ledgerbench_adapter.sql.clock import CLOCKS, reading
from ledgerbench_adapter.sql.effects.terms import (
    FLIPPED,
    NULL,
    ONE,
    TRUE,
    UNRESOLVED,
    Aggregation,
    Rows,
    Term,
    constant,
    make,
    matched,
)

_TRANSPARENT = (exp.Paren, exp.Alias, exp.Ordered, exp.Collate, exp.IgnoreNulls, exp.Escape)
_TO_DAY = (exp.Date, exp.TsOrDsToDate, exp.StrToDate, exp.DateStrToDate)
_TO_TIME = (exp.Timestamp, exp.Datetime, exp.StrToTime, exp.TimeStrToTime, exp.TsOrDsToTimestamp)
_SHIFTS = {
    **dict.fromkeys(("dateadd", "timestampadd", "datetimeadd", "tsordsadd"), "add"),
    **dict.fromkeys(("datesub", "timestampsub", "datetimesub"), "sub"),
}
_FUNCTIONS = {"approxdistinct": "count", "countif": "count", "mean": "avg", "anyvalue": "any"}
_ALTERNATIVES = re.compile(r"\^(?:([\w -]+)|\(([\w |-]+)\))\$")
_QUANTILES = ("percentilecont", "percentiledisc", "quantile", "approxquantile")


@dataclass
class Translator:
    """Translates the expressions of one `select`."""

    resolve: Callable[[exp.Column], Term]
    subquery: Callable[[exp.Expr], list[Rows]]
    rows: Rows
    """What an aggregate here would run over."""
    as_of: date | None = None

    def __call__(self, node: exp.Expr | None) -> Term:
        method = next(method for kinds, method in _METHODS if isinstance(node, kinds))
        return method(self, node)

    def _inner(self, node: exp.Expr) -> Term:
        return self(node.this)

    def _column(self, node: exp.Column) -> Term:
        found = self.resolve(node)
        return Term("field", (), found.value, node, found.fields) if found.op == "field" else found

    def _connector(self, node: exp.Connector) -> Term:
        return make(node.key, *map(self, node.flatten()), node=node)

    def _scalar_query(self, node: exp.Query) -> Term:
        first = [next(iter(rows.outputs.values()), UNRESOLVED) for rows in self.subquery(node)]
        return first[0] if len(first) == 1 else make("union", *first, node=node)

    def _binary(self, node: exp.Binary) -> Term:
        if isinstance(node, exp.EQ) and _looks_up_a_key(node.expression):
            return self._semi_join(node, node.expression, self(node.this))
        op, left, right = node.key, self(node.this), self(node.expression)
        if op == "eq" and right.op == "any" and right.args[0].op == "array":
            return make("in", left, *right.args[0].args, node=node)
        if op == "arraycontains" and left.op == "array":
            return make("in", right, *left.args, node=node)
        if op == "regexplike" and (listed := _ALTERNATIVES.fullmatch(str(right.value))):
            return make("in", left, *map(constant, (listed[1] or listed[2]).split("|")), node=node)
        if op in FLIPPED and left.op == "constant":
            op, left, right = FLIPPED[op], right, left
        if isinstance(node, exp.Predicate) and not right.fields:
            left = _member(left)
        term = make(op, left, right, node=node)
        return make("not", term, node=node) if node.args.get("negate") else term

    def _call(self, node: exp.Expr) -> Term:
        if found := self._aggregate(node) or self._time(node):
            return found
        if isinstance(node, exp.Binary):
            return self._binary(node)
        name = node.name.lower() if isinstance(node, exp.Anonymous) else node.key
        if self.as_of and name in CLOCKS:
            return self(reading(name, self.as_of))
        return make(name, *map(self, node.iter_expressions()), node=node)

    def _cast(self, node: exp.Cast) -> Term:
        return make("cast", self(node.this), value=node.to.this.name.lower(), node=node)

    def _between(self, node: exp.Between) -> Term:
        this, low, high = (self(node.args[key]) for key in ("this", "low", "high"))
        this = _member(this)
        bounds = make("gte", this, low, node=node), make("lte", this, high, node=node)
        return make("and", *bounds, node=node)

    def _in(self, node: exp.In) -> Term:
        if query := node.args.get("query"):
            return self._semi_join(node, query, self(node.this))
        return make("in", self(node.this), *map(self, node.expressions), node=node)

    def _if(self, node: exp.If) -> Term:
        parts = (self(node.args.get(key)) for key in ("this", "true", "false"))
        return make("case", *parts, node=node)

    def _case(self, node: exp.Case) -> Term:
        arms: list[Term] = []
        for arm in node.args["ifs"]:
            test = self(arm.this)
            arms.append(make("eq", self(node.this), test, node=node) if node.this else test)
            arms.append(self(arm.args.get("true")))
        return make("case", *arms, self(node.args.get("default")), node=node)

    def _exists(self, node: exp.Exists) -> Term:
        return self._semi_join(node, node.this, None)

    def _semi_join(self, node: exp.Expr, query: exp.Expr, member: Term | None) -> Term:
        options = []
        for rows in self.subquery(query):
            output = next(iter(rows.outputs.values()), UNRESOLVED)
            if member and (not rows.reads or output.op == "aggregate"):
                options.append(make("eq", member, output, node=node))
                continue
            own = [each for each in rows.conditions if not is_link(each)]
            nested = [field for each in own for field in each.fields if not field.name]
            options.append(make("and", matched([*rows.reads, *nested]), *own, node=node))
        return options[0] if len(options) == 1 else make("or", *options, node=node)

    def _aggregate(self, node: exp.Expr, keep: Term = TRUE) -> Term | None:
        if isinstance(node, exp.Filter):
            return self._aggregate(node.this, self(node.expression.this))
        if isinstance(node, exp.Window):
            if not isinstance(node.this, exp.RowNumber | exp.Rank | exp.DenseRank):
                return self(node.this)
            order = node.args["order"].expressions[0] if node.args.get("order") else None
            partition = map(self, node.args.get("partition_by") or ())
            descends = bool(order and order.args.get("desc"))
            return make("rank", self(order), *partition, value=descends, node=node)
        call = node.this if isinstance(node, exp.WithinGroup) else node
        if not isinstance(call, exp.AggFunc):
            return None
        argument = node.expression.expressions[0] if call is not node else call.this
        function = _FUNCTIONS.get(call.key, call.key)
        if call.key in _QUANTILES:
            halves = any(each.name in ("0.5", ".5", "0.50") for each in call.iter_expressions())
            function = "median" if halves else "percentile"
        distinct = isinstance(argument, exp.Distinct) or call.key == "approxdistinct"
        if isinstance(argument, exp.Distinct):
            terms = [self(each) for each in argument.expressions]
            term = terms[0] if len(terms) == 1 else make("tuple", *terms)
        else:
            term = ONE if argument is None or argument.is_star else self(argument)
        if isinstance(call, exp.CountIf):
            term = make("case", term, ONE, NULL)
        if isinstance(call, exp.ArgMax | exp.ArgMin):
            rank = make("rank", self(call.expression), value=call.key == "argmax")
            term = make("case", make("eq", rank, ONE, node=node), term, NULL)
        if keep is not TRUE:
            term = make("case", keep, term, NULL)
        return make("aggregate", term, value=Aggregation(function, distinct, self.rows), node=node)

    def _time(self, node: exp.Expr) -> Term | None:
        unit = node.text("unit").lower()
        if isinstance(node, _TO_DAY + _TO_TIME):
            this = self(node.this)
            if zone := node.args.get("zone") or node.args.get("expression"):
                this = make("zone", this, value=zone.name)
            return make("cast", this, value="date" if isinstance(node, _TO_DAY) else "", node=node)
        if isinstance(node, exp.DateTrunc | exp.TimestampTrunc | exp.DatetimeTrunc):
            return make("truncate", self(node.this), value=unit, node=node)
        if isinstance(node, exp.Interval):
            return make("interval", self(node.this), value=unit, node=node)
        if node.key in _SHIFTS:
            step = self(node.expression)
            step = step if step.op == "interval" else make("interval", step, value=unit or "day")
            return make(_SHIFTS[node.key], self(node.this), step, node=node)
        if isinstance(node, exp.DateDiff):
            ends = self(node.this), self(node.expression)
            return make("datediff", *ends, value=unit or "day", node=node)
        if isinstance(node, exp.Extract):
            return make(node.this.name.lower(), self(node.expression), node=node)
        if isinstance(node, exp.AtTimeZone | exp.FromTimeZone):
            return make("zone", self(node.this), value=node.text("zone"), node=node)
        if isinstance(node, exp.ConvertTimezone):
            zone_name = node.text("target_tz")
            return make("zone", self(node.args["timestamp"]), value=zone_name, node=node)
        if isinstance(node, exp.Anonymous) and len(node.expressions) == 2:
            first, second = node.expressions
            if node.name.lower() == "timezone":
                return make("zone", self(second), value=first.name, node=node)
            if node.name.lower() in ("date_part", "datepart"):
                return make(first.name.lower(), self(second), node=node)
        return None


_METHODS: tuple[tuple[Any, Callable[[Translator, Any], Term]], ...] = (
    (_TRANSPARENT, Translator._inner),
    (exp.Null | None, lambda *_: NULL),
    (exp.Column, Translator._column),
    (exp.Literal | exp.Boolean, lambda _, node: constant(_literal(node))),
    (exp.Connector, Translator._connector),
    (exp.Between, Translator._between),
    (exp.Exists, Translator._exists),
    (exp.In, Translator._in),
    (exp.If, Translator._if),
    (exp.Case, Translator._case),
    (exp.Cast, Translator._cast),
    (exp.Query, Translator._scalar_query),
    (exp.Func, Translator._call),
    (exp.Binary, Translator._binary),
    (exp.Expr, Translator._call),
)


def is_link(condition: Term) -> bool:
    """Whether it only pairs the rows of two tables, as `a.id = b.id` does."""
    if condition.op not in ("eq", "nullsafeeq") or len(condition.fields) < 2:
        return False
    if condition.has("aggregate"):
        return False
    left, right = ({field.read for field in side.value_fields()} for side in condition.args)
    return bool(left and right and left != right)


def _looks_up_a_key(node: exp.Expr) -> bool:
    """As `(select id from sites where name = 'Leeds')` does, which chooses rows as `in` would."""
    query = node.this if isinstance(node, exp.Subquery) else None
    if not isinstance(query, exp.Select) or query.args.get("limit") or len(query.selects) != 1:
        return False
    output = query.selects[0].unalias()
    return isinstance(output, exp.Column) and is_identifier(output.name)


def _member(term: Term) -> Term:
    """A group's least or greatest value is some row's, so a test of it is a test of that column."""
    if term.op == "aggregate" and term.value.function in ("min", "max", "any"):
        return term.args[0]
    if len(term.args) == 1 and term.op != "aggregate" and term.has("aggregate"):
        return make(term.op, _member(term.args[0]), value=term.value, node=term.node)
    return term


def _literal(node: exp.Literal | exp.Boolean) -> object:
    if isinstance(node, exp.Boolean) or node.is_string:
        return node.this
    try:
        return Decimal(node.this)
    except InvalidOperation:
        return node.this
