"""Hold a result against gold as whole rows, within a tolerance and however it is rounded."""

import re
from collections import defaultdict
from collections.abc import Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from functools import lru_cache
from itertools import islice, product

from sqlglot import exp

from ledgerbench_adapter.english.numbers import (
    StatedNumber,
    at_place,
    rounds_to,
    shift,
    significant_digits,
    to_decimal,
)
from ledgerbench_adapter.errors import QueryError
from ledgerbench_adapter.formats.gold import Gold, Mistake, Role
from ledgerbench_adapter.formats.table import Table
from ledgerbench_adapter.grading.case import Case
from ledgerbench_adapter.grading.definitional.labels import Labels, comparable_labels
from ledgerbench_adapter.grading.definitional.tables import (
    Numbers,
    column_numbers,
    key_columns,
    layouts,
    required_rows,
    value_columns,
    with_result,
)
from ledgerbench_adapter.sql.parse import parse_statement
from ledgerbench_adapter.sql.recent import per_query

# The rows of gold and of the result that share one key.
Group = tuple[list[int], list[int]]

# Only a result with many look-alike columns has this many ways to line up with gold.
_MAX_TRIES = 200

# A figure with fewer digits may fit a wrong answer as well as the right one.
TELLING_DIGITS = 3


HALF_A_CENT = Decimal("0.005")
DEFAULT_TOLERANCE = Decimal("0.0001")
ENOUGH_DIGITS = 4

_FLOAT_DIGITS = 15
_FLOAT_NOISE = Decimal("1e-12")
_FLOAT_ZERO = Decimal("1e-9")
_TIMES_100 = re.compile(
    r"\*\s*(?:cast\s*\(|\()?\s*100(?:\.0*)?(?![\d.])|(?<![\w.])100(?:\.0*)?(?:::\w+)?\s*\*", re.I
)
_PERCENT_NAME = re.compile(r"pct|percent", re.I)

_MAY_ROUND = re.compile(r"round|decimal|numeric|\b(?:dec|number|fixed)\b", re.IGNORECASE)
_MAX_PLACES = 12


@dataclass(frozen=True)
class Match:
    """How a result holds gold."""

    columns: tuple[int, ...]
    """For each column of gold, its place in the result."""
    groups: tuple[Group, ...]


@dataclass(frozen=True)
class Standard:
    """How closely one column of gold must be met."""

    role: Role
    tolerance: Decimal | None = None
    zero_when_empty: bool = False
    in_percent: bool = False
    """Gold holds 4.2 for 4.2%."""
    gold_place: int | None = None
    """The power of ten that gold's own query rounds to."""
    is_rounded: bool = False
    """The answer is rounded to the digits that it shows."""

    @classmethod
    def of(cls, gold: Gold, column: int, tolerance: float | None) -> "Standard":
        cells = [to_decimal(row[column]) for row in gold.result.rows]
        largest = max((abs(cell) for cell in cells if cell), default=Decimal(0))
        return cls(
            gold.roles[column],
            None if tolerance is None else Decimal(str(tolerance)),
            gold.zero_when_empty or gold.is_formula,
            yields_percentages(gold.sql) or (largest > 1 and bool(_PERCENT_NAME.search(gold.sql))),
        )

    @property
    def shifts(self) -> tuple[int, ...]:
        """The powers of ten that may bring a bare number to gold's scale."""
        if self.role != "rate":
            return (0,)
        return (0, 2) if self.in_percent else (0, -2)

    @property
    def _allows_rounding(self) -> bool:
        """An item that is stricter than the default asks for the digits."""
        return self.tolerance is None or self.tolerance >= DEFAULT_TOLERANCE

    def readings(self, stated: StatedNumber) -> list[Decimal]:
        """What a stated number may mean on gold's scale."""
        if not stated.percent:
            return [shift(stated.value, n) for n in ((0,) if stated.currency else self.shifts)]
        if self.role in ("count", "money"):
            return []
        return [stated.value if self.in_percent else stated.plain]

    def accepts(self, answer: Decimal | None, gold: Decimal | None) -> bool:
        """None stands for NULL."""
        if answer is None or gold is None:
            both_null = answer is None and gold is None
            return both_null or (self.zero_when_empty and not answer and not gold)
        if answer == gold or is_float_noise(answer, gold):
            return True
        error = abs(answer - gold)
        if self.is_rounded and self._allows_rounding and rounds_to(gold, answer):
            return True
        if self.gold_place is not None and error <= shift(Decimal("0.5"), self.gold_place):
            return True
        if self.tolerance is not None:
            return error <= self.tolerance * abs(gold)
        if self.role in ("count", "key"):
            return False
        if self.role == "money":
            return error <= HALF_A_CENT
        return error <= DEFAULT_TOLERANCE * abs(gold) or (
            significant_digits(answer) >= ENOUGH_DIGITS and rounds_to(gold, answer)
        )


@dataclass(frozen=True)
class Rounding:
    """For each rounded column, the power of ten that it is rounded to."""

    result: Mapping[int, int]
    gold: Mapping[int, int]


def reconciles(result: Table, gold: Gold, tolerance: float | None) -> bool:
    """Whether `result` holds gold, whatever the order and names of its rows and columns."""
    return find_match(result, gold, tolerance) is not None


def match_in_any_layout(
    case: Case, gold: Gold, result: Table, tolerance: float | None
) -> tuple[Table, Match, Rounding | None] | None:
    """The layout of `result` that holds gold, and the rounding that it needs, if any."""
    tables = list(layouts(case, gold, result))
    for table in tables:
        if match := find_match(table, gold, tolerance):
            return table, match, None
    rounding = rounding_of(case, gold, result)
    places = rounding.result
    for table in tables:
        if table.columns != result.columns and places:
            # Pivoting moves the numbers to other columns.
            moved = dict.fromkeys(range(len(table.columns)), min(places.values()))
            rounding = replace(rounding, result=moved)
        if match := find_match(table, gold, tolerance, rounding):
            return table, match, rounding
    return None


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
    """Each mistake that changes the result, singles before pairs, as if it were gold."""
    for mistake in sorted(gold.mistakes, key=lambda mistake: mistake.name.count("+")):
        result = mistake.result
        if result and len(result.columns) == len(gold.roles) and not reconciles(result, gold, None):
            yield mistake, with_result(gold, result)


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


def _own_name_first(places: Sequence[int], result: Table, name: str) -> list[int]:
    return sorted(places, key=lambda place: result.columns[place].casefold() != name.casefold())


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


def is_float_noise(one: Decimal, other: Decimal) -> bool:
    """Whether two numbers differ only as 0.3 and 0.30000000000000004 do. A cent is never noise."""
    if max(significant_digits(one), significant_digits(other)) < _FLOAT_DIGITS:
        return False
    allowed = _FLOAT_NOISE * abs(other) if one and other else _FLOAT_ZERO
    return abs(one - other) < min(allowed, HALF_A_CENT)


@lru_cache(maxsize=1_024)
def yields_percentages(sql: str) -> bool:
    return bool(_TIMES_100.search(sql))


def rounding_of(case: Case, gold: Gold, result: Table) -> Rounding:
    places = _rounded_columns(case.response.sql, result, case.project.dialect)
    return Rounding(places, gold_places(case, gold))


def gold_places(case: Case, gold: Gold) -> dict[int, int]:
    """The columns that gold's own query rounds. A count is whole, whatever it is cast to."""
    places = _rounded_columns(gold.sql, gold.result, case.project.dialect)
    return {column: place for column, place in places.items() if gold.roles[column] != "count"}


def _rounded_columns(sql: str | None, result: Table, dialect: str) -> dict[int, int]:
    """The columns of `result` that `sql` rounds, each with the power of ten of its last digit."""
    if not sql or not _MAY_ROUND.search(sql):
        return {}
    try:
        outputs, aliases = parse_statement(sql, dialect).selects, _aliases(sql, dialect)
    except QueryError:
        return {}
    found = {}
    for column, name in enumerate(result.columns):
        output = outputs[column] if len(outputs) == len(result.columns) else None
        if output is None or output.is_star:
            output = aliases.get(name.casefold())
        elif isinstance(output.unalias(), exp.Column):
            output = aliases.get(output.unalias().name.casefold())
        place = _place(output) if output else None
        cells = [cell for row in result.rows if (cell := to_decimal(row[column])) is not None]
        if place is not None and all(_ends_at(cell, place) for cell in cells):
            found[column] = place
    return found


@per_query
def _aliases(sql: str, dialect: str) -> dict[str, exp.Alias]:
    query = parse_statement(sql, dialect)
    return {each.alias.casefold(): each for each in query.find_all(exp.Alias)}


def _ends_at(number: Decimal, place: int) -> bool:
    return number == (rounded := at_place(number, place)) or is_float_noise(number, rounded)


def _place(node: exp.Expr) -> int | None:
    """Rounding inside an aggregate or a quotient changes the number, and is not looked for."""
    if isinstance(node, exp.Round):
        digits = node.args.get("decimals") or exp.Literal.number(0)
        place = -int(digits.sql()) if digits.is_int else None
        return place if place is not None and abs(place) <= _MAX_PLACES else None
    if isinstance(node, exp.Mul):
        share, factor = sorted((node.left, node.right), key=lambda side: side.is_number)
        place = _place(share) if factor.is_number and factor.to_py() == 100 else None
        return None if place is None else place + 2
    if not isinstance(node, exp.Alias | exp.Paren | exp.Coalesce | exp.Cast):
        return None
    if (place := _place(node.this)) is not None or not isinstance(node, exp.Cast):
        return place
    if node.to.is_type("decimal") and len(sizes := node.to.expressions) == 2:
        return -min(int(sizes[1].name), _MAX_PLACES)
    return None
