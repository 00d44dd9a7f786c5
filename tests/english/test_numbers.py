import random
from decimal import Decimal

import pytest

from ledgerbench_adapter.english.numbers import (
    find_figures,
    plain_text,
    read_number,
    rounds_to,
    significant_digits,
)

WRITTEN = {
    "$12,345.67": "12345.67",
    "4.20%": "4.20",
    "(1,250.00)": "-1250.00",
    "($1,250.00)": "-1250.00",
    "$(1,250.00)": "-1250.00",
    "(4.2%)": "-4.2",
    "1,250.00-": "-1250.00",
    "-€3": "-3",
    "€-3": "-3",
    "−7.5": "-7.5",
    "+7": "7",
    ".5": "0.5",
    "1.2M": "1.2E+6",
    "$1.2 million": "1.2E+6",
    "3bn": "3E+9",
    "12 months": "12",
    "5 ms": "5",
    "12 345,67": "12345.67",
    "12\u202f345,67 €": "12345.67",
    "1.234,56": "1234.56",
    "1.234.567": "1234567",
    "1'234.50": "1234.50",
    "12,34,567.8": "1234567.8",
    "1,234": "1234",
    "1.234": "1.234",
    "0,123": "0.123",
    "1,5": "1.5",
    "USD 5": "5",
    "usd5": "5",
    "**42**": "42",
    "zero": "0",
    "about 120 orders": "1.2E+2",
    "1e6": "1E+6",
    "1.5E-7": "1.5E-7",
    "25 bps": "0.25",
    "2024": "2024",
    "(2024)": "-2024",
    "a total of 2024": "2024",
    "down 4.2%": "-4.2",
    "a loss of $500": "-500",
    "Fees - $500": "500",
    "In 2024 we had 2019 loans.": "2019",
    "In March, 1950 loans": "1950",
    "The mean per month is 3": "3",
    "March 12.50": "12.50",
    "Fees (2024): 17": "17",
    "Q2 2025: 365": "365",
    "FY2025 total: 9": "9",
    "As of March 31, 2025, 1,204 loans": "1204",
    "From 1 January to 14 October 2025 there were 365": "365",
    "On 2025-06-30 it was 12.5": "12.5",
    "88 in the 90 days to 27 June 2025": "88",
    "30-day actives: 412": "412",
    "42 members with more than 100 loans": "42",
    "123456789012345678901234567890.12": "123456789012345678901234567890.12",
}


@pytest.mark.parametrize(("text", "digits"), WRITTEN.items())
def test_a_number_keeps_the_digits_stated(text, digits):
    assert str(read_number(text).value) == digits


def test_marks_are_kept():
    assert read_number("4.2 percent").plain == Decimal("0.042")
    assert read_number("5 EUR").currency
    assert not read_number("5 loans").currency


@pytest.mark.parametrize(
    "text",
    ["100 or 120", "100-120", "100, 120", "1,2,3", "between 2010 and 365", "$5/$6", "100 or 100.4"],
)
def test_several_candidates_are_all_returned(text):
    assert len(find_figures(plain_text(text))) > 1
    assert read_number(text) is None


@pytest.mark.parametrize(
    "text",
    [
        "",
        "nan",
        "inf",
        "2025-06-30",
        "more than 5",
        "not 5",
        "1e999999999",
        "9" * 500,
        "1 " * 10**5,
    ],
    ids=lambda text: text[:12],
)
def test_text_with_no_usable_number_offers_none(text):
    assert read_number(text) is None


def test_rounding_follows_the_last_digit_stated():
    assert rounds_to(Decimal("1249999"), Decimal("1.2E+6"))
    assert not rounds_to(Decimal("1250001"), Decimal("1.2E+6"))
    assert not rounds_to(Decimal("1.21"), Decimal("1.20"))
    assert significant_digits(Decimal("0.01090")) == 4


def test_any_amount_survives_any_format():
    chance = random.Random(7)
    for _ in range(1500):
        amount = Decimal(chance.randrange(10 ** chance.randint(1, 20))).scaleb(-2)
        thousands, point = chance.choice([",.", ".,", " ,", " .", "'."])
        digits = f"{amount:,f}".translate({ord(","): thousands, ord("."): point})
        money = chance.choice(["{}", "${}", "{} €", "GBP {}"]).format(digits)
        sign = chance.choice(["{}", "-{}", "−{}", "({})"])
        sentence = chance.choice(["{}", "It was {}.", "In May 2024: {}", "{} on 2024-05-31"])
        text = sentence.format(sign.format(money))
        assert read_number(text).value == (amount if sign == "{}" else -amount), text


def test_noise_never_raises():
    chance = random.Random(11)
    pieces = [*"0123456789.,-+()$%e '_/:٣²½", "may ", " or ", "about ", "M", "2024", "000", "usd"]
    for _ in range(4000):
        text = "".join(chance.choices(pieces, k=chance.randint(1, 14)))
        assert all(each.number.value.is_finite() for each in find_figures(plain_text(text)))
