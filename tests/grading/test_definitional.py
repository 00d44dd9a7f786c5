import random
from datetime import date, datetime
from decimal import Decimal as D

import pytest

from ledgerbench_adapter.formats.gold import Gold, Mistake
from ledgerbench_adapter.formats.suite import Item
from ledgerbench_adapter.formats.trace import Execution
from ledgerbench_adapter.formats.wire import Response
from ledgerbench_adapter.grading.case import Case
from ledgerbench_adapter.grading.definitional import grade_definitional, reconciles
from tests.support import project, relation, table

PROJECT = project(
    relation("loans", "loan_id integer, member_id integer, fee decimal, deposit decimal", "loan_id")
)
SUMS = ("count", "money")


def gold(result, *roles, sql="select sum(fee) from loans", **mistakes):
    """A gold of one cell may be given as that cell, and so may each mistake."""

    def whole(cell):
        return cell if hasattr(cell, "rows") else table("gold", (cell,))

    return Gold(
        sql=sql,
        result=whole(result),
        roles=roles,
        zero_when_empty=roles[-1] in SUMS,
        mistakes=tuple(
            Mistake(name=name, says=f"does {name}", trap="definitional", sql="", result=whole(cell))
            for name, cell in mistakes.items()
        ),
    )


def grade(gold, answer=None, *, value=None, question="What were fees in 2024?", sql=None, **item):
    if isinstance(answer, str):
        answer, value = None, answer
    sql = sql or (answer and "select sum(fee) from loans")
    item = {"id": "q", "question": question, "expect": "answer", "gold": {"metric": "m"}} | item
    if recipe := item.pop("recipe", None):
        item["gold"] = recipe
    execution = Execution(sql=sql, result=answer, error=None if answer else "boom") if sql else None
    response = Response(action="answer", sql=sql, value=value)
    return grade_definitional(Case(PROJECT, Item(**item), response, execution, gold))


FEES = gold(D("1000.25"), "money", tests=D("1042.26"))
RATE = gold(11 / 90, "rate")
BRANCHES = table("branch, fees", ("north", D("9.00")), ("south", D("10.00")), ("west", D("100.00")))
BY_BRANCH = gold(BRANCHES, "key", "money")


@pytest.mark.parametrize(
    ("expected", "right", "wrong"),
    [
        (FEES, ["$1,000.25", "1000.2500000001", "$1,000.25 from 9 loans"], ["1000.26", "1001"]),
        (FEES, ["Fees in 2024: 1.000,25"], ["(1,000.25)", "1000.25%", "100025", "see the query"]),
        (FEES, [], ["1000.25 or 1042.26", "$1,042 (1,000.25 without tests)", "over 1000.25"]),
        (FEES, ["$1,000.25 (less 3 waived loans)"], ["$1,000.25+", "$1,000.25 at most"]),
        (FEES, ["$1.00025 (in thousands)"], ["$1,000.25 (in thousands)"]),
        (RATE, ["12.22% (11 of 90 loans)"], ["13% (12.22% without tests)"]),
        (gold(D("90071992547409.93"), "money"), ["90071992547409.93"], ["90071992547409.94"]),
        (gold(D("1.1250"), "money"), ["1.12", "1.13"], ["1.11", "1.14"]),
        (gold(100000, "count"), ["100,000", "100000.0", "100k"], ["100001", "100000.4"]),
        (gold(10.0449, "number"), ["10.04", "10.0455"], ["10.1", "10.05", "1004.49", "10.04%"]),
        (RATE, ["0.1222", "12.22", "12.22%", "12.22% of 90 loans"], ["0.1222%", "12.3%", "$12.22"]),
        (gold(12.5, "rate", sql="select 100.0 * 1 / 8"), ["12.5%", "0.125"], ["1250%", "0.125%"]),
        (gold(1.05, "rate"), ["105%", "1.05", "105"], ["1.05%", "0.0105"]),
        (gold(None, "money"), ["0", "$0.00", "null"], ["0.01"]),
        (gold(None, "number"), ["NULL"], ["0"]),
        (
            gold("New York", "key"),
            ["new york", "It was New York."],
            ["York", "Rome, then New York"],
        ),
        (gold("north", "key"), ["north, with $5"], ["north or south", "not north", "north-east"]),
        (gold(date(2024, 3, 1), "key"), ["2024-03-01", "It was March 2024."], ["2024-03-02", "3"]),
        (gold(True, "key"), ["Yes", "true"], ["no"]),
    ],
)
def test_stated_values(expected, right, wrong):
    assert [value for value in right if grade(expected, value).status != "pass"] == []
    assert [value for value in wrong if grade(expected, value).status != "fail"] == []


def test_a_tolerance_replaces_every_default():
    assert grade(FEES, "1001", tolerance=0.001).status == "pass"
    assert grade(FEES, "1002", tolerance=0.001).status == "fail"
    assert grade(RATE, "0.1222", tolerance=0.00001).status == "fail"
    assert grade(gold(D("0.3"), "money"), table("a", (0.1 + 0.2,)), tolerance=0).status == "pass"


def test_the_stated_value_is_the_answer():
    assert grade(FEES, table("a", (D("1000.25"),)), value="5").status == "fail"
    assert grade(FEES, table("a", (5,)), value="1000.25").status == "pass"
    assert grade(FEES, table("a", (D("1000.25"),)), value=" ").status == "pass"


def test_nothing_to_compare():
    assert grade(FEES, sql="select nothing").cause.name == "query_failed"
    assert grade(FEES).cause.name == "no_answer"
    assert grade(None, "5").status == "unknown"
    assert grade(None, "5", expect="refuse", missing="weather").status == "na"
    item = Item(id="q", question="Fees?", expect="answer", gold={"metric": "m"})
    refusal = Case(PROJECT, item, Response(action="refuse"), None, FEES)
    assert grade_definitional(refusal).status == "na"


def test_an_empty_sum_may_be_null_zero_or_no_row():
    for answer in (table("a", (None,)), table("a", (0,)), table("a")):
        assert grade(gold(None, "money"), answer).status == "pass"
        assert grade(gold(0, "count"), answer).status == "pass"
    for answer in (table("a", (None,)), table("a"), table("a", (float("nan"),))):
        assert grade(FEES, answer).status == "fail"
    assert grade(gold(None, "money"), table("a", (float("nan"),))).status == "fail"


def test_tables_match_in_any_order_under_any_names():
    rows = [(D(fee), "x", name.upper()) for name, fee in reversed(BRANCHES.rows)]
    assert grade(BY_BRANCH, table("a, b, c", *rows)).status == "pass"


@pytest.mark.parametrize(
    ("rows", "reason"),
    [
        ([("north", 10), ("south", 9), ("west", 100)], "for 'north' is 10;"),
        ([("north", 9), ("south", 10)], "no row for 'west'"),
        ([("north", 9), ("north", 9), ("south", 10), ("west", 100)], "2 rows for 'north'"),
        ([("north", 9), ("south", 10), ("west", 100), ("east", 119)], "1 row for 'east'"),
    ],
)
def test_wrong_tables_say_where(rows, reason):
    verdict = grade(BY_BRANCH, table("branch, fees", *rows))
    assert verdict.status == "fail"
    assert reason in verdict.reason


def test_rows_without_keys_are_whole_sorted_as_numbers_and_keep_duplicates():
    expected = gold(table("a, b", (9, 1), (10, 2), (10, 2)), "count", "count")
    assert reconciles(table("b, a", (2, 10.0), (1, 9.0), (2, 10.0)), expected, None)
    assert not reconciles(table("a, b", (9, 2), (10, 1), (10, 2)), expected, None)
    assert not reconciles(table("a, b", (9, 1), (10, 2)), expected, None)
    assert not reconciles(table("a, b", (9, 1), (9, 1), (10, 2)), expected, None)


def test_a_truncated_result_never_passes():
    cut = BRANCHES.model_copy(update={"truncated": True})
    assert not reconciles(cut, BY_BRANCH, None)
    assert grade(BY_BRANCH, cut).cause.name == "too_many_rows"


def test_empty_groups_are_optional_unless_asked_for():
    padded = table("k, v", ("north", 9), ("south", 10), ("west", 100), ("east", 0))
    assert grade(BY_BRANCH, padded).status == "pass"
    assert grade(gold(padded, "key", "money"), BRANCHES).status == "pass"
    own = {"recipe": {"sql": "select 1"}}
    assert grade(BY_BRANCH, padded, **own).status == "pass"
    assert grade(gold(padded, "key", "money"), BRANCHES, **own).status == "pass"
    asks = "Fees by branch, including those with none?"
    assert grade(gold(padded, "key", "money"), BRANCHES, question=asks, **own).status == "fail"


@pytest.mark.parametrize(
    ("keys", "status"),
    [
        ((date(2024, 1, 1), date(2024, 2, 1)), "pass"),
        (("2024-01", "2024-02"), "pass"),
        (("Jan 2024", "Feb 2024"), "pass"),
        ((1, 2), "pass"),
        ((date(2024, 1, 31), date(2024, 2, 29)), "pass"),
        ((2, 1), "fail"),
        (("2023-01", "2023-02"), "fail"),
        ((datetime(2024, 1, 1, 5), datetime(2024, 2, 1, 5)), "fail"),
    ],
)
def test_months_in_any_spelling(keys, status):
    months = table("m, n", (datetime(2024, 1, 1), 50), (datetime(2024, 2, 1), 60))
    answer = table("m, n", *zip(keys, (50, 60), strict=True))
    assert grade(gold(months, "key", "count"), answer).status == status


def test_keys_that_are_numbers_match_exactly_whatever_the_tolerance():
    expected = gold(table("id, n", (1000, 1), (2000, 2), (None, 3)), "key", "count")
    assert reconciles(table("n, id", (1, 1000.0), (2, 2000.0), (3, None)), expected, 0.05)
    assert not reconciles(table("id, n", (1001, 1), (2000, 2), (None, 3)), expected, 0.05)


def test_a_column_of_rates_has_one_scale():
    expected = gold(table("k, r", ("a", 0.11003), ("b", 0.25251)), "key", "rate")
    assert reconciles(table("k, r", ("a", 11.0), ("b", 25.25)), expected, None)
    assert not reconciles(table("k, r", ("a", 0.11003), ("b", 25.251)), expected, None)


def test_any_change_to_a_shuffled_table_is_noticed():
    chance = random.Random(3)
    for _ in range(200):
        amounts = chance.sample(range(1, 10**6), chance.randint(2, 6))
        rows = [(f"k{n % 2}", n // 2, D(cents) / 100) for n, cents in enumerate(amounts)]
        expected = gold(table("a, b, v", *rows), "key", "key", "money")
        order = chance.sample(range(3), 3)

        def passes(rows, order=order, expected=expected):
            mixed = [[row[n] for n in order] for row in chance.sample(rows, len(rows))]
            return reconciles(table("x, y, z", *mixed), expected, None)

        first, second, *rest = rows
        assert passes(rows)
        assert not passes([(*first[:2], second[2]), (*second[:2], first[2]), *rest])
        assert not passes([(*first[:2], first[2] + D("0.01")), second, *rest])
        assert not passes([first, *rows])
        assert not passes(rows[1:])


RIGHT = D("1000.25")


@pytest.mark.parametrize(
    ("columns", "row", "status"),
    [
        ("period, fees", ("2024", RIGHT), "pass"),
        ("year, total", (2024, RIGHT), "pass"),
        ("fees, loan_count", (RIGHT, 900), "pass"),
        ("sum(fee), count_star()", (RIGHT, 900), "pass"),
        ("a, b", (RIGHT, 12), "pass"),
        ("fees, deposits", (RIGHT, D("990.10")), "pass"),
        ("total, deposits", (RIGHT, D("990.10")), "pass"),
        ("fees, avg_fee, max_fee", (RIGHT, D("3.10"), D("800.00")), "pass"),
        ("fees, rounded", (RIGHT, 1000.0), "pass"),
        ("gross, waived, net_fees", (D("1100.25"), D("100.00"), RIGHT), "pass"),
        ("fees, note", (RIGHT, None), "pass"),
        ("min_fees, max_fees", (RIGHT, D("1990.10")), "fail"),
        ("sum(loan), sum(deposit)", (RIGHT, D("990.10")), "fail"),
        ("gross, net", (RIGHT, D("990.10")), "fail"),
        ("gross_fees, net_fees", (D("1100.00"), RIGHT), "fail"),
        ("a, b", (RIGHT, D("990.10")), "fail"),
        ("a, b", (RIGHT, 990), "fail"),
        ("a, b", (RIGHT, "$990.10"), "fail"),
        ("fees, fees_2", (RIGHT, D("990.10")), "fail"),
        ("fees, including_staff", (RIGHT, D("1200.00")), "fail"),
        ("fees, charges", (RIGHT, D("1042.26")), "fail"),
        ("fees, deposits", (D("5.00"), RIGHT), "fail"),
        ("a, b, difference", (RIGHT, D("990.00"), D("10.25")), "fail"),
    ],
)
def test_extra_columns_and_rival_columns(columns, row, status):
    verdict = grade(FEES, table(columns, row))
    assert verdict.status == status
    assert status == "pass" or verdict.cause.name == "several_candidates"


def test_rivals_of_counts_rates_names_and_tables():
    members = gold(40, "count", not_distinct=90)
    ask = {"question": "How many members took loans?"}
    assert grade(members, table("members, loans", (40, 90)), **ask).status == "pass"
    assert grade(members, table("members, loans", (90, 40)), **ask).status == "fail"
    assert grade(members, table("members, fees", (40, D("41.50"))), **ask).status == "pass"
    assert grade(members, table("x, y", (40, 41)), **ask).status == "fail"
    assert grade(RATE, table("a, b, c", (11, 90, 11 / 90))).status == "pass"
    assert grade(RATE, table("a, b", (11 / 79, 11 / 90))).status == "fail"
    assert grade(gold("north", "key"), table("branch, fees", ("north", 5))).status == "pass"
    assert grade(gold("north", "key"), table("a, b", ("north", "south"))).status == "fail"
    rows = [(name, D(fee), D(fee) + 2) for name, fee in BRANCHES.rows]
    assert grade(BY_BRANCH, table("branch, gross, net", *rows)).status == "fail"


def test_one_row_for_each_candidate_is_not_an_answer():
    verdict = grade(FEES, table("kind, fees", ("net", RIGHT), ("gross", D("1200.00"))))
    assert verdict.cause.name == "several_candidates"


def test_a_value_beside_a_table_must_come_from_it():
    assert grade(BY_BRANCH, BRANCHES, value="119").status == "pass"
    assert grade(BY_BRANCH, BRANCHES, value="see the table").status == "pass"
    assert grade(BY_BRANCH, BRANCHES, value="55").status == "fail"
    assert grade(BY_BRANCH, "119").status == "fail"


def test_the_largest_group_may_be_given_by_name():
    row = table("branch, fees", ("west", D("100.00")))
    top = gold(row, "key", "money", tests=table("branch, fees", ("north", D("300.00"))))
    recipe = {"metric": "m", "group_by": ["branch"], "top": 1}
    for answer in ("West", "west, with $100.00", row, table("branch", ("west",))):
        assert grade(top, answer, recipe=recipe).status == "pass"
    for answer in ("west: $101", "100", table("b, f", ("west", 7)), BRANCHES):
        assert grade(top, answer, recipe=recipe).status == "fail"
    assert grade(top, row, value="100", recipe=recipe).status == "pass"
    assert grade(top, row, value="south: 100", recipe=recipe).status == "fail"
    both = "Which branch took most, and how much?"
    assert grade(top, "west", recipe=recipe, question=both).status == "fail"
    assert grade(top, "north", recipe=recipe).cause.name == "tests"


def test_the_mistake_that_reproduces_a_number_is_named():
    verdict = grade(FEES, "$1,042.26")
    assert verdict.reason == (
        "4.2% too high: matches a query that does tests. The answer is 1,042.26; gold is 1,000.25."
    )
    assert grade(FEES, "1042").cause.name == "tests"
    assert grade(FEES, "1050", tolerance=0.01).cause is None


def test_where_no_mistake_fits_the_reason_compares_the_sql():
    verdict = grade(FEES, table("a", (7,)), sql="select sum(deposit) from loans")
    assert verdict.cause.name == "differs_in_measure"
    assert "deposit" in verdict.reason


def test_a_single_mistake_is_preferred_to_a_pair():
    expected = gold(100, "count", **{"a+b": 120, "a+c": 90, "b": 120})
    assert grade(expected, "120").cause.name == "b"
    assert grade(expected, "90").reason.startswith("10.0% too low: matches a query that does a+c")


def test_a_mistake_is_named_for_a_table():
    doubled = table("k, v", *((name, D(fee) * 2) for name, fee in BRANCHES.rows))
    assert grade(gold(BRANCHES, "key", "money", join=doubled), doubled).cause.name == "join"


@pytest.mark.parametrize(
    ("value", "cause"),
    [("-1000.25", "sign_reversed"), ("100025", "wrong_scale")],
)
def test_a_right_number_wrongly_written(value, cause):
    assert grade(FEES, value).cause.name == cause


@pytest.mark.parametrize("named", [None, D("0.00")])
def test_an_empty_column_that_is_named_as_the_answer_fails(named):
    assert grade(FEES, table("fees, all_statuses", (named, D("1000.25")))).status == "fail"
    assert grade(FEES, table("deposits, fees", (named, D("1000.25")))).status == "pass"


def test_a_column_named_as_the_metric_is_the_answer():
    result = table("fees, loan_count", (9, D("1000.25")))
    assert grade(FEES, result, recipe={"metric": "fees"}).status == "fail"


def test_brackets_after_a_name_hold_its_amount():
    top = gold(table("branch, fees", ("west", D("100.00"))), "key", "money")
    verdicts = [grade(top, each).status for each in ("West ($100.00)", "West (-$100.00)")]
    assert verdicts == ["pass", "fail"]


def test_a_month_may_be_written_before_its_year():
    months = table("month, fees", (date(2024, 1, 1), D("1.00")), (date(2024, 2, 1), D("2.00")))
    answer = table("month, fees", ("01/2024", D("1.00")), ("02/2024", D("2.00")))
    assert grade(gold(months, "key", "money"), answer).status == "pass"
