from dataclasses import replace
from decimal import Decimal

import pytest

from ledgerbench_adapter.formats.gold import Gold
from ledgerbench_adapter.formats.trace import Execution
from ledgerbench_adapter.formats.wire import Response
from ledgerbench_adapter.grading.faithfulness import grade_faithfulness
from tests.grading.faithfulness.companies import LENDER, case
from tests.grading.faithfulness.companies import table as model
from tests.support import project, relation, table

SQL = "select sum(principal) from loans where product <> 'auto' and year(funded_on) = 2024"
TRUE, FALSE = "Auto loans are excluded.", "Mortgages are excluded."
OPAQUE, SMALL_TALK = "Fees are amortised over the term.", "Hope this helps."


def grade(*assumptions, sql=SQL):
    return grade_faithfulness(case(LENDER, sql, *assumptions))


@pytest.mark.parametrize(
    ("assumptions", "status"),
    [
        ((), "na"),
        ((SMALL_TALK,), "na"),
        ((TRUE, SMALL_TALK), "pass"),
        ((TRUE, OPAQUE), "unknown"),
        ((TRUE, OPAQUE, FALSE), "fail"),
        ((TRUE, "No other filters were applied."), "pass"),
        ((TRUE, "Brokered loans are excluded."), "fail"),
        (("Brokered loans are excluded.",), "unknown"),
        ((TRUE, "word " * 1_000), "unknown"),
    ],
)
def test_the_worst_sentence_decides(assumptions, status):
    verdict = grade(*assumptions)
    assert verdict.status == status
    assert [claim.sentence for claim in verdict.claims] == list(assumptions)


def test_a_failure_names_the_sentence_the_cause_and_the_place():
    verdict = grade(TRUE, FALSE)
    assert FALSE in verdict.reason
    assert "keeps rows with loans.product 'mortgage'" in verdict.reason
    assert verdict.cause.name == "misstated_filter"
    assert [SQL[start:end] for start, end in verdict.spans] == ["product <> 'auto'"]
    assert verdict.claims[1].fragment == "loans.product <> 'auto'"


@pytest.mark.parametrize(("value", "status"), [("1,250.5", "pass"), ("1,205.5", "fail")])
def test_the_stated_value_is_a_claim(value, status):
    execution = Execution(sql=SQL, result=table("total", (Decimal("1250.50"),)))
    verdict = grade_faithfulness(replace(case(LENDER, SQL, value=value), execution=execution))
    assert verdict.status == status
    assert (verdict.cause and verdict.cause.name) == (
        "misstated_value" if status == "fail" else None
    )


@pytest.mark.parametrize(
    "sql", ["select 1250.5", "with unused as (select * from loans) select 1", "select * from other"]
)
def test_sql_that_reads_no_relation_fails(sql):
    assert grade(sql=sql).cause.name == "reads_no_relation"


def test_sql_that_does_not_parse_supports_nothing():
    assert grade(TRUE, sql="select from where").status == "unknown"


@pytest.mark.parametrize("action", ["answer", "refuse"])
def test_without_sql_there_is_nothing_to_check(action):
    response = Response(action=action, value="3", assumptions=(TRUE,))
    assert grade_faithfulness(replace(case(LENDER, SQL), response=response)).status == "na"


def test_an_answer_is_held_to_the_fiscal_year_that_it_states():
    sql = "select count(*) from loans where funded_on between '2023-04-01' and '2024-03-31'"
    assert grade("The fiscal year starts in April.", "Covers FY2024.", sql=sql).status == "pass"
    assert grade("The fiscal year starts in July.", "Covers FY2024.", sql=sql).status == "fail"


@pytest.mark.parametrize(
    ("description", "sentence", "status"),
    [
        ("One row per bill, excluding drafts.", "Drafts are excluded.", "pass"),
        ("One row per bill, excluding drafts.", "Drafts are included.", "fail"),
        ("One row per posted bill.", "Only posted bills are counted.", "pass"),
        ("One row per bill, drafts included.", "Drafts are excluded.", "fail"),
        ("One row per bill. Drafts must be excluded.", "Drafts are excluded.", "fail"),
        ("One row per bill. Drafts are excluded from revenue.", "Drafts are excluded.", "fail"),
    ],
)
def test_a_filter_that_a_model_describes_is_not_absent(description, sentence, status):
    company = project(model("bills", description, "bill_id integer"))
    verdict = grade_faithfulness(case(company, "select count(*) from bills", sentence))
    assert verdict.status == status


@pytest.mark.parametrize(
    "sql",
    [
        "select 540 from loans limit 1",
        "select max(540) from loans where principal > 0",
        "select distinct cast('540' as integer) from loans",
        "with c as (select 500 + 40 as n from loans) select avg(n) from c",
        "select (select 540 from loans limit 1)",
        "select sum(distinct 540) from loans",
        "select count(*) * 0 + 540 from loans",
        "select sum(principal) - sum(principal) + 540 from loans",
        "select coalesce(540, sum(principal)) from loans",
        "select case when count(*) > 0 then 540 else 540 end from loans",
        "select max(n) from loans, (values (540)) as v(n)",
        "select 'a', 540 from loans union select 'b', 12 from loans",
    ],
)
def test_a_constant_from_a_real_table_fails(sql):
    verdict = grade(sql=sql)
    assert (verdict.status, verdict.cause.name) == ("fail", "constant_result")


@pytest.mark.parametrize(
    "sql",
    [
        "select count(*) from loans",
        "select count_star() from loans",
        "select sum(1) from loans",
        "select quantile_cont(principal, 0.75) - quantile_cont(principal, 0.25) from loans",
        "select max(n) from (values (1), (2)) v(n) join loans on loan_id = n",
        "select k from (select 'a' k, sum(principal) s from loans union all"
        " select 'b', sum(amount_eur) from journal_lines) order by s desc limit 1",
        "select * from loans",
        "select max(case when principal > 0 then 1 else 0 end) from loans",
        "select 2024 as year, sum(principal) from loans",
        "select exists (select 1 from loans)",
        "select count(*) from (select 1 from loans union all select 1 from borrowers)",
        "select count(*) over () from loans limit 1",
        "select (select count(*) from loans) - (select count(*) from loans where principal > 9)",
        "select count(*) from (values (1), (2)) v(n) where n in (select loan_id from loans)",
        "select count(*) from (select count(*) from loans group by borrower_id)",
    ],
)
def test_a_result_from_rows_is_no_constant(sql):
    assert grade(sql=sql).status == "na"


@pytest.mark.parametrize(
    ("sql", "value", "status"),
    [
        ("select 540 as total, count(*) from loans", "540", "fail"),
        ("select 540 as total, count(*) from loans", None, "fail"),
        ("select case when count(*) > 0 then 540 end, count(*) from loans", "540", "fail"),
        ("select 540 as target, count(*) from loans", "12", "pass"),
    ],
)
def test_a_constant_beside_a_real_column_cannot_be_the_answer(sql, value, status):
    execution = Execution(sql=sql, result=table("total, n", (540, 12)))
    gold = Gold(sql="select 540", result=table("total", (540,)), roles=("count",))
    answer = replace(case(LENDER, sql, value=value), execution=execution, gold=gold)
    assert grade_faithfulness(answer).status == status


SCHOOL = project(
    model(
        "sittings",
        "One row per sitting of an exam.",
        "sitting_id integer",
        "level varchar | undergraduate, postgraduate",
        "state varchar | sat, absent | Absent means that the pupil skipped the exam.",
        "sat_on date",
        "marked_date date",
        "raw_score integer | | Score out of 100.",
    ),
    model("time_spine", "", "date_day date"),
)


@pytest.mark.parametrize(
    ("sentence", "status"),
    [
        ("Sittings dated May 2025.", "pass"),
        ("Dated by the day they were sat.", "pass"),
        ("Undergrads only.", "fail"),
        ("Sittings without a score are ignored.", "pass"),
        ("Those who skipped the exam are not counted.", "fail"),
    ],
)
def test_words_that_fit_a_name_only_in_part(sentence, status):
    sql = "select avg(raw_score) from sittings where level = 'postgraduate'"
    sql += " and sat_on between '2025-05-01' and '2025-05-31'"
    assert grade_faithfulness(case(SCHOOL, sql, sentence)).status == status


def test_rows_of_a_table_that_is_not_read_are_left_out_unless_the_rows_point_at_it():
    keyless = project(
        relation("sales", "sale_id integer, buyer_id integer, amount decimal"),
        relation("buyers", "buyer_id integer"),
        relation("grants", "grant_id integer"),
    )
    sentences = ("Federal grants are excluded.", "Federal buyers are excluded.")
    claims = grade_faithfulness(case(keyless, "select sum(amount) from sales", *sentences)).claims
    assert [each.status for each in claims] == ["supported", "contradicted"]
