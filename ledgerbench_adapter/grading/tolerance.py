"""When one number counts as equal to gold."""

import re
from dataclasses import dataclass
from decimal import Decimal
from functools import lru_cache

from ledgerbench_adapter.english.numbers import (
    StatedNumber,
    rounds_to,
    shift,
    significant_digits,
    to_decimal,
)
from ledgerbench_adapter.formats.gold import Gold, Role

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
            gold.zero_when_empty,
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


def is_float_noise(one: Decimal, other: Decimal) -> bool:
    """Whether two numbers differ only as 0.3 and 0.30000000000000004 do. A cent is never noise."""
    if max(significant_digits(one), significant_digits(other)) < _FLOAT_DIGITS:
        return False
    allowed = _FLOAT_NOISE * abs(other) if one and other else _FLOAT_ZERO
    return abs(one - other) < min(allowed, HALF_A_CENT)


@lru_cache(maxsize=1_024)
def yields_percentages(sql: str) -> bool:
    return bool(_TIMES_100.search(sql))
