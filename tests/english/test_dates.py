import pytest

from ledgerbench_adapter.english.dates import Calendar, find_periods, read_date


def read(text, calendar=Calendar()):  # noqa: B008
    found = find_periods(text)
    return [f"{days.start} {days.end}" for each in found for days in each.readings(2024, calendar)]


@pytest.mark.parametrize(
    ("text", "days"),
    [
        ("Feb 2024", "2024-02-01 2024-02-29"),
        ("the second quarter of 2023", "2023-04-01 2023-06-30"),
        ("H2", "2024-07-01 2024-12-31"),
        ("Nov–Jan 2025", "2024-11-01 2025-01-31"),
        ("April, May and June 2023", "2023-04-01 2023-06-30"),
        ("between 10 and 29 November 2023", "2023-11-10 2023-11-29"),
        ("March 4th-10th, 2023", "2023-03-04 2023-03-10"),
        ("2023-01-01 up to but not including 2023-02-01", "2023-01-01 2023-01-31"),
        ("the last 10 days of May 2023", "2023-05-22 2023-05-31"),
        ("since March 2023", "2023-03-01 None"),
        ("on or before 3 May 2023", "None 2023-05-03"),
        ("before 2023", "None 2022-12-31"),
        ("at the end of Q1 2023", "2023-03-31 2023-03-31"),
    ],
)
def test_days(text, days):
    assert read(text) == [days]


@pytest.mark.parametrize("text", ["it may change", "over $2000", "2024.50 in all", "31 February"])
def test_no_days(text):
    assert read(text) == []


def test_a_fiscal_year_is_named_as_the_calendar_says():
    assert read("FY24", Calendar(4, "end")) == ["2023-04-01 2024-03-31"]
    assert read("fiscal year 2024", Calendar(4, "start")) == ["2024-04-01 2025-03-31"]


def test_a_plain_quarter_may_be_fiscal_or_not():
    assert read("Q1 2024", Calendar(4, "start")) == [
        "2024-01-01 2024-03-31",
        "2024-04-01 2024-06-30",
    ]
    assert read("calendar Q1 2024", Calendar(4, "start")) == ["2024-01-01 2024-03-31"]


def test_a_trailing_window_has_a_length_and_an_end():
    [period] = find_periods("the trailing ninety days ending 30 June 2023")
    assert period.window.days == 90
    assert str(period.readings(2024, Calendar())[0].end) == "2023-06-30"


@pytest.mark.parametrize(
    ("cell", "first", "last"),
    [
        ("Fri, 1st of March 2024", "2024-03-01", "2024-03-01"),
        ("13/03/24", "2024-03-13", "2024-03-13"),
        ("202402", "2024-02-01", "2024-02-29"),
        ("2/2024", "2024-02-01", "2024-02-29"),
        ("2nd quarter 2024", "2024-04-01", "2024-06-30"),
    ],
)
def test_a_cell_is_one_date(cell, first, last):
    assert [str(day) for day in read_date(cell).days(1999, Calendar())] == [first, last]


@pytest.mark.parametrize("cell", ["2024-03-01 09:30", "1-5 March 2024", "24-03-01", "Mayfield"])
def test_a_cell_that_is_not_one_date(cell):
    assert read_date(cell) is None
