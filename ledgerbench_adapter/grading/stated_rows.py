"""Hold a value that names groups and their figures, in prose or Markdown, against a table."""

import re
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from ledgerbench_adapter.formats.table import NUMERIC_KINDS, Table
from ledgerbench_adapter.grading.figures import Said, read_figures
from ledgerbench_adapter.grading.labels import Mention, find_labels, means_total

_BREAK = re.compile(r"[;,.] ")


@dataclass(frozen=True)
class StatedRows:
    named: frozenset[int]
    """The rows whose labels the value holds."""
    right: frozenset[int]
    wrong: dict[int, Said]
    """Rows that are given figures, none of them their own."""
    figures: list[Said]


def read_rows(
    text: str, question: str, table: Table, keys: Sequence[int], holds: Callable[[Said, int], bool]
) -> StatedRows:
    """`holds` says whether a figure is true of a row. Figures may follow labels or lead them."""
    found = {key: find_labels(text, [row[key] for row in table.rows]) for key in keys}
    found = {key: mentions for key, mentions in found.items() if mentions}
    figures = read_figures(text, question, [each for some in found.values() for each in some])
    rows: dict[tuple[str | None, ...], list[int]] = defaultdict(list)
    for index, row in enumerate(table.rows if found else ()):
        rows[tuple(row[key] for key in found)].append(index)
    said = [{each.label for each in some} for some in found.values()]
    named = frozenset(
        index
        for labels, indexes in rows.items()
        if all(label in some for label, some in zip(labels, said, strict=True))
        for index in indexes
    )
    readings = []
    if "respectively" in text and len(found) == 1:
        pairs = zip(*found.values(), figures, strict=False)
        in_turn = {n for label, each in pairs for n in rows[label.label,] if holds(each, n)}
        readings.append(StatedRows(named, frozenset(in_turn), {}, figures))
    for leads in (True, False):
        right: set[int] = set()
        wrong: dict[int, Said] = {}
        for figure in figures:
            nearest = [_nearest(text, some, figure, leads) for some in found.values()]
            indexes = rows.get(tuple(each and each.label for each in nearest), [])
            right.update(index for index in indexes if holds(figure, index))
            if len(indexes) == 1 and _is_given_to(text, figure, nearest, figures):
                wrong.setdefault(indexes[0], figure)
        wrong = {index: figure for index, figure in wrong.items() if index not in right}
        readings.append(StatedRows(named, frozenset(right), wrong, figures))
    return max(readings, key=lambda each: (len(each.right), len(each.wrong)))


def by_column(table: Table) -> Table:
    """One row of several numbers, as a row for each that is labelled with its column's name."""
    if len(table.rows) != 1 or len(table.columns) < 2 or not set(table.kinds) <= NUMERIC_KINDS:
        return table
    rows = tuple(zip(table.columns, table.rows[0], strict=True))
    return Table(columns=("name", "value"), kinds=("text", "decimal"), rows=rows)


def _nearest(text: str, mentions: Sequence[Mention], figure: Said, leads: bool) -> Mention | None:
    if leads:
        return next((each for each in reversed(mentions) if each.end <= figure.start), None)
    found = next((each for each in mentions if each.start >= figure.end), None)
    return found if found and not _BREAK.search(text, figure.end, found.start) else None


def _is_given_to(
    text: str, figure: Said, labels: Sequence[Mention | None], figures: Sequence[Said]
) -> bool:
    """Whether the figure stands next to one of its labels, and is no total or comparison."""
    if figure.is_context or means_total(figure.before.strip(" :|")):
        return False
    gaps = [
        (each.end, figure.start) if each.end <= figure.start else (figure.end, each.start)
        for each in labels
        if each
    ]
    return any(
        ";" not in text[start:end]
        and ". " not in text[start:end]
        and not any(start <= other.start < end for other in figures)
        for start, end in gaps
    )
