"""Our own queries that wait at the same time share a statement, and where they can, a scan.

On a cloud warehouse a statement costs about a second, however little it reads.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from concurrent.futures import Future
from dataclasses import dataclass
from functools import partial

from sqlglot import exp

from ledgerbench_adapter import limits
from ledgerbench_adapter.errors import QueryError
from ledgerbench_adapter.formats.table import Table
from ledgerbench_adapter.sql.parse import parse_statement
from ledgerbench_adapter.warehouse.base import TimeLimitError, Warehouse
from ledgerbench_adapter.warehouse.overlap import gathered, together
from ledgerbench_adapter.warehouse.scans import Scan, merged, result_of

# Engines cap the stages, the subqueries and the columns of one statement.
_MEMBERS_PER_STATEMENT = 12
_QUERIES_PER_STATEMENT = 120
# Postgres cuts a name at 63 bytes, and would cut off the number that we add.
_NAME_LENGTHS = range(1, 61)


@dataclass(frozen=True)
class Outline:
    """What a statement must know of a query to hold it."""

    columns: tuple[str, ...]
    """Names that need no quotes."""
    order: str = ""
    """Its ORDER BY, over those names."""
    scan: Scan | None = None
    max_rows: int = limits.MAX_RESULT_ROWS


@dataclass(frozen=True)
class _Query:
    warehouse: Warehouse
    sql: str
    outline: Outline


_Request = tuple[_Query, Future[Table]]
_Member = list[_Request]
"""One query, or several that are one scan."""


def shared_query(warehouse: Warehouse, sql: str, outline: Outline | None) -> Table:
    """What `warehouse.query` gives. With no outline, another query could not hold this one."""
    if outline is None or max(map(len, outline.columns), default=0) not in _NAME_LENGTHS:
        return warehouse.query(sql)
    return gathered(_serve, _Query(warehouse, sql, outline))


def outline_of(sql: str, dialect: str) -> Outline | None:
    """None for a query that another could not hold and give back unchanged."""
    try:
        tree = parse_statement(sql, dialect)
    except QueryError:
        return None
    names = [each.args.get("alias") or each.this for each in tree.selects]
    is_named = all(isinstance(e, exp.Alias | exp.Column) for e in tree.selects) and all(
        isinstance(each, exp.Identifier) and not each.quoted for each in names
    )
    columns, order = tuple(tree.named_selects), tree.args.get("order")
    keys = order.expressions if order else []
    is_ordered_by_names = all(each.this.sql(dialect) in columns for each in keys)
    # Most engines would keep the order of a subquery, so it may be relied on.
    orders = (e for e in tree.find_all(exp.Order) if isinstance(e.parent, exp.Query))
    is_distinct = len(set(map(str.lower, columns))) == len(columns)
    if not (is_named and is_distinct and is_ordered_by_names and all(e is order for e in orders)):
        return None
    # Its rows are the first as stored, which need not hold inside another query.
    if not order and tree.find(exp.Limit):
        return None
    return Outline(columns, ", ".join(each.sql(dialect) for each in keys))


def _serve(requests: list[_Request]) -> None:
    members: dict[object, _Member] = defaultdict(list)
    for query, answer in requests:
        scan = query.outline.scan
        members[(scan.sources, scan.groups) if scan else answer].append((query, answer))
    together(partial(_run, each) for each in _batches(list(members.values())))


def _batches(members: list[_Member]) -> Iterator[list[_Member]]:
    batch: list[_Member] = []
    size = _QUERIES_PER_STATEMENT
    for member in (e[at : at + size] for e in members for at in range(0, len(e), size)):
        if len(batch) == _MEMBERS_PER_STATEMENT or sum(map(len, batch)) + len(member) > size:
            yield batch
            batch = []
        batch.append(member)
    yield batch


def _run(members: list[_Member]) -> None:
    """A statement that fails is halved, until a query that is at fault has its own reason."""
    (first, answer), *others = (each for member in members for each in member)
    queries = [_merged(each) if each[1:] else each[0][0] for each in members]
    try:
        if not others:
            answer.set_result(first.warehouse.query(first.sql, max_rows=first.outline.max_rows))
            return
        most = sum(each.outline.max_rows for each in queries)
        table = first.warehouse.query(_statement(queries), max_rows=most)
        parts = list(_parts(table, queries))
        if table.truncated or any(each.truncated for each in parts):
            raise QueryError("too many rows")
    except QueryError as error:
        if not others:
            answer.set_exception(error)
        elif isinstance(error, TimeLimitError):
            # Each halving would wait out the limit again.
            together(partial(_run, [[each]]) for member in members for each in member)
        else:
            together(partial(_run, each) for each in _halves(members))
        return
    for member, part in zip(members, parts, strict=True):
        for place, (query, answer) in enumerate(member):
            scan = query.outline.scan if member[1:] else None
            answer.set_result(result_of(part, place, scan, query.outline.columns) if scan else part)


def _halves(members: list[_Member]) -> tuple[list[_Member], list[_Member]]:
    if members[1:]:
        return members[: len(members) // 2], members[len(members) // 2 :]
    (only,) = members
    return [only[: len(only) // 2]], [only[len(only) // 2 :]]


def _merged(member: _Member) -> _Query:
    first = member[0][0]
    sql, columns = merged([query.outline.scan for query, _ in member if query.outline.scan])
    return _Query(first.warehouse, sql, Outline(columns, ", ".join(first.outline.columns[:-1])))


def _statement(members: Sequence[_Query]) -> str:
    """Each query has rows and columns of its own, and then a column that numbers its rows.

    A UNION would make them share types, and so change their values.
    """
    outputs, joins = [], []
    for number, member in enumerate(members):
        outline = member.outline
        # A bare name such as `user` may be a function.
        name, listed = f"member_{number}", ", ".join(f"own_rows.{e}" for e in outline.columns)
        place = f"ROW_NUMBER() OVER (ORDER BY {outline.order})" if outline.order else "1"
        outputs += [f"{name}.{each} AS {each}_{number}" for each in (*outline.columns, "row_place")]
        joins.append(
            f"LEFT JOIN (SELECT {listed}, {place} AS row_place, {number} AS member_number"
            f" FROM (\n{member.sql}\n) AS own_rows) AS {name}"
            f" ON {name}.member_number = members.member_number"
        )
    numbers = " UNION ALL ".join(f"SELECT {each} AS member_number" for each in range(len(members)))
    return "\n".join([f"SELECT {', '.join(outputs)} FROM ({numbers}) AS members", *joins])


def _parts(table: Table, members: Sequence[_Query]) -> Iterator[Table]:
    first = 0
    for member in members:
        last = first + len(member.outline.columns)
        # Where a row is another's, ClickHouse gives 0 for NULL.
        own = [(int(row[last] or 0), row[first:last]) for row in table.rows]
        rows = tuple(row for place, row in sorted(own, key=lambda each: each[0]) if place)
        yield Table(
            # As the engine spelt them, less the number.
            columns=tuple(name.rpartition("_")[0] for name in table.columns[first:last]),
            kinds=table.kinds[first:last],
            rows=rows,
            truncated=len(rows) > member.outline.max_rows,
        )
        first = last + 1
