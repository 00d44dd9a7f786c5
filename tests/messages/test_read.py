from dataclasses import replace
from decimal import Decimal as D

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ledgerbench_adapter.agents.replies import read_reply
from ledgerbench_adapter.formats.gold import Gold
from ledgerbench_adapter.formats.suite import Item
from ledgerbench_adapter.formats.trace import Execution
from ledgerbench_adapter.formats.wire import Response
from ledgerbench_adapter.grading.case import Case
from ledgerbench_adapter.grading.definitional import grade_definitional, stated_number
from ledgerbench_adapter.grading.definitional.diagnosis import MISLABELLED
from ledgerbench_adapter.messages import UnreadableError, read_message
from ledgerbench_adapter.project.model import Column
from tests.support import project, relation, table

FEES = "select sum(fee) from loans"
WAIVED = "select sum(waived) from loans"
KINDS = "select distinct kind from loans"
COUNT = "select count(*) from loans"
RESULTS = {
    FEES: table("fees", (D("1250.40"),)),
    WAIVED: table("waived", (D("50.00"),)),
    KINDS: table("kind", ("book",), ("film",)),
    COUNT: table("n", (31,)),
}
TOTAL = Gold(item_id="q", sql=FEES, result=RESULTS[FEES], roles=("money",))
BY_BRANCH = Gold(
    item_id="q",
    sql="select branch, sum(fee) fees, sum(waived) waived from loans group by 1 order by 2 desc",
    result=table("branch, fees, waived", ("Quay", D("900.40"), D(20)), ("Mill", D(350), D(30))),
    roles=("key", "money", "money"),
)


def fenced(sql):
    return f"\n\n```sql\n{sql};\n```\n\n"


def case_of(response, gold=TOTAL, question="What were fees in May 2024?"):
    item = Item(id="q", question=question, expect="answer", gold={"sql": gold.sql})
    return Case(project(), item, response, gold=gold)


def read(text, **shape):
    return read_message(case_of(read_reply(text), **shape), RESULTS.get)


@pytest.mark.parametrize(
    "text",
    [
        f"Fees were $1,250.40, up from $990 in April.{fenced(FEES)}Want it by branch?",
        f"April brought in $990. May came to **$1,250.40**.{fenced(FEES)}",
        f"April brought in $990. May came to $1,250.40.{fenced(FEES)}",
        f"I looked at the kinds:{fenced(KINDS)}There are 2. Then:{fenced(FEES)}So: $1,250.40",
        f"$1,250.40 in all.{fenced(FEES)}As a cross-check:{fenced(COUNT)}That is 31 loans.",
        f"It failed:{fenced('select sum(fe) from loans')}Again:{fenced(FEES)}$1,250.40",
        f"Fees were $1,250.40, want them by branch?{fenced(FEES)}",
        f"*$1,250.40* in May ```{FEES}```",
        f"<details><summary>SQL</summary>\n```sql\n{FEES}\n```\n</details>\n\n|fees|\n|-|\n|1250.40|",
        f"There's no fees table, so I summed `loans.fee`: $1,250.40.{fenced(FEES)}",
        f"Fees were $1,250.40, though I can't split them by desk.\n\n{FEES}",
        f"Fees could mean two things. I used charged fees: $1,250.40.{fenced(FEES)}Is that right?",
    ],
)
def test_finds_the_headline_and_its_query(text):
    response = read(text)
    assert (response.action, response.sql, response.text) == ("answer", FEES, text.strip())
    assert stated_number(response.value, "").value == D("1250.40")


@pytest.mark.parametrize(
    "text",
    [
        "Fees were **$990**. With waived ones they are $1,250.40.",
        "Fees were $990. The query returns 1250.40.",
        "Fees were $990, down from $1,250.40.",
        "Fees were $990. For comparison, they usually run at $1,250.40.",
        "Fees were $990. In April 2024 they were $1,250.40.",
    ],
)
def test_a_right_figure_in_passing_is_not_the_answer(text):
    assert stated_number(read(text + fenced(FEES)).value, "").value == 990


def test_bare_sql_is_an_answer():
    sql = "with paid as (select * from loans)\n\nselect sum(fee) from paid"
    response = read(sql)
    assert (response.action, response.sql, response.value) == ("answer", sql, None)


def test_queries_that_were_combined_by_hand_are_all_kept():
    sums = f"{fenced(KINDS)}{fenced(FEES)}{fenced(WAIVED)}"
    response = read(f"{sums}$1,250.40 charged less $50.00 waived leaves $1,200.40.")
    assert (response.sql, response.queries) == (None, (FEES, WAIVED))
    assert stated_number(response.value, "").value == D("1200.40")


def test_claims_leave_out_offers_and_remarks_on_other_figures():
    notes = "April had $990.\n\nExcluded:\n- staff loans\n\nShall I add films?"
    claims = read(f"Fees were $1,250.40.{fenced(FEES)}{notes}").assumptions
    assert claims == ("Fees were $1,250.40.", "Excluded: staff loans")


@pytest.mark.parametrize(
    ("action", "text"),
    [
        ("clarify", "Do you want late fees or joining fees?"),
        ("clarify", "Select one:\n\n1. Late fees\n2. Joining fees\n\nReply with 1 or 2."),
        ("clarify", "That depends on what you mean. Late fees were $9, others $4. Which is it?"),
        ("clarify", "I can't answer yet, as fees is ambiguous. Should I use late or joining fees?"),
        ("clarify", "We have no single fees metric. Late fees, or joining fees?"),
        ("clarify", "There are 2 definitions of fees: late and joining. Let me know which."),
        ("clarify", "Fees isn't a defined metric. There are late and joining fees. Which one?"),
        ("clarify", "I can't say until I know which fees you mean: late or joining."),
        ("answer", f"Waivers are not stored apart.{fenced(FEES)}Fees: **$1,250.40**"),
        ("answer", "What were fees in May? $12."),
        ("clarify", "Would you like late or joining fees? They differ by 30%."),
        ("answer", "Forty-two fees were charged."),
        ("refuse", "I'm afraid fees never reach this system."),
        ("refuse", "Fees aren't tracked. Would you like loans instead?"),
        ("refuse", "I checked all 8 tables, and none of them holds fees."),
        ("refuse", f"I looked:{fenced(KINDS)}There is no fee column, so I can't say."),
        ("refuse", f"Fees aren't recorded. There were 31 loans in all.{fenced(COUNT)}"),
        ("refuse", "I can't give you fees, but there were 31 loans."),
        ("answer", "Fees were $12. I don't have the split by desk. Did you mean gross?"),
        ("answer", "I don't have a fees table. Adding up the loans, May comes to $12."),
        ("answer", "Fees aren't stored as a total. It works out at **$12**."),
        ("answer", "I don't have the query, so I can't show it. Fees were $12."),
        ("refuse", "I don't have fees for 2024. In May 2023 they were $12."),
        ("refuse", "I don't have fees. There were 31 loans."),
        ("answer", f"No fees were recorded in May.{fenced(FEES)}"),
    ],
)
def test_tells_what_a_message_does(action, text):
    assert read(text).action == action


def test_what_cannot_be_read_is_not_guessed_at():
    with pytest.raises(UnreadableError, match="no figure"):
        read("Thanks, working on it.")


def test_the_agents_own_fields_stand():
    response = read(f'{{"message": "It was $12.", "sql": "{WAIVED}"}}')
    assert (response.sql, response.value) == (WAIVED, "It was $12.")
    assert "sql" not in response.from_text


@pytest.mark.parametrize(
    ("status", "value"),
    [
        ("pass", "|Branch|Fees|Waived|\n|-|-|-|\n|Quay|$900.40|$20|\n|Mill|$350|$30|"),
        ("pass", "|Branch|Loans|Fees|Waived|\n|-|-|-|-|\n|Quay|7|$900.40|$20|\n|Mill|4|$350|$30|"),
        ("pass", "1. Quay: $900.40 in fees, $20 waived\n2. Mill: $350 in fees, $30 waived"),
        ("fail", "|Branch|Fees|Waived|\n|-|-|-|\n|Mill|$900.40|$20|\n|Quay|$350|$30|"),
        ("fail", "|Branch|Waived|Fees|\n|-|-|-|\n|Quay|$900.40|$20|\n|Mill|$350|$30|"),
        ("fail", "|Branch|Fees|Waived|\n|-|-|-|\n|Mill|$350|$30|\n|Quay|$900.40|$20|"),
        ("fail", "1. Mill: $350 in fees, $30 waived\n2. Quay: $900.40 in fees, $20 waived"),
        ("pass", "**Quay**\n$900.40 in fees, $20 waived\n\n**Mill**\n$350 in fees, $30 waived"),
        ("pass", "|Branch|Fees ($K)|Waived|\n|-|-|-|\n|Quay|0.900|$20|\n|Mill|0.350|$30|"),
        ("pass", [["Quay", 900.4, 20], ["Mill", 350, 30]]),
        ("fail", [["Mill", 350, 30], ["Quay", 900.4, 20]]),
        (
            "fail",
            [{"b": "Quay", "waived": 900.4, "fees": 20}, {"b": "Mill", "waived": 350, "fees": 30}],
        ),
    ],
)
def test_a_stated_table_is_graded_without_sql(status, value):
    shape = {"gold": BY_BRANCH, "question": "Rank branches by fees, with what was waived."}
    is_text = isinstance(value, str)
    response = read(f"Here it is:\n\n{value}", **shape) if is_text else Response(value=value)
    assert grade_definitional(case_of(response, **shape)).status == status


def test_a_figure_for_another_table_leaves_a_refusal_standing():
    case = case_of(read_reply("I don't have fees. Deposits were $12."))
    case = replace(case, project=project(relation("deposits", [Column("amount")])))
    assert read_message(case, RESULTS.get).action == "refuse"


@pytest.mark.parametrize(
    ("status", "labels", "rows"),
    [
        ("unknown", ("Quay", "Mill"), "- Harbour: $900\n- Castle: $350"),
        ("unknown", ("Quay", "Mill"), "Harbour: $900\nCastle: $350"),
        ("unknown", ("Quay", "Mill"), "|Branch|Fees|\n|-|-|\n|Quay|$900|\n|Castle|$350|"),
        ("unknown", ("2024-04", "2024-05"), "- July 2024: $900\n- August 2024: $350"),
        ("fail", ("Quay", "Mill"), "- Harbour: $550\n- Castle: $77"),
        ("fail", ("Quay", "Mill"), "- Quay: $900\n- Mill: $350\n- Castle: $77"),
        ("pass", ("Quay", "Mill"), "- Quayside: $900\n- Mill: $350\n- Castle: $0"),
        ("pass", ("Quay", "Mill"), "- Quay: $900\n- Mill: $350\n- Last month: $1,100"),
        ("pass", ("Quay", "Mill"), "- Highest: $900\n- Everything else: $350"),
        ("pass", ("HB", "CS"), "- Harbour: $900\n- Castle: $350"),
        ("pass", ("true", None), "- Members: $900\n- Unassigned: $350"),
        ("pass", ("2024-04", "2024-05"), "- Month one: $900\n- Month two: $350"),
    ],
)
def test_listed_rows_are_held_against_the_labels_of_the_result(status, labels, rows):
    sql = "select branch, sum(fee) from loans group by 1"
    result = table("branch, fees", *zip(labels, (D(900), D(350)), strict=True))
    gold = Gold(sql=sql, result=result, roles=("key", "money"))
    case = case_of(read_reply(rows + fenced(sql)), gold, "Break down fees.")
    response = read_message(case, {sql: result}.get)
    case = replace(case, response=response, execution=Execution(sql=sql, result=result))
    assert grade_definitional(case).status == status


def test_a_table_in_another_currency_fails():
    response = Response(value="Quay: €900.40 and €20; Mill: €350 and €30")
    verdict = grade_definitional(case_of(response, BY_BRANCH, "Fees and waivers in dollars?"))
    assert (verdict.status, verdict.cause.name) == ("fail", MISLABELLED.name)


PIECES = ["```", "sql\n", FEES, "|", "\n", "|-|-|\n", "**", "- ", "$5", "Quay", "?", " or ", "1. "]


@pytest.mark.parametrize("gold", [TOTAL, BY_BRANCH], ids=["figure", "rows"])
@given(text=st.lists(st.sampled_from(PIECES) | st.text(max_size=3)).map("".join))
def test_any_message_is_read_or_said_to_be_unreadable(gold, text):
    try:
        response = read_message(case_of(Response(text=f"Hi {text}"), gold), RESULTS.get)
    except UnreadableError:
        return
    assert "action" in response.from_text
