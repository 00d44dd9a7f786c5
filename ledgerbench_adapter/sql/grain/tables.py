"""The result of a query or of one item in FROM: its rows and its columns."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from sqlglot import exp

from ledgerbench_adapter.project.model import Relation
from ledgerbench_adapter.sql.grain.facts import Fact, Facts
from ledgerbench_adapter.sql.grain.values import Notes, Value, as_filter, gather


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
