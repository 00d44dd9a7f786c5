"""The rules that belong to no one table or metric: periods, and when to ask or refuse."""

from collections.abc import Iterator

from ledgerbench_adapter.books.rulebook.metrics import metric_title
from ledgerbench_adapter.english.periods import MONTH_NAMES
from ledgerbench_adapter.english.phrasing import listed
from ledgerbench_adapter.project.model import Conventions, Project

_READING_PERIODS = (
    "A period includes its first and its last day in full, up to midnight.",
    "A figure for a period is computed once over the whole period: a ratio divides the period's "
    "totals, and a distinct count counts each thing once.",
    "A week starts on Monday.",
)
_WHEN_TO_ASK = (
    "Answer whenever the question names one metric, or one thing that the tables hold.",
    "If its wording fits several metrics that give different numbers, do not choose: ask which "
    "is meant, and name the choices.",
    "If it needs something that no table holds, do not use a stand-in: refuse, and say what is "
    "missing.",
)


def convention_rules(conventions: Conventions) -> Iterator[str]:
    if zone := conventions.reporting_timezone:
        yield (
            f"Days are reported in the time zone {zone}. Convert a timestamp from UTC before "
            "taking its day. A date column needs no conversion."
        )
    else:
        yield "Dates and timestamps are taken as stored, with no change of time zone."
    yield from _READING_PERIODS
    if (month := conventions.fiscal_year_start_month) != 1:
        first, last = MONTH_NAMES[month - 1], MONTH_NAMES[month - 2]
        began = 2020 if conventions.fiscal_year_named_by == "start" else 2019
        yield (
            f"The fiscal year starts on 1 {first}, and is named by the calendar year of its "
            f"{conventions.fiscal_year_named_by}: FY2020 runs from {first} {began} through {last} "
            f"{began + 1}. Fiscal quarters are counted from {first}. Unless a rule says "
            "otherwise, a year or quarter that is not called fiscal is a calendar one."
        )
    yield from conventions.rules


def asking_rules(project: Project) -> Iterator[str]:
    yield from _WHEN_TO_ASK
    for each in project.conventions.ambiguous_terms:
        readings = (
            metric_title(project.metrics[name]) if name in project.metrics else name
            for name in each.readings
        )
        yield f'"{each.term}" alone is ambiguous: it may mean {listed(readings, "or")}. Ask which.'
    if absent := project.conventions.absent_dimensions:
        yield f"The warehouse holds nothing about {listed(absent, 'or')}."
