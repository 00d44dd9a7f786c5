"""The few things that a sentence can claim about a query.

Where a name fits several columns, a claim lists them all, and holds if it is true of any.
"""

from dataclasses import dataclass
from decimal import Decimal
from typing import Any, Literal

from ledgerbench_adapter.english.dates import StatedPeriod
from ledgerbench_adapter.sql.effects.terms import ColumnKey

Stance = Literal["kept", "dropped", "only"]
Clarity = Literal["clear", "loose", "hinted"]
"""`clear` has the thing's own name and a verb for it. `hinted` has no verb that is known."""
Columns = frozenset[ColumnKey]


@dataclass(frozen=True)
class RowSet:
    """The rows whose column holds one of the values or, for a complement, none of them."""

    column: ColumnKey
    values: frozenset[Any]
    complement: bool = False


@dataclass(frozen=True)
class Rows:
    """ "Drafts are left out." """

    stance: Stance
    sets: tuple[RowSet, ...]


@dataclass(frozen=True)
class Quoted:
    """`status <> 'draft'`, which holds in any of these stances."""

    stances: tuple[Stance, ...]
    sql: str


@dataclass(frozen=True)
class Unfiltered:
    """ "All regions" or, with no columns, "nothing is excluded", those in `besides` aside."""

    columns: Columns = frozenset()
    besides: Columns = frozenset()


@dataclass(frozen=True)
class Limit:
    """ "Only those above 200." """

    number: Decimal
    keeps_above: bool
    keeps_equal: bool
    is_money: bool


@dataclass(frozen=True)
class Scales:
    """ "Divided by 60." """

    number: Decimal


@dataclass(frozen=True)
class Covers:
    """ "Q2 2025" or, with no period, "from the very beginning"."""

    period: StatedPeriod | None
    part: Literal["", "base", "inside"] = ""
    """It is what a ratio divides by, or a day that is said to count and so is no open edge."""


@dataclass(frozen=True)
class Narrows:
    """ "I limited this to Leeds": some rows are left out, though the reader cannot tell which."""

    relations: frozenset[str]
    """Whose rows, where it says."""
    period: StatedPeriod | None
    """One that it names, which may be all that it means."""
    names: tuple[str, ...]
    """The proper names that it says the rows are limited to."""


@dataclass(frozen=True)
class Uses:
    """ "By due date", "the sum of the fees", "from the ledger", "grouped by region"."""

    role: Literal["date_column", "measure", "table", "group", "count"]
    columns: Columns
    denied: bool = False


@dataclass(frozen=True)
class Deducts:
    """ "Net of rebates", which may be a column or a table."""

    columns: Columns
    denied: bool = False


@dataclass(frozen=True)
class Currency:
    """ "In euros" or, with no code, "each in its own currency"."""

    code: str | None


@dataclass(frozen=True)
class CountsOnce:
    """ "Each member counts once." """

    relation: str | None


@dataclass(frozen=True)
class Method:
    """ "The median", "the last snapshot", "the plan at the time", "in local time"."""

    name: str
    """An aggregate function, or `snapshot`, `as_it_was`, `as_it_is`, `zone` or `pooled`."""
    denied: bool = False


AboutRows = Rows | Quoted | Unfiltered | Limit | Narrows | Covers
Assertion = AboutRows | Uses | Deducts | Scales | Currency | CountsOnce | Method


@dataclass(frozen=True)
class Reading:
    """A claim, and how sure the reader is that the sentence makes it."""

    claim: Assertion | None
    """None where rows are kept or dropped, and the project has no name for them."""
    clarity: Clarity
    unread: tuple[str, ...] = ()
    """The words of its clause that the reader made nothing of."""
    everywhere: bool = False
    """It is said of both sides of a ratio or a difference."""

    @property
    def is_plain(self) -> bool:
        return self.clarity == "clear" and not self.unread
