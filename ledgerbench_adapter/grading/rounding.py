"""The rounding that a query does only to present its result."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from decimal import Decimal

from sqlglot import exp

from ledgerbench_adapter.english.numbers import at_place, to_decimal
from ledgerbench_adapter.errors import QueryError
from ledgerbench_adapter.formats.gold import Gold
from ledgerbench_adapter.formats.table import Table
from ledgerbench_adapter.grading.case import Case
from ledgerbench_adapter.grading.tolerance import is_float_noise
from ledgerbench_adapter.sql.parse import parse_statement

_MAY_ROUND = re.compile(r"round|cast|::", re.IGNORECASE)
_MAX_PLACES = 12


@dataclass(frozen=True)
class Rounding:
    """For each rounded column, the power of ten that it is rounded to."""

    result: Mapping[int, int]
    gold: Mapping[int, int]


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
        query = parse_statement(sql, dialect)
    except QueryError:
        return {}
    outputs = query.selects if isinstance(query, exp.Query) else []
    aliases = {each.alias.casefold(): each for each in query.find_all(exp.Alias)}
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
