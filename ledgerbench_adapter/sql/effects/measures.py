"""Split a query's result into the aggregates that reach it, each with its own conditions."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import groupby

from sqlglot import exp

from ledgerbench_adapter.errors import QueryError
from ledgerbench_adapter.project.model import Project
from ledgerbench_adapter.project.roles import is_identifier
from ledgerbench_adapter.sql.effects.bounds import Bounds, find_bounds
from ledgerbench_adapter.sql.effects.constants import (
    Typed,
    constant_columns,
    takes_from_rows,
    typed_numbers,
)
from ledgerbench_adapter.sql.effects.filters import Filters, name_of
from ledgerbench_adapter.sql.effects.rows import RowDeriver
from ledgerbench_adapter.sql.effects.terms import (
    NULL,
    ONE,
    ColumnKey,
    Field,
    Rows,
    Term,
    conjuncts,
    make,
    signature,
)
from ledgerbench_adapter.sql.parse import parse_query
from ledgerbench_adapter.sql.recent import per_query

_MAX_MEASURES = 300
_WRAPPERS = ("cast", "round", "nullif", "abs")
_TESTS = ("eq", "neq", "gt", "gte", "lt", "lte", "in", "is", "not", "and", "or", "like")


@dataclass(frozen=True, eq=False)
class Measure:
    """One signed part of an aggregate that reaches the result, or a plain column of it."""

    project: Project
    output: str
    values: tuple[Term, ...] = ()
    functions: tuple[str, ...] = ()
    """Outermost first, as in ("avg", "sum")."""
    distinct: bool = False
    sign: int = 1
    role: str = ""
    """`numerator`, `denominator` or neither."""
    conditions: tuple[Term, ...] = ()
    reads: tuple[Field, ...] = ()
    unique_on: tuple[Term, ...] = ()
    outer_unit: tuple[Term, ...] = ()
    """What tells apart the subtotals that an outer aggregate takes."""
    node: exp.Expr | None = None

    @cached_property
    def columns(self) -> tuple[ColumnKey, ...]:
        return tuple(dict.fromkeys(f.key for value in self.values for f in value.value_fields()))

    @cached_property
    def own_relations(self) -> frozenset[str]:
        """Those that it takes its values from; for a count of rows, the driving table."""
        driving = [read.relation for read in self.reads[:1]]
        return frozenset([relation for relation, _ in self.columns] or driving)

    @cached_property
    def relations(self) -> frozenset[str]:
        tested = {field.relation for each in self.conditions for field in each.fields}
        return frozenset({read.relation for read in self.reads} | tested | self.own_relations)

    @cached_property
    def filters(self) -> Filters:
        return Filters(self.conditions, self.project)

    @cached_property
    def bounds(self) -> tuple[Bounds, ...]:
        return find_bounds(self.filters, self.own_relations)

    @property
    def counts(self) -> bool:
        return self.functions[-1:] == ("count",) or (bool(self.functions) and not self.columns)

    def __str__(self) -> str:
        text = ", ".join(name_of(self.project, key) for key in self.columns)
        functions = list(self.functions)
        if not text:
            rows = " ".join(name_of(self.project, (each, "")) for each in self.own_relations)
            text, functions[-1:] = f"rows of {rows}", ["count"]
        text = f"distinct {text}" if self.distinct else text
        for function in reversed([name for name, _ in groupby(functions)]):
            text = f"{function}({text})"
        return text


@dataclass(frozen=True, eq=False)
class Effects:
    measures: tuple[Measure, ...]
    relations: frozenset[str]
    """The ids of the relations that are really read; a name where the project has none."""
    groups: frozenset[ColumnKey]
    """What any step groups by."""
    grains: frozenset[str]
    """The units of time that it groups by, such as `month`."""
    links: tuple[Term, ...]
    """The join conditions."""
    zone: str | None
    """The time zone that grouped times are converted to."""
    is_constant: bool
    """Whatever tables it names, the result takes nothing from their rows."""
    constant_columns: frozenset[int]
    """The places of the result's columns that take nothing from them."""
    typed: frozenset[Typed]
    is_opaque: bool
    """It has a step that is not followed, such as a pivot, so it may do more than is seen."""


@per_query
def analyse_effects(sql: str, project: Project) -> Effects:
    """Raises `QueryError` where `sql` cannot be understood.

    `sum(case when kind = 'a' then fee else -fee end)` gives two measures of `fee`: a positive
    one that admits only 'a', and a negative one that admits the rest.
    """
    plan = parse_query(sql, project)
    deriver = RowDeriver(plan)
    measures: list[Measure] = []
    try:
        branches = deriver.derive(plan.tree, {})
        is_constant = not takes_from_rows(branches, deriver.written)
        constants = constant_columns(branches, deriver.written)
        typed = typed_numbers(branches, deriver.written, plan.tree)
        for rows in branches:
            measures += _measures_of(rows, project)
            if len(measures) > _MAX_MEASURES:
                raise QueryError("it has too many aggregates to analyse")
        measures = _across_branches(measures)
    except RecursionError as error:
        raise QueryError("it is nested too deeply to analyse") from error
    is_opaque = plan.tree.find(exp.Pivot) is not None
    zones = [each.value for term in deriver.groups for each in term.walk() if each.op == "zone"]
    return Effects(
        tuple(measures),
        frozenset(read.relation for read in deriver.reads),
        frozenset(field.key for term in deriver.groups for field in term.value_fields()),
        frozenset(filter(None, map(_grain_of, deriver.groups))),
        tuple(deriver.links),
        next((zone for zone in zones if zone.upper() != "UTC"), None),
        is_constant and not is_opaque,
        frozenset() if is_opaque else constants,
        frozenset() if is_opaque else typed,
        is_opaque,
    )


def _grain_of(key: Term) -> str | None:
    for part in key.walk():
        if part.op == "truncate":
            return str(part.value)
        if part.op in ("week", "month", "quarter", "year"):
            return part.op
    return None


def _measures_of(rows: Rows, project: Project) -> list[Measure]:
    aggregated = {name: term for name, term in rows.outputs.items() if term.has("aggregate")}
    found: list[Measure] = []
    for name, term in (aggregated or rows.outputs or {"*": ONE}).items():
        start = Measure(project, name, conditions=rows.conditions, reads=rows.reads, node=term.node)
        parts = [part for part in _split(term, start) if part.functions or not aggregated]
        found += _merged(parts, start)
    return [measure for measure in found if measure.filters.satisfiable] or found


def _across_branches(measures: list[Measure]) -> list[Measure]:
    """A table joined to a list of months is one measure, which admits any of those months."""
    alike: dict[object, list[Measure]] = {}
    for each in measures:
        values = tuple(map(signature, each.values))
        kind = id(each.node), each.output, each.sign, each.role, each.functions, each.reads, values
        alike.setdefault(kind, []).append(each)
    merged = []
    for group in alike.values():
        if len(group) == 1:
            merged += group
            continue
        arms = [{signature(test): test for test in each.conditions} for each in group]
        shared = {key: test for key, test in arms[0].items() if all(key in arm for arm in arms)}
        rests = [[test for key, test in arm.items() if key not in shared] for arm in arms]
        if len({field for rest in rests for test in rest for field in test.value_fields()}) != 1:
            merged += group
            continue
        either = make(
            "or", *(make("and", *rest) for rest in rests), node=max(rests, key=len)[0].node
        )
        merged.append(replace(group[0], conditions=(*shared.values(), either)))
    return merged


def _split(term: Term, at: Measure) -> Iterator[Measure]:
    op, args = term.op, term.args
    if op == "aggregate":
        yield from _aggregate(term, at)
    elif op in ("add", "sub", "neg"):
        for index, each in enumerate(args):
            flips = op == "neg" or (op == "sub" and index == 1)
            if each.op != "constant":
                yield from _split(each, replace(at, sign=-at.sign) if flips else at)
    elif op == "case":
        earlier: list[Term] = []
        for test, result in zip(args[:-1:2], args[1::2], strict=True):
            yield from _split(result, _where(at, *earlier, *conjuncts(test)))
            earlier.append(make("untrue", test, node=test.node))
        yield from _split(args[-1], _where(at, *earlier))
    elif op == "optional":
        yield from _split(args[1], _where(at, *conjuncts(args[0])))
    elif op in _WRAPPERS and args:
        yield from _split(args[0], at)
    elif op == "coalesce":
        for each in args:
            yield from _split(each, at)
    elif op in ("mul", "div", "safedivide", "intdiv"):
        yield from _product(term, at)
    elif op in _TESTS and at.functions:
        # `count` takes a false as it does a true, unless `or null` turns it into nothing.
        if at.functions[-1] == "count" and not (op == "or" and NULL in args):
            yield from _split(ONE, at)
            return
        yield from _split(ONE, _where(at, *conjuncts(term)))
    elif term.has("aggregate"):
        for each in args:
            if each.has("aggregate"):
                yield from _split(each, at)
    elif not _adds_nothing(term, at):
        yield replace(at, values=(*at.values, term))


def _product(term: Term, at: Measure) -> Iterator[Measure]:
    left, right = term.args
    if term.op != "mul" and right.has("aggregate"):
        yield from _split(left, replace(at, role=at.role or "numerator"))
        yield from _split(right, replace(at, role="denominator"))
    elif left.has("aggregate") and right.has("aggregate"):
        yield from _split(left, at)
        yield from _split(right, at)
    else:
        # Follow the side that can filter or flip the other, and keep the other as a factor.
        if term.op == "mul" and _weight(right) > _weight(left):
            left, right = right, left
        sign = -at.sign if right.op == "neg" and not right.fields else at.sign
        scaled = replace(at, sign=sign, values=(*at.values, make("factor", right, value=term.op)))
        yield from _split(left, scaled)


def _weight(term: Term) -> tuple[bool, bool, bool]:
    return term.has("aggregate"), term.op in ("case", "sub", "cast"), bool(term.fields)


def _aggregate(term: Term, at: Measure) -> Iterator[Measure]:
    rows, argument = term.value.rows, term.args[0]
    inside = replace(
        _where(at, *rows.conditions),
        functions=(*at.functions, term.value.function),
        distinct=term.value.distinct,
        reads=rows.reads or at.reads,
        unique_on=rows.unique_on,
        outer_unit=at.outer_unit or (at.unique_on if at.functions else ()),
        node=term.node,
    )
    if _counts_values(term):
        inside = _where(inside, make("not", make("is", argument, NULL), node=term.node))
    parts = list(_split(argument, inside))
    if term.value.function == "avg" and not any(part.columns for part in parts):
        # The mean of ones and zeros is a share of all the rows.
        ones = [part for part in parts if any(value.value for value in part.values)]
        if len(ones) < len(parts) or argument.op in ("cast", *_TESTS):
            yield from _merged([replace(part, role="numerator") for part in ones], inside)
            yield replace(inside, role="denominator", values=(ONE,))
            return
    yield from _merged(parts, inside)


def _counts_values(term: Term) -> bool:
    """`count(closed_on)` counts the closed rows, whereas an id is taken to be always there."""
    call, [argument] = term.value, term.args
    if call.function != "count" or call.distinct or argument.op != "field":
        return False
    return not is_identifier(argument.value.name)


def _merged(parts: list[Measure], base: Measure) -> list[Measure]:
    """Join the arms of one expression that have the same sign: a row may take any of them."""
    alike: dict[object, list[Measure]] = {}
    for part in parts:
        nested = part.functions != base.functions
        kind = id(part) if nested else (part.sign, part.role, part.own_relations)
        alike.setdefault(kind, []).append(part)
    if len(alike) > _MAX_MEASURES:
        raise QueryError("it has too many aggregates to analyse")
    merged = []
    shared = len(base.conditions)
    for first, *others in alike.values():
        if others:
            arms = [make("and", *part.conditions[shared:]) for part in (first, *others)]
            values = tuple(value for part in (first, *others) for value in part.values)
            either = make("or", *arms, node=base.node)
            first = replace(first, values=values, conditions=(*base.conditions, either))
        merged.append(first)
    return merged


def _where(at: Measure, *conditions: Term) -> Measure:
    return replace(at, conditions=tuple(dict.fromkeys((*at.conditions, *conditions))))


def _adds_nothing(term: Term, at: Measure) -> bool:
    if term.op != "constant":
        return False
    return term.value is None or (term.value == 0 and at.functions[-1:] in (("sum",), ()))
