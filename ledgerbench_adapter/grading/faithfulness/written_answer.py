"""An answer that is written into the SQL, beside columns that do come from rows."""

import re
from collections.abc import Set
from dataclasses import replace
from decimal import Decimal
from fractions import Fraction

from ledgerbench_adapter.english.numbers import plain_text
from ledgerbench_adapter.errors import QueryError
from ledgerbench_adapter.formats.gold import Gold
from ledgerbench_adapter.formats.table import NUMERIC_KINDS, Table
from ledgerbench_adapter.grading.case import Case
from ledgerbench_adapter.grading.definitional import (
    TELLING_DIGITS,
    between,
    check_stated_value,
    column_numbers,
    read_figures,
    value_columns,
)
from ledgerbench_adapter.sql.effects import analyse_effects
from ledgerbench_adapter.sql.effects.constants import Typed

_YEARS = frozenset(range(1900, 2100))
_CENT = Decimal("0.01")
_NUMBER = re.compile(r"(?<![\w.'-])-?(\d+(?:\.\d+)?)(?![\w'])")
_QUOTED = re.compile(r"'[^']*'|\"[^\"]*\"|`[^`]*`|--.*")


def answers_with_a_constant(case: Case, constant_columns: Set[int]) -> bool:
    """Whether only a constant column holds the stated value or, without one, gold's number.

    In `select 2024 as year, sum(fee) ...` the constant is a label, and does no harm.
    """
    if not constant_columns or not case.execution or not case.execution.result:
        return False
    result = case.execution.result
    value = case.response.value or _sole_number(case.gold.result if case.gold else None)
    places = [n for n in range(len(result.columns)) if n not in constant_columns]
    rest = Table(
        columns=tuple(result.columns[n] for n in places),
        kinds=tuple(result.kinds[n] for n in places),
        rows=tuple(tuple(row[n] for n in places) for row in result.rows),
    )
    response = case.response.model_copy(update={"value": value})
    executions = case.execution, case.execution.model_copy(update={"result": rest})
    claims = (check_stated_value(replace(case, response=response, execution=e)) for e in executions)
    return [each and each.status for each in claims] == ["supported", "contradicted"]


def typed_answer(case: Case, typed: Set[Typed]) -> str | None:
    """How a number in the SQL, and no stored row, brings the result to one of gold's figures.

    A number of the question or of gold's SQL is a rule of the business, as a cap or a fee is.
    """
    result = case.execution.result if case.execution else None
    if not typed or not result or not case.gold:
        return None
    gold_sql = _QUOTED.sub("", case.gold.sql)
    given = {Decimal(0), Decimal(1), *map(Decimal, _NUMBER.findall(gold_sql))}
    given |= {abs(each.number.value) for each in read_figures(plain_text(case.item.question), "")}
    wanted = {n for place in value_columns(case.gold) for n in _cents(case.gold.result, place)}
    held = [_cents(result, place) & wanted for place in range(len(result.columns))]
    for place, number, use in sorted(typed):
        if number in given or (number < _CENT and use != "factor") or place >= len(held):
            continue
        is_sole = use in ("offset", "choice") and len(result.rows) == 1 and number not in _YEARS
        # Beside a column that works the figure out, this one is a target or the like.
        own = held[place].difference(*held[:place], *held[place + 1 :], [Decimal(0)])
        if _to_cent(number) in own and (is_sole or _is_telling(number)):
            return f"The SQL's answer, {number:f}, is written into it."
        # Where gold adds or subtracts, the number may be one of its parts, looked up before.
        if own and use == "offset" and not re.search("[+-]", gold_sql):
            return f"The SQL moves its total by {number:f}, a number that is written into it."
        is_golds = own and use == "factor" and _cents(result, place) <= wanted
        if is_golds and _is_fitted(number, case, case.gold):
            return f"The SQL scales its total by {number:.10g}, a number that is written into it."
    return None


def _is_fitted(factor: Decimal, case: Case, gold: Gold) -> bool:
    """Whether a factor that leads to gold's figure is no change of unit."""
    try:
        typed = analyse_effects(gold.sql, case.project).typed
    except QueryError:
        return False
    # Pairs, and the two sides of an entry, are rightly halved.
    rules = {Decimal(1), Decimal("0.5"), *(each.number for each in typed if each.use == "factor")}
    if 0 in rules or any(_is_near((factor / each).log10(), 1) for each in rules):
        return False
    # What gold measures is in gold's unit, so the factor makes up for other rows.
    differences = between(case.response.sql or "", gold.sql, case.project) or ()
    if all(each.kind != "measure" for each in differences):
        return True
    # Another amount may need a rate of exchange or a share of a year, and those are short.
    is_short = any(_is_near(n, 400) or n == Decimal(f"{n:.6g}") for n in (factor, 1 / factor))
    return "money" in gold.roles and not is_short


def _is_near(number: Decimal, denominator: int) -> bool:
    """To a fraction whose denominator is no greater, as 0.08333333 is to a twelfth."""
    return abs(Fraction(number).limit_denominator(denominator) - Fraction(number)) < 1e-7


def _cents(table: Table, place: int) -> set[Decimal]:
    return {_to_cent(abs(each.value)) for each in column_numbers(table, place) or () if each}


def _to_cent(number: Decimal) -> Decimal:
    """A share keeps its digits, or any two near each other would be equal."""
    return Decimal(f"{number:.2f}" if number >= 1 else f"{number:.6f}")


def _is_telling(number: Decimal) -> bool:
    """Unlike a weight, a year or the days of one, it does not equal a figure by chance."""
    is_of_the_calendar = number in (365, 366, 1440, 86400) or number in _YEARS
    digits = number.normalize().as_tuple().digits
    return len(digits) >= TELLING_DIGITS and not is_of_the_calendar


def _sole_number(table: Table | None) -> str | None:
    is_one = table and len(table.rows) == len(table.kinds) == 1 and table.kinds[0] in NUMERIC_KINDS
    return table.rows[0][0] if table and is_one else None
