"""Gold as evaluated in one run, and the mistakes tried against it."""

from typing import Literal

from ledgerbench_adapter.formats.base import Record
from ledgerbench_adapter.formats.suite import Trap
from ledgerbench_adapter.formats.table import Table
from ledgerbench_adapter.formats.verdict import Cause

# How a gold column is compared when the item gives no tolerance:
# a key aligns rows, a count matches exactly, money matches to the cent,
# a rate may come as a share or a percentage, and a rate or a number matches to 0.01%.
Role = Literal["key", "count", "money", "rate", "number"]


class Mistake(Record):
    """A named wrong reading of a recipe, as SQL that an agent could have submitted."""

    name: str
    """Stable, as `kind` or `kind:detail`; a pair joins two names with `+`."""
    says: str
    """Completes "4.2% too high: ...", as in "includes test accounts"."""
    trap: Trap
    sql: str
    result: Table | None = None


class Counterexample(Record):
    """Stored rows on which a query that equals gold does not: both results, moved alike."""

    sql: str
    """The agent's query, as it was given."""
    where: str
    """The rows, as in "in June 2025"."""
    result: Table
    gold: Table
    cause: Cause | None = None
    """A known mistake that the query commits, and that gives `result` there."""


class Gold(Record):
    sql: str
    """One query over visible relations that returns `result`."""
    result: Table
    roles: tuple[Role, ...]
    zero_when_empty: bool = False
    """True for sums and counts, where NULL and 0 both mean "no rows"."""
    is_formula: bool = False
    """It takes an empty input as 0, where a query may as well take it as NULL."""
    mistakes: tuple[Mistake, ...] = ()
    counterexamples: tuple[Counterexample, ...] = ()
