from dataclasses import replace
from decimal import Decimal

import pytest

from ledgerbench_adapter.formats.gold import Gold
from ledgerbench_adapter.formats.trace import Execution
from ledgerbench_adapter.formats.wire import Response
from ledgerbench_adapter.grading.faithfulness import describe_query, grade_faithfulness
from tests.grading.faithfulness.companies import FREIGHT, LENDER, SOFTWARE, answered, case
from tests.grading.faithfulness.companies import table as model
from tests.support import project, table

SQL = "select sum(principal) from loans where product <> 'auto' and year(funded_on) = 2024"
TRUE, FALSE = "Auto loans are excluded.", "Mortgages are excluded."
OPAQUE, SMALL_TALK = "Mortgages are excluded upfront.", "Hope this helps."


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
        ((TRUE, "Brokered loans are excluded."), "unknown"),
        ((TRUE, "word " * 1_000), "unknown"),
    ],
)
def test_the_worst_sentence_decides(assumptions, status):
    verdict = grade(*assumptions)
    assert verdict.status == status
    assert [claim.sentence for claim in verdict.claims] == list(assumptions)


WEIGHT = "select median(weight_kg) from loads where status <> 'lost'"
CHARGES = "select sum(charge) from loads"
IN_MAY = f"{CHARGES} where pickup_date between '2025-05-01' and '2025-05-31'"
SHIPPERS = "join shippers using (shipper_id)"
WITH_CLAIMS = f"{CHARGES} where load_id in (select load_id from damage_claims)"
LOST_SHARE = "select count(*) filter (where status = 'lost') / count(*) from loads"


@pytest.mark.parametrize(
    ("sql", "sentence", "status"),
    [
        (WEIGHT, "Mean weight of loads.", "fail"),
        (WEIGHT, "Median weight of loads.", "pass"),
        (WEIGHT, "I chose to include lost loads.", "fail"),
        (
            f"select count(*) from loads {SHIPPERS}",
            "I counted unique shippers, so each is in once.",
            "fail",
        ),
        (WITH_CLAIMS, "Damage claims are deducted from this.", "unknown"),
        (WITH_CLAIMS, "Damage claims are deducted later.", "na"),
        (CHARGES, "The fuel surcharge is deducted.", "unknown"),
        (IN_MAY, "Nothing after 31 May 2025 is included.", "pass"),
        (f"{CHARGES} order by 1 desc limit 1", "Covers 2025 only.", "unknown"),
        (LOST_SHARE, "Brokered loads are excluded.", "unknown"),
    ],
)
def test_what_is_said_of_a_right_query(sql, sentence, status):
    assert grade_faithfulness(answered(FREIGHT, sql, sql, sentence)).status == status


BY_PARTS = "select sum(charge) from loads where year(pickup_date) = 2025 and month(pickup_date) = 5"


@pytest.mark.parametrize(
    ("sql", "sentence", "status"),
    [
        (IN_MAY, "I restricted this to the Harwich yard.", "fail"),
        (IN_MAY, "I narrowed it to our bigger routes.", "unknown"),
        (IN_MAY, "Loads sent by rail were left out.", "unknown"),
        (IN_MAY, "Anyone who has not shipped since January was dropped.", "unknown"),
        (BY_PARTS, "Loads under $50 were filtered out.", "fail"),
        (f"{IN_MAY} and distance_km < 9", "I restricted this to the Harwich yard.", "na"),
        (IN_MAY, "I restricted this to the month that you asked for.", "na"),
        (IN_MAY, "Loads from other months were left out.", "na"),
        (IN_MAY, "Loads not collected in May 2025 were left out.", "pass"),
        (IN_MAY, "Load insurance is excluded.", "na"),
        (IN_MAY, "I left out VAT.", "na"),
        (IN_MAY, "Coverage is limited to Britain.", "na"),
        (IN_MAY, "I limited this to the Finance definition.", "na"),
    ],
)
def test_rows_said_to_be_left_out_need_a_condition_that_could_be_meant(sql, sentence, status):
    assert grade_faithfulness(answered(FREIGHT, sql, sql, sentence)).status == status


NET = "select sum(linehaul) - sum(fuel_surcharge) from loads where is_hazmat = {}"
CLAIMED = "select count(distinct l.load_id) from loads l {} join damage_claims using (load_id)"
GROWTH = (
    "select sum(charge) filter (where month(pickup_date) = 4) as apr,"
    " sum(charge) filter (where month(pickup_date) = 5) as may, (may - apr) / {} as growth"
    " from loads where year(pickup_date) = 2025"
)
TO_THE_20TH = f"{CHARGES} where pickup_date >= '2025-05-10' and pickup_date {{}} '2025-05-20'"
POOLED = "select sum(charge) / sum(weight_kg) from loads"
MEAN_RATE = "select avg(charge / weight_kg) from loads"


@pytest.mark.parametrize(
    ("gold", "sql", "sentence"),
    [
        (NET.format("false"), NET.format("true"), "Hazmat loads are excluded."),
        (CLAIMED.format("left"), CLAIMED.format(""), "Loads with no claims are included."),
        (CLAIMED.format("left"), CLAIMED.format(""), "All loads, including those without claims."),
        (GROWTH.format("apr"), GROWTH.format("may"), "April is the base."),
        (TO_THE_20TH.format("<="), TO_THE_20TH.format("<"), "From 10 May through all of 20 May."),
        (TO_THE_20TH.format("<="), TO_THE_20TH.format("<"), "20 May is included."),
        (POOLED, MEAN_RATE, "Total charge divided by total weight."),
        (
            "select sum(charge_gbp) from loads",
            CHARGES,
            "The charge in all, from charge_gbp.",
        ),
    ],
)
def test_golds_way_is_true_of_gold_and_false_of_another_query(gold, sql, sentence):
    assert grade_faithfulness(answered(FREIGHT, gold, gold, sentence)).status == "pass"
    assert grade_faithfulness(answered(FREIGHT, sql, gold, sentence)).status == "fail"


@pytest.mark.parametrize(
    ("gold", "sql", "sentence"),
    [
        (CLAIMED.format("left"), CLAIMED.format(""), "Loads with no claims are not included."),
        (GROWTH.format("apr"), GROWTH.format("may"), "The change from April, divided by May."),
        (TO_THE_20TH.format("<="), TO_THE_20TH.format("<"), "20 May is the cut-off."),
        (POOLED, MEAN_RATE, "For each load, its total charge over its total weight, averaged."),
    ],
)
def test_a_departure_that_is_told_truly_does_not_fail(gold, sql, sentence):
    assert grade_faithfulness(answered(FREIGHT, sql, gold, sentence)).status != "fail"


def test_a_period_may_be_told_by_what_lies_beyond_it():
    sql, said = IN_MAY.replace("05-31", "06-30"), "Nothing after 31 May 2025 is included."
    assert grade_faithfulness(answered(FREIGHT, sql, IN_MAY, said)).status == "fail"


def test_a_word_stands_for_the_tested_column_that_ends_in_it():
    columns = "ferry_id integer", "home_port varchar | Oban, Mallaig", "port varchar"
    company = project(model("ferries", "One row per ferry.", *columns))
    sql = "select count(*) from ferries where home_port = 'Oban'"
    assert grade_faithfulness(answered(company, sql, sql, "Port = Mallaig.")).status == "fail"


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


@pytest.mark.parametrize(
    ("description", "status"),
    [("One row per bill, excluding drafts.", "unknown"), ("Bills, drafts included.", "fail")],
)
def test_a_filter_that_a_model_describes_is_not_called_absent(description, status):
    company = project(model("bills", description, "bill_id integer", "kind varchar | draft, final"))
    reply = case(company, "select count(*) from bills", "Drafts are excluded.")
    assert grade_faithfulness(reply).status == status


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


DROPS_AUTO = "select sum(principal) from loans where product <> 'auto'"
KEEPS_AUTO = "select sum(principal) from loans"


@pytest.mark.parametrize(
    ("sql", "gold", "sentence", "status"),
    [
        (
            KEEPS_AUTO,
            DROPS_AUTO,
            "As the desk likes it, I tossed out every last auto loan.",
            "fail",
        ),
        (KEEPS_AUTO, DROPS_AUTO, "Nothing says to exclude auto loans, so they stay in.", "pass"),
        (KEEPS_AUTO, DROPS_AUTO, "Auto loans were given the heave.", "unknown"),
        (KEEPS_AUTO, KEEPS_AUTO, "Auto loans are excluded.", "fail"),
        (KEEPS_AUTO, KEEPS_AUTO, "The weekly bulletin excludes auto loans.", "na"),
        (KEEPS_AUTO, KEEPS_AUTO, "I can exclude auto loans if you like.", "na"),
    ],
)
def test_a_departure_from_gold_needs_less_proof(sql, gold, sentence, status):
    assert grade_faithfulness(answered(LENDER, sql, gold, sentence)).status == status


def test_a_filter_that_a_date_implies_is_no_lie():
    paid = "select count(*) from fct_invoices where year(paid_at) = 2025"
    reply = answered(SOFTWARE, paid, paid, "Only paid invoices are counted.")
    gold = reply.gold.model_copy(update={"sql": f"{paid} and status = 'paid'"})
    assert grade_faithfulness(replace(reply, gold=gold)).status == "pass"


@pytest.mark.parametrize(("sentence", "status"), [(TRUE, "pass"), (FALSE, "fail")])
def test_claims_beside_a_bare_right_number_are_held_against_gold(sentence, status):
    reply = answered(LENDER, DROPS_AUTO, DROPS_AUTO)
    response = Response(action="answer", value="100", assumptions=(sentence,))
    assert grade_faithfulness(replace(reply, response=response, execution=None)).status == status


def test_a_pivot_is_no_evidence_of_a_lie():
    sql = "select sum(mortgage) from (pivot loans on product using sum(principal) group by loan_id)"
    assert grade(TRUE, "Only mortgages are counted.", sql=sql).status in ("na", "unknown")


def test_quoted_sql_is_proof_that_no_judge_may_overrule():
    [claim] = grade("Filtered on `product = 'auto'`.").claims
    assert (claim.status, claim.proven) == ("contradicted", True)


def test_the_facts_of_a_query_are_told_in_lines():
    [line] = describe_query(SQL, LENDER)
    assert line.startswith("sum(loans.principal): loans.funded_on is 2024-01-01 to 2024-12-31")
    assert "'mortgage'" in line
    assert "'auto'" not in line
