"""The same answer laid out otherwise: with a row of totals, or pivoted."""

import re
from collections.abc import Iterator, Sequence
from decimal import Decimal

from ledgerbench_adapter.english.numbers import plain_text, to_decimal
from ledgerbench_adapter.formats.gold import Gold
from ledgerbench_adapter.formats.table import NUMERIC_KINDS, Table
from ledgerbench_adapter.grading.case import Case
from ledgerbench_adapter.grading.labels import find_labels, means_total
from ledgerbench_adapter.grading.reconcile import key_columns

_Row = tuple[str | None, ...]
_ADDS_TOTALS = re.compile(r"\b(?:rollup|cube|grouping\s+sets|union)\b", re.IGNORECASE)


def layouts(case: Case, gold: Gold, result: Table) -> Iterator[Table]:
    """`result`, and then each other way to read it in gold's shape."""
    yield result
    numeric = [n for n, kind in enumerate(result.kinds) if kind in NUMERIC_KINDS]
    labels = [n for n in range(len(result.columns)) if n not in numeric]
    totals = _total_rows(case, gold, result, labels)
    if keys := key_columns(gold):
        if totals:
            yield _with_rows(result, [row for row in result.rows if row not in totals])
            # A real group with no name may stand beside the total.
            yield from (
                _with_rows(result, [row for row in result.rows if row is not total])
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
            yield _with_rows(result, totals)


def _total_rows(case: Case, gold: Gold, result: Table, labels: Sequence[int]) -> list[_Row]:
    """Rows that are called a total, or that have no name in a query that adds totals."""
    own = {row[key] for key in key_columns(gold) for row in gold.result.rows}
    adds_totals = bool(_ADDS_TOTALS.search(case.response.sql or ""))
    return [
        row
        for row in result.rows
        if any(means_total(row[n]) and row[n] not in own for n in labels)
        or (adds_totals and None in row and _is_largest(row, result, gold))
    ]


def _is_largest(row: _Row, result: Table, gold: Gold) -> bool:
    """A total of sums is at least as large as some column's parts; one of averages need not be."""
    if not gold.zero_when_empty or len(key_columns(gold)) > 1:
        return True
    return any(
        own == max(to_decimal(other[n]) or Decimal(0) for other in result.rows)
        for n, cell in enumerate(row)
        if (own := to_decimal(cell))
    )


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


def _with_rows(result: Table, rows: Sequence[_Row]) -> Table:
    return result.model_copy(update={"rows": tuple(rows)})
