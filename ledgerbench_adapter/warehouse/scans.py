"""Many aggregates of the same rows in one pass, each with its filters inside it.

select sum(case when in_march and is_real then amount end), sum(case when in_april ...)
from (select ... as in_march, ... as is_real from loans where <March or April>)
"""

import hashlib
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from ledgerbench_adapter.formats.table import Table


@dataclass(frozen=True)
class Total:
    source: str
    period: tuple[str, ...]
    """No row counts that fails these, so an engine may skip its partition."""
    conditions: tuple[str, ...]
    function: str
    """It has `{}` for its argument, and ignores NULL."""
    amount: str

    @property
    def name(self) -> str:
        return _name_of(repr(self))

    @property
    def sql(self) -> str:
        kept = " AND ".join(map(_name_of, self.conditions)) or "1 = 1"
        return self.function.format(f"CASE WHEN {kept} THEN {_name_of(self.amount)} END")


@dataclass(frozen=True)
class Scan:
    """A query as arithmetic on totals."""

    value: str
    """Over the totals' names."""
    totals: tuple[Total, ...]
    groups: tuple[tuple[str, str], ...] = ()
    """The name and the SQL of each. With groups, all totals have one source."""
    count: str = "1"
    """Of the rows that count. A group with none is not in the query's result."""
    top: int | None = None

    @classmethod
    def of(cls, total: Total, groups: Mapping[str, str]) -> "Scan":
        if not groups:
            return cls(total.name, (total,))
        count = replace(total, function="COUNT({})", amount="1")
        return cls(total.name, (total, count), tuple(groups.items()), count.name)

    @property
    def value_or_null(self) -> str:
        """As a join to its query would give it."""
        return f"CASE WHEN {self.count} > 0 THEN {self.value} END" if self.groups else self.value

    @property
    def sources(self) -> frozenset[str]:
        return frozenset(each.source for each in self.totals)


def merged(scans: Sequence[Scan]) -> tuple[str, tuple[str, ...]]:
    """One query for scans of the same sources and groups, and the names of its columns.

    Those are the groups, then each value. With groups, a value is followed by its row's place.
    """
    groups = dict(scans[0].groups)
    columns = {name: f"scan_0.{name}" for name in groups}
    keys = ", ".join(columns.values())
    for number, scan in enumerate(scans):
        columns[f"value_{number}"] = scan.value_or_null
        if groups:
            order = f"{scan.value_or_null} DESC NULLS LAST, " if scan.top else ""
            is_absent = f"CASE WHEN {scan.count} > 0 THEN 0 ELSE 1 END"
            place = f"ROW_NUMBER() OVER (ORDER BY {is_absent}, {order}{keys})" if order else "1"
            columns[f"place_{number}"] = f"CASE WHEN {scan.count} > 0 THEN {place} END"
    by_source = defaultdict(list)
    for total in dict.fromkeys(total for scan in scans for total in scan.totals):
        by_source[total.source].append(total)
    passes = (f"({_pass(e, groups)}) AS scan_{n}" for n, e in enumerate(by_source.values()))
    return f"SELECT {_listed(columns)}\nFROM {' CROSS JOIN '.join(passes)}", tuple(columns)


def result_of(table: Table, number: int, scan: Scan, columns: tuple[str, ...]) -> Table:
    """What one scan gives alone, from the result of a `merged` query in the order of its groups."""
    keys = len(scan.groups)
    at = keys + number * (2 if keys else 1)
    own = table.rows
    if keys:
        own = tuple(sorted((e for e in own if e[at + 1]), key=lambda row: int(row[at + 1] or 0)))
    rows = tuple((*row[:keys], row[at]) for row in own[: scan.top])
    # As the engine would spell it.
    name = columns[-1].upper() if table.columns[at].isupper() else columns[-1]
    return Table(
        columns=(*table.columns[:keys], name),
        # A column's kind is that of its values, and these may have none.
        kinds=tuple(
            kind if any(row[column] is not None for row in rows) else "text"
            for column, kind in enumerate((*table.kinds[:keys], table.kinds[at]))
        ),
        rows=rows,
    )


def _pass(totals: Sequence[Total], groups: dict[str, str]) -> str:
    # Each is worked out once for a row, however many totals read it.
    terms = {_name_of(term): term for each in totals for term in (*each.conditions, each.amount)}
    periods = dict.fromkeys(" AND ".join(each.period) or "1 = 1" for each in totals)
    rows = (
        f"SELECT {_listed(groups | terms)}\nFROM {totals[0].source}\nWHERE {' OR '.join(periods)}"
    )
    keys = {name: f"scanned.{name}" for name in groups}
    columns = keys | {each.name: each.sql for each in totals}
    grouping = f"\nGROUP BY {', '.join(keys.values())}" if keys else ""
    return f"SELECT {_listed(columns)}\nFROM ({rows}) AS scanned{grouping}"


def _listed(columns: Mapping[str, str]) -> str:
    return ", ".join(f"{sql} AS {name}" for name, sql in columns.items())


def _name_of(content: str) -> str:
    return f"part_{hashlib.sha256(content.encode()).hexdigest()[:16]}"
