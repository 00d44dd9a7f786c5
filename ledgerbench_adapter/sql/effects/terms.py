"""Expressions rewritten over stored columns, so that aliases, CTEs and subqueries vanish."""

from collections.abc import Hashable, Iterable, Iterator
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

    def walk(self) -> Iterator["Term"]:
        """Every part, leaving out an outer join's condition."""
        pending = [self]
        while pending:
            yield (part := pending.pop())
            pending += part.args[1:] if part.op == "optional" else part.args

    def value_fields(self) -> list[Field]:
        """The columns that it is computed from."""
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
    fields = frozenset(column for each in args for column in each.fields)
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


def signature(term: Term) -> Hashable:
    """Equal for two translations of one expression."""
    # 1, 1.0 and true are equal, but are not the same constant.
    spelling = str(term.value) if term.op == "constant" else ""
    return term.op, term.value, spelling, *map(signature, term.args)


NULL = constant(None)
TRUE = constant(True)
ONE = constant(1)
UNRESOLVED = Term("unresolved")
