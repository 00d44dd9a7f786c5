"""Tell a result that is worked out from stored rows from one that is written into the query."""

from collections.abc import Iterator, Sequence, Set
from decimal import Decimal, InvalidOperation
from typing import Literal, NamedTuple

from sqlglot import exp

from ledgerbench_adapter.sql.effects.evaluate import Evaluator
from ledgerbench_adapter.sql.effects.terms import Field, Rows, Term, constant

# Given one value on every row, these return it however many rows there are.
_RETURNS_ITS_INPUT = frozenset(
    {"min", "max", "avg", "median", "percentile", "mode", "any", "first", "last"}
    | {"firstvalue", "lastvalue"}
)
_READS_ROWS = ("rank", "matched", "unresolved", "star", "columns", "positionalcolumn")
_CHOICES = ("greatest", "least", "coalesce", "union")
_SUMS_OR_CHOOSES = ("add", "sub", "neg", *_CHOICES)

Use = Literal["offset", "choice", "factor", "other"]


class Typed(NamedTuple):
    """A number that is written into one of the result's columns, and not into a condition."""

    place: int
    number: Decimal
    use: Use
    """An offset is added to a total. A choice may be returned in place of one. A factor is all
    that the column is multiplied and divided by, or 0 where that cannot be told."""


def takes_from_rows(branches: Sequence[Rows], written: Set[int]) -> bool:
    """`written` are the reads of rows that the query itself spells out.

    `max(540)` takes nothing from its table, whereas `count(*)` and `sum(1)` do.
    """
    for rows in branches:
        if rows.stored and rows.stored.read not in written:
            return True
        if any(_varies(term, written) for term in rows.outputs.values()):
            return True
        # The data may choose among several constants, as among labels ranked by their totals.
        is_choice = len(branches) > 1 or any(each.fields for each in rows.outputs.values())
        if is_choice and any(_chooses(each, written) for each in rows.conditions):
            return True
    return False


def constant_columns(branches: Sequence[Rows], written: Set[int]) -> frozenset[int]:
    """The places of the result's columns that hold a written number, whatever the rows are."""
    if len(branches) != 1 or branches[0].stored:
        return frozenset()
    terms = branches[0].outputs.values()
    return frozenset(
        place
        for place, term in enumerate(terms)
        if not any(field.read in written for field in term.fields) and not _varies(term, written)
    )


def typed_numbers(branches: Sequence[Rows], written: Set[int], tree: exp.Expr) -> frozenset[Typed]:
    listed = [
        constant(each.this)
        for rows in tree.find_all(exp.Values, exp.Unnest)
        for each in rows.find_all(exp.Literal)
    ]
    found: set[Typed] = set()
    for rows in branches:
        for place, term in enumerate(() if rows.stored else rows.outputs.values()):
            found.update(Typed(place, *each) for each in _numbers(term, "choice"))
            if (factor := _factor(term)) != 1:
                found.add(Typed(place, factor, "factor"))
            if any(field.read in written for field in term.value_fields()):
                found.update(Typed(place, *n) for each in listed for n in _numbers(each, "other"))
    return frozenset(found)


def _numbers(term: Term, use: Use) -> Iterator[tuple[Decimal, Use]]:
    op, args = term.op, term.args
    if (number := _worked_out(term)) is not None:
        yield number, use
    elif op in ("add", "sub") and use != "other":
        for one, other in (args, args[::-1]):
            is_offset = _is_total(other) and _worked_out(one) is not None
            yield from _numbers(one, "offset" if is_offset else use)
    elif op == "aggregate" and term.value.function == "sum" and not term.value.rows.reads:
        # A row of its own, stacked on the stored ones.
        yield from _numbers(args[0], "offset" if _worked_out(args[0]) else "other")
    elif op in ("round", "cast", "nullif"):
        yield from _numbers(args[0], use)
    elif op != "rank" and not (op == "aggregate" and term.value.function == "count"):
        results = {"case": (*args[1::2], *args[-1:]), "optional": args[1:]}.get(op, args)
        for each in results:
            yield from _numbers(each, use if op in _CHOICES else "other")


def _factor(term: Term) -> Decimal:
    op, args = term.op, term.args
    if not term.fields and not term.has("aggregate"):
        return _worked_out(term) or Decimal(0)
    if op == "field" or (op == "aggregate" and term.value.function == "count"):
        return Decimal(1)
    if op in ("mul", "div", "safedivide"):
        left, right = map(_factor, args)
        return left * right if op == "mul" else right and left / right
    if op in ("aggregate", "round", "cast", "nullif", "optional"):
        return _factor(args[op == "optional"])
    parts = (*args[1::2], args[-1]) if op == "case" else args if op in _SUMS_OR_CHOOSES else ()
    factors = {_factor(each) for each in parts if each.op != "constant" or each.value}
    return factors.pop() if len(factors) == 1 else Decimal(0)


def _worked_out(term: Term) -> Decimal | None:
    if term.fields or term.has("aggregate"):
        return None
    try:
        number = Decimal(str(Evaluator({})(term)))
    except InvalidOperation:
        return None
    return abs(number) if number.is_finite() else None


def _is_total(term: Term) -> bool:
    if term.op in ("round", "cast", "coalesce", "add", "sub"):
        return any(map(_is_total, term.args))
    return term.op == "aggregate" and term.value.function in ("sum", "count")


def _is_guarded_number(term: Term) -> bool:
    """As `case when count(*) > 0 then 540 end` is. A 1 is an answer of yes."""
    if term.op != "case" or not term.has("aggregate"):
        return False
    results = [*term.args[1::2], term.args[-1]]
    values = {each.value for each in results if each.op == "constant"} - {None, 0}
    is_written = all(each.op == "constant" for each in results)
    return (
        is_written and len(values) == 1 and all(isinstance(v, Decimal) and v != 1 for v in values)
    )


def _chooses(condition: Term, written: Set[int]) -> bool:
    tests_written = any(field.read in written for field in condition.value_fields())
    compares_rows = tests_written or condition.has("rank") or condition.has("aggregate")
    return compares_rows and _varies(condition, written)


def _varies(term: Term, written: Set[int]) -> bool:
    op, args = term.op, term.args
    if op == "field":
        field: Field = term.value
        return field.read not in written
    # A function that is not known may be an aggregate.
    if op in _READS_ROWS or isinstance(term.node, exp.Anonymous):
        return True
    if op == "aggregate":
        return _aggregate_varies(term, written)
    if _is_guarded_number(term):
        return False
    if op == "mul" and any(map(_is_zero, args)):
        return False
    if isinstance(node := term.node, exp.Sub) and node.left == node.right:
        return False
    if op == "coalesce" and args[0].op == "constant" and args[0].value is not None:
        return False
    if op == "case" and all(_is_same_constant(each, args[-1]) for each in args[1::2]):
        return False
    return any(_varies(each, written) for each in args)


def _aggregate_varies(term: Term, written: Set[int]) -> bool:
    call, [argument] = term.value, term.args
    if _varies(argument, written):
        return True
    if call.distinct or call.function in _RETURNS_ITS_INPUT:
        return bool(argument.fields) and any(_chooses(e, written) for e in call.rows.conditions)
    if call.function == "sum" and _is_zero(argument):
        return False
    return any(each.read not in written for each in call.rows.reads) or any(
        _varies(each, written) for each in call.rows.conditions
    )


def _is_same_constant(one: Term, other: Term) -> bool:
    return one.op == other.op == "constant" and one.value == other.value


def _is_zero(term: Term) -> bool:
    return term.op == "constant" and term.value == 0
