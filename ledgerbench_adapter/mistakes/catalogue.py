"""The registry of mistakes. To add one, write its `Kind` and list it here."""

import re

from ledgerbench_adapter.mistakes import amounts, declared, filters, grain, periods
from ledgerbench_adapter.mistakes.kind import Kind

# Where two mistakes give the same SQL, the earlier one names it.
KINDS: dict[str, Kind] = {
    kind.name: kind
    for kind in (
        declared.DECLARED,
        filters.FILTER_DROPPED,
        filters.SLICE_IGNORED,
        filters.CURRENCIES_ADDED,
        filters.CONDITION_DROPPED,
        amounts.INPUT_FORGOTTEN,
        amounts.AVERAGED_RATIOS,
        grain.FAN_OUT,
        grain.SNAPSHOTS_SUMMED,
        grain.NOT_DISTINCT,
        amounts.FLOAT_SUM,
        periods.CALENDAR_YEAR,
        periods.WRONG_OFFSET,
        periods.WINDOW_IGNORED,
        periods.LAST_DAY_CUT,
        periods.UTC_DAYS,
        periods.OTHER_DATE,
        periods.RESTARTED,
        periods.WINDOW_OFF_BY_ONE,
        periods.FIRST_SNAPSHOT,
    )
}


def kind_of(name: str) -> Kind:
    """Of a mistake named `kind` or `kind:detail`; for a pair, that of the first."""
    return KINDS[re.split(r"[:+@]", name)[0]]


def family_of(name: str) -> str:
    """The mistakes of one family share their questions, and a row in an audit."""
    kind = kind_of(name)
    return name if kind.is_umbrella else kind.name
