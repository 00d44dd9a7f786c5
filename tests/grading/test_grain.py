import pytest

from ledgerbench_adapter.formats.gold import Gold
from ledgerbench_adapter.formats.suite import Item, Recipe
from ledgerbench_adapter.formats.wire import Response
from ledgerbench_adapter.grading.case import Case
from ledgerbench_adapter.grading.grain import grade_grain
from tests.sql.grain.library import library
from tests.support import table

LIBRARY = library()
ITEM = Item(id="q", question="How many loans?", expect="answer", gold=Recipe(metric="loans"))
JOINED = "from loans join renewals using (loan_id)"


def grade(sql=None, gold="select count(*) from loans", action="answer", value=None):
    response = Response(action=action, sql=sql, value=value)
    result = gold and Gold(sql=gold, result=table("n", (1,)), roles=("count",))
    return grade_grain(Case(LIBRARY, ITEM, response, gold=result))


@pytest.mark.parametrize("action", ["clarify", "refuse"])
def test_only_answers_are_graded(action):
    assert grade(f"select sum(fee) {JOINED}", action=action).status == "na"


@pytest.mark.parametrize("sql", [None, " ", "select sum(", "drop table loans"])
def test_an_answer_without_a_readable_query_is_unknown(sql):
    verdict = grade(sql, value="12")
    assert (verdict.status, verdict.cause) == ("unknown", None)
    assert "SQL" in verdict.reason


def test_a_failure_has_a_cause_and_spans():
    sql = f"select sum(fee) {JOINED}"

    verdict = grade(sql)

    assert (verdict.status, verdict.cause.name) == ("fail", "fan_out")
    assert verdict.reason.startswith("sum(loans.fee) is repeated by the join to renewals")
    assert [sql[a:b] for a, b in verdict.spans] == ["sum(fee)", "join renewals using (loan_id)"]


@pytest.mark.parametrize(
    ("gold", "status"),
    [
        ("select count(*) from loans", "fail"),
        ("select count(*) from renewals", "pass"),
        (None, "pass"),
        ("select count(* from", "unknown"),
        ("select count(*) from loans positional join fines", "unknown"),
    ],
)
def test_gold_tells_which_rows_to_count(gold, status):
    assert grade(f"select count(*) {JOINED}", gold).status == status


def test_unreadable_gold_does_not_matter_to_a_sum():
    assert grade(f"select sum(charge) {JOINED}", "select count(* from").status == "pass"


def test_a_long_list_of_problems_is_cut_short():
    verdict = grade(f"select sum(fee), avg(fee), median(fee), stddev(fee), mode(fee) {JOINED}")
    assert verdict.reason.endswith("And 2 more.")
