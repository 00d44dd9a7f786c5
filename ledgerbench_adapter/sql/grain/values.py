"""What reading a query gives: values with the source rows behind them, tables, and findings."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from typing import Literal, NamedTuple

from sqlglot import exp

from ledgerbench_adapter.project.model import Relation
from ledgerbench_adapter.sql.grain.facts import Fact, Facts, Tally, Variable

Code = Literal[
    "fan_out",
    "distinct_repair",
    "distinct_summed",
    "semi_additive",
    "count_grain",
    "no_key",
    "broken_key",
    "not_understood",
]
_MAX_TERMS = 256

# One way to identify a counted thing, as (relation id, column). The column "" is the whole row.
Identity = frozenset[tuple[str, str]]


@dataclass(frozen=True)
class Finding:
    status: Literal["fail", "unknown"]
    code: Code
    message: str
    line: int = 1
    """Where the first span starts, counted from 1."""
    spans: tuple[tuple[int, int], ...] = ()
    """The aggregate, then the join at fault, as half-open offsets into the SQL."""


@dataclass(frozen=True)
class GrainReport:
    findings: tuple[Finding, ...] = ()
    """Failures first, each kind in the order of the SQL."""

    @property
    def status(self) -> Literal["pass", "fail", "unknown"]:
        if any(finding.status == "fail" for finding in self.findings):
            return "fail"
        return "unknown" if self.findings else "pass"


# What an expression's value is made of: the source rows behind each of its terms.


class Problem(NamedTuple):
    """A finding that is not yet placed in the text."""

    status: Literal["fail", "unknown"]
    code: Code
    message: str
    aggregate: exp.Expr | None = None
    join: exp.Expr | None = None


@dataclass(frozen=True, eq=False)
class Note:
    """What was learnt about one aggregate. It matters only if the aggregate reaches the result."""

    problem: Problem | None = None
    problem_as_filter: Problem | None = None
    """What stands if the aggregate only picks or orders rows."""
    filtering: bool = False
    counts_rows: bool = False
    counted: tuple[Identity, ...] = ()
    distinct_of: Variable | None = None
    regroups_distinct: bool = False
    """In gold: it aggregates distinct counts of groups that may overlap, on purpose."""
    snapshot: Snapshot | None = None
    if_greatest: Notes = ()
    """For a row number: the notes of the count that its greatest value is."""


Notes = tuple[Note, ...]


class Snapshot(NamedTuple):
    """Marks a semi-additive measure."""

    label: str
    time_column: str
    moment: Fact
    """Both rows belong to one snapshot."""
    holder: Facts
    """Both rows describe the same account, product or the like."""
    keyless: Fact | None
    unions: Facts = ()
    """For each union that stacks this measure on itself: both rows come from one branch."""


class DistinctCount(NamedTuple):
    """Marks a count of distinct things in each group."""

    thing: Facts
    """Both rows are about one of the things."""
    group: Fact
    identities: tuple[Identity, ...]


class Source(NamedTuple):
    label: str
    row: Facts
    """Both values come from one stored row, traced through any subtotals."""
    own: Facts
    """Both values are one subtotal, or else come from one stored row."""
    kind: Literal["amount", "count", "flag"] = "amount"
    """A flag is a constant that was selected for each row of a subquery."""
    merged: Literal["", "surely", "unless_keyed"] = ""
    """Whether de-duplication may have merged equal amounts of different rows."""


class Term(NamedTuple):
    """One operand of a sum. It is safe if any one source, its finest factor, is taken once."""

    sources: tuple[Source, ...] = ()
    given: Facts = ()
    """What holds of the rows to which the term adds something."""
    snapshots: tuple[Snapshot, ...] = ()
    obscure: str = ""
    """Why its sources are not known."""
    overlaps: Facts = ()
    """For each union that may take its source row twice: both rows come from one branch."""
    shares: tuple[Tally, ...] = ()
    """The counts of rows that it is divided by."""
    distinct: DistinctCount | None = None

    @property
    def is_constant(self) -> bool:
        return not self.obscure and all(source.kind == "flag" for source in self.sources)


Terms = tuple[Term, ...]
CONSTANT: Terms = (Term(),)


class Value(NamedTuple):
    variable: Variable
    terms: Terms = CONSTANT
    """Empty for NULL and 0."""
    notes: Notes = ()
    truth: Fact | None = None
    """For a condition: it holds of both rows."""
    is_count: bool = False
    """It is one count as it stands, with no arithmetic done on it."""


def sourced(label: str, *row: Fact) -> Terms:
    return (Term((Source(label, row, row),)),)


def obscure(reason: str) -> Value:
    return Value(Variable(), (Term(obscure=reason),))


def provided(terms: Terms, *facts: Fact) -> Terms:
    return tuple(term._replace(given=term.given + facts) for term in terms)


def either(*branches: Terms) -> Terms:
    """The terms of a value that is one of several."""
    terms = tuple(dict.fromkeys(term for branch in branches for term in branch))
    return terms if len(terms) <= _MAX_TERMS else (Term(obscure="it has too many terms"),)


def added(*operands: Terms) -> Terms:
    terms = either(*operands)
    # `price * (1 - discount)` is one product, not a price beside a product.
    return tuple(term for term in terms if not term.is_constant) or terms


def multiplied(factors: Iterable[Terms]) -> Terms:
    product: Terms = CONSTANT
    for factor in factors:
        if product == CONSTANT:
            product = factor or CONSTANT
        elif factor and factor != CONSTANT:
            product = either(tuple(_times(left, right) for left in product for right in factor))
    return product


def blended(terms: Terms) -> Terms:
    """One term for a value, such as a square, that cannot be taken apart again."""
    return multiplied((term._replace(given=()),) for term in terms)


def gather(*groups: Notes) -> Notes:
    return tuple(dict.fromkeys(note for group in groups for note in group))


def notes_of(values: Sequence[Value]) -> Notes:
    return gather(*(value.notes for value in values))


def as_filter(notes: Notes) -> Notes:
    return tuple(
        note if note.filtering else replace(note, problem=note.problem_as_filter, filtering=True)
        for note in notes
        if note.problem_as_filter or note.counted
    )


def note_of(problem: Problem) -> Note:
    return Note(problem, problem)


def _times(left: Term, right: Term) -> Term:
    sources = tuple(dict.fromkeys(left.sources + right.sources))
    # A flag picks rows, as CASE does. It lends the product no grain.
    measured = tuple(source for source in sources if source.kind != "flag")
    return Term(
        measured or sources,
        tuple(dict.fromkeys(left.given + right.given)),
        tuple(dict.fromkeys(left.snapshots + right.snapshots)),
        left.obscure or right.obscure,
        left.overlaps + right.overlaps,
        tuple(dict.fromkeys(left.shares + right.shares)),
    )


# The result of a query or of one item in FROM: its rows and its columns.


class NotUnderstoodError(Exception):
    """The query uses something that the analysis cannot follow."""


@dataclass(eq=False)
class Columns:
    """Values by name, each worked out when it is first asked for."""

    names: tuple[str, ...]
    read: Callable[[str], Value] | None = None
    is_open: bool = False
    """There may be columns beside `names`."""
    seen: dict[str, Value] = field(default_factory=dict)

    @classmethod
    def of(cls, named: Iterable[tuple[str, Value]]) -> Columns:
        seen: dict[str, Value] = {}
        for name, value in named:
            # A repeated name means its first column, but the later one keeps its position.
            seen[f"{name}:{len(seen)}" if name in seen else name] = value
        return cls(tuple(seen), seen=seen)

    def get(self, name: str) -> Value | None:
        if name not in self.seen and self.read and (self.is_open or name in self.names):
            self.seen[name] = self.read(name)
        return self.seen.get(name)

    def __getitem__(self, name: str) -> Value:
        value = self.get(name)
        if value is None:
            raise NotUnderstoodError(f"the column {name} was not found")
        return value

    def values(self) -> list[Value]:
        return [self[name] for name in self.names]

    def map(self, change: Callable[[Value], Value]) -> Columns:
        return Columns(self.names, lambda name: change(self[name]), self.is_open)

    def renamed(self, names: Sequence[str]) -> Columns:
        if not names:
            return self
        old = dict(zip(names, self.names, strict=False))
        kept = (*names, *self.names[len(names) :])
        return Columns(kept, lambda name: self[old.get(name, name)], self.is_open)


class Unit(NamedTuple):
    """Something whose rows a count could be counting: a relation, a group or a list's elements."""

    row: Facts
    given: Facts = ()
    relation: Relation | None = None
    columns: Columns | None = None


class Link(NamedTuple):
    """A join or an unnest, kept to explain a failure."""

    node: exp.Expr
    left: Fact
    right: Fact
    left_tables: tuple[tuple[str, Table], ...]
    right_tables: tuple[tuple[str, Table], ...]
    """Empty for an unnest."""
    repaired_by: Facts = ()
    """The rows of later groupings: where one is taken once, this link did no harm."""


@dataclass(frozen=True, eq=False)
class Rows:
    same: Fact
    """The two rows are one."""
    notes: Notes = ()
    """On the aggregates that decide which rows there are."""
    units: tuple[Unit, ...] = ()
    links: tuple[Link, ...] = ()

    def filtered(self, notes: Notes) -> Rows:
        return replace(self, notes=gather(self.notes, as_filter(notes))) if notes else self

    def provided(self, fact: Fact) -> Rows:
        """These rows, where they are only sometimes part of a result."""
        units = tuple(unit._replace(given=(*unit.given, fact)) for unit in self.units)
        return replace(self, units=units)

    def grouped(self, same: Fact) -> Rows:
        links = tuple(link._replace(repaired_by=(*link.repaired_by, same)) for link in self.links)
        return Rows(same, self.notes, (*self.units, Unit((same,))), links)


@dataclass(frozen=True, eq=False)
class Table:
    rows: Rows
    columns: Columns
    name: str = ""
    """What a message calls it."""
    is_list: bool = False
    """Its rows are the elements of a list."""


def single_unit(same: Fact) -> Rows:
    return Rows(same, units=(Unit((same,)),))
