import pytest

from ledgerbench_adapter.formats.gold import Gold
from ledgerbench_adapter.formats.suite import Item
from ledgerbench_adapter.formats.trace import Execution
from ledgerbench_adapter.formats.wire import Response
from ledgerbench_adapter.grading.case import Case
from ledgerbench_adapter.grading.definitional import grade_definitional
from ledgerbench_adapter.grading.faithfulness import grade_faithfulness
from tests.grading.test_differences import LENDER
from tests.support import table

DAYS = "funded_on >= '2024-01-01' and funded_on < '2024-04-01'"
GOLD = f"select sum(principal) from loans where product <> 'auto' and {DAYS}"
SUM = "select sum(principal) from loans"


def marked(grader, drawn, gold_sql=GOLD, assumptions=()):
    """`drawn` is the SQL with its marks in «», which is what a right grader gives back."""
    sql = drawn.replace("«", "").replace("»", "")
    item = Item(id="q", question="How much was lent?", expect="answer", gold={"sql": gold_sql})
    gold = Gold(item_id="q", sql=gold_sql, result=table("total", (100,)), roles=("number",))
    response = Response(action="answer", sql=sql, assumptions=assumptions)
    execution = Execution(sql=sql, result=table("total", (120,)))
    verdict = grader(Case(LENDER, item, response, execution, gold))
    assert verdict.status == "fail"
    for start, end in reversed(verdict.spans):
        sql = f"{sql[:start]}«{sql[start:end]}»{sql[end:]}"
    return sql


@pytest.mark.parametrize(
    "drawn",
    [
        GOLD.replace("sum(principal)", "«avg(principal)»"),
        GOLD.replace("sum(principal)", "«count(*)»"),
        GOLD.replace("product <> 'auto'", "«not (product in ('auto', 'personal'))»"),
        GOLD.replace("funded_on < '2024-04-01'", "«funded_on < date '2024-03-01'»"),
        GOLD.replace("funded_on >= '2024-01-01'", "«cast('2024-02-01' as date) <= funded_on»"),
        GOLD.replace(DAYS, "«applied_on between '2024-01-01' and '2024-03-31'»"),
        GOLD.replace(" and funded_on < '2024-04-01'", "«»"),
        f"{SUM} where {DAYS}«» -- all products\n order by 1;",
        f"{SUM}«» limit 1",
        f"with l as (select principal from loans where {DAYS}«») select sum(principal) from l",
        "select sum(amount_eur) from «journal_lines» where line_id > 5",
        "select 120 from nowhere pivot",
    ],
)
def test_a_wrong_number_marks_the_clause_or_the_gap(drawn):
    assert marked(grade_definitional, drawn) == drawn


def test_a_condition_on_one_side_of_a_ratio_is_not_sent_to_the_where():
    gold = "select sum(principal) filter (where product = 'auto') / sum(days_past_due) from loans"
    drawn = "select «sum(principal)» / sum(days_past_due) from loans"
    assert marked(grade_definitional, drawn, gold) == drawn


@pytest.mark.parametrize(
    ("claim", "drawn"),
    [
        ("Covers January to June 2024.", GOLD.replace("funded_on <", "«funded_on <") + "»"),
        ("Auto loans are excluded.", f"{SUM} where {DAYS}«»"),
    ],
)
def test_a_false_claim_marks_the_clause_or_the_gap(claim, drawn):
    assert marked(grade_faithfulness, drawn, assumptions=(claim,)) == drawn


def test_a_condition_with_a_subquery_is_marked_whole():
    test = "exists (select 1 from borrowers b where b.borrower_id = l.borrower_id and is_employee)"
    drawn = f"{SUM} l where «not {test}»"
    assert marked(grade_definitional, drawn, f"{SUM} l where {test}") == drawn
