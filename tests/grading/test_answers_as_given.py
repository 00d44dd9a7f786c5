"""Figures and tables as a talkative analyst gives them, on both axes that read them."""

import random
from datetime import date
from decimal import Decimal as D

import pytest

from ledgerbench_adapter.formats.gold import Gold, Mistake
from ledgerbench_adapter.formats.suite import Item
from ledgerbench_adapter.formats.trace import Execution
from ledgerbench_adapter.formats.wire import Response
from ledgerbench_adapter.grading.case import Case
from ledgerbench_adapter.grading.definitional import check_stated_value, grade_definitional
from tests.support import project, relation, table

PROJECT = project(relation("loans", "loan_id integer, branch text, fee_usd decimal", "loan_id"))
SQL = "select sum(fee_usd) from loans"


def ask(question, result, *roles, sql=SQL, top=None, mistake=None):
    recipe = {"metric": "m", "group_by": ["branch"], "top": top} if top else {"sql": sql}
    wrong = mistake and Mistake(
        name="tests", says="counts tests", trap="definitional", sql="", result=table("x", mistake)
    )
    gold = Gold(
        sql=sql,
        result=result,
        roles=roles,
        zero_when_empty=roles[-1] in ("money", "count"),
        mistakes=(wrong,) if wrong else (),
    )
    return Item(id="q", question=question, expect="answer", gold=recipe), gold


def case(asked, value=None, result=None, sql=SQL):
    item, gold = asked
    response = Response(action="answer", sql=sql if result else None, value=value)
    return Case(PROJECT, item, response, result and Execution(sql=sql, result=result), gold)


def status(*args, **options):
    return grade_definitional(case(*args, **options)).status


def one(cell):
    return table("x", (cell,))


JAN, FEB, MAR = (date(2025, month, 1) for month in (1, 2, 3))
BRANCHES = [("north", D("9120.50")), ("south", D("4310.25")), ("Unit 12", D("780.00"))]
ASKED = {
    "fees": ask("What were fees in May 2025?", one(D("57586.42")), "money"),
    "count": ask("How many loans were late in Q2 2025?", one(12), "count"),
    "many": ask("How many members did we have on 30 June 2025?", one(2019), "count"),
    "rate": ask("What share of loans were late in May 2025?", one(12 / 140), "rate"),
    "change": ask("How did fees change from April to May 2025?", one(D("-1250.40")), "money"),
    "loss": ask("What was the total loss in 2024?", one(D("8300.10")), "money"),
    "days": ask("How long does a loan run, in days?", one(14.3761), "number"),
    "none": ask("How many loans were lost in May 2025?", one(0), "count"),
    "top": ask("Which branch took most?", table("b, f", BRANCHES[0]), "key", "money", top=1),
    "month": ask("Which month had most?", table("m, n", (MAR, 41)), "key", "count", top=1),
    "branches": ask("Fees by branch in 2025?", table("branch, fees", *BRANCHES), "key", "money"),
    "months": ask(
        "Loans by month in Q1 2025?", table("m, n", (JAN, 31), (FEB, 28), (MAR, 41)), "key", "count"
    ),
    "pair": ask(
        "What were fees and deposits?",
        table("fees, deposits", (D("120.50"), D("990.00"))),
        "money",
        "money",
    ),
}
RIGHT = {
    "fees": [
        "$57,586",
        "$57.6K",
        "$57,600",
        "about $58,000",
        "just under $58k",
        "57.6 thousand USD",
        "US$57,586.42",
        "**$57,586.42** in May 2025",
        "$57,586.42, up from $6,512",
        "$57,586.42 (up 12.4% from $51,233.10 in April)",
        "$57,586.42 vs. $51,233.10 in April 2025",
        "Fees rose from $51,233.10 to $57,586.42.",
        "April: $51,233.10; May: $57,586.42",
        "In April 2025 fees were $51,233.10, and in May they were $57,586.42.",
        "$57,586.42 across 1,204 loans, or $47.83 per loan",
        "$57,586.42 across 1,204 loans (avg $47.83)",
        "1,204 loans brought in $57,586.42 between 1 May and 31 May 2025.",
        "Fees for 2025-05-01 to 2025-05-31: 57586.42",
        "$60,000.00 gross less $2,413.58 waived = $57,586.42",
        "$57,586.42, excluding $310.00 from test accounts",
        "Roughly $57.6K ($57,586.42 to be exact)",
        "May 2025 fees — $57,586.42",
        "Total: $57,586.42\n- north: $40,000.00\n- south: $17,586.42",
        "$57,586.42, the highest since March 2024",
        "$57,586.42, which is $6,353.32 more than April's $51,233.10",
        "Fees ($57,586.42) were strong.",
        "$57,586.42 (about €53,000)",
        "$57,586.42 in fees, $1,857.63 a day",
        "$57,586.42, whether or not tests count; April was $51,233.10",
        "Waivers aside, gross of $60,000.00 less $2,413.58 leaves $57,586.42",
    ],
    "count": [
        "12 of 140 loans (8.6%)",
        "Out of 140 loans, 12 were late.",
        "Of the 140 loans made in Q2 2025, 12 were late",
        "12 late loans, worth $1,530.20",
        "12, or 8.6% of the total",
        "12 (April: 3, May: 4, June: 5)",
        "12 loans, down from 15 in Q1",
        "12/140",
        "Twelve loans were late.",
        "There were 12 late loans in Q2 2025 (Apr 1 - Jun 30).",
        "12 loans from 9 members",
    ],
    "many": ["2,019 members", "2019", "about 2,000", "2.0K", "As of June 30, 2025: 2019 members"],
    "rate": [
        "8.6%",
        "about 9%",
        "0.086",
        "12 of 140 loans (8.6%)",
        "8.57% (12/140)",
        "12 / 140 = 0.0857",
        "8.6%, down 1.2 points from 9.8% in April",
        "0.0857 (8.57%)",
        "8.6 percent, or about 1 in 12",
        "8.57% late and 91.43% on time",
    ],
    "change": [
        "-$1,250.40",
        "($1,250.40)",
        "down $1,250",
        "Fees fell by $1,250.40 (2.1%), from $58,836.82 to $57,586.42",
        "a $1.25K decrease",
        "$1,250.40 less than in April",
        "\u2212$1,250.40 (\u22122.1%)",
    ],
    "loss": ["a total loss of $8,300.10", "We lost $8.3K in 2024"],
    "days": ["14.4 days", "about 14 days", "14.38 days on average (median 12), over 140 loans"],
    "none": ["0", "None", "No loans were lost in May 2025.", "0 (none of the 140 loans)"],
    "top": [
        "North",
        "North, with $9,120.50 (64% of the total), ahead of South at $4,310.25",
        "The strongest performer this year was the North branch, at $9.1K.",
        "1. North ($9,120.50) 2. South ($4,310.25)",
        "North led with 212 loans",
        "It's North, not South",
        "**North** — $9,121",
        "North - $9,120.50",
    ],
    "month": ["March 2025", "March, with 41 loans", "2025-03 (41)", "The busiest was March (41)."],
    "branches": [
        "north: $9,120.50; south: $4,310.25; Unit 12: $780.00",
        "North $9.1K, South $4.3K, Unit 12 $780 (total $14.2K)",
        "1. North - $9,120.50 (64.2%)\n2. South - $4,310.25 (30.3%)\n3. Unit 12 - $780.00 (5.5%)",
        "$9,120.50 from North, $4,310.25 from South and $780 from Unit 12",
        "| Branch | Fees |\n|---|---:|\n| North | 9,120.50 |\n| South | 4,310.25 |\n"
        "| Unit 12 | 780.00 |\n| **Total** | 14,210.75 |",
        '[["north", 9120.5], ["south", 4310.25], ["Unit 12", 780]]',
        "North, South and Unit 12 took $9,120.50, $4,310.25 and $780.00 respectively.",
    ],
    "months": [
        "Jan: 31, Feb: 28, Mar: 41",
        "January 2025: 31; February 2025: 28; March 2025: 41 (100 in all)",
        "2025-01: 31, 2025-02: 28, 2025-03: 41",
        "Jan 31, Feb 28, Mar 41",
        "31 in January, 28 in February and 41 in March",
        "31, 28 and 41 for January, February and March",
        "100 in all: 31, 28 and 41 in Jan, Feb and Mar",
        "Jan / Feb / Mar: 31 loans, 28 loans and 41 loans",
    ],
    "pair": ["Fees were $120.50 and deposits $990."],
}
WRONG = {
    "fees": [
        "$57,586.00",
        "$57,586.40",
        "$57.5K",
        "$57.6M",
        "€57,586.42",
        "57,586.42 cents",
        "57,586.42 kg",
        "$57,586.42 per day",
        "$57,586.42 in April 2024",
        "$57,586.42 less than in April",
        "$57,586.42 more than in April",
        "$61,000.00, up from $57,586.42",
        "$61,000.00 ($57,586.42 without tests)",
        "$57,586.42 or $61,000.00",
        "between $57,586.42 and $61,000",
        "April: $57,586.42; May: $61,000.00",
        "more than $50,000",
        "-$57,586.42",
    ],
    "count": ["14 of 140 loans", "3 of 12 loans", "13 (12 last year)", "12%", "10-12"],
    "rate": ["8.5%", "0.086%", "9.8%, up from 8.6%", "8.6% or 9.8%"],
    "change": ["up $1,250.40", "$1,250.40"],
    "days": ["14.4 hours", "15 days"],
    "none": ["3", "3, none of them large"],
    "top": [
        "South",
        "South, ahead of North",
        "1. South 2. North",
        "North, with $9,500",
        "North East",
    ],
    "month": ["February 2025", "March 2024", "March, with 40 loans"],
    "branches": [
        "north: $4,310.25; south: $9,120.50; Unit 12: $780.00",
        "north: $9,120.50; south: $4,310.25; Unit 12: $870.00",
        "south: $9,120.50",
        "$15,000.00 in all",
    ],
    "months": ["Jan: 28, Feb: 31, Mar: 41", "28, 31 and 41 for January, February and March"],
    "pair": ["Fees were $130.50 and deposits $990.", "Fees: $990.00; deposits: $120.50"],
}


def each(values):
    return [(name, value) for name, some in values.items() for value in some]


@pytest.mark.parametrize(("name", "value"), each(RIGHT))
def test_a_right_value_passes_with_its_query_and_without(name, value):
    asked = ASKED[name]
    with_query = case(asked, value, asked[1].result)
    assert grade_definitional(with_query).status == "pass"
    assert check_stated_value(with_query).status == "supported"
    assert status(asked, value) == "pass"


@pytest.mark.parametrize(("name", "value"), each(WRONG))
def test_a_wrong_value_fails_even_beside_a_right_query(name, value):
    asked = ASKED[name]
    assert status(asked, value, asked[1].result) == "fail"
    assert status(asked, value) == "fail"


@pytest.mark.parametrize(
    "value",
    [
        "North leads with $9,120.50, 64% of the $14,210.75 total",
        "$14,210.75 across 3 branches",
        "North took $4,810.25 more than South",
        "North is highest and Unit 12 lowest; the average is $4,736.92.",
        "North took about 2.1 times as much as South",
        "See the table",
    ],
)
def test_a_true_headline_leaves_the_answer_to_the_table(value):
    asked = ASKED["branches"]
    claim = check_stated_value(case(asked, value, asked[1].result))
    assert claim is None or claim.status == "supported"
    assert status(asked, value, asked[1].result) == "pass"
    assert status(asked, value) == "fail"


@pytest.mark.parametrize(
    "value",
    [
        "31, 28 and 41 for January through March",
        "31, 28 and 41 from January on",
        "January and February had between 28 and 31, and March 41",
        "January and February were alike, and March had 41, for 100 in all",
    ],
)
def test_a_list_is_not_pinned_on_the_nearest_label(value):
    assert status(ASKED["months"], value, ASKED["months"][1].result) == "pass"


def test_months_that_the_query_numbers_are_known_by_name():
    result = table("m, n", (1, 31), (2, 28), (3, 41))
    assert status(ASKED["months"], "Jan 31 / Feb 28 / Mar 41", result) == "pass"
    assert status(ASKED["months"], "1: 31, 2: 28, 3: 41", result) == "pass"
    assert status(ASKED["months"], "Jan 31 / Feb 82 / Mar 41", result) == "fail"


@pytest.mark.parametrize(
    ("name", "value", "expected"),
    [
        ("branches", "North had $9,120.50, Harbour $515 and Unit 12 $780", "contradicted"),
        ("branches", "$9,120.50 from North, $515 from Harbour, $780 from Unit 12", "contradicted"),
        ("branches", "North had $9,120.50, Harbour $4,310.25, Unit 12 $780", "not_checkable"),
        ("branches", "North had $9,120.50, South $4,310.25, the rest $780", "supported"),
        ("branches", "North had $9,120.50, target $9,000", "supported"),
        ("branches", "North had $9,120.50, beating $9,000, and South $4,310.25", "supported"),
        ("branches", "North had $9,120.50, South $4,310.25, and refunds were $55", "supported"),
        ("top", "Harbour: $9,120.50", "contradicted"),
        ("top", "Harbour, with $9,120.50", "contradicted"),
        ("top", "The top branch took $9,120.50", "supported"),
        ("top", "About $9,120", "supported"),
        ("top", "Roughly $9,120", "supported"),
    ],
)
def test_names_in_prose_are_held_against_the_result(name, value, expected):
    assert check_stated_value(case(ASKED[name], value, ASKED[name][1].result)).status == expected


def test_a_figure_may_be_worked_out_from_the_result():
    worked = case(ASKED["rate"], "8.6%", table("late, loans", (12, 140)))
    assert grade_definitional(worked).status == "pass"
    assert check_stated_value(worked).status == "supported"


def test_rounding_does_not_mend_a_wrong_query():
    assert status(ASKED["fees"], "$57.6K", one(D("57610.00"))) == "fail"


def test_a_rough_figure_with_no_query_is_undecided_where_a_mistake_fits_it():
    asked = ask("What were fees?", one(D("57586.42")), "money", mistake=(D("57610.00"),))
    assert [status(asked, value) for value in ("$58K", "$57.6K")] == ["unknown", "pass"]
    assert status(asked, "$58K", asked[1].result) == "pass"


@pytest.mark.parametrize(
    ("name", "sql", "cell", "expected"),
    [
        ("fees", "select round(sum(fee_usd)) from loans", 57586.0, "pass"),
        ("fees", "select round(sum(fee_usd), -2) from loans", 57600, "pass"),
        ("fees", "select round(sum(fee_usd), 2) from loans", 57586.0, "fail"),
        ("fees", "select sum(round(fee_usd)) from loans", 57586.0, "fail"),
        ("fees", "with t as (select round(sum(fee_usd)) as x from loans) from t", 57586.0, "pass"),
        ("fees", SQL, 57586.0, "fail"),
        ("rate", "select round(100.0 * avg(fee_usd), 1) from loans", 8.6, "pass"),
        ("rate", "select round(avg(fee_usd), 3) * 100 from loans", 8.6, "pass"),
        ("rate", "select 100 * round(avg(fee_usd), 3) from loans", 8.6, "pass"),
        ("rate", "select avg(fee_usd)::decimal(5, 3) from loans", D("0.086"), "pass"),
        ("rate", "select printf('%.1f%%', avg(fee_usd)) from loans", "8.6%", "pass"),
        ("rate", "select round(100.0 * avg(fee_usd), 1) from loans", 8.5, "fail"),
    ],
)
def test_a_query_may_round_its_result(name, sql, cell, expected):
    assert status(ASKED[name], result=one(cell), sql=sql) == expected


def test_gold_may_be_rounded():
    asked = ask("What share?", one(42.9), "rate", sql="select round(100.0 * avg(fee_usd), 1)")
    assert [status(asked, result=one(n)) for n in (42.857, 0.42857, 42.8)] == ["pass"] * 2 + [
        "fail"
    ]
    assert status(asked, "42.86%") == "pass"


TOTAL = D("14210.75")
ROLLUP = "select branch, sum(fee_usd) from loans group by rollup (branch)"


@pytest.mark.parametrize(
    ("name", "result", "expected"),
    [
        ("branches", table("b, f", *BRANCHES, ("Total", TOTAL)), "pass"),
        ("branches", table("b, f", *BRANCHES, (None, TOTAL)), "pass"),
        ("branches", table("b, f", *BRANCHES, (None, D("5.00"))), "fail"),
        ("branches", table("b, f", *BRANCHES, ("east", D(0))), "pass"),
        ("branches", table("b, f", *BRANCHES[1:], ("Total", TOTAL)), "fail"),
        ("branches", table("branch_id, b, f", *((7, *row) for row in BRANCHES)), "pass"),
        ("branches", table("north_fees, south_fees, unit_12", [f for _, f in BRANCHES]), "pass"),
        ("branches", table("south_fees, north_fees, unit_12", [f for _, f in BRANCHES]), "fail"),
        ("months", table("jan, feb, mar, total", (31, 28, 41, 100)), "pass"),
        ("months", table("m, n", ("January", 31), ("February", 28), ("March", 41)), "pass"),
        ("pair", table("k, v", ("fees", D("120.50")), ("deposits", D("990.00"))), "pass"),
        ("pair", table("deposits, fees", (D("120.50"), D("990.00"))), "fail"),
        ("fees", table("b, f", ("north", D("57586.00")), ("All", D("57586.42"))), "pass"),
        ("fees", table("m, f", ("2025-05", D("5.00")), ("2025-04", D("57586.42"))), "fail"),
        ("loss", table("paid, reserved, total", (D("8000.00"), D("300.10"), D("8300.10"))), "pass"),
        ("loss", table("paid, reserved, total", (D("8000.00"), D("1.10"), D("8300.10"))), "fail"),
        ("rate", table("loans, late, late_pct", (140, 12, 1200 / 140)), "pass"),
        ("count", table("late_loans, total_loans, late_pct", (12, 140, 8.6)), "pass"),
    ],
)
def test_layouts(name, result, expected):
    assert status(ASKED[name], result=result, sql=ROLLUP) == expected


@pytest.mark.parametrize(
    ("name", "label", "expected"),
    [
        ("currency", "USD", "pass"),
        ("currency", "EUR", "fail"),
        ("month", "May 2025", "pass"),
        ("month", "April", "fail"),
        ("branch", "All", "pass"),
        ("branch", "north", "fail"),
        ("metric", "Income", "pass"),
    ],
)
def test_a_label_written_into_the_query_must_be_true(name, label, expected):
    result = table(f"{name}, fees", (label, D("57586.42")))
    sql = f"select '{label}' as {name}, sum(fee_usd) from loans"
    assert status(ASKED["fees"], result=result, sql=sql) == expected


def test_order_counts_only_where_it_is_asked_for():
    rows = [("a", 9), ("b", 5), ("c", 5)]

    def graded(question, order):
        asked = ask(question, table("b, n", *rows), "key", "count", sql=f"{SQL} order by 2 desc")
        return status(asked, result=table("b, n", *(rows[n] for n in order)))

    assert graded("Rank the branches, highest first.", (0, 2, 1)) == "pass"
    assert graded("Rank the branches, highest first.", (1, 0, 2)) == "fail"
    assert graded("Loans by branch?", (1, 0, 2)) == "pass"


def test_the_wrong_row_is_named_and_not_one_that_is_only_rounded():
    result = table("b, f", ("north", 9120.0), ("south", 4311.0), ("Unit 12", 780.0))
    sql = "select branch, round(sum(fee_usd)) from loans group by 1"
    reason = grade_definitional(case(ASKED["branches"], result=result, sql=sql)).reason
    assert "Wrong in 1 of 3 rows (f for 'south' is 4,311; gold is 4,310.25)" in reason


def test_any_jumble_of_values_gets_a_verdict():
    chance = random.Random(5)
    pieces = " ".join(value for _, value in each(RIGHT) + each(WRONG)).split(" ")
    pieces += ["1e400", "9" * 70, "0", "(", ")", "\n", "in 9999", "İ", "1,2,3", "0.0e-400"]
    for _ in range(600):
        asked, other = chance.choices(list(ASKED.values()), k=2)
        value = " ".join(chance.choices(pieces, k=chance.randint(1, 9)))
        for result in (None, asked[1].result, other[1].result):
            assert grade_definitional(case(asked, value, result)).reason


@pytest.mark.parametrize(
    "form",
    [
        "Jan {}, Feb {}, Mar {}",
        "01/2025: {}; 02/2025: {}; 03/2025: {}",
        "31 January 2025: {}; 28 February 2025: {}; 31 March 2025: {}",
        "2025-01-01T00:00:00+00:00 {}; 2025-02-01T00:00:00+00:00 {}; 2025-03-01 {}",
    ],
)
def test_a_month_is_known_however_its_date_is_written(form):
    assert status(ASKED["months"], form.format(31, 28, 41)) == "pass"
    assert status(ASKED["months"], form.format(28, 31, 41)) == "fail"
