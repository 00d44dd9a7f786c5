from datetime import date

import pytest
from dateutil.relativedelta import relativedelta

from ledgerbench_adapter.project.model import Conventions
from ledgerbench_adapter.suite.periods import Span, choose_period, closed_periods

FISCAL = Conventions(fiscal_year_start_month=4)


def span(months, start=date(2023, 1, 1)):
    """That many full months, and ten days of the next."""
    firsts = [start + relativedelta(months=each) for each in range(months + 1)]
    return Span(frozenset(firsts), firsts[-1].replace(day=10))


def test_the_last_partial_period_and_empty_months_are_left_out():
    months = span(4).months - {date(2023, 2, 1)}
    periods = closed_periods(Span(months, date(2023, 5, 10)), "month", Conventions())
    assert [each.name for each in periods] == ["January 2023", "March 2023", "April 2023"]
    assert closed_periods(span(11), "year", Conventions()) == ()


@pytest.mark.parametrize(
    ("named_by", "name"),
    [("end", "the fiscal year ending in 2024"), ("start", "the fiscal year that began in 2023")],
)
def test_a_fiscal_year_is_named_so_that_it_means_one_year(named_by, name):
    conventions = Conventions(fiscal_year_start_month=4, fiscal_year_named_by=named_by)
    [year] = closed_periods(span(16), "fiscal year", conventions)
    assert (year.start, year.end, year.name) == (date(2023, 4, 1), date(2024, 3, 31), name)


def test_a_fiscal_quarter_belongs_to_the_year_that_holds_it():
    first = closed_periods(span(6), "fiscal quarter", FISCAL)[0]
    assert (first.start, first.name) == (date(2023, 1, 1), "Q4 of the fiscal year ending in 2023")
    assert closed_periods(span(30), "fiscal quarter", Conventions()) == ()


def test_a_calendar_period_says_so_beside_a_fiscal_year():
    assert closed_periods(span(12), "year", FISCAL)[0].name == "calendar year 2023"
    assert "Q1" not in str(closed_periods(span(12), "quarter", FISCAL)[0].during)


def test_choices_vary_are_recent_and_hardly_move_when_a_month_arrives():
    def choices(months):
        kinds = ("month", "quarter", "year")
        return [choose_period(span(months), kinds, Conventions(), str(n)) for n in range(200)]

    assert len(set(choices(24))) > 20
    assert min(each.start for each in choices(120)) >= date(2031, 1, 1)
    assert sum(old == new for old, new in zip(choices(25), choices(26), strict=True)) >= 180


def test_no_period_is_chosen_before_one_closes():
    assert choose_period(span(0), ("month", "year"), Conventions(), "salt") is None
