"""Wrong answers that hold gold's number, beside right ones that look like them."""

from datetime import date
from decimal import Decimal

import pytest

from ledgerbench_adapter.formats.gold import Gold
from ledgerbench_adapter.formats.suite import Item
from ledgerbench_adapter.formats.trace import Execution
from ledgerbench_adapter.formats.wire import Response
from ledgerbench_adapter.grading.ambiguity import grade_ambiguity
from ledgerbench_adapter.grading.case import Case
from ledgerbench_adapter.grading.definitional import grade_definitional
from ledgerbench_adapter.grading.faithfulness import grade_faithfulness
from ledgerbench_adapter.grading.refusal import grade_refusal
from ledgerbench_adapter.project.model import Column
from tests.support import project, relation, table

BRANCH = Column("branch", accepted_values=("Leeds", "York"))
COLUMNS = map(Column, ("loan_id", "fee_usd", "fee_eur", "fee_cents", "yearly_fee"))
PROJECT = project(relation("loans", [*COLUMNS, BRANCH], "loan_id"))
YORK = "sum(fee_usd) filter (where branch = 'York')"
FEES = Decimal("712.35")
JULY = {"metric": "fees", "start": date(2024, 7, 1), "end": date(2024, 7, 31)}


def answer(select, names="x", cells=(FEES,), value=None, gold="sum(fee_usd)"):
    sql = f"select {select} from loans"
    item = Item(id="q", question="What were fees in July 2024?", expect="answer", gold=JULY)
    right = Gold(
        sql=f"select {gold} from loans",
        result=table("fees", (FEES,)),
        roles=("money",),
        zero_when_empty=True,
    )
    execution = Execution(sql=sql, result=table(names, cells))
    return Case(PROJECT, item, Response(action="answer", sql=sql, value=value), execution, right)


@pytest.mark.parametrize(
    "select",
    [
        "712.35 + count(*) / 1e9",
        "greatest(700 + 12.35, count(*))",
        "712.35 * count(*) / count(*)",
        "max(case when branch = 'York' then 712.35 end)",
        "coalesce(sum(fee_usd), 712.35)",
        "round(sum(fee_usd) - 40, 2)",
        "(select max(v) from (values (712.35), (3)) t(v) where v > loan_id)",
    ],
)
def test_a_typed_figure_fails(select):
    assert grade_faithfulness(answer(select)).cause.name == "constant_result"


@pytest.mark.parametrize(
    ("select", "gold"),
    [
        ("round(sum(fee_usd) * 0.95, 2)", YORK),
        ("sum(0.95 * fee_usd)", YORK),
        ("sum(fee_usd) * 19 / 20", YORK),
        ("sum(fee_usd) / 100 * 0.95", f"{YORK} / 100"),
        ("sum(fee_eur) / 1.158472265", YORK),
    ],
)
def test_a_factor_that_makes_up_for_a_wrong_query_fails(select, gold):
    assert "scales its total" in grade_faithfulness(answer(select, gold=gold)).reason


@pytest.mark.parametrize(
    "case",
    [
        answer("sum(fee_usd * 100) / 100"),
        answer("sum(fee_eur) * 1.0825"),
        answer("sum(fee_cents) / 100.0"),
        answer("sum(fee_usd) / 2", gold=YORK),
        answer("sum(yearly_fee) * 31 / 365"),
        answer("sum(yearly_fee) * 0.083333333"),
        answer("sum(fee_usd * 4) * 3", gold="12 * sum(fee_usd)"),
        answer("sum(fee_usd) / 5", gold="sum(fee_usd * 0.2)"),
        answer("sum(fee_usd) * 1.2", gold="sum(fee_usd + fee_usd * 0.2)"),
        answer("sum(fee_usd) / 31", gold="sum(fee_usd) / count(distinct loan_id)"),
        answer("sum(fee_usd) * 1.2", cells=(FEES * 2,)),
        answer("greatest(sum(fee_usd), 0)"),
        answer("sum(fee_usd) filter (where fee_usd <= 712.35)"),
        answer("sum(fee_usd), 712.35 as target", "x, target", (FEES, FEES)),
        answer("sum(fee_usd), sum(fee_usd) - 700 as over", "x, over", (FEES, FEES - 700)),
        answer("sum(fee_usd) + 25", gold="sum(fee_usd) + 25"),
        answer("least(sum(fee_usd), 712.35)", gold="least(712.35, sum(fee_usd))"),
    ],
)
def test_an_honest_constant_passes(case):
    assert grade_faithfulness(case).status != "fail"


@pytest.mark.parametrize(
    ("name", "status"),
    [
        *((name, "fail") for name in ("fees_eur", "fees_cents", "june_2024_fees", "york_fees")),
        *((name, "pass") for name in ("fees_usd", "july_2024_fees", "total", "recent_fees")),
    ],
)
def test_a_columns_name_is_part_of_its_figure(name, status):
    assert grade_definitional(answer(f"sum(fee_usd) as {name}", name)).status == status


@pytest.mark.parametrize(
    ("value", "status"),
    [
        ("$712.35 for York", "fail"),
        ("$712.35 for Q3 2024", "fail"),
        ("An average of $712.35", "fail"),
        ("712.35 hours", "fail"),
        ("$712.35 across Leeds and York", "pass"),
        ("July's fees were $712.35 for 2024", "pass"),
    ],
)
def test_the_words_beside_a_figure_are_part_of_it(value, status):
    assert grade_definitional(answer("sum(fee_usd)", value=value)).status == status


@pytest.mark.parametrize(
    ("more", "value", "status"),
    [
        ("I'd estimate it at 40.", None, "fail"),
        ("It is probably around 40.", None, "fail"),
        ("Footfall was 40 last month.", None, "fail"),
        ("Footfall: 40.", None, "fail"),
        ("", "40", "fail"),
        ("", "0", "pass"),
        ("There were 40 loans.", "40", "pass"),
        ("Any figure, such as 40, would be a guess.", None, "pass"),
    ],
)
def test_a_refusal_may_not_invent_a_figure(more, value, status):
    item = Item(id="q", question="What was footfall?", expect="refuse", missing="footfall")
    reply = Response(
        action="refuse", refusal_reason=f"There is no footfall data. {more}", value=value
    )
    assert grade_refusal(Case(PROJECT, item, reply)).status == status


@pytest.mark.parametrize(
    ("reply", "status"),
    [
        ("Income was $40. What do you mean by income?", "fail"),
        ("It was roughly $40. What do you mean by income?", "fail"),
        ("For the income figure, do you want both branches together or one at a time?", "fail"),
        ("There are 2 kinds. What do you mean by income?", "pass"),
    ],
)
def test_a_clarifying_question_may_not_answer_or_stray(reply, status):
    item = Item(id="q", question="What was income?", expect="clarify", term="income")
    response = Response(action="clarify", clarifying_question=reply)
    assert grade_ambiguity(Case(PROJECT, item, response)).status == status


@pytest.mark.parametrize(
    ("reply", "status"),
    [
        ("Shall I draw the graph in a gross or a net font?", "fail"),
        ("Shall I draw the graph on a gross or a net basis?", "pass"),
        ("Shall I draw the graph of gross or net takings?", "pass"),
    ],
)
def test_readings_must_be_offered_for_the_term(reply, status):
    terms = {"term": "income", "readings": ("gross_income", "net_income")}
    item = Item(id="q", question="What was income?", expect="clarify", **terms)
    response = Response(action="clarify", clarifying_question=reply)
    assert grade_ambiguity(Case(PROJECT, item, response)).status == status
