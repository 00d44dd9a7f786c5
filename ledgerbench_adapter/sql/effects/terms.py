"""Expressions rewritten over stored columns, so that aliases, CTEs and subqueries vanish."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from sqlglot import exp

from ledgerbench_adapter.errors import QueryError

# A chain of CTEs can double an expression at each step.
_MAX_TERM_SIZE = 20_000

FLIPPED = {"gt": "lt", "gte": "lte", "lt": "gt", "lte": "gte", "eq": "eq", "neq": "neq"}
"""Each comparison with its sides exchanged."""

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


_NO_FIELDS: frozenset[Field] = frozenset()


# Terms are never changed once made. Freezing them would treble the cost of making one.
@dataclass(slots=True, eq=False)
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
    fields: frozenset[Field] = _NO_FIELDS
    size: int = 1
    _parts: list["Term"] | None = field(default=None, init=False, repr=False)

    def walk(self, *, skip: tuple[str, ...] = ()) -> list["Term"]:
        """Every part, without looking inside the operators in `skip`."""
        if not self.args or self.op in skip:
            return [self]
        if skip:
            return [self, *self._inner(skip)]
        if self._parts is None:
            self._parts = self._inner(skip)
        return [self, *self._parts]

    def _inner(self, skip: tuple[str, ...]) -> list["Term"]:
        args = self.args[1:] if self.op == "optional" else self.args
        return [part for each in reversed(args) for part in each.walk(skip=skip)]

    def value_fields(self) -> list[Field]:
        """The columns that it is computed from, leaving out an outer join's condition."""
        if not self.args:
            return [self.value] if self.op == "field" else []
        return list({each.value: None for each in self.walk() if each.op == "field"})

    def has(self, op: str) -> bool:
        return op in [each.op for each in self.walk()] if self.args else self.op == op


@dataclass(slots=True, eq=False)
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
    size, fields = 1, _NO_FIELDS
    for each in args:
        size += each.size
        if each.fields:
            fields = fields | each.fields if fields else each.fields
    if size > _MAX_TERM_SIZE:
        raise QueryError("its expressions are too large to analyse")
    return Term(op, args, value, node, fields, size)


def constant(value: Any) -> Term:
    return Term("constant", (), value)


def stored_column(column: Field, node: exp.Expr | None = None) -> Term:
    return Term("field", (), column, node, frozenset((column,)))


def matched(reads: Iterable[Field]) -> Term:
    found = frozenset(reads)
    return Term("matched", value=frozenset(each.read for each in found), fields=found)


def conjuncts(term: Term) -> list[Term]:
    if term.op != "and":
        return [term]
    return [part for each in term.args for part in conjuncts(each)]


class Signature(NamedTuple):
    """Equal for two translations of one expression. It keeps no part of the parsed tree alive."""

    op: str
    value: Any
    args: tuple["Signature", ...]
    fields: frozenset[Field]
    spelling: str = ""
    """Of a constant, since 1, 1.0 and true are equal."""


def signature(term: Term) -> Signature:
    if term.op == "constant":
        return Signature(term.op, term.value, (), term.fields, str(term.value))
    value = id(term.value) if term.op == "aggregate" else term.value
    return Signature(term.op, value, tuple(map(signature, term.args)), term.fields)


def from_signature(of: Signature) -> Term:
    """Enough of the term to evaluate it."""
    return Term(of.op, tuple(map(from_signature, of.args)), of.value, None, of.fields)


NULL = constant(None)
TRUE = constant(True)
ONE = constant(1)
UNRESOLVED = Term("unresolved")
