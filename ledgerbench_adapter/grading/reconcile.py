"""Hold a query's result against gold, as whole rows."""

from collections import defaultdict
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from itertools import islice, product

from ledgerbench_adapter.english.numbers import (
    StatedNumber,
    at_place,
    last_place,
    read_number,
    to_decimal,
)
from ledgerbench_adapter.formats.gold import Gold, Mistake
from ledgerbench_adapter.formats.table import NUMERIC_KINDS, Table
from ledgerbench_adapter.grading.labels import Labels, comparable_labels
from ledgerbench_adapter.grading.rounding import Rounding
from ledgerbench_adapter.grading.tolerance import Standard

Numbers = list[Decimal | None]
# The rows of gold and of the result that share one key.
Group = tuple[list[int], list[int]]

# Only a result with many look-alike columns has this many ways to line up with gold.
_MAX_TRIES = 200


@dataclass(frozen=True)
class Match:
    """How a result holds gold."""

    columns: tuple[int, ...]
    """For each column of gold, its place in the result."""
    groups: tuple[Group, ...]


def reconciles(result: Table, gold: Gold, tolerance: float | None) -> bool:
    """Whether `result` holds gold, whatever the order and names of its rows and columns."""
    return find_match(result, gold, tolerance) is not None


def find_match(
    result: Table, gold: Gold, tolerance: float | None, rounding: Rounding | None = None
) -> Match | None:
    """With `rounding`, a rounded column on either side need only round to the other."""
    if result.truncated or gold.result.truncated:
        return None
    if not result.rows:
        return Match((), ()) if not required_rows(gold) else None
    if len(result.columns) < len(gold.roles):
        return None
    values = value_columns(gold)
    if len(values) == len(gold.roles) and len(result.rows) > max(1, len(gold.result.rows)):
        return None
    expected = [[to_decimal(row[column]) for row in gold.result.rows] for column in values]
    for keys, groups in alignments(result, gold):
        free = [place for place in range(len(result.columns)) if place not in keys]
        options = [
            [
                (place, numbers, standard)
                for place in _own_name_first(free, result, gold.result.columns[column])
                for numbers, standard in comparisons(
                    result, place, gold, column, tolerance, rounding
                )
                if _rows_agree(groups, [wanted], [numbers], [standard])
            ]
            for wanted, column in zip(expected, values, strict=True)
        ]
        for choice in islice(product(*options), _MAX_TRIES):
            places = [place for place, _, _ in choice]
            found = [numbers for _, numbers, _ in choice]
            standards = [standard for _, _, standard in choice]
            if len(set(places)) == len(places) and _rows_agree(groups, expected, found, standards):
                order = dict(zip([*key_columns(gold), *values], [*keys, *places], strict=True))
                return Match(tuple(order[column] for column in sorted(order)), tuple(groups))
    return None


def comparisons(
    result: Table,
    place: int,
    gold: Gold,
    column: int,
    tolerance: float | None,
    rounding: Rounding | None,
) -> Iterator[tuple[Numbers, Standard]]:
    """Each reading of a result's column, with the standard that holds it against one of gold's."""
    standard = Standard.of(gold, column, tolerance)
    rounded_to = rounding.result.get(place) if rounding else None
    if rounding:
        is_rounded = rounded_to is not None or result.kinds[place] == "text"
        standard = replace(standard, is_rounded=is_rounded, gold_place=rounding.gold.get(column))
    for numbers in column_readings(result, place, standard, rounded_to):
        yield numbers, standard


def mistaken_golds(gold: Gold) -> Iterator[tuple[Mistake, Gold]]:
    """The first mistake to give each result, singles before pairs, as if it were gold."""
    seen = set()
    for mistake in sorted(gold.mistakes, key=lambda mistake: mistake.name.count("+")):
        result = mistake.result
        if result and len(result.columns) == len(gold.roles) and result.rows not in seen:
            seen.add(result.rows)
            yield mistake, gold.model_copy(update={"result": result})


def select_columns(table: Table, places: Sequence[int]) -> Table:
    return Table(
        columns=tuple(table.columns[place] for place in places),
        kinds=tuple(table.kinds[place] for place in places),
        rows=tuple(tuple(row[place] for place in places) for row in table.rows),
        truncated=table.truncated,
    )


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


def alignments(result: Table, gold: Gold) -> Iterator[tuple[tuple[int, ...], list[Group]]]:
    """Each choice of result columns that holds gold's keys, with the rows grouped by key."""
    required = required_rows(gold)
    options = [list(_key_options(result, gold, column, required)) for column in key_columns(gold)]
    for choice in islice(product(*options), _MAX_TRIES):
        places = tuple(place for place, _, _ in choice)
        if len(set(places)) < len(places):
            continue
        groups: dict[Hashable, Group] = defaultdict(lambda: ([], []))
        for row in range(len(gold.result.rows)):
            groups[tuple(wanted[row] for _, wanted, _ in choice)][0].append(row)
        for row in range(len(result.rows)):
            groups[tuple(found[row] for _, _, found in choice)][1].append(row)
        yield places, list(groups.values())


def column_readings(
    result: Table, place: int, standard: Standard, rounded_to: int | None = None
) -> list[Numbers]:
    """A column as numbers on gold's scale. Its rates are all shares or all percentages."""
    stated = column_numbers(result, place)
    if stated is None:
        return []
    if rounded_to is not None:
        stated = [each and replace(each, value=at_place(each.value, rounded_to)) for each in stated]
    readings = [
        [None] * len(standard.shifts) if number is None else standard.readings(number)
        for number in stated
    ]
    return [list(column) for column in zip(*readings, strict=False)]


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


def _own_name_first(places: Sequence[int], result: Table, name: str) -> list[int]:
    return sorted(places, key=lambda place: result.columns[place].casefold() != name.casefold())


def required_rows(gold: Gold) -> list[int]:
    """A sum or count over no rows may also come as no row at all."""
    values = value_columns(gold)
    return [
        index
        for index, row in enumerate(gold.result.rows)
        if not (gold.zero_when_empty and values) or any(to_decimal(row[each]) for each in values)
    ]


def _key_options(
    result: Table, gold: Gold, column: int, required: list[int]
) -> Iterator[tuple[int, Labels, Labels]]:
    cells = [row[column] for row in gold.result.rows]
    for place in range(len(result.columns)):
        for wanted, found in comparable_labels(cells, [row[place] for row in result.rows]):
            if {wanted[row] for row in required} <= set(found):
                yield place, wanted, found
                break


def _rows_agree(
    groups: Sequence[Group],
    expected: Sequence[Numbers],
    found: Sequence[Numbers],
    standards: Sequence[Standard],
) -> bool:
    for gold_rows, result_rows in groups:
        wanted, given = _sorted_rows(expected, gold_rows), _sorted_rows(found, result_rows)
        # A group that gold lacks is harmless while it holds nothing.
        is_extra = bool(given) and len(groups) > 1
        if (
            len(wanted) + len(given) == 1
            and standards
            and (is_extra or standards[0].zero_when_empty)
        ):
            if any([*wanted, *given][0]):
                return False
        elif len(wanted) != len(given) or not all(
            standard.accepts(answer, gold)
            for gold_row, result_row in zip(wanted, given, strict=True)
            for standard, gold, answer in zip(standards, gold_row, result_row, strict=True)
        ):
            return False
    return True


def _sorted_rows(columns: Sequence[Numbers], rows: list[int]) -> list[Numbers]:
    """Whole rows, in numeric order: rows that share a key are paired by size."""
    whole = [[column[row] for column in columns] for row in rows]
    return sorted(whole, key=lambda row: [cell or 0 for cell in row])
