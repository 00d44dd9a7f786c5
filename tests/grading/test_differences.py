import pytest

from ledgerbench_adapter.formats.gold import Gold, Mistake
from ledgerbench_adapter.formats.suite import Item
from ledgerbench_adapter.formats.trace import Execution
from ledgerbench_adapter.formats.wire import Response
from ledgerbench_adapter.grading.case import Case
from ledgerbench_adapter.grading.definitional import find_differences, grade_definitional
from ledgerbench_adapter.project.model import Column
from tests.support import project, relation, table

TYPES = {"loan_id": "int", "borrower_id": "int", "principal": "decimal", "days_past_due": "int"}
TYPES |= {"funded_on": "date", "funded_at": "timestamp", "applied_on": "date", "note": "text"}
PRODUCT = Column("product", "text", accepted_values=("auto", "personal", "mortgage"))
LENDER = project(
    relation("loans", [*map(Column, TYPES, TYPES.values()), PRODUCT], "loan_id"),
    relation("borrowers", "borrower_id int, is_employee boolean", "borrower_id"),
    relation("journal_lines", "line_id int, loan_id int, amount_eur decimal", "line_id"),
    relation(
        "retail_loans", "loan_id int, principal decimal", "loan_id", parents=("model.test.loans",)
    ),
)

GOLD = """
select sum(principal) from loans join borrowers using (borrower_id)
where product <> 'auto' and not is_employee and funded_on between '2024-01-01' and '2024-03-31'
"""


def test_a_condition_names_the_column_and_not_its_alias():
    gold = "select sum(p) from (select principal p, days_past_due d from loans) s where s.d > 30"
    assert phrases("select sum(principal) from loans where days_past_due > 60", gold, LENDER) == [
        "requires loans.days_past_due > 60, where gold requires loans.days_past_due > 30"
    ]


def phrases(sql, gold_sql, project):
    return list(find_differences(sql, gold_sql, project).phrases)


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        ("product <> 'auto'", "product in ('personal', 'mortgage')", None),
        ("product <> 'auto'", "true", "keeps loans.product 'auto', which gold leaves out"),
        ("<> 'auto'", "= 'personal'", "leaves out loans.product 'mortgage', which gold keeps"),
        ("not is_employee", "true", "keeps borrowers.is_employee true, which gold leaves out"),
        (
            "funded_on",
            "applied_on",
            "dates rows by loans.applied_on, where gold uses loans.funded_on",
        ),
        (
            "03-31",
            "03-30",
            "covers 2024-01-01 to 2024-03-30, where gold covers 2024-01-01 to 2024-03-31",
        ),
        ("sum(", "avg(", "measures avg(loans.principal), where gold measures sum(loans.principal)"),
        (
            "where",
            "where principal > 5 and",
            "requires loans.principal > 5, where gold sets no limit on loans.principal",
        ),
        (
            "sum(principal)",
            "sum(principal) - sum(days_past_due)",
            "also subtracts sum(loans.days_past_due)",
        ),
        ("select", "selec", None),
    ],
)
def test_one_change_gives_one_phrase(old, new, expected):
    found = phrases(GOLD.replace(old, new), GOLD, LENDER)
    assert found == ([expected] if expected else [])


def test_a_missing_deduction_is_named():
    gold = "select (select sum(principal) from loans) - (select sum(amount_eur) from journal_lines)"
    found = phrases("select sum(principal) from loans", gold, LENDER)
    assert found == ["does not subtract sum(journal_lines.amount_eur)"]


def test_a_mean_is_the_same_as_a_sum_over_a_count():
    mean, ratio = "select avg(principal) from loans", "select sum(principal) / count(*) from loans"
    assert phrases(mean, ratio, LENDER) == []
    assert phrases(ratio, mean, LENDER) == []


def test_the_wrong_end_of_a_series_is_named():
    gold = "select sum(principal) from loans where funded_on = (select max(funded_on) from loans)"
    found = phrases(gold.replace("max", "min"), gold, LENDER)
    assert found == ["takes the first loans.funded_on, where gold takes the last"]


@pytest.mark.parametrize(
    ("sql", "cause"),
    [
        ("select count(*) from borrowers", "differs_in_table"),
        (GOLD.replace("sum(", "avg(").replace("03-31", "03-30"), "differs_in_measure"),
        (GOLD.replace("not is_employee", "true").replace("03-31", "03-30"), "differs_in_filters"),
        (GOLD.replace("03-31", "03-30"), "differs_in_period"),
    ],
)
def test_the_most_basic_difference_is_the_cause(sql, cause):
    assert find_differences(sql, GOLD, LENDER).cause.name == cause


@pytest.mark.parametrize(
    ("old", "new"),
    [("funded_on", "funded_at::date"), ("where", "where note is not null and")],
)
def test_a_slight_difference_is_no_cause_and_gives_way_to_any_other(old, new):
    slight = GOLD.replace(old, new)
    alone = find_differences(slight, GOLD, LENDER)
    assert (len(alone.phrases), alone.cause) == (1, None)
    both = slight.replace("not is_employee", "true")
    assert phrases(both, GOLD, LENDER) == [
        "keeps borrowers.is_employee true, which gold leaves out"
    ]


@pytest.mark.parametrize(
    ("sql", "gold"),
    [
        ("select count(distinct loan_id) from loans", "select count(*) from loans"),
        (
            "select count(distinct b.borrower_id) from loans join borrowers b using (borrower_id)",
            "select count(distinct borrower_id) from loans",
        ),
        (
            "select sum(principal) from loans where principal is not null",
            "select sum(principal) from loans",
        ),
        (
            "select sum(principal) from (select * from loans where product = 'personal' "
            "union all select * from loans where product = 'mortgage')",
            "select sum(principal) from loans where product <> 'auto'",
        ),
    ],
)
def test_another_way_to_say_the_same_is_no_difference(sql, gold):
    assert find_differences(sql, gold, LENDER).cause is None


def test_a_filter_that_a_model_may_hold_is_not_called_missing():
    gold = "select sum(principal) from loans where product <> 'auto'"
    found = phrases("select sum(principal) from retail_loans", gold, LENDER)
    assert [each.split()[0] for each in found] == ["measures"]


def test_a_filter_comes_first_where_no_row_was_found():
    sql = GOLD.replace("sum(", "avg(").replace("where", "where note = 'x' and")
    found = find_differences(sql, GOLD, LENDER, is_empty=True)
    assert found.cause.name == "differs_in_filters"
    assert found.phrases[0] == "requires loans.note = 'x', where gold sets no limit on loans.note"


def test_every_day_up_to_the_last_is_not_the_last_day():
    gold = "select sum(principal) from loans where funded_on = (select max(funded_on) from loans)"
    assert phrases(gold.replace(" = ", " >= "), gold, LENDER) == []
    assert phrases(gold.replace(" = ", " <= "), gold, LENDER) == [
        "takes every loans.funded_on, where gold takes one"
    ]


CUT = GOLD.replace("03-31", "03-30")
WITH_STAFF = GOLD.replace("not is_employee", "true")
REPEATED = GOLD.replace("where", "join journal_lines using (loan_id) where")


def verdict(sql, result=90, value=None, **mistakes):
    """Gold is 100. Each mistake is a query and its result."""
    tried = tuple(
        Mistake(name=name, says=name, trap="definitional", sql=text, result=table("n", (number,)))
        for name, (text, number) in mistakes.items()
    )
    gold = Gold(sql=GOLD, result=table("n", (100,)), roles=("count",), mistakes=tried)
    item = Item(id="q", question="How much was lent?", expect="answer", gold={"sql": GOLD})
    execution = sql and Execution(sql=sql, result=table("n", (result,)))
    response = Response(action="answer", sql=sql, value=value)
    return grade_definitional(Case(LENDER, item, response, execution, gold))


@pytest.mark.parametrize(
    ("sql", "cause"),
    [
        (CUT, "cut"),
        (CUT.replace("funded_on", "funded_at::date"), "cut"),
        (WITH_STAFF, "staff"),
        (REPEATED, "repeated"),
        (GOLD.replace("03-31", "03-15"), "differs_in_period"),
        (GOLD.replace("<> 'auto'", "= 'personal'"), "differs_in_filters"),
    ],
)
def test_of_mistakes_with_one_number_only_the_one_committed_is_named(sql, cause):
    found = verdict(sql, repeated=(REPEATED, 90), cut=(CUT, 90), staff=(WITH_STAFF, 90))
    assert found.cause.name == cause


def test_half_of_a_pair_is_not_the_pair():
    pair = (CUT.replace("not is_employee", "true"), 90)
    assert verdict(CUT, pair=pair).cause.name == "differs_in_period"


def test_without_sql_a_mistake_is_only_a_match():
    assert "matches a query that cut" in verdict(None, value="90", cut=(CUT, 90)).reason


def test_a_difference_that_leaves_gold_unchanged_is_left_out():
    sql = WITH_STAFF.replace("03-31", "03-15")
    assert "is_employee" in verdict(sql, staff=(WITH_STAFF, 105)).reason
    assert "is_employee" not in verdict(sql, staff=(WITH_STAFF, 100)).reason


def test_a_right_query_is_not_blamed_for_a_wrong_stated_value():
    found = verdict(GOLD, result=100, value="90", cut=(CUT, 90))
    assert found.cause.name == "value_not_in_result"


@pytest.mark.parametrize(
    ("rows", "reason"),
    [
        ([(1, 7), (2, 9)], "No column of the answer holds gold's product, such as 'auto'"),
        ([("auto", 7), ("personal", 8)], "(b for 'personal' is 8; gold is 9)"),
        ([], "The answer has no rows; gold has 2 rows, such as ('auto'; 7)"),
    ],
)
def test_a_wrong_table_is_told_by_row_and_column(rows, reason):
    result = table("product, lent", ("auto", 7), ("personal", 9))
    gold = Gold(sql=GOLD, result=result, roles=("key", "count"))
    item = Item(id="q", question="How much by product?", expect="answer", gold={"sql": GOLD})
    execution = Execution(sql=GOLD, result=table("a, b", *rows))
    case = Case(LENDER, item, Response(action="answer", sql=GOLD), execution, gold)
    assert reason in grade_definitional(case).reason


def test_the_only_difference_of_a_wrong_query_is_never_idle():
    visits = project(relation("visits", "visit_id integer, seen_at timestamp"))
    sql = "select count(*) from visits where seen_at >= '2025-05-01' and seen_at "
    short, gold, harmless = (
        sql + end for end in ("< '2025-05-31'", "< '2025-06-01'", "<= '2025-05-31'")
    )
    assert find_differences(short, gold, visits, [harmless]).cause.name == "differs_in_period"
