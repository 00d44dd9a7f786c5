"""A result's keys and numbers, its other layouts, and how a reason quotes it."""

import re
from collections.abc import Iterator, Sequence, Sized
from decimal import Decimal

from ledgerbench_adapter.english.numbers import (
    StatedNumber,
    at_place,
    last_place,
    plain_text,
    read_number,
    to_decimal,
)
from ledgerbench_adapter.english.phrasing import clip, counted
from ledgerbench_adapter.formats.base import updated
from ledgerbench_adapter.formats.gold import Gold
from ledgerbench_adapter.formats.table import NUMERIC_KINDS, Table
from ledgerbench_adapter.grading.case import Case
from ledgerbench_adapter.grading.definitional.labels import find_labels, means_total

Row = tuple[str | None, ...]
Numbers = list[Decimal | None]

_ADDS_TOTALS = re.compile(r"\b(?:rollup|cube|grouping\s+sets|union)\b", re.IGNORECASE)

_MAX_COLUMNS = 6


def key_columns(gold: Gold) -> list[int]:
    """The columns compared as labels: group keys, and anything else that is not a number."""
    return [
        column
        for column, role in enumerate(gold.roles)
        if role == "key"
        or any(
            row[column] is not None and to_decimal(row[column]) is None for row in gold.result.rows
        )
    ]


def value_columns(gold: Gold) -> list[int]:
    keys = key_columns(gold)
    return [column for column in range(len(gold.roles)) if column not in keys]


def required_rows(gold: Gold) -> list[int]:
    """A sum or count over no rows may also come as no row at all."""
    values = value_columns(gold)
    return [
        index
        for index, row in enumerate(gold.result.rows)
        if not (gold.zero_when_empty and values) or any(to_decimal(row[each]) for each in values)
    ]


def column_numbers(result: Table, place: int) -> list[StatedNumber | None] | None:
    """A column's numbers, formatted ones included. None where a cell is neither number nor NULL."""
    cells = [row[place] for row in result.rows]
    kind = result.kinds[place]
    numbers: list[StatedNumber | None]
    if kind in NUMERIC_KINDS:
        values = [to_decimal(cell) for cell in cells]
        values = _with_trailing_zeros(values) if kind == "float" else values
        numbers = [None if value is None else StatedNumber(value) for value in values]
    elif kind == "text":
        # A name such as "Route 66" is not a number.
        numbers = [
            read_number(cell) if cell and sum(map(str.isalpha, cell)) <= 3 else None
            for cell in cells
        ]
    else:
        return None
    return numbers if numbers.count(None) == cells.count(None) else None


def _with_trailing_zeros(values: Numbers) -> Numbers:
    """A float rounded to 0.1100 prints as 0.11: the rest of its column shows the digits meant."""
    place = min((last_place(value) for value in values if value is not None), default=0)
    return [value and at_place(value, place) for value in values] if place > -10 else values


def select_columns(table: Table, places: Sequence[int]) -> Table:
    if list(places) == list(range(len(table.columns))):
        return table
    return Table(
        columns=tuple(table.columns[place] for place in places),
        kinds=tuple(table.kinds[place] for place in places),
        rows=tuple(tuple(row[place] for place in places) for row in table.rows),
        truncated=table.truncated,
    )


def only(gold: Gold, columns: Sequence[int]) -> Gold:
    """Gold and its mistakes, cut down to some columns."""
    mistakes = tuple(
        updated(mistake, {"result": select_columns(mistake.result, columns)})
        for mistake in gold.mistakes
        if mistake.result is not None and len(mistake.result.columns) == len(gold.roles)
    )
    roles = tuple(gold.roles[column] for column in columns)
    result = select_columns(gold.result, columns)
    return gold.model_copy(update={"result": result, "roles": roles, "mistakes": mistakes})


def with_result(gold: Gold, result: Table) -> Gold:
    """Another result, held to gold's standard."""
    return gold.model_copy(update={"result": result, "mistakes": ()})


def with_rows(table: Table, rows: Sequence[Row]) -> Table:
    return table.model_copy(update={"rows": tuple(rows)})


def by_column(table: Table) -> Table:
    """One row of several numbers, as a row for each that is labelled with its column's name."""
    if len(table.rows) != 1 or len(table.columns) < 2 or not set(table.kinds) <= NUMERIC_KINDS:
        return table
    rows = tuple(zip(table.columns, table.rows[0], strict=True))
    return Table(columns=("name", "value"), kinds=("text", "decimal"), rows=rows)


def layouts(case: Case, gold: Gold, result: Table) -> Iterator[Table]:
    """`result`, and then each other way to read it in gold's shape."""
    yield result
    numeric = [n for n, kind in enumerate(result.kinds) if kind in NUMERIC_KINDS]
    labels = [n for n in range(len(result.columns)) if n not in numeric]
    totals = _total_rows(case, gold, result, labels)
    if keys := key_columns(gold):
        if totals:
            yield with_rows(result, [row for row in result.rows if row not in totals])
            # A real group with no name may stand beside the total.
            yield from (
                with_rows(result, [row for row in result.rows if row is not total])
                for total in totals[:3]
            )
        for key in keys:
            yield from _unpivoted(result, [row[key] for row in gold.result.rows], numeric)
    elif len(gold.result.rows) == 1 < len(result.rows):
        if len(gold.roles) > 1 and len(numeric) == len(labels) == 1:
            yield Table(
                columns=tuple(row[labels[0]] or "" for row in result.rows),
                kinds=(result.kinds[numeric[0]],) * len(result.rows),
                rows=(tuple(row[numeric[0]] for row in result.rows),),
            )
        if len(totals) == 1:
            yield with_rows(result, totals)


def _unpivoted(result: Table, labels: list[str | None], numeric: list[int]) -> Iterator[Table]:
    """One row for each column that is named after one of gold's groups."""
    found = {n: find_labels(plain_text(result.columns[n]), labels) for n in numeric}
    named = {n: mentions[0].label for n, mentions in found.items() if len(mentions) == 1}
    if len(named) > 1:
        kept = [n for n in range(len(result.columns)) if n not in numeric]
        yield Table(
            columns=(*(result.columns[n] for n in kept), "group", "value"),
            kinds=(*(result.kinds[n] for n in kept), "text", result.kinds[min(named)]),
            rows=tuple(
                (*(row[n] for n in kept), label, row[place])
                for row in result.rows
                for place, label in named.items()
            ),
        )


def _total_rows(case: Case, gold: Gold, result: Table, labels: Sequence[int]) -> list[Row]:
    """Rows that are called a total, or that have no name in a query that adds totals."""
    own = {row[key] for key in key_columns(gold) for row in gold.result.rows}
    adds_totals = bool(_ADDS_TOTALS.search(case.response.sql or ""))
    return [
        row
        for row in result.rows
        if any(means_total(row[n]) and row[n] not in own for n in labels)
        or (adds_totals and None in row and _is_largest(row, result, gold))
    ]


def _is_largest(row: Row, result: Table, gold: Gold) -> bool:
    """A total of sums is at least as large as some column's parts; one of averages need not be."""
    if not gold.zero_when_empty or len(key_columns(gold)) > 1:
        return True
    return any(
        own == max(to_decimal(other[n]) or Decimal(0) for other in result.rows)
        for n, cell in enumerate(row)
        if (own := to_decimal(cell))
    )


def show_number(number: Decimal | None) -> str:
    """With thousands marked, and no more decimals than a reader can use."""
    if number is None:
        return "NULL"
    places = max(4, 5 - number.adjusted())
    if last_place(number) >= -places:
        return clip(f"{number:,f}")
    return clip(f"{number:,.{places}f}".rstrip("0").rstrip("."))


def show_result(result: Table) -> str:
    """The cells of a single row, or else the number of rows."""
    if len(result.rows) != 1:
        return count_rows(result.rows)
    return show_row(result, 0)


def count_rows(rows: Sized) -> str:
    return counted(len(rows), "row") if len(rows) else "no rows"


def show_row(result: Table, row: int) -> str:
    shown = [
        show_number(number)
        if kind in NUMERIC_KINDS and (number := to_decimal(cell)) is not None
        else show_label(cell)
        for kind, cell in zip(result.kinds[:_MAX_COLUMNS], result.rows[row], strict=False)
    ]
    return shown[0] if len(shown) == 1 else f"({'; '.join(shown)})"


def show_label(cell: str | None) -> str:
    return "NULL" if cell is None else f"'{clip(cell.removesuffix('T00:00:00'))}'"
