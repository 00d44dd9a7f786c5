from datetime import date

import pytest

from ledgerbench_adapter.english.periods import counted_from
from ledgerbench_adapter.formats.suite import Recipe
from ledgerbench_adapter.sql.clock import on_day

TODAY = date(2024, 3, 6)


@pytest.mark.parametrize(
    ("name", "start", "end"),
    [
        ("last month", "2024-02-01", "2024-02-29"),
        ("Last_Quarter", "2023-10-01", "2023-12-31"),
        ("last week", "2024-02-26", "2024-03-03"),
        ("the last 30 days", "2024-02-05", "2024-03-05"),
        ("last 12 months", "2023-03-01", "2024-02-29"),
        ("year-to-date", "2024-01-01", "2024-03-06"),
        ("MTD", "2024-03-01", "2024-03-06"),
        ("yesterday", "2024-03-05", "2024-03-05"),
        ("fiscal year to date", "2023-05-01", "2024-03-06"),
        ("last fiscal quarter", "2023-11-01", "2024-01-31"),
    ],
)
def test_a_period_is_counted_from_today(name, start, end):
    days = counted_from(TODAY, name, fiscal_start_month=5)
    assert (str(days.start), str(days.end)) == (start, end)


@pytest.mark.parametrize("name", ["month", "May", "last 0 days", "last 9999 years", "next month"])
def test_a_recipe_takes_no_other_period(name):
    with pytest.raises(ValueError, match="Write `last month`"):
        Recipe(metric="fees", period=name)


def test_only_a_clock_is_given_the_day():
    rest = """, today, t.now, 'now()', "current_date" from t"""
    dated = on_day(f"select CURRENT_DATE(){rest}", TODAY, "duckdb")
    assert dated == f"select CAST('2024-03-06' AS DATE){rest}"
