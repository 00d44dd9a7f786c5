"""Expressions rewritten over stored columns, so that aliases, CTEs and subqueries vanish."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from sqlglot import exp

from ledgerbench_adapter.errors import QueryError

# A chain of CTEs can double an expression at each step.
_MAX_TERM_SIZE = 20_000

ColumnKey = tuple[str, str]
"""A relation's id and a column's name. An empty name stands for "a row of it matches"."""


class Field(NamedTuple):
    """A stored column, in one of the query's reads of its table."""

    relation: str
    name: str
    read: int

    @property
    def key(self) -> ColumnKey:
        return self.relation, self.name


@dataclass(frozen=True, eq=False)
class Term:
    """An operator, named as sqlglot names it, or one of these.

    | `op` | `args` | `value` |
    | --- | --- | --- |
    | `field`, `constant` | | the `Field`, or the constant |
    | `matched` | | the reads that a join or subquery must find a row of |
    | `optional` | an outer join's condition, a column of its optional side | |
    | `case` | condition, result, ..., default | |
    | `aggregate` | the argument | the `Aggregation` |
    | `rank` | the order, then the partition | whether the order descends |
    | `zone` | the timestamp | the time zone |
    """

    op: str
    args: tuple["Term", ...] = ()
    value: Any = None
    node: exp.Expr | None = None
    fields: frozenset[Field] = frozenset()
    size: int = 1

    def walk(self, *, skip: tuple[str, ...] = ()) -> Iterator["Term"]:
        """Every part, without looking inside the operators in `skip`."""
        stack = [self]
        while stack:
            each = stack.pop()
            yield each
            if each.op not in skip:
                stack.extend(each.args[1:] if each.op == "optional" else each.args)

    def value_fields(self) -> list[Field]:
        """The columns that it is computed from, leaving out an outer join's condition."""
        return list(dict.fromkeys(each.value for each in self.walk() if each.op == "field"))

    def has(self, op: str) -> bool:
        return any(each.op == op for each in self.walk())


@dataclass(frozen=True, eq=False)
class Rows:
    """The rows of a table or query. A union has one of these for each branch."""

    outputs: dict[str, Term] = field(default_factory=dict)
    conditions: tuple[Term, ...] = ()
    reads: tuple[Field, ...] = ()
    """The tables whose rows it is made of, the driving table first."""
    unique_on: tuple[Term, ...] = ()
    """What it was last grouped or de-duplicated by."""
    stored: Field | None = None
    """Set where any column name resolves to a column of this read."""


@dataclass(frozen=True, eq=False)
class Aggregation:
    function: str
    distinct: bool
    rows: Rows


def make(op: str, *args: Term, value: Any = None, node: exp.Expr | None = None) -> Term:
    size = 1 + sum(each.size for each in args)
    if size > _MAX_TERM_SIZE:
        raise QueryError("its expressions are too large to analyse")
    fields = args[0].fields if len(args) == 1 else frozenset().union(*(a.fields for a in args))
    return Term(op, args, value, node, fields, size)


def constant(value: Any) -> Term:
    return Term("constant", value=value)


def stored_column(column: Field, node: exp.Expr | None = None) -> Term:
    return Term("field", value=column, node=node, fields=frozenset((column,)))


def matched(reads: Iterable[Field]) -> Term:
    found = frozenset(reads)
    return Term("matched", value=frozenset(each.read for each in found), fields=found)


def conjuncts(term: Term) -> list[Term]:
    if term.op != "and":
        return [term]
    return [part for each in term.args for part in conjuncts(each)]


def signature(term: Term) -> object:
    """Equal for two translations of one expression."""
    return term.op, term.value, tuple(map(signature, term.args))


def locate(node: exp.Expr | None) -> tuple[int, int] | None:
    """From the first to the last name or literal of `node`, as offsets into the SQL."""
    parts = list(node.walk()) if node else []
    places = [each.meta for each in parts if "start" in each.meta and each.arg_key != "table"]
    # A table's name that was not written beside its column keeps the place that it was copied from.
    starts = {each["start"] for each in places}
    tables = (each.meta for each in parts if each.arg_key == "table")
    places += [each for each in tables if each.get("end", -9) + 2 in starts]
    if not places:
        return None
    return min(each["start"] for each in places), max(each["end"] for each in places) + 1


NULL = constant(None)
TRUE = constant(True)
ONE = constant(1)
UNRESOLVED = Term("unresolved")
